import { parseJson } from '@chaperone/core';

/** Base64 that starts as a JPEG does, alone or in a data URL. Only privacy's JPEGs pass the gate. */
const JPEG = /^(?:data:image\/jpeg;base64,)?(\/9j\/[\w+/=]+)$/;

export interface Unfolded {
  text: string;
  /** In base64, in the order in which the text numbers them. */
  pictures: string[];
}

/** A request's JSON as an outline with real line breaks, whichever provider's format it is in. */
export function unfoldRequest(body: string): Unfolded {
  const pictures: string[] = [];

  function linesOf(value: unknown): string[] {
    if (typeof value === 'string') {
      const picture = JPEG.exec(value)?.[1];
      return picture ? [`(picture ${pictures.push(picture)})`] : value.split('\n');
    }
    if (typeof value !== 'object' || value === null || Object.keys(value).length === 0)
      return [JSON.stringify(value)];
    if (Array.isArray(value)) {
      return value.flatMap((item) =>
        linesOf(item).map((line, at) => `${at === 0 ? '-' : ' '} ${line}`),
      );
    }
    // The list of tools is long and the same in every request, so what was said comes before it.
    const entries = Object.entries(value).sort(
      ([a], [b]) => Number(a === 'tools') - Number(b === 'tools'),
    );
    return entries.flatMap(([key, inner]) => {
      const lines = linesOf(inner);
      return lines.length === 1 && typeof inner !== 'object'
        ? [`${key}: ${lines[0]}`]
        : [`${key}:`, ...lines.map((line) => `  ${line}`)];
    });
  }

  const json = parseJson(body);
  return { text: json === undefined ? body : linesOf(json).join('\n'), pictures };
}
