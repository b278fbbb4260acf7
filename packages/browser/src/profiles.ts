import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { ChaperoneError, delay, hasCode, type ChromeProfile } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreUnanswered, type Session } from './cdp/connection.ts';
import { readInternalPage } from './internal-pages.ts';

const MOST_TRIES = 15;

interface LocalState {
  profile?: { info_cache?: Record<string, { name?: string } | undefined> };
}

async function profileName(profilePath: string): Promise<string> {
  const folder = path.basename(profilePath);
  try {
    const text = await readFile(path.join(path.dirname(profilePath), 'Local State'), 'utf8');
    return (JSON.parse(text) as LocalState).profile?.info_cache?.[folder]?.name ?? folder;
  } catch (error) {
    // A remote Chrome's files are not on this machine.
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT', 'EACCES', 'EPERM')) return folder;
    throw error;
  }
}

/**
 * The profiles that have a window open. Chrome opens a tab only in the one that was last in front,
 * so choosing another brings its window forward.
 */
export class Profiles {
  private readonly browser: Session;
  private readonly names = new Map<string, string>();
  private chosen: string | undefined;

  constructor(browser: Session) {
    this.browser = browser;
  }

  /** The context for a new tab. Rejects rather than let it open in a profile that was not shown. */
  async contextForNewTab(): Promise<string | undefined> {
    if (this.chosen === undefined || this.chosen === (await this.inFront())) return this.chosen;
    if (!(await this.tabsByProfile()).has(this.chosen)) return (this.chosen = undefined);
    throw new ChaperoneError(
      'failed',
      `Chrome opens tabs only in the profile last in front, and that is no longer “${this.names.get(this.chosen) ?? 'the chosen one'}”. Click in its window, or choose a profile again.`,
    );
  }

  async choose(id: string): Promise<void> {
    const targetId = (await this.tabsByProfile()).get(id)?.[0]?.targetId;
    if (!targetId)
      throw new ChaperoneError(
        'bad-input',
        'That profile has no window open. Open one and choose again.',
      );
    for (let tries = 0; (await this.inFront()) !== id; tries++) {
      if (tries === MOST_TRIES) {
        throw new ChaperoneError(
          'failed',
          'That profile’s window would not come to the front. Click in it, and choose again.',
        );
      }
      await this.browser.send('Target.activateTarget', { targetId });
      // The window manager takes a moment, and Chrome sends no word when it is done.
      await delay(200);
    }
    this.chosen = id;
  }

  async list(): Promise<ChromeProfile[]> {
    const [front, profiles] = await Promise.all([this.inFront(), this.tabsByProfile()]);
    // Fixed from here on, so that the profile shown is the one used, even if another opens later.
    if (!profiles.has(this.chosen ?? ''))
      this.chosen = profiles.has(front ?? '') ? front : undefined;
    if (profiles.size < 2)
      return [...profiles.keys()].map((id) => ({
        id,
        name: this.names.get(id) ?? 'The open profile',
        inUse: true,
      }));
    if (front && !this.names.has(front)) await this.learnName(front);
    return [...profiles].map(([id, [first]]) => ({
      id,
      name: this.names.get(id) ?? `The profile with “${first?.title.slice(0, 40)}”`,
      inUse: id === this.chosen,
    }));
  }

  private async inFront(): Promise<string | undefined> {
    return (await this.browser.send('Target.getBrowserContexts')).defaultBrowserContextId;
  }

  private async tabsByProfile(): Promise<Map<string, Protocol.Target.TargetInfo[]>> {
    const [{ targetInfos }, { browserContextIds: madeByDevTools }] = await Promise.all([
      this.browser.send('Target.getTargets', { filter: [{ type: 'page' }] }),
      this.browser.send('Target.getBrowserContexts'),
    ]);
    const profiles = new Map<string, Protocol.Target.TargetInfo[]>();
    for (const target of targetInfos) {
      const id = target.browserContextId;
      if (id && !madeByDevTools.includes(id))
        profiles.set(id, [...(profiles.get(id) ?? []), target]);
    }
    return profiles;
  }

  private async learnName(browserContextId: string): Promise<void> {
    const page = { url: 'chrome://version', reader: 'profilePath', browserContextId } as const;
    const profilePath = await readInternalPage(this.browser, page).catch(ignoreUnanswered);
    if (profilePath) this.names.set(browserContextId, await profileName(profilePath));
  }
}
