import { PLACEHOLDER, type Masker, type TextContext } from '@chaperone/core';
import type { RecordedStep } from '@chaperone/tools';
import { asLiteral } from '../templates.ts';

const NAMES_AN_ELEMENT = new Set(['name', 'text', 'near']);

/** Turns what was entered, and whatever is personal, into inputs. What was entered is only an example, and a personal value is not even that. */
export class Generaliser {
  readonly inputs = new Map<string, { example?: string }>();
  readonly #masker: Masker;
  /** By the value as it was entered, and by its placeholder. */
  readonly #names = new Map<string, string>();

  /** By field and value: one value in two fields is two inputs. */
  readonly #fields = new Map<string, string>();

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  /** The slot for what was typed into a field. */
  async entered(text: string, { field, input }: RecordedStep): Promise<string> {
    const label = field?.label ?? '';
    if (field?.type === 'password') return `{{${this.#add(await this.#masked(label), {})}}}`;
    if (!text.trim()) return text;
    const masked = await this.#masked(text, field && { label, field });
    const isPersonal = masked.search(PLACEHOLDER) >= 0;
    const key = JSON.stringify([input.target, text]);
    const name =
      this.#fields.get(key) ??
      this.#add(await this.#masked(label), isPersonal ? {} : { example: text });
    this.#fields.set(key, name);
    for (const spelling of [text, masked])
      if (!this.#names.has(spelling)) this.#names.set(spelling, name);
    return `{{${name}}}`;
  }

  /** The slot for what was chosen in a menu, a checkbox or a group of radio buttons. */
  async chosen(choice: string, label: string, field: RecordedStep['field']): Promise<string> {
    const isPersonal =
      (await this.#masked(choice, field && { label, field })).search(PLACEHOLDER) >= 0;
    return `{{${this.#add(await this.#masked(label), isPersonal ? {} : { example: choice })}}}`;
  }

  /** The pieces of a text that would be the same for other inputs. */
  async fixedParts(text: string, entered: string[]): Promise<string[]> {
    const rest = entered.reduce((left, value) => left.replaceAll(value, '\n'), text);
    const masked = (await this.#masked(rest)).replace(PLACEHOLDER, '\n');
    const parts = masked.split(/\n|[“"„«][^”"“»]*[”"“»]|\S*\d\S*/);
    return parts.map((part) => part.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '')).filter(Boolean);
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

  #add(label: string, input: { example?: string }): string {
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
