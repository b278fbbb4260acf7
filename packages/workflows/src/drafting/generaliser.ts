import { PLACEHOLDER, type Masker, type TextContext } from '@chaperone/core';
import type { RecordedStep } from '@chaperone/tools';
import { asLiteral } from '../templates.ts';

const NAMES_AN_ELEMENT = new Set(['name', 'text', 'near']);

/** Turns what was entered, and whatever is personal, into inputs. A personal value gets no default. */
export class Generaliser {
  readonly inputs = new Map<string, { default?: string }>();
  readonly #masker: Masker;
  /** By the value as it was entered, and by its placeholder. */
  readonly #names = new Map<string, string>();

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  /** The slot for what was typed into a field. */
  async entered(text: string, field: RecordedStep['field']): Promise<string> {
    const label = field?.label ?? '';
    if (field?.type === 'password') return `{{${this.#add(await this.#masked(label), {})}}}`;
    if (!text.trim()) return text;
    const masked = await this.#masked(text, field && { label, field });
    const isPersonal = masked.search(PLACEHOLDER) >= 0;
    const name =
      this.#names.get(text) ??
      this.#names.get(masked) ??
      this.#add(await this.#masked(label), isPersonal ? {} : { default: text });
    this.#names.set(text, name).set(masked, name);
    return `{{${name}}}`;
  }

  /** Any other arguments, with a slot for each personal value and for each name that was typed earlier. */
  async written(value: unknown, key = '', field?: RecordedStep['field']): Promise<unknown> {
    if (typeof value === 'string') return this.#text(value, key, field);
    if (!value || typeof value !== 'object') return value;
    const entries: [string, unknown][] = [];
    for (const [name, each] of Object.entries(value))
      entries.push([name, await this.written(each, name, field)]);
    return Array.isArray(value) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  }

  /** Whether a masked text can be written with the inputs that there are already. */
  covers(masked: string): boolean {
    return [...masked.matchAll(PLACEHOLDER)].every(([placeholder]) => this.#names.has(placeholder));
  }

  async #text(text: string, key: string, field: RecordedStep['field']): Promise<string> {
    const typedAs = NAMES_AN_ELEMENT.has(key) ? this.#names.get(text) : undefined;
    if (typedAs) return `{{${typedAs}}}`;
    const context =
      key === 'option' && field ? { label: field.label, field } : { isUrl: key === 'url' };
    return asLiteral(await this.#masked(text, context)).replace(PLACEHOLDER, (placeholder) => {
      const [kind, part = ''] = placeholder.slice(1, -1).split(/_\d+\.?/);
      const name = this.#names.get(placeholder) ?? this.#add(`${part} ${kind}`, {});
      this.#names.set(placeholder, name);
      return `{{${name}}}`;
    });
  }

  async #masked(text: string, context?: TextContext): Promise<string> {
    const [passage] = await this.#masker.maskPassages([{ text, context }]);
    return passage?.excerpt() ?? '';
  }

  #add(label: string, input: { default?: string }): string {
    const words = label
      .replace(PLACEHOLDER, ' ')
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{N}]*/gu) ?? ['value'];
    const stem = words.slice(0, 4).join('_');
    let name = stem;
    for (let number = 2; this.inputs.has(name); number++) name = `${stem}_${number}`;
    this.inputs.set(name, input);
    return name;
  }
}
