"""A message's footnote, and RIS for a reference manager."""

import html
import re
from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

import pandas as pd

from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import Dated
from engine.archive.dates.names import MONTHS
from engine.archive.headings import plain
from engine.archive.messages import CARRIED, DATE_REASON, DATELINE, NUMBERED, UNDATED
from engine.runs.schema import METADATA_PREFIX


class Source(NamedTuple):
    """Where a part of the footnote comes from: a column or, where that is blank or there is none, a fixed text."""

    column: str
    text: str = ""


Citing = dict[str, Source]
_HEADINGS = {
    "heading": ["heading"],
    "repository": ["archive", "repository", "library"],
    "collection": ["collection", "fonds"],
    "shelfmark": ["shelf ?mark", "call number", "archive location", "signatur", "cote", "reference", "source"],
    "box": ["box"],
    "folder": ["folder"],
    "volume": ["volume title", "volume", "publication title"],
    "number": ["document", "doc(?:ument)? (?:no|number)", "number", "no"],
    "url": ["url", "link", "permalink"],
}
PARTS = tuple(_HEADINGS)
# A bare number in one of these parts needs its noun.
_NOUNS = {"box": "box", "folder": "folder", "number": "document"}


def guess_citing(columns: list[str]) -> Citing:
    names = {column: plain(column.removeprefix(METADATA_PREFIX)) for column in columns}

    def likeliest(*headings: str) -> str:
        return next((column for usual in headings for column in columns if re.fullmatch(usual, names[column])), "")

    guessed = {part: likeliest(*headings) for part, headings in _HEADINGS.items()}
    # An edition's source is where the original is filed. A catalogue's, such as Tropy's, is the archive.
    if (source := likeliest("source")) and not guessed["repository"] and not guessed["volume"]:
        guessed["repository"] = source
        guessed["shelfmark"] = "" if guessed["shelfmark"] == source else guessed["shelfmark"]
    if not guessed["shelfmark"] and not guessed["box"]:
        guessed["shelfmark"] = likeliest("identifier")
    return {part: Source(column) for part, column in guessed.items()}


def footnote(message: Mapping[str, Any], citing: Citing) -> str:
    parts = _parts(message, citing)
    parties = " to ".join(filter(None, [message["author"], message["recipient"]]))
    subject = " ".join(message["subject"].split())
    # A subject such as "Telegram From the Embassy…" already says who wrote it.
    formula = message["author"] and message["author"] in subject and message["recipient"] in subject
    if parts["heading"]:
        opening = [parts["heading"]]
    elif formula:
        opening = [subject]
    else:
        opening = [parties, subject and f"“{subject}”"]
    located = [parts["repository"], *_location(parts), parts["url"]]
    if not any(located):
        located = [message["id"]]
    return ", ".join(filter(None, [*opening, cited_date(message), *located])).removesuffix(".") + "."


def cited_date(message: Mapping[str, Any]) -> str:
    """Write a date in words, with square brackets round whatever was inferred and not written."""
    day = message["day"]
    precision = message["precision"]
    if precision == UNDATED:
        return "n.d."
    if precision == NUMBERED:
        return f"interval {day}"
    when = date.fromordinal(day)
    words = [str(when.day), MONTHS[when.month - 1].title(), str(when.year)]
    words = words[("day", "month", "year").index(precision) :]
    carried, reason, dateline = (message.get(METADATA_PREFIX + name) for name in (CARRIED, DATE_REASON, DATELINE))
    if not (carried or reason):
        return " ".join(words)
    written = _words_as_written(dateline or "", carried or "", Dated(day, precision))
    return " ".join([*words[:written], f"[{' '.join(words[written:])}]"])


def _words_as_written(dateline: str, carried: str, date_given: Dated) -> int:
    """Count the leading words of an inferred date that its dateline bears out. A misprint may have been set right."""
    if date_given.precision != "day":
        return 0
    when = date.fromordinal(date_given.day)
    with_year = f"{dateline.rstrip(' .,:—-')} {when.year}"
    if carried == "year" and DateColumn([with_year]).unambiguous().get(with_year) == date_given:
        return 2
    return int(carried == "month and year" and re.findall(r"\d+", dateline) == [str(when.day)])


def as_ris(messages: pd.DataFrame, citing: Citing) -> bytes:
    """`messages` has a `note` and a `footnote`. The tags are those that Zotero reads for a letter."""
    lines = []
    for message in messages.to_dict("records"):
        parts = _parts(message, citing)
        iso_date = "" if message["precision"] == NUMBERED else message["date"]
        year, month, day = iso_date[:4], iso_date[5:7], iso_date[8:]
        fields = [
            ("TY", "PCOMM"),
            ("TI", parts["heading"] or message["subject"]),
            *(("AU", name) for name in message["author"].split(";")),
            *(("A2", name) for name in message["recipient"].split(";")),
            ("PY", year),
            ("DA", f"{year}/{month}/{day}/" if year else ""),
            ("DB", parts["repository"]),
            ("AN", ", ".join(_location(parts))),
            ("CN", parts["shelfmark"]),
            ("UR", parts["url"]),
            *(("N1", _as_note(message[name])) for name in ("footnote", "note")),
        ]
        # A line break inside a value could pass for another tag.
        lines += [f"{tag}  - {' '.join(value.split())}" for tag, value in fields if value.strip()] + ["ER  - ", ""]
    return "\r\n".join(lines).encode("utf-8")


def _parts(message: Mapping[str, Any], citing: Citing) -> dict[str, str]:
    parts = {part: " ".join(str(message.get(column) or text).split()) for part, (column, text) in citing.items()}
    # Where an old edition has no source note, its first note is a remark such as "[Extract.]".
    parts["shelfmark"] = re.sub(r"^(?:\[[^][]*\]\.? ?)+$", "", parts["shelfmark"])
    # An editor's source note goes on to the classification and the drafters.
    if note := re.match(r"(?i)source: *(.*?(?<!\b[A-Z])(?<!\bNo)(?<!\bvol))(?:\. |\.?$)", parts["shelfmark"]):
        parts["shelfmark"] = note[1]
    for part, noun in _NOUNS.items():
        if parts[part] and noun not in parts[part].casefold():
            parts[part] = f"{noun} {parts[part]}"
    parts["heading"] = re.sub(r"^\d+\. ", "", parts["heading"])
    if not parts["url"] and message["id"].startswith(("http://", "https://")):
        parts["url"] = message["id"]
    return parts


def _location(parts: dict[str, str]) -> list[str]:
    return [parts[part] for part in ("collection", "shelfmark", "box", "folder", "volume", "number") if parts[part]]


def _as_note(text: str) -> str:
    """Zotero reads a note as HTML."""
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line.strip())
