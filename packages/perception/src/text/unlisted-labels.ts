import type { Finding } from '@chaperone/core';
import type { LabelMatch } from './labels.ts';
import { fold, listOf } from '@chaperone/lexicon';
import { CODE, digitCount, isAmount, startsLikeDate, whole } from './value-shapes.ts';

/** The detector of a finding that rests on nothing but the form `Label: value`. */
export const BY_LINE_FORM = 'unlisted label';

const IDENTIFIER = whole(CODE, 'g');
const LONGEST_LABEL = 60;
/** The last few words before a value, and what joins them to it. */
const LABEL =
  /(?<label>[\p{L}\p{M}][\p{L}\p{M}.'°/()_-]*(?: [\p{L}\p{M}.'°/()_-]+){0,5}?)(?<joint>["'*]{0,3} ?(?::?\n|[:\t|] {0,20}#?|# ?:? ?| (?:is|ist|lautet|est?|este|é|è|er|är|je|jest|ialah|adalah)(?: (?:le|el|o|il))?:? |[は是为為은는] ?| )[*"' ]{0,3})$/u;
/** "Number" and "identifier", as a word or as the end of one. */
const SAYS_NUMBER =
  /(?:^|[ ._/-])(?:n\.?[o°]|nr|nro|num|id|number|numero|identifier|identifiant|numer|cislo|broj|szam|nomor|номер|رقم|الرقم|מספר|संख्या)(?![\p{L}])|nummeret|numret|(?:nummer|nr|numero|numarasi|tunnus|[号號]码?|번호)\.?$/u;
/** What a person is to a firm, or holds with it. The identifier after one of these is theirs. */
const SAYS_PERSONAL =
  /(?:^| )(?:member(?:ship)?|subscriber|policy|patient|customer|employee|client|poliza|apolice|adherent|assure|afiliado|socio|abonne)$|versicher|mitglied/;
/** What these label is a thing's number or a quantity, and nobody's own. */
const HARMLESS =
  listOf(`item product article model part batch lot catalog catalogue job task issue bug commit run
  request trace span process pid port thread event message post page line error status code flight train
  seat room gate quote rma return delivery package project document file session build release revision
  total subtotal amount price cost balance sum count quantity qty size bytes length population views
  downloads followers points score rows records time date created updated modified duration period year
  revenue budget salary pay limit volume value rate range mileage distance area cve iso din sha hash
  checksum promo coupon voucher betrag summe saldo datum montant solde importe fecha valor data importo
  bedrag kwota сумма остаток дата tutar bakiye tarih usd eur gbp inr jpy cny krw rub chf idr vnd`);
const HARMLESS_UNSPACED =
  /金[额額]|[余餘]额|残高|合[计計]|[总總]|工资|給|数量|日期|时间|商品|금액|잔액|합계|급여|상품|المبلغ|الرصيد|الراتب/;
/** These say by themselves what they are. */
const HARMLESS_VALUE =
  /^(?:1Z|INV|ORD|PO|SO|SKU|REF|TXN|TRK|RMA|CVE|v\d|0x)|^[\da-f-]{24,}$|^\d+(?:\.\d+){1,2}$|^\d+ ?x ?\d|^\d+[a-z]{1,4}$|\.[a-z]{2,4}$/;
const UNIT_AFTER = /^ ?(?:[$€£₹¥₽₩元円원]|(?:kr|zł|руб|[A-Z]{3}|[kKMG]?B|k?m|ms)\b(?! ?:))/;

const wordsOfLabel = (label: string): string[] =>
  fold(label.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).split(' ');
const ABBREVIATION = /(?<![\p{L}])(?:\p{Lu}\.?){2,6}\)?$/u;

/** Whether a label that no list has may stand for an identifier: "Subscriber no.", "NHC". */
export function namesANumber(label: string): boolean {
  const words = wordsOfLabel(label).join(' ');
  return SAYS_NUMBER.test(words) || SAYS_PERSONAL.test(words) || ABBREVIATION.test(label);
}

export function isHarmless(label: string): boolean {
  const words = fold(label.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).split(/\P{L}+/u);
  return HARMLESS_UNSPACED.test(label) || words.slice(-3).some((word) => HARMLESS.has(word));
}

/** How many digits and capitals a value needs after this label, if it counts at all. */
function digitsAsked(label: string, joint: string, isWholeLine: boolean): number | undefined {
  const isStated = /[:\t\n|#a-zéè]/.test(joint);
  const words = wordsOfLabel(label);
  // In a sentence only the last word can be the label, and a plain "no" is not one.
  const near = words.slice(isStated ? -5 : -1).join(' ');
  const saysNumber =
    SAYS_NUMBER.test(near) && !/(?:^|(?:^| )\p{Ll}+ )no (?!is )/u.test(label + joint);
  // "ID" or "No." by itself mostly numbers the rows of a table.
  if (saysNumber || joint.includes('#')) return /\p{L}{3}|\p{Lo}{2}/u.test(label) ? 4 : 7;
  if (isStated && SAYS_PERSONAL.test(near)) return 6;
  if (ABBREVIATION.test(label)) return isStated ? 6 : 8;
  if (SAYS_NUMBER.test(words.slice(-4).join(' ')) && !words.includes('no')) return 8;
  return /[:\t|]/.test(joint) && isWholeLine ? Infinity : undefined;
}

const OF_A_COLOUR = /(?:colou?r|farbe|couleur|background)[^\n.]*#$/i;

/**
 * No list can hold every name for a patient's, member's or taxpayer's number. So an identifier after a
 * label is masked unless the label is known to be harmless.
 */
export function findAfterUnlistedLabels(text: string, labels: LabelMatch[]): Finding[] {
  const harmless = new Uint8Array(text.length);
  for (const { label, start, end } of labels) if (!label.kind) harmless.fill(1, start, end);
  const findings: Finding[] = [];
  for (const match of text.matchAll(IDENTIFIER)) {
    // In "NHC 1234567" the capitals are the label.
    const lead = /^(?:[A-Z]{2,5} )*/.exec(match[0])?.[0].length ?? 0;
    const value = match[0].slice(lead);
    const [start, end] = [match.index + lead, match.index + match[0].length];
    const digits = digitCount(value);
    if (digits < 4 || value.length < 5 || startsLikeDate(value) || isAmount(value)) continue;
    const after = text.slice(end, end + 8);
    if (HARMLESS_VALUE.test(value) || UNIT_AFTER.test(after) || /^:\d/.test(after)) continue;
    const before = text.slice(Math.max(0, start - LONGEST_LABEL), start);
    if (/^[\da-f]{6}$/i.test(value) && OF_A_COLOUR.test(before)) continue;
    const { label = '', joint = '' } = LABEL.exec(before)?.groups ?? {};
    const from = start - joint.length - label.length;
    if (!label || isHarmless(label) || harmless.subarray(from, start).includes(1)) continue;
    const isWholeLine =
      /(?:^|[\n|])[ *-]{0,6}$/.test(text.slice(Math.max(0, from - 7), from)) &&
      /^[.*]{0,2} ?(?:$|[\n|])/.test(after);
    // A value stands under its label only if each has its line to itself.
    if (joint.includes('\n') && !isWholeLine) continue;
    const asked = digitsAsked(label, joint, isWholeLine);
    const byFormAlone = asked === Infinity;
    const length = value.replace(/[^A-Z\d]/g, '').length;
    if (!asked || length < (byFormAlone ? 7 : asked)) continue;
    findings.push({
      kind: 'ID',
      start,
      end,
      detector: byFormAlone ? BY_LINE_FORM : 'label',
      confidence: 0.55,
      reason: 'An identifier after a label that is not known to be harmless',
    });
  }
  return findings;
}
