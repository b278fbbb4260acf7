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
/** Unlike "Medications", these are no item of a menu, so the line below one is its value. */
const DIAGNOSIS = anyOf(
  `diagnosis, reason for visit, diagnose, diagn[óo]stico, диагноз, 诊断, 診断名, 病名, 진단명, التشخيص`,
);
const TESTS =
  anyOf(`glucose, glucosa, glukose, hba1c, a1c, h[aä]?emoglobina?, cholesterol, ldl, hdl,
  triglycerides, creatinine?, tsh, ferritin, egfr, crp, psa, inr, bmi, wbc, platelets, blood pressure,
  viral load, hiv, hepatitis [abc], pregnancy test, глюкоза, гемоглобин, 血糖値?, 血[压圧], 혈당, 혈압`);
const CLINICAL_UNIT = String.raw`[mμnp]?g\/[dm]?l|[mμnp]mol\/(?:l|mol)|m?i?u\/m?l|meq\/l|mmhg`;
const RESULT = String.raw`[<>]?\d{1,4}(?:[.,\/]\d{1,3})?`;
/** The endings that the World Health Organization gives to families of medicines. */
const MEDICINE = String.raw`\p{L}{2,14}(?:[ao]pril|ipril|sartan|olol|statin|prazol|cill?in|m[iy]cin|floxacin|cyclin|azepam|zolam|oxetin|alopram|triptan|dipin|formin|gliptin|gliflozin|glutid|[uix]mab|tinib|[ao]vir|thyroxin|codon|xaban|semid)[ea]?`;

const OPERATION = String.raw`\p{L}{3,16}(?:ectom|ostom|otom|plast)(?:y|ie|[ií]a)|\p{L}{3,16} (?:resection|transplant|bypass surgery)`;

// "Your savings" is a discount, and "bonus" also describes goods.
const BALANCES = String.raw`balances?, available (?:funds|credit|cash|to spend), (?:cash|funds) available, (?<!your\s|total\s)savings,
  checking, current account, (?:portfolio|account|market|cash) value, (?:total|net) assets, net worth, overdraft,
  credit limit, buying power, owe[sd]?, debt, kontostand, saldo, guthaben, verfügbarer betrag, girokonto, tagesgeld,
  depotwert, schulden, solde, compte courant, livret, encours, dettes?, deuda, dívida, limite disponível, bakiye,
  баланс, остаток, доступно, задолженность, [余餘][额額], 总资产, 可用额度, 残高, 잔액, 잔고, الرصيد, शेष राशि`;
const PAY = String.raw`salary, wages?, (?:net|gross|base|basic|overtime|total|annual|regular) pay, take-?home, take home,
  (?:ytd|total) (?:gross|net), pay rate, hourly rate, earnings, earn(?:s|ed)?, (?:i|he|she|we) makes?, income,
  paycheck, payroll, bonus(?!\s(?!of|is|was|for)\p{L}), compensation, pension, (?:brutto|netto|grund|jahres|monats)?gehalt,
  gesamt(?:brutto|netto), (?:brutto|netto|stunden)?(?:lohn|verdienst), verdien(?:e|t), auszahlungsbetrag, salaire, net à payer, net imposable,
  je gagne, sal[aá]rio, sueldo, nómina, gano, cobro, ganho, líquido a (?:percibir|receber), stipendio, salaris,
  nettoloon, wynagrodzenie, lön, løn, lønn, palkka, maaş, зарплата, оклад, премия, к выплате, 工[资資], 薪[资資水],
  給与, 基本給, 支給額, 年収, 급여, 기본급, 실수령액, 연봉, الراتب, वेतन`;
const BALANCES_AND_PAY = anyOf(`${BALANCES}, ${PAY}`);
const SIGN = String.raw`(?:[$€£₹¥₩₽]|R\$|USD|EUR|GBP|CHF|INR|Rs\.?)`;
const NUMBER = String.raw`\d{1,12}(?:[,.' ]\d{3}|,\d\d(?=,)){0,5}(?:[.,]\d\d?)?(?![\d%\/]|[.\-]\d)`;
const AMOUNT = String.raw`-?${SIGN} ?-?${NUMBER}k?|-?${NUMBER} ?(?:${SIGN}|kr|zł|TL|руб|万?[元円]|원|ريال)`;
const DATE = String.raw`\d{1,4}[.\/\-]\d\d?[.\/\-]\d{1,4}|\d\d?\/\d\d|\d\d?\.\d\d?\.(?!\d)|\d\d? \p{L}{3,9}(?: \d{4})?|\p{L}{3,9} \d\d?(?:, \d{4})?`;
const LAST_DIGITS = String.raw`(?:\.{3}|[*•x]{1,12}|ending(?: in)?) ?\d{4}\)?`;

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
    String.raw`(?:${CONDITIONS}["*]{0,2} ?[:\t\|][ *"]{0,4}|(?<=^|\n)${DIAGNOSIS}:?\n)(?<value>[\p{L}\d](?:[^\n\t\|"。.\uFFFC]|\.(?=\S)){0,200})`),
  rule('HEALTH', 'It is the result of a test',
    String.raw`${TESTS}[^\d\n.]{0,24}?[ :\t](?<value>${RESULT}(?![\d\-\/.]\d)(?: ?(?:%|${CLINICAL_UNIT}))?|positive|negative|(?:non-?)?reactive|(?:not )?detected)`),
  rule('HEALTH', 'It is the result of a test', String.raw`(?<![\d.,])(?<value>${RESULT} ?(?:${CLINICAL_UNIT}))(?!\p{L})`),
  rule('HEALTH', 'It reads as a medicine', String.raw`(?<!\p{L})(?<value>${MEDICINE}(?: \d{1,4}(?:[.,]\d)? ?[mμ]g)?)(?!\p{L})`),
  rule('HEALTH', 'It reads as a medicine and its dose', String.raw`(?<!\p{L})(?<value>\p{L}{7,20} \d{1,4}(?:[.,]\d)? ?(?:[mμ]g|mcg|мг))(?![\p{L}\/])`),
  rule('HEALTH', 'It is what someone has or had',
    String.raw`\b(?:diagnosed with|suffer(?:s|ed|ing)? from|treated for|tested positive for|leidet? an|diagnosticad[oa] (?:de|con|com)|souffre d[eu']) ?(?<value>[\p{L}\d'\-]{1,30}(?: (?!(?:and|in|on|at|since|last|but|for|when|und|seit|y|en|e|em|et|depuis)\b)[\p{L}\d'\-]{1,30}){0,3})`),
  rule('HEALTH', 'It reads as an operation', String.raw`(?<!\p{L})(?<value>${OPERATION})(?!\p{L})`),
  rule('MONEY', "It is what an account holds, or pay",
    String.raw`(?<![\d.,])(?<value>${AMOUNT})(?= (?:left )?(?:in (?:my|our|your|his|her) (?:\p{L}{3,9} )?(?:account|savings)|auf (?:dem|meinem) Konto|sur mon compte|en (?:la|mi) cuenta|saved|in savings|bonus|salary|raise|gespart)|(?<=\d\d[,. ]\d{3}\D{0,4}|k) (?:a year|per year|per annum|im Jahr|par an|al año))`),
  rule('MONEY', 'Labelled as a balance or as pay',
    String.raw`${BALANCES_AND_PAY}(?:[^\d\n.$€£₹¥]{0,30}?(?:${DATE}|${LAST_DIGITS}))??[^\d\n.$€£₹¥]{0,30}?\n?(?<value>${AMOUNT}|\d{2,3}k\b|(?<=[:\t\|=]["* ]{0,3})-?${NUMBER}|-?\d[\d,.]{0,14}[.,]\d\d(?![\d%]|[.\-]\d|\.:))`),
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
