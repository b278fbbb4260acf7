"""A compressed file of arrays, in which a matrix may be kept as small whole numbers."""

import io
import lzma
from pathlib import Path

import numpy

Arrays = dict[str, numpy.ndarray]


def quantised(name: str, matrix: numpy.ndarray, steps: int) -> Arrays:
    scale = numpy.abs(matrix).max(1) / steps + 1e-12
    whole = numpy.round(matrix / scale[:, None]).astype(numpy.int8)
    return {f"{name}/steps": whole, f"{name}/scale": scale.astype(numpy.float32)}


def restored(arrays: Arrays) -> Arrays:
    names = [name.removesuffix("/steps") for name in arrays if name.endswith("/steps")]
    return arrays | {name: arrays[f"{name}/steps"] * arrays[f"{name}/scale"][:, None] for name in names}


def save(file: Path, arrays: Arrays) -> None:
    buffer = io.BytesIO()
    numpy.savez(buffer, **arrays)
    file.write_bytes(lzma.compress(buffer.getvalue(), preset=0))


def load(file: Path) -> Arrays:
    return dict(numpy.load(io.BytesIO(lzma.decompress(file.read_bytes()))))
