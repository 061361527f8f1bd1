"""Which words of a capitalised phrase are names."""

from collections.abc import Iterator, Sequence

from engine.analysis.names.cues import (
    HEADS,
    LANDED_TITLES,
    PARTICLES,
    PLACE_OPENINGS,
    PROPER_HEADS,
    SHORT_FORENAMES,
    SUFFIXES,
    SURE_TITLES,
    TITLE_OPENINGS,
    TITLES,
    TITLES_THAT_ARE_SURNAMES,
)
from engine.analysis.names.phrases import Phrase, Word
from engine.analysis.names.usage import Usage

_COURTESIES = ("mr", "mrs", "miss", "dr")
_PLAIN_TITLES = (*_COURTESIES, "sen", "senator", "rep")
_NEVER_ALONE = (
    SUFFIXES | PARTICLES | TITLE_OPENINGS | PLACE_OPENINGS | HEADS | set(map(str.lower, SHORT_FORENAMES))
) - PROPER_HEADS
_MONTHS_THAT_ARE_NAMES = ("may", "march")


def name_spans(phrase: Phrase, usage: Usage) -> Iterator[tuple[int, int]]:
    """Give each name's offsets within the phrase's run. A person's includes their titles."""
    words = phrase.words
    start = 0
    while start < len(words):
        end = first = _after_titles(words, start)
        title = words[first - 1] if first > start else None
        if title is None or (first < len(words) and _follows_title(title, words[first], usage)):
            end += 1
            while end < len(words) and _continues(title, words[end - 1], words[end], phrase, usage):
                if words[end].key in TITLE_OPENINGS and _after_titles(words, end) > end:
                    break
                end += 1
        name = list(words[first:end])
        while name and name[-1].is_initial and not (len(name) == 1 and len(name[0].key) > 1 and not title):
            name.pop()
        if name and (title or len(name) > 1 or _stands_alone(name[0], usage)):
            yield words[start].start, name[-1].end
        start = end


def _after_titles(words: Sequence[Word], start: int) -> int:
    """Step over "Prime Minister" or "Lord Chief Justice", but not the surname of Mr. King."""
    after = start
    for place in range(start, len(words)):
        key = words[place].key
        is_surname = place > start and key in TITLES_THAT_ARE_SURNAMES and words[place - 1].key in _PLAIN_TITLES
        if is_surname or (place > start and words[place].link) or not (key in TITLES or key in TITLE_OPENINGS):
            break
        if key in TITLES:
            after = place + 1
    return after


def _continues(title: Word | None, last: Word, word: Word, phrase: Phrase, usage: Usage) -> bool:
    if word.key in TITLES:
        return last.is_initial and word.key in TITLES_THAT_ARE_SURNAMES
    if usage.is_stop_word(word) and not word.is_initial:
        is_month = bool(title) and last.is_initial and word.key in _MONTHS_THAT_ARE_NAMES
        return is_month or (usage.is_name(last) and usage.are_bound(last, word))  # Nuri Said
    if "of" in word.link:
        return not title and last.key in HEADS and usage.are_bound(last, word)
    if word.text.isupper() and not word.is_initial:
        return word.key in SUFFIXES and usage.is_name(last)
    if _is_initial(last, usage):
        if title or _is_initial(word, usage):
            return True
        may_be_list = phrase.in_prose and phrase.opens_sentence and last is phrase.words[0] and last.text in "ABCDI"
        return not may_be_list and (usage.is_name(word) or last.text not in "AI") and not usage.is_a_people(word.key)
    if usage.is_stop_word(last) or last.text.isupper():
        return False
    # In a list of those present, nothing shows Mr. Donald Bergus's names to be names, but nothing speaks against it.
    after_title = title.key if title and last.start - title.end <= len(". ") else ""
    is_forename = last.text in usage.forenames or after_title == "sir"
    is_forename |= after_title in _COURTESIES and usage.is_never_small(word) and not phrase.in_prose
    if word.is_initial:
        return _is_initial(word, usage) and is_forename
    if usage.is_name(word):
        follows_name = is_forename or last.key in PLACE_OPENINGS or bool(word.link and usage.is_name(last))
        return follows_name or usage.are_bound(last, word)
    if title:
        return is_forename and (phrase.in_prose or usage.is_never_small(word))
    return usage.are_bound(last, word) or (word.key in HEADS and phrase.in_prose and usage.is_name(last))


def _follows_title(title: Word, word: Word, usage: Usage) -> bool:
    if "of" in word.link:
        return TITLES[title.key] in LANDED_TITLES and usage.is_name(word)
    if usage.is_stop_word(word) and not word.is_initial:
        return title.key in _PLAIN_TITLES and word.key in _MONTHS_THAT_ARE_NAMES
    if word.is_initial:
        return _is_initial(word, usage)
    if title.key == "sir":  # in "Dear Sir Philadelphia, June 3" it is nobody's title
        return word.text in usage.forenames or usage.are_bound(title, word)
    if word.text.isupper():
        return False
    return title.key in SURE_TITLES or (
        usage.is_name(word) and word.key not in HEADS and not usage.is_a_people(word.key)
    )


def _is_initial(word: Word, usage: Usage) -> bool:
    """U.S. looks like initials, but the archive mostly uses it alone."""
    return word.is_initial and (len(word.key) == 1 or not usage.is_name(word) or word.text in usage.forenames)


def _stands_alone(word: Word, usage: Usage) -> bool:
    return usage.is_name(word) and word.key not in _NEVER_ALONE and not usage.is_stop_word(word)
