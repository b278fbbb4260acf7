import type { Finding, TextKind } from '@chaperone/core';
import { UNSPACED } from './words.ts';

/** Any of these phrases, as whole words where the script has such. */
function anyOf(phrases: string): string {
  const choices = phrases.split(',').map((phrase) => phrase.trim().replace(/\s+/g, '[ _]?'));
  const edge = String.raw`[\p{L}--[${UNSPACED}]]`;
  return `(?<!${edge})(?:${choices.join('|')})(?!${edge})`;
}

const CONDITIONS =
  anyOf(`diagnos[ie]s, medical conditions?, problem list, medical history, medications?,
  medicines?, prescriptions?, allerg(?:y|ies), symptoms, test results?, lab results?, blood (?:type|group),
  reason for visit, diagnosen?, befund, medikamente?, medikation, allergien?, diagnostic, traitement,
  diagn[óo]stico, medicaci[óo]n, medicamentos?, alergias?, diagnosi, tanı, диагноз, препараты?, аллергия,
  诊断, 診斷, 用药, 过敏史, 診断名?, 病名, 処方, 既往歴, 진단명?, 처방, التشخيص, الأدوية, निदान`);
const TESTS =
  anyOf(`glucose, glucosa, glukose, hba1c, a1c, h[aä]?emoglobina?, cholesterol, ldl, hdl,
  triglycerides, creatinine?, tsh, ferritin, egfr, crp, psa, inr, bmi, wbc, platelets, blood pressure,
  viral load, hiv, hepatitis [abc], pregnancy test, глюкоза, гемоглобин, 血糖値?, 血[压圧], 혈당, 혈압`);
const CLINICAL_UNIT = String.raw`[mμnp]?g\/[dm]?l|[mμnp]mol\/(?:l|mol)|m?i?u\/m?l|meq\/l|mmhg`;
const RESULT = String.raw`[<>]?\d{1,4}(?:[.,\/]\d{1,3})?`;
/** The endings that the World Health Organization gives to families of medicines. */
const MEDICINE = String.raw`\p{L}{2,14}(?:[ao]pril|ipril|sartan|olol|statin|prazol|cill?in|m[iy]cin|floxacin|cyclin|azepam|zolam|oxetin|alopram|triptan|dipin|formin|gliptin|gliflozin|glutid|[uix]mab|tinib|[ao]vir|thyroxin|codon|xaban|semid)[ea]?`;

const BALANCES_AND_PAY =
  anyOf(`balances?, available funds, savings, net worth, overdraft, salary, wages?,
  (?:net|gross|base|basic|take-home|overtime|total) pay, pay rate, hourly rate, earnings, earns?, income, bonus,
  compensation, pension, kontostand, saldo, guthaben, gehalt, (?:brutto|netto)(?:lohn|gehalt|verdienst), lohn,
  auszahlungsbetrag, solde, salaire, net à payer, sal[aá]rio, sueldo, líquido a percibir, stipendio, salaris,
  nettoloon, wynagrodzenie, lön, løn, lønn, palkka, bakiye, maaş, баланс, остаток, зарплата, оклад, к выплате,
  [余餘][额額], 工[资資], 薪[资資水], 残高, 給与, 基本給, 支給額, 年収, 잔액, 잔고, 급여, 기본급, 실수령액, 연봉, الرصيد, الراتب, वेतन,
  शेष राशि`);
const SIGN = String.raw`(?:[$€£₹¥₩₽]|R\$|USD|EUR|GBP|CHF|INR|Rs\.?)`;
const NUMBER = String.raw`\d{1,12}(?:[,.' ]\d{3}|,\d\d(?=,)){0,5}(?:[.,]\d\d?)?(?![\d%\/]|[.\-]\d)`;
const AMOUNT = String.raw`-?${SIGN} ?-?${NUMBER}k?|-?${NUMBER} ?(?:${SIGN}|kr|zł|TL|руб|万?[元円]|원|ريال)`;
const DATE = String.raw`\d{1,4}[.\/\-]\d\d?[.\/\-]\d{1,4}|\d\d? \p{L}{3,9}(?: \d{4})?|\p{L}{3,9} \d\d?(?:, \d{4})?`;

interface Rule {
  kind: TextKind;
  reason: string;
  pattern: RegExp;
}

const rule = (kind: TextKind, reason: string, source: string): Rule => ({
  kind,
  reason,
  pattern: new RegExp(source, 'dgiv'),
});

// prettier-ignore
const RULES = [
  rule('HEALTH', 'Labelled as a matter of health',
    String.raw`${CONDITIONS}["*]{0,2} ?[:\t\|][ *"]{0,4}(?<value>[\p{L}\d](?:[^\n\t\|"。.\uFFFC]|\.(?=\S)){0,200})`),
  rule('HEALTH', 'It is the result of a test',
    String.raw`${TESTS}[^\d\n.]{0,24}?[ :\t](?<value>${RESULT}(?![\d\-\/.]\d)(?: ?(?:%|${CLINICAL_UNIT}))?|positive|negative|(?:non-?)?reactive|(?:not )?detected)`),
  rule('HEALTH', 'It is the result of a test', String.raw`(?<![\d.,])(?<value>${RESULT} ?(?:${CLINICAL_UNIT}))(?!\p{L})`),
  rule('HEALTH', 'It reads as a medicine', String.raw`(?<!\p{L})(?<value>${MEDICINE}(?: \d{1,4}(?:[.,]\d)? ?[mμ]g)?)(?!\p{L})`),
  rule('MONEY', 'Labelled as a balance or as pay',
    String.raw`${BALANCES_AND_PAY}(?:[^\d\n.$€£₹¥]{0,30}?(?:${DATE}))??[^\d\n.$€£₹¥]{0,30}?\n?(?<value>${AMOUNT}|(?<=[:\t\|=]["* ]{0,3})-?${NUMBER}|-?\d[\d,.]{0,14}[.,]\d\d(?![\d%]|[.\-]\d))`),
];

/** The two kinds that are masked only on request. Each costs nothing while it is off. */
export function findHealthAndMoney(text: string, wanted: readonly TextKind[]): Finding[] {
  return RULES.filter(({ kind }) => wanted.includes(kind)).flatMap(({ kind, reason, pattern }) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start = 0, end = 0] = indices?.groups?.value ?? [];
      const kept = text.slice(start, end).trimEnd().length;
      return { kind, start, end: start + kept, detector: 'label', confidence: 0.6, reason };
    }),
  );
}
