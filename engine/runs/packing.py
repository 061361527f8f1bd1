"""A run as one zip file, to open on another computer."""

import io
import re
import shutil
import zipfile
from pathlib import Path
from typing import IO

import numpy as np

from engine.archive import limits
from engine.archive.unpacking import ZIP_FAULTS
from engine.errors import DamagedRunError, InputError
from engine.files import atomic
from engine.runs.folder import MANIFEST, RunFolder
from engine.runs.results import Results, close_files

# Nothing else is packed or unpacked, so no name can lead outside the run, and no file holds code.
_MEMBER = re.compile(r"(?:[a-z]+/(?:\d+/)?)?[a-z][a-z_.]*\.(?:json|jsonl|parquet|npy|npz)")


def pack_run(run: RunFolder, packed: IO[bytes]) -> None:
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        for path in sorted(run.path.rglob("*")):
            if _MEMBER.fullmatch(name := path.relative_to(run.path).as_posix()):
                members.write(path, name)


def is_packed_run(content: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as members:
            return {MANIFEST, "read/messages.parquet"} <= set(members.namelist())
    except ZIP_FAULTS:
        return False


def unpack_run(name: str, packed: IO[bytes], path: Path) -> RunFolder:
    not_a_run = InputError(f"{name} is not a saved run, or is damaged. Download it again from the Runs page.")
    with atomic(path) as draft:
        try:
            with zipfile.ZipFile(packed) as members:
                wanted = [member for member in members.infolist() if _MEMBER.fullmatch(member.filename)]
                if MANIFEST not in members.namelist():
                    raise not_a_run
                size = sum(member.file_size for member in wanted)
                if size > limits.most_unpacked(sum(member.compress_size for member in wanted)):
                    raise InputError(f"{name} unpacks to {size / 1024**2:,.0f} MB, past the limit for its size.")
                for member in wanted:
                    (draft / member.filename).parent.mkdir(parents=True, exist_ok=True)
                    with members.open(member) as source, (draft / member.filename).open("wb") as target:
                        shutil.copyfileobj(source, target)
            _require_sound(Results(RunFolder(draft)))
            close_files(draft)
        except DamagedRunError:
            raise not_a_run from None
        except InputError as error:
            raise InputError(error.remark.plain.replace(str(draft), name)) from None
        except (*ZIP_FAULTS, KeyError, TypeError, IndexError) as error:
            if isinstance(error, OSError) and error.strerror and not isinstance(error, FileNotFoundError):
                raise  # the disk, and not the file
            raise not_a_run from None
    return RunFolder(path)


def _require_sound(results: Results) -> None:
    """Compiled code trusts these indices, so a run from elsewhere must prove them."""
    corpus = results.corpus
    model = results.model
    for matrix in (corpus.counts, *(family.topic_counts for family in model.families.values())):
        matrix.check_format(full_check=True)
        if matrix.shape[1] != len(corpus.vocabulary):
            raise ValueError
    if corpus.fresh.data.dtype != np.float32:  # making the matrix has checked its length
        raise ValueError
    messages = corpus.counts.shape[0]
    bounded = [
        (corpus.positions, results.messages.about["messages"]),
        (corpus.entities, len(corpus.entity_names)),
        (corpus.intervals, len(corpus.starts)),
    ]
    for indices, bound in bounded:
        if indices.shape != (messages,) or indices.dtype != np.int64 or indices.min() < 0 or indices.max() >= bound:
            raise ValueError
    if any(not len(family.message_counts) == len(family.strengths) == messages for family in model.families.values()):
        raise ValueError
    if (np.diff(corpus.intervals) < 0).any() or (np.diff(corpus.counts.indptr) <= 0).any():
        raise ValueError
