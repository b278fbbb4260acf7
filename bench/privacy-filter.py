"""Runs openai/privacy-filter over labelled text: python privacy-filter.py FOLDER ANSWERS FIRST

It needs torch and transformers. Score it with: node bench/run.mjs text FOLDER --answers ANSWERS --first FIRST
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL, BATCH = "openai/privacy-filter", 50
folder, answers, first = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForTokenClassification.from_pretrained(MODEL, dtype=torch.bfloat16).eval()


@torch.no_grad()
def spans_of(texts: list[str]) -> list[list[dict[str, int]]]:
    """Each token whose likeliest label is not "outside", in UTF-16 units."""
    batch = tokenizer(texts, padding=True, return_offsets_mapping=True, return_tensors="pt")
    offsets = batch.pop("offset_mapping").tolist()
    labels = model(**batch).logits.argmax(2).tolist()
    units = lambda text, at: len(text[:at].encode("utf-16-le")) // 2
    return [
        [
            {"start": units(text, start), "end": units(text, end)}
            for (start, end), label in zip(places, row)
            if start < end and model.config.id2label[label] != "O"
        ]
        for text, places, row in zip(texts, offsets, labels)
    ]


answers.mkdir(parents=True, exist_ok=True)
for file in sorted(folder.glob("*.jsonl")):
    texts = [json.loads(line)["text"] for line in file.read_text().strip().split("\n")[:first]]
    order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    found: dict[int, list[dict[str, int]]] = {}
    for start in range(0, len(order), BATCH):
        group = order[start : start + BATCH]
        found |= zip(group, spans_of([texts[at] for at in group]))
    (answers / file.name).write_text("".join(json.dumps({"spans": found[at]}) + "\n" for at in sorted(found)))
    print(file.name, flush=True)
