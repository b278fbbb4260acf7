import type { Finding } from '@chaperone/core';
import { fold, listOf } from '@chaperone/lexicon';
import type { Word } from './words.ts';

/** Given names that are hardly ever anything else. */
const GIVEN =
  listOf(`محمد أحمد محمود مصطفى إبراهيم إسماعيل يوسف يعقوب إسحاق موسى عيسى هارون سليمان داود يونس زكريا
  إدريس إلياس أيوب عثمان عمرو حمزة جعفر حسين خالد طارق هشام مروان زياد ياسر ياسين أسامة عصام وائل
  هاني رامي فادي غسان نزار عدنان فيصل سلمان نايف نواف بندر مشعل طلال حمدان معاذ مهند مازن هيثم
  حازم حاتم عمار قصي لؤي أنور ممدوح مدحت رأفت عاطف فتحي صبحي لطفي شوقي حمدي مجدي فؤاد فاروق رضوان
  سفيان صهيب عبدالله عبدالرحمن عبدالعزيز عبدالكريم جورج أنطوان ميشال فاطمة عائشة خديجة زينب مريم
  رقية حفصة سمية ليلى سلمى لبنى سعاد نجلاء شيماء لمياء هيفاء ميساء رانيا داليا دينا ريما رنا رشا
  مها هبة نورة نورا نورهان ياسمين نسرين شيرين نادين نادية سامية فوزية سميرة غادة سوسن ميرفت جيهان
  هناء رحاب روان رهف رغد ريم لمى سهى هديل حنان حيدر مرتضى كاظم باقر مصعب قتيبة عبيدة حذيفة طلحة
  زهير إياد أدهم أوس غيث شادي معتز معتصم مهاب إيهاب ثامر عزت حشمت رفعت صفوت متولي بيومي عبده حمود
  عبود سعود مشاري نهاد نوفل بهاء شعيب طه لقمان جرجس بطرس شربل طوني مارون بثينة تسنيم ثريا جمانة
  خولة رزان زهراء سلوى سندس شذى صفية عفاف غدير فدوى فايزة لجين ليان مروة نوال ناهد نهلة وداد يارا
  أروى آمنة آلاء بلقيس تالا ديما رولا ريهام سهير فيروز ماجدة مايا نانسي هيام`);
/** Given names that are also everyday words, such as "happy" and "beauty". The model has to agree. */
const ALSO_WORDS =
  listOf(`علي عمر حسن سعيد سعد صالح كريم جمال كمال عادل ماجد نبيل سمير منير وليد رشيد شريف أمين أيمن أشرف
  أكرم أمجد سامي سالم سليم ناصر منصور راشد فهد بدر تركي سلطان بلال أنس باسم باسل بشار عماد صلاح
  علاء رائد توفيق يحيى عباس قاسم مراد رضا مهدي هادي زيد سيف تامر حسام جابر حامد حميد فارس نادر
  سارة هدى منى هند نور أمل إيمان أسماء آية دعاء إسراء ولاء وفاء سناء صفاء رجاء سحر سمر عبير هالة
  نهى بشرى أمينة كريمة جميلة لطيفة حليمة نجوى لينا جنى جود ملك فرح شهد حصة منال ابتسام جواد سجاد
  رسول مأمون شاكر صابر طاهر ظافر عارف عاصم عامر عزيز غازي غانم فاضل فايز فريد فواز كامل ليث مالك
  مبارك متعب محسن مختار مسعود منذر مؤيد ناجي نجيب نديم نصر نضال همام وسام وحيد رفيق زاهر زكي ساهر
  شفيق ضياء جلال حبيب حكيم خليل خليفة بشير أسعد إحسان إكرام إلهام أماني آمال أميرة أحلام بسمة
  تهاني حياة رحمة زهرة زينة سماح شروق ضحى عزة فاتن كوثر ملاك منيرة ندى نعيمة نسمة وردة وعد صادق
  شعبان رؤى هاجر سهام نجاة برهان وسيم دلال يسرى`);
/** "Son of", "father of" and the like, which stand inside a name or open it. */
const LINKS = listOf('بن ابن بنت ولد آل أبو عبد');
/** What stands beside a name in letters and greetings, and the model takes for part of it. */
const NEVER_NAMES =
  listOf(`مبروك ألف عيد شكرا أهلا مرحبا صباح مساء تحياتي يا أنا آني إحنا نحن إنت هو هي المحترم المحترمة الفاضل الفاضلة الأستاذ
  الأستاذة الدكتور الدكتورة المهندس المهندسة السيدة الآنسة الشيخ الحاج الأخ الأخت العزيز العزيزة
  طنط عمو خالتي عمتي امبارح اليوم بكرة بكرا غدا أمس`);

export const ARABIC = /\p{sc=Arabic}/u;

/** "And", "to" and "with" are written as part of the next word. */
function stemsOf(word: string): string[] {
  const bare = word.replace(/^و/, '');
  return [word, bare, bare.replace(/^[لب]/, '')];
}

const isIn = (list: Set<string>, word: string): boolean =>
  stemsOf(fold(word)).some((stem) => list.has(stem));

export const isArabicGivenName = (word: string): boolean =>
  isIn(GIVEN, word) || isIn(ALSO_WORDS, word);

/** A greeting, a title, or a noun with "her" or "their" joined to it. */
export const isNoArabicName = (word: string): boolean =>
  NEVER_NAMES.has(fold(word).replace(/^و/, '')) || /^.{3,}(?:ها|هم|كم)$/.test(word);

/** Begins as a verb in the present or future does, in the written language or in a dialect. */
export const mayBeArabicVerb = (word: string): boolean => /^و?[هحبس]?[يت].{3,}/.test(word);

/** How many words from `at` on carry a name further: a father's name, a link, or a family's "al-…i". */
function continuation(words: Word[], at: number): number {
  const [word, next] = [words[at], words[at + 1]];
  if (word?.gap !== ' ') return 0;
  if (LINKS.has(word.folded)) return next?.gap === ' ' ? 2 : 0;
  const isGiven = GIVEN.has(word.folded) || ALSO_WORDS.has(word.folded);
  return Number(isGiven || /^الدين$|^ال.{3,}ي$/.test(word.folded));
}

/** The model has seen no real Arabic, and misses most where a name has a prefix or stands in chat. */
export function findArabicNames(words: Word[]): Finding[] {
  const findings: Finding[] = [];
  for (let at = 0, word = words[0]; word; word = words[++at]) {
    if (word.casing !== 'none' || !isIn(GIVEN, word.folded)) continue;
    const before = word.gap === ' ' ? words[at - 1] : undefined;
    // "Mother of" only ever opens a name. Between two names the same word means "or".
    const opens = before && (LINKS.has(before.folded) || before.folded === 'ام');
    for (let more; (more = continuation(words, at + 1)) > 0;) at += more;
    findings.push({
      kind: 'NAME',
      start: opens ? before.start : word.start,
      end: words[at]?.end ?? word.end,
      detector: 'name list',
      confidence: 0.55,
      reason: "It reads as a person's name",
    });
  }
  return findings;
}
