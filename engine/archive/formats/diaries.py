"""Split a diary, or letters in one file, at their dates. A letter that only mentions dates stays whole."""

import re
from itertools import pairwise

from engine.archive.dates.carrying import Carried, Reading, carry_dates
from engine.archive.dates.forms import find_date
from engine.archive.dates.openings import Opening, opening_of
from engine.archive.formats.documents import Document, Entries

_FEWEST_ENTRIES = 3
# With this many dates, a document is a series whatever else it looks like.
_MANY_ENTRIES = 20
_FRONT_DATES = 8
_HEAD_LINES = 12
_SALUTATION = re.compile(
    r"(?:(?:my |meine? |mon |ma )?(?:dear(?:est)?|liebe[rs]?|cher|chère|querid[oa]|car[oa]|beste|sehr geehrte[rs]?)\b"
    r"(?! diary)|(?:sirs?|madam|gentlemen|monsieur|madame|hi|hello)\b.{0,25}[,:!—]$|(?:to|subject):)",
    re.IGNORECASE,
)
_TITLE = re.compile(r"diary|journal|log ?book|tagebuch|diario|dagboek|дневник", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]\d\d|20\d\d)(?!\d)")
_BACK_MATTER = re.compile(r"(?:(?:end|foot)?notes|index|appendix|bibliography|anmerkungen)\W?", re.IGNORECASE)
_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH")
_GUTENBERG_END = re.compile(r"\*\*\* ?END OF TH|End of (?:the |this )?Project Gutenberg", re.IGNORECASE)


def split_diary(document: Document, lines: list[str]) -> Entries | None:
    start = next((n + 1 for n, line in enumerate(lines) if _GUTENBERG_START.match(line)), 0)
    end = next((n for n in range(start, len(lines)) if _GUTENBERG_END.match(lines[n])), len(lines))
    written = _written_openings(lines, range(start, end))
    stamped = len(document.stamps) >= max(2, sum(opening.is_day for opening in written.values()) / 2)
    openings = _with_stamps(written, document, lines) if stamped else written
    if len(openings) < 2:
        return None
    first_year = _first_year(document.path, lines[start : min(openings)])
    readings = dict(zip(openings, carry_dates(list(openings.values()), first_year), strict=True))
    opened = _entry_dates(openings, readings)
    if stamped:
        opened.update({n: _stamped_date(openings[n], stamp, opened.get(n)) for n, stamp in document.stamps.items()})
        opened = dict(sorted(opened.items()))
    if not opened:
        return None
    first, last = min(opened), max(opened)
    end = next((n for n in range(last + 1, end) if _BACK_MATTER.fullmatch(lines[n].strip())), end)

    running_heads = {n for n, reading in readings.items() if reading == (None, False)}
    bodies = {
        n: "\n".join([openings[n].rest, *(lines[m] for m in range(n + 1, until) if m not in running_heads)]).strip()
        for n, until in zip(opened, [*list(opened)[1:], end], strict=True)
    }
    front = "\n".join(lines[start:first]).strip()
    # Letters may be dated at the foot: then one stands above the first date, and none below the last.
    dated_below = not bodies[last] and bool(_SALUTATION.match(front))
    if dated_below:
        bodies = dict(zip(opened, [front, *bodies.values()], strict=False))
    found = (_entry(openings[n], date, bodies[n]) for n, date in opened.items())
    entries = Entries("dated entries", [fields for fields in found if fields["text"]])
    days = {n: date for n, date in opened.items() if date and openings[n].is_day}
    months = {n: date for n, date in opened.items() if date and date.month and bodies[n]}
    if not entries.fields or not (
        stamped or _is_series(document, lines[start:end], first - start, openings, days or months)
    ):
        return None
    for where, outside in (
        ("before the first", lines[: start if dated_below else first]),
        ("after the last", lines[end:]),
    ):
        if words := sum(len(line.split()) for line in outside):
            entries.set_aside.append(f"its text {where} entry is not an entry (words: {words:,})")
    entries.inferred.update(_inferred(openings, written, days))
    if first_year and days and not any(opening.year or opening.figures for opening in openings.values()):
        entries.inferred["year"] = f"No heading has a year, so {first_year} was taken from the title or the name."
    if passed := [n for n in readings if first < n and n not in opened and readings[n].date]:
        example = openings[passed[0]].heading
        entries.inferred["passed"] = f"Dates that are out of turn, such as “{example}”, were kept as text."
    if dated_below:
        entries.inferred["foot"] = "Each date was taken to stand at the foot of its letter."
    elif front and not bodies[last]:
        entries.inferred["foot"] = "The last date has no text after it. Check that each date stands above its entry."
    return entries


def _entry(opening: Opening, date: Carried | None, body: str) -> dict[str, str]:
    # In "5 March, Rain", what looked like a place is all that the entry says.
    text = body or (opening.name if opening.heading.rstrip(".").endswith(opening.name) else "")
    known = opening.figures or (date.iso if date and date.year else opening.heading)
    return {"date": known, "text": text, "heading": opening.heading, "named": opening.name}


def _entry_dates(openings: dict[int, Opening], readings: dict[int, Reading]) -> dict[int, Carried | None]:
    """The lines that open entries. Among entries in order, a date out of turn must be a heading like theirs."""
    dated = {n: date for n, (date, _) in readings.items() if date}
    in_turn = [n for n in dated if not readings[n].aside]
    if len(in_turn) < _MANY_ENTRIES or len(in_turn) < 0.8 * len(dated):
        return dict(dated)
    headed = sum(not openings[n].rest for n in in_turn) > len(in_turn) / 2
    kept = [n for n in dated if not readings[n].aside or (headed and n > in_turn[0] and not openings[n].rest)]
    # A title page and a preface are dated after the diary's end.
    years = sorted(dated[n].year for n in kept)
    late = [place for place, n in enumerate(kept[:_FRONT_DATES]) if dated[n].year > years[-_FRONT_DATES] + 1]
    is_front = late and dated[kept[-_FRONT_DATES]] > dated[kept[_FRONT_DATES]]
    return {n: dated[n] for n in kept[late[-1] + 1 if is_front else 0 :]}


def _stamped_date(opening: Opening, stamp: str, carried: Carried | None) -> Carried | None:
    return Carried(opening.year, opening.month, opening.day) if stamp else carried


def _written_openings(lines: list[str], within: range) -> dict[int, Opening]:
    found = {n: opening for n in within if (opening := opening_of(lines[n]))}
    # An editor's heading may stand above the writer's own.
    repeated = {
        n + 1 for n, above in found.items() if n + 1 in found and not above.rest and above.day == found[n + 1].day > 0
    }
    found = {n: opening for n, opening in found.items() if n not in repeated}
    spaced = {n for n in found if n == within.start or not lines[n - 1].strip()}
    # Where a blank line precedes the entries, a date elsewhere only happens to start a line.
    usually_spaced = len(spaced) > max(1, 0.6 * len(found))

    def starts_paragraph(n: int) -> bool:
        if n in spaced or (n - 1 in found and not found[n - 1].is_day):
            return True
        if n - 1 in found:
            return bool(found[n - 1].rest) or not usually_spaced
        before = lines[n - 1].strip()
        wrapped = 50 < len(before) < 130 and (before[-1].isalpha() or before[-1] == ",")
        if usually_spaced:  # it may stand under the name of a place
            return len(before) <= 50 and not found[n].rest and bool(found[n].figures or found[n].day * found[n].month)
        return not wrapped or not (found[n].rest or lines[n].rstrip().endswith("."))

    found = {n: opening for n, opening in found.items() if starts_paragraph(n)}
    bare = sum(opening.bare for opening in found.values())
    months = sum(bool(opening.month and not opening.day) for opening in found.values())
    numbered_days = months and bare > sum(opening.is_day for opening in found.values()) - bare
    return {n: opening for n, opening in found.items() if numbered_days or not opening.bare}


def _with_stamps(written: dict[int, Opening], document: Document, lines: list[str]) -> dict[int, Opening]:
    """The markup says where entries start, and its dates come before the written ones."""
    openings = {n: opening for n, opening in written.items() if not opening.is_day}
    for n, stamp in document.stamps.items():
        opening = opening_of(lines[n]) or Opening(rest=lines[n])
        if stamp:
            year, month, day = map(int, stamp.split("-"))
            opening = opening._replace(year=year, month=month, day=day, figures="")
        openings[n] = opening
    return dict(sorted(openings.items()))


def _first_year(path: str, front: list[str]) -> int:
    """The year in a diary's title, or else in its file's name."""
    titles = [line for line in front if len(line) < 100 and _TITLE.search(line) and _YEAR.search(line)]
    match = _YEAR.search(titles[0] if titles else path.rpartition("/")[2])
    return int(match[0]) if match else 0


def _is_series(
    document: Document, lines: list[str], front: int, openings: dict[int, Opening], days: dict[int, Carried]
) -> bool:
    distinct = len({openings[n].figures or date for n, date in days.items()})
    if distinct < _FEWEST_ENTRIES:
        # Two will do if each is a full date with a text below it, and nothing suggests a letter.
        full = all((openings[n].year or openings[n].figures) and not openings[n].rest for n in days)
        last_line = next((line.strip() for line in reversed(lines) if line.strip()), "")
        greets = any(_SALUTATION.match(line.strip()) for line in lines)
        return distinct == 2 and full and not any(lines[:front]) and not greets and not opening_of(last_line)
    steps = [(a, b) for a, b in pairwise(days.values()) if a != b and a.day and b.day]
    forward = sum(a < b for a, b in steps)
    in_order = max(forward, len(steps) - forward) >= 0.75 * len(steps)
    # A newspaper of one day has many datelines, in no order.
    named = find_date(document.path.rpartition("/")[2])
    has_own_day = named is not None and len(named[0]) >= 8
    if distinct >= _MANY_ENTRIES:
        return in_order or not has_own_day
    filled = [line.strip() for line in lines if line.strip()]
    greetings = [place for place, line in enumerate(filled) if _SALUTATION.match(line)]
    if greetings and greetings[-1] < _HEAD_LINES and greetings[-1] - greetings[0] <= 1:
        return False
    headed = all(not openings[n].rest for n in days)
    front_share = sum(map(len, lines[:front])) / sum(map(len, lines))
    if has_own_day:
        return in_order and front_share < 0.1
    return front_share < (0.5 if headed else 0.25) and (in_order or headed)


def _inferred(openings: dict[int, Opening], written: dict[int, Opening], days: dict[int, Carried]) -> dict[str, str]:
    inferred = {}
    for n, date in days.items():
        heading = openings[n].heading
        if n in written and written[n].day not in (0, date.day):
            inferred["markup"] = f"The dates in the markup were used: “{heading}” is marked {date.iso}."
        elif not openings[n].year and not openings[n].figures:
            inferred["carried"] = f"Months and years were carried forward: the last such, “{heading}”, is {date.iso}."
            if not date.year:
                inferred["carried"] = "No heading gives a year: put the first one in the file's name."
    return inferred
