// Where a look's time goes: node bench/run.mjs look-profile PAGES
import type { Perceiver } from '@chaperone/core';
import type { Protocol } from 'devtools-protocol';
import { openDriver } from '../e2e/rig/driver.ts';
import { Connection } from '../packages/browser/src/cdp/connection.ts';
import { withChrome } from './looking.ts';
import { sum } from './processes.ts';
import { serveSavedPages } from './saved-pages.ts';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds the saved pages.');
const SCREENS = 4;

/** Each wait in ms, by what was waited for and then by the tool call that it was part of. */
const waits = new Map<string, Record<string, number[]>>();
let column: string | undefined;

async function noted<T>(name: string, work: Promise<T>): Promise<T> {
  const [began, during] = [performance.now(), column];
  const result = await work;
  if (during) {
    const row = waits.get(name) ?? {};
    (row[during] ??= []).push(performance.now() - began);
    waits.set(name, row);
  }
  return result;
}

/** A call into the page's script goes by the name of its function. */
function nameOf(method: string, params: unknown): string {
  if (method !== 'Runtime.callFunctionOn') return method;
  return String((params as Protocol.Runtime.CallFunctionOnRequest).arguments?.[0]?.value);
}

const send = Reflect.get(Connection.prototype, 'call');
Connection.prototype.call = function (method, params, sessionId): Promise<unknown> {
  return noted(nameOf(method, params), send.call(this, method, params, sessionId));
};

await withChrome(async ({ chrome, site, perceiver: local }) => {
  const perceiver: Perceiver = {
    ...local,
    findInText: (...given) => noted('findInText', local.findInText(...given)),
    scanPictures: (...given) => noted('scanPictures', local.scanPictures(...given)),
    paint: (...given) => noted('paint', local.paint(...given)),
  };
  const { call } = openDriver(chrome, perceiver, { watcher: undefined });
  const look = async (page?: 'new' | 'unchanged'): Promise<void> => {
    for (const tool of ['snapshot', 'screenshot']) {
      column = page && `${page}: ${tool}`;
      await noted('the whole call', call(tool));
    }
    column = undefined;
  };
  const routes = serveSavedPages(site, folder);
  for (const route of routes) {
    await call('navigate', { url: site.url(route) });
    await call('set_viewport', { width: 1280, height: 800 });
    await look();
    for (let screen = 0; screen < SCREENS; screen++) {
      await call('scroll', { direction: 'down' });
      await look('new');
      await look('unchanged');
    }
  }

  const table: Record<string, Record<string, number>> = {};
  for (const [name, row] of waits) {
    for (const [during, times] of Object.entries(row)) {
      const mean = Math.round(sum(times) / (routes.length * SCREENS));
      if (mean > 1) (table[name] ??= {})[during] = mean;
    }
  }
  console.log('Mean ms waited in a call. Waits overlap, and Runtime.evaluate spans the pause.');
  console.table(table);
});
