"""From an archive to a saved run: the one path that the command line, the dashboard and the API take."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from engine.analysis.events.finder import find_events, story_support
from engine.analysis.events.grades import chance_level
from engine.analysis.events.tables import event_tables, graded, quiet_tables, story_tables
from engine.analysis.events.witnesses import Witnesses
from engine.analysis.terms import TermScorer
from engine.analysis.topics.topic_tables import topic_tables
from engine.archive.messages import Archive
from engine.capsule.decay import decay_weights
from engine.capsule.fitting import CHECKPOINT, fit_capsule
from engine.capsule.needs import Needs, Resources
from engine.capsule.presets import default_topics
from engine.corpus.building import build_corpus
from engine.errors import InputError
from engine.files import read_json, remove_drafts, write_json
from engine.jobs.estimates import needs_of
from engine.jobs.hierarchy_job import check_hierarchy_settings, fit_run_hierarchy, relink_hierarchies
from engine.jobs.live_timeline import LiveTimeline
from engine.jobs.longer_interval import longer_interval
from engine.jobs.reuse import require_same_reading, reuse
from engine.jobs.stopped import reopen_if_stopped, was_stopped
from engine.memory import release_memory
from engine.progress import Progress, ProgressCallback
from engine.runs.folder import RunFolder, require_unused
from engine.runs.formats import (
    load_archive,
    load_corpus,
    load_model,
    load_written_forms,
    load_written_phrases,
    save_corpus,
    save_model,
    save_tables,
    text_batches,
)
from engine.runs.kept_mends import with_latest_mends
from engine.runs.mentioned_days import mentioned_days
from engine.runs.mentioned_names import keep_names
from engine.runs.note_files import load_notes, share_notes
from engine.runs.saved_hierarchy import hierarchy_numbers
from engine.runs.saved_messages import SavedMessages
from engine.runs.schema import FitSummary
from engine.runs.search_index import SearchIndex
from engine.settings import Settings
from engine.threads import serial_blas, thread_pool


@dataclass(frozen=True)
class Watcher:
    """Hears of each iteration, of each step by name, and of what the fit will need once the words are counted."""

    on_progress: ProgressCallback | None = None
    on_step: Callable[[str], object] = field(default=lambda _: None)
    on_counted: Callable[[RunFolder, Needs], object] = field(default=lambda *_: None)
    draws_timeline: bool = False


def fit_archive(
    read: Callable[[], Archive],
    settings: Settings,
    out: Path,
    watcher: Watcher | None = None,
    resources: Resources | None = None,
) -> RunFolder:
    """Fit in this process. The archive is read here, so that its text can leave the memory once it is saved.

    An archive that cannot be fitted leaves no folder behind.
    """
    require_unused(out)
    archive = read()
    if settings.hierarchy:
        check_hierarchy_settings(archive, settings)
    run = RunFolder.create(out, archive, settings)
    del archive
    release_memory()
    return _fit_or_remove(run, watcher, resources)


def refit(
    earlier: RunFolder,
    settings: Settings,
    out: Path,
    watcher: Watcher | None = None,
    resources: Resources | None = None,
) -> RunFolder:
    """Fit a run's messages again as a new run, with its notes, and with whatever of its work is still valid."""
    require_same_reading(earlier, settings)
    source = with_latest_mends(earlier)
    if settings.hierarchy:
        archive = source if isinstance(source, Archive) else load_archive(earlier.stage("read"), text=False)
        check_hierarchy_settings(archive, settings)
        del archive
    run = RunFolder.create(out, source, settings, earlier.notebook, load_notes(earlier))
    share_notes(run)
    if source is earlier:
        reuse(earlier, run)
    del source
    return _fit_or_remove(run, watcher, resources)


def _fit_or_remove(run: RunFolder, watcher: Watcher | None, resources: Resources | None) -> RunFolder:
    try:
        fit_saved(run, watcher, resources)
    except InputError:
        if not run.has("corpus"):
            shutil.rmtree(run.path)
        raise
    return run


def fit_saved(run: RunFolder, watcher: Watcher | None = None, resources: Resources | None = None) -> None:
    """Fit the messages that a run holds, or go on from wherever an earlier attempt was interrupted or stopped."""
    job = run.job("fit")
    watcher = watcher or Watcher()
    resources = resources or Resources()

    def step(name: str) -> None:
        release_memory()
        job.record("running", name)
        watcher.on_step(name)

    def report(progress: Progress) -> bool:
        if progress.iteration == 1:
            step("Learning the routine" if progress.stage == "warm-up" else "Finding the events")
        job.log(progress)
        return bool(watcher.on_progress and watcher.on_progress(progress)) or job.asked_to_stop()

    with job.running(), serial_blas():
        remove_drafts(run.path)
        reopen_if_stopped(run)
        if not run.has("corpus"):
            step("Counting words")
            _count(run)
        if not run.has("capsule"):
            needs = needs_of(run, run.settings)
            watcher.on_counted(run, needs)
            step("Preparing the model (the first fit after installing also compiles it)")
            job.forget_progress()
            # Drawing takes memory for a copy of the model.
            _fit(run, report, resources, draws_timeline=watcher.draws_timeline and not needs.spills(resources))
        stopped = was_stopped(run)
        _clear_workspace(run, keep=CHECKPOINT if stopped else None)
        if not run.has("tables"):
            _write_tables(run, step)
        wanted = run.settings.hierarchy and not stopped and not hierarchy_numbers(run)
        # It is queued before the fit is done, so that no page sees a moment with nothing to come.
        place = run.job("hierarchy").queue() if wanted else None
        job.record("stopped" if stopped else "done")
    try:
        watcher.on_step("Indexing the words for search")
        with suppress(OSError, InputError):  # the first search tries again, and says what is wrong
            SearchIndex(SavedMessages(run)).build()
        watcher.on_step("Indexing the names")
        with suppress(OSError, InputError):
            keep_names(run)
        if place:
            watcher.on_step("Growing the hierarchy")
            fit_run_hierarchy(run, watcher.on_progress)
    finally:
        if place:
            place.release()


def _count(run: RunFolder) -> None:
    settings = run.settings
    read = run.stage("read")
    corpus, left_out = build_corpus(load_archive(read, text=False), settings, text_batches(read))
    topics = settings.topics or default_topics(settings.preset, len(corpus.intervals))
    run.save_settings(replace(settings, interval=corpus.interval, topics=topics))
    with run.writing("corpus") as folder:
        save_corpus(folder, corpus, left_out)
    del corpus
    mentioned_days(run)


def _fit(run: RunFolder, report: ProgressCallback, resources: Resources, *, draws_timeline: bool) -> None:
    run.workspace.mkdir(exist_ok=True)
    corpus = load_corpus(run.stage("corpus"))
    settings = run.settings
    timeline = LiveTimeline(run.job("fit"), corpus) if draws_timeline else None
    if timeline:
        timeline.draw(0, decay_weights(settings.decay, settings.tau, len(corpus.starts)))
    fit = fit_capsule(
        corpus,
        settings,
        report,
        resources=resources,
        workspace=run.workspace,
        warm_up=run.warm_up,
        on_model=timeline.draw_if_due if timeline else None,
    )
    with run.writing("capsule") as folder:
        save_model(folder, fit.model)
        write_json(folder / "ending.json", fit.ending)


def _clear_workspace(run: RunFolder, keep: str | None) -> None:
    with suppress(OSError):
        for path in run.workspace.iterdir():
            if path.name != keep:
                path.unlink()
        run.workspace.rmdir()


def _describe_words(run: RunFolder) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """Give the topics' tables, and the phrases as the archive writes them."""
    corpus = load_corpus(run.stage("corpus"))
    tables = topic_tables(corpus, load_model(run.stage("capsule")))
    tables["terms"]["written"] = load_written_forms(run.stage("read"), corpus.vocabulary)
    return tables, load_written_phrases(run.stage("read"), corpus)


def _write_tables(run: RunFolder, step: Callable[[str], object]) -> None:
    corpus = load_corpus(run.stage("corpus"))
    model = load_model(run.stage("capsule"))
    witnesses = Witnesses(corpus)
    threads = run.settings.threads
    step("Comparing with shuffled dates")
    chance = chance_level(witnesses, model.decay, threads)
    step("Sorting the events into stories")
    with thread_pool(threads) as pool:  # each of the two keeps only one core busy
        described = pool.submit(_describe_words, run)
        found = pool.submit(find_events, witnesses, model.decay, model, chance).result()
    topics, written_phrases = described.result()
    step("Naming the events")
    scorer = TermScorer(corpus)
    tables = event_tables(found, scorer, model) | story_tables(found, scorer) | topics
    step("Looking for quiet episodes")
    tables |= quiet_tables(found, scorer, threads)
    step("Grading the stories")
    stopped = was_stopped(run)
    # A grade speaks for a finished fit. After one iteration nearly every spike would be firm.
    support = None if stopped else story_support(found, threads)
    for name in ("stories", "episodes"):
        tables[name] = graded(tables[name], found, support)
    longer = None
    if not stopped and not tables["episodes"]["stands_out"].any():
        step("Trying longer intervals")
        days = SavedMessages(run).days[corpus.positions]
        longer = longer_interval(corpus, days, run.settings)
    words = corpus.lengths.sum()
    summary: FitSummary = {
        "ending": read_json(run.stage("capsule") / "ending.json"),
        "chance": found.levels.chance,
        "ordinary": found.levels.ordinary,
        "longer_interval": longer,
        "messages": len(corpus.intervals),
        "terms": len(corpus.vocabulary),
        "languages": corpus.languages,
        "written_phrases": written_phrases,
        "senders": len(corpus.entity_names) if corpus.has_senders else 0,
        "word_shares": {
            name: float(family.message_counts.sum(dtype=float) / words) for name, family in model.families.items()
        },
    }
    relink_hierarchies(run, corpus, model, tables)
    with run.writing("tables") as folder:
        save_tables(folder, tables)
        write_json(folder / "summary.json", summary)
