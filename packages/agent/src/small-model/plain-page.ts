// A page map as a small model reads it best: controls go by their names, and not by refs.
import type { Safe } from '@chaperone/core';
import { joinSafe, linesOf, replaceInSafe, safe, shorten } from '@chaperone/tools';

export interface Control {
  ref: Safe;
  role: string;
  /** Its name, numbered if an earlier control has the same. */
  label: Safe;
  value: Safe | undefined;
  states: string;
  options: Safe[];
}

/** A button with the fields that lead up to it. Either may be missing. */
export interface Form {
  fields: Control[];
  button: Control | undefined;
}

export interface PlainPage {
  /** The title, less the site's name after it. */
  name: string;
  address: string;
  text: Safe;
  /** The lines that are not controls. */
  prose: Safe[];
  /** What shows something else, and is not expected to change anything. */
  links: Control[];
  forms: Form[];
  isWhole: boolean;
}

const LONGEST_LABEL = 80;
const HEADING = /^(?:(.*) · )?(\S+) · [\d.]+ pages above, ([\d.]+) below$/;
const ALL_IS_LISTED = '(What is out of view is listed too.)';
const CONTROL = /^\s*\[(e\d+)\] (\w+) "([^"]*)"(?: showing "[^"]*")?(.*)$/;
const VALUE = /^ = (.*?)(?: \(([a-z][a-z, ]*)\))?$/;
const OPTIONS = /^\s+options: (.*)$/;
const FIELD = /^(?:textbox|searchbox|combobox|spinbutton|listbox|checkbox|radio|switch)$/;

export function groupsIn(text: Safe, pattern: RegExp): (Safe | undefined)[] {
  let found: (Safe | undefined)[] = [];
  replaceInSafe(text, pattern, (whole, ...groups) => {
    // After the groups come the offset and the text.
    found = groups.slice(0, -2);
    return whole;
  });
  return found;
}

const isLink = ({ role, states }: Control): boolean =>
  /^(?:link|tab|treeitem)$/.test(role) || (role === 'button' && /collapsed|expanded/.test(states));

export const isTickBox = ({ role }: Control): boolean => /^(?:checkbox|radio|switch)$/.test(role);

export const isSearch = ({ fields }: Form): boolean => fields[0]?.role === 'searchbox';

function formsAmong(controls: Control[]): Form[] {
  const forms: Form[] = [];
  let open: Form | undefined;
  for (const control of controls) {
    const isField = FIELD.test(control.role);
    // A search box stands alone, with at most the button straight after it.
    if (control.role === 'searchbox' || (open && isSearch(open) && (isField || isLink(control))))
      open = undefined;
    if (isLink(control) || (isField && /disabled|readonly/.test(control.states))) continue;
    // A form's button may be disabled only until its fields are filled.
    if (!open && control.states.includes('disabled')) continue;
    if (!open) forms.push((open = { fields: [], button: undefined }));
    if (isField) open.fields.push(control);
    else [open.button, open] = [control, undefined];
  }
  return forms;
}

/** Undefined for a map that only says why there is no page to read. */
export function plainPage(pageMap: Safe): PlainPage | undefined {
  const [heading = safe``, ...rest] = linesOf(pageMap);
  const [title = safe``, address, below] = groupsIn(heading, HEADING);
  if (address === undefined) return undefined;
  const controls: Control[] = [];
  const prose: Safe[] = [];
  const uses = new Map<string, number>();
  const lines = rest.map((line) => {
    if (line === ALL_IS_LISTED) return undefined;
    const [ref, role, fullName, tail = safe``] = groupsIn(line, CONTROL);
    if (!ref || !role) {
      const [listed] = groupsIn(line, OPTIONS);
      if (!listed) prose.push(line);
      else
        controls.at(-1)?.options.push(...linesOf(replaceInSafe(listed, / \| /g, () => safe`\n`)));
      return line;
    }
    const name = shorten(fullName || role, LONGEST_LABEL);
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    const label = use > 1 ? safe`${name} #${use}` : name;
    const [value, states = value === undefined ? tail : ''] = groupsIn(tail, VALUE);
    controls.push({ ref, role, label, value, states, options: [] });
    return safe`${role} "${label}"${tail}`;
  });
  return {
    name: title.replace(/ [·|–—-] .*/, ''),
    address,
    text: joinSafe([title, ...lines]),
    prose,
    links: controls.filter((control) => isLink(control) && !control.states.includes('disabled')),
    forms: formsAmong(controls),
    isWhole: Number(below) === 0 || rest.some((line) => line === ALL_IS_LISTED),
  };
}
