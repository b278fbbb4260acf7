import { amountsMeantBy } from './field-values.ts';

const DATE = /^\d{1,4}[-./]\d{1,2}[-./]\d{1,4}$/;
const PLAIN_NUMBER = /^[-+]?\d+(\.\d+)?$/;
// Room for a country code or two decimals, which a mask adds along with its signs.
const MOST_ADDED = 3;

function essence(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();
}

function signsOf(text: string, signs: RegExp): number {
  return text.match(signs)?.length ?? 0;
}

/** The same digits with their separators elsewhere are another amount, or another day. */
function changesMeaning(typed: string, held: string): boolean {
  if (DATE.test(typed) && DATE.test(held)) {
    const parts = (date: string): string => date.split(/\D/).map(Number).join();
    return parts(typed) !== parts(held);
  }
  const [meant, got] = [amountsMeantBy(typed), amountsMeantBy(held)];
  return (
    meant.length > 0 &&
    got.length > 0 &&
    !meant.some((one) => got.some((other) => Number(one) === Number(other)))
  );
}

/** Whether a field took what was typed. A mask may reformat it and change its case, and no more. */
export function stuck(typed: string, held: string): boolean {
  const [wanted, got] = [essence(typed), essence(held)];
  if (!wanted) return typed.trim() === '' ? got === '' : held.includes(typed.trim());
  if (PLAIN_NUMBER.test(typed) && PLAIN_NUMBER.test(held) && /[-.]/.test(typed)) {
    return Number(typed) === Number(held);
  }
  if (changesMeaning(typed.trim(), held.trim())) return false;
  if (signsOf(held, /@/g) < signsOf(typed, /@/g)) return false;
  if (got === wanted) return true;
  const wasFormatted = signsOf(held, /[^\p{L}\p{N}\s]/gu) > signsOf(typed, /[^\p{L}\p{N}\s]/gu);
  const addsDecimals = got === `${wanted}00`;
  const addsPrefix =
    held.trim().startsWith('+') && got.endsWith(wanted) && got.length - wanted.length <= MOST_ADDED;
  return wasFormatted && (addsDecimals || addsPrefix);
}
