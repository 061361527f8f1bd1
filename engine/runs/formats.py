"""How an archive, a corpus and a model are laid out in a stage's folder (docs/saved-runs.md)."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import sparse

from engine.archive.mending.mends import Mend
from engine.archive.messages import APPARATUS, EDITORS_NOTES, FIELDS, MARKED_NAMES, ORIGINAL_TEXT, Archive, Mending
from engine.capsule.model import CapsuleModel, FittedFamily
from engine.corpus.capitals import written_forms, written_phrases
from engine.corpus.corpus import Corpus
from engine.errors import Remark, Remedy
from engine.files import read_json, write_json
from engine.memory import mapped_array
from engine.runs.schema import METADATA_PREFIX, ArchiveSummary

# A message is fetched by reading its row group alone.
GROUP_ROWS = 256
_BATCH_CHARACTERS = 6_000_000
# Each mapped array keeps a file open, and macOS allows a program 256 of those.
MAPPED_BYTES = 16 * 1024**2
_MATRIX_ARRAYS = ("data", "indices", "indptr")
_CORPUS_ARRAYS = ("positions", "entities", "intervals")
_FAMILY_ARRAYS = ("message_counts", "strengths", "rates")


def save_archive(folder: Path, archive: Archive) -> None:
    messages = archive.messages.join(archive.metadata.add_prefix(METADATA_PREFIX))
    messages.to_parquet(
        folder / "messages.parquet",
        index=False,
        row_group_size=GROUP_ROWS,
        compression="zstd",
        write_statistics=False,
        use_dictionary=False,
    )
    archive.left_out.to_parquet(folder / "left_out.parquet", index=False)
    if archive.counts is not None:
        _save_matrix(folder, "counts", archive.counts)
    mending = archive.mending
    about = ArchiveSummary(
        name=archive.name,
        messages=len(messages),
        characters=int(messages["text"].str.len().sum()),
        columns=archive.columns,
        categories=_categories(messages.drop(columns=[METADATA_PREFIX + name for name in APPARATUS], errors="ignore")),
        remarks=[vars(remark) for remark in archive.remarks],
        checksums=archive.checksums,
        vocabulary=archive.vocabulary,
        parts=archive.parts,
        day_first=archive.day_first,
        mends=[mend.as_json() for mend in mending.mends] if mending else [],
        unapplied_mends=mending.unapplied if mending else {},
        split_ids=mending.new_ids if mending else [],
    )
    if mending:
        as_read = mending.messages.join(mending.metadata.add_prefix(METADATA_PREFIX))
        as_read.to_parquet(folder / "unmended.parquet", index=False)
    write_json(folder / "archive.json", about)


def _categories(messages: pd.DataFrame) -> list[str]:
    def recurs(column: pd.Series) -> bool:
        sample = column.iloc[:: max(1, len(column) // 20_000)]
        return sample.str.len().mean() < 200 and 1 < sample.nunique() <= max(len(sample) / 2, 2)

    parties = [name for name in ("author", "recipient") if messages[name].nunique() > 1]
    return parties + [name for name in messages if name.startswith(METADATA_PREFIX) and recurs(messages[name])]


def load_archive_summary(folder: Path) -> ArchiveSummary:
    return read_json(folder / "archive.json")


def load_archive(folder: Path, *, text: bool = True) -> Archive:
    """Without `text`, the subjects and the texts stay on disk and are blank here."""
    about = load_archive_summary(folder)
    path = folder / "messages.parquet"
    long_columns = [
        "subject",
        "text",
        *(METADATA_PREFIX + name for name in (ORIGINAL_TEXT, EDITORS_NOTES, MARKED_NAMES)),
    ]
    unread = [] if text else long_columns
    table = pd.read_parquet(path, columns=[name for name in pq.read_schema(path).names if name not in unread])
    if not text:
        table = table.assign(subject="", text="")
    messages, metadata = _messages_and_metadata(table)
    vocabulary = about["vocabulary"]
    return Archive(
        about["name"],
        messages,
        metadata,
        pd.read_parquet(folder / "left_out.parquet"),
        about["columns"],
        load_remarks(about),
        about["checksums"],
        None if vocabulary is None else _load_matrix(folder, "counts", len(vocabulary)),
        vocabulary,
        about["parts"],
        about["day_first"],
        mending=_load_mending(folder, about) if text and about["mends"] else None,
    )


def _messages_and_metadata(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return table[FIELDS], table.drop(columns=FIELDS).rename(columns=lambda name: name.removeprefix(METADATA_PREFIX))


def _load_mending(folder: Path, about: ArchiveSummary) -> Mending:
    mends = tuple(map(Mend.from_json, about["mends"]))
    as_read = _messages_and_metadata(pd.read_parquet(folder / "unmended.parquet"))
    return Mending(mends, about["unapplied_mends"], about["split_ids"], *as_read)


def load_remarks(about: ArchiveSummary) -> list[Remark]:
    return [
        Remark(saved["cause"], *map(Remedy._make, saved["remedies"]), kind=saved["kind"]) for saved in about["remarks"]
    ]


def text_batches(folder: Path, columns: Sequence[str] = ("subject", "text")) -> Iterator[pd.DataFrame]:
    """Subjects and texts, or other columns, a few megabytes at a time, indexed by position."""
    about = load_archive_summary(folder)
    first = 0
    size = int(np.clip(_BATCH_CHARACTERS * about["messages"] // max(about["characters"], 1), 1, 50_000))
    with pq.ParquetFile(folder / "messages.parquet", pre_buffer=False) as file:
        for batch in file.iter_batches(size, columns=list(columns)):
            yield batch.to_pandas().set_axis(range(first, first + len(batch)))
            first += len(batch)


def load_written_forms(folder: Path, vocabulary: Sequence[str]) -> list[str]:
    return written_forms((batch["text"] for batch in text_batches(folder)), vocabulary)


def load_written_phrases(folder: Path, corpus: Corpus) -> dict[str, str]:
    phrases = [phrase for phrase, _ in corpus.phrases.values()]
    return written_phrases((batch["text"] for batch in text_batches(folder)), phrases)


def load_messages_at(file: pq.ParquetFile, positions: Sequence[int]) -> pd.DataFrame:
    """These rows of messages.parquet, in this order, indexed by position."""
    groups, rows = np.divmod(np.asarray(positions, np.int64), GROUP_ROWS)
    needed, places = np.unique(groups, return_inverse=True)
    table = file.read_row_groups(needed.tolist() or [0]).take(places * GROUP_ROWS + rows)
    return table.to_pandas().set_axis(list(positions))


def save_corpus(folder: Path, corpus: Corpus, left_out: pd.DataFrame) -> None:
    _save_matrix(folder, "counts", corpus.counts)
    for name in _CORPUS_ARRAYS:
        np.save(folder / f"{name}.npy", getattr(corpus, name))
    if corpus.fresh_counts is not None:
        np.save(folder / "fresh_counts.npy", corpus.fresh_counts)
    labels = ("vocabulary", "entity_names", "starts", "interval", "languages", "phrases")
    write_json(folder / "labels.json", {name: getattr(corpus, name) for name in labels})
    left_out.to_parquet(folder / "left_out.parquet", index=False)


def load_corpus(folder: Path) -> Corpus:
    labels = read_json(folder / "labels.json")
    arrays = {name: _load_array(folder, name) for name in _CORPUS_ARRAYS}
    if (folder / "fresh_counts.npy").exists():
        arrays["fresh_counts"] = _load_array(folder, "fresh_counts")
    return Corpus(_load_matrix(folder, "counts", len(labels["vocabulary"])), **arrays, **labels)


def save_model(folder: Path, model: CapsuleModel) -> None:
    for name, family in model.families.items():
        _save_matrix(folder, f"{name}.topics", family.topic_counts)
        for part in _FAMILY_ARRAYS:
            np.save(folder / f"{name}.{part}.npy", getattr(family, part))
    priors = {name: {"concentration": f.concentration, "shape": f.shape} for name, f in model.families.items()}
    terms = model.general.topic_counts.shape[1]
    write_json(folder / "model.json", {"terms": terms, "decay": model.decay.tolist(), "priors": priors})


def load_model(folder: Path) -> CapsuleModel:
    about = read_json(folder / "model.json")

    def family(name: str) -> FittedFamily:
        arrays = {part: _load_array(folder, f"{name}.{part}") for part in _FAMILY_ARRAYS}
        return FittedFamily(_load_matrix(folder, f"{name}.topics", about["terms"]), **about["priors"][name], **arrays)

    return CapsuleModel(family("general"), family("entity"), family("event"), np.array(about["decay"]))


def _load_array(folder: Path, name: str) -> Any:
    """A large one stays on disk, where only the parts that are used are read."""
    path = folder / f"{name}.npy"
    return mapped_array(path) if path.stat().st_size > MAPPED_BYTES else np.load(path)


def _save_matrix(folder: Path, name: str, matrix: sparse.csr_array) -> None:
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    for part in _MATRIX_ARRAYS:
        np.save(folder / f"{name}.{part}.npy", getattr(matrix, part))


def _load_matrix(folder: Path, name: str, columns: int) -> sparse.csr_array:
    parts = tuple(_load_array(folder, f"{name}.{part}") for part in _MATRIX_ARRAYS)
    matrix = sparse.csr_array(parts, (len(parts[-1]) - 1, columns))
    matrix.has_sorted_indices = True
    return matrix


def save_tables(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        table.to_parquet(folder / f"{name}.parquet", index=False)
