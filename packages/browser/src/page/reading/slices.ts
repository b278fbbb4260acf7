// Long walks of the page, done a slice at a time and with no recursion, so that neither a page's
// size nor its depth ends them.

/** A walk hands over each inner walk, and goes on when that one is done. */
export type Walk = Generator<Walk, void, void>;

const STEPS_BETWEEN_CLOCK_CHECKS = 64;

export class SlicedWalk {
  private readonly stack: Walk[];

  constructor(walk: Walk) {
    this.stack = [walk];
  }

  /** Works for about `ms`, and says whether the walk is done. */
  advance(ms = Infinity): boolean {
    const stopAt = performance.now() + ms;
    for (let steps = 1, walk = this.stack.at(-1); walk; steps++, walk = this.stack.at(-1)) {
      if (steps % STEPS_BETWEEN_CLOCK_CHECKS === 0 && performance.now() > stopAt) return false;
      const { done, value } = walk.next();
      if (done) this.stack.pop();
      else this.stack.push(value);
    }
    return true;
  }
}

let answers: Map<unknown, Map<unknown, unknown>> | undefined;

/** No script of the page runs during `work`, so what is `remembered` stays true throughout. */
export function inOneSlice<T>(work: () => T): T {
  answers = new Map();
  try {
    return work();
  } finally {
    answers = undefined;
  }
}

export function isInSlice(): boolean {
  return answers !== undefined;
}

/** Within a slice, `find` runs once for each key. */
export function remembered<Key, Answer>(find: (key: Key) => Answer): (key: Key) => Answer {
  return (key) => {
    if (!answers) return find(key);
    const known = answers.get(find) ?? new Map<unknown, unknown>();
    answers.set(find, known);
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key) as Answer;
  };
}
