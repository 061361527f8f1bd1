"""The subcommands of `capsule`."""

import io
import sys
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from dashboard.cli import terminal
from dashboard.cli.options import CAPSULE, COUNTING, HIERARCHY, READING, Changes, given_changes, taking
from dashboard.report.document import report_html
from engine.archive import download_volumes, read_archive, volume_ids
from engine.errors import InputError
from engine.jobs import (
    MANIFEST,
    Resources,
    RunFolder,
    Watcher,
    check_trust,
    fit_archive,
    fit_run_hierarchy,
    fit_saved,
    is_being_replaced,
    is_unused,
    refit,
    replace_run,
    save_hierarchy_settings,
    shown_settings,
    suggest_decay,
)
from engine.settings import Settings
from engine.workbench import Workbench
from engine.workbench.events import comparing
from engine.workbench.exports.tables import exported_files, write_files

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_FILES = typer.Argument(metavar="FILE...", help="Tables, documents, mail, TEI, zips or folders.")
Files = Annotated[list[Path], _FILES]
RunPath = Annotated[Path, typer.Argument(metavar="RUN", help="A folder that `capsule fit` wrote.")]
Memory = Annotated[float | None, typer.Option(metavar="GB", help="Use the disk beyond this. Default: what is free.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Fit on this Dask cluster.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a run at --out.")]


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free from 8501.")] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Another needs $CAPSULE_PASSWORD, or --demo.")
    ] = "127.0.0.1",
    demo: Annotated[bool, typer.Option("--demo", help="For the public: private, capped, expiring runs.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="Where runs are kept.")] = None,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find the events in an archive of dated messages. With no command, open the dashboard."""
    if show_version:
        print(f"Capsule Explorer {version('capsule-explorer')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from dashboard.server.serving import serve  # Streamlit is slow to import, and no command needs it

        home = (home or user_data_path("capsule-explorer", appauthor=False)).resolve()
        serve(home, host, port, open_browser=not no_browser, demo=demo)


@app.command()
@taking(READING)
def read(
    files: Files,
    undated: Annotated[bool, typer.Option("--undated", help="Print a table's undated rows too.")] = False,
    *,
    changes: Changes,
) -> None:
    """Print the messages as they were understood, as JSON Lines."""
    archive = read_archive(files, Settings(**changes))
    terminal.print_messages(archive, undated_rows=undated)
    terminal.report_reading(archive.name, len(archive.messages), archive.columns, archive.remarks)
    terminal.report_doubts(archive)
    terminal.report_left_out(archive.left_out)


@app.command()
@taking(READING, COUNTING, CAPSULE, HIERARCHY)
def fit(
    out: Annotated[Path, typer.Option(metavar="RUN", help="The folder to save the run in.")],
    files: Annotated[list[Path] | None, _FILES] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the interrupted fit at --out.")] = False,
    memory: Memory = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    *,
    changes: Changes,
) -> None:
    """Fit Capsule and save the run. Ctrl-C stops early and keeps what was fitted."""
    settings, resources = Settings(**changes), Resources(memory, scheduler)
    with terminal.FitDisplay() as display:
        watcher = Watcher(display.on_progress, display.on_step, partial(terminal.report_start, resources))

        def fit_at(path: Path) -> None:
            # A fit that was interrupted before it saved its messages has nothing to go on from.
            if resume and ((path / MANIFEST).is_file() or not files):
                fit_saved(RunFolder(path), watcher, resources)
            else:
                fit_archive(lambda: read_archive(files or [], settings), settings, path, watcher, resources)

        if resume and is_being_replaced(out):
            replace_run(out, fit_at, resume=True)
        elif overwrite and not resume and not is_unused(out):
            replace_run(out, fit_at)
        else:
            fit_at(out)
    terminal.report_fit(Workbench.open(RunFolder(out)), out)


@app.command("refit")
@taking(READING, COUNTING, CAPSULE, HIERARCHY)
def fit_again(
    context: typer.Context,
    run: RunPath,
    out: Annotated[Path, typer.Option(metavar="NEW", help="The folder to save the new run in.")],
    memory: Memory = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    *,
    changes: Changes,
) -> None:
    """Fit a run's messages again with some settings changed, reusing what is still valid. The rest stay the run's."""
    earlier, resources = RunFolder(run), Resources(memory, scheduler)
    settings = replace(shown_settings(earlier), **given_changes(context, changes))
    with terminal.FitDisplay() as display:
        watcher = Watcher(display.on_progress, display.on_step, partial(terminal.report_start, resources))
        fit_at = partial(refit, earlier, settings, watcher=watcher, resources=resources)
        if overwrite and not is_unused(out):
            replace_run(out, fit_at)
        else:
            fit_at(out)
    terminal.report_fit(Workbench.open(RunFolder(out)), out)


@app.command()
def download(
    volumes: Annotated[list[str], typer.Argument(metavar="VOLUME...", help="Such as frus1958-60v11, or a set's name.")],
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where volumes are kept.")] = Path(),
) -> None:
    """Download volumes of Foreign Relations of the United States, and print their paths."""
    with terminal.download_bar() as on_progress:
        paths = download_volumes(volume_ids(" ".join(volumes)), to, on_progress)
    print(*paths, sep="\n")


@app.command()
def export(run: RunPath, to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]) -> None:
    """Write a run's tables and its report."""
    bench = Workbench.open(RunFolder(run))
    files = exported_files(bench) | {"report.html": report_html(bench)}
    write_files(files, to)
    terminal.say(f"Wrote {len(files)} files to {to}. Open report.html in a browser.")


@app.command()
@taking(HIERARCHY)
def hierarchy(run: RunPath, *, changes: Changes) -> None:
    """Fit a run's hierarchy again, leaving its events as they are."""
    folder = RunFolder(run)
    save_hierarchy_settings(folder, replace(Workbench.open(folder).settings, **changes))
    with terminal.FitDisplay() as display:
        display.on_step("Growing the hierarchy")
        fit_run_hierarchy(folder, display.on_progress)
    bench = Workbench.open(folder)
    if folder.job("hierarchy").status().state == "stopped" and bench.tree and not bench.tree.summary["stopped"]:
        terminal.say("The fit was stopped, so the run keeps its finished hierarchy.")
    terminal.print_hierarchy(bench)


@app.command()
def trust(run: RunPath) -> None:
    """Refit with other seeds, and say in how many fits each episode holds."""
    folder = RunFolder(run)
    check_trust(folder, terminal.say)
    terminal.print_episodes(Workbench.open(folder))


@app.command()
def suggest(run: RunPath) -> None:
    """Try a grid of decays and τ, and say which predicts held-out words best."""
    folder = RunFolder(run)
    suggest_decay(folder, terminal.say)
    if suggestion := comparing.suggestion(Workbench.open(folder)):
        print(suggestion.verdict)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="capsule")
    except InputError as error:
        terminal.say(str(error))
        sys.exit(2)
    except OSError as error:
        where = f"{error.filename} cannot be used" if error.filename else "The work could not be saved"
        terminal.say(f"{where} ({error.strerror or error}). Check the path, its permissions and the free space.")
        sys.exit(2)
