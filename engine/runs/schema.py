"""Every table and summary of a saved run. A row's fields that have a default are not stored with the fit."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Any, NamedTuple, TypedDict, TypeVar

import numpy as np
import pandas as pd

from engine.settings import Decay, Interval

Row = TypeVar("Row")


@dataclass(kw_only=True)
class Described:
    """Anything that has terms, best first, and that the reader can name. A row's terms have the archive's capitals."""

    terms: Sequence[str]
    weights: Sequence[float]
    name: str = ""
    note: str = ""
    hidden: bool = False


@dataclass(kw_only=True)
class Attributed(Described):
    senders: Sequence[str]
    sender_shares: Sequence[float]


@dataclass(kw_only=True)
class Burst(Attributed):
    interval: int  # from 0
    start: str
    messages: int
    strength: float
    stands_out: bool
    rests_on: str


@dataclass(kw_only=True)
class Event(Burst):
    """One interval of the timeline."""

    first_day: int
    last_day: int
    eventness: float


@dataclass(kw_only=True)
class GradedBurst(Burst):
    story: int  # from 0, in order of time
    episode: int  # from 1, by rank
    last_interval: int
    support: float | None
    grade: str


@dataclass(kw_only=True)
class Story(GradedBurst):
    rank: int  # within its interval, from 1


@dataclass(kw_only=True)
class Episode(GradedBurst):
    """Its `story`, `interval`, terms and strength are those of its peak."""

    peak: str
    end: str
    first_interval: int
    first_day: int
    last_day: int
    holds: int | None = None
    fits: int | None = None


@dataclass(kw_only=True)
class QuietEpisode(Described):
    episode: int  # from 1
    sender: str
    start: str
    end: str
    messages: int
    strength: float
    stands_out: bool | None  # None where it was not tested


@dataclass(kw_only=True)
class CapsuleTopic(Described):
    """The table `topics` holds both kinds. Its text column `topic` is the number of one and the name of the other."""

    column: int  # in the model's arrays
    share: float
    messages: int
    common: bool  # a manner of writing, and not a subject
    distinctive_terms: Sequence[str]
    distinctive_weights: Sequence[float]


@dataclass(kw_only=True)
class GeneralTopic(CapsuleTopic, Attributed):
    topic: int  # from 1, largest first


@dataclass(kw_only=True)
class EntityTopic(CapsuleTopic):
    sender: str


@dataclass(kw_only=True)
class Parent(Described):
    parent: int  # from 1
    share: float
    lean: float | None


@dataclass(kw_only=True)
class HierarchyTopic(Attributed):
    topic: int  # from 1
    parent: int
    column: int
    share: float
    lean: float | None
    common: bool
    general_topic: int
    episodes: Sequence[int]


@dataclass(kw_only=True)
class Link:
    """One of a topic's parents, in a model that gives it several. It is read from the model's arrays."""

    topic: int
    factor: int  # from 1
    parent: int
    weight: float


@dataclass(kw_only=True)
class Effect:
    """What a covariate multiplies a topic's expected share by."""

    topic: int
    column: str
    value: str  # "" for a number, which is raised by one standard deviation
    ratio: float


@dataclass(kw_only=True)
class Side(Described):
    side: str


@dataclass(kw_only=True)
class DecayTrial:
    decay: Decay
    tau: int
    shortfall: float
    close: bool


@dataclass(kw_only=True)
class Message:
    position: int  # in the archive
    id: str
    day: int
    precision: str
    date: str  # ISO, or "" if it has none
    author: str
    recipient: str
    subject: str
    text: str
    file: str
    row: int
    metadata: dict[str, str]  # by stored name, which begins with METADATA_PREFIX

    @property
    def listed_date(self) -> str:
        return self.date or "n.d."


METADATA_PREFIX = "metadata:"


class Table(NamedTuple):
    """One table. Its name is that of its Parquet file and of its export."""

    row: type | None = None  # what a page reads it as
    exported: str = ""  # the columns that docs/command-line.md promises, in order
    # A table that ranks messages has `rank` and `position`, and these: the column of the thing, and that of the score.
    key: str = ""
    score: str = ""


FIT_TABLES = {
    "events": Table(Event, "interval start messages eventness strength terms stands_out rests_on name note hidden"),
    "event_messages": Table(exported="interval rank id relevance", key="interval", score="relevance"),
    "stories": Table(
        Story,
        "story interval start rank episode messages strength terms stands_out rests_on name note hidden grade support",
    ),
    "story_messages": Table(exported="story rank id match", key="story", score="match"),
    "episodes": Table(
        Episode,
        "episode start peak end story messages strength terms stands_out rests_on holds fits name note hidden "
        "grade support headline storyline footnote",
    ),
    "quiet_episodes": Table(
        QuietEpisode, "episode sender start end messages strength terms name note hidden stands_out"
    ),
    "quiet_messages": Table(exported="episode rank id match", key="episode", score="match"),
    "topics": Table(GeneralTopic, "kind topic terms share name note common"),
    "topic_messages": Table(exported="kind topic rank id", key="topic_row", score="score"),
    "terms": Table(),  # `term`, `uses`, `messages` and `written`
    "words_over_time": Table(),  # interval × general topic
    "words_by_sender": Table(),  # sender × general topic
}
HIERARCHY_TABLES = {
    "hierarchy": Table(HierarchyTopic, "topic parent terms share lean name note common"),
    "parents": Table(Parent, "parent terms share lean name note"),
    "sides": Table(Side, "side terms"),
    "effects": Table(Effect, "topic column value ratio"),
    "hierarchy_messages": Table(key="topic", score="score"),
    "words_over_time": Table(),  # interval × topic
    "progress": Table(),
}
# They are put together when they are exported.
_GATHERED_TABLES = {
    "chronology": Table(exported="rank day written id quotation episode storyline author footnote"),
    "days": Table(exported="day messages"),
    "my_chronology": Table(exported="day words quotation written id footnote"),
    "names": Table(exported="name kind messages forms first last sent received"),
    "correspondents": Table(exported="sender recipient messages first last"),
    "tags": Table(exported="tag id date author recipient subject footnote"),
    "starred": Table(exported="id date author recipient subject starred note footnote"),
    "notes": Table(exported="kind about name note starred hidden placed moved"),
    "progress": Table(exported="stage iteration objective seconds"),
    "left_out": Table(exported="file row id reason"),
}
EXPORTED_COLUMNS = {
    name: table.exported.split()
    for tables in (FIT_TABLES, HIERARCHY_TABLES, _GATHERED_TABLES)
    for name, table in tables.items()
    if table.exported
}
EXPORTED_HIERARCHY_TABLES = [name for name, table in HIERARCHY_TABLES.items() if table.exported]


class ArchiveSummary(TypedDict):
    name: str
    messages: int
    characters: int
    columns: dict[str, str]  # by role
    categories: list[str]  # the columns whose values recur enough to group messages by
    remarks: list[Any]
    checksums: dict[str, str]
    vocabulary: list[str] | None
    parts: list[str]
    day_first: dict[str, bool]  # by file
    mends: list[Any]
    unapplied_mends: dict[str, str]
    split_ids: list[str]


class FitSummary(TypedDict):
    ending: str
    chance: float
    ordinary: float
    longer_interval: Interval | None
    messages: int
    terms: int
    languages: list[str]
    written_phrases: dict[str, str]  # with their capitals
    senders: int
    word_shares: dict[str, float]


class HierarchySummary(TypedDict):
    settings: dict[str, Any]
    stopped: bool
    learned_from: int
    has_tree: bool
    poles: Sequence[str] | None
    remark: str


def rows_of(kind: type[Row], table: pd.DataFrame) -> list[Row]:
    """Turn a table into typed rows. A missing value is None."""
    declared = fields(kind)  # type: ignore[arg-type]
    names = [field.name for field in declared if field.default is MISSING or field.name in table]
    columns = [_cells(table[name]) for name in names]
    return [kind(**dict(zip(names, values, strict=True))) for values in zip(*columns, strict=True)]


def _cells(column: pd.Series) -> list[Any]:
    return [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in column.to_numpy(object, na_value=None)]
