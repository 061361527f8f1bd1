"""The set phrases with which a letter opens and closes, and the words that mark a writer's own voice."""

import re
from collections.abc import Iterable

from engine.archive.editions.headings import in_ordinary_case
from engine.archive.editions.paragraphs import Paragraph

_SALUTATION = re.compile(
    r"(?:(?:my (?:own |very )?|meine? |mon |ma |mes )?"
    r"(?:dear(?:est)?|darling|beloved|lieb(?:st)?e[rs]?|(?:très )?chers?|chères?|querid[oa]|car[oa]|beste[rs]?"
    r"|(?:sehr |hoch)?(?:ge|ver)ehrt(?:est)?e[rs]?|th?eu(?:e)?r(?:st)?e[rs]?|werth?e(?:ste)?r?)\b(?! diary)"
    r"|(?:sire?s?|madam|my lord|gentlemen|monsieur|madame|monseigneur|hi|hello)\b.{0,25}(?:[,:!—]$|,--|,—)"
    r"|(?:to|subject):)",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"\b(?:yours?|ever|affectionate(?:ly)?|adieu|farewell|votre|ton|ta|tout|ihre?r?|ihrige|deine?r?|euer|freund(?:in)?"
    r"|diener|mit|dear|my|sir|miss|mrs?|god|p\.? ?s)\b",
    re.IGNORECASE,
)
_INITIALS = r"(?:[A-ZÀ-Þ][a-z]{0,6}\. ?)"
_NAME = re.compile(rf"(?:{_INITIALS}|[A-ZÀ-Þ][^\W\d_]+[ -]|(?:von|van|de|v\.) ){{0,4}}[A-ZÀ-Þ][^\W\d_]*\.?")
_CAPITALS_AT_END = re.compile(r"(?:^|[,.!] +| {3})((?:[A-ZÀ-Þ]+[. -]+){0,4}[A-ZÀ-Þ]+\.?)$")
_EMPHASISED_AT_END = re.compile(rf"_({_NAME.pattern})_\.?$")
_POSTSCRIPT = re.compile(r"[_(\[]?(?:P\.? ?[SP]\b|N\.? ?[SB]\b|Post-?script|Nachschrift)", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|«[^»]*(?:»|$)|„[^“]*(?:“|$)')
_OWN_VOICE = re.compile(
    r"\b(?:I(?!\.)|[Mm]y|me|[Ww]e|[Yy]our?|[Jj]e|[Jj](?=['’])|m(?:oi|on|a|es)|[Nn]ous|[Vv]ous"
    r"|[Ii]ch|[Mm]ein\w*|mi(?:r|ch)|[Ww]ir|uns)\b"
)


def is_salutation(paragraph: Paragraph) -> bool:
    return bool(_SALUTATION.match(paragraph.marked[:80].lstrip('"“«').replace("_", "")))


def is_postscript(paragraph: Paragraph) -> bool:
    return bool(_POSTSCRIPT.match(paragraph.marked))


def signature_of(paragraph: Paragraph) -> str:
    """Give the name that a paragraph ends with, if it is set as a signature."""
    if len(paragraph.marked) > 150 or is_postscript(paragraph):
        return ""
    text = paragraph.text.strip('"“”«»~—- ')
    if capitals := _CAPITALS_AT_END.search(text):
        name = capitals[1]
    elif (emphasised := _EMPHASISED_AT_END.search(paragraph.marked)) and paragraph.indent:
        name = emphasised[1]
    elif _NAME.fullmatch(text) and (paragraph.style == "emphasised" or paragraph.indent or " " in text):
        name = text
    else:
        return ""
    if _CLOSING.search(name):
        return ""
    is_initial = re.search(r"\b\w\.$", name)
    return in_ordinary_case(name if is_initial else name.rstrip("."))


def own_voice(paragraphs: Iterable[Paragraph]) -> float:
    """Measure the share of the words, outside quotations, that are "I", "we", "you" and the like. An editor has few."""
    text = " ".join(_QUOTED.sub("", paragraph.marked) for paragraph in paragraphs)
    return len(_OWN_VOICE.findall(text)) / max(1, text.count(" "))
