"""Writes the word list that the name and address rules look words up in: python lexicon.py"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import sources
import stopwordsiso
from browser_texts import browser_texts
from interfaces import added_texts, interface_texts

TARGET = Path(__file__).parents[2] / "packages/lexicon/data/lexicon.txt"
UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae"})

KANA_OR_HANGUL = r"|[ァ-ー]{2,20}|[\u1100-\u11ff]{4,20}"
AFTER_IS = re.compile(r"\b(?:is|was|ist|est|es|está|é|è|är|er) ([^\W\d_]{4,})(?:[.!?,]|$)")

marks: dict[str, set[str]] = defaultdict(set)


def fold(word: str) -> str:
    """The same folding as packages/lexicon."""
    letters = unicodedata.normalize("NFD", word.lower().translate(UNACCENTED))
    return "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))


def mark(letter: str, words: Iterable[str], more: str = "") -> None:
    for word in map(fold, words):
        if re.fullmatch(r"[a-z]{2,20}|[а-яα-ω]{3,20}|[\u0900-\u097f]{2,20}" + more, word):
            marks[word].add(letter)


def flat(lists: Iterable[list[str]]) -> list[str]:
    return [word for words in lists for word in words]


def words_in(texts: list[str]) -> list[str]:
    """Japanese has no spaces. Of its words, only those in katakana are taken for names."""
    return [word for text in texts for word in re.findall(r"[ァ-ヺー]{2,}|[가-힣]{2,}|[^\W\u3000-\ud7ff]{3,}", text)]


def main() -> None:
    entries = list(sources.synsets())
    mark("g", flat(sources.name_lists("first")))
    mark("G", sources.census("first:male")[:700] + sources.census("first:female")[:1200])
    mark("s", flat(sources.name_lists("last")))
    mark("S", sources.census("last")[:3000])
    mark("T", sources.census("last")[:250])
    mark("W", sources.english("words", 20))
    mark("w", sources.english("words", 50))
    mark("p", flat(sources.mimesis_lists("address", "city")))
    mark("P", flat(words for subject, words, _ in entries if subject == sources.LOCATION and words[0].istitle()))
    mark("F", stopwordsiso.stopwords(["de", "fr", "es", "pt", "it", "nl"]))
    mark("f", filter(sources.is_latin, flat(sources.mimesis_lists("text", "words"))))
    # Adjectives of nations and faiths, languages and the like: capitalised, and yet nobody's name.
    personal = {w for subject, words, gloss in entries for w in words if re.search(r"\d{3}", gloss)}
    mark("t", (w for s, words, _ in entries if s in (0, 1, 10, 28) for w in words
               if w.istitle() and w not in personal))  # fmt: skip
    languages = "en de fr es pt it nl pl sv da nb fi cs tr ro hu id ru uk el ja ko".split()
    in_apps = {word for code in languages for word in words_in(interface_texts(code))}
    # These name some people, as samples. In scripts with no capitals, nothing tells them from words.
    in_others = {word for code in languages for word in words_in(browser_texts(code) + added_texts(code))}
    people = set(map(fold, flat(sources.name_lists("first") + sources.name_lists("last"))))
    mark("i", in_apps)
    mark("i", (word for word in in_apps | in_others if word.islower() or fold(word) not in people), KANA_OR_HANGUL)
    # Common nouns and adjectives are left out: "secret" and "geheim" are passwords too.
    texts = (text for code in languages for text in interface_texts(code) + browser_texts(code) + added_texts(code))
    states = {word for text in texts for word in AFTER_IS.findall(text) if word.islower() and fold(word) not in people}
    mark("r", (word for word in states if word.endswith("ed") or marks.get(fold(word), set()) <= {"i"}))

    TARGET.write_text("".join(f"{word} {''.join(sorted(marks[word]))}\n" for word in sorted(marks)))
    print(f"{len(marks)} words")


if __name__ == "__main__":
    main()
