"""Cut a text into sentences, and a sentence into the runs of clauses that can fairly be quoted alone."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

_LONGEST, _READ_CHARACTERS, _READ_CLAUSES, _MOST_CLAUSES = 160, 20_000, 60, 6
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
_CONDITION = re.compile(r"\b(?:if|unless)\b")
_REPORT = re.compile(
    r"\b(?:inform|acquaint|tell|told|hear|learn|news|account|advice|intelligence|report|sa(?:y|id)|announc|confirm"
    r"|stat(?:e[ds]|ing)|f[io]u?nd|understand|word|wr[io]te|note|appear|letter|certain)"
)
_DOUBT = re.compile(
    rf"\b(?:not|no|never) (?:\w+ ){{0,2}}(?:true|believ|think|{_REPORT.pattern})"
    r"|\b(?:whether|den(?:y|ie[sd])|false|untrue|doubt|fear|hope|wish)\b"
)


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
    breaks = list(islice(_BREAK.finditer(sentence), _READ_CLAUSES))
    ends = [*((cut.start(), _EASE_OF_ENDING[str(cut.lastgroup)]) for cut in breaks), (len(sentence), 1.0)]
    for clause, start, opening in _fair_starts(sentence, breaks):
        for end, closing in ends[clause : clause + _MOST_CLAUSES]:
            if 0 < end - start <= _LONGEST:
                yield Span(start, end, opening * closing)
    if ends[0][0] > _LONGEST:  # it may have no marks at all
        yield Span(0, max(sentence.rfind(" ", 0, _LONGEST), _LONGEST // 2), 0.5)


def _fair_starts(sentence: str, breaks: list[re.Match[str]]) -> Iterator[tuple[int, int, float]]:
    """After "if", "it is false that" or "they demand that", the rest quoted alone would pass for a fact."""
    preamble = _PREAMBLE.match(sentence)
    yield 0, preamble.end() if preamble else 0, 1.0
    statement, supposed = 0, False
    for clause, cut in enumerate(breaks, 1):
        lead = sentence[statement : cut.start()].lower()
        if cut["stop"]:
            statement, supposed = cut.end(), False
        elif _CONDITION.search(lead) or (cut["that"] and (_DOUBT.search(lead) or not _REPORT.search(lead))):
            supposed = True
        if not supposed:
            yield clause, cut.end(), _EASE_OF_STARTING[str(cut.lastgroup)]
