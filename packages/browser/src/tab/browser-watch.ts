import type { Protocol } from 'devtools-protocol';
import { ignoreUnanswered, type Session } from '../cdp/connection.ts';
import { release } from './request-guard.ts';

/** A run's tabs, as the browser-wide watch sees them. */
export interface TabOwner {
  owns(targetId: string): boolean;
  adoptPopUp(target: Protocol.Target.TargetInfo, openerId: string): void;
  judgeTopLevel(paused: Protocol.Fetch.RequestPausedEvent): Promise<void>;
}

/**
 * Only the browser's own session can hold a pop-up's first request without attaching to every tab.
 * That holds the person's page loads too, so they are let go at once, and the watch is on only
 * while some run has tabs.
 */
export class BrowserWatch {
  readonly browser: Session;
  private readonly owners = new Set<TabOwner>();
  private switched: Promise<unknown> = Promise.resolve();

  constructor(browser: Session) {
    this.browser = browser;
    browser.on('Target.targetCreated', ({ targetInfo }) => this.notice(targetInfo));
    browser.on('Fetch.requestPaused', (paused) => void this.route(paused));
  }

  isOwned(targetId: string): boolean {
    return this.ownerOf(targetId) !== undefined;
  }

  async join(owner: TabOwner): Promise<void> {
    const first = this.owners.size === 0;
    this.owners.add(owner);
    if (first) this.switched = this.switchTo(true);
    await this.switched;
  }

  async leave(owner: TabOwner): Promise<void> {
    if (!this.owners.delete(owner) || this.owners.size > 0) return;
    await this.switchTo(false).catch(ignoreUnanswered);
  }

  private switchTo(on: boolean): Promise<unknown> {
    const { browser } = this;
    return Promise.all([
      browser.send(
        'Target.setDiscoverTargets',
        on ? { discover: true, filter: [{ type: 'page' }] } : { discover: false },
      ),
      on
        ? browser.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] })
        : browser.send('Fetch.disable'),
      // Any behaviour but the default would divert the person's own downloads.
      browser.send('Browser.setDownloadBehavior', { behavior: 'default', eventsEnabled: on }),
    ]);
  }

  private ownerOf(targetId: string): TabOwner | undefined {
    return [...this.owners].find((owner) => owner.owns(targetId));
  }

  private notice(target: Protocol.Target.TargetInfo): void {
    const { targetId, openerId, type } = target;
    if (openerId && type === 'page' && !this.isOwned(targetId))
      this.ownerOf(openerId)?.adoptPopUp(target, openerId);
  }

  private async route(paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    // A top frame's id is its tab's. Asking covers a pop-up whose opener was not known at first.
    const targetId = paused.frameId;
    if (!this.isOwned(targetId)) {
      const found = await this.browser
        .send('Target.getTargetInfo', { targetId })
        .catch(ignoreUnanswered);
      if (found) this.notice(found.targetInfo);
    }
    const owner = this.ownerOf(targetId);
    if (owner) await owner.judgeTopLevel(paused);
    else release(this.browser, paused);
  }
}
