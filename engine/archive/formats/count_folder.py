"""Read a folder in the format of the Capsule authors' program."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from engine.archive.messages import FIELDS, LEFT_OUT_FIELDS, NUMBERED, Archive
from engine.errors import InputError, Remark

_VOCABULARY_FILES = ("vocab.dat", "vocab.txt", "vocab.tsv", "vocabulary.txt")
_HELD_OUT_FILES = ("validation.tsv", "test.tsv")
_MAX_TERMS = 10_000_000


def is_count_folder(path: Path) -> bool:
    """A folder of letters may have a meta.tsv too, which starts with a header."""
    meta = path / "meta.tsv"
    return (path / "train.tsv").is_file() or (meta.is_file() and meta.read_bytes()[:1].isdigit())


def read_count_folder(folder: Path) -> Archive:
    name = folder.resolve().name
    meta = np.concatenate(list(_read_triples(folder / "meta.tsv", "message, author, interval")))
    ids = pd.Index(meta[:, 0])
    if not ids.is_unique:
        row = ids.duplicated().argmax()
        raise InputError(f"{name}/meta.tsv, row {row + 1}: message {ids[row]} is listed twice. Remove one.")

    pieces = []
    strays = []
    rows = 0
    for triples in _read_triples(folder / "train.tsv", "message, term, count"):
        position = ids.get_indexer(triples[:, 0])
        unknown = np.flatnonzero(position < 0)
        strays.append(pd.DataFrame({"row": rows + unknown + 1, "id": triples[unknown, 0].astype(str)}))
        if triples[:, 1:].max() >= 2**31:
            raise InputError(f"{name}/train.tsv has a term or a count over two billion. Number the terms from 0.")
        pieces.append(np.ascontiguousarray(np.stack([position, *triples.T[1:]])[:, position >= 0], np.int32))
        rows += len(triples)
    position, term, count = np.concatenate(pieces, axis=1)
    del pieces
    left_out = pd.concat(strays, ignore_index=True).assign(file="train.tsv", reason="its message is not in meta.tsv")
    vocabulary = _read_vocabulary(folder, int(term.max(initial=0)) + 1)
    counts = sparse.csr_array((count, (position, term)), (len(ids), len(vocabulary)))
    counts.eliminate_zeros()
    messages = pd.DataFrame(
        {"id": ids.astype(str), "day": meta[:, 2], "precision": NUMBERED, "author": meta[:, 1].astype(str)}
    ).assign(recipient="", subject="", text="", file="meta.tsv", row=np.arange(1, len(ids) + 1))
    return Archive(
        name,
        messages[FIELDS],
        pd.DataFrame(index=messages.index),
        left_out[LEFT_OUT_FIELDS],
        remarks=[Remark(f"{file} is held out of the fit.") for file in _HELD_OUT_FILES if (folder / file).exists()],
        checksums={file: _checksum(folder / file) for file in ("meta.tsv", "train.tsv")},
        counts=counts,
        vocabulary=vocabulary,
    )


def _read_triples(path: Path, layout: str) -> Iterator[NDArray[np.int64]]:
    where = f"{path.resolve().parent.name}/{path.name}"
    if not path.is_file():
        raise InputError(f"{where} is missing. A folder needs meta.tsv and train.tsv.")
    try:
        with pd.read_csv(path, sep=r"\s+", header=None, dtype=np.int64, chunksize=2_000_000) as chunks:
            for chunk in chunks:
                triples = chunk.to_numpy()
                if triples.shape[1] != 3 or triples.min() < 0:
                    raise ValueError
                yield triples
        return
    except (ValueError, OverflowError):
        pass
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        rows = ((row, line.split()) for row, line in enumerate(lines, 1) if line.strip())
        bad = (row for row, cells in rows if len(cells) != 3 or not all(map(str.isdecimal, cells)))
        fault = next((f", row {row}, cannot be read" for row in bad), " has no usable rows")
    raise InputError(f"{where}{fault}. Give three whole numbers from 0 a row ({layout}), with no header.")


def _read_vocabulary(folder: Path, size: int) -> list[str]:
    path = next((folder / file for file in _VOCABULARY_FILES if (folder / file).is_file()), None)
    if size > _MAX_TERMS:
        raise InputError(f"train.tsv names term {size - 1}. Number the terms from 0, without large gaps.")
    if path is None:
        return [str(term) for term in range(size)]
    lines = path.read_text(encoding="utf-8-sig", errors="replace").rstrip("\n").split("\n")
    if len(lines) < size:
        raise InputError(f"{path.name} has {len(lines)} terms but train.tsv uses {size}. Give one a line.")
    return [line.split("\t")[-1].strip() for line in lines]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
