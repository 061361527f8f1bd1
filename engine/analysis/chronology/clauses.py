"""Cut a text into sentences, and a sentence into the runs of clauses that can fairly be quoted alone."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_LONGEST = 160
_LONGEST_WHOLE_SENTENCE = 320
_READ_CHARACTERS = 20_000
_READ_CLAUSES = 60
_MOST_CLAUSES = 6
# A full stop after an initial or a short title, as in "Sir W. Penn" and "Gen. Howe", ends no sentence.
_NO_TITLE = r"(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z][lnpstv]\.)(?<!\b[A-Z][a-z]{2}[lrt]\.)"
_SENTENCE_END = re.compile(rf"[.!?]{_NO_TITLE}[”\"’)]?\s+(?![a-z])|[。！？؟।]\s*|\n\s*\n|\n(?<=[.:!?]\n)")
_PREAMBLE = re.compile(r"(?:\(?\w\)|\(?\d+[.)]|(?:Moreover|Furthermore|However|Incidentally),)\s+(?=\w)")
# A conjunction at a break is left out of both sides.
_BREAK = re.compile(
    r"(?P<stop>[;:]\s+(?:(?:and|but) )?|；|\s?(?:—|--+;?)\s?|\s[–-]\s)"
    r"|(?P<that>,? (?:how )?that (?=[A-Z]|the |a |an |his |our |my |there ))"
    r"|(?P<conjunction>, (?:and|but|&) | but )"
    r"|(?P<aside>,? (?=which |who |when |where |\())"
    r"|(?P<list> (?:and|&) |,\s|，)"
)
_EASE_OF_STARTING = {"stop": 0.95, "that": 1.0, "conjunction": 0.8, "aside": 0.4, "list": 0.6}
_EASE_OF_ENDING = {"stop": 0.95, "that": 0.3, "conjunction": 0.9, "aside": 0.8, "list": 0.65}
# What makes a sentence a denial, a rumour, a wish, a condition or a question. It may govern even earlier clauses.
_QUALIFIED = re.compile(
    r"\b(?:no|not|never|none|nothing|nobody|neither|nor|cannot|hardly|scarcely|far from"
    r"|den(?:y|ie|ial)\w*|false\w*|untru\w+|unfounded|groundless|unconfirmed|contradict\w*|refut\w+|disprov\w+"
    r"|lies?|hoax|mistak\w+|wrong\w*|erroneous\w*|doubt\w*"
    r"|rumou?r\w*|report\w*|alleg\w+|claim\w*|pretend\w*|suppos\w+|suspect\w*|gossip|talk|story|according"
    r"|say\w*|said|tells?(?! you)|told|hears?|heard|informed|believ\w+|think\w*|thought|dream\w*"
    r"|seem\w*|appear\w*|apparently|perhaps|probabl\w+|possibl\w+|(?:un)?likely"
    r"|hop(?:e|ing)\w*|wish\w*|fear\w*|afraid|pray\w*|expect\w*|would|should|could|might"
    r"|if|unless|whether|provided|lest)\b|(?-i:\bmay\b)|n['’]t\b|\?",
    re.IGNORECASE,
)
# The list above can vouch only for a sentence in English.
_ENGLISH = re.compile(r"\b(?:the|and|with|have|been|were|from|which)\b", re.IGNORECASE)
# The writer asserts what follows "I inform you that", and not what follows "they demand that".
_ASSERTION = re.compile(r"\b(?:(?:inform|acquaint|tell) (?:you|your)|announce[ds]?|confirm(?:ed|s)?)\b")


class Span(NamedTuple):
    start: int
    end: int
    ease: float  # how well it stands without the rest of its sentence, up to 1


def sentences_of(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    ends = [stop.end() for stop in _SENTENCE_END.finditer(text, 0, _READ_CHARACTERS)]
    if len(text) <= _READ_CHARACTERS or not ends:
        ends.append(min(len(text), _READ_CHARACTERS))
    for start, end in zip([0, *ends], ends, strict=False):
        yield start, text[start:end].strip()


def quotable_spans(sentence: str) -> Iterator[Span]:
    """A sentence that a cut could turn into a fact is quoted whole, or not at all."""
    if _QUALIFIED.search(sentence) or not _ENGLISH.search(sentence):
        if len(sentence) <= _LONGEST_WHOLE_SENTENCE:
            yield Span(0, len(sentence), 1.0)
        return
    breaks = list(islice(_BREAK.finditer(sentence), _READ_CLAUSES))
    ends = [*((cut.start(), _EASE_OF_ENDING[str(cut.lastgroup)]) for cut in breaks), (len(sentence), 1.0)]
    for clause, start, opening in _fair_starts(sentence, breaks):
        for end, closing in ends[clause : clause + _MOST_CLAUSES]:
            if 0 < end - start <= _LONGEST:
                yield Span(start, end, opening * closing)
    first_clause_end, _ = ends[0]
    if first_clause_end > _LONGEST:  # it may have no marks at all
        yield Span(0, max(sentence.rfind(" ", 0, _LONGEST), _LONGEST // 2), 0.5)


def _fair_starts(sentence: str, breaks: list[re.Match[str]]) -> Iterator[tuple[int, int, float]]:
    """After "they demand that", the rest quoted alone would pass for a fact."""
    preamble = _PREAMBLE.match(sentence)
    yield 0, preamble.end() if preamble else 0, 1.0
    statement = 0
    supposed = False
    for clause, cut in enumerate(breaks, 1):
        lead = sentence[statement : cut.start()].lower()
        if cut["stop"]:
            statement = cut.end()
            supposed = False
        elif cut["that"] and not _ASSERTION.search(lead):
            supposed = True
        if not supposed:
            yield clause, cut.end(), _EASE_OF_STARTING[str(cut.lastgroup)]
