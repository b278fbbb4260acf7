// How much one run of 150 steps with screenshots stores: node bench/run.mjs history-size PAGES
import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { startChromium } from '../e2e/rig/chromium.ts';
import { chaperone } from '../e2e/rig/command.ts';
import { scratchFolder } from '../e2e/rig/driver.ts';
import { startMockProvider, type MockStep } from '../e2e/rig/mock-provider.ts';
import { startSite } from '../e2e/rig/site.ts';
import { serveSavedPages } from './saved-pages.ts';

const STEPS = 150;
const SCREENS_OF_A_PAGE = 4;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder that holds the saved pages.');

const [chromium, site, home] = [await startChromium(), await startSite(), scratchFolder()];
const pages = serveSavedPages(site, folder);
const script = Array.from({ length: STEPS }, (_, step): MockStep => {
  if (step % SCREENS_OF_A_PAGE > 0) return { tool: 'scroll', input: { direction: 'down' } };
  const page = pages[(step / SCREENS_OF_A_PAGE) % pages.length];
  return { tool: 'navigate', input: { url: site.url(`${page}?visit=${step}`) } };
});
const model = await startMockProvider(script);
try {
  const provider = ['--provider', 'openai', '--base-url', model.url, '--model', 'mock', '--vision'];
  const browser = ['--cdp', chromium.endpoint, '--url', site.url(pages[0])];
  await chaperone(home, ['run', 'Read the pages', ...provider, ...browser]);
  const runs = path.join(home, 'runs');
  const files = await Promise.all(
    (await readdir(runs, { recursive: true })).map((name) => stat(path.join(runs, name))),
  );
  const megabytes = (sizes: number[]): string =>
    (sizes.reduce((sum, size) => sum + size, 0) / 1e6).toFixed(1);
  console.log(
    `${model.requests.length} requests of ${megabytes(model.requests.map(({ raw }) => raw.length))} MB in all`,
  );
  console.log(`Stored: ${megabytes(files.map(({ size }) => size))} MB`);
} finally {
  await Promise.all([chromium.stop(), site.stop(), model.stop(), rm(home, { recursive: true })]);
}
