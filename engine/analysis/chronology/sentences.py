"""Cut a text into what can fairly be quoted: its sentences, and those parts of a long one that can stand alone."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

LONGEST = 300
_SHORTEST = 25
_HEAD_CHARACTERS = 80
# A stop after an initial, a short name or title ("Sir W. Penn", "Gen. Howe", "Sir Arth. Haselrigge"), "p.m." or an
# ordinal ("am 14. Juli") ends no sentence. To join two sentences is harmless, and to part one is not.
_SHORT_WORDS = (r"\b[A-Z]", r"\b[A-Z][a-z]", r"\b[A-Z][a-z]{2}", r"\b[A-Z][a-z]{2}[lrto]", r"Sir \w{4}", r"\bvs")
_SHORTENED = (*_SHORT_WORDS, r"[\W\d][a-z]", r"\s\d", r"\s[12]\d", r"\s3[01]")
_NOT_SHORTENED = "".join(rf"(?<!{word}\.)" for word in _SHORTENED)
_SENTENCE_END = re.compile(
    rf"[.!?。！？؟।\n](?:(?<=[.!?])(?=[”\"’)—]*\s){_NOT_SHORTENED}[”\"’)—]*\s+(?![a-z\s])"
    r"|(?<=[。！？؟।])\s*|(?<=[^:]\n)\s*\n)"
)
# The short lines above the first long one are a dateline, an address or a greeting.
_HEAD = re.compile(r"(?:.{0,60}\n){1,10}(?=[^a-z].{60})")
_RUNS_ON = re.compile(r"(?:\b[a-z]+|\b(?:Mrs?|Dr|St|Gen|Col|Capt|[A-Z])\.|(?: \S+){4}:)\s*\Z")
# A paragraph's number, or a diary's day.
_NUMBERING = re.compile(r"(?:(?:\(?\w\)|\(?\d+(?:st|nd|rd|th)?[.)])\s+)*")
_GREETING = re.compile(
    r"^\W*(?:Sirs?|Gentlemen|Madam)[,.:]|\b(?:My d|D)ear(?:est)? [A-Z]|\bYours (?:\w+ )?\w+ly\b| \| |^\|"
)
# A sentence that goes on with what somebody said in the last one.
_CONTINUES = re.compile(r"(?:And |But )?[Tt]hat (?:[A-Z]|(?:the|an?|s?he|they|we|his|our|my|there|it) )|—[a-z]")
# An item of a list is whatever the list's opening words make it: a plan, a demand or a guess.
_ITEM = re.compile(r"[:;]\s+(?:(?:and|or) )?(?:\(?\w\)|\d+\.)\s")
# A date in figures, where a file has run a dateline into the first sentence.
_FIGURED_DATE = re.compile(
    r"\d\d?\W{1,2}(?:\d\d?|[IVX]{1,4})\W{1,2}\d{2,4}|^\W*\w+\W+\w+\W+\d\d?\w{0,2}\W+\d{4}\W+[A-Z]"
)
_BREAK = re.compile(r"(?P<stop>[;:]\s+(?:(?:and|but) )?|— )|, and ")
# What makes the rest of a sentence a report, a denial, a wish or a condition.
_GOVERNS = re.compile(
    r"\b(?:that|no truth|den(?:y|ie|ial)\w*|false\w*|untru\w+|doubt\w*|news"
    r"|rumou?r\w*|report\w*|alleg\w+|claim\w*|pretend\w*|suppos\w+|suspect\w*|gossip|talk\w*|story|according"
    r"|say\w*|said|tells?|told|hears?|heard|informed|believ\w+|think\w*|thought|dream\w*"
    r"|hop(?:e|ing)\w*|wish\w*|fear\w*|afraid|pray\w*|expect\w*|demand\w*|propos\w+|follow(?:s|ing)"
    r"|if|unless|whether|provided|lest)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|unless|provided)\b")
_TAKES_BACK = re.compile(
    r"\b(?:not (?:true|so|believe|confirmed)|no truth|false\w*|untru\w+|unfounded|groundless|unconfirmed|contradict\w*"
    r"|den(?:ies|ied)|disprov\w+|a lie|hoax|a mistake|pretend\w*|or so|only a (?:rumou?r|report|dream))\b",
    re.IGNORECASE,
)
# The lists above can vouch only for a sentence in English.
_ENGLISH = re.compile(r"\b(?:the|and|with|have|been|were|from|which)\b")


class Span(NamedTuple):
    start: int
    end: int
    begins: bool = True  # with its sentence
    ends: bool = True


def quotable_spans(text: str) -> Iterator[Span]:
    """Yield every sentence that is short enough, and the parts of the others. `can_stand_alone` is the last test."""
    head = _HEAD.match(text)
    head_end = head.end() if head and not _RUNS_ON.search(head[0]) else 0
    lines = [found.end() for found in re.finditer("\n", text[:head_end])]
    stops = (found.end() for found in _SENTENCE_END.finditer(text))
    for start, end in pairwise(sorted({0, *lines, *stops, len(text)})):
        sentence = text[start:end]
        end -= len(sentence) - len(sentence.rstrip())
        start += len(sentence) - len(sentence.lstrip())
        if numbering := _NUMBERING.match(text, start, end):
            start = numbering.end()
        if end - start > LONGEST:
            yield from _parts(text, start, end)
        elif start < end and (end >= head_end or text[end - 1] in ".!?"):
            yield Span(start, end)


def _parts(text: str, start: int, end: int) -> Iterator[Span]:
    """A part may end at any break. It begins only after a stop, and if nothing that is left out could govern it."""
    if not _ENGLISH.search(text, start, end) or "?" in text[start:end] or _TAKES_BACK.search(text, start, end):
        return
    breaks = list(_BREAK.finditer(text, start, end))
    lasts = [*(found.start() for found in breaks), end]
    governing = _GOVERNS.search(text, start, end)
    done = start
    for first in [start, *(found.end() for found in breaks if found["stop"])]:
        if governing and governing.start() < first:
            return
        last = lasts[bisect_right(lasts, first + LONGEST) - 1]
        if done < last and first < last <= first + LONGEST and not _CONDITION.search(text, last, min(last + 80, end)):
            yield Span(first, last, first == start, last == end)
            done = last


def can_stand_alone(text: str, span: Span) -> bool:
    """Say that it is prose, and no dateline, address or greeting, and that the next words do not take it back."""
    quoted = text[span.start : span.end]
    if _GREETING.search(quoted) or _CONTINUES.match(quoted) or quoted.endswith(":"):
        return False
    if _ITEM.search(text, max(span.start - 12, 0), span.start + 5) or _TAKES_BACK.search(text, span.end, span.end + 80):
        return False
    if quoted == text.strip():  # a headline, in whatever capitals
        return True
    if span.start < _HEAD_CHARACTERS and _FIGURED_DATE.search(quoted[:_HEAD_CHARACTERS]):
        return False
    if len(re.findall(r"\d", quoted)) > len(quoted) / 6:
        return False
    words = quoted.split()
    if quoted.lower() == quoted.upper():  # a script without capitals
        return sum(map(str.isalpha, quoted)) >= _SHORTEST / 3
    plain = sum(word[0].islower() or (text.isupper() and word.isalpha()) for word in words)
    return len(quoted) >= _SHORTEST and plain >= max(3, len(words) / 3)
