"""Read a query: words, "phrases", wild*cards, -exclusions, OR, NOT, NEAR and brackets. Find its hits in a text."""

import fnmatch
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.corpus.matrices import Integers
from engine.corpus.search_words import GAP, SearchWords, folded
from engine.corpus.tokens import Token, tokenise
from engine.errors import InputError
from engine.runs.word_forms import WordForms
from engine.workbench.search.hits import Hits, PlacesOf, Spelling, any_of, near_each_other, phrase_hits

_PIECE = re.compile(
    r'(?P<minus>-?)(?:(?P<open>\()|["“„«](?P<phrase>[^"“”„«»]*)["”“»]?|(?P<word>[^\s)]\S*))|(?P<close>\))'
)
_OPERATOR = re.compile(r"OR|AND|NOT|NEAR(?:/.*)?")
_SMALL_OPERATOR = re.compile(r"or|and|not|near(?:/\d+)?", re.IGNORECASE)
_INNER_HYPHEN = re.compile(r"(?<=[^\W\d])[-‐](?=[^\W\d])")
_LONGEST_QUERY = 300
_DEEPEST_BRACKETS = 20
_USUAL_NEARNESS = 10
_WIDEST_NEARNESS = 1000


class Phrase(NamedTuple):
    """Words in a row, and where they stand in the query. A star stands for any letters."""

    text: str
    start: int
    end: int


class Operation(NamedTuple):
    operator: str  # AND, OR, NOT or NEAR
    operands: tuple["Phrase | Operation", ...]
    distance: int = 0  # for NEAR, the most words between


Node = Phrase | Operation


class Query:
    """Case and accents do not matter. NEAR binds tightest, then NOT, then AND, which may be left out, and then OR."""

    def __init__(self, written: str, *, filtering: bool = False) -> None:
        """A filter, unlike a search, may do no more than leave words out."""
        if len(written) > _LONGEST_QUERY:
            raise InputError(f"A search may have {_LONGEST_QUERY} characters. Shorten it.")
        self.written = unicodedata.normalize("NFC", written.encode(errors="replace").decode())
        self._pieces = list(_pieces(self.written))
        if not any(isinstance(piece, Phrase) for piece in self._pieces):
            raise InputError('Type a word to look for, or a phrase in "quotation marks".')
        has_operator = any(isinstance(piece, str) and _OPERATOR.fullmatch(piece) for piece in self._pieces)
        if not has_operator and "-(" not in written:
            self._pieces = [piece for piece in self._pieces if piece not in ("(", ")")]  # they group nothing
        if self._pieces.count("(") > _DEEPEST_BRACKETS:
            raise InputError(f"A search may have {_DEEPEST_BRACKETS} pairs of brackets. Simplify it.")
        self.tree = self._alternatives()
        if self._pieces:
            raise InputError("A closing bracket has no opening one.")
        if not filtering and not _looks_for_something(self.tree):
            raise InputError("Type a word to look for, on each side of any OR, besides those to leave out.")
        self.phrases = list(_wanted(self.tree))
        self.forms: WordForms = {}  # what else each word may be written as

    @property
    def words(self) -> list[str]:
        """The wanted words, as the model would spell them. One with a star keeps it."""
        words: list[str] = []
        for part in (part for phrase in self.phrases for part in phrase.text.split()):
            words += _words_of(part) if "*" in part else [token.term for token in tokenise(part)]
        return words

    @property
    def can_be_near(self) -> bool:
        """Whether the whole query may stand on one side of NEAR."""
        return _has_a_place(self.tree)

    def with_capital_operators(self) -> str | None:
        """Write the query as it may have been meant, if "or", "and", "not" or "near" stands between its words."""
        pieces = list(_pieces(self.written))
        written = self.written
        for piece in pieces[1:-1]:
            if isinstance(piece, Phrase) and _SMALL_OPERATOR.fullmatch(self.written[piece.start : piece.end]):
                written = written[: piece.start] + piece.text.upper() + written[piece.end :]
        try:
            return None if written == self.written else Query(written, filtering=True).written
        except InputError:
            return None

    def hits_of(self, node: Node, places_of: PlacesOf) -> Hits:
        """Find a part of the query by its places alone. Whether a message meets AND and NOT is not asked here."""
        if isinstance(node, Phrase):
            return phrase_hits(self._spellings(node), places_of)
        if node.operator == "NOT":
            return Hits()
        found = [self.hits_of(operand, places_of) for operand in node.operands]
        return near_each_other(found[0], found[1], node.distance) if node.operator == "NEAR" else any_of(found)

    def hits_in(self, text: str) -> list[Token]:
        """Find the hits in one text, in order. Those that overlap are joined."""
        words = SearchWords(text)
        marks = list[Token]()
        for first, last in zip(*self.hits_of(self.tree, _places_among(words.words)), strict=True):
            start = words.span(first)[0]
            end = words.span(last)[1]
            if marks and start < marks[-1].end:
                marks[-1] = marks[-1]._replace(end=max(end, marks[-1].end))
            else:
                marks.append(Token(" ".join(words.words[first : last + 1]), start, end))
        return marks

    def _spellings(self, phrase: Phrase) -> list[list[Spelling]]:
        """List the ways that each part of a phrase, between its spaces, may stand in a text."""
        parts = []
        for part in filter(_words_of, phrase.text.split()):
            # "well-known" has lost its hyphen wherever a line ended there.
            written = [part, _INNER_HYPHEN.sub("", part), *self.forms.get(folded(part), ())]
            parts.append(list(dict.fromkeys(filter(None, map(_words_of, written)))))
        return parts

    def with_alternatives(self, phrase: Phrase, words: list[str]) -> str:
        """Write the query with other words allowed in place of one."""
        return f"{self.written[: phrase.start]}({' OR '.join([phrase.text, *words])}){self.written[phrase.end :]}"

    def _alternatives(self) -> Node:
        operands = [self._conjunction()]
        while self._took("OR"):
            operands.append(self._conjunction())
        return _joined("OR", operands)

    def _conjunction(self) -> Node:
        operands = [self._negation()]
        while self._pieces and self._pieces[0] not in ("OR", ")"):
            self._took("AND")
            operands.append(self._negation())
        return _joined("AND", operands)

    def _negation(self) -> Node:
        if self._took("NOT") or self._took("-"):
            return Operation("NOT", (self._negation(),))
        node = self._operand()
        while self._pieces and isinstance(self._pieces[0], str) and self._pieces[0].startswith("NEAR"):
            distance = str(self._pieces.pop(0)).removeprefix("NEAR").removeprefix("/") or str(_USUAL_NEARNESS)
            if not distance.isdecimal() or int(distance) > _WIDEST_NEARNESS:
                raise InputError(f"After NEAR/ give the most words between, up to {_WIDEST_NEARNESS}, as in NEAR/5.")
            node = Operation("NEAR", (node, self._operand()), int(distance))
            if not _has_a_place(node):
                raise InputError("On each side of NEAR give a word, a phrase, or some of those in brackets with OR.")
        return node

    def _operand(self) -> Node:
        if self._took("("):
            node = self._alternatives()
            if not self._took(")"):
                raise InputError("A bracket is opened and not closed.")
            return node
        phrase = self._pieces.pop(0) if self._pieces else None
        if not isinstance(phrase, Phrase):
            raise InputError(
                "A word is missing beside OR, AND, NOT, NEAR or a bracket. To look for one of those words, write it in "
                "small letters."
            )
        return phrase

    def _took(self, piece: str) -> bool:
        """Consume the next piece if it is this one."""
        found = self._pieces[:1] == [piece]
        if found:
            self._pieces.pop(0)
        return found


def query_for(term: str) -> str:
    """Write the query that finds a listed term. In capitals, the French "or" would be read as OR."""
    if list(_pieces(term)) == [Phrase(term, 0, len(term))]:
        return term
    return '"{}"'.format(re.sub('["“”„«»]', "'", term))  # Hebrew abbreviates with a quotation mark


def _pieces(written: str) -> Iterator[Phrase | str]:
    for found in _PIECE.finditer(written):
        word = found["word"] or ""
        closing = 0
        while word.endswith(")") and word.count(")") > word.count("("):  # but 783(a) is one word
            word = word[:-1]
            closing += 1
        bracket = found["open"] or found["close"]
        text = found["phrase"] or word
        if found["minus"] and (bracket or _words_of(text)):
            yield "-"
        if bracket:
            yield bracket
        elif _OPERATOR.fullmatch(word) and not found["minus"]:
            yield word
        elif _words_of(text):
            yield Phrase(text, found.start() + len(found["minus"]), found.end() - closing)
        yield from ")" * closing


def _joined(operator: str, operands: list[Node]) -> Node:
    return operands[0] if len(operands) == 1 else Operation(operator, tuple(operands))


def _looks_for_something(node: Node) -> bool:
    """Whether every message that meets it has one of its words."""
    if isinstance(node, Phrase):
        return True
    if node.operator == "NOT":
        return False
    looking = map(_looks_for_something, node.operands)
    return any(looking) if node.operator == "AND" else all(looking)


def _has_a_place(node: Node) -> bool:
    return isinstance(node, Phrase) or (node.operator in ("OR", "NEAR") and all(map(_has_a_place, node.operands)))


def _wanted(node: Node) -> Iterator[Phrase]:
    if isinstance(node, Phrase):
        yield node
    elif node.operator != "NOT":
        for operand in node.operands:
            yield from _wanted(operand)


def _words_of(text: str) -> Spelling:
    """Split what was typed as a message is split. A star stays in the word that it touches."""
    words: list[str] = []
    for part in text.split():
        starred = "*".join(" ".join(SearchWords(letters).words) for letters in part.split("*"))
        words += [word for word in starred.replace(f"{GAP}*", "").split() if word.strip("*")]
    return tuple(words[:-1] if words[-1:] == [GAP] else words)


def _places_among(words: list[str]) -> PlacesOf:
    places = defaultdict(list)
    for place, word in enumerate(words):
        places[word].append(place)

    def places_of(pattern: str) -> Integers:
        matching = fnmatch.filter(places, pattern) if "*" in pattern else [pattern]
        return np.array(sorted(place for word in matching for place in places.get(word, ())), np.int64)

    return places_of
