"""The command's options that stand for settings. Each is made from its setting's declaration."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Annotated, Any

import typer

from engine.errors import InputError
from engine.settings import SETTINGS, Pairs, Settings, Sides, Words, type_of

Command = Callable[..., None]
# The settings whose options were typed, by name.
Changes = dict[str, Any]


def taking(names: Iterable[str]) -> Callable[[Command], Command]:
    """Give a command the options of these settings. It receives them together, as its parameter `changes`."""
    added = [option for name in names for option in _options(name)]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> None:
            values = {option.name: given.pop(option.name) for option in added}
            typed = {name: value for name, value in values.items() if value is not None}
            command(changes=_as_changes(typed), **given)

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "changes"]
        gathered.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
        gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return gathered

    return decorate


def _options(name: str) -> Iterator[inspect.Parameter]:
    setting = SETTINGS[name]
    kind = type_of(name)
    dashed = name.replace("_", "-")
    if kind == Sides:
        for side in "ab":
            yield _option(f"side_{side}", f"--side-{side}", list[str], setting.help, setting.value)
    elif kind in (Words, Pairs):
        yield _option(name, setting.option, list[str], setting.help, setting.value)
    else:
        flags = setting.option or (f"--{dashed}/--no-{dashed}" if kind is bool else f"--{dashed}")
        default = getattr(Settings, name)
        if kind is bool and default is not None:
            default = "on" if default else "off"
        said = setting.help if default is None else f"{setting.help} Default: {default}."
        yield _option(name, flags, kind, said, setting.value)
    if name == "date_corrections":
        yield _option("left_out_dates", "--leave-out-date", list[str], "Leave out the messages of a date.", "DATE")


def _option(name: str, flags: str, kind: Any, said: str, metavar: str | None) -> inspect.Parameter:
    """Its value is None unless it is typed, so that a refit can keep the run's own."""
    if kind == list[str]:
        said += " Repeat for more."
    annotation = Annotated[kind | None, typer.Option(flags, metavar=metavar, help=said)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _as_changes(typed: dict[str, Any]) -> Changes:
    changes = {name: value for name, value in typed.items() if name in SETTINGS}
    for name in changes:
        if type_of(name) == Pairs:
            changes[name] = [_pair(name, written) for written in changes[name]]
    for day in typed.get("left_out_dates", []):
        changes.setdefault("date_corrections", []).append((day, ""))
    if "side_a" in typed or "side_b" in typed:
        changes["sides"] = typed.get("side_a", []), typed.get("side_b", [])
    return changes


def _pair(name: str, written: str) -> tuple[str, str]:
    # A file's name may hold an equals sign.
    old, _, new = written.rpartition("=") if name == "date_orders" else written.partition("=")
    if not old.strip() or not new.strip():
        raise InputError(f"Write {SETTINGS[name].option} as {SETTINGS[name].value}.")
    return old, new
