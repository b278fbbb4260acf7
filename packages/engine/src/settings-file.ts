import path from 'node:path';
import { ChaperoneError, messageOf, oneAtATime, parsePlainly, Settings } from '@chaperone/core';
import { normaliseSiteRule } from '@chaperone/policy';
import { readTextIfPresent, writeAtomically } from '@chaperone/runs/files';
import { keepingUnknown, unknownSettings } from './unknown-settings.ts';

// A misspelt "blockedSites" must not pass for an empty list.
const StrictSettings = Settings.strict();

function validate(candidate: unknown): Settings {
  const data = parsePlainly(StrictSettings, candidate);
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
  readonly #onWarnings: (() => void) | undefined;
  #current = Settings.parse({});
  /** The file's JSON, with the names that are no settings. */
  #written: unknown;
  #warnings: string[] = [];
  readonly #inTurn = oneAtATime();

  constructor(home: string, onChange: (settings: Settings) => void, onWarnings?: () => void) {
    this.#file = path.join(home, 'settings.json');
    this.#onChange = onChange;
    this.#onWarnings = onWarnings;
  }

  /** As last read or written. */
  get current(): Settings {
    return this.#current;
  }

  /** As of the last reading. */
  get warnings(): string[] {
    return this.#warnings;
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
      const whole = keepingUnknown(after, this.#written, before);
      await writeAtomically(this.#file, `${JSON.stringify(whole, null, 2)}\n`);
      this.#current = after;
      this.#onChange(after);
      return after;
    });
  }

  async #read(): Promise<Settings> {
    try {
      const text = await readTextIfPresent(this.#file);
      this.#written = text === undefined ? {} : JSON.parse(text);
      this.#current = validate(this.#written);
      const earlier = this.#warnings;
      this.#warnings = unknownSettings(this.#written, this.#current);
      if (earlier.join() !== this.#warnings.join()) this.#onWarnings?.();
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
