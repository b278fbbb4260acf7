// However a page lays a value out by its label, the label reaches it, and no other value.
import { expect, test } from 'vitest';
import { useBrowser } from '../rig/tools.ts';

const rig = useBrowser();
const row = (...cells: string[]) =>
  `<div style="display:flex">${cells.map((cell) => `<div style="width:200px">${cell}</div>`).join('')}</div>`;
const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7';

const LAYOUTS = {
  'bare text after a block': '<h4>LABEL</h4>VALUE',
  'inline text after a block': '<div>LABEL</div><b><i>VALUE</i></b>',
  'a link': '<div>LABEL</div><div><a href=#>VALUE</a></div>',
  'a button': '<div>LABEL</div><button>VALUE</button>',
  'a card that is one link': '<a href=#><div>LABEL</div><div>VALUE</div></a>',
  'a button with two lines': '<button><div>LABEL</div><div>VALUE</div></button>',
  'deep wrappers': '<div>LABEL</div><div><div><div><div><div>VALUE</div></div></div></div></div>',
  'a field in deep wrappers': '<div>LABEL</div><div><div><div><div><input readonly value="VALUE">',
  'a help button by the label': '<div>LABEL <button>?</button></div><div>VALUE</div>',
  'an edit link by the label': `${row('<h3>LABEL</h3>', '<a href=#>Edit</a>')}<p>VALUE</p>`,
  'a button between them': '<h3>LABEL</h3><button>Edit</button><p>VALUE</p>',
  'a hint between them': '<div>LABEL</div><div>As shown on your card</div><div>VALUE</div>',
  'the middle of a label and its hint': `<div style="display:flex;align-items:center;gap:40px">
    <div><b>LABEL</b><div>We ask for this<br>now and then</div></div><div>VALUE</div></div>`,
  'a label that is a link': '<div><a href=#>LABEL</a></div><div>VALUE</div>',
  'a caption under it': '<div><div>VALUE</div><small>LABEL</small></div>',
  'a value floated before it': '<div><div style="float:right">VALUE</div><div>LABEL</div></div>',
  'items of a list': '<ul><li>LABEL<li>VALUE</ul>',
  'a cell for the colon': '<table><tr><td>LABEL<td>:<td>VALUE</table>',
  'two pairs to a row':
    '<table><tr><td>Colour<td>Blue<td>LABEL<td>VALUE<tr><td>Size<td>Big<td>Cut<td>Slim</table>',
  'a row for each': '<table><tr><td><b>LABEL</b><tr><td>VALUE</table>',
  'a column for each': row('<p>Colour<p>LABEL', '<p>Blue<p>VALUE'),
  'a table of plain boxes':
    row('Colour', 'LABEL') + row('Red', '-').repeat(12) + row('Blue', 'VALUE'),
  'a harmless heading in the next column': row('LABEL', 'Order') + row('VALUE', 'Open'),
  'a menu in deep wrappers': '<div>LABEL</div><div><div><div><div><select><option>VALUE</select>',
  'a label that is moved before it': `<div style="display:grid;grid-template-columns:200px 200px">
    <div style="grid-area:1/2">VALUE</div><div style="grid-area:2/1">Other</div><div style="grid-area:1/1">LABEL</div></div>`,
  'a name for screen readers': '<div aria-label="LABEL">VALUE</div>',
  'a tooltip': '<span title="LABEL">VALUE</span>',
  'an icon': `<img alt="LABEL" src="${PIXEL}"> VALUE`,
};

async function shown(html: string): Promise<string> {
  const { call } = await rig.open(
    `<!doctype html><meta charset=utf-8><h1>Profile</h1><section>${html}</section>`,
  );
  return `${await call('snapshot')}\n${await call('read_page')}`;
}

test.each(Object.entries(LAYOUTS))('a label reaches its value: %s', async (_, layout) => {
  const filled = (label: string, value: string) =>
    shown(layout.replace('LABEL', label).replace('VALUE', value));
  expect(await filled('Passport number', '661048271')).not.toContain('661048271');
  expect(await filled('Date of birth', '09/04/1961')).not.toContain('1961');
  expect(await filled('Password', 'tulip-Gravel-heron')).not.toContain('Gravel');
  expect(await filled('Pension number', '661048271')).not.toContain('661048271');
  expect(await filled('Order number', '661048271')).toContain('661048271');
});

test.each([
  ['the next pair', '<p>Date of birth<p>09/04/1961<p>Joined<p>12/03/2020', '12/03/2020'],
  ['the pair before', '<p>Joined<p>12/03/2020<p>Date of birth<p>09/04/1961', '12/03/2020'],
  ['the next row', row('Date of birth', '09/04/1961') + row('Joined', '12/03/2020'), '12/03/2020'],
  ['a date in its section', '<h2>Password</h2><p>Last changed<p>12/03/2020', '12/03/2020'],
  [
    'the next entry of a menu',
    '<ul><li><a href=#>Password</a><li><a href=#>WebAuthn</a></ul>',
    'WebAuthn',
  ],
  ['a button’s words', '<h2>Passwort</h2><button>Ändern</button>', 'Ändern'],
])('a label does not reach %s', async (_, html, harmless) => {
  const text = await shown(html);
  expect(text).toContain(harmless);
  expect(text).not.toContain('1961');
});
