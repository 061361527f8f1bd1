import re
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import engine
from dashboard.cli.commands import app
from engine.settings import SETTINGS, type_of
from engine.workbench.exports.tables import TABLE_NAMES

ROOT = Path(__file__).resolve().parents[1]
CODE_FOLDERS = ("engine", "dashboard", "tests", "benchmarks")
EXAMPLE_FILES = {
    "dashboard/pages/archive/busiest.py",
    "engine/archive/formats/ship_log.py",
    "tests/archive/formats/test_ship_log.py",
}


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_every_command_and_option_is_documented():
    main = typer.main.get_command(app)
    names = [f"capsule {name}" for name in main.commands]
    for command in [main, *main.commands.values()]:
        names += [flag for option in command.params for flag in option.opts + option.secondary_opts if flag[0] == "-"]
    assert [name for name in names if not re.search(rf"{name}\b(?!-)", page("command-line.md"))] == []


def test_every_setting_is_documented():
    assert [name for name in SETTINGS if f"`{name}`" not in page("python.md")] == []


def test_the_documented_defaults_are_the_declared_ones():
    for name in SETTINGS:
        default = getattr(engine.Settings, name)
        if default is not None and (type_of(name) is int or isinstance(default, str)):
            (stated,) = re.findall(rf"^\| `--{name.replace('_', '-')}\b[^|]*\|([^|]*)\|", page("command-line.md"), re.M)
            assert stated.strip(" `") == str(default), name


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_the_documented_columns_are_the_exported_ones(sample_run, name):
    (columns,) = re.findall(rf"^\| `{name}.csv` \|.*\| (.*) \|$", page("command-line.md"), re.MULTILINE)
    assert re.findall(r"\w+", columns) == list(sample_run.table(name).columns)


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL)), {})
    assert "1908-09-21 strike" in capsys.readouterr().out
    assert (tmp_path / "sample-tables" / "events.csv").exists()


def test_the_commands_example_runs(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small.to_csv("letters.csv", index=False)
    for line in re.findall(r"```sh\n(.*?)```", page("command-line.md"), re.DOTALL)[0].splitlines():
        assert CliRunner().invoke(app, line.split()[1:]).exit_code == 0
    assert "SHA-256 of letters.csv" in (tmp_path / "tables" / "report.html").read_text(encoding="utf-8")


def test_every_link_in_the_docs_leads_somewhere():
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
        assert [target for target in targets if not (path.parent / target).exists()] == []


def test_every_file_that_the_docs_name_exists():
    files = [path.as_posix() for folder in CODE_FOLDERS for path in (ROOT / folder).rglob("*.*")]
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    named = set(re.findall(r"`([\w/]+\.(?:py|js))`", docs)) - EXAMPLE_FILES
    assert len(named) > 40
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_the_readme_warns_of_intel_macs_unless_numba_0_62_is_allowed():
    """That is the last release with a wheel for them."""
    floor = re.search(r'"numba>=(\d+)\.(\d+)', (ROOT / "pyproject.toml").read_text(encoding="utf-8")).groups()
    warned = "does not install on Macs with Intel" in (ROOT / "README.md").read_text(encoding="utf-8")
    assert warned == (tuple(map(int, floor)) > (0, 62))
