"""What the tables and summaries of earlier formats lack. Whatever they do hold stays as it was fitted."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.topics.topic_tables import with_common
from engine.corpus.common_language import CommonLanguage
from engine.errors import Remark
from engine.files import read_json
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus, load_model, load_written_forms
from engine.runs.saved_hierarchy import SavedHierarchy, saved_hierarchies

# Files by their paths, each with its new content: a table, or an object for JSON.
Files = Iterator[tuple[Path, pd.DataFrame | dict[str, Any]]]


def migrated_files(run: RunFolder) -> Files:
    yield from _archive(run)
    if run.has("tables"):
        yield from _events(run)
        yield from _topics(run)
    for tree in saved_hierarchies(run):
        yield from _hierarchy(tree)


def _archive(run: RunFolder) -> Files:
    path = run.stage("read") / "archive.json"
    about = {"day_first": {}, "mends": [], "unapplied_mends": {}, "split_ids": []} | read_json(path)
    for number, remark in enumerate(about["remarks"]):
        if isinstance(remark, str):  # format 1 kept one text, with the command's options in brackets
            about["remarks"][number] = vars(Remark(re.sub(r" \(--[^()]*\)", "", remark)))
    yield path, about


def _events(run: RunFolder) -> Files:
    """Format 1 graded nothing, and a story lay within one interval."""
    folder = run.stage("tables")
    summary = read_json(folder / "summary.json")
    yield folder / "summary.json", {"ordinary": 0.0, "longer_interval": None, "written_phrases": {}} | summary

    for path in (folder / "stories.parquet", folder / "episodes.parquet"):
        table = pd.read_parquet(path)
        if "last_interval" not in table:
            table["last_interval"] = table["interval"]
        if "grade" not in table:
            yield path, table.assign(support=np.nan, grade=pd.array([""] * len(table), "str"))

    quiet = pd.read_parquet(path := folder / "quiet_episodes.parquet")
    if "stands_out" not in quiet:
        yield path, quiet.assign(stands_out=pd.array([pd.NA] * len(quiet), "boolean"))


def _topics(run: RunFolder) -> Files:
    terms = pd.read_parquet(path := run.stage("tables") / "terms.parquet")
    if "written" not in terms:
        yield path, terms.assign(written=load_written_forms(run.stage("read"), terms["term"]))

    topics = pd.read_parquet(path := run.stage("tables") / "topics.parquet")
    if "common" not in topics:
        yield path, with_common(topics, load_corpus(run.stage("corpus")), load_model(run.stage("capsule")))


def _hierarchy(tree: SavedHierarchy) -> Files:
    if not (path := tree.folder / "effects.parquet").exists():
        yield path, pd.DataFrame(columns=["topic", "column", "value", "ratio"])

    topics = tree.table("hierarchy")
    if "common" not in topics:
        corpus = load_corpus(tree.run.stage("corpus"))
        shares, terms = tree.arrays("document_topics", "topic_terms").values()
        words = shares * corpus.lengths[:, None]
        common = CommonLanguage(corpus.counts, corpus.fresh_counts).among(sparse.csr_array(terms.T), words, len(topics))
        yield tree.folder / "hierarchy.parquet", topics.assign(common=common[topics["column"]])
