// Options that stand side by side with no menu round them: radio buttons, checkboxes, a row of buttons.
import type { PageElement } from '@chaperone/browser';
import type { Safe } from '@chaperone/core';
import { joinSafe, PageControls, safe, type MaskedControl } from '@chaperone/privacy';
import type { Call } from './call.ts';
import { setChecked } from './checking.ts';
import { indexOfWritten, noOneOption } from './choosing.ts';
import { clickElement } from './clicking.ts';

const IS_TICKED = /^(checkbox|radio)$/;
const IS_PRESSED = /^(button|tab)$/;
const SHOWS_THE_CHOICE = /^(current|pressed|selected)$/;

/** An icon's glyph is drawn apart from its name, so it can stand between the two. */
function hasNoWordsBetween(page: PageControls, one: MaskedControl, next: MaskedControl): boolean {
  const between = page.textOf({ start: one.at + 1, end: next.at });
  return !between.replace(one.text, '').replace(next.text, '').trim();
}

/** The controls of one role that follow one another with no text between them. */
function groupOf(page: PageControls, member: MaskedControl): MaskedControl[] {
  const groups: MaskedControl[][] = [];
  for (const control of page.all) {
    const last = groups.at(-1)?.at(-1);
    const joins = last?.role === control.role && hasNoWordsBetween(page, last, control);
    if (joins) groups.at(-1)?.push(control);
    else groups.push([control]);
  }
  return groups.find((group) => group.includes(member)) ?? [];
}

/** Chooses in the group that an element is one of. Undefined if it may be a menu, which has to be opened. */
export async function chooseInGroup(
  call: Call,
  element: PageElement,
  written: string,
): Promise<Safe | undefined> {
  const { role } = await element.facts();
  const isTicked = IS_TICKED.test(role);
  if (!isTicked && !IS_PRESSED.test(role)) return undefined;
  const page = new PageControls(await call.viewer.document(element.tab, { signal: call.signal }));
  const member = page.all.find(({ ref }) => ref === element.ref);
  const group = member ? groupOf(page, member) : [];
  const labels = group.map(({ name }) => name);
  const option = group[indexOfWritten(call, labels, written)];
  if (isTicked && !option) throw noOneOption(element.ref, labels, written);
  if (isTicked && option) return setChecked(call, await call.element(option.ref), true);
  const mayOpen = member?.options ?? (await element.call('fieldState')).suggests;
  const showsChoice = group.some(({ states }) =>
    states.some((each) => SHOWS_THE_CHOICE.test(each)),
  );
  if (mayOpen || !showsChoice || !option || group.length < 2) return undefined;
  const { name, report } = await clickElement(call, await call.element(option.ref), {
    verb: 'Choose',
  });
  return joinSafe([safe`Clicked the option ${name}.`, report]);
}
