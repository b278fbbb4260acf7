import { createHash } from 'node:crypto';
import {
  areaOf,
  faultOf,
  intersect,
  outward,
  withDeadline,
  type PictureScan,
  type Rect,
  type ScanRequest,
} from '@chaperone/core';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { LRUCache } from 'lru-cache';
import { frameOf, type Picture } from './picture.ts';

/** Each says what it found, in the picture's own pixels. */
export type PictureDetector = (
  picture: Picture,
  signal: AbortSignal,
) => Promise<Partial<PictureScan>>;

const CACHED_PICTURES = 2000;
/** More than one, so that faces are looked for while the other thread reads text. */
const AT_ONCE = 3;
const PICTURE_DEADLINE_MS = 60_000;
/** A playing video offers new pixels at every look. Its old frames must not pile up. */
const MOST_WAITING_PIXELS = 12_000_000;

interface Job {
  key: string;
  picture: Picture;
  /** The latest look that wanted it. */
  look: number;
  result: Promise<PictureScan | undefined>;
  finish: (scan: PictureScan | undefined) => void;
}

function unread(bounds: Rect, reason: string): PictureScan {
  return {
    lines: [],
    covers: [{ kind: 'UNREAD', bounds, detector: 'pictures', confidence: 1, reason }],
  };
}

function placed({ covers, lines }: PictureScan, { x, y }: Rect): PictureScan {
  const moved = <T extends { bounds: Rect }>(item: T): T => ({
    ...item,
    bounds: { ...item.bounds, x: item.bounds.x + x, y: item.bounds.y + y },
  });
  return {
    covers: covers.map(moved),
    lines: lines.map((line) => ({ ...moved(line), words: line.words.map(moved) })),
  };
}

/** Runs the detectors over regions of a screenshot, remembering results by their exact pixels. */
export class PictureScanner {
  readonly #detectors: PictureDetector[];
  readonly #cache = new LRUCache<string, PictureScan>({ max: CACHED_PICTURES });
  readonly #jobs = new Map<string, Job>();
  readonly #closing = new AbortController();
  #waiting: Job[] = [];
  #looks = 0;

  constructor(detectors: PictureDetector[]) {
    this.#detectors = detectors;
  }

  async scan(
    { image, regions, budgetMs }: ScanRequest,
    signal?: AbortSignal,
  ): Promise<PictureScan[]> {
    const started = performance.now();
    const decoded = await loadImage(image);
    const pen = createCanvas(decoded.width, decoded.height).getContext('2d');
    pen.drawImage(decoded, 0, 0);

    const look = ++this.#looks;
    const scans = regions.map((region) => unread(region, 'Not scanned yet'));
    const all = regions.map(async (region, at) => {
      const area = intersect(outward(region), frameOf(decoded));
      const picture = area && pen.getImageData(area.x, area.y, area.width, area.height);
      const scan = picture ? await this.#scanOf(picture, look) : { covers: [], lines: [] };
      scans[at] = scan ? placed(scan, area ?? region) : unread(region, 'The scan failed');
    });
    this.#startJobs();
    try {
      const ms = Math.max(0, started + budgetMs - performance.now());
      await withDeadline(Promise.all(all), { label: 'Scanning', ms, signal });
    } catch (error) {
      if (faultOf(error) !== 'timeout') throw error;
    }
    return [...scans];
  }

  close(): void {
    this.#closing.abort();
  }

  #scanOf(picture: Picture, look: number): PictureScan | Promise<PictureScan | undefined> {
    const key = `${picture.width} ${createHash('sha256').update(picture.data).digest('base64')}`;
    const cached = this.#cache.get(key);
    if (cached) return cached;
    let job = this.#jobs.get(key);
    if (!job) {
      let finish: Job['finish'] = () => {};
      const result = new Promise<PictureScan | undefined>((resolve) => (finish = resolve));
      job = { key, picture, look, result, finish };
      this.#jobs.set(key, job);
      this.#waiting.push(job);
    }
    job.look = look;
    return job.result;
  }

  /** The latest look first, and its small pictures before its large ones. */
  #startJobs(): void {
    this.#waiting.sort((a, b) => b.look - a.look || areaOf(a.picture) - areaOf(b.picture));
    let pixels = 0;
    this.#waiting = this.#waiting.filter((job) => {
      pixels += areaOf(job.picture);
      const stays = job.look === this.#looks || pixels <= MOST_WAITING_PIXELS;
      if (!stays) this.#end(job, undefined);
      return stays;
    });
    const running = this.#jobs.size - this.#waiting.length;
    for (const job of this.#waiting.splice(0, AT_ONCE - running)) void this.#run(job);
  }

  async #run(job: Job): Promise<void> {
    const given = new AbortController();
    const detect = async (): Promise<PictureScan> => {
      // Lets messages and timers in between pictures.
      await new Promise(setImmediate);
      this.#closing.signal.throwIfAborted();
      const found = await Promise.all(
        this.#detectors.map(async (run) => run(job.picture, given.signal)),
      );
      return {
        covers: found.flatMap(({ covers = [] }) => covers),
        lines: found.flatMap(({ lines = [] }) => lines),
      };
    };
    const [outcome] = await Promise.allSettled([
      withDeadline(detect(), {
        label: 'Scanning',
        ms: PICTURE_DEADLINE_MS,
        signal: this.#closing.signal,
      }),
    ]);
    given.abort();
    // A failure is not remembered, so the next look tries again.
    this.#end(job, outcome.status === 'fulfilled' ? outcome.value : undefined);
    this.#startJobs();
  }

  #end(job: Job, scan: PictureScan | undefined): void {
    if (scan) this.#cache.set(job.key, scan);
    this.#jobs.delete(job.key);
    job.finish(scan);
  }
}
