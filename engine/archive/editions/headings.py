"""What an editor's heading says of a letter: its number, its sender and its recipient."""

import re
from typing import NamedTuple

from engine.archive.dates.names import fold
from engine.archive.editions.datelines import NO_DATELINE, Dateline, read_dateline
from engine.archive.editions.paragraphs import Paragraph, without_emphasis
from engine.archive.wording import word_set

# In place of a name: the party of the letter before.
SAME = "the same"
_LONGEST = 200  # characters
_LONGEST_NAME = 12  # words
_NUMBER = re.compile(
    r"(?:(?P<noun>(?i:letter|lettre|brief|carta|lettera|no\.|nr\.|n°|number))\s*)?"
    r"(?P<number>(?:[IVXLCD]{1,12}|\d{1,4})(?: ?(?i:bis|ter)|[a-c])?)"
    r"(?:\.?\)?$|(?:[.):] ?| (?=[—–-])|(?(noun) |$))[ —–-]*)"
)
_REMARK = re.compile(r" \((?:[^()]|\([^()]*\)){50,}\)")
_COUNTED = re.compile(r"(?:letter|lettre) (?:the )?[\w-]+(?:th|st|nd|rd|[èe]me|ère)\.?$|[\w-]+ter brief\.?$", re.I)
_DOCUMENT = (
    r"(?:(?:an? |the )?(?:extracts?|letters?|telegram|memorandum|minute|note|draft|decipher|copy|lettre|billet|brief)"
    r"(?: of(?: an?)? \w+)? )?"
)
_PAIR = re.compile(
    rf"{_DOCUMENT}(?:(?:from|von|de|du|d['’]) ?)?(?P<sender>.+?) (?P<to>to|an|à|a(?! .* to )|au|aux) (?P<to_name>.+)",
    re.I,
)
_TO = re.compile(
    rf"{_DOCUMENT}(?P<to>to|for|an?(?! .* (?:to|by) )|à|au|aux|ad|al|alla|aan)(?: |\.(?=M\. \w))(?P<to_name>.+)", re.I
)
_FROM = re.compile(rf"(?:{_DOCUMENT}(?:from|von|de|du)|(?=\w){_DOCUMENT}(?<= )by) (?P<sender>.+)", re.I)
_ENGLISH_LINK = re.compile(r"\b(?:to|for|by)\b|^from", re.IGNORECASE)
_SAME = re.compile(r"(?:the )?same|(?:l[ae]s? )?memes?|d(?:er|en|ie|em)selben?|ditto")
_HONORIFIC = re.compile(r"(?:m|mm|mme|mlle|madame|monsieur|mademoiselle|la meme|meme|sa|son|ses)\b")
_ABBREVIATIONS = word_set("mrs mme mlle rev revd hon col gen capt prof esq lieut mgr")
_SMALL_WORDS = word_set(
    "the of and his her a an de du des d la le les l et sa son ses von van v zu und den die das der seine seinen ihre "
    "ihren my di da del y"
)
# Where the recipient was, as in "À M. Caron, à Paris".
_ADDRESS = re.compile(r"[,;(\[]|\.? (?:à|a|at|in|en|au|nach) (?=\S)", re.IGNORECASE)
_CHAPTER = re.compile(
    r"(?:(?:chapter|part|book|volume|chapitre|partie|livre|tome|kapitel|teil|band|abschnitt) (?:[ivxlc]+|\d+|\w+\.?$)\b"
    r"|[\w-]+ (?:kapitel|teil|abschnitt|buch|partie)\.?$|appendi(?:x|ce)s?\b|anhang\b)"
)
_PRINTER = r"(?:printed (?:by|in|at)|gedruckt (?:bei|in)|druck (?:von|der)|imprimerie|imprime (?:par|en)) .*"
_OUTER_MATTER = re.compile(
    rf"(?:{_PRINTER}|(?:the |table of |(?:a )?summary of the |general |editor's |introductory |alphabetical )?"
    r"(?:contents|index|preface|introduction|memoir|(?:end)?notes|bibliography|glossary|errata|end|finis)"
    r"|table(?: des matieres| alphabetique)?|avant-propos|avertissement|notice(?: sur .*)?"
    r"|fin(?: d[ue] .*)?|inhalt(?:sverzeichnis)?"
    r"|vorwort|vorrede|vorbericht|nachwort|einleitung|(?:zur )?einfuhrung|anmerkungen|(?:personen|namen)?register|ende"
    r"|end of (?:the )?(?:\w+ )?(?:vol|diary|journal).*|transcriber's notes?|notes? (?:by|de|du) .{0,30}"
    r"|.*editor's bookmarks|anmerkungen zur transkription)\W{0,2}"
)


class Heading(NamedTuple):
    """A heading that says nothing is false."""

    written: str = ""
    number: str = ""
    sender: str = ""
    recipient: str = ""
    name: str = ""  # a name alone, which may be the sender's
    dateline: Dateline = NO_DATELINE  # on the same line
    remarks: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.written)

    @property
    def has_parties(self) -> bool:
        return bool(self.sender or self.recipient)

    @property
    def is_sentence(self) -> bool:
        """Whether it is numbered, as an item of a list is, and names nobody."""
        return not (self.has_parties or self.name or self.dateline or self.written.rstrip(".").endswith(self.number))


NO_HEADING = Heading()


def heading_of(paragraph: Paragraph, *, is_english: bool) -> Heading:
    """Read a paragraph as a letter's heading. Only the rest of the book can say whether it is one."""
    # A long remark in brackets is the editor's note on the heading.
    marked = _REMARK.sub("", paragraph.marked[: 5 * _LONGEST])
    if len(marked) > _LONGEST:
        return NO_HEADING
    written = " ".join(without_emphasis(marked).replace("_", "").split())
    if _COUNTED.match(written):
        return Heading(written, number=written.rstrip("."))
    # In "M. Caron" and "C. Darwin" the letter is no numeral.
    numbered = None if re.match(r"[CDL]\. ?[A-Z]", written) else _NUMBER.match(written)
    remarks = tuple(remark[2:-1] for remark in _REMARK.findall(paragraph.text))
    heading = Heading(written, numbered["number"] if numbered else "", remarks=remarks)
    words = written[numbered.end() :] if numbered else written
    dateline = read_dateline(words)
    if (dateline.is_day or dateline.year or dateline.weekday is not None) and not dateline.rest:
        title = _before_dateline(words[: dateline.start])
        heading = heading._replace(dateline=read_dateline(words[len(title) :].lstrip(" .,:—–-")) or dateline)
        words = title
    # In English, "A Voyage" and "An Account" are addressed to nobody.
    is_article = is_english and re.search(r"\ban? ", words, re.IGNORECASE) and not _ENGLISH_LINK.search(words)
    sender, recipient = ("", "") if is_article else _parties(words, is_dated=bool(heading.dateline))
    if sender or recipient:
        return heading._replace(sender=sender, recipient=recipient)
    if heading.dateline:
        # "5. Mai 1850" has no number.
        is_numbered = numbered and read_dateline(written).start >= numbered.end()
        return heading._replace(dateline=dateline) if is_numbered and dateline.is_clear else NO_HEADING
    reads_on = len(words.partition(",")[2].split()) > 3 or re.search(r"--|—|,$", words)
    name = "" if reads_on else _name(words)
    return heading._replace(name=name) if numbered or name else NO_HEADING


def is_chapter(paragraph: Paragraph) -> bool:
    is_title = len(paragraph.marked) < 100 and (paragraph.style != "plain" or len(paragraph.marked.split()) <= 4)
    return is_title and not paragraph.marked[:1].islower() and bool(_CHAPTER.match(fold(paragraph.text)))


def is_outer_matter(paragraph: Paragraph) -> bool:
    """Whether it is the title of something that stands before or after the book's own text."""
    is_title = len(paragraph.marked) < 50 and not paragraph.marked[:1].islower()
    return is_title and bool(_OUTER_MATTER.fullmatch(fold(paragraph.text).replace("’", "'")))


def is_last_word(paragraph: Paragraph) -> bool:
    """Whether it is the words with which a book ends, or its printer's."""
    return is_outer_matter(paragraph) and bool(re.match(rf"(?:the )?end|fin|{_PRINTER}", fold(paragraph.text)))


def _before_dateline(words: str) -> str:
    """Cut the place off the parties, as in "A to B. Lima, "."""
    for stop in re.finditer(r"([^\W\d_]*)\. |,|\(|\[|--|[—–]", words):
        if stop[1] is None or (len(stop[1]) > 2 and stop[1].lower() not in _ABBREVIATIONS):
            return words[: stop.end(1) if stop[1] else stop.start()]
    return words


def _parties(words: str, *, is_dated: bool) -> tuple[str, str]:
    """Find the sender and the recipient. Beside a date, "À Livry" and "De Paris" are places."""
    if (match := _TO.fullmatch(words)) and (recipient := _recipient(match)):
        is_place = is_dated and match["to"].lower() not in ("to", "an") and not _HONORIFIC.match(fold(match["to_name"]))
        return "", "" if is_place else recipient
    match = _PAIR.fullmatch(words) if _is_title(words) else None
    if match and (sender := _name(match["sender"])) and (recipient := _recipient(match)):
        return sender, recipient
    match = None if is_dated else _FROM.fullmatch(words)
    return _name(match["sender"]) if match else "", ""


def _is_title(words: str) -> bool:
    """Tell a title from a sentence, which has verbs and the like in small letters."""
    return sum(word.islower() and fold(word) not in _SMALL_WORDS for word in re.findall(r"\w{3,}", words)) <= 2


def _recipient(match: re.Match[str]) -> str:
    named = match["to_name"]
    if re.match(r"an de[rm] |\w+ bord\b", f"{match['to']} {named}".lower()):  # "an der Oder", "à bord"
        return ""
    return _name(_ADDRESS.split(named)[0])


def _name(words: str) -> str:
    """Write the words as a person's name, or give "" if they read as a sentence."""
    name = re.split(r"[,(\[]", words)[0].rstrip(" .:—–-").strip(" {}")
    if _SAME.fullmatch(fold(name)):
        return SAME
    name = re.sub(r"^(?:the|The|THE) (?=[A-Z])", "", name)  # or it would differ as a sender and as a recipient
    parts = re.findall(r"[^\W_]+", name)
    small = [part for part in parts if part.islower() and fold(part) not in _SMALL_WORDS]
    is_kin = len(parts) > 1 and fold(parts[0]) in _SMALL_WORDS and len(small) <= 1
    is_named = name[:1].isupper() and len(small) <= 1
    if not (is_kin or is_named) or len(parts) > _LONGEST_NAME or re.search(r'[!?"“”«»;]|--|\d{3}', name):
        return ""
    # Initials keep their last stop.
    return in_ordinary_case(name + "." if re.search(r"\.[A-Z]$", name) else name)


def in_ordinary_case(name: str) -> str:
    """Write a name that was set in capitals as it is usually written."""

    def recased(word: re.Match[str]) -> str:
        is_initial = len(word[0]) == 1 and word.string[word.end() : word.end() + 1] not in ("'", "’")
        if word[0] == "S" and word.string[: word.start()].endswith(("'", "’")):
            return "s"
        if is_initial or not word[0].isupper() or re.fullmatch(r"[IVX]+", word[0]):
            return word[0]
        return word[0].lower() if word.start() and fold(word[0]) in _SMALL_WORDS else word[0].capitalize()

    return re.sub(r"[^\W\d_]+", recased, name)
