"""The job that fits a run's hierarchy."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.topics.hierarchy_links import link_tables, with_capsule_links
from engine.analysis.topics.hierarchy_tables import tree_tables
from engine.archive.messages import Archive
from engine.corpus.corpus import Corpus
from engine.corpus.covariates import Covariates, choose_covariates
from engine.corpus.perspective import Perspective, choose_perspective
from engine.files import atomic, copy_folder, read_json, write_json
from engine.progress import Progress, ProgressCallback
from engine.runs.folder import RunFolder
from engine.runs.formats import load_archive, load_corpus, load_model, save_tables
from engine.runs.results import Results
from engine.runs.saved_hierarchy import choose_hierarchy, hierarchy_numbers
from engine.runs.schema import HierarchySummary, TableName
from engine.settings import Settings
from engine.sprite.hierarchy import default_sizes, fit_hierarchy


def perspective_of(archive: Archive, settings: Settings) -> Perspective | None:
    return choose_perspective(archive.messages, archive.metadata, archive.columns, settings)


def covariates_of(archive: Archive, settings: Settings) -> Covariates | None:
    return choose_covariates(archive.messages, archive.metadata, archive.columns, settings)


def check_hierarchy_settings(archive: Archive, settings: Settings) -> None:
    """Refuse a perspective or a covariate that cannot serve. It is cheap, so it is asked before any fit."""
    perspective_of(archive, settings)
    covariates_of(archive, settings)


def save_hierarchy_settings(run: RunFolder, settings: Settings) -> None:
    """Check the settings of the next hierarchy against the archive, and keep them for its job."""
    check_hierarchy_settings(load_archive(run.stage("read"), text=False), settings)
    run.save_settings(settings)


def made_with(settings: Settings, messages: int) -> Settings:
    """The settings as a hierarchy of so many messages records them, with its sizes worked out."""
    topics, parents = default_sizes(messages, settings)
    return replace(settings, hierarchy_topics=topics, parents=parents)


def fit_run_hierarchy(run: RunFolder, on_progress: ProgressCallback | None = None) -> None:
    """Fit a hierarchy, with the settings saved in the run, beside a Capsule fit that is left as it is."""
    results, job = Results(run), run.job("hierarchy")
    steps: list[Progress] = []

    def report(progress: Progress) -> bool:
        job.log(progress)
        steps.append(progress)
        return bool(on_progress and on_progress(progress)) or job.asked_to_stop()

    with job.running():
        job.forget_progress()
        settings, corpus = run.settings, load_corpus(run.stage("corpus"))
        archive = load_archive(run.stage("read"), text=False)
        perspective, covariates = perspective_of(archive, settings), covariates_of(archive, settings)
        del archive
        if covariates:
            covariates = covariates._replace(values=covariates.values[corpus.positions])
        if perspective:
            perspective = perspective._replace(values=perspective.values[corpus.positions])
        job.record("running", "Growing the hierarchy")
        hierarchy = fit_hierarchy(corpus.counts, perspective, settings, report, covariates, corpus.fresh_counts)
        arrays: dict[str, Any] = {"document_topics": hierarchy.shares, "topic_terms": hierarchy.fit.topic_terms}
        arrays |= {name: part.value for name, part in hierarchy.fit.structure.named.items()}
        tables = tree_tables(hierarchy, corpus.vocabulary, corpus.phrases, perspective.poles if perspective else None)
        tables |= link_tables(tables["hierarchy"], hierarchy, corpus)
        tables["hierarchy"] = _linked(tables["hierarchy"], arrays, corpus, results)
        tables["progress"] = pd.DataFrame(steps)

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


def adopt_hierarchy(run: RunFolder) -> None:
    """Tie the hierarchy that an earlier run handed on to this run's own topics and episodes."""
    handed, corpus = run.handed_hierarchy, load_corpus(run.stage("corpus"))
    with np.load(handed / "model.npz") as saved:
        topics = _linked(pd.read_parquet(handed / "hierarchy.parquet"), dict(saved), corpus, Results(run))
    settings = asdict(made_with(run.settings, len(corpus.intervals)))
    with atomic(_next_folder(run)) as folder:
        copy_folder(handed, folder)
        save_tables(folder, {"hierarchy": topics})
        write_json(folder / "summary.json", read_json(handed / "summary.json") | {"settings": settings})


def _linked(topics: pd.DataFrame, arrays: dict[str, np.ndarray], corpus: Corpus, results: Results) -> pd.DataFrame:
    names: tuple[TableName, ...] = ("topics", "episodes", "story_messages")
    capsule: dict[str, pd.DataFrame] = {name: results.table(name) for name in names}
    return with_capsule_links(topics, arrays, corpus, load_model(results.run.stage("capsule")), capsule)


def _next_folder(run: RunFolder) -> Path:
    run.stage("hierarchy").mkdir(exist_ok=True)
    return run.stage("hierarchy") / str(max(hierarchy_numbers(run), default=0) + 1)
