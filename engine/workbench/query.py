"""Read a query: words, "phrases", endings*, -exclusions, OR, NOT, NEAR and brackets. Find its words in a text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from engine.corpus.tokens import Token
from engine.errors import InputError
from engine.runs.search_index import ELIDED, UNSPACED, as_indexed
from engine.runs.word_forms import WordForms

_WORD_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_WORD = re.compile(rf"[^\W_](?:[^\W_]|[{_WORD_MARKS}])*\*?")
_PIECE = re.compile(
    r'(?P<minus>-?)(?:(?P<open>\()|["“„«](?P<phrase>[^"“”„«»]*)["”“»]?|(?P<word>[^\s)]\S*))|(?P<close>\))'
)
_OPERATOR = re.compile(r"OR|AND|NOT|NEAR(?:/.*)?")
_LONGEST_QUERY, _DEEPEST_BRACKETS = 300, 20
_USUAL_NEARNESS, _WIDEST_NEARNESS = 10, 1000


class Phrase(NamedTuple):
    """Words in a row, and where they stand in the query. A word that ends in * may go on."""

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
        if (
            not any(isinstance(piece, str) and _OPERATOR.fullmatch(piece) for piece in self._pieces)
            and "-(" not in written
        ):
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
        return [word.lower() for phrase in self.phrases for word in _WORD.findall(phrase.text)]

    def hits_in(self, text: str) -> list[Token]:
        """Find the wanted words and phrases, wherever they stand."""
        hits = self._wanted_pattern.finditer(text) if self.phrases else ()
        return [Token(str(hit.lastindex), *hit.span()) for hit in hits]

    @cached_property
    def _wanted_pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(f"({_pattern(phrase.text, self.forms)})" for phrase in self.phrases), re.I)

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
        while self._pieces and isinstance(near := self._pieces[0], str) and near.startswith("NEAR"):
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
        if not self._pieces or not isinstance(phrase := self._pieces.pop(0), Phrase):
            raise InputError(
                "A word is missing beside OR, AND, NOT, NEAR or a bracket. To look for one of those words, write it in "
                "small letters."
            )
        return phrase

    def _took(self, piece: str) -> bool:
        if found := self._pieces[:1] == [piece]:
            self._pieces.pop(0)
        return found


def _pieces(written: str) -> Iterator[Phrase | str]:
    for found in _PIECE.finditer(written):
        word, closing = found["word"] or "", 0
        while word.endswith(")") and word.count(")") > word.count("("):  # but 783(a) is one word
            word, closing = word[:-1], closing + 1
        if bracket := found["open"] or found["close"]:
            yield from filter(None, [found["minus"], bracket])
        elif _OPERATOR.fullmatch(word) and not found["minus"]:
            yield word
        elif _WORD.search(text := found["phrase"] or word):
            yield from filter(None, [found["minus"]])
            yield Phrase(text, found.start() + len(found["minus"]), found.end() - closing)
        yield from ")" * closing


def _joined(operator: str, operands: list[Node]) -> Node:
    return operands[0] if len(operands) == 1 else Operation(operator, tuple(operands))


def _looks_for_something(node: Node) -> bool:
    if isinstance(node, Phrase) or node.operator == "NOT":
        return isinstance(node, Phrase)
    return (any if node.operator == "AND" else all)(map(_looks_for_something, node.operands))


def _has_a_place(node: Node) -> bool:
    return isinstance(node, Phrase) or (node.operator in ("OR", "NEAR") and all(map(_has_a_place, node.operands)))


def _wanted(node: Node) -> Iterator[Phrase]:
    if isinstance(node, Phrase):
        yield node
    elif node.operator != "NOT":
        for operand in node.operands:
            yield from _wanted(operand)


def _pattern(text: str, forms: WordForms) -> str:
    def any_form(word: str) -> str:
        written = [word, *map(re.escape, forms.get(as_indexed(word), ()))] if forms else [word]
        return f"(?:{'|'.join(''.join(map(_any_accent, form)) for form in written)})".replace("*", f"{letter}*")

    letter, other = rf"(?:[^\W_]|[{_WORD_MARKS}])", rf"(?:[^\w{_WORD_MARKS}]|_)"
    # A listed phrase has lost its apostrophes: "widow allowance" stands for "widow's allowance".
    between = f"(?:['’]s)?{other}+(?:(?:{'|'.join(ELIDED)})['’])?"
    pattern = between.join(map(any_form, _WORD.findall(text)))
    edge = f"(?![{UNSPACED}]){letter}"
    return pattern if re.search(f"[{UNSPACED}]", text) else f"(?<!{edge}){pattern}(?!{edge})"


def _any_accent(letter: str) -> str:
    alike = _accented().get(unicodedata.normalize("NFD", letter.lower())[0], "")
    return f"[{alike}]" if letter.lower() in alike else letter


@cache
def _accented() -> dict[str, str]:
    """The Latin and Greek letters that differ only in an accent."""
    alike: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0x61, 0x250), *range(0x3AC, 0x3CF), *range(0x1E00, 0x1F00)]):
        if letter.islower():
            alike[unicodedata.normalize("NFD", letter)[0]] += letter
    return {plain: letters for plain, letters in alike.items() if len(letters) > 1}
