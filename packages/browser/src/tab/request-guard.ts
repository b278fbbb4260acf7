import { ChaperoneError, faultOf, messageOf, type Permissions } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreLostTarget, ignoreUnanswered, type Session } from '../cdp/connection.ts';
import type { Signals } from './signals.ts';
import type { Tab } from './tab.ts';

export type TabPolicy = Omit<Permissions, 'authorise'>;
type Paused = Protocol.Fetch.RequestPausedEvent;

const SHOWN_IN_A_TAB =
  /^(text\/(html|plain|xml|css|javascript)|image\/|video\/|audio\/|application\/(pdf|json|xml|javascript|.*\+(xml|json)))/;
const REMEMBERED = 200;

function withoutFragment(url: string): string {
  return url.split('#')[0] ?? url;
}

function bodyOf({ postData, postDataEntries = [] }: Protocol.Network.Request): string | undefined {
  const pieces = postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  return pieces.length > 0 ? Buffer.concat(pieces).toString() : postData;
}

/** The file's name, if a response is one that Chrome would save and not show. */
function downloadName({
  request,
  responseHeaders = [],
  responseStatusCode = 0,
}: Paused): string | undefined {
  if (responseStatusCode !== 200) return undefined;
  const header = (wanted: string): string =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value.trim() ?? '';
  const disposition = header('content-disposition');
  const type = header('content-type').toLowerCase();
  if (!/^attachment/i.test(disposition) && (!type || SHOWN_IN_A_TAB.test(type))) return undefined;
  const named =
    /filename\*=[^']*'[^']*'([^;]+)/i.exec(disposition) ?? /filename="?([^";]+)/i.exec(disposition);
  const name = named?.[1] ?? new URL(request.url).pathname.split('/').at(-1) ?? '';
  return (
    new URLSearchParams(`name=${name.replace(/[+&]/g, encodeURIComponent)}`).get('name') ||
    'download'
  );
}

/** Holds each of a run's requests until the guard has let it go. */
export class RequestGuard {
  readonly policy: TabPolicy;
  /** While the person has the tab, they go where they like. What they leave on screen is checked later. */
  personInControl = false;
  private readonly signals: Signals;
  private readonly refusals: ChaperoneError[] = [];
  private readonly clearedDownloads = new Set<string>();
  private readonly clearedPages = new WeakMap<Tab, string>();
  private questions = 0;

  constructor(policy: TabPolicy, signals: Signals) {
    this.policy = policy;
    this.signals = signals;
  }

  /** A decision is pending, which can take as long as the person does. */
  get asking(): boolean {
    return this.questions > 0;
  }

  /** What was stopped since the last call. */
  takeRefusals(): ChaperoneError[] {
    return this.refusals.splice(0);
  }

  /** Guards frames and blocked hosts' resources. Top-level requests come by way of the browser. */
  async follow(tab: Tab, session: Session): Promise<void> {
    session.on('Fetch.requestPaused', (paused) => {
      const handledAbove =
        paused.resourceType === 'Document' && paused.frameId === tab.identity.targetId;
      const from = tab.frames.get(paused.frameId)?.parent?.sourceUrl ?? tab.url;
      if (handledAbove) release(session, paused);
      else void this.judge(session, paused, { topLevel: false, from });
    });
    const blocked = this.policy
      .blockedHosts()
      .map((host) => ({ urlPattern: `*://*${host.replace(/^\*\./, '')}*` }));
    // Fetch does not see sockets, so those are made to find no network.
    const offline = { latency: 0, downloadThroughput: -1, uploadThroughput: -1, offline: true };
    const sockets = this.policy
      .blockedHosts()
      .map((host) => ({ urlPattern: `ws{s}?://${host}:*/*`, ...offline }));
    await Promise.all([
      session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }, ...blocked] }),
      sockets.length > 0 &&
        session
          .send('Network.emulateNetworkConditionsByRule', { matchedNetworkConditions: sockets })
          .catch(ignoreLostTarget),
    ]);
  }

  /** Lets a paused request go on, or stops it. Any failure stops it. */
  async judge(
    session: Session,
    paused: Paused,
    where: { topLevel: boolean; from: string | undefined },
  ): Promise<boolean> {
    const { requestId, request, resourceType } = paused;
    const isResponse =
      paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
    const isDocument = resourceType === 'Document';
    let allowed = true;
    if (!isDocument) {
      allowed = this.policy.blockedBecause(request.url) === undefined;
    } else if (isResponse) {
      const name = downloadName(paused);
      if (name) allowed = await this.mayDownload(request.url, name);
      if (name && allowed && this.clearedDownloads.size < REMEMBERED)
        this.clearedDownloads.add(request.url);
    } else {
      const url = request.url + (request.urlFragment ?? '');
      const navigation = { url, method: request.method, body: bodyOf(request), ...where };
      allowed = await this.decide(() => this.policy.checkNavigation(navigation), where.topLevel);
    }
    // An aborted navigation leaves the tab on its page, where any other failure shows an error page.
    const errorReason = where.topLevel ? 'Aborted' : 'BlockedByClient';
    const answered = allowed
      ? session.send('Fetch.continueRequest', {
          requestId,
          interceptResponse: isDocument && !isResponse,
        })
      : session.send('Fetch.failRequest', { requestId, errorReason });
    await answered.catch(ignoreUnanswered);
    return allowed;
  }

  async mayDownload(url: string, name: string): Promise<boolean> {
    return (
      this.clearedDownloads.delete(url) ||
      this.decide(() => this.policy.checkDownload(url, name), true)
    );
  }

  /** History moves and the person's own browsing raise no request, so what is shown is checked too. */
  async checkShown(tab: Tab): Promise<void> {
    const url = withoutFragment(tab.url);
    if (url === 'about:blank') return;
    const blocked = this.policy.blockedBecause(url);
    if (blocked) throw new ChaperoneError('refused', `${blocked} Go back, or navigate elsewhere.`);
    const origin = new URL(url).origin + new URL(url).protocol;
    if (this.clearedPages.get(tab) === origin) return;
    // Only the site is in question here: whatever the address holds has already been sent.
    const site = url.startsWith('http') ? `${new URL(url).origin}/` : url;
    await this.policy.checkNavigation({ url: site, method: 'GET', topLevel: true });
    this.clearedPages.set(tab, origin);
  }

  private async decide(check: () => Promise<void>, reported: boolean): Promise<boolean> {
    if (this.personInControl) return true;
    this.questions++;
    this.signals.notify();
    try {
      await check();
      return true;
    } catch (error) {
      const refusal = new ChaperoneError(faultOf(error), messageOf(error));
      if (reported && this.refusals.length < REMEMBERED) this.refusals.push(refusal);
      return false;
    } finally {
      this.questions--;
      this.signals.notify();
    }
  }
}

export function release(session: Session, { requestId }: Paused): void {
  void session.send('Fetch.continueRequest', { requestId }).catch(ignoreUnanswered);
}
