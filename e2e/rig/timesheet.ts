// A site that stores entries, and a model that fills it in by what the page shows.
import { randomBytes } from 'node:crypto';
import type { MockReply, ModelRequest } from './mock-provider.ts';
import { startSite } from './site.ts';

export const ENTRIES = ['monday', 'tuesday', 'wednesday'];
/** One is in the task, and one is on the first page alone. Both are wanted in the answer. */
export const EMAILS = ['tamsin.oyelaran@postbox.example', 'ruaridh.macaskill@office.example'];
export const TASK = `Enter three days for ${EMAILS[0]}, and say who checks them.`;

/** Each load has a new token. With `byScript`, entries are sent by fetch. */
export async function startTimesheet({ byScript = false } = {}) {
  const site = await startSite();
  const stored = () =>
    site.requests
      .filter(({ method }) => method === 'POST')
      .map(({ body }) => new URLSearchParams(body).get('day'));
  const script = `onsubmit="event.preventDefault();
    fetch('/days', { method: 'POST', body: new URLSearchParams(new FormData(this)) }).finally(() => location.reload())"`;
  site.routes['/'] = (response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' }).end(
      `<title>Timesheet</title><p>Days so far: ${stored().length}</p>
      <p>${stored().length === 0 ? `Checked by ${EMAILS[1]}` : `Help: desk${stored().length}@office.example`}</p>
      <form method="post" action="/days" ${byScript ? script : ''}>
        <input type="hidden" name="t" value="${randomBytes(16).toString('hex')}">
        <label>Day <input name="day" autocomplete="off"></label><button>Keep</button>
      </form>`,
    );
  site.routes['/days'] = (response) => response.writeHead(303, { location: '/' }).end();
  return { site, stored };
}

/** It keeps no state, so it needs to know nothing of restarts. */
export function fillTimesheet(asked: ModelRequest): MockReply {
  if (asked.result.includes('Not repeated'))
    return { tool: 'done', input: { answer: 'It needs a yes.', gave_up: true } };
  const count = /Days so far: (\d)/.exec(asked.page)?.[1];
  if (count === undefined) return { tool: 'wait', input: { seconds: 0.2 } };
  const next = ENTRIES[Number(count)];
  if (!next) return { tool: 'done', input: { answer: '[EMAIL_2] checks for [EMAIL_1].' } };
  if (asked.page.includes(next)) return { tool: 'click', input: { ref: asked.ref('Keep') } };
  return { tool: 'type', input: { ref: asked.ref('"Day"'), text: next } };
}

/** As a careless model would: it enters and sends the day again, whatever the page says. */
export function enterAgain(day: string): (asked: ModelRequest) => MockReply {
  return (asked) => ({
    calls: [
      { tool: 'type', input: { ref: asked.ref('"Day"'), text: day } },
      { tool: 'click', input: { ref: asked.ref('Keep') } },
    ],
  });
}
