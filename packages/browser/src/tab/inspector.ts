// What DevTools shows of a page, and the page itself does not.
import { ChaperoneError } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Tab } from './tab.ts';

const MOST_PROPERTIES = 30;
const SCRIPT_MS = 10_000;

function describeValue({ value, description }: Protocol.Runtime.RemoteObject): string {
  return typeof value === 'string' ? value : (description ?? JSON.stringify(value) ?? 'undefined');
}

async function describeLogged(tab: Tab, logged: Protocol.Runtime.RemoteObject): Promise<string> {
  const { objectId, type, subtype } = logged;
  if (!objectId || type !== 'object' || (subtype && subtype !== 'array'))
    return describeValue(logged);
  const { result } = await tab.session.send('Runtime.getProperties', {
    objectId,
    ownProperties: true,
  });
  const shown = result.flatMap(({ name, value, enumerable }) =>
    value && enumerable ? [`${name}: ${describeValue(value)}`] : [],
  );
  return `{${shown.slice(0, MOST_PROPERTIES).join(', ')}}`;
}

/** Chrome keeps a page's console and replays it on request, so nothing listens in between. */
export async function consoleMessages(tab: Tab): Promise<{ level: string; text: string }[]> {
  const { session } = tab;
  const logged: { level: string; args: Protocol.Runtime.RemoteObject[] }[] = [];
  const stops = [
    session.on('Runtime.consoleAPICalled', ({ type, args }) => logged.push({ level: type, args })),
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) =>
      logged.push({ level: 'error', args: [exception ?? { type: 'string', value: text }] }),
    ),
  ];
  try {
    await session.send('Runtime.enable');
    const described = logged.map(async ({ level, args }) => {
      const texts = await Promise.all(args.map((each) => describeLogged(tab, each)));
      return { level, text: texts.join(' ') };
    });
    return await Promise.all(described);
  } finally {
    for (const stop of stops) stop();
    await session.send('Runtime.disable').catch(ignoreUnanswered);
    // Disabling drops every handle, ours included.
    for (const frame of tab.frames.all()) frame.forgetWorld();
  }
}

type CookieFacts = Pick<
  Protocol.Network.Cookie,
  'name' | 'domain' | 'path' | 'expires' | 'httpOnly' | 'secure'
>;

/** Values stop here: no caller can get them. */
export async function cookiesOf(tab: Tab): Promise<CookieFacts[]> {
  const { cookies } = await tab.session.send('Network.getCookies', { urls: [tab.url] });
  return cookies.map(({ name, domain, path, expires, httpOnly, secure }) => ({
    name,
    domain,
    path,
    expires,
    httpOnly,
    secure,
  }));
}

/** Runs in the page's own world, with all that the page can see. */
export async function runScript(tab: Tab, expression: string): Promise<string> {
  const options = {
    expression,
    returnByValue: true,
    awaitPromise: true,
    replMode: true,
    timeout: SCRIPT_MS,
  };
  const running = tab.session.send('Runtime.evaluate', options, {
    label: 'The script',
    ms: SCRIPT_MS + 1000,
  });
  const answer = await tab.signals.unless(() => tab.interrupted, running);
  if (!answer?.exceptionDetails) return answer ? describeValue(answer.result) : 'undefined';
  const { exception, text } = answer.exceptionDetails;
  throw new ChaperoneError(
    'failed',
    `The script threw: ${exception?.description?.split('\n')[0] ?? text}`,
  );
}
