"""Turns the pack's words into padded batches of pieces."""

from dataclasses import dataclass

import numpy
import torch
from encoder import MARKS
from labels import ADDRESS, HEALTH, NAME
from pack import Arrays
from torch import Tensor

LONGEST, START, PADDING, END = 128, 0, 1, 2
LEXICON_MARKS, CONTINUES = 12, 1 << 14


@dataclass
class Batch:
    ids: Tensor
    marks: Tensor
    labels: Tensor
    # A word's first piece answers for it.
    answers: Tensor
    visible: Tensor

    def marks_as_numbers(self, forget: float) -> Tensor:
        """Made-up names come from the lexicon's own lists, so training hides what it says of some words."""
        bits = (self.marks[..., None] >> torch.arange(MARKS, device=self.ids.device) & 1).float()
        kept = torch.rand(self.ids.shape, device=self.ids.device) >= forget
        bits[..., :LEXICON_MARKS] *= kept[..., None]
        return bits


class Texts:
    def __init__(self, arrays: Arrays, name: str, device: str) -> None:
        words, labels, lengths = (arrays[f"{name}/{part}"].astype(int) for part in ("words", "labels", "lengths"))
        counts = arrays["piece_counts"].astype(int)
        word = numpy.repeat(numpy.arange(len(words)), counts[words])
        ends = numpy.cumsum(counts[words])
        place = numpy.arange(len(word)) - (ends - counts[words])[word]
        ids = arrays["pieces"][(numpy.cumsum(counts) - counts)[words][word] + place]
        marks = arrays["marks"][words][word]
        # Only the first piece carries the word's marks.
        columns = [ids, numpy.where(place > 0, CONTINUES, marks), labels[word], place == 0]
        self.pieces = torch.tensor(numpy.stack(columns, 1), device=device)
        bounds = [0, *ends[numpy.cumsum(lengths) - 1]]
        self.rows = numpy.array([
            (at, min(end - at, LONGEST - 2))
            for start, end in zip(bounds, bounds[1:]) for at in range(start, end, LONGEST - 2)
        ])  # fmt: skip

    def batch(self, rows: numpy.ndarray) -> Batch:
        starts, lengths = torch.tensor(rows, device=self.pieces.device)[:, :, None].unbind(1)
        place = torch.arange(rows[:, 1].max() + 2, device=self.pieces.device) - 1
        inside = (place >= 0) & (place < lengths)
        ids, marks, labels, answers = (self.pieces[(starts + place) * inside] * inside[..., None]).unbind(2)
        ids = torch.where(place == lengths, END, torch.where(place > lengths, PADDING, ids))
        return Batch(ids, marks, labels, answers.bool(), place <= lengths)

    def sample(self, random: numpy.random.Generator) -> numpy.ndarray:
        """Rows cut down to what teaches most: the words around a name or an address, and some others."""
        labels = self.pieces[:, 2].cpu().numpy()
        telling = numpy.flatnonzero(numpy.isin(labels, [NAME, ADDRESS, HEALTH]))
        starts, lengths = self.rows.T
        first, last = numpy.searchsorted(telling, [starts, starts + lengths])
        one = telling[numpy.minimum(first + (random.random(len(starts)) * (last - first)).astype(int), len(telling) - 1)]
        middle = numpy.where(last > first, one, starts + random.integers(lengths))
        cut = numpy.minimum(lengths, random.choice([28, 28, 28, 40, 40, 40, 64, LONGEST], len(starts)))
        rows = numpy.stack([numpy.clip(middle - cut // 2, starts, starts + lengths - cut), cut], 1)
        # A row starts with a whole word and ends with one.
        word_starts = numpy.append(numpy.flatnonzero(self.pieces[:, 3].cpu().numpy()), len(labels))
        start, end = (word_starts[numpy.searchsorted(word_starts, at)] for at in (rows[:, 0], rows.sum(1)))
        rows = numpy.stack([start, numpy.minimum(end - start, LONGEST - 2)], 1)
        return rows[(rows[:, 1] > 0) & ((last > first) | (random.random(len(starts)) < 0.6))]

    def groups(self, count: int, pieces: int) -> list[numpy.ndarray]:
        """So many groups, each of rows of one length."""
        random, groups = numpy.random.default_rng(0), []
        while len(groups) < count:
            rows = random.permutation(self.sample(random))
            rows = rows[numpy.argsort(rows[:, 1], kind="stable")]
            cuts = numpy.flatnonzero(numpy.diff(numpy.cumsum(rows[:, 1] + 2) // pieces)) + 1
            fresh = numpy.split(rows, cuts)
            groups += [fresh[at] for at in random.permutation(len(fresh))]
        return groups[:count]
