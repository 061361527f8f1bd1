"""The subcommands of `capsule`. Each imports what it needs, since that takes seconds and `--help` needs none of it."""

import atexit
import gc
import io
import sys
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from dashboard.cli.options import Changes, taking
from engine.errors import InputError
from engine.settings import HIERARCHY_SETTINGS, READING_SETTINGS, SETTINGS, Settings

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_FILES = typer.Argument(metavar="FILE", help="Tables, documents, mail, TEI, zips or folders.")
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
        from dashboard.server.serving import serve

        home = (home or user_data_path("capsule-explorer", appauthor=False)).resolve()
        serve(home, host, port, open_browser=not no_browser, demo=demo)


@app.command()
@taking(READING_SETTINGS)
def read(
    files: Files,
    undated: Annotated[bool, typer.Option("--undated", help="Print a table's undated rows too.")] = False,
    *,
    changes: Changes,
) -> None:
    """Print the messages as they were understood, as JSON Lines."""
    from dashboard.cli import terminal
    from engine.archive import read_archive

    archive = read_archive(files, Settings(**changes))
    terminal.print_messages(archive, undated_rows=undated)
    terminal.report_reading(archive.name, len(archive.messages), archive.columns, archive.remarks)
    terminal.report_doubts(archive)
    terminal.report_left_out(archive.left_out)


@app.command()
@taking(SETTINGS)
def fit(
    out: Annotated[Path, typer.Option(metavar="RUN", help="The folder to save the run in.")],
    files: Annotated[list[Path] | None, _FILES] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the unfinished fit at --out.")] = False,
    memory: Memory = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    *,
    changes: Changes,
) -> None:
    """Fit Capsule and save the run. Ctrl-C stops early and keeps what was fitted."""
    from dashboard.cli import terminal
    from engine import jobs
    from engine.archive import read_archive

    settings = Settings(**changes)
    resources = jobs.Resources(memory, scheduler)

    def fit_at(path: Path) -> None:
        # A fit that was interrupted before it saved its messages has nothing to go on from.
        if resume and ((path / jobs.MANIFEST).is_file() or not files):
            jobs.fit_saved(jobs.RunFolder(path), watcher, resources)
        else:
            jobs.fit_archive(lambda: read_archive(files or [], settings), settings, path, watcher, resources)

    with terminal.watching(resources) as watcher:
        if resume and jobs.is_being_replaced(out):
            jobs.replace_run(out, fit_at, resume=True)
        elif overwrite and not resume and not jobs.is_unused(out):
            jobs.replace_run(out, fit_at)
        else:
            fit_at(out)
    terminal.report_fit(out)


@app.command()
@taking(SETTINGS)
def refit(
    run: RunPath,
    out: Annotated[Path, typer.Option(metavar="NEW", help="The folder to save the new run in.")],
    memory: Memory = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
    *,
    changes: Changes,
) -> None:
    """Fit a run's messages again with some settings changed, reusing what is still valid. The rest stay the run's."""
    from dashboard.cli import terminal
    from engine import jobs

    earlier = jobs.RunFolder(run)
    settings = replace(jobs.shown_settings(earlier), **changes)
    resources = jobs.Resources(memory, scheduler)
    with terminal.watching(resources) as watcher:
        fit_at = partial(jobs.refit, earlier, settings, watcher=watcher, resources=resources)
        if overwrite and not jobs.is_unused(out):
            jobs.replace_run(out, fit_at)
        else:
            fit_at(out)
    terminal.report_fit(out)


@app.command()
def download(
    volumes: Annotated[list[str], typer.Argument(metavar="VOLUME", help="Such as frus1958-60v11, or a set's name.")],
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where volumes are kept.")] = Path(),
) -> None:
    """Download volumes of Foreign Relations of the United States, and print their paths."""
    from dashboard.cli import terminal
    from engine.archive import download_volumes, volume_ids

    with terminal.download_bar() as on_progress:
        paths = download_volumes(volume_ids(" ".join(volumes)), to, on_progress)
    print(*paths, sep="\n")


@app.command()
def export(run: RunPath, to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]) -> None:
    """Write a run's tables and its report."""
    from dashboard.report.document import report_html
    from dashboard.report.word import as_word
    from engine import jobs
    from engine.workbench import Workbench
    from engine.workbench.exports.tables import exported_files, write_files

    bench = Workbench.open(jobs.RunFolder(run))
    lacking = jobs.lacking(bench.run)
    report = report_html(bench)
    files = exported_files(bench) | {"report.html": report, "report.docx": as_word(report)}
    write_files(files, to)
    typer.echo(f"Wrote {len(files)} files to {to}. Open report.html in a browser.", err=True)
    if lacking:
        typer.echo(lacking, err=True)


@app.command()
@taking(HIERARCHY_SETTINGS)
def hierarchy(run: RunPath, *, changes: Changes) -> None:
    """Fit a run's hierarchy again, leaving its events as they are."""
    from dashboard.cli import terminal
    from engine import jobs
    from engine.workbench import Workbench

    folder = jobs.RunFolder(run)
    defaults = {name: getattr(Settings, name) for name in HIERARCHY_SETTINGS}
    jobs.save_hierarchy_settings(folder, replace(Workbench.open(folder).settings, hierarchy=True, **defaults | changes))
    with terminal.watching(jobs.Resources()) as watcher:
        watcher.on_step("Growing the hierarchy")
        jobs.fit_run_hierarchy(folder, watcher.on_progress)
    terminal.report_hierarchy(folder)


@app.command()
def trust(run: RunPath) -> None:
    """Refit with other seeds, and say in how many fits each episode holds."""
    from dashboard.cli import terminal
    from engine import jobs
    from engine.workbench import Workbench

    folder = jobs.RunFolder(run)
    jobs.check_trust(folder, terminal.say)
    terminal.print_episodes(Workbench.open(folder))


@app.command()
def suggest(run: RunPath) -> None:
    """Try a grid of decays and τ, and say which predicts held-out words best."""
    from dashboard.cli import terminal
    from engine import jobs
    from engine.workbench import Workbench
    from engine.workbench.events import comparing

    folder = jobs.RunFolder(run)
    jobs.suggest_decay(folder, terminal.say)
    if suggestion := comparing.suggestion(Workbench.open(folder)):
        print(suggestion.verdict)


def main() -> None:
    # Imports make many objects, which all stay. Searching them for garbage took a quarter of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="capsule")
    except InputError as error:
        typer.echo(error, err=True)
        sys.exit(2)
    except OSError as error:
        where = f"{error.filename} cannot be used" if error.filename else "The work could not be saved"
        advice = "Check the path, its permissions and the free space."
        typer.echo(f"{where} ({error.strerror or error}). {advice}", err=True)
        sys.exit(2)
