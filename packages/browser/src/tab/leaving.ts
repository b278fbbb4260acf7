import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Tab } from './tab.ts';

const STEP_MS = 1500;

/**
 * Ends a run's hold on a tab without letting anything out. Cards are withdrawn and their requests
 * stopped. A tab that will close goes to a blank page first, so that what its page sends as it goes
 * is still judged.
 */
export async function leavePage(
  tab: Tab,
  willClose: boolean,
  reason = 'The tab was closed.',
): Promise<void> {
  const { guard, session, signals, documentId } = tab;
  const isResponsive = !tab.ended && !tab.dialog && !tab.unresponsive;
  tab.end(reason);
  await signals.until(() => !guard.asking, { ms: STEP_MS });
  if (!isResponsive) return;
  // The page may be waiting to try a refused write again. The person's own tab is not ours to reload.
  const mayRetry = guard.refusedIn === documentId && !tab.identity.borrowed;
  const address = willClose ? 'about:blank' : mayRetry && tab.url.split('#')[0];
  if (address) {
    session.beforeCommand = undefined;
    const { generation } = tab.frames.main;
    session.on('Page.javascriptDialogOpening', () => {
      void session.send('Page.handleJavaScriptDialog', { accept: true }).catch(ignoreUnanswered);
    });
    void session.send('Page.navigate', { url: address }).catch(ignoreUnanswered);
    await signals.until(
      () => session.closed || (tab.frames.main.generation !== generation && tab.load === 'loaded'),
      { ms: STEP_MS },
    );
  }
  if (!willClose) await tab.guards.remove();
}
