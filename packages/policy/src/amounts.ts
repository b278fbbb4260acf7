// Amounts of money in text, and whether a purchase stays within the one that a task names.
export interface Amount {
  value: number;
  /** A sign such as `$`, or else a code. Empty where the text gives none. */
  currency: string;
}

const SIGNS: Record<string, string> = {
  usd: '$',
  dollar: '$',
  buck: '$',
  eur: '€',
  euro: '€',
  gbp: '£',
  pound: '£',
  quid: '£',
  inr: '₹',
  rs: '₹',
  rupee: '₹',
  jpy: '¥',
  yen: '¥',
  円: '¥',
};
const CURRENCY = String.raw`\p{Sc}|円|元|(?<!\p{L})(?:usd|eur|gbp|inr|jpy|chf|cad|aud|sek|nok|dkk|pln|brl|kr|zł|rs|dollars?|bucks?|euros?|pounds?|quid|rupees?|yen)(?!\p{L})`;
const NUMBER = String.raw`\d{1,3}(?:[.,'\u00a0\u202f ]\d{2,3}(?!\d))+(?:[.,]\d)?|\d+(?:[.,]\d{1,2})?`;
const WITH_CURRENCY = new RegExp(
  String.raw`(${CURRENCY})\.?\s?(${NUMBER})|(${NUMBER})\s?(${CURRENCY})`,
  'giu',
);
const BARE_LIMIT = new RegExp(
  String.raw`\b(?:under|below|less than|up to|at most|max(?:imum)?|budget(?: of| is)?|unter|höchstens|moins de|menos de)\s(${NUMBER})`,
  'giu',
);

/** The last separator is the decimal one unless three digits follow it. */
function valueOf(number: string): number {
  const [, whole = '', cents = '0'] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(number) ?? [];
  return Number(`${whole.replace(/\D/g, '')}.${cents}`);
}

export function amountsIn(text: string): Amount[] {
  return [...text.matchAll(WITH_CURRENCY)].map(([, before, first, second, after]) => {
    const name = (before ?? after ?? '').toLowerCase();
    const currency = SIGNS[name] ?? SIGNS[name.replace(/s$/, '')] ?? name;
    return { value: valueOf(first ?? second ?? ''), currency };
  });
}

/** A number from a field, which may or may not come with its currency. */
export function amountOfField(value: string): Amount[] {
  const written = amountsIn(value);
  const isBare = written.length === 0 && /^\d[\d.,' ]*$/.test(value);
  return isBare ? [{ value: valueOf(value), currency: '' }] : written;
}

/** The smallest amount that a task names. Where it names several, doubt costs one question. */
export function spendingLimitOf(task: string): Amount | undefined {
  const bare = [...task.matchAll(BARE_LIMIT)].map(([, number = '']) => ({
    value: valueOf(number),
    currency: '',
  }));
  const named = amountsIn(task);
  return (named.length > 0 ? named : bare).sort((one, other) => one.value - other.value)[0];
}

/** A purchase whose price cannot be seen is not known to be within the limit. */
export function isWithin(limit: Amount, prices: Amount[]): boolean {
  const fits = ({ value, currency }: Amount): boolean =>
    value <= limit.value && (!currency || !limit.currency || currency === limit.currency);
  // Requests often give in cents what the page gives in dollars.
  const isInCents = ({ value, currency }: Amount): boolean =>
    !currency && prices.some((other) => fits(other) && Math.round(other.value * 100) === value);
  return prices.length > 0 && prices.every((price) => fits(price) || isInCents(price));
}
