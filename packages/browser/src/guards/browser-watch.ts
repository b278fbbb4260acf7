import type { Protocol } from 'devtools-protocol';
import { ignoreLostTarget, ignoreUnanswered, type Session } from '../cdp/connection.ts';
import type { PausedInPopUp } from './bystanders.ts';
import { release } from './paused-request.ts';

/** A run's tabs, as the browser-wide watch sees them. */
export interface TabOwner {
  owns(targetId: string): boolean;
  adoptPopUp(target: Protocol.Target.TargetInfo, openerId: string): void;
  /** Judges a pop-up's first page and its early frames, and lets any other load go to its own guard. */
  judgePopUp(paused: PausedInPopUp): Promise<void>;
}

/** For how long after a click Chrome lets a page open a pop-up. */
const POP_UP_WINDOW_MS = 5000;

/**
 * Only the browser's own session can hold a pop-up's first request without attaching to every tab.
 * That holds the person's page loads too, so they are let go at once, and requests are held here
 * only for as long as an action can open a pop-up.
 */
export class BrowserWatch {
  readonly browser: Session;
  readonly #owners = new Set<TabOwner>();
  #discovering: Promise<unknown> = Promise.resolve();
  #holding: Promise<unknown> | undefined;
  #popUpWindow: NodeJS.Timeout | undefined;
  #judging = 0;

  constructor(browser: Session) {
    this.browser = browser;
    browser.on('Target.targetCreated', ({ targetInfo }) => this.#notice(targetInfo));
    browser.on('Fetch.requestPaused', (paused) => void this.#route(paused as PausedInPopUp));
  }

  isOwned(targetId: string): boolean {
    return this.#ownerOf(targetId) !== undefined;
  }

  async join(owner: TabOwner): Promise<void> {
    const first = this.#owners.size === 0;
    this.#owners.add(owner);
    if (first) this.#discovering = this.#discover(true);
    await this.#discovering;
  }

  async leave(owner: TabOwner): Promise<void> {
    if (!this.#owners.delete(owner) || this.#owners.size > 0) return;
    await Promise.all([this.stopExpectingPopUps(), this.#discover(false).catch(ignoreLostTarget)]);
  }

  /** Resolves once a pop-up's first request would be held. Called before each action. */
  async expectPopUps(): Promise<void> {
    clearTimeout(this.#popUpWindow);
    this.#popUpWindow = setTimeout(() => void this.stopExpectingPopUps(), POP_UP_WINDOW_MS).unref();
    this.#holding ??= this.browser.send('Fetch.enable', {
      patterns: [{ resourceType: 'Document' }],
    });
    await this.#holding;
  }

  /** A pop-up that waits for the person is lost when Fetch goes off, so it is waited for unless `atOnce`. */
  async stopExpectingPopUps(atOnce = false): Promise<void> {
    clearTimeout(this.#popUpWindow);
    this.#popUpWindow = undefined;
    if ((this.#judging > 0 && !atOnce) || !this.#holding) return;
    this.#holding = undefined;
    await this.browser.send('Fetch.disable').catch(ignoreUnanswered);
  }

  #discover(on: boolean): Promise<unknown> {
    return Promise.all([
      this.browser.send(
        'Target.setDiscoverTargets',
        on ? { discover: true, filter: [{ type: 'page' }] } : { discover: false },
      ),
      // Any behaviour but the default would divert the person's own downloads.
      this.browser.send('Browser.setDownloadBehavior', { behavior: 'default', eventsEnabled: on }),
    ]);
  }

  #ownerOf(targetId: string): TabOwner | undefined {
    return [...this.#owners].find((owner) => owner.owns(targetId));
  }

  #notice(target: Protocol.Target.TargetInfo): void {
    const { targetId, openerId, type } = target;
    if (openerId && type === 'page' && !this.isOwned(targetId))
      this.#ownerOf(openerId)?.adoptPopUp(target, openerId);
  }

  async #route(paused: PausedInPopUp): Promise<void> {
    const targetId = paused.popUpId;
    this.#judging++;
    try {
      // Asking covers a pop-up whose opener was not known at first.
      if (!this.isOwned(targetId)) {
        const found = await this.browser
          .send('Target.getTargetInfo', { targetId })
          .catch(ignoreUnanswered);
        if (found) this.#notice(found.targetInfo);
      }
      const owner = this.#ownerOf(targetId);
      if (owner) await owner.judgePopUp(paused);
      else release(this.browser, paused);
    } finally {
      this.#judging--;
      if (!this.#popUpWindow) await this.stopExpectingPopUps();
    }
  }
}
