"""What follows from the declaration of the settings."""

import json
import re
import subprocess
import sys
from dataclasses import asdict

import pytest
import typer
from typer.testing import CliRunner

from dashboard.cli.options import taking
from engine import InputError, Settings
from engine.errors import Remedy
from engine.settings import COUNTING, DATING, HIERARCHY, PARSING, READING, SETTINGS, WARM_UP, settings_of

EVERY_OPTION = (
    "--date-column d --text-column t --author-column a --recipient-column r --subject-column s --id-column i "
    "--month-first --date-order a=b.csv=day-first --century 1800 --encoding cp1251 --sheet S --no-split "
    "--correct-date 1850=1851 --leave-out-date 1900 --placeholders year --first-date 1840 --last-date 1860 "
    "--merge-sender A=B --mends m.json --include-subject --language fr --stop-word x --stop-word y --keep-word z "
    "--lemmas --no-phrases --pool-senders-under 3 --interval year --decay step --tau 2 --topics 7 --preset paper "
    "--seed 1 --max-iter 9 --threads 1 --no-hierarchy --sprite-model dag --hierarchy-topics 6 --parents 2 "
    "--hierarchy-iterations 5 --side-a A --side-b B --side-b C --covariate time"
)


def changes_from(words):
    app, received = typer.Typer(), []

    @app.command()
    @taking(SETTINGS)
    def command(*, changes):
        received.append(changes)

    CliRunner().invoke(app, words.split(), catch_exceptions=False)
    return received[0]


def test_every_setting_has_an_option_and_survives_json():
    settings = Settings(**changes_from(EVERY_OPTION))
    assert [name for name in SETTINGS if getattr(settings, name) == getattr(Settings, name)] == ["perspective"]
    assert settings.date_orders == (("a=b.csv", "day-first"),)
    assert settings.date_corrections == (("1850", "1851"), ("1900", ""))
    assert (settings.sides, settings.stop_words) == ((("A",), ("B", "C")), ("x", "y"))
    assert Settings(**json.loads(json.dumps(asdict(settings)))) == settings


def test_only_what_was_typed_is_a_change_even_if_it_is_the_default():
    assert changes_from("") == {}
    assert changes_from("--tau 4 --no-lemmas --hierarchy") == {"tau": 4, "lemmas": False, "hierarchy": True}


def test_a_pair_needs_both_its_halves():
    with pytest.raises(InputError, match="Write --merge-sender as OLD=NEW"):
        changes_from("--merge-sender Ann")


@pytest.mark.parametrize("name", ["day_first", "date_orders", "split_entries", "date_corrections", "century"])
def test_a_remedy_names_options_that_exist(name):
    for option in re.findall(r"--[\w-]+", Remedy("Try", name).option):
        assert option in [*EVERY_OPTION.split(), "--day-first"]


@pytest.mark.parametrize(
    ("change", "invalid"),
    [
        ({"sheet": "S"}, [READING]),
        ({"interval": "year"}, [COUNTING]),
        ({"topics": 3}, [WARM_UP]),
        ({"seed": 1}, [WARM_UP, HIERARCHY]),
        ({"covariates": ["time"]}, [HIERARCHY]),
        ({"decay": "step", "tau": 2, "max_iter": 5, "threads": 1, "hierarchy": False}, []),
    ],
)
def test_a_change_invalidates_its_own_work(change, invalid):
    reused = (READING, COUNTING, WARM_UP, HIERARCHY)
    assert [work for work in reused if Settings(**change).differences(Settings(), work)] == invalid


def test_the_settings_of_some_steps_are_those_that_matter_to_no_other():
    assert set(settings_of(PARSING | DATING)) == {
        "encoding",
        "sheet",
        "split_entries",
        "day_first",
        "date_orders",
        "century",
    }
    assert {"seed", "threads"}.isdisjoint(settings_of(HIERARCHY))


def test_the_commands_help_imports_nothing_heavy():
    script = "import atexit, sys, dashboard.cli; atexit.register(lambda: print(*sys.modules)); dashboard.cli.main()"
    done = subprocess.run([sys.executable, "-c", script, "fit", "--help"], capture_output=True, check=True)
    assert b"--decay" in done.stdout
    assert {b"numpy", b"pandas", b"pyarrow", b"scipy", b"numba", b"streamlit"}.isdisjoint(done.stdout.split())
