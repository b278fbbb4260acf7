import type { Protocol } from 'devtools-protocol';
import type { Paused } from './paused-request.ts';

/** A page load that the browser's own session paused, and the pop-up that it is in. */
export type PausedInPopUp = Paused & { popUpId: string };

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: Partial<Protocol.Target.AttachedToTargetEvent & Protocol.Target.TargetDestroyedEvent>;
  result?: Partial<Protocol.Target.GetTargetInfoResponse & Protocol.Target.AttachToTargetResponse>;
  error?: { code: number };
}

interface Ends {
  toChrome(message: string): void;
  toHost(message: string): void;
}

// Most messages are passed on unread. Our own commands count down from -1, and the host's up from 1.
const WORTH_READING =
  /^\{"(?:id":-|method":"(?:Fetch\.requestPaused|Target\.(?:attachedToTarget|targetCreated|targetDestroyed))")/;
/** After this long, a pop-up's frames are left to the pop-up's own guard. */
const NEW_FOR_MS = 5000;
/** Chrome's code for "found, but it has no origin", as a sandboxed frame has none. */
const SERVER_ERROR = -32000;

/**
 * Stands between Chrome and the host. Of the page loads that the browser's own session pauses, it
 * passes on only those in a pop-up of one of our tabs, and lets the rest go by itself. Every
 * transport needs one, because the host relies on it to name that pop-up.
 */
export class Bystanders {
  readonly #ends: Ends;
  readonly #ours = new Set<string>();
  readonly #newTabs = new Set<string>();
  readonly #asked = new Map<number, (answer: Message) => void>();
  #lastId = 0;

  constructor(ends: Ends) {
    this.#ends = ends;
  }

  receive(text: string): void {
    if (!WORTH_READING.test(text)) return this.#ends.toHost(text);
    const message = JSON.parse(text) as Message;
    const { id, sessionId, method, params = {} } = message;
    if (id !== undefined) {
      this.#asked.get(id)?.(message);
      this.#asked.delete(id);
    } else if (method === 'Fetch.requestPaused' && !sessionId) {
      void this.#route(params as Paused);
    } else {
      this.#followTabs(message);
      this.#ends.toHost(text);
    }
  }

  #followTabs({ method, params: { targetInfo, targetId } = {} }: Message): void {
    if (targetId) this.#ours.delete(targetId);
    if (targetInfo?.type !== 'page') return;
    if (method === 'Target.targetCreated') {
      this.#newTabs.add(targetInfo.targetId);
      setTimeout(() => this.#newTabs.delete(targetInfo.targetId), NEW_FOR_MS).unref();
    } else {
      this.#ours.add(targetInfo.targetId);
    }
  }

  async #route(paused: Paused): Promise<void> {
    const popUpId = await this.#popUpWith(paused.frameId);
    if (!popUpId) return void this.#ask('Fetch.continueRequest', { requestId: paused.requestId });
    this.#ours.add(popUpId);
    const params: PausedInPopUp = { ...paused, popUpId };
    this.#ends.toHost(JSON.stringify({ method: 'Fetch.requestPaused', params }));
  }

  /** An opener can write frames into its pop-up at once, before the host has put a guard on it. */
  async #popUpWith(frameId: string): Promise<string | undefined> {
    // A top frame's id is its tab's.
    const own = await this.#infoOf(frameId);
    if (own?.type === 'page') return this.#isOurPopUp(own) ? frameId : undefined;
    const newTabs = await Promise.all([...this.#newTabs].map((id) => this.#infoOf(id)));
    for (const tab of newTabs) {
      const isWritable = tab?.canAccessOpener && this.#isOurPopUp(tab);
      if (isWritable && (await this.#hasFrame(tab.targetId, frameId))) return tab.targetId;
    }
    return undefined;
  }

  #isOurPopUp({ openerId }: Protocol.Target.TargetInfo): boolean {
    return openerId !== undefined && this.#ours.has(openerId);
  }

  async #infoOf(targetId: string): Promise<Protocol.Target.TargetInfo | undefined> {
    return (await this.#ask('Target.getTargetInfo', { targetId })).result?.targetInfo;
  }

  /** Asking for a frame's storage key needs no answer from the page, which may be busy. */
  async #hasFrame(targetId: string, frameId: string): Promise<boolean> {
    const { result } = await this.#ask('Target.attachToTarget', { targetId, flatten: true });
    const sessionId = result?.sessionId;
    if (!sessionId) return false;
    const { error } = await this.#ask('Storage.getStorageKeyForFrame', { frameId }, sessionId);
    void this.#ask('Target.detachFromTarget', { sessionId });
    return !error || error.code === SERVER_ERROR;
  }

  #ask(method: string, params: object, sessionId?: string): Promise<Message> {
    const id = --this.#lastId;
    this.#ends.toChrome(JSON.stringify({ id, method, params, sessionId }));
    return new Promise((resolve) => this.#asked.set(id, resolve));
  }
}
