// Chaperone beside its peers, each through its MCP server, on one Chromium and the same pages.
// npm run bench -- PAGES [--faces FOLDER] [--text FOLDER] [--languages FOLDER]
//   [--alone] [--save FILE] [--against FILE]
import { parseArgs } from 'node:util';
import { startChromium } from '../e2e/rig/chromium.ts';
import { startSite } from '../e2e/rig/site.ts';
import { scoreLabelledText } from './labelled-text.ts';
import { percentile, serveSavedPages } from './saved-pages.ts';
import { serveForeignPages } from './speed/foreign-pages.ts';
import { measure, MEASURES, serveOwnPages, type Measure, type Timings } from './speed/measures.ts';
import { measurePictures, type PictureTimings } from './speed/pictures.ts';
import { regressions, saveRun } from './speed/saved-run.ts';
import { CHAPERONE, installPeers, PEER_CONTENDERS } from './speed/servers.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    faces: { type: 'string' },
    text: { type: 'string' },
    languages: { type: 'string' },
    alone: { type: 'boolean' },
    save: { type: 'string' },
    against: { type: 'string' },
  },
});
const [folder] = positionals;
if (!folder) throw new Error('Name the folder that holds the saved pages.');

const contenders = values.alone ? [CHAPERONE] : [CHAPERONE, ...PEER_CONTENDERS];
if (!values.alone) installPeers();
const [chromium, site] = await Promise.all([startChromium(), startSite()]);
const results = new Map<string, Timings>();
let pictures: PictureTimings;
try {
  serveOwnPages(site);
  const saved = serveSavedPages(site, folder);
  const foreign = values.languages ? serveForeignPages(site, values.languages) : [];
  for (const contender of contenders)
    results.set(
      contender.name,
      await measure(contender, chromium.endpoint, site, { saved, foreign }),
    );
  pictures = await measurePictures(chromium, site, values.faces);
} finally {
  await Promise.all([chromium.stop(), site.stop()]);
}

const at = (name: string, what: Measure, share = 0.5): number =>
  percentile(results.get(name)?.[what] ?? [], share);
const rounded = (ratio: number): number => Number(ratio.toFixed(2));
const growth = (name: string): number => rounded(at(name, '5,000 rows') / at(name, '500 rows'));
const ratios: Record<string, number> = { 'growth with rows': growth(CHAPERONE.name) };
const table: Record<string, object> = {};
for (const what of MEASURES) {
  if (what === 'other languages' && !values.languages) continue;
  const cells = contenders.map(({ name }) => [
    name,
    `${at(name, what).toFixed(0)} / ${at(name, what, 0.95).toFixed(0)}`,
  ]);
  if (!values.alone)
    ratios[what] = rounded(
      at(CHAPERONE.name, what) / Math.min(...PEER_CONTENDERS.map(({ name }) => at(name, what))),
    );
  table[what] = { ...Object.fromEntries(cells), 'to the faster peer': ratios[what] };
}
table['growth with rows'] = Object.fromEntries(contenders.map(({ name }) => [name, growth(name)]));
console.log('Median / p95, in ms');
console.table(table);

const [masked, tesseract] = [percentile(pictures.look, 0.5), percentile(pictures.tesseract, 0.5)];
ratios.pictures = rounded(masked / tesseract);
console.log(
  `A first look at 12 avatars and two pictures with text: ${masked.toFixed(0)} / ${percentile(pictures.look, 0.95).toFixed(0)}.`,
  `Tesseract over that frame: ${tesseract.toFixed(0)}. Ratio: ${ratios.pictures}.`,
);

const recall: Record<string, number> = { faces: pictures.facesFound };
if (values.text) {
  const { found = 0, spans = 0 } = (await scoreLabelledText(values.text)).get('all') ?? {};
  recall.text = found / spans;
}
for (const [what, share] of Object.entries(recall))
  console.log(`Recall of ${what}: ${(100 * share).toFixed(1)}%`);

if (values.against) {
  for (const regression of regressions(values.against, { ratios, recall })) {
    console.error(regression);
    process.exitCode = 1;
  }
}
if (values.save) saveRun(values.save, { ratios, recall });
