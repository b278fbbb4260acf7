import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { TestSite } from '../../e2e/rig/site.ts';

const LANGUAGES = ['de', 'ru', 'hi', 'ja', 'zh'];
const PARAGRAPHS = 200;

/** Serves an article in each language, made of a folder's `de-….jsonl` and the like. Returns their paths. */
export function serveForeignPages(site: TestSite, folder: string): string[] {
  return LANGUAGES.map((language) => {
    const file = readdirSync(folder).find((name) => name.startsWith(`${language}-`));
    if (!file) throw new Error(`${folder} has no file whose name starts with "${language}-".`);
    const lines = readFileSync(path.join(folder, file), 'utf8').trim().split('\n');
    const paragraphs = lines.slice(0, PARAGRAPHS).map((line) => {
      const { text } = JSON.parse(line) as { text: string };
      return `<p>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}`;
    });
    const route = `/article-${language}`;
    site.routes[route] =
      `<html lang="${language}"><meta charset="utf-8"><body style="max-width:45em;font:18px/1.5 serif">${paragraphs.join('')}`;
    return route;
  });
}
