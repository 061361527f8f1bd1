"""Say whether a name is a person's, a place's or something else's.

Its own words settle some, such as a title or "Street", and the plainest signs beside it settle more. Those then show
what words this archive sets beside each kind, and the rest are judged by that (naive Bayes).
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.analysis.names import cues
from engine.analysis.names.persons import Person, person_of
from engine.analysis.names.phrases import CAPITAL, SIGNATURE, Word, words_of
from engine.analysis.names.usage import Usage
from engine.archive.marked_names import Kind
from engine.corpus.matrices import Doubles
from engine.corpus.search_words import folded

# An adjective, such as Soviet, is told from the names and then left out.
_Class = Literal["person", "place", "other", "adjective"]
_CLASSES: tuple[_Class, ...] = ("person", "place", "other", "adjective")
_LEAST_SHARE = 0.1  # of a name's uses, with a plain sign of its kind
# A "Mr. Khrushchev" says more of that word than a "Director FonOff" does of that.
_WEIGHT_OF_SURE = 5
_TELEGRAPHESE = re.compile(r"(?!Ma?c|De|Di|Du|La|Le|Van|Fitz)[A-Z][a-z]*[A-Z][A-Za-z]*")  # FonOff, USDel
_NOBODY = Person("", (), "")
_PRIOR_USES = 200
# The log odds of one class over the next, in all and for each use.
_LEAST_ODDS = 2.0
_LEAST_ODDS_A_USE = 0.15


class Surroundings(NamedTuple):
    """Form × word: how often each word stands before each form, and after it."""

    forms: Sequence[str]
    words: pd.Index
    before: sparse.csr_array
    after: sparse.csr_array

    def uses_with(self, before: Collection[str] = (), after: Collection[str] = ()) -> Doubles:
        return self.before @ self.words.isin(before).astype(float) + self.after @ self.words.isin(after).astype(float)


def kinds_of(
    around: Surroundings, listed: Mapping[str, int], marked: Mapping[str, Kind], usage: Usage
) -> dict[str, Kind]:
    """Leave out the forms that seem to be no names. `listed` are among the forms, and an edition has `marked` some."""
    forms = around.forms
    uses = dict(zip(forms, around.before.sum(axis=1).tolist(), strict=True))
    words = {form: words_of(form) for form in forms}
    classes: dict[str, _Class | None] = {}
    for form, by_signs in zip(forms, _by_plain_signs(around), strict=True):
        by_words = _by_its_words(form, words[form], usage)
        if form in listed:
            as_a_city: _Class | None = "place" if folded(form) in cues.cities() else None
            as_a_person: _Class | None = "person" if len(words[form]) > 1 else None
            classes[form] = marked.get(form) or by_words or as_a_city or by_signs or as_a_person
        else:  # marks that point to nobody may have been made by a program, which took the UN for a person
            classes[form] = by_words or marked.get(form) or by_signs
    guesses = dict(zip(forms, _by_likeness(around, list(classes.values())), strict=True))
    places = {_shortened(words[form]) for form in forms if (classes[form] or guesses[form]) == "place"}
    persons = {form: person_of(form) or _NOBODY for form in forms}
    bearers: Counter[str] = Counter()
    for form in forms:
        if classes[form] == "person":
            is_sure = form in listed or persons[form].title in cues.SURE_TITLES
            bearers[persons[form].surname] += (uses[form] + listed.get(form, 0)) * (_WEIGHT_OF_SURE if is_sure else 1)
    titled = {
        person._replace(title="") for form, person in persons.items() if person.title and classes[form] == "person"
    }
    as_a_thing = around.uses_with(cues.BEFORE_A_PLACE | cues.BEFORE_A_REGION | cues.ARTICLES)

    kinds: dict[str, Kind] = {}
    for form, things in zip(forms, as_a_thing.tolist(), strict=True):
        kind = classes[form]
        if kind is None and (own := words[form]):
            if len(own) > 1 and own[0].is_initial and _shortened(own) in places:  # N. York
                kind = "place"
            elif persons[form] in titled and (len(own) > 1 or things <= _LEAST_SHARE * uses[form]):
                kind = "person"  # Nasser, though he is spoken of much as a country is
            else:
                is_surname = bearers[persons[form].surname] >= _LEAST_SHARE * uses[form]
                kind = _by_guess(own, guesses[form], usage, is_surname=is_surname, is_thing=things >= uses[form] / 3)
        if kind and kind != "adjective":
            kinds[form] = kind
        elif form in listed or form in marked:
            kinds[form] = "other"
    return kinds


def _by_guess(
    words: list[Word], guess: _Class | None, usage: Usage, *, is_surname: bool, is_thing: bool
) -> _Class | None:
    """`is_surname` says that it ends as known people's names do, and `is_thing` that it often follows "the" or "at"."""
    *given, last = words
    may_be_person = guess in ("person", None) or words[0].key in cues.PARTICLES
    has_form = all(word.is_initial or word.text in usage.forenames or word.key in cues.PARTICLES for word in given)
    is_placed = guess == "place" and not words[0].is_initial
    if has_form and not (is_placed or is_thing) and (is_surname or (given and may_be_person and usage.is_name(last))):
        return "person"
    return (guess or "other") if any(map(usage.is_name, words)) else None


def _shortened(words: list[Word]) -> str:
    return " ".join([word.key[0] for word in words[:-1]] + [word.key for word in words[-1:]])


def _by_its_words(form: str, words: list[Word], usage: Usage) -> _Class | None:
    if not words:
        return None
    first, last = words[0], words[-1]
    head = next((word for word, later in pairwise(words) if later.link[:2] in ("of", "in", "at", "to")), last)
    if (
        head.key in cues.BODY_HEADS
        or (head.key == "house" and head is not last)
        or form.isupper()
        or _TELEGRAPHESE.fullmatch(form)
    ):
        return "other"
    if folded(form) in usage.countries:
        return "place"
    if len(words) == 1:
        return "adjective" if usage.is_a_people(last.key) else None
    if any(word.key in cues.TITLES for word in words[:-1]):
        return "person"
    if first.key in cues.PLACE_OPENINGS and usage.is_a_people(last.key):  # East German
        return "adjective"
    is_place = head.key in cues.PLACE_HEADS and not (first.text in usage.forenames or first.is_initial)
    return "place" if is_place or first.key in cues.PLACE_OPENINGS else None


def _by_plain_signs(around: Surroundings) -> list[_Class | None]:
    least = np.maximum(_LEAST_SHARE * around.before.sum(axis=1), 1)
    at = around.uses_with(cues.BEFORE_A_PLACE)
    within = around.uses_with(cues.BEFORE_A_REGION)
    speaks = around.uses_with(cues.BEFORE_A_PERSON, cues.AFTER_A_PERSON | {SIGNATURE})
    is_place = ((at >= least) | (np.minimum(within, around.uses_with(cues.BEFORE_A_GOAL)) >= least)) & (
        at + within > speaks
    )
    articles = around.uses_with(cues.ARTICLES)
    # Governments speak too, so a name that is ever used as a thing's needs more speech.
    is_person = (speaks >= np.maximum(np.where(articles + at + within, 2, 0.5) * least, 2)) & (articles < least)
    return [
        "place" if place else "person" if person else None for place, person in zip(is_place, is_person, strict=True)
    ]


def _by_likeness(around: Surroundings, classes: list[_Class | None]) -> list[_Class | None]:
    """Each known name teaches by the root of its uses, so that the commonest does not speak for its whole kind."""
    known = np.array([[kind == own for own in classes] for kind in _CLASSES], float)
    uses = np.maximum(around.before.sum(axis=1), 1)
    odds = np.zeros((len(uses), len(_CLASSES)))
    for counts in (around.before, around.after):
        seen = (known / np.sqrt(uses)) @ counts
        usual = (seen.sum(axis=0) + 1) / (seen.sum() + seen.shape[1])
        rates = (seen + _PRIOR_USES * usual) / (seen.sum(axis=1, keepdims=True) + _PRIOR_USES)
        odds += counts @ np.log(rates / usual).T
    second, best = np.sort(odds, axis=1)[:, -2:].T
    is_sure = best - second >= np.maximum(_LEAST_ODDS, _LEAST_ODDS_A_USE * uses)
    likeliest = np.array(_CLASSES)[odds.argmax(axis=1)]
    # A plant is spoken of much as a country is, but nobody goes to it. A letterhead stands where a signature does.
    travels = around.uses_with(cues.BEFORE_A_PLACE | cues.BEFORE_A_GOAL) >= _LEAST_SHARE * uses
    travels |= np.array([folded(form) in cues.cities() for form in around.forms], bool)
    in_sentences = around.uses_with(after=[CAPITAL]) < uses / 3
    is_sure &= ((likeliest != "place") | travels) & ((likeliest != "person") | in_sentences)
    return [kind if sure else None for kind, sure in zip(likeliest.tolist(), is_sure, strict=True)]
