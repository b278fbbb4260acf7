import { setMaxListeners } from 'node:events';
import { randomUUID } from 'node:crypto';
import { ChaperoneError, faultOf, messageOf, type PageIdentity } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import {
  ignoreLostTarget,
  ignoreUnanswered,
  LostTargetError,
  ProtocolError,
  type Session,
} from '../cdp/connection.ts';
import { Parting } from '../guards/parting.ts';
import type { RequestGuard } from '../guards/request-guard.ts';
import { TabGuards, type GuardSurroundings } from '../guards/tab-guards.ts';
import type { PagePrompt } from '../page/own-world/names.ts';
import { Arrival } from './arrival.ts';
import { Frames } from './frames.ts';
import { HttpSignIn } from './http-sign-in.ts';
import { followPrompts } from './prompts.ts';
import type { Refs } from './refs.ts';
import { Screencast } from './screencast.ts';
import type { Signals } from './signals.ts';
import { PictureFiles } from './picture-files.ts';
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

export interface PageDialog {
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
export interface TabSurroundings extends GuardSurroundings {
  signals: Signals;
  refs: Refs;
  /** Closes a tab that could not be guarded. */
  abandon(tab: Tab, reason: string): void;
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
  readonly pictureFiles: PictureFiles;
  readonly arrival = new Arrival();
  readonly screencast: Screencast;
  readonly signals: Signals;
  readonly refs: Refs;
  readonly guard: RequestGuard;
  readonly guards: TabGuards = new TabGuards(this);
  readonly parting: Parting = new Parting(this);
  readonly surroundings: TabSurroundings;
  readonly httpSignIn: HttpSignIn;
  /** What the page has asked Chrome to put to the person, until the model has been told. */
  readonly prompts = new Set<PagePrompt>();
  /** Its renderer has died. Loading any page brings a new one. */
  crashed = false;
  /** When an action last began here, by `performance.now()`. */
  actedAt = -Infinity;
  /** When its present document came. */
  arrivedAt = -Infinity;
  dialog: PageDialog | undefined;
  chooser: FileChooser | undefined;
  /** Why the tab is gone, once it is. */
  ended: string | undefined;
  load: 'parsing' | 'parsed' | 'loaded' = 'loaded';
  /** The last request to the page went unanswered. */
  unresponsive = false;
  /** Told of each frame in another process, before its first script runs. */
  readonly onFrameSession = new Set<(session: Session) => void>();
  /** New with each document, and each time that a run takes the tab. */
  documentId: string = randomUUID();
  private pendingLoader: string | undefined;
  private readonly closer = new AbortController();

  constructor(identity: TabIdentity, surroundings: TabSurroundings) {
    const { signals, refs, guard } = surroundings;
    this.surroundings = surroundings;
    setMaxListeners(0, this.closing);
    this.identity = identity;
    this.session = identity.session;
    this.signals = signals;
    this.refs = refs;
    this.guard = guard;
    this.frames = new Frames(identity.targetId, this.session);
    this.traffic = new Traffic(signals);
    this.pictureFiles = new PictureFiles(signals);
    this.httpSignIn = new HttpSignIn(identity.targetId, guard);
    this.screencast = new Screencast(this.session);
  }

  get url(): string {
    return this.frames.main.url;
  }

  get page(): PageIdentity {
    return { tabId: this.identity.targetId, documentId: this.documentId, url: this.url };
  }

  /** Aborts when the tab ends, which withdraws any card about it. */
  get closing(): AbortSignal {
    return this.closer.signal;
  }

  /** Chrome holds back everything sent to the page while a dialog is open or a new page is on its way. */
  get interrupted(): boolean {
    return this.dialog !== undefined || this.navigating || this.crashed || this.ended !== undefined;
  }

  get navigating(): boolean {
    return this.pendingLoader !== undefined;
  }

  async start(): Promise<void> {
    this.followPage();
    this.arrival.follow(this.session, this.identity.targetId, () => this.actedAt);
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
    this.closer.abort(new TabGoneError(this.ended));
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
    if (this.crashed)
      throw new ChaperoneError('failed', 'The page crashed. Reload it, or navigate elsewhere.');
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
    this.welcomeChildrenOf(session);
    this.httpSignIn.follow(session);
    this.pictureFiles.follow(session);
    followPrompts(session, this.guard, this.prompts);
    session.on('Page.fileChooserOpened', ({ backendNodeId, frameId, mode }) => {
      this.chooser = { session, backendNodeId, frameId, multiple: mode === 'selectMultiple' };
      this.signals.notify();
    });
    await Promise.all([
      this.frames.follow(session),
      this.traffic.follow(session),
      this.guards.guardFrames(session).catch((error: unknown) => this.guardFailed(session, error)),
      // From a document's first moment, to see a password field before an eye button reveals it.
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: WORLD_SCRIPT,
        worldName: WORLD_NAME,
      }),
      session.send('Page.setInterceptFileChooserDialog', {
        enabled: !this.guard.personInControl,
      }),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    ]);
  }

  private welcomeChildrenOf(parent: Session): void {
    parent.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      void this.welcome(parent, parent.child(sessionId), targetInfo).catch(ignoreUnanswered);
    });
  }

  private async welcome(
    parent: Session,
    child: Session,
    target: Protocol.Target.TargetInfo,
  ): Promise<void> {
    const failed = (error: unknown): void => this.guardFailed(child, error);
    let prepared: Promise<void> | undefined;
    if (target.type === 'iframe') {
      prepared = this.prepare(child);
      for (const listener of this.onFrameSession) listener(child);
    } else if (target.type === 'worker') {
      this.welcomeChildrenOf(child);
      prepared = this.guards.guardWorker(child).catch(failed);
    } else if (target.type === 'service_worker') {
      prepared = this.guards.guardServiceWorker(child, target).catch(failed);
    }
    // Commands run in order, so the child starts only once all of them have taken effect.
    await Promise.all([prepared, child.send('Runtime.runIfWaitingForDebugger')]);
    if (!prepared) await parent.send('Target.detachFromTarget', { sessionId: child.id });
  }

  /** A command that Chrome has not answered yet still takes effect, in its order. A refused one does not. */
  private guardFailed(session: Session, error: unknown): void {
    if (error instanceof LostTargetError) return;
    if (faultOf(error) === 'timeout' && session !== this.session) return;
    if (error instanceof ProtocolError) {
      const reason = `Chrome would not let this tab be guarded, so the run has left it. ${messageOf(error)}`;
      this.surroundings.abandon(this, reason);
    }
    throw error;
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
      this.documentId = randomUUID();
      this.arrivedAt = performance.now();
      this.parting.noteNewDocument();
      this.pendingLoader = undefined;
      this.chooser = undefined;
      this.unresponsive = false;
      this.crashed = false;
      this.load = type === 'BackForwardCacheRestore' ? 'loaded' : 'parsing';
    });
    on('Page.domContentEventFired', () => (this.load = 'parsed'));
    on('Page.loadEventFired', () => (this.load = 'loaded'));
    on('Page.domContentEventFired', () => void this.guards.avoidServiceWorkers());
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
    on('Inspector.targetCrashed', () => {
      this.crashed = true;
      this.dialog = undefined;
      this.pendingLoader = undefined;
      for (const frame of this.frames.all()) frame.forgetDocument();
    });
  }
}
