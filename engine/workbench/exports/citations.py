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
from engine.archive.wording import word_set
from engine.runs.schema import METADATA_PREFIX


class Source(NamedTuple):
    """Where a part of the footnote comes from: a column or, where that is blank or there is none, a fixed text."""

    column: str
    text: str = ""


class Citation(NamedTuple):
    text: str
    title: str = ""  # the part of it that is set in italics


Citing = dict[str, Source]
_HEADINGS = {
    "heading": ["heading"],
    "place": ["place", "place of writing", "place written", "ort", "lieu"],
    "repository": ["archive", "repository", "library"],
    "collection": ["collection", "fonds"],
    "shelfmark": ["shelf ?mark", "call number", "archive location", "signatur", "cote", "reference", "source"],
    "box": ["box"],
    "folder": ["folder"],
    "edition": ["edition", "edition title"],
    "editor": ["editors?", "edited by"],
    "volume": ["volume title", "volume", "publication title"],
    "number": ["document", "(?:doc|document|letter) (?:no|number)", "number", "no"],
    "url": ["url", "link", "permalink"],
}
PARTS = tuple(_HEADINGS)
# A bare number in one of these parts needs its noun.
_NOUNS = {"box": "box", "folder": "folder", "number": "document"}
_FRUS_SERIES = "Foreign Relations of the United States"
_FRUS = re.compile(
    r"history\.state\.gov/historicaldocuments/frus(\d\d)(\d\d)(?:-(\d\d))?(?:v0*(\d+)(?:p(\d))?)?/d(\d+)"
)
_JOINING_WORDS = word_set("to from an von a à de")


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


def citation(message: Mapping[str, Any], citing: Citing) -> Citation:
    """Write a note in Chicago's order: who wrote to whom, where and when, and then where it is kept or printed."""
    parts = _parts(message, citing)
    titles = f"{message['subject']} {parts['heading']}"
    author, recipient = (_in_natural_order(message[role], titles) for role in ("author", "recipient"))
    parties = " to ".join(filter(None, [author, recipient]))
    subject = _title(message["subject"], message)
    # A subject such as "Telegram From the Embassy…" already says who wrote it.
    formula = author and author in subject and recipient in subject
    if heading := _title(parts["heading"], message):
        opening = [heading]
    elif formula:
        opening = [subject]
    else:
        opening = [parties, subject and f"“{subject}”"]
    place = "" if parts["place"] == message["author"] and not heading else parts["place"]
    located = [parts["repository"], *_location(parts), parts["url"]]
    has_a_number = parts["number"] or parts["url"] or message["id"].rpartition(":")[2].isdecimal()
    if not any(located) or (parts["edition"] and not has_a_number):
        located.append(message["id"])
    text = ", ".join(filter(None, [*opening, place, cited_date(message), *located])).removesuffix(".") + "."
    is_a_title = citing["volume"].column.endswith("title") or _FRUS_SERIES in parts["volume"]
    return Citation(text, parts["edition"] or (parts["volume"] if is_a_title else ""))


def _in_natural_order(name: str, titles: str) -> str:
    """Turn "Darwin, C. R." round. Other words after a comma may be a rank or a place, unless a title turns them too."""
    surname, _, given = name.partition(", ")
    turned = f"{given} {surname}"
    return turned if given and (re.fullmatch(r"(?:\w\. ?)+", given) or turned in titles) else name


def _title(written: str, message: Mapping[str, Any]) -> str:
    """A subject or a heading, less the date that it ends with. It is nothing if it then only names the parties."""
    title = " ".join(written.split())
    if message["precision"] != "day":
        return title
    when = date.fromordinal(message["day"])
    day = rf"\b0?{when.day}(?:st|nd|rd|th)?\b"
    dated = re.search(rf"[\s,(\[]+(?:{day}\W{{1,4}}\w+|[^\W\d]+\W{{1,3}}{day})\W{{1,4}}{when.year}\W*$", title)
    if not dated:
        return title
    title = title[: dated.start()]
    parties = set(re.findall(r"\w+", f"{message['author']} {message['recipient']}".lower()))
    return title if set(re.findall(r"\w\w+", title.lower())) - parties - _JOINING_WORDS else ""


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
    if parts["edition"] and re.fullmatch(r"\d{1,3}|[IVXL]+", parts["volume"]):
        parts["volume"] = f"vol. {parts['volume']}"
    return parts | _parts_of_frus(parts)


def _parts_of_frus(parts: dict[str, str]) -> dict[str, str]:
    """The address of a document in Foreign Relations gives its years, its volume and its number."""
    if not (found := _FRUS.search(parts["url"])) or parts["edition"] or _FRUS_SERIES in parts["volume"]:
        return {}
    century, year, until, volume, part, number = found.groups()
    years = century + year + (f"–{century}{until}" if until else "")
    named = [volume and f"vol. {volume}", part and f"pt. {part}", parts["volume"]]
    return {
        "edition": f"{_FRUS_SERIES}, {years}",
        "volume": ", ".join(filter(None, named)),
        "number": f"document {number}",
    }


def _location(parts: dict[str, str]) -> list[str]:
    kept = [parts[part] for part in ("collection", "shelfmark", "box", "folder")]
    editor = parts["editor"] and f"ed. {parts['editor']}"
    printed = [f"in {parts['edition']}", editor, parts["volume"]] if parts["edition"] else [parts["volume"], editor]
    return list(filter(None, [*kept, *printed, parts["number"]]))


def _as_note(text: str) -> str:
    """Zotero reads a note as HTML."""
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in text.splitlines() if line.strip())
