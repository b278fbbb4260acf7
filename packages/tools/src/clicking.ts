import {
  aimAt,
  clickAimed,
  confirmItem,
  elementFor,
  movePointer,
  staleRef,
  type ClickStyle,
  type PageElement,
} from '@chaperone/browser';
import {
  ChaperoneError,
  detailOf,
  type Action,
  type ElementFacts,
  type Safe,
} from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import { substanceOf, type Call } from './call.ts';
import { checkChoicesHeld } from './dependent-menus.ts';

export interface ClickOptions extends Partial<ClickStyle> {
  /** Starts the step's summary. */
  verb?:
    'Click' | 'Double-click' | 'Right-click' | 'Check' | 'Uncheck' | 'Choose' | 'Open' | 'Download';
  /** What policy judges, where the click means more than its element says. */
  judgedAs?: (element: ElementFacts) => Action;
}

const TRIES = 3;

/** A button that shows only on hover cannot be aimed at until the pointer is on its row. */
async function showByHovering(call: Call, element: PageElement): Promise<void> {
  const host = await element.call('hoverHost');
  if (!host) return;
  const { point } = await aimAt(element.sibling(host), {
    allowDisabled: true,
    signal: call.signal,
  });
  await call.announce('move', safe`Hover over a row`);
  await call.change(() => movePointer(element.tab, point), { patienceMs: 0, ignoresContent: true });
}

/** The one way to click: aim, show, authorise, press, read back. */
export async function clickElement(
  call: Call,
  element: PageElement,
  options: ClickOptions = {},
): Promise<{ name: Safe; report: Safe }> {
  const { verb = 'Click', button = 'left', count = 1, modifiers, judgedAs } = options;
  const { signal } = call;
  await showByHovering(call, element);
  let current = element;
  let aimed = await aimAt(element, { signal });
  const name = await call.nameOf(await aimed.pressed.facts());
  call.summarise(safe`${verb} ${name}`);
  await call.pointAt(aimed);

  /** Many pages draw a control anew at any moment, also while its card is up. */
  const aimAgain = async (): Promise<void> => {
    current = await elementFor(element.tab, element.ref, signal);
    call.viewer.followRefs(element.tab);
    aimed = await aimAt(current, { signal });
  };
  const unlessRedrawn = <T>(work: Promise<T>): Promise<T | undefined> =>
    work.catch((error: unknown) => {
      if (detailOf(error) === 'stale-ref') return undefined;
      throw error;
    });
  const describe = async (): Promise<Action> => {
    let facts = await unlessRedrawn(confirmItem(current).then(() => aimed.pressed.facts()));
    if (!facts) await aimAgain();
    facts ??= await aimed.pressed.facts();
    // Chrome opens such a tab with no tie to ours, so no site rule would reach it.
    if (modifiers?.length && (facts.submits || /^(?!javascript:)./.test(facts.href ?? ''))) {
      throw new ChaperoneError(
        'refused',
        'With a key held, that would open a tab outside this run. Click it plainly, click beside the link, or use tabs.',
      );
    }
    return (
      judgedAs?.(facts) ?? {
        kind: 'click',
        element: facts,
        isDouble: count === 2,
        isRight: button === 'right',
        hasModifier: !!modifiers?.length,
      }
    );
  };
  const { generation } = element.frame;
  call.answerFor(element);
  const approved = substanceOf(await call.authoriseCurrent(describe));
  await checkChoicesHeld(call);

  const press = async (): Promise<void> => {
    for (let attempt = 1; ; attempt++) {
      // A yes does not pass to a page that was loaded afresh.
      if (element.frame.generation !== generation) throw staleRef(element.ref);
      if (await unlessRedrawn(clickAimed(aimed, { button, count, modifiers }))) return;
      await aimAgain();
      if (attempt === TRIES || substanceOf(await describe()) !== approved) {
        throw new ChaperoneError(
          'failed',
          `Something kept getting in front of ${element.ref}, so it was not clicked.`,
        );
      }
    }
  };
  return { name, report: await call.change(press, { frame: element.frame }) };
}
