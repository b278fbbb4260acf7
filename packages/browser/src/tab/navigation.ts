import { ChaperoneError } from '@chaperone/core';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Tab } from './tab.ts';

// The real limit is in `Tab.arrived`, which does not count the time that the person takes.
const NO_LIMIT = { ms: 24 * 60 * 60_000 };

/** A script in an endless loop would keep the next page waiting too. */
async function freeToLeave(tab: Tab): Promise<void> {
  await tab.guards.useServiceWorkers();
  const { crashed } = tab;
  tab.crashed = false;
  if (tab.unresponsive && !crashed)
    await tab.session.send('Runtime.terminateExecution').catch(ignoreUnanswered);
  if (tab.dialog) await answerDialog(tab, false);
}

export async function goTo(tab: Tab, url: string, signal?: AbortSignal): Promise<void> {
  await freeToLeave(tab);
  const sent = tab.session.send('Page.navigate', { url }, NO_LIMIT);
  await tab.signals.unless(() => tab.interrupted, sent);
  await tab.arrived(signal);
  const { errorText } = (await tab.signals.unless(() => tab.dialog !== undefined, sent)) ?? {};
  const isUnauthorised = tab.httpSignIn.isAsking && /AUTH|RESPONSE_CODE/.test(errorText ?? '');
  // Refusals and downloads both abort, and both are reported in their own words.
  if (errorText && errorText !== 'net::ERR_ABORTED' && !isUnauthorised) {
    throw new ChaperoneError(
      'failed',
      `${new URL(url).host} could not be loaded (${errorText}). Check the address.`,
    );
  }
}

export async function goInHistory(tab: Tab, step: -1 | 1): Promise<void> {
  const { currentIndex, entries } = await tab.session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + step];
  if (!entry || entry.url === 'about:blank') {
    throw new ChaperoneError(
      'failed',
      `There is no page to go ${step < 0 ? 'back' : 'forward'} to.`,
    );
  }
  const blocked = tab.guard.policy.blockedBecause(entry.url);
  if (blocked) throw new ChaperoneError('refused', blocked);
  await freeToLeave(tab);
  await tab.signals.unless(
    () => tab.interrupted,
    tab.session.send('Page.navigateToHistoryEntry', { entryId: entry.id }),
  );
}

export async function reload(tab: Tab): Promise<void> {
  await freeToLeave(tab);
  await tab.signals.unless(() => tab.interrupted, tab.session.send('Page.reload'));
}

export async function answerDialog(tab: Tab, accept: boolean, promptText?: string): Promise<void> {
  const answered = tab.dialog;
  await tab.session.send('Page.handleJavaScriptDialog', { accept, promptText });
  await tab.signals.until(() => tab.dialog !== answered, { ms: 2000 });
}
