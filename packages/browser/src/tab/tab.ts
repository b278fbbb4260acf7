import { ChaperoneError } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreLostTarget, ignoreUnanswered, type Session } from '../cdp/connection.ts';
import { Frames } from './frames.ts';
import type { RequestGuard } from './request-guard.ts';
import type { Refs } from './refs.ts';
import { Screencast } from './screencast.ts';
import type { Signals } from './signals.ts';
import { Traffic } from './traffic.ts';
import { WORLD_NAME, WORLD_SCRIPT } from './world.ts';

export const LOST_CHROME =
  'The connection to Chrome was lost: it quit, or its remote debugging was turned off. Attach again.';

/** The tab or Chrome is gone, so there is no point in going on. */
export class TabGoneError extends ChaperoneError {
  constructor(message: string) {
    super('failed', message);
  }
}

export interface Dialog {
  type: Protocol.Page.DialogType;
  message: string;
  url: string;
}

export interface FileChooser {
  session: Session;
  backendNodeId: number | undefined;
  frameId: string;
  multiple: boolean;
}

/** What a run's tabs share. */
export interface TabSurroundings {
  signals: Signals;
  refs: Refs;
  guard: RequestGuard;
}

export interface TabIdentity {
  targetId: string;
  /** What the model calls it. */
  number: number;
  session: Session;
  opener: Tab | undefined;
  /** The person handed it over, so it is never closed for them. */
  borrowed: boolean;
}

const NAVIGATION_MS = 30_000;
const SAME_DOCUMENT = /samedocument/i;

/** One tab's state, kept true by its events. */
export class Tab {
  readonly identity: TabIdentity;
  readonly session: Session;
  readonly frames: Frames;
  readonly traffic: Traffic;
  readonly screencast: Screencast;
  readonly signals: Signals;
  readonly refs: Refs;
  readonly guard: RequestGuard;
  dialog: Dialog | undefined;
  chooser: FileChooser | undefined;
  /** Why the tab is gone, once it is. */
  ended: string | undefined;
  load: 'parsing' | 'parsed' | 'loaded' = 'loaded';
  /** The last request to the page went unanswered. */
  unresponsive = false;
  /** Told of each frame in another process, before its first script runs. */
  readonly onFrameSession = new Set<(session: Session) => void>();
  private pendingLoader: string | undefined;

  constructor(identity: TabIdentity, { signals, refs, guard }: TabSurroundings) {
    this.identity = identity;
    this.session = identity.session;
    this.signals = signals;
    this.refs = refs;
    this.guard = guard;
    this.frames = new Frames(identity.targetId, this.session);
    this.traffic = new Traffic(signals);
    this.screencast = new Screencast(this.session);
  }

  get url(): string {
    return this.frames.main.url;
  }

  /** Chrome holds back everything sent to the page while a dialog is open or a new page is on its way. */
  get interrupted(): boolean {
    return this.dialog !== undefined || this.navigating || this.ended !== undefined;
  }

  get navigating(): boolean {
    return this.pendingLoader !== undefined;
  }

  async start(): Promise<void> {
    this.followPage();
    await Promise.all([
      this.prepare(this.session),
      this.session
        .send('Page.setPrerenderingAllowed', { isAllowed: false })
        .catch(ignoreLostTarget),
    ]);
    await this.screencast.run();
  }

  /** Finishes a start whose answers came too late. Its commands took effect all the same. */
  async resume(): Promise<void> {
    await this.frames.refresh(this.session);
    await this.screencast.run();
  }

  end(reason: string): void {
    this.ended ??= reason;
    for (const frame of this.frames.all()) frame.forgetDocument();
    this.signals.notify();
  }

  /** Waits out a question to the person and a page that is on its way. A dialog ends the wait too. */
  async arrived(signal?: AbortSignal): Promise<void> {
    const { guard } = this;
    const over = (): boolean =>
      !this.navigating || this.dialog !== undefined || this.ended !== undefined;
    do {
      await this.signals.until(() => !guard.asking || this.ended !== undefined, { signal });
      if (
        !(await this.signals.until(() => over() || guard.asking, {
          ms: NAVIGATION_MS,
          signal,
        }))
      ) {
        await this.session.send('Page.stopLoading').catch(ignoreUnanswered);
        this.pendingLoader = undefined;
        throw new ChaperoneError(
          'timeout',
          'The site did not answer within 30 s, so loading was stopped.',
        );
      }
    } while (!over());
    if (this.ended) throw new TabGoneError(this.ended);
  }

  /** Rejects unless the page can be read and acted on now. */
  async ready(signal?: AbortSignal): Promise<void> {
    await this.arrived(signal);
    if (this.dialog) {
      throw new ChaperoneError(
        'failed',
        `The page has its ${this.dialog.type} dialog open. Answer it with the dialog tool first.`,
      );
    }
    await this.guard.checkShown(this);
  }

  sessions(): Session[] {
    return [...new Set(this.frames.all().map((frame) => frame.session))];
  }

  /** The person needs the real file chooser while they have the tab. */
  async interceptFileChoosers(enabled: boolean): Promise<void> {
    const each = this.sessions().map((session) =>
      session.send('Page.setInterceptFileChooserDialog', { enabled }),
    );
    await Promise.all(each.map((sent) => sent.catch(ignoreLostTarget)));
  }

  /** Sets up the tab's own session, or that of a frame in another process. */
  private async prepare(session: Session): Promise<void> {
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      void this.welcome(session, session.child(sessionId), targetInfo.type).catch(ignoreUnanswered);
    });
    session.on('Page.fileChooserOpened', ({ backendNodeId, frameId, mode }) => {
      this.chooser = { session, backendNodeId, frameId, multiple: mode === 'selectMultiple' };
      this.signals.notify();
    });
    await Promise.all([
      this.frames.follow(session),
      this.traffic.follow(session),
      this.guard.follow(this, session),
      // From a document's first moment, to see a password field before an eye button reveals it.
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: WORLD_SCRIPT,
        worldName: WORLD_NAME,
      }),
      session.send('Page.setInterceptFileChooserDialog', {
        enabled: !this.guard.personInControl,
      }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      session.send('Target.setAutoAttach', {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
      }),
    ]);
  }

  private async welcome(parent: Session, child: Session, type: string): Promise<void> {
    // Commands run in order, so the frame starts only once all of them have taken effect.
    const prepared = type === 'iframe' ? this.prepare(child) : undefined;
    if (prepared) for (const listener of this.onFrameSession) listener(child);
    await Promise.all([prepared, child.send('Runtime.runIfWaitingForDebugger')]);
    if (!prepared) await parent.send('Target.detachFromTarget', { sessionId: child.id });
  }

  private followPage(): void {
    const { session, identity } = this;
    const on: Session['on'] = (name, listener) =>
      session.on(name, (event) => {
        listener(event);
        this.signals.notify();
      });
    on('Page.frameStartedNavigating', ({ frameId, loaderId, navigationType }) => {
      if (frameId === identity.targetId && !SAME_DOCUMENT.test(navigationType))
        this.pendingLoader = loaderId;
    });
    on('Network.loadingFailed', ({ requestId, canceled }) => {
      if (canceled && requestId === this.pendingLoader) this.pendingLoader = undefined;
    });
    on('Page.frameNavigated', ({ frame, type }) => {
      if (frame.id !== identity.targetId) return;
      this.pendingLoader = undefined;
      this.chooser = undefined;
      this.unresponsive = false;
      this.load = type === 'BackForwardCacheRestore' ? 'loaded' : 'parsing';
    });
    on('Page.domContentEventFired', () => (this.load = 'parsed'));
    on('Page.loadEventFired', () => (this.load = 'loaded'));
    on('Page.frameStoppedLoading', ({ frameId }) => {
      if (frameId !== identity.targetId) return;
      this.pendingLoader = undefined;
      this.load = 'loaded';
    });
    on(
      'Page.javascriptDialogOpening',
      ({ type, message, url }) => (this.dialog = { type, message, url }),
    );
    on('Page.javascriptDialogClosed', ({ result }) => {
      if (this.dialog?.type === 'beforeunload' && !result) this.pendingLoader = undefined;
      this.dialog = undefined;
    });
    on('Inspector.targetCrashed', () => this.end('The tab crashed. Start the task again.'));
  }
}
