"""The job that fits a run's hierarchy."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.topics.hierarchy_links import link_tables, with_capsule_links
from engine.analysis.topics.hierarchy_tables import tree_tables
from engine.archive.messages import Archive
from engine.capsule.model import CapsuleModel
from engine.corpus.corpus import Corpus
from engine.corpus.covariates import Covariates, choose_covariates
from engine.corpus.perspective import Perspective, choose_perspective
from engine.files import atomic, move, read_json, write_json
from engine.progress import Progress, ProgressCallback
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive, save_tables
from engine.runs.results import Results
from engine.runs.saved_hierarchy import choose_hierarchy, hierarchy_numbers, saved_hierarchies
from engine.runs.schema import HierarchySummary
from engine.settings import Settings
from engine.sprite.hierarchy import default_sizes, fit_hierarchy

_LINKED_TABLES = ("topics", "episodes", "story_messages")


def check_hierarchy_settings(archive: Archive, settings: Settings) -> tuple[Perspective | None, Covariates | None]:
    """Give the perspective and the covariates, or refuse them. It is cheap, so it is asked before any fit."""
    given = (archive.messages, archive.metadata, archive.columns, settings)
    return choose_perspective(*given), choose_covariates(*given)


def save_hierarchy_settings(run: RunFolder, settings: Settings) -> None:
    """Check the settings of the next hierarchy, and leave them for its job.

    They are not the run's own until that tree is finished, so no refit inherits those of one that was stopped.
    """
    check_hierarchy_settings(load_archive(run.stage("read"), text=False), settings)
    run.job("hierarchy").leave("settings", asdict(settings))


def made_with(settings: Settings, messages: int) -> Settings:
    """The settings as a hierarchy of so many messages records them, with its sizes worked out."""
    topics, parents = default_sizes(messages, settings)
    return replace(settings, hierarchy_topics=topics, parents=parents)


def fit_run_hierarchy(run: RunFolder, on_progress: ProgressCallback | None = None) -> None:
    """Fit a hierarchy, with the settings last asked for, beside a Capsule fit that is left as it is."""
    results = Results(run)
    job = run.job("hierarchy")
    asked = job.find("settings")
    settings = Settings(**asked) if asked else run.settings

    def report(progress: Progress) -> bool:
        job.log(progress)
        return bool(on_progress and on_progress(progress)) or job.asked_to_stop()

    with job.running():
        job.forget_progress()
        corpus = results.corpus
        perspective, covariates = _features(run, corpus, settings)
        job.record("running", "Growing the hierarchy")
        hierarchy = fit_hierarchy(corpus.counts, perspective, settings, report, covariates, corpus.fresh_counts)
        arrays: dict[str, Any] = {"document_topics": hierarchy.shares, "topic_terms": hierarchy.fit.topic_terms}
        arrays |= {name: part.value for name, part in hierarchy.fit.structure.named.items()}
        tables = tree_tables(hierarchy, corpus.vocabulary, corpus.phrases, perspective.poles if perspective else None)
        tables |= link_tables(tables["hierarchy"], hierarchy, corpus)
        capsule_tables: dict[str, pd.DataFrame] = {name: results.table(name) for name in _LINKED_TABLES}
        tables["hierarchy"] = with_capsule_links(tables["hierarchy"], arrays, corpus, results.model, capsule_tables)
        tables["progress"] = pd.DataFrame(job.progress())

        leans = perspective if hierarchy.parameter("lean") is not None else None
        summary: HierarchySummary = {
            "settings": asdict(made_with(settings, len(corpus.intervals))),
            "stopped": hierarchy.fit.stopped,
            "learned_from": hierarchy.learned_from,
            "has_tree": hierarchy.parameter("parents") is not None,
            "poles": leans.poles if leans else None,
            "remark": leans.remark if leans else "",
        }
        with atomic(_next_folder(run)) as folder:
            folder.mkdir()
            save_tables(folder, tables)
            np.savez(folder / "model.npz", **arrays)
            write_json(folder / "summary.json", summary)
        if not hierarchy.fit.stopped:
            choose_hierarchy(run, None)
        job.record("stopped" if hierarchy.fit.stopped else "done")


def relink_hierarchies(run: RunFolder, corpus: Corpus, model: CapsuleModel, tables: dict[str, pd.DataFrame]) -> None:
    """Tie to a new fit's topics and episodes the trees that were handed on by another run, or grown before a stop."""
    if run.handed_hierarchy.exists():
        summary = run.handed_hierarchy / "summary.json"
        settings = made_with(run.settings, len(corpus.intervals))
        write_json(summary, read_json(summary) | {"settings": asdict(settings)})
        move(run.handed_hierarchy, _next_folder(run))
    for tree in saved_hierarchies(run):
        arrays = tree.arrays("document_topics", "topic_terms")
        topics = with_capsule_links(tree.table("hierarchy"), arrays, corpus, model, tables)
        with atomic(tree.folder / "hierarchy.parquet") as draft:
            topics.to_parquet(draft, index=False)


def _features(run: RunFolder, corpus: Corpus, settings: Settings) -> tuple[Perspective | None, Covariates | None]:
    """Give the perspective and the covariates, with a value for each of the corpus's messages."""
    perspective, covariates = check_hierarchy_settings(load_archive(run.stage("read"), text=False), settings)
    if perspective:
        perspective = perspective._replace(values=perspective.values[corpus.positions])
    if covariates:
        covariates = covariates._replace(values=covariates.values[corpus.positions])
    return perspective, covariates


def _next_folder(run: RunFolder) -> Path:
    run.stage("hierarchy").mkdir(exist_ok=True)
    return run.stage("hierarchy") / str(max(hierarchy_numbers(run), default=0) + 1)
