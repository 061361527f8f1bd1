"""What the `capsule` command shows in a terminal. Reports go to standard error."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from rich import progress as bars
from rich.console import Console

from dashboard.wording import (
    ENDINGS,
    describe_hierarchy,
    describe_needs,
    headline,
    nothing_stands_out,
    plural,
    time_left,
)
from engine.archive import DATE_REASON, DOUBT, EDITORS_NOTES, Archive, OnDownload, doubts_of, place_of, with_dates
from engine.errors import Remark
from engine.jobs import Needs, Resources, RunFolder, Watcher
from engine.progress import Progress
from engine.workbench import Preview, Workbench

_LISTED_BY_FIT = 20
_PRINTED_FIELDS = ["id", "date", "author", "recipient", "subject", "text"]
_PRINTED_APPARATUS = {DATE_REASON: "how_dated", DOUBT: "doubt", EDITORS_NOTES: "editors_notes"}


def say(text: str) -> None:
    print(text, file=sys.stderr)


def print_messages(archive: Archive, *, undated_rows: bool) -> None:
    """Print JSON Lines. A plain table's undated row is as often a total or a remark as a message, so it is optional."""
    messages = with_dates(archive.messages)
    apparatus = archive.metadata.filter(list(_PRINTED_APPARATUS)).rename(columns=_PRINTED_APPARATUS)
    skipped = (messages["date"] == "") & messages["file"].isin(archive.tabular_files) & (not undated_rows)
    for message in messages[_PRINTED_FIELDS].join(apparatus)[~skipped].to_dict("records"):
        shown = {name: value or None for name, value in message.items() if value or name in _PRINTED_FIELDS}
        print(json.dumps(shown, ensure_ascii=False))
    if skipped.any():
        say(f"Undated rows of a table ({skipped.sum():,}) are printed only with --undated. A fit keeps them.")


def report_reading(name: str, messages: int, columns: dict[str, str], remarks: list[Remark]) -> None:
    roles = ", ".join(f"{role} = “{column}”" for role, column in columns.items())
    say(f"Read {plural(messages, 'message')} from {name}" + (f" ({roles})." if roles else "."))
    for remark in remarks:
        say(remark)


def report_doubts(archive: Archive) -> None:
    if doubts := doubts_of(archive):
        say(f"{plural(len(doubts), 'doubt')}, the most harmful first. The dashboard's Archive page can mend them:")
    places = archive.messages[["file", "row"]].iloc[[doubt.position for doubt in doubts]]
    for doubt, (file, row) in zip(doubts, places.itertuples(index=False), strict=True):
        reach = f" Other messages that it may affect: {doubt.messages - 1:,}." if doubt.messages > 1 else ""
        say(f"  {place_of(file, row)}: {' '.join(doubt.why.split())}{reach}")


def report_left_out(left_out: pd.DataFrame, most: int | None = None) -> None:
    if len(left_out):
        say(f"Left out {plural(len(left_out), 'row')}:")
    for file, row, reason in left_out[["file", "row", "reason"]].iloc[:most].itertuples(index=False):
        say(f"  {place_of(file, row)}: {' '.join(reason.split())}")
    if most is not None and len(left_out) > most:
        say("  … `capsule export` lists them all in left_out.csv.")


def report_fit(out: Path) -> None:
    bench = Workbench.open(RunFolder(out))
    report_left_out(bench.left_out(), _LISTED_BY_FIT)
    if not bench.summary["senders"]:
        say("There are no senders to tell apart, so the fit has no entity topics.")
    say(f"{ENDINGS[bench.summary['ending']]} Saved the run in {out}.")
    print_episodes(bench, 10)
    print_hierarchy(bench)


def report_hierarchy(run: RunFolder) -> None:
    bench = Workbench.open(run)
    if run.job("hierarchy").status().state == "stopped" and bench.tree and not bench.tree.summary["stopped"]:
        say("The fit was stopped, so the run keeps its finished hierarchy.")
    print_hierarchy(bench)


def print_hierarchy(bench: Workbench) -> None:
    if tree := bench.tree:
        say(describe_hierarchy(tree.summary, bench.summary["messages"]))
        for parent in tree.branches if tree.summary["has_tree"] else []:
            print(f"Parent {parent.parent}: {headline(parent.terms, 8)}")
        if tree.common:
            print(f"Common language: {'; '.join(headline(topic.terms, 3) for topic in tree.common)}")
        for side in tree.sides:
            print(f"Side {side.side}: {headline(side.terms, 8)}")


def print_episodes(bench: Workbench, most: int | None = None) -> None:
    if not bench.standing_episodes:
        print(nothing_stands_out(bench))
    for episode in bench.standing_episodes[:most]:
        trust = [episode.grade, "" if episode.holds is None else f"holds in {episode.holds} of {episode.fits} fits"]
        remarks = "".join(f"  ({remark})" for remark in trust if remark)
        print(f"{episode.episode:3}. {episode.peak}  {headline(episode.terms, 6)}{remarks}")


def _bar(last_column: str | bars.ProgressColumn) -> bars.Progress:
    console = Console(stderr=True)
    columns = ("{task.description}", bars.BarColumn(), last_column)
    return bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def download_bar() -> Iterator[OnDownload]:
    with _bar(bars.DownloadColumn()) as bar:
        task = bar.add_task("Connecting", total=None)
        yield lambda volume, received, size: bar.update(task, description=volume, completed=received, total=size)


@contextmanager
def watching(resources: Resources) -> Iterator[Watcher]:
    """Show a fit's progress. The first Ctrl-C asks the fit to stop, and a second abandons it."""
    seconds = 0.0  # spent on the stage in hand
    stopping = False

    def on_step(name: str) -> None:
        bar.update(task, description=name, note="")

    def on_progress(progress: Progress) -> bool:
        nonlocal seconds
        seconds = progress.seconds + (seconds if progress.iteration > 1 else 0)
        note = f"iteration {progress.iteration}, fit quality {progress.objective:,.0f}"
        if progress.seconds_left is not None:
            note += f", {time_left(progress.seconds_left)}"
            bar.update(task, completed=seconds, total=seconds + progress.seconds_left)
        bar.update(task, note=note)
        return stopping

    def on_counted(run: RunFolder, needs: Needs) -> None:
        """A refusal is the only thing said, so this waits until the archive is known to be fittable."""
        preview = Preview.of_run(run)
        report_reading(run.name, len(preview.dated), preview.columns, preview.remarks)
        say(describe_needs(needs, resources))

    def on_interrupt(*_: object) -> None:
        nonlocal stopping
        if stopping or not seconds:  # before the first iteration there is nothing to keep
            raise KeyboardInterrupt
        stopping = True

    with _bar("{task.fields[note]}") as bar:
        task = bar.add_task("Starting", total=None, note="")
        usual_handler = signal.signal(signal.SIGINT, on_interrupt)
        try:
            yield Watcher(on_progress, on_step, on_counted)
        finally:
            signal.signal(signal.SIGINT, usual_handler)
