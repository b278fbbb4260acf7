import { goTo, setViewport as resize } from '@chaperone/browser';
import { ChaperoneError, type Safe } from '@chaperone/core';
import { joinSafe, safe, shorten, whereabouts } from '@chaperone/privacy';
import { z } from 'zod';
import { borrowOpenTab } from '../borrowing.ts';
import type { Call } from '../call.ts';
import { ARRIVING, authorisedUrl, visit } from '../navigating.ts';
import { defineTool } from '../tool.ts';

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
  description:
    'List your tabs, open `url` in a new one, switch to or close tab number `tab`, or borrow the tab that the person has open.',
  input: z.object({
    action: z.enum(['list', 'open', 'switch', 'close', 'borrow']),
    tab: z.coerce.number().optional(),
    url: z.string().optional(),
  }),
  effect: 'moves',
  async run(call, { action, tab: number, url: written }) {
    if (action === 'list') {
      await call.announce('read', safe`List the tabs`);
      return listTabs(call);
    }
    if (action === 'borrow') return borrowOpenTab(call);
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
