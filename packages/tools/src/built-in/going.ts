import {
  goInHistory,
  goTo,
  reload as reloadTab,
  scrollIn,
  type ScrollOutcome,
} from '@chaperone/browser';
import { ChaperoneError } from '@chaperone/core';
import { joinSafe, safe } from '@chaperone/privacy';
import { z } from 'zod';
import { authorisedUrl, visit } from '../navigating.ts';
import { Ref } from '../ref.ts';
import { defineTool, type Tool } from '../tool.ts';

export const navigate = defineTool({
  name: 'navigate',
  description: 'Go to a URL.',
  input: z.object({ url: z.string().min(1) }),
  effect: 'moves',
  async run(call, input) {
    // At a session's start, Chrome is reached while masking still loads. A refusal does not wait for it.
    const attached = call.tabs();
    void Promise.allSettled([attached]);
    const url = await authorisedUrl(call, input.url);
    await attached;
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
    let scrolled: ScrollOutcome | undefined;
    const act = async (): Promise<void> => {
      scrolled = await scrollIn(tab, direction, element);
    };
    const report = await call.change(act, { frame: element?.frame, patienceMs: 0, scrolls: true });
    const remaining = Math.ceil(((await scrolled?.remaining()) ?? 0) * 10) / 10;
    if (!scrolled?.moved && remaining === 0) {
      // A page that moves its content itself does not say how much there is.
      if (report.includes('Came into view:'))
        return joinSafe([safe`Scrolled ${direction}.`, report]);
      return joinSafe([
        safe`Nothing moved: there is no more to scroll ${direction}.`,
        !report.startsWith('No new') && report,
      ]);
    }
    const rest =
      remaining > 0 ? safe`${remaining} more pages remain that way.` : safe`That is the end.`;
    return joinSafe([safe`Scrolled ${direction}. ${rest}`, report]);
  },
});
