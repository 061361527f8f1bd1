"""The mends that change a date, and the dates that an edition carries forward from it."""

from collections.abc import Iterator
from datetime import date

from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import Dated, dated, format_date
from engine.archive.mending.draft import Draft, Place
from engine.archive.messages import CARRIED, DATE_REASON, DATELINE, DAY_AND_MONTH, DOUBT, NO_DAY, UNDATED

_NO_DATE = Dated(NO_DAY, UNDATED)
# An entry may stand this many days out of order without beginning a new year.
_OUT_OF_ORDER_DAYS = 31
# A new year that follows a longer silence than this may be only a misprinted month.
_SURE_TURN_DAYS = 92
DATE_TYPED = "Its date was changed"
_FOLLOWS = "It is carried from a date that you set."


class Dater:
    """Applies the mends in the order in which they were made."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._typed: set[Place] = set()  # a date that the reader has typed moves with no other

    def set_date(self, place: Place, written: str, *, carry: bool) -> None:
        draft = self._draft
        old = self._date(place)
        parts = [*map(int, filter(None, written.split("-"))), 0, 0]  # year, month and day, with 0 for any left out
        new = (dated(*parts[:3]) if written else None) or _NO_DATE
        self._put(place, new)
        dateline = draft.get(place, DATELINE)
        as_written = DateColumn([dateline]).unambiguous().get(dateline) == new
        was = format_date(*old) or "no date"
        draft.set(place, DATE_REASON, "" if as_written else f"You changed it from {was}.")
        draft.record(place, f"{DATE_TYPED} from {was}.")
        self._typed.add(place)
        if carry or as_written:  # the dates after it now depend on it alone
            draft.set(place, CARRIED, "")
        if carry and new != _NO_DATE:
            self._carry(place, old)

    def set_year(self, place: Place, year: int) -> None:
        old = self._date(place)
        self._put(place, _in_year(year, *self._month_and_day(place)))
        self._draft.set(place, CARRIED, "year")
        self._draft.set(place, DATE_REASON, "You set its year.")
        self._draft.record(place, "Its year was set.")
        self._typed.discard(place)
        self._carry(place, old)

    def _carry(self, first: Place, old: Dated) -> None:
        """Keep the turns of the year that the edition's reader found, where it found any. Otherwise work them out."""
        previous = date.fromordinal(self._date(first).day)
        years = None
        if old != _NO_DATE and date.fromordinal(old.day).month == previous.month:
            years = previous.year - date.fromordinal(old.day).year
        for place in self._carried_from(first):
            was = self._date(place)
            (month, day) = self._month_and_day(place)
            doubt = ""
            year_was = None if was == _NO_DATE else date.fromordinal(was.day).year
            if years is not None and year_was is not None:
                new = _in_year(year_was + years, month, day)
            elif self._draft.get(place, CARRIED) == "month and year" and day:
                new = _next_with_day(previous, day)
            else:
                new = _next_with_month(previous, month, day)
                year = date.fromordinal(new.day).year
                years = None if year_was is None else year - year_was
                if year > previous.year and new.day - previous.toordinal() > _SURE_TURN_DAYS:
                    doubt = f"A new year is taken to begin here, {new.day - previous.toordinal()} days after the last."
            if day and new.precision != "day":
                doubt = f"That month has no day {day}, so a year or a month may be wrong."
            if new != was:
                self._put(place, new, doubt)
                self._draft.set(place, DATE_REASON, _FOLLOWS)
                self._draft.record(place, "Its date moved with an earlier one.")
            previous = date.fromordinal(new.day)

    def _carried_from(self, first: Place) -> Iterator[Place]:
        """The messages up to the next that has a year of its own. Those with no part of a date are stepped over."""
        draft = self._draft
        for place in draft.after(first):
            if draft.get(place, "file") != draft.get(first, "file"):
                return
            if place.paragraph or (self._date(place) == _NO_DATE and not draft.get(place, DAY_AND_MONTH)):
                continue
            if not draft.get(place, CARRIED):
                return
            if place not in self._typed:
                yield place

    def _date(self, place: Place) -> Dated:
        return Dated(int(self._draft.get(place, "day")), self._draft.get(place, "precision"))

    def _month_and_day(self, place: Place) -> tuple[int, int]:
        """Either is 0 where it is not known."""
        written = self._draft.get(place, DAY_AND_MONTH) or format_date(*self._date(place))[5:]
        month, _, day = written.partition("-")
        if not month.isdecimal() or len(month) > 2 or int(month) > 12:
            return 0, 0
        return int(month), int(day) if day.isdecimal() and len(day) <= 2 else 0

    def _put(self, place: Place, new: Dated, doubt: str = "") -> None:
        """A doubt about the old date does not hold of the new one."""
        self._draft.set(place, "day", new.day)
        self._draft.set(place, "precision", new.precision)
        self._draft.set(place, DOUBT, doubt)
        if new.precision == "day" or new == _NO_DATE:
            self._draft.set(place, DAY_AND_MONTH, "")


def _in_year(year: int, month: int, day: int) -> Dated:
    """A day that the month does not have in that year leaves only the month."""
    year = min(max(year, date.min.year), date.max.year)
    return dated(year, month, day) or Dated(date(year, month, 1).toordinal(), "month")


def _next_with_month(previous: date, month: int, day: int) -> Dated:
    new = _in_year(previous.year, month, day)
    latest = new.day if new.precision == "day" else new.day + _OUT_OF_ORDER_DAYS
    if month and latest < previous.toordinal() - _OUT_OF_ORDER_DAYS:
        return _in_year(previous.year + 1, month, day)
    return new


def _next_with_day(previous: date, day: int) -> Dated:
    """The first such day of a month, from `previous` on."""
    year, month = divmod(12 * previous.year + previous.month - 1 + (day < previous.day), 12)
    return _in_year(year, month + 1, day)
