"""The one settings class that the command line, the dashboard and the Python API share."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from numbers import Integral
from typing import Literal, get_args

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
READING_SETTINGS = (
    *("date_column", "text_column", "author_column", "recipient_column", "subject_column", "id_column"),
    *("day_first", "date_orders", "century", "encoding", "sheet", "split_entries"),
    *("date_corrections", "placeholders", "first_date", "last_date", "merged_senders", "mends"),
)
MAX_TOPICS = 1000
# The settings that a refit of the hierarchy may change.
HIERARCHY_SETTINGS = (
    "hierarchy",
    "sprite_model",
    "hierarchy_topics",
    "parents",
    "hierarchy_iterations",
    "perspective",
    "sides",
    "covariates",
)
# The named choices of decay and τ. The first is the default.
TIME_SCALES: dict[str, tuple[Decay, int]] = {
    "sudden": ("exponential", 4),
    "lingering": ("linear", 6),
    "slow-burning": ("step", 12),
}
_SWITCHES = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(("false", "no", "0", "0.0"), False)
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to read an archive and fit it. `None` means "work it out from the archive".

    A column given as "" is not used, even if the archive has one that would be guessed.
    """

    date_column: str | None = None
    text_column: str | None = None
    author_column: str | None = None
    recipient_column: str | None = None
    subject_column: str | None = None
    id_column: str | None = None
    day_first: bool | None = None
    date_orders: Pairs = ()
    century: int | None = None
    encoding: str | None = None
    sheet: str | None = None
    split_entries: bool = True

    date_corrections: Pairs = ()
    placeholders: Placeholders | None = None
    first_date: str | None = None
    last_date: str | None = None
    merged_senders: Pairs = ()
    mends: str | None = None  # the path of a file of mends

    include_subject: bool = False
    language: str | None = None
    stop_words: tuple[str, ...] = ()
    kept_words: tuple[str, ...] = ()
    lemmas: bool = False
    phrases: bool = True
    pool_senders_under: int = 0
    interval: Interval | None = None

    decay: Decay = "exponential"
    tau: int = 4
    topics: int | None = None
    preset: PresetName = "archive"
    seed: int = 0
    max_iter: int = 300
    threads: int | None = None

    hierarchy: bool = True
    sprite_model: SpriteModel = "full"
    hierarchy_topics: int | None = None
    parents: int | None = None
    hierarchy_iterations: int = 500
    perspective: str | None = None
    sides: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    covariates: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._require_whole("tau", "τ (tau), the number of intervals that an event lingers,", 1)
        self._require_whole("seed", "The seed", 0)
        self._require_whole("max_iter", "The most iterations (max-iter)", 1)
        if self.topics is not None:
            self._require_whole("topics", "The number of topics", 1, MAX_TOPICS)
        if self.threads is not None:
            self._require_whole("threads", "The number of threads", 1)
        if self.century is not None:
            self._require_whole("century", "The century", 0, 9900)
            if self.century % 100:
                raise InputError(f"Give the century as its first year, such as 1900, not {self.century}.")
        if self.interval is not None:
            self._require_one_of("interval", INTERVALS)
        self._require_one_of("decay", DECAYS)
        self._require_one_of("preset", PRESET_NAMES)
        self._require_whole("pool_senders_under", "The fewest messages of a sender (pool-senders-under)", 0)
        if self.placeholders is not None:
            self._require_one_of("placeholders", get_args(Placeholders))
        self._freeze_lists()
        if odd := [order for _, order in self.date_orders if order not in DATE_ORDERS]:
            raise InputError(f"A file's date order must be {' or '.join(DATE_ORDERS)}, not {odd[0]!r}.")
        self._read_switches()
        for name in ("first_date", "last_date"):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, value.isoformat()[:10] if isinstance(value, date) else str(value))
        if self.mends is not None:
            object.__setattr__(self, "mends", str(self.mends))  # a Path cannot be saved as JSON
        self._check_hierarchy()

    @property
    def time_scale(self) -> str | None:
        """The name of this decay and τ, if they have one."""
        return next((name for name, scale in TIME_SCALES.items() if scale == (self.decay, self.tau)), None)

    def require_perspective(self, given: bool, covariates: bool) -> None:
        if not given and (self.sprite_model == "perspective" or (self.sprite_model == "dmr" and not covariates)):
            raise InputError(
                f"The model “{self.sprite_model}” needs a perspective.", Remedy("Name a column", "perspective")
            )

    def _freeze_lists(self) -> None:
        """Callers and JSON give lists and dictionaries, which cannot be hashed."""
        for name in ("stop_words", "kept_words", "covariates"):
            given = getattr(self, name)
            words = () if given is None else tuple(given) if _is_list(given) else (given,)
            if not all(isinstance(word, str) for word in words):
                raise InputError(f"Give {name} as a list of words, not {given!r}.")
            object.__setattr__(self, name, words)
        for name in ("date_orders", "date_corrections", "merged_senders"):
            try:
                given = getattr(self, name)
                pairs = tuple((str(old), str(new)) for old, new in dict(() if given is None else given).items())
            except (TypeError, ValueError):
                raise InputError(f"Give {name} as pairs of an old value and a new one.") from None
            object.__setattr__(self, name, pairs)

    def _read_switches(self) -> None:
        """A setting that was read from a file arrives as text, and Python takes the text "False" for true."""
        for name in ("day_first", "split_entries", "include_subject", "lemmas", "phrases", "hierarchy"):
            if (value := getattr(self, name)) is not None:
                if str(value).lower() not in _SWITCHES:
                    raise InputError(f"The setting {name} must be True or False, not {value!r}.")
                object.__setattr__(self, name, _SWITCHES[str(value).lower()])

    def _check_hierarchy(self) -> None:
        self._require_one_of("sprite_model", SPRITE_MODELS)
        self._require_whole("hierarchy_iterations", "The hierarchy's iterations", 1)
        if self.hierarchy_topics is not None:
            self._require_whole("hierarchy_topics", "The number of the hierarchy's topics", 2, MAX_TOPICS)
        if self.parents is not None:
            self._require_whole("parents", "The number of parents", 1, self.hierarchy_topics or MAX_TOPICS)
        if self.sides is not None:
            sides = tuple((side,) if isinstance(side, str) else tuple(side) for side in self.sides)
            if len(sides) != 2 or not all(sides) or set(sides[0]) & set(sides[1]):
                raise InputError("Give two sides, each with at least one sender and none in common.")
            if self.perspective is not None:
                raise InputError("The perspective comes from a column or from two sides. Give only one of them.")
            object.__setattr__(self, "sides", sides)

    def _require_whole(self, name: str, label: str, least: int, most: int | None = None) -> None:
        value = getattr(self, name)
        if not isinstance(value, Integral) or not least <= int(value) <= (most or math.inf):
            rule = f"of at least {least}" if most is None else f"from {least} to {most}"
            raise InputError(f"{label} must be a whole number {rule}, not {value!r}.")
        object.__setattr__(self, name, int(value))  # NumPy's integers cannot be saved as JSON

    def _require_one_of(self, name: str, choices: tuple[str, ...]) -> None:
        if (value := getattr(self, name)) not in choices:
            raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)
