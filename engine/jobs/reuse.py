"""Hand a new run whatever an earlier run of the same messages worked out, if its settings would give the same."""

import shutil
from contextlib import suppress
from dataclasses import replace

from engine.capsule.presets import default_topics
from engine.corpus.building import default_interval
from engine.errors import InputError
from engine.files import atomic, copy_folder
from engine.jobs.hierarchy_job import made_with
from engine.runs.folder import RunFolder
from engine.runs.results import Results
from engine.runs.saved_hierarchy import SavedHierarchy, saved_hierarchies, shown_hierarchy
from engine.settings import COUNTING, HIERARCHY, READING, WARM_UP, Settings


def require_same_reading(earlier: RunFolder, settings: Settings) -> None:
    if changed := settings.differences(earlier.settings, READING):
        raise InputError(
            f"A refit uses the messages as {earlier.path} read them, so it cannot change the "
            f"{changed[0].replace('_', ' ')}. Fit the files again."
        )


def reuse(earlier: RunFolder, run: RunFolder) -> None:
    """Copy the counts, the warm-up and the hierarchy to a run that has only its messages."""
    if (results := _made_as_now(earlier)) is None:
        return
    settings = run.settings
    if settings.interval is None and results.settings.interval:
        settings = replace(settings, interval=default_interval(results.messages.columns("day", "precision"), settings))
    if settings.differences(results.settings, COUNTING):
        return
    settings = replace(settings, topics=settings.topics or default_topics(settings.preset, results.summary["messages"]))
    run.save_settings(settings)
    with atomic(run.stage("corpus")) as draft:
        copy_folder(earlier.stage("corpus"), draft, hidden=False)  # the names may be being written
    if earlier.warm_up.exists() and not settings.differences(results.settings, WARM_UP):
        with atomic(run.warm_up) as draft:
            shutil.copyfile(earlier.warm_up, draft)
    if settings.hierarchy and (tree := _same_hierarchy(earlier, made_with(settings, results.summary["messages"]))):
        with atomic(run.handed_hierarchy) as draft:
            copy_folder(tree.folder, draft)


def _same_hierarchy(run: RunFolder, settings: Settings) -> SavedHierarchy | None:
    with suppress(InputError):
        # The one that is shown comes first, since the reader's names are on it.
        for tree in filter(None, [shown_hierarchy(run), *saved_hierarchies(run)]):
            if not tree.summary["stopped"] and not settings.differences(tree.settings, HIERARCHY):
                tree.require_whole()
                return tree
    return None


def _made_as_now(run: RunFolder) -> Results | None:
    """Another version may have counted otherwise, and a damaged run is no help."""
    try:
        results = Results(run)
        _ = results.corpus, results.messages.left_out()
    except InputError:
        return None
    return None if run.is_of_another_version else results
