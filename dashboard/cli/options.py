"""The command line's options that stand for settings, in the groups that commands share."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any

import typer

from engine.errors import InputError
from engine.settings import Decay, Interval, Placeholders, PresetName, Settings, SpriteModel

Command = Callable[..., None]
# Changes to the default settings, by the names of their fields.
Changes = Mapping[str, Any]
_DEFAULTS = Settings()
_SETTINGS_OF_OPTIONS = {"no_hierarchy": "hierarchy", "side_a": "sides", "side_b": "sides", "covariate": "covariates"}


def _option(name: str, kind: Any, said: str, metavar: str | None = None, flags: str = "") -> inspect.Parameter:
    """Its default is that of the setting of the same name."""
    flags = flags or f"--{name.replace('_', '-')}"
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=getattr(_DEFAULTS, name, False if kind is bool else None),
        annotation=Annotated[kind, typer.Option(flags, metavar=metavar, help=said)],
    )


def _column(role: str, holding: str) -> inspect.Parameter:
    return _option(f"{role}_column", str | None, f"The column of {holding}, if the guess is wrong.", "NAME")


def _repeated(name: str, said: str, metavar: str) -> inspect.Parameter:
    return _option(name, list[str] | None, f"{said} Repeat for more.", metavar)


READING = [
    _column("date", "dates"),
    _column("text", "text"),
    _column("author", 'senders ("" for none)'),
    _column("recipient", "recipients"),
    _column("subject", "subjects"),
    _column("id", "ids"),
    _option("day_first", bool | None, "How to read 01/02/1945.", flags="--day-first/--month-first"),
    _repeated("date_order", "The same for one file: day-first or month-first.", "FILE=ORDER"),
    _option("century", int | None, "The century of two-digit years.", "1900"),
    _option("encoding", str | None, "Of files that are not Unicode.", "cp1251"),
    _option("sheet", str | None, "The sheet of a workbook, if the guess is wrong.", "NAME"),
    _option("split_entries", bool, "Split a diary, a chat or a news download.", flags="--split/--no-split"),
    _repeated("correct_date", "Correct a date.", "OLD=NEW"),
    _repeated("leave_out_date", "Leave out the messages of this date.", "DATE"),
    _option("placeholders", Placeholders | None, "Read its first day as the whole year or month."),
    _option("first_date", str | None, "Leave out earlier messages.", "DATE"),
    _option("last_date", str | None, "Leave out later messages.", "DATE"),
    _repeated("merge_sender", "Merge two senders.", "OLD=NEW"),
    _option("mends", str | None, "A file of mends, from the Archive page.", "FILE"),
]
COUNTING = [
    _option("include_subject", bool, "Model subjects too."),
    _option("language", str | None, "Default: detected.", "fr"),
    _repeated("stop_word", "Ignore it.", "WORD"),
    _repeated("keep_word", "Count it, however common.", "WORD"),
    _option("lemmas", bool, "Count a word's forms as one."),
    _option("phrases", bool, "List set phrases as one term.", flags="--phrases/--no-phrases"),
    _option("pool_senders_under", int, "Pool senders of fewer messages.", "N"),
    _option("interval", Interval | None, "Default: what suits the archive."),
]
CAPSULE = [
    _option("decay", Decay, "How an event fades."),
    _option("tau", int, "How many intervals an event lingers."),
    _option("topics", int | None, "General topics. Default: by the archive's size."),
    _option("preset", PresetName, "The priors and the start."),
    _option("seed", int, "The same seed gives the same fit."),
    _option("max_iter", int, "The most iterations after the warm-up."),
    _option("threads", int | None, "Default: one for each core."),
    _option("no_hierarchy", bool, "Fit Capsule alone."),
]
HIERARCHY = [
    _option("sprite_model", SpriteModel, "Which model of the SPRITE family."),
    _option("hierarchy_topics", int | None, "The hierarchy's topics. Default: by the archive's size."),
    _option("parents", int | None, "Their parents. Default: one for every four."),
    _option("hierarchy_iterations", int, "The hierarchy's most iterations."),
    _option("perspective", str | None, "Numeric or two-valued, or `time`.", "COLUMN"),
    _repeated("covariate", "Learn what this column, or `time`, does to each topic.", "COLUMN"),
    _repeated("side_a", "A sender on one side.", "SENDER"),
    _repeated("side_b", "A sender on the other side.", "SENDER"),
]


def taking(*groups: list[inspect.Parameter]) -> Callable[[Command], Command]:
    """Gives a command these options. It receives them together, as its parameter `changes`."""
    added = [option for group in groups for option in group]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> None:
            chosen = {option.name: given.pop(option.name) for option in added}
            command(changes=_as_changes(chosen), **given)

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "changes"]
        gathered.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
        gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return gathered

    return decorate


def given_changes(context: typer.Context, changes: Changes) -> Changes:
    """Keep the changes whose options were typed, and drop those that are only defaults."""
    typed = (
        name for name in context.params if (source := context.get_parameter_source(name)) and source.name != "DEFAULT"
    )
    settings = {_SETTINGS_OF_OPTIONS.get(name, name) for name in typed}
    # The lists, whose options have other names, are among the changes only if they were typed.
    defaulted = {*context.params, *_SETTINGS_OF_OPTIONS.values()} - settings
    return {name: value for name, value in changes.items() if name not in defaulted}


def _as_changes(chosen: dict[str, Any]) -> Changes:
    """Most options share their name with a setting."""
    named = {field.name: chosen[field.name] for field in fields(Settings) if field.name in chosen}
    sides = (chosen.get("side_a") or [], chosen.get("side_b") or [])
    lists = {
        "date_corrections": _pairs(chosen, "correct_date") + [(day, "") for day in chosen.get("leave_out_date") or []],
        "date_orders": [written.rpartition("=")[::2] for written in chosen.get("date_order") or []],
        "merged_senders": _pairs(chosen, "merge_sender"),
        "stop_words": chosen.get("stop_word"),
        "kept_words": chosen.get("keep_word"),
    }
    others = {
        "hierarchy": not chosen.get("no_hierarchy"),
        "sides": sides if any(sides) else None,
        "covariates": chosen.get("covariate") or (),
    }
    return named | others | {name: values for name, values in lists.items() if values}


def _pairs(chosen: dict[str, Any], name: str) -> list[tuple[str, str]]:
    pairs = [written.partition("=")[::2] for written in chosen.get(name) or []]
    if not all(old.strip() and new.strip() for old, new in pairs):
        raise InputError(f"Write --{name.replace('_', '-')} as OLD=NEW.")
    return pairs
