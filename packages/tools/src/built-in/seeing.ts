import { pdfShown } from '@chaperone/browser';
import { ChaperoneError, type Safe } from '@chaperone/core';
import {
  joinSafe,
  mapHeading,
  mapLines,
  markdownLines,
  matchingLines,
  realTablesOf,
  safe,
  shorten,
  tableLines,
  tablesOf,
  whereabouts,
} from '@chaperone/privacy';
import { z } from 'zod';
import type { Call } from '../call.ts';
import { readField } from '../documents/reading.ts';
import { searchWithNames } from '../name-search.ts';
import { pageOf } from '../paging.ts';
import { pdfLines } from '../pdf-text.ts';
import { columnOf, sortedTable } from '../sorted-table.ts';
import { defineTool, PageNumber, Ref, Text } from '../tool.ts';

const LONGEST_MATCH = 1200;

async function shownPdf(call: Call): Promise<Safe[] | undefined> {
  const tab = await call.tab();
  const bytes = await pdfShown(tab);
  return bytes && pdfLines(bytes, tab.url, call.masker, call.signal);
}

async function search(call: Call, text: string, { byName = false } = {}): Promise<Safe[]> {
  const pdf = await shownPdf(call);
  if (pdf) return pdf.filter((line) => line.toLowerCase().includes(text.toLowerCase()));
  const page = await call.viewer.page(await call.tab(), { scope: 'document', signal: call.signal });
  return byName ? searchWithNames(call, page, text) : matchingLines(page, text);
}

export const snapshot = defineTool({
  name: 'snapshot',
  description:
    'The page map: the text and controls in view, with refs. `whole` maps the entire page.',
  input: z.object({ whole: z.boolean().optional(), page: PageNumber }),
  effect: 'reads',
  async run(call, { whole, page }) {
    const { viewer, signal, session } = call;
    const tab = await call.anyTab();
    await call.announce('read', safe`Look at the page`);
    if (tab.dialog) return viewer.dialog(tab.dialog);
    const watcher = whole ? undefined : session.watcher;
    const masked = await viewer.page(tab, {
      scope: whole ? 'document' : 'viewport',
      boxes: watcher?.showsBoxes(),
      signal,
    });
    watcher?.look(await viewer.lookAt(masked, { signal }));
    return joinSafe([mapHeading(masked), pageOf(mapLines(masked), page)]);
  },
});

export const screenshot = defineTool({
  name: 'screenshot',
  description:
    'An image of the viewport or of `ref`, personal data blacked out. `badges` draws refs.',
  input: z.object({ ref: Ref.optional(), badges: z.boolean().optional() }),
  effect: 'reads',
  async run(call, { ref, badges }) {
    const tab = await call.tab();
    await call.announce('read', safe`Take a screenshot`);
    const element = ref && (await call.element(ref));
    if (element) await call.reveal(element);
    const look = await call.viewer.look(tab, {
      crop: (await element?.facts())?.bounds,
      screenshot: true,
      pixelsOnly: !badges,
      badges,
      signal: call.signal,
    });
    call.session.watcher?.look(look);
    const text = look.caption ?? safe``;
    if (!look.screenshot) throw new ChaperoneError('failed', text);
    return { text, screenshot: look.screenshot };
  },
});

export const readPage = defineTool({
  name: 'read_page',
  description: 'The whole document, or a PDF, as markdown. With `ref`, all that a field holds.',
  input: z.object({ ref: Ref.optional(), page: PageNumber }),
  effect: 'reads',
  async run(call, { ref, page }) {
    if (ref) return readField(call, await call.element(ref), page);
    const tab = await call.tab();
    await call.announce('read', safe`Read the page`);
    const pdf = await shownPdf(call);
    if (pdf) return joinSafe([await call.viewer.address(tab.url), pageOf(pdf, page)]);
    const masked = await call.viewer.page(tab, { scope: 'document', signal: call.signal });
    return joinSafe([
      whereabouts(masked),
      pageOf(markdownLines(masked), page) || safe`The page shows no text.`,
    ]);
  },
});

export const find = defineTool({
  name: 'find',
  description:
    'The page-map lines, anywhere on the page, that hold text or whole words of a masked name.',
  input: z.object({ text: Text.pipe(z.string().trim().min(1)), page: PageNumber }),
  effect: 'reads',
  async run(call, { text, page }) {
    await call.tab();
    await call.announce('read', safe`Search the page`);
    const lines = (await search(call, text, { byName: true })).map((line) =>
      shorten(line, LONGEST_MATCH),
    );
    return lines.length > 0
      ? pageOf(lines, page)
      : safe`No match. Masked values match only by their placeholder, and names by whole words too.`;
  },
});

export const waitFor = defineTool({
  name: 'wait_for',
  description:
    'Wait until text, or an element such as `button "Save"`, is on the page, or is gone.',
  input: z.object({
    text: Text.pipe(z.string().trim().min(1)),
    gone: z.boolean().optional(),
    seconds: z.number().positive().max(60).optional(),
  }),
  effect: 'reads',
  async run(call, { text, gone = false, seconds = 10 }) {
    await call.tab();
    await call.announce('read', safe`Wait for the page`);
    const giveUpAt = performance.now() + seconds * 1000;
    for (;;) {
      const lines = await search(call, text);
      if (gone && lines.length === 0) return safe`It is gone.`;
      if (!gone && lines.length > 0)
        return joinSafe([
          safe`It is there:`,
          ...lines.slice(0, 5).map((line) => shorten(line, 300)),
        ]);
      const left = giveUpAt - performance.now();
      if (left <= 0)
        throw new ChaperoneError(
          'timeout',
          `After ${seconds} s it is ${gone ? 'still there' : 'not there'}.`,
        );
      await call.untilChanged(Math.min(left, 600));
    }
  },
});

export const extractTable = defineTool({
  name: 'extract_table',
  description:
    'All rows of a table, as markdown. `table` counts from 1. `sort`, a heading, orders by real values.',
  input: z.object({
    table: PageNumber,
    sort: Text.optional(),
    descending: z.boolean().optional(),
    page: PageNumber,
  }),
  effect: 'reads',
  async run(call, { table, sort, descending, page }) {
    const tab = await call.tab();
    await call.announce('read', safe`Read a table`);
    const masked = await call.viewer.page(tab, { scope: 'document', signal: call.signal });
    const tables = tablesOf(masked);
    const fitting = tables.filter(([headings = []]) => sort && columnOf(headings, sort) >= 0);
    const [longest] = (fitting.length > 0 ? fitting : tables).toSorted(
      (a, b) => b.length - a.length,
    );
    const number = table ?? (longest ? tables.indexOf(longest) + 1 : 0);
    const rows = tables[number - 1];
    if (!rows)
      throw new ChaperoneError(
        'failed',
        `The page has ${tables.length} tables. Use read_page for other content.`,
      );
    const sorted = sort
      ? sortedTable(
          call,
          { rows, real: realTablesOf(masked)[number - 1] ?? [] },
          { sort, descending },
        )
      : undefined;
    return joinSafe([
      safe`Table ${number} of ${tables.length}, ${rows.length} rows:`,
      sorted?.note,
      pageOf(tableLines(sorted?.rows ?? rows), page),
    ]);
  },
});
