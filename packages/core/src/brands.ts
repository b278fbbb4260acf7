declare const trust: unique symbol;

/** Straight from a page: may hold personal data, and is fit only for the person's own screen. */
export type Raw<T = string> = T & { readonly [trust]: 'raw' };

/** Masked. Every sink (model, MCP client, connector, history) takes only this. */
export type Safe<T = string> = T & { readonly [trust]: 'safe' };

/** Whether a string's type spells out its text. One such as `string` or `Raw` could hold anything. */
type IsSpelledOut<Text extends string> = Text extends `${number}` | `e${number}`
  ? true
  : Record<never, never> extends Record<Text, true>
    ? false
    : true;

/** `T`, with every string in it either masked or spelled out in the source. */
export type SafeParts<T> = unknown extends T
  ? Safe<unknown>
  : T extends Safe<unknown>
    ? T
    : T extends string
      ? IsSpelledOut<T> extends true
        ? T
        : Safe
      : T extends object
        ? { [Key in keyof T]: SafeParts<T[Key]> }
        : T;

export function markRaw<T>(value: T): Raw<T> {
  return value as Raw<T>;
}

/** For `@chaperone/privacy` alone. The linter refuses it, and any cast to `Safe`, elsewhere. */
export function markSafe<T>(value: T): Safe<T> {
  return value as Safe<T>;
}

/**
 * For text that is safe because of where it comes from, such as a model's own reply. Nothing is detected.
 * The linter allows it only in the files that `scripts/lint-plugin.mjs` lists, each with its reason.
 */
export function vouchFor<T>(
  value: T & (T extends Raw<unknown> ? never : unknown),
): Safe<SafeParts<T>> {
  return value as Safe<SafeParts<T>>;
}
