"""Tell which ways of naming a person are of the same one. Where that is in doubt, they stay apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.analysis.names.cues import NOBLE_TITLES, PARTICLES, RANKS, SUFFIXES, TITLES, WOMENS_NAMES, WOMENS_TITLES
from engine.analysis.names.phrases import words_of
from engine.corpus.search_words import folded

# A short form goes to the one person who has this share of the fuller forms that it could stand for.
_LEAST_DOMINANCE = 0.75
# A forename that is this much rarer than "Mr. Moore" may well be there to tell another Moore from him.
_RARER = 10
_LIKE_OFFICES = {"secretary": "minister", "premier": "minister"}
_ASIDE = re.compile(r"\s*[(\[].*?[)\]]")
_PREFIX = re.compile(r"^(?:[AEae]l[-–]|Ben-|[Dd]['’]|De(?=[A-Z]))")
_SURNAME_FIRST = re.compile(r"[A-Z]\w+-[a-z]+")  # the given name of Chou En-lai


class Person(NamedTuple):
    """A name's parts, folded. A given name may be an initial."""

    title: str
    given: tuple[str, ...]
    surname: str


def person_of(form: str) -> Person | None:
    """Read "Sir W. Pen", "Duke of York" or "Hooker, J. D."."""
    surname, comma, rest = _ASIDE.sub("", form).partition(", ")
    words = words_of(f"{rest.partition(', ')[0]} {surname}" if comma else surname)
    words = [word for word in words if word.key not in PARTICLES] or words
    suffixes = [word.key for word in words[1:] if word.key in SUFFIXES] + [rest.lower().strip(".")] * (rest == "Jr.")
    words = [word for word in words if word.key not in SUFFIXES]
    titles = [place for place, word in enumerate(words[:-1]) if word.key in TITLES]
    held = [TITLES[words[place].key] for place in titles]
    if len(held) > 1 and held[-1] == "general" and held[-2] not in RANKS:  # a Secretary General is no general
        held.pop()
    title = held[-1] if held else ""
    words = words[titles[-1] + 1 :] if titles else words
    if not words:
        return None
    if "of" in words[0].link or (title == "sir" and len(words) == 1):  # neither York nor William is his surname
        return Person(title, (), " ".join([title, *(word.key for word in words)]))
    if len(words) == 2 and not comma and _SURNAME_FIRST.fullmatch(words[1].text):
        words.reverse()
    given = [part for word in words[:-1] for part in (word.key if word.is_initial else [word.key])]
    return Person(title, tuple(given), " ".join([folded(_PREFIX.sub("", words[-1].text)), *suffixes]))


@dataclass
class _Bearer:
    """One of those who share a surname."""

    given: tuple[str, ...]
    is_listed: bool = False
    titles: set[str] = field(default_factory=set)
    forms: list[str] = field(default_factory=list)
    uses: int = 0


def same_persons(uses: Mapping[str, int], listed: Iterable[str]) -> list[list[str]]:
    """Group people's forms. `listed` are senders, recipients and an edition's people, whom the archive tells apart."""
    listed = set(listed)
    by_surname = defaultdict(list)
    groups = []
    for form in uses:
        if person := person_of(form):
            by_surname[person.surname].append((form, person))
        else:
            groups.append([form])
    for namesakes in by_surname.values():
        groups += [bearer.forms for bearer in _bearers(namesakes, uses, listed)]
    return groups


def _bearers(namesakes: list[tuple[str, Person]], uses: Mapping[str, int], listed: set[str]) -> list[_Bearer]:
    """Take the fullest forms first, so that the shorter ones have people to go to."""

    def fullness(named: tuple[str, Person]) -> tuple[bool, bool, bool, int]:
        form, person = named
        return bool(person.given), bool(person.given) and form in listed, bool(person.title), uses[form]

    bearers: list[_Bearer] = []
    settled: dict[Person, _Bearer] = {}
    listed_as: dict[str, _Bearer] = {}
    for form, person in sorted(namesakes, key=fullness, reverse=True):
        bearer = settled.get(person) or _meant_by(person, uses[form], bearers)
        in_any_order = " ".join(sorted(folded(form).split()))  # "Bahr, Hermann" is "Hermann Bahr"
        if form in listed and (bearer is None or bearer.is_listed or in_any_order in listed_as):
            bearer = listed_as.get(in_any_order)
        if bearer is None:
            bearers.append(bearer := _Bearer(person.given))
        if form in listed:
            bearer.is_listed = True
            listed_as[in_any_order] = bearer
        else:
            settled[person] = bearer
        bearer.titles |= {person.title} - {""}
        bearer.forms.append(form)
        bearer.uses += uses[form]
    return bearers


def _meant_by(person: Person, uses: int, bearers: list[_Bearer]) -> _Bearer | None:
    possible = [bearer for bearer in bearers if _may_be(person, bearer)]
    if person.title and not person.given:
        possible = [one for one in possible if one.is_listed or not one.given or one.uses * _RARER >= uses]
    if person.title != "mr":  # which any of them may be called
        possible = [bearer for bearer in possible if person.title in bearer.titles] or possible
    likeliest = max(possible, key=lambda bearer: bearer.uses, default=None)
    if likeliest is None or likeliest.uses < _LEAST_DOMINANCE * sum(bearer.uses for bearer in possible):
        return None
    return None if _sex_is_in_doubt(person, likeliest) else likeliest


def _sex_is_in_doubt(person: Person, bearer: _Bearer) -> bool:
    """Nothing says that Isabel Dray is Mr. Dray. And a woman's bare surname may be her father's or her husband's."""
    if person.given or not bearer.given or bearer.titles - {"dr"}:
        return False
    if not person.title:
        return bearer.given[0] in WOMENS_NAMES
    return person.title in ("mr", "sir") and len(bearer.given[0]) > 1 and not bearer.is_listed


def _may_be(person: Person, bearer: _Bearer) -> bool:
    if person.given and not (_abridges(person.given, bearer.given) or _abridges(bearer.given, person.given)):
        return False
    if person.title in ("mr", "sir") and not WOMENS_NAMES.isdisjoint(bearer.given[:1]):
        return False
    if not (person.title or person.given):
        return True
    if person.title in WOMENS_TITLES or bearer.titles & WOMENS_TITLES:  # Mrs. John Adams is not John Adams
        return person.title in bearer.titles
    if person.given:  # the same man before his knighthood or his promotion
        return True
    if person.title in NOBLE_TITLES or bearer.titles & NOBLE_TITLES:  # Ambassador Hussein is not King Hussein
        return person.title in bearer.titles or (bearer.is_listed and not bearer.given)
    if person.title in RANKS:
        ranks = {RANKS[title] for title in bearer.titles if title in RANKS}
        return not ranks or RANKS[person.title] in ranks
    offices = {_LIKE_OFFICES.get(title, title) for title in bearer.titles if title not in RANKS}
    # Secretary Dulles is not Director Allen Dulles, though Premier Bulganin may be Chairman Bulganin.
    return not (bearer.given and offices) or _LIKE_OFFICES.get(person.title, person.title) in offices


def _abridges(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Compare given names. An initial must stand in its own place, but "Foster" is enough for "John Foster"."""
    if len(short) == 1 and len(short[0]) > 1 and short[0] in full:
        return True
    return 0 < len(short) <= len(full) and all(map(_same_given, short, full))


def _same_given(one: str, other: str) -> bool:
    short, full = sorted((one, other), key=len)
    is_contraction = len(short) <= 4 and short[-1] == full[-1] and len(full) > len(short) + 1  # Wm, Thos
    return short == full or (short[0] == full[0] and (len(short) == 1 or is_contraction or full.startswith(short)))
