import { expect, test } from 'vitest';
import { exportTable } from './export-table.ts';

const restore = (text: string) => text.replace('[PHONE_1]', '+1 503 555 0142');
const csvOf = (cell: unknown) =>
  exportTable({ columns: ['a'], rows: [{ a: cell }] }, 'csv', restore).slice(4, -2);

test.each([
  ['=SUM(A1)', "'=SUM(A1)"],
  [' @cmd', "' @cmd"],
  ['-2+3', "'-2+3"],
  ['[PHONE_1]', "'+1 503 555 0142"],
  ['x;=1', '"x;=1"'],
  ['say "hi",\nbye', '"say ""hi"",\nbye"'],
  [-4.5, '-4.5'],
  ['-1,050.25', '"-1,050.25"'],
  ['-1.050,25 €', '"-1.050,25 €"'],
  ['-$12', '-$12'],
  ['+3.5%', '+3.5%'],
  ['+15035550142', "'+15035550142"],
  ['-1 503 555 0142', "'-1 503 555 0142"],
  ['-1,050+A1', `"'-1,050+A1"`],
  [null, ''],
])('the cell %j stays text in CSV', (cell, written) => {
  expect(csvOf(cell)).toBe(written);
});

test('JSON keeps its types, and Markdown makes no link or new cell', () => {
  const table = {
    columns: ['a', 'b'],
    rows: [{ a: ['[PHONE_1]'], b: 2 }, { a: '![x](http://e.example)|y' }],
  };
  expect(JSON.parse(exportTable(table, 'json', restore))[0]).toEqual({
    a: ['+1 503 555 0142'],
    b: 2,
  });
  expect(exportTable(table, 'markdown', restore).split('\n')[3]).toBe(
    '| !\\[x\\](http://e.example)\\|y |  |',
  );
});
