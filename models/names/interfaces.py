"""The buttons, headings and messages of real apps, from their translation catalogues.

python interfaces.py FOLDER writes the labels of the apps that are held out, for bench/text.ts.
"""

import json
import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import polib
from browser_texts import browser_texts

JUPYTER = [f"jupyterlab_language_pack_{locale}" for locale in "de_DE es_ES fr_FR ja_JP ko_KR pt_BR ru_RU zh_CN".split()]
TRAINED_ON = ("django", "wagtail", "oscar", "allauth", "superset", *JUPYTER)
# Only the lexicon reads these. Training on them too cost more names than it saved labels.
ADDED = ("indico", "spyder", "libreoffice", "horizon", "openstack_dashboard", "mayan", "filer", "machina", "flask_appbuilder")
HELD_OUT = ("cms", "ckan", "postorius", "helpdesk", "pretalx", "tcms", "weblate", "wiki")
LIBREOFFICE = Path(os.environ.get("LIBREOFFICE_LOCALES", "/usr/lib/libreoffice/program/resource"))
MEASURED = "en de fr es pt it nl pl ja ko ru".split()


@cache
def catalogues(packages: tuple[str, ...], language: str) -> list[polib.POFile | polib.MOFile]:
    found = []
    for package in packages:
        root = LIBREOFFICE if package == "libreoffice" else Path(find_spec(package).origin).parent
        if not root.is_dir():
            raise FileNotFoundError(f"{root} is missing. Install the packages that README.md names.")
        for folder in sorted(root.glob(f"**/{language}*/LC_MESSAGES")):
            # Mayan ships a damaged catalogue in a stray da/da.
            if re.fullmatch(rf"{language}(_\w+)?", folder.parent.name) and folder.parents[1].name != language:
                sources = sorted(folder.glob("*.po"))
                found += [polib.pofile(f) for f in sources] or [polib.mofile(f) for f in sorted(folder.glob("*.mo"))]
    return found


def interface_texts(language: str, packages: tuple[str, ...] = TRAINED_ON) -> list[str]:
    """English is the language that the catalogues translate from."""
    if language == "en":
        texts = (entry.msgid for catalogue in catalogues(packages, "de") for entry in catalogue)
    else:
        texts = (entry.msgstr for catalogue in catalogues(packages, language[:2]) for entry in catalogue)
    return plain_texts(texts)


def plain_texts(texts: Iterable[str]) -> list[str]:
    return sorted({text.strip() for text in texts if 1 < len(text.strip()) < 160 and not re.search("[%<{\n]", text)})


def added_texts(language: str) -> list[str]:
    """Desktop programs mark a shortcut's letter, as in "_Open" or "開く(&O)", and the screen does not show that."""
    texts = interface_texts(language, ADDED) + browser_texts(language)
    return plain_texts(re.sub(r"\([_~&]\w\)|[_~]|&(?=\w)", "", text) for text in texts if "$" not in text)


if __name__ == "__main__":
    for code in MEASURED:
        seen = set(interface_texts(code))
        labels = [text for text in interface_texts(code, HELD_OUT) if len(text) <= 40 and text not in seen]
        lines = (json.dumps({"text": label, "spans": []}, ensure_ascii=False) + "\n" for label in labels)
        (Path(sys.argv[1]) / f"{code}.jsonl").write_text("".join(lines))
