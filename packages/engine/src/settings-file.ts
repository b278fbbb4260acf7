import path from 'node:path';
import { ChaperoneError, messageOf, oneAtATime, Settings } from '@chaperone/core';
import { normaliseSiteRule } from '@chaperone/policy';
import { readTextIfPresent, writeAtomically } from '@chaperone/runs/files';

// A misspelt "blockedSites" must not pass for an empty list.
const StrictSettings = Settings.strict();

function validate(candidate: unknown): Settings {
  const { data, error } = StrictSettings.safeParse(candidate);
  if (!data) {
    const issues = error.issues.map(({ path: at, message }) => [at.join('.'), message]);
    throw new ChaperoneError(
      'bad-input',
      issues.map((issue) => issue.filter(Boolean).join(': ')).join('; '),
    );
  }
  const normalise = (rules: string[]): string[] => [
    ...new Set(rules.map((rule) => normaliseSiteRule(rule))),
  ];
  return {
    ...data,
    allowedSites: normalise(data.allowedSites),
    blockedSites: normalise(data.blockedSites),
  };
}

/** `settings.json`. While it cannot be read, nothing runs and nothing is saved over it. */
export class SettingsFile {
  readonly #file: string;
  readonly #onChange: (settings: Settings) => void;
  #current = Settings.parse({});
  readonly #inTurn = oneAtATime();

  constructor(home: string, onChange: (settings: Settings) => void) {
    this.#file = path.join(home, 'settings.json');
    this.#onChange = onChange;
  }

  /** As last read or written. */
  get current(): Settings {
    return this.#current;
  }

  /** Reads the file afresh, because the person or another process may have changed it. */
  load(): Promise<Settings> {
    return this.#inTurn(() => this.#read());
  }

  update(
    change: (settings: Settings) => Partial<Record<keyof Settings, unknown>>,
  ): Promise<Settings> {
    return this.#inTurn(async () => {
      const before = await this.#read();
      const after = validate({ ...before, ...change(before) });
      await writeAtomically(this.#file, `${JSON.stringify(after, null, 2)}\n`);
      this.#current = after;
      this.#onChange(after);
      return after;
    });
  }

  async #read(): Promise<Settings> {
    try {
      const text = await readTextIfPresent(this.#file);
      this.#current = validate(text === undefined ? {} : JSON.parse(text));
      return this.#current;
    } catch (error) {
      // A syntax error quotes the file, which holds the person's "always mask" terms.
      const place = /at position \d+/.exec(messageOf(error))?.[0] ?? '';
      const cause =
        error instanceof SyntaxError ? `not valid JSON ${place}`.trim() : messageOf(error);
      throw new ChaperoneError(
        'bad-input',
        `The settings file ${this.#file} cannot be read (${cause}). It has been left as it is: ` +
          'mend it, or move it away to start from the defaults.',
      );
    }
  }
}
