"""What the tables and summaries of earlier formats lack. Whatever they do hold stays as it was fitted."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.topics.topic_tables import with_common
from engine.corpus.common_language import CommonLanguage
from engine.errors import Remark
from engine.runs.folder import RunFolder
from engine.runs.formats import load_corpus, load_written_forms
from engine.runs.results import Results
from engine.runs.saved_hierarchy import SavedHierarchy, saved_hierarchies
from engine.runs.schema import EXPORTED_COLUMNS

# Files by their paths in the run, each with its new content: a table, or an object for JSON.
Files = Iterator[tuple[str, pd.DataFrame | dict[str, Any]]]


def migrated_files(run: RunFolder) -> Files:
    yield from _archive(run)
    if run.has("tables"):
        yield from _events(run)
        yield from _topics(run)
    for tree in saved_hierarchies(run):
        yield from _hierarchy(tree)


def _archive(run: RunFolder) -> Files:
    about = {"day_first": {}, "mends": [], "unapplied_mends": {}, "split_ids": []} | run.json("read", "archive")
    for number, remark in enumerate(about["remarks"]):
        if isinstance(remark, str):  # format 1 kept one text, with the command's options in brackets
            about["remarks"][number] = vars(Remark(re.sub(r" \(--[^()]*\)", "", remark)))
    yield "read/archive.json", about


def _events(run: RunFolder) -> Files:
    """Format 1 graded nothing, and a story lay within one interval."""
    summary = run.json("tables", "summary")
    yield "tables/summary.json", {"ordinary": 0.0, "longer_interval": None, "written_phrases": {}} | summary

    for name in ("stories", "episodes"):
        table = run.table("tables", name)
        if "last_interval" not in table:
            table["last_interval"] = table["interval"]
        if "grade" not in table:
            yield f"tables/{name}.parquet", table.assign(support=np.nan, grade="").astype({"grade": "str"})

    quiet = run.table("tables", "quiet_episodes")
    if "stands_out" not in quiet:
        yield "tables/quiet_episodes.parquet", quiet.assign(stands_out=pd.NA).astype({"stands_out": "boolean"})


def _topics(run: RunFolder) -> Files:
    terms = run.table("tables", "terms")
    if "written" not in terms:
        yield "tables/terms.parquet", terms.assign(written=load_written_forms(run.stage("read"), terms["term"]))

    topics = run.table("tables", "topics")
    if "common" not in topics:
        results = Results(run)
        yield "tables/topics.parquet", with_common(topics, results.corpus, results.model)


def _hierarchy(tree: SavedHierarchy) -> Files:
    folder = f"hierarchy/{tree.number}"
    if not (tree.folder / "effects.parquet").exists():
        yield f"{folder}/effects.parquet", pd.DataFrame(columns=EXPORTED_COLUMNS["effects"])

    topics = tree.table("hierarchy")
    if "common" not in topics:
        corpus = load_corpus(tree.run.stage("corpus"))
        shares, terms = tree.arrays("document_topics", "topic_terms").values()
        words = shares * corpus.lengths[:, None]
        common = CommonLanguage(corpus.counts, corpus.fresh_counts).among(sparse.csr_array(terms.T), words, len(topics))
        yield f"{folder}/hierarchy.parquet", topics.assign(common=common[topics["column"]])
