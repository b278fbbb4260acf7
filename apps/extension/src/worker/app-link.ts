import {
  ChaperoneError,
  connectRpc,
  messageOf,
  NATIVE_HOST,
  PANEL_PROTOCOL,
  type EngineForPanel,
  type FromNativeHost,
  type PanelForEngine,
  type Rpc,
  type ToNativeHost,
} from '@chaperone/core';
import type { Link } from '../messages.ts';

interface Listeners extends Pick<PanelForEngine, 'event' | 'tabs'> {
  link: (link: Link) => void;
}

const notConnected = (): ChaperoneError =>
  new ChaperoneError('failed', 'The Chaperone app is not connected.');

async function ownSecret(): Promise<string> {
  const { secret } = await chrome.storage.local.get<{ secret?: string }>('secret');
  if (secret) return secret;
  const made = crypto.randomUUID() + crypto.randomUUID();
  await chrome.storage.local.set({ secret: made });
  return made;
}

function browserName(): string {
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } };
  const brands = userAgentData?.brands.map(({ brand }) => brand) ?? [];
  return brands.find((brand) => /Chrome|Edge|Brave/.test(brand)) ?? 'Chromium';
}

/** The way to the app, through the native host. While its port is open the worker stays alive. */
export class AppLink {
  readonly #listeners: Listeners;
  #port: chrome.runtime.Port | undefined;
  #engine: Rpc<EngineForPanel> | undefined;
  #receive: ((message: unknown) => void) | undefined;
  #parts = '';

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  get engine(): Rpc<EngineForPanel> {
    if (!this.#engine) throw notConnected();
    return this.#engine;
  }

  /** Does nothing if the host is running already. */
  connect(): void {
    if (this.#port) return;
    const port = (this.#port = chrome.runtime.connectNative(NATIVE_HOST));
    port.onMessage.addListener((message: FromNativeHost) => this.#hear(message));
    port.onDisconnect.addListener(() => {
      this.#port = undefined;
      this.#hangUp({ state: 'no-host', problem: chrome.runtime.lastError?.message });
    });
  }

  reconnect(): void {
    this.#port?.disconnect();
    this.#port = undefined;
    this.#hangUp({ state: 'connecting' });
    this.connect();
  }

  startApp(): void {
    this.#post({ startApp: true });
  }

  #post(message: ToNativeHost): void {
    this.#port?.postMessage(message);
  }

  #hear(message: FromNativeHost): void {
    if ('part' in message) {
      this.#parts += message.part;
      if (message.more) return;
      const whole = this.#parts;
      this.#parts = '';
      return this.#receive?.(JSON.parse(whole));
    }
    const { app, problem } = message;
    if (app === 'outdated') return this.#hangUp({ state: 'mismatch', update: 'app' });
    if (app !== 'open') return this.#hangUp({ state: app, problem });
    this.#hangUp({ state: 'connecting' });
    void this.#greet();
  }

  async #greet(): Promise<void> {
    const { link, event, tabs } = this.#listeners;
    const engine = (this.#engine = connectRpc<EngineForPanel>(
      {
        post: (message) => this.#post({ message }),
        onMessage: (listener) => (this.#receive = listener),
      },
      { standing: link, event, tabs } satisfies PanelForEngine,
    ));
    try {
      const secret = await ownSecret();
      await engine.greet({ protocol: PANEL_PROTOCOL, secret, browser: browserName() });
    } catch (error) {
      if (this.#engine === engine) link({ state: 'failed', problem: messageOf(error) });
    }
  }

  #hangUp(link: Link): void {
    this.#engine?.$close(notConnected());
    this.#engine = this.#receive = undefined;
    this.#parts = '';
    this.#listeners.link(link);
  }
}
