"""Reads text that people labelled, and varies its names and capitals."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from labels import ADDRESS, CLINICAL, NAME, THING, TOWN, UNMARKED, UNSURE, Pieces, chance, pick

KINDS = {"name": NAME, "address": ADDRESS, "other:place": THING, "other:organisation": THING, "email": UNSURE}
CASELESS = ("zh", "ja", "ko", "hi")


def read_set(file: Path) -> list[Pieces]:
    clinical = "meddocan" in file.name
    rest, kinds = (CLINICAL, {**KINDS, "other:place": TOWN}) if clinical else (UNMARKED, KINDS)
    texts = []
    for line in file.read_text().rstrip("\n").split("\n"):
        sample = json.loads(line)
        units, pieces, last = sample["text"].encode("utf-16-le"), [], 0
        for span in sorted(sample["spans"], key=lambda span: span["start"]):
            start, end = max(last, 2 * span["start"]), max(last, 2 * span["end"])
            pieces += [(units[last:start], rest), (units[start:end], kinds.get(span["kind"], rest))]
            last = end
        texts.append([(part.decode("utf-16-le"), label) for part, label in [*pieces, (units[last:], rest)]])
    return texts


def varied(language: str, texts: list[Pieces], made_up: Callable[[], str]) -> Iterator[Pieces]:
    """Each text as it is, then with other names in it, so that the model learns from the context."""
    names = [text for pieces in texts for text, label in pieces if label == NAME]

    def renamed(old: str) -> str:
        new = made_up() if chance(0.6 if language == "en" else 0.25) else pick(names)
        return pick(new.split() or [old]) if " " not in old and language not in CASELESS else new

    for pieces in texts:
        if chance(0.25):
            pieces = [*pieces, (pick([" ", "\n"]), UNMARKED), *pick(texts)]
        yield pieces
        has_name = any(label == NAME for _, label in pieces)
        copies = [
            [(renamed(text) if label == NAME else text, label) for text, label in pieces]
            for _ in range(has_name * (4 if language == "en" else 1))
        ]
        yield from copies
        if language in CASELESS:
            continue
        for copy in [pieces, *copies]:
            if chance(0.35 if language == "en" else 0.08):
                recase = pick([str.lower] * 5 + [str.upper, headline])
                yield [(recase(text), label) for text, label in copy]


def headline(text: str) -> str:
    return re.sub(r"(?<!\S)\w", lambda letter: letter[0].upper(), text)
