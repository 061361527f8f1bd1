"""A journal that Day One exported as JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from engine.archive.formats.contract import Found, OpenedFile, Reader
from engine.archive.messages import DOUBT
from engine.archive.table import Record

_ATTACHMENT = re.compile(r"!\[[^\[\]]*\]\(dayone-moment:[^()]*\)")
_HEADING_MARK = re.compile(r"^#{1,6} ", re.MULTILINE)
_ESCAPED = re.compile(r"\\([^\w\s]|_)")


class DayOneReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.suffix == ".json" and '"creationDate"' in file.text and bool(_entries(file))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        for row, entry in enumerate(_entries(file), 1):
            yield Record(file.name, row, _fields(entry))


def _entries(file: OpenedFile) -> list[dict[str, Any]]:
    """None of any other JSON, nor of a damaged export, whose fault the reader of JSON will name."""
    with suppress(ValueError, RecursionError, TypeError, KeyError, AttributeError):
        entries = json.loads(file.text, strict=False)["entries"]
        if all(entry.keys() >= {"creationDate", "uuid"} for entry in entries):
            return list(entries)
    return []


def _fields(entry: dict[str, Any]) -> dict[str, str]:
    markdown = _ATTACHMENT.sub("", str(entry.get("text") or ""))
    location = entry.get("location")
    tags = entry.get("tags")
    return _local_day(str(entry["creationDate"]), str(entry.get("timeZone", ""))) | {
        "id": str(entry["uuid"]),
        "text": _ESCAPED.sub(r"\1", _HEADING_MARK.sub("", markdown)),
        "place": str(location.get("localityName") or "") if isinstance(location, dict) else "",
        "tags": "; ".join(map(str, tags)) if isinstance(tags, list) else "",
    }


def _local_day(created: str, zone_name: str) -> dict[str, str]:
    """The time is in UTC, so an evening's entry in America would fall on the next day."""
    with suppress(ValueError, OverflowError):
        if zone := _zone(zone_name.replace("\\", "")):
            return {"date": datetime.fromisoformat(created).astimezone(zone).date().isoformat()}
    return {"date": created, DOUBT: "Its time zone is not known, so this is the day at Greenwich."}


def _zone(name: str) -> tzinfo | None:
    """A place's name, or an offset such as GMT+0200."""
    with suppress(ValueError):
        return datetime.strptime(name, "GMT%z").tzinfo
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name)
    return None
