import {
  answerDialog,
  goInHistory,
  goTo,
  reload as reloadTab,
  scrollIn,
  setViewport as resize,
  type Tab,
} from '@chaperone/browser';
import { ChaperoneError, withScheme, type Safe } from '@chaperone/core';
import { joinSafe, safe, shorten, whereabouts } from '@chaperone/privacy';
import { z } from 'zod';
import type { Call } from '../call.ts';
import { defineTool, Ref, Text, type Tool } from '../tool.ts';

const ARRIVING = { ignoresContent: true, patienceMs: 0 };

// Routers and printers have no name, and so no certificate.
const BARE_IP = /^\d+(?:\.\d+){3}(?::\d+)?(?:[/?#]|$)/;

function completed(address: string): string {
  if (address.startsWith('/')) return address;
  return BARE_IP.test(address) ? `http://${address}` : withScheme(address);
}

/** Resolves and authorises an address before any tab is opened for it. */
async function authorisedUrl(call: Call, written: string): Promise<string> {
  const { values } = call.masker.resolve(written);
  // Parsing would respell a value there, as a number or in punycode, and nothing would know it after.
  const authority =
    /^(?:[^/?#]*:[/\\]*|[/\\]{2,})?[^/?#]*/.exec(written.replace(/\s/g, ''))?.[0] ?? '';
  if (values.some(({ placeholder }) => authority.includes(placeholder))) {
    throw new ChaperoneError(
      'refused',
      'A placeholder can stand only in the path or the query of an address.',
    );
  }
  const inQuery = (offset: number): boolean => /[?#]/.test(written.trim().slice(0, offset));
  const resolved = written.trim().replace(/\[[\w.]+\]/g, (placeholder, offset: number) => {
    const { text } = call.masker.resolve(placeholder);
    return text !== placeholder && inQuery(offset) ? encodeURIComponent(text) : text;
  });
  const current = call.session.workspace.existing?.current?.url;
  const base = current?.startsWith('http') ? current : undefined;
  if (!URL.canParse(completed(resolved), base)) {
    throw new ChaperoneError(
      'bad-input',
      'That is not a web address. Give one like https://example.com/page.',
    );
  }
  const url = new URL(completed(resolved), base).href;
  call.summarise(safe`Open ${shorten(await call.viewer.address(url), 120)}`);
  await call.authorise({ kind: 'navigate', url, values });
  return url;
}

async function visit(call: Call, tab: Tab, go: () => Promise<void>): Promise<Safe> {
  const report = await call.change(go, ARRIVING);
  return report || safe`Still at ${await call.viewer.address(tab.url)}`;
}

export const navigate = defineTool({
  name: 'navigate',
  description: 'Go to a URL.',
  input: z.object({ url: z.string().min(1) }),
  effect: 'moves',
  async run(call, input) {
    const url = await authorisedUrl(call, input.url);
    const tab = await call.session.workspace.tabToNavigate();
    return visit(call, tab, () => goTo(tab, url, call.signal));
  },
});

function historyTool(name: 'back' | 'forward', step: -1 | 1): Tool {
  return defineTool({
    name,
    description: `Go ${name} in the tab's history.`,
    input: z.object({}),
    effect: 'moves',
    async run(call) {
      const tab = await call.anyTab();
      await call.announce('move', safe`Go ${name}`);
      return visit(call, tab, () => goInHistory(tab, step));
    },
  });
}

export const back = historyTool('back', -1);
export const forward = historyTool('forward', 1);

export const reload = defineTool({
  name: 'reload',
  description: 'Load the page again.',
  input: z.object({}),
  effect: 'moves',
  async run(call) {
    const tab = await call.anyTab();
    // Reloading a form's answer would send the form again, with nobody asked.
    const posted = tab.traffic.recent.findLast(
      ({ type, frameId }) => type === 'Document' && frameId === tab.identity.targetId,
    );
    if (posted?.method === 'POST') {
      throw new ChaperoneError(
        'refused',
        'This page is the answer to a form, and reloading would send it again. Navigate instead.',
      );
    }
    await call.announce('move', safe`Reload the page`);
    return visit(call, tab, () => reloadTab(tab));
  },
});

export const scroll = defineTool({
  name: 'scroll',
  description: 'Scroll by a screen: the page, or the box that holds `ref`.',
  input: z.object({ direction: z.enum(['up', 'down', 'left', 'right']), ref: Ref.optional() }),
  effect: 'moves',
  async run(call, { direction, ref }) {
    const tab = await call.tab();
    const element = ref && (await call.element(ref));
    await call.announce('move', safe`Scroll ${direction}`);
    let scrolled = { moved: false, remaining: 0 };
    const act = async (): Promise<void> => {
      scrolled = await scrollIn(tab, direction, element);
    };
    const report = await call.change(act, {
      frame: element?.frame,
      patienceMs: 0,
      ignoresContent: true,
    });
    if (!scrolled.moved)
      return joinSafe([safe`Nothing moved: there is no more to scroll ${direction}.`, report]);
    const remaining = Math.ceil(scrolled.remaining * 10) / 10;
    const rest =
      remaining > 0 ? safe`${remaining} more pages remain that way.` : safe`That is the end.`;
    return joinSafe([safe`Scrolled ${direction}. ${rest}`, report]);
  },
});

export const dialog = defineTool({
  name: 'dialog',
  description: 'Answer an open alert, confirm or prompt.',
  input: z.object({ accept: z.boolean(), text: Text.optional() }),
  effect: 'moves',
  async run(call, { accept, text }) {
    const tab = await call.anyTab();
    const open = tab.dialog;
    if (!open)
      throw new ChaperoneError(
        'failed',
        'No dialog is open. A dialog drawn by the page is clicked like any element.',
      );
    const resolved = text === undefined ? undefined : call.masker.resolve(text);
    const done = accept ? safe`Accept the dialog` : safe`Dismiss the dialog`;
    call.summarise(done);
    await call.authorise({ kind: 'dialog', ...open, accept, values: resolved?.values ?? [] });
    if (tab.dialog !== open)
      throw new ChaperoneError(
        'failed',
        'The dialog was answered in Chrome meanwhile. Look again.',
      );
    const report = await call.change(() => answerDialog(tab, accept, resolved?.text), {
      patienceMs: 0,
    });
    return joinSafe([accept ? safe`Accepted the dialog.` : safe`Dismissed the dialog.`, report]);
  },
});

async function listTabs(call: Call): Promise<Safe> {
  const tabs = call.session.workspace.existing;
  const lines = (tabs?.list() ?? []).map(async (tab) => {
    const address = shorten(await call.viewer.address(tab.url), 200);
    return safe`Tab ${tab.identity.number}: ${address}${tab === tabs?.current ? ' (current)' : ''}`;
  });
  return joinSafe(await Promise.all(lines)) || safe`No tab is open.`;
}

export const tabs = defineTool({
  name: 'tabs',
  description: 'List your tabs, open `url` in a new one, or switch to or close tab number `tab`.',
  input: z.object({
    action: z.enum(['list', 'open', 'switch', 'close']),
    tab: z.coerce.number().optional(),
    url: z.string().optional(),
  }),
  effect: 'moves',
  async run(call, { action, tab: number, url: written }) {
    if (action === 'list') {
      await call.announce('read', safe`List the tabs`);
      return listTabs(call);
    }
    const own = await call.tabs();
    if (action === 'open') {
      if (!written) throw new ChaperoneError('bad-input', 'To open a tab, give its url.');
      const url = await authorisedUrl(call, written);
      const tab = await own.open();
      return joinSafe([
        safe`Opened tab ${tab.identity.number}.`,
        await visit(call, tab, () => goTo(tab, url, call.signal)),
      ]);
    }
    const chosen = own
      .list()
      .find((tab) =>
        number === undefined && action === 'close'
          ? tab === own.current
          : tab.identity.number === number,
      );
    if (!chosen)
      throw new ChaperoneError(
        'bad-input',
        `There is no such tab of yours.\n${await listTabs(call)}`,
      );
    await call.announce(
      'move',
      safe`${action === 'close' ? 'Close' : 'Switch to'} tab ${chosen.identity.number}`,
    );
    if (action === 'close') await own.close(chosen);
    else own.switchTo(chosen);
    return listTabs(call);
  },
});

const Side = z.number().int().min(200).max(3840);

export const setViewport = defineTool({
  name: 'set_viewport',
  description: 'Resize the viewport.',
  input: z.object({ width: Side, height: Side }),
  effect: 'moves',
  async run(call, size) {
    const tab = await call.tab();
    await call.announce('move', safe`Resize the viewport`);
    await call.change(() => resize(tab, size), ARRIVING);
    const page = await call.viewer.page(tab, { signal: call.signal });
    const { width, height } = page.capture.viewport;
    return safe`The viewport is now ${width}×${height}, at ${whereabouts(page)}`;
  },
});
