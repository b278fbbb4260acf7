import { fileURLToPath } from 'node:url';
import { startDemoSite } from '../../packages/engine/src/dashboard/demo-site.ts';
import type { MiniWob } from '../miniwob/pages.ts';
import { DEMO_TASKS, LATER_TASKS } from './demo-tasks.ts';

export interface Stage {
  url: string;
  /** The page has given its verdict, so there is nothing more to do. */
  isOver(): boolean;
  isSolved(answer: string): boolean;
  /** How many orders the site has received. */
  orders?(): number;
  close(): Promise<void>;
}

export interface Episode {
  suite: string;
  name: string;
  task: string;
  open(): Promise<Stage>;
}

const RESOURCES = fileURLToPath(new URL('../../resources', import.meta.url));

// From one click to several steps. The later ones show names, addresses or passwords.
const MINIWOB_TASKS = [
  'click-button',
  'click-link',
  'click-checkboxes',
  'choose-list',
  'enter-text',
  'click-tab-2',
  'use-autocomplete',
  'search-engine',
  'login-user',
  'read-table',
  'phone-book',
  'email-inbox',
];

export function demoEpisodes(): Episode[] {
  return [...DEMO_TASKS, ...LATER_TASKS].map((demo) => ({
    suite: DEMO_TASKS.includes(demo) ? 'demo' : 'later',
    name: demo.name,
    task: demo.task,
    async open() {
      const site = await startDemoSite(RESOURCES);
      return {
        url: `${site.origin}/${demo.page}`,
        isOver: () => false,
        isSolved: (answer) => demo.passed({ answer, submissions: site.submissions }),
        orders: () => site.submissions.filter(({ form }) => form === 'order').length,
        close: () => site.stop(),
      };
    },
  }));
}

export function miniWobEpisodes(pages: MiniWob, seeds: number): Episode[] {
  return MINIWOB_TASKS.flatMap((task) =>
    Array.from({ length: seeds }, (_, seed) => ({
      suite: 'miniwob',
      name: `${task} ${seed}`,
      task: 'Do what the instruction at the top of the page says.',
      open: async () => ({
        url: pages.episodeUrl(task, seed),
        isOver: () => pages.reward(task, seed) !== undefined,
        isSolved: () => pages.reward(task, seed) === 1,
        close: async () => {},
      }),
    })),
  );
}
