"""Arabic names and places. No labelled Arabic is at hand, so all of it is made up."""

import re

from labels import chance, pick

GIVEN = """محمد أحمد علي عمر خالد حسن حسين إبراهيم يوسف محمود مصطفى سعيد سليمان عثمان صالح ياسر طارق
كريم جمال فيصل سلمان هشام وليد زياد نبيل سمير عادل ماجد نوري بشار حسني معاوية يزيد هارون جعفر موسى
عيسى إسماعيل إسحاق يعقوب مروان فاطمة مريم عائشة خديجة زينب ليلى سارة نورة هدى سلمى رانيا منى هند""".split()
GIVEN += [f"عبد{gap}{rest}" for rest in "الله الرحمن العزيز الملك الكريم القادر الحميد".split() for gap in (" ", "")]
GIVEN += [f"{first} الدين" for first in "صلاح نور عماد سيف شمس جلال علاء".split()]
FAMILY = """المصري الحسيني العتيبي القحطاني الشمري الدوسري الزهراني الحربي البغدادي الدمشقي الأندلسي
الخطيب النجار الحداد المالكي الجابري الهاشمي التميمي الأنصاري الرازي الكندي الطبري الفارابي حداد منصور
خوري عباس درويش حمدان شاهين سلامة عوض زيدان مرسي بلقاسم بوعزيز العلوي الإدريسي الصباح""".split()
TOWNS = """القاهرة دمشق بغداد الرياض جدة مكة بيروت عمان القدس غزة تونس الرباط دبي الدوحة حلب الموصل البصرة
الإسكندرية قرطبة فاس صنعاء الخرطوم طرابلس الكوفة غرناطة أنطاكية""".split()

SOUNDS = dict(zip(
    "sch sh ch th ph kh ck ee oo ou ie ce ci a b c d e f g h i j k l m n o p q r s t u v w x y z".split(),
    "ش ش تش ث ف خ ك ي و و ي س سي ا ب ك د ي ف غ ه ي ج ك ل م ن و ب ك ر س ت و ف و كس ي ز".split(),
))  # fmt: skip


def transcribed(latin: str) -> str:
    """Roughly as a newspaper would spell a foreign name."""
    text = re.sub(r"([^aeiou])\1", r"\1", latin.lower())
    text = re.sub(r"(?<=\w\w)e\b|(?<=\w)e(?=[rnl]\b)", "", text)
    text = re.sub(r"\b[aeiou]", lambda m: {"a": "أ", "e": "إ", "i": "إي"}.get(m[0], "أو"), text)
    text = re.sub("|".join(SOUNDS), lambda m: SOUNDS[m[0]], text)
    return re.sub(r"[^\u0621-\u064a ]", "", text) or pick(GIVEN)


def name(foreign: str) -> str:
    if chance(0.4):
        return transcribed(foreign)
    given, father, family = pick(GIVEN), pick(GIVEN), pick(FAMILY)
    return pick(
        [f"{given} {family}", f"{given} {father}"] * 3
        + [given, given, family, f"{given} {father} {family}", f"{given} بن {father}"]
        + [f"أبو {given} {family}", f"ابن {father}", f"{given} بن {father} {family}", f"أبي {given}"]
    )


def address() -> str:
    number, district = pick(range(1, 400)), pick("النخيل الروضة الزهور المعادي العليا السلام النزهة".split())
    street = pick([f"الملك {pick(GIVEN)}", name("Victor"), "التحرير", "الجمهورية", "النيل", "الجامعة"])
    start = pick([f"{number} شارع {street}", f"شارع {street}، مبنى {number}", f"طريق {street}، شقة {number}"])
    return f"{start}، {pick(['حي ', ''])}{district}، {pick(TOWNS)}{pick(['', f' {pick(range(11000, 35000))}'])}"
