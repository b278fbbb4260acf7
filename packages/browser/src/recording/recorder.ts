import { surveyFully } from '../capture/inspection.ts';
import { ignoreUnanswered, type Session } from '../cdp/connection.ts';
import { REPORT_BINDING, type RecordedStep } from '../page/recording/recorded-step.ts';
import type { Frame } from '../tab/frames.ts';
import type { Tab } from '../tab/tab.ts';
import type { Tabs } from '../tab/tabs.ts';
import { WORLD_NAME, WORLD_SCRIPT } from '../tab/world.ts';

export type { RecordedStep };

const LISTEN = `(${WORLD_SCRIPT.replace(/;\s*$/, '')}).startRecording()`;
// Pop-ups, closed shadow roots and listeners all come unannounced.
const CATCH_UP_MS = 1000;

/** Follows what the person does in a run's tabs. It takes no picture and keeps nothing. */
export class Recorder {
  readonly #tabs: Tabs;
  readonly #onStep: (step: RecordedStep) => void;
  readonly #followed = new WeakSet<Session>();
  readonly #unsubscribes: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(tabs: Tabs, onStep: (step: RecordedStep) => void) {
    this.#tabs = tabs;
    this.#onStep = onStep;
  }

  /** Resolves once every open page is listening. */
  async start(): Promise<void> {
    const listening = this.#tabs.list().map(async (tab) => {
      if (tab.interrupted) return;
      await Promise.all(
        tab.sessions().map((session) => this.#follow(tab, session).catch(ignoreUnanswered)),
      );
      await Promise.all(
        tab.frames.all().map((frame) => this.#listen(frame).catch(ignoreUnanswered)),
      );
    });
    await Promise.allSettled(listening);
    if (!this.#stopped) this.#timer = setTimeout(() => void this.start(), CATCH_UP_MS);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    const { current } = this.#tabs;
    if (current && !current.interrupted) {
      const reported = current.frames.main.world().then((world) => world.call('reportOutcome'));
      await Promise.allSettled([reported]);
    }
    // Each page's answer comes after whatever it has still to report.
    const frames = this.#tabs.list().flatMap((tab) => (tab.interrupted ? [] : tab.frames.all()));
    await Promise.allSettled(
      frames.map(async (frame) => (await frame.world()).call('stopRecording')),
    );
    for (const unsubscribe of this.#unsubscribes.splice(0)) unsubscribe();
  }

  async #listen(frame: Frame): Promise<void> {
    const world = await frame.world();
    if (this.#stopped) return;
    await world.call('startRecording');
    await surveyFully(world, 'viewport').finally(() => world.releaseHandles());
  }

  async #follow(tab: Tab, session: Session): Promise<void> {
    if (this.#followed.has(session)) return;
    this.#followed.add(session);
    this.#unsubscribes.push(
      session.on('Runtime.bindingCalled', ({ name, payload }) => {
        if (name !== REPORT_BINDING) return;
        const step = JSON.parse(payload) as RecordedStep;
        this.#onStep(step.url.startsWith('http') ? step : { ...step, url: tab.url });
      }),
    );
    if (session === tab.session) {
      this.#followBrowser(tab);
      const follow = (inner: Session): void =>
        void this.#follow(tab, inner).catch(ignoreUnanswered);
      tab.onFrameSession.add(follow);
      this.#unsubscribes.push(() => tab.onFrameSession.delete(follow));
    }
    await Promise.all([
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', {
        name: REPORT_BINDING,
        executionContextName: WORLD_NAME,
      }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: LISTEN,
        worldName: WORLD_NAME,
      }),
    ]);
  }

  /** What no page sees: the address bar, the back button and dialogs. */
  #followBrowser(tab: Tab): void {
    const { session, identity } = tab;
    const tell = (tool: string, input: RecordedStep['input']): void =>
      this.#onStep({ tool, input, url: tab.url });
    let pageAsked = false;
    let dialogType = '';
    this.#unsubscribes.push(
      session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
        pageAsked ||= frameId === identity.targetId && disposition === 'currentTab';
      }),
      session.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
        if (frameId !== identity.targetId || /samedocument|reload/i.test(navigationType)) return;
        if (!pageAsked && url.startsWith('http')) tell('navigate', { url });
      }),
      session.on('Page.frameNavigated', ({ frame }) => {
        pageAsked &&= frame.id !== identity.targetId;
      }),
      session.on('Page.frameStoppedLoading', ({ frameId }) => {
        pageAsked &&= frameId !== identity.targetId;
      }),
      session.on('Page.javascriptDialogOpening', ({ type }) => (dialogType = type)),
      session.on('Page.javascriptDialogClosed', ({ result: accept, userInput: text }) =>
        tell('dialog', accept && dialogType === 'prompt' ? { accept, text } : { accept }),
      ),
    );
  }
}
