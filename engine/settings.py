"""Every setting, declared once. The command's options, the pages' labels and what a refit reuses follow from it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date
from enum import Flag, auto
from numbers import Integral
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from engine.errors import InputError, Remedy

Interval = Literal["day", "week", "month", "quarter", "year"]
Decay = Literal["exponential", "linear", "step"]
Placeholders = Literal["year", "month"]
PresetName = Literal["archive", "paper"]
SpriteModel = Literal[
    "full", "hierarchy", "perspective", "dag", "factored", "lda", "dmr", "pachinko", "factorial-lda", "sctm", "sage"
]

INTERVALS: tuple[Interval, ...] = get_args(Interval)
DECAYS: tuple[Decay, ...] = get_args(Decay)
PRESET_NAMES: tuple[PresetName, ...] = get_args(PresetName)
SPRITE_MODELS: tuple[SpriteModel, ...] = get_args(SpriteModel)
DATE_ORDERS = ("day-first", "month-first")
MAX_TOPICS = 1000
# The named choices of decay and τ. The first is the default.
TIME_SCALES: dict[str, tuple[Decay, int]] = {
    "sudden": ("exponential", 4),
    "lingering": ("linear", 6),
    "slow-burning": ("step", 12),
}
_SWITCHES = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(("false", "no", "0", "0.0"), False)
Words = tuple[str, ...]
Pairs = tuple[tuple[str, str], ...]
Sides = tuple[Words, Words]


class Work(Flag):
    """The steps of a fit. Each rests on all before it, but the hierarchy rests on nothing after the counting."""

    NOTHING = 0
    PARSING = auto()
    COLUMNS = auto()
    DATING = auto()
    AMENDING = auto()
    COUNTING = auto()
    WARM_UP = auto()
    EVENTS = auto()
    HIERARCHY = auto()


NOTHING = Work.NOTHING
PARSING, COLUMNS, DATING, AMENDING, COUNTING, WARM_UP, EVENTS, HIERARCHY = Work
READING = PARSING | COLUMNS | DATING | AMENDING


class Setting(NamedTuple):
    """What a field of `Settings` does not say by its name, type and default."""

    invalidates: Work  # what must be done again when it changes, with all that rests on that
    label: str
    help: str
    value: str | None = None  # what stands for its value in the command's help
    option: str = ""  # the command's option, if that is not its name
    least: int = 1  # of a whole number
    most: float = math.inf


def _column(label: str) -> Setting:
    return Setting(COLUMNS, label, f"The column of {label.lower()}s, if the guess is wrong.", "NAME")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to read an archive and fit it. `None` means "work it out from the archive".

    A column given as "" is not used, even if the archive has one that would be guessed.
    """

    date_column: Annotated[str | None, _column("Date")] = None
    text_column: Annotated[str | None, _column("Text")] = None
    author_column: Annotated[str | None, _column("Sender")] = None
    recipient_column: Annotated[str | None, _column("Recipient")] = None
    subject_column: Annotated[str | None, _column("Subject")] = None
    id_column: Annotated[str | None, _column("Id")] = None
    day_first: Annotated[
        bool | None, Setting(DATING, "Day first", "How to read 01/02/1945.", option="--day-first/--month-first")
    ] = None
    date_orders: Annotated[
        Pairs,
        Setting(DATING, "The order in one file", "Either day-first or month-first.", "FILE=ORDER", "--date-order"),
    ] = ()
    century: Annotated[
        int | None, Setting(DATING, "Century", "The century of two-digit years.", "1900", least=0, most=9900)
    ] = None
    encoding: Annotated[str | None, Setting(PARSING, "Encoding", "Of files that are not Unicode.", "cp1251")] = None
    sheet: Annotated[str | None, Setting(PARSING, "Sheet", "Of a workbook, if the guess is wrong.", "NAME")] = None
    split_entries: Annotated[
        bool,
        Setting(
            PARSING,
            "Split into dated entries",
            "Split a diary, a chat or a news download.",
            option="--split/--no-split",
        ),
    ] = True
    date_corrections: Annotated[
        Pairs, Setting(AMENDING, "Corrected dates", "Correct every message of a date.", "OLD=NEW", "--correct-date")
    ] = ()
    placeholders: Annotated[
        Placeholders | None, Setting(AMENDING, "Placeholders", "Read its first day as the whole year or month.")
    ] = None
    first_date: Annotated[str | None, Setting(AMENDING, "From", "Leave out earlier messages.", "DATE")] = None
    last_date: Annotated[str | None, Setting(AMENDING, "To", "Leave out later messages.", "DATE")] = None
    merged_senders: Annotated[
        Pairs, Setting(AMENDING, "Merge senders", "Treat two names as one sender.", "OLD=NEW", "--merge-sender")
    ] = ()
    mends: Annotated[str | None, Setting(AMENDING, "Mends", "A file of mends, from the Archive page.", "FILE")] = None

    include_subject: Annotated[
        bool, Setting(COUNTING, "Count the words of subjects too", "Model the subjects as well as the text.")
    ] = False
    language: Annotated[
        str | None, Setting(COUNTING, "Language", "Of the stop words and lemmas. By default it is detected.", "fr")
    ] = None
    stop_words: Annotated[
        Words, Setting(COUNTING, "Also ignore these", "Ignore a word or a phrase.", "WORD", "--stop-word")
    ] = ()
    kept_words: Annotated[
        Words, Setting(COUNTING, "Always count these", "Count a word, however common it is.", "WORD", "--keep-word")
    ] = ()
    lemmas: Annotated[
        bool, Setting(COUNTING, "Count a word's forms as one", "Count “strike” and “strikes” as one word.")
    ] = False
    phrases: Annotated[
        bool, Setting(COUNTING, "List set phrases as one term", "List a phrase such as “soviet union” as one term.")
    ] = True
    pool_senders_under: Annotated[
        int,
        Setting(
            COUNTING,
            "Pool the senders with fewer messages than",
            "Model the senders of fewer messages as one.",
            least=0,
        ),
    ] = 0
    interval: Annotated[
        Interval | None, Setting(COUNTING, "Interval", "One bar of the timeline. By default it suits the archive.")
    ] = None

    decay: Annotated[Decay, Setting(EVENTS, "Decay", "How an event fades.")] = "exponential"
    tau: Annotated[int, Setting(EVENTS, "τ", "How many intervals an event lingers.")] = 4
    topics: Annotated[
        int | None,
        Setting(
            WARM_UP,
            "Number of general topics",
            "The themes of business as usual. By default it suits the archive's size.",
            most=MAX_TOPICS,
        ),
    ] = None
    preset: Annotated[PresetName, Setting(WARM_UP, "Priors", "The priors and the start.")] = "archive"
    seed: Annotated[int, Setting(WARM_UP | HIERARCHY, "Seed", "The same seed gives the same fit.", least=0)] = 0
    max_iter: Annotated[int, Setting(EVENTS, "Most iterations", "The most iterations after the warm-up.")] = 300
    threads: Annotated[int | None, Setting(NOTHING, "Threads", "By default, one for each core.")] = None
    hierarchy: Annotated[
        bool, Setting(NOTHING, "Then group the themes into a hierarchy", "Fit the hierarchy after Capsule.")
    ] = True

    sprite_model: Annotated[SpriteModel, Setting(HIERARCHY, "Shape", "Which model of the SPRITE family.")] = "full"
    hierarchy_topics: Annotated[
        int | None,
        Setting(
            HIERARCHY,
            "Topics",
            "The hierarchy's topics. By default they suit the archive's size.",
            least=2,
            most=MAX_TOPICS,
        ),
    ] = None
    parents: Annotated[
        int | None, Setting(HIERARCHY, "Parents", "By default, one for every four topics.", most=MAX_TOPICS)
    ] = None
    hierarchy_iterations: Annotated[int, Setting(HIERARCHY, "Most iterations", "Of the hierarchy's fit.")] = 500
    perspective: Annotated[
        str | None, Setting(HIERARCHY, "Perspective", "Who leans which way: numbers, two values, or time.", "COLUMN")
    ] = None
    sides: Annotated[
        Sides | None, Setting(HIERARCHY, "Two sides", "A sender on this side of a perspective.", "SENDER")
    ] = None
    covariates: Annotated[
        Words,
        Setting(HIERARCHY, "Covariates", "Learn what a column, or time, does to each topic.", "COLUMN", "--covariate"),
    ] = ()

    def __post_init__(self) -> None:
        for name in SETTINGS:
            object.__setattr__(self, name, _checked(name, getattr(self, name)))
        if self.century and self.century % 100:
            raise InputError(f"Give the century as its first year, such as 1900, not {self.century}.")
        if odd := [order for _, order in self.date_orders if order not in DATE_ORDERS]:
            raise InputError(f"A file's date order must be {' or '.join(DATE_ORDERS)}, not {odd[0]!r}.")
        if self.parents and self.hierarchy_topics and self.parents > self.hierarchy_topics:
            raise InputError(f"{self.hierarchy_topics} topics can have at most as many parents, not {self.parents}.")
        if self.sides and self.perspective is not None:
            raise InputError("The perspective comes from a column or from two sides. Give only one of them.")

    @property
    def time_scale(self) -> str | None:
        """The name of this decay and τ, if they have one."""
        return next((name for name, scale in TIME_SCALES.items() if scale == (self.decay, self.tau)), None)

    def require_perspective(self, given: bool, covariates: bool) -> None:
        if not given and (self.sprite_model == "perspective" or (self.sprite_model == "dmr" and not covariates)):
            raise InputError(
                f"The model “{self.sprite_model}” needs a perspective.", Remedy("Name a column", "perspective")
            )

    def differences(self, other: "Settings", work: Work) -> list[str]:
        """Name the settings of this work that differ."""
        names = (name for name, setting in SETTINGS.items() if setting.invalidates & work)
        return [name for name in names if getattr(self, name) != getattr(other, name)]


SETTINGS: dict[str, Setting] = {field.name: get_args(field.type)[1] for field in fields(Settings)}


def settings_of(work: Work) -> tuple[str, ...]:
    """Name the settings that matter to these steps and to no others."""
    return tuple(name for name, setting in SETTINGS.items() if setting.invalidates and setting.invalidates in work)


READING_SETTINGS = settings_of(READING)
HIERARCHY_SETTINGS = settings_of(HIERARCHY)


def type_of(name: str) -> Any:
    """Give the type of a setting's value, where that is not None."""
    declared = get_args(Settings.__annotations__[name])[0]
    return get_args(declared)[0] if NoneType in get_args(declared) else declared


def _checked(name: str, value: Any) -> Any:
    """Give a value its declared type, which can be hashed and saved as JSON. Callers give lists, paths and dates."""
    setting = SETTINGS[name]
    kind = type_of(name)

    def refusal(rule: str) -> InputError:
        return InputError(f"“{setting.label}” ({name}) must be {rule}, not {value!r}.")

    default = getattr(Settings, name)
    if value is None and default in (None, ()):
        return default
    if kind is bool:
        if value is None:
            return False
        # A setting that was read from a file arrives as text, and Python takes the text "False" for true.
        if str(value).lower() not in _SWITCHES:
            raise refusal("True or False")
        return _SWITCHES[str(value).lower()]
    if kind is int:
        if not isinstance(value, Integral) or not setting.least <= int(value) <= setting.most:
            limit = "" if setting.most == math.inf else f" and at most {setting.most}"
            raise refusal(f"a whole number of at least {setting.least}{limit}")
        return int(value)
    if kind == Words:
        words = _as_tuple(value)
        if not all(isinstance(word, str) for word in words):
            raise refusal("a list of words")
        return words
    if kind == Pairs:
        try:
            return tuple((str(old), str(new)) for old, new in dict(value).items())
        except (TypeError, ValueError):
            raise refusal("pairs of an old value and a new one") from None
    if kind == Sides:
        sides = tuple(map(_as_tuple, _as_tuple(value)))
        if len(sides) != 2 or not all(sides) or set(sides[0]) & set(sides[1]):
            raise InputError("Give two sides, each with at least one sender and none in common.")
        return sides
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise refusal(f"one of {', '.join(get_args(kind))}")
    return value.isoformat()[:10] if isinstance(value, date) else str(value)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
