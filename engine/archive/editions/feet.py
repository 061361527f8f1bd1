"""Letters that are dated at the foot."""

from collections.abc import Iterator

from engine.archive.editions.cues import Cues
from engine.archive.editions.formulas import signature_of
from engine.archive.editions.heads import Opening, top_of_head

_FOOT_PARAGRAPHS = 5


def with_dates_from_below(cues: Cues, openings: list[Opening]) -> list[Opening]:
    items = [opening for opening in openings if opening.role != "title"]
    ends = [*(opening.start for opening in items[1:]), len(cues.paragraphs)]
    for opening, end in zip(items, ends, strict=True):
        if opening.dateline and (opening.dateline.is_day or opening.dateline.month or opening.dateline.rest):
            continue
        first = max([*opening.head, *opening.head_notes]) + 1
        end = next((p for p in range(first + 1, end) if cues.is_set_apart(p) and cues.paragraphs[p].gap > 2), end)
        # A long postscript may follow the date, which then stands beside the signature.
        signed = [place for place in range(first + 1, end) if signature_of(cues.paragraphs[place])]
        foot = [near for place in signed for near in (place - 1, place + 1) if first < near < end]
        foot += range(end - 1, max(first, end - 1 - _FOOT_PARAGRAPHS), -1)
        dated = next((place for place in foot if _is_date_at_foot(cues, place)), None)
        if dated and (cues.datelines[dated].is_day or not (opening.dateline and opening.dateline.year)):
            year = cues.datelines[dated].year or (opening.dateline.year if opening.dateline else 0)
            opening.dateline, opening.is_dated_below = cues.datelines[dated]._replace(year=year, rest=""), True
            # Its other words may be the end of the letter's last sentence.
            opening.head |= set() if opening.dateline.is_loose or cues.datelines[dated].rest else {dated}
    taken = {place for opening in items for place in opening.head}
    return [opening for opening in openings if opening.role != "title" or opening.start not in taken]


def _is_date_at_foot(cues: Cues, place: int) -> bool:
    dateline = cues.datelines.get(place)
    if dateline is None or len(dateline.rest.split()) > 2 or dateline.is_quoted:
        return False
    if dateline.is_day:
        return not dateline.is_loose or bool(dateline.year) or cues.is_title(place)
    # A year that is set apart is the title of what follows.
    return bool(dateline.year) and not cues.is_set_apart(place) and (not dateline.is_loose or cues.is_title(place))


def is_dated_below(cues: Cues) -> bool:
    """Letters are dated at the foot if the wide space comes after each date, or the last date has nothing after it."""
    dates, count = _dates_alone(cues), len(cues.paragraphs)
    if cues.stamped or len(dates) < max(2, sum(dateline.is_day for dateline in cues.datelines.values()) / 2):
        return False
    if _after_foot(cues, dates[-1]) == count and any(map(cues.greets, range(dates[0]))):
        return True
    closing = [place for place in dates if (after := _after_foot(cues, place)) < count and cues.is_set_apart(after)]
    apart = [place for place in closing if not cues.is_set_apart(top_of_head(cues, place, 0))]
    return len(apart) > 0.75 * len(dates)


def openings_dated_below(cues: Cues) -> Iterator[Opening]:
    dates = _dates_alone(cues)
    starts = [place for place in range(dates[0]) if cues.greets(place) or cues.is_set_apart(place)]
    start = starts[-1] if starts else 0
    for place in dates:
        yield Opening(start, "item", dateline=cues.datelines[place], head={place}, is_dated_below=True)
        start = _after_foot(cues, place)


def _dates_alone(cues: Cues) -> list[int]:
    alone = (place for place in sorted(cues.usual_datelines) if not cues.datelines[place].rest)
    return [place for place in alone if cues.datelines[place].is_day and not cues.datelines[place].is_loose]


def _after_foot(cues: Cues, place: int) -> int:
    """The place after a date at a letter's foot, and after the signature if that follows it."""
    is_signed = place + 1 < len(cues.paragraphs) and signature_of(cues.paragraphs[place + 1])
    return place + 2 if is_signed and not cues.is_set_apart(place + 1) else place + 1
