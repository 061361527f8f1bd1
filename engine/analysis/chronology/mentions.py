"""Find the days that a message speaks of: "on the 14th", "yesterday", "last Tuesday", "6th inst."."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.analysis.chronology.day_words import day_words
from engine.archive.dates.names import MONTHS
from engine.archive.editions.dating import When

# A mention dates what its sentence tells; or is an aside, as "since Monday" is; or dates a letter, and no event.
Role = Literal["event", "aside", "letter"]
Calendar = Literal["gregorian", "julian", "unknown"]

_CONTEXT = 80
_LONGEST_DATELINE = 60
_LONGEST_NOTICE = 92  # days; a date further ahead is last year's, unless its sentence looks ahead
_LONGEST_LETTER = 21  # days
_LAST_DAY = date.max.toordinal()
_MARK = "\uffff"
# The years until which a language's writers may have kept the Julian calendar.
_JULIAN_UNTIL = dict.fromkeys(("ru", "uk", "bg", "el", "ro"), 1924)
_JULIAN_ELSEWHERE_UNTIL = 1753

_ORDINAL = r"(?:st|nd|rd|th|d)"
_PAPER = (
    r"(?:letters?|favou?rs?|yours|notes?|\w*tels?|telegrams?|cables?|d[ie]spatch(?:es)?|messages?|mails?|memo\w*"
    r"|lettres?|briefe?s?|schreibens?|karte|carta|lettera|письм\w+)"
)
_AFTER_PAPER = re.compile(
    rf"\b(?:{_PAPER}(?: [\w.]+){{0,2}},? \(?(?:of|du|vom|del?|от)|{_PAPER} [\d.]+,|dated?|(?:my|your) last of"
    r"|(?:wrote|written|write?)(?: to)?(?: you)?(?: on)?)(?: the| ye)? $",
    re.IGNORECASE,
)
_BEFORE_PAPER = re.compile(rf"(?:['’]s)? {_PAPER}\b", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:\b(?:since|until|till|before|after|by|from|to|between|and|or|for|than|through|ended|ending|with|his|her|its"
    r"|their|our|my|your|(?<!night )(?<!morning )(?<!evening )(?<!afternoon )of|seit|bis|vom|depuis|du|desde|hasta)"
    r"(?: the| last| dem| zum| le)?|['’]s|\d ?[-–]) ?$",
    re.IGNORECASE,
)
# Without one of these, "July 14" may be part of a name, as in "the July 14 coup" and "resolution July 14".
_ON = re.compile(r"(?:\b(?:on|of|night|morning|evening|afternoon|noon|\w+ed|sent|held|met|left)|[,;]|^)\W*$", re.I)
_ENGLISH_MONTHS = tuple(month[:3] for month in MONTHS)
_ARTICLES = ("the ", "ye ", "am ", "den ", "le ", "el ", "il ", "op ", "em ")
_AHEAD = re.compile(
    r"\b(?:will|shall|would|next|going|(?:is|are|am)(?: \w+)? to|to be|go|come|start|leave|expect\w*|intend\w*"
    r"|hope\w*|propos\w+|plan(?:s|ned)?|schedul\w+|due)\b|['’]ll\b",
    re.IGNORECASE,
)
_BEHIND = re.compile(
    r"\b(?:\w{2,}[^e\W]ed|was|were|had|did|said|told|wrote|came|went|took|left|met|saw|began|fell|made)\b"
)
# "Every Monday" and "Good Friday" name no day that the weekday alone can find.
_NO_WEEKDAY = re.compile(r"\b(?:every|each|a|one|that|the|following|good|easter|ash|palm|black|bloody) $", re.I)
_SENTENCE_END = re.compile(r"[.!?;]\s+(?=[A-Z])|\n")
_QUOTING = re.compile(r'(?:“|(?<!\S)")[^"”]*$')
_ENDED = re.compile(r"[.!?\n]\W*$")
_BEGUN = re.compile(r"[\s.,:—-]+[A-Z]")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


class Mention(NamedTuple):
    start: int
    end: int
    day: int
    role: Role


class MentionFinder:
    """Days are ordinals in the archive's own calendar, as its messages' are."""

    def __init__(self, languages: Sequence[str], calendar: Calendar = "unknown") -> None:
        languages = languages or ["en"]
        self.words = words = day_words(languages)
        self.calendar = calendar
        self._julian_until = max(_JULIAN_UNTIL.get(language, _JULIAN_ELSEWHERE_UNTIL) for language in languages)
        month, weekday, relative, last = (_any_of(listed) for listed in words)
        year = r"(?:\.?,? (?:del? )?(?P<{}>(?:1\d|20)\d\d)(?!\d))?"
        self._pattern = re.compile(
            r"(?<![\w$£/.,:'’])(?:"
            rf"(?P<day>\d\d?)(?:{_ORDINAL}|er|te[nr]?|º|-го)?\.? (?:(?:day )?of |de |d['’])?(?P<month>{month})(?!\w)"
            rf"{year.format('year')}"
            rf"|(?P<month2>{month})\.? (?:the )?(?P<day2>\d\d?){_ORDINAL}?(?![\w%/]|[.,:]\d| pct){year.format('year2')}"
            r"|(?P<year3>\d{4})-(?P<month3>\d\d)-(?P<day3>\d\d)\b"
            r"|(?P<day4>\d\d?)\. ?(?P<month4>\d\d?)\. ?(?P<year4>\d{4})\b"
            rf"|(?P<day5>\d\d?){_ORDINAL}?\.? (?:of )?"
            r"(?:(?P<instant>inst(?:ant|t)?|this month|courant)|(?P<ultimo>ult(?:imo|o)?|last month))\b"
            # Only what follows tells "the 7th" from "the 7th Fleet".
            rf"|(?:(?<=on the )|(?<=\bon )|(?<=of the ))(?P<ordinal>\d\d?){_ORDINAL}"
            r"(?= ?[,;:)]|\.?$|\.\s+(?-i:[A-Z])|\.? (?:I|we|he|she|they|it|the|a|an|and|at|in|to|by|with|when|which"
            r"|that|but|was|is|has|came)\b)"
            rf"|(?:{weekday}),? (?:the )?(?P<day6>\d\d?){_ORDINAL}\b(?!\.? (?:of |inst|ult|{month}))"
            rf"|(?P<relative>{relative})(?!\w)"
            rf"|(?:(?P<last>{last}) |(?P<next>next) )?(?P<weekday>{weekday})(?!\w)"
            rf"(?: (?:morning |night |evening )?(?:(?P<last2>{last})|(?P<next2>next))\b)?"
            rf"(?!,? (?:the |le |den )?\d|,? (?:{month})\b| (?:se'?n+ight|week|fortnight)))",
            re.IGNORECASE,
        )
        # Python's engine is slow over long texts, so Arrow's finds the places where the pattern is worth trying.
        first_words = "|".join([month, weekday, relative, last, "next"])
        boundary = r"\b" if first_words.isascii() else ""
        self._likely = rf"(?i)\b\d|{boundary}(?:{first_words}){boundary}"

    def find(self, text: str, written: int) -> list[Mention]:
        """List the mentions in a message of the day `written`."""
        return next(self.find_all(pd.Series([text], dtype="str"), [written]))

    def find_all(self, texts: pd.Series, written: Iterable[int]) -> Iterator[list[Mention]]:
        """List those of each text."""
        unmarked = pc.replace_substring(pa.array(texts, pa.large_string()), _MARK, " ")
        pieces = pc.split_pattern(pc.replace_substring_regex(unmarked, self._likely, _MARK + r"\0"), _MARK)
        lengths = iter(pc.utf8_length(pc.list_flatten(pieces)).to_pylist())
        for text, day, count in zip(texts.tolist(), written, pc.list_value_length(pieces).to_pylist(), strict=True):
            mentions = []
            offset = done = 0
            for _ in range(count):
                offset += next(lengths)
                if offset >= done and (found := self._pattern.match(text, offset)):
                    done = found.end()
                    if mention := self._mention(found, day):
                        mentions.append(mention)
                        if _begins_a_later_sitting(found, mention, day):
                            day = mention.day
            yield mentions

    def _mention(self, found: re.Match[str], written: int) -> Mention | None:
        text = found.string
        start, end = found.span()
        before = _SENTENCE_END.split(text[max(start - _CONTEXT, 0) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _CONTEXT], 1)[0]
        day = self._day(found, date.fromordinal(written), before, after)
        if day is None or not 1 <= day <= _LAST_DAY:
            return None
        line_end = text.find("\n", end)
        is_a_dateline = line_end >= 0 and line_end - text.rfind("\n", 0, start) < _LONGEST_DATELINE
        if day == written and not found["relative"] and is_a_dateline:
            return None
        return Mention(start, end, day, _role(found, before, after))

    def _day(self, found: re.Match[str], written: date, before: str, after: str) -> int | None:
        if found["relative"]:
            lag = self.words.relative.get(found["relative"].lower())
            is_an_idiom = found[0] == "this day" and before.lower().endswith(("to ", "at "))
            return None if lag is None or is_an_idiom else written.toordinal() + lag
        if found["weekday"]:
            return self._weekday(found, written, before, after)
        if found["day5"]:
            return _day_in(written.year, written.month - bool(found["ultimo"]), int(found["day5"]))
        if found["day6"]:
            days = (_day_in(written.year, written.month + lag, int(found["day6"])) for lag in (-1, 0, 1))
            return min(filter(None, days), key=lambda day: abs(day - written.toordinal()), default=None)
        if found["ordinal"]:
            return _in_likeliest_month(int(found["ordinal"]), written, before, after)
        day, month, year = (
            next(filter(None, (found[name + form] for form in ("", "2", "3", "4"))), "")
            for name in ("day", "month", "year")
        )
        if month in ("may", "march", "mar"):  # the verbs
            return None
        number = int(month) if month.isdecimal() else self.words.months.get(month.lower(), 0)
        if not 1 <= number <= 12:
            return None
        if year:
            return _day_in(int(year), number, int(day))
        return _in_likeliest_year(number, int(day), written, before, after)

    def _weekday(self, found: re.Match[str], written: date, before: str, after: str) -> int | None:
        named = self.words.weekdays.get(found["weekday"].lower())
        if named is None or (self.calendar == "unknown" and self.may_be_julian(written.toordinal())):
            return None
        since = (_weekday_of(written, julian=self.calendar == "julian") - named) % 7
        if found["last"] or found["last2"]:
            return written.toordinal() - (since or 7)
        if found["next"] or found["next2"]:
            return written.toordinal() + 7 - since
        # A bare weekday needs a verb in the past, and only English verbs are known.
        sentence = before + after
        if _BEHIND.search(sentence) and not _AHEAD.search(sentence) and not _NO_WEEKDAY.search(before):
            return written.toordinal() - since
        return None

    def may_be_julian(self, day: int) -> bool:
        return day < date(self._julian_until, 1, 1).toordinal()

    def calendar_of(self, openings: Iterable[str], days: Iterable[int]) -> Calendar:
        """Tell the calendar from the messages that open with their weekday. It may be that none do."""
        names = self.words.weekdays | {"lord's day": 6, "lord’s day": 6}
        pattern = re.compile(_any_of(names))
        gregorian = julian = 0
        for opening, day in zip(openings, days, strict=True):
            written = date.fromordinal(day)
            if self.may_be_julian(day) and (found := pattern.search(opening.lower())):
                gregorian += names[found[0]] == _weekday_of(written, julian=False)
                julian += names[found[0]] == _weekday_of(written, julian=True)
        if max(gregorian, julian) <= 2 * min(gregorian, julian) + 2:
            return "unknown"
        return "julian" if julian > gregorian else "gregorian"


def _role(found: re.Match[str], before: str, after: str) -> Role:
    if _AFTER_PAPER.search(before[-40:]) or _BEFORE_PAPER.match(after):
        return "letter"
    is_english = (found["month2"] or found["month"] or "").lower().startswith(_ENGLISH_MONTHS)
    follows_the = found["month"] and before.lower().endswith(_ARTICLES)
    is_a_name = is_english and not follows_the and not _ON.search(before[-24:])
    # In a letter that is quoted, "yesterday" may count from another day.
    if (found["relative"] or found["weekday"]) and _QUOTING.search(before):
        return "aside"
    return "aside" if is_a_name or _ASIDE.search(before[-24:]) or after.startswith(("'s", "’s")) else "event"


def _begins_a_later_sitting(found: re.Match[str], mention: Mention, written: int) -> bool:
    """A letter may go on under a heading such as "Monday 9th", and "yesterday" is then the 8th."""
    text = found.string
    stands_apart = _ENDED.search(text[max(mention.start - 4, 0) : mention.start]) and _BEGUN.match(text, mention.end)
    is_a_date = not found["relative"] and not found["weekday"]
    return bool(stands_apart and is_a_date and written < mention.day <= written + _LONGEST_LETTER)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) or _MARK


def _weekday_of(day: date, *, julian: bool) -> int:
    return When(day.year, day.month, day.day).weekday(julian=julian)


def _day_in(year: int, month: int, day: int) -> int | None:
    """Month 0 is the December before, and 13 the January after."""
    try:
        return date(year + (month - 1) // 12, (month - 1) % 12 + 1, day).toordinal()
    except ValueError:
        return None


def _in_likeliest_month(day: int, written: date, before: str, after: str) -> int | None:
    if _AHEAD.search(before):
        return _day_in(written.year, written.month + (day < written.day), day)
    is_past = _BEHIND.search(before + after) or before.endswith("of the ")
    return _day_in(written.year, written.month - (day > written.day), day) if is_past else None


def _in_likeliest_year(month: int, day: int, written: date, before: str, after: str) -> int | None:
    own = written.toordinal()
    if after.startswith(" last") or before.lower().endswith("last "):
        notice = 0
    else:
        notice = 2 * _LONGEST_NOTICE if _AHEAD.search(before + after) else _LONGEST_NOTICE
    for year in (written.year + 1, written.year, written.year - 1):
        if (found := _day_in(year, month, day)) and found <= own + notice:
            # "In 1954, on July 20" may be of that year.
            stated = _YEAR.findall(f"{before[-20:]} {after[:15]}")
            return found if set(stated) <= {str(year)} else None
    return None
