"""A typed, frozen state, and the address's parameters that it is read from."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

# An address's query, in which a name may be repeated.
Parameters = dict[str, list[str]]
# What a link does: the parameters to set, None for those to clear, and "page" to go to another view.
Target = dict[str, Any]
_LONGEST_NUMBER = 11


@dataclass(frozen=True)
class State:
    """A field is a `str`, a `tuple[str, ...]`, an `int`, a `Literal`, or a `State` that several views share.

    Its parameter has its name, less a last underscore. A value that the field cannot hold gives the field's default.
    """

    prefix: ClassVar[str] = ""  # on each parameter, so that a view can have two of a kind

    @classmethod
    def parse(cls, parameters: Parameters) -> Self:
        values: dict[str, Any] = {}
        for field in fields(cls):
            if isinstance(field.default, State):
                values[field.name] = field.default.parse(parameters)
            elif given := parameters.get(cls.parameter(field.name)):
                values[field.name] = _value_of(given, field.type, field.default)
        return cls(**values)

    @classmethod
    def parameter(cls, field: str) -> str:
        if field not in cls.__dataclass_fields__:
            raise TypeError(f"{cls.__name__} has no field {field}")
        return cls.prefix + field.removesuffix("_")

    @classmethod
    def parameters(cls) -> list[str]:
        names = []
        for field in fields(cls):
            names += field.default.parameters() if isinstance(field.default, State) else [cls.parameter(field.name)]
        return names

    @classmethod
    def change(cls, **values: object) -> Target:
        """Make a link that sets these fields and keeps the others, even any that changed since it was drawn."""
        return {cls.parameter(field): value for field, value in values.items()}

    @classmethod
    def cleared(cls) -> Target:
        return dict.fromkeys(cls.parameters())


def _value_of(given: list[str], kind: Any, default: object) -> object:
    if get_origin(kind) is tuple:
        return tuple(given)
    text = given[-1]
    if get_origin(kind) is Literal:
        return text if text in get_args(kind) else default
    if int in (kind, *get_args(kind)):
        return int(text) if text.isdecimal() and len(text) <= _LONGEST_NUMBER else default
    return text


def as_parameters(target: Mapping[str, object]) -> Parameters:
    parameters = {}
    for name, value in target.items():
        values = value if isinstance(value, list | tuple) else [value]
        if texts := [str(one) for one in values if one not in (None, "")]:
            parameters[name] = texts
    return parameters
