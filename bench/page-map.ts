// What a page map costs, and whether it holds the words in view: node bench/run.mjs page-map FOLDER
import { Kind } from '@chaperone/core';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { openDriver } from '../e2e/rig/driver.ts';
import { evaluateIn } from '../e2e/rig/devtools.ts';
import { withChrome } from './looking.ts';
import { percentile, serveSavedPages } from './saved-pages.ts';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds the saved pages.');
const SCREENS = 5;
const WORD = /[\p{L}\p{N}]+/gu;

/** Runs in the page. It shares no code with the product's own walk, so it can check it. */
function wordsInView(): string[] {
  const words: string[] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = new Range();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest('textarea,select')) continue;
    for (const { index, 0: word } of (node.textContent ?? '').matchAll(/[\p{L}\p{N}]+/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (y > innerHeight || y + height < 0) break;
      const top = width > 0 && document.elementFromPoint(x + width / 2, y + height / 2);
      if (top === node.parentElement) words.push(word);
    }
  }
  return words;
}

await withChrome(async ({ chromium, chrome, site, perceiver }) => {
  const rows: Record<string, object> = {};
  const firsts: number[] = [];
  const all: number[] = [];
  for (const route of serveSavedPages(site, folder)) {
    const masked = openDriver(chrome, perceiver);
    // Words are counted with masking off, so that a masked word is not taken for a missing one.
    const plain = openDriver(chrome, perceiver, { privacy: { kindsOff: Kind.options } });
    const tokens: number[] = [];
    const missing: string[] = [];
    let words = 0;
    for (const { call } of [masked, plain]) {
      await call('navigate', { url: site.url(route) });
      await call('set_viewport', { width: 1280, height: 800 });
    }
    for (let screen = 0; screen < SCREENS; screen++) {
      tokens.push(encode(await masked.call('snapshot')).length);
      const listed = ((await plain.call('snapshot')).match(WORD) ?? []).join(' ');
      const seen: string[] = await evaluateIn(
        chromium,
        plain.session.tabId() ?? '',
        `(${String(wordsInView)})()`,
      );
      words += seen.length;
      missing.push(...seen.filter((word) => !listed.includes(word)));
      for (const { call } of [masked, plain]) await call('scroll', { direction: 'down' });
    }
    firsts.push(tokens[0] ?? NaN);
    all.push(...tokens);
    rows[route] = {
      tokens: tokens.join(' '),
      words,
      missing: missing.length,
      such: missing.slice(0, 6).join(' '),
    };
    await Promise.all([masked.session.close(), plain.session.close()]);
  }
  console.table(rows);
  console.log(
    `Median tokens: ${percentile(firsts, 0.5)} for the first screen, ${percentile(all, 0.5)} over ${SCREENS} screens.`,
  );
});
