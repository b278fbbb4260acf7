// One chore on Django's admin, through Chaperone and both peers: node bench/run.mjs whole-task
// It needs the apps that `npm run test:apps` installs. Django's database is the judge.
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { startDjango } from '../e2e/apps/rig/django.ts';
import { signIn } from '../e2e/apps/rig/model.ts';
import { startChromium } from '../e2e/rig/chromium.ts';
import { percentile } from './saved-pages.ts';
import {
  CHAPERONE,
  connect,
  installPeers,
  PEER_CONTENDERS,
  type Connected,
  type Contender,
  type ToolCall,
} from './speed/servers.ts';

const ROUNDS = 5;
const ORDER = '41707';

/** How each server names an element in its snapshot, and spells the three actions. */
interface Dialect {
  ref: RegExp;
  click(ref: string): ToolCall[];
  search(ref: string, text: string): ToolCall[];
  select(ref: string, option: string): ToolCall[];
}

const DIALECTS: Record<string, (element: string) => Dialect> = {
  chaperone: (element) => ({
    ref: new RegExp(String.raw`\[(e\d+)\] ${element}`),
    click: (ref) => [['click', { ref }]],
    search: (ref, text) => [
      ['type', { ref, text }],
      ['press', { key: 'Enter' }],
    ],
    select: (ref, option) => [['select', { ref, option }]],
  }),
  playwright: (element) => ({
    ref: new RegExp(String.raw`${element}.*?\[ref=(\w+)\]`),
    click: (target) => [['browser_click', { target }]],
    search: (target, text) => [['browser_type', { target, text, submit: true }]],
    select: (target, option) => [['browser_select_option', { target, values: [option] }]],
  }),
  devtools: (element) => ({
    ref: new RegExp(String.raw`uid=(\S+) ${element}`),
    click: (uid) => [['click', { uid }]],
    search: (uid, value) => [
      ['fill', { uid, value }],
      ['press_key', { key: 'Enter' }],
    ],
    select: (uid, value) => [['fill', { uid, value }]],
  }),
};

/** Finds an order and marks it as shipped. A snapshot is taken only where the page's map is not at hand. */
async function doChore(server: Connected, contender: Contender, origin: string): Promise<string[]> {
  const told: string[] = [];
  const send = async (call: ToolCall): Promise<void> => void told.push(await server.call(call));
  let pageBegan = 0;
  async function on(
    element: string,
    act: (dialect: Dialect, ref: string) => ToolCall[],
  ): Promise<void> {
    const dialect = DIALECTS[contender.name]?.(element);
    if (!dialect) throw new Error(`No dialect is written for ${contender.name}.`);
    const find = (): string | undefined => dialect.ref.exec(told.slice(pageBegan).join('\n'))?.[1];
    if (!find()) await send(contender.snapshot);
    const ref = find();
    if (!ref) throw new Error(`${contender.name} shows no ${element} in:\n${told.at(-1)}`);
    for (const call of act(dialect, ref)) await send(call);
  }
  await send(contender.open(`${origin}/django-admin/shop/order/`));
  await on('textbox "Search"', (dialect, ref) => dialect.search(ref, ORDER));
  pageBegan = told.length - 1;
  await on(`link "[^"]*${ORDER}`, (dialect, ref) => dialect.click(ref));
  pageBegan = told.length - 1;
  await on('combobox "Status', (dialect, ref) => dialect.select(ref, 'Shipped'));
  await on('button "Save"', (dialect, ref) => dialect.click(ref));
  return told;
}

installPeers();
const [django, chromium] = await Promise.all([startDjango(), startChromium()]);
const table: Record<string, object> = {};
try {
  await signIn(chromium, django);
  const origin = django.origin;
  const shipped = async (): Promise<number> =>
    (await django.data()).orders.filter(({ status }) => status === 'shipped').length;
  for (const contender of [CHAPERONE, ...PEER_CONTENDERS]) {
    const times: number[] = [];
    let told: string[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // A new server each time, so that nothing is remembered. Its start is not timed.
      const server = await connect(contender, chromium.endpoint);
      await django.reset();
      const before = await shipped();
      await server.call(contender.open(`${origin}/django-admin/`));
      await server.call(contender.resize(1280, 800));
      const began = performance.now();
      told = await doChore(server, contender, origin);
      times.push(performance.now() - began);
      await server.close();
      if ((await shipped()) !== before + 1) throw new Error(`${contender.name} did not save it.`);
    }
    table[contender.name] = {
      ms: Math.round(percentile(times, 0.5)),
      calls: told.length,
      'tokens read': encode(told.join('\n')).length,
    };
  }
} finally {
  await Promise.all([django.stop(), chromium.stop()]);
}
console.table(table);
