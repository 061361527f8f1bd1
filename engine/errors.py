"""What a user is told about their input: the errors that they can mend, and remarks on how it was read."""

from typing import Literal, NamedTuple, Self

# The settings whose option is not simply their name.
_OPTIONS = {
    "day_first": "--day-first or --month-first",
    "date_orders": "--date-order FILE=day-first or FILE=month-first",
    "split_entries": "--no-split",
    "date_corrections": "--correct-date or --leave-out-date",
}


class Remedy(NamedTuple):
    """Something to try: a sentence without its full stop, the setting that does it, and perhaps a value for that."""

    advice: str
    setting: str
    value: str = ""

    @property
    def option(self) -> str:
        return _OPTIONS.get(self.setting) or f"--{self.setting.replace('_', '-')} {self.value}".strip()


class Remark(str):
    """A cause and its remedies. As text it names their options; a page has its own controls, and shows `plain`.

    A "guess" is something that was inferred, and a "doubt" a date that is probably wrong.
    """

    cause: str
    remedies: tuple[Remedy, ...]
    kind: str

    def __new__(cls, cause: str, *remedies: Remedy, kind: Literal["fact", "guess", "doubt"] = "fact") -> Self:
        advice = (f"{remedy.advice} ({remedy.option})." for remedy in remedies)
        remark = super().__new__(cls, " ".join([cause, *advice]))
        remark.cause = cause
        remark.remedies = remedies
        remark.kind = kind
        return remark

    @property
    def plain(self) -> str:
        return " ".join([self.cause, *(f"{remedy.advice}." for remedy in self.remedies)])


class InputError(ValueError):
    """A file or a setting cannot be used. Its class is its kind, and its text names the cause and what to try."""

    def __init__(self, cause: str = "", *remedies: Remedy) -> None:
        self.remark = Remark(cause, *remedies)
        self.reason = self.remark.plain  # what the list of things left out says of it
        super().__init__(str(self.remark))

    @classmethod
    def about(cls, name: str, problem: str, advice: str | Remedy) -> Self:
        """Refuse one file or table. The `problem` follows its name, as in "is a scan with no text"."""
        if isinstance(advice, Remedy):
            error = cls(f"{name} {problem}.", advice)
            error.reason = f"it {problem}"
        else:
            error = cls(f"{name} {problem}. {advice}")
            error.reason = f"it {problem}. {advice}"
        return error


class DateOrderError(InputError):
    """The dates can be read with the day first or with the month first."""


class CenturyError(InputError):
    """The years have two digits."""


class LimitError(InputError):
    """The input is past one of the stated limits."""


class DamagedRunError(InputError):
    """One of a saved run's own files is missing or cannot be read."""
