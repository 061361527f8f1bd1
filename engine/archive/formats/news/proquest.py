"""Split ProQuest's “Text only” download. A rule parts the articles, and each field is a labelled paragraph."""

import re
from itertools import pairwise

from engine.archive.formats.documents import Document, Entries
from engine.archive.formats.news.articles import Fields, as_entries, between, places
from engine.archive.messages import ORIGINAL_TEXT
from engine.archive.wording import word_set

_RULE = re.compile(r"_{20,}\s*")
_FIELD = re.compile(r"([A-Z][A-Za-z /]{1,40}): ?(.*)")
# The labels that may follow the full text. A paragraph of the text may also start with a word and a colon.
_AFTER_TEXT = word_set(
    "subject businessindexingterm location people company/organization classification identifier/keyword title "
    "publicationtitle publicationyear publicationdate author"
)
_CREDIT = re.compile(r"(?:credit|caption):", re.IGNORECASE)


def split_proquest(document: Document, lines: list[str]) -> Entries | None:
    lines = [line.replace("\xa0", " ") for line in lines]
    if not any(line.startswith("ProQuest document ID:") for line in lines):
        return None
    records = map(_labelled, between(lines, places(_RULE, lines)))
    # The list of contents and the closing notice stand between rules too.
    return as_entries(_article(fields) for fields in records if "proquestdocumentid" in fields)


def _labelled(lines: list[str]) -> dict[str, str]:
    """Each field by its label, in lower case and without spaces, which real downloads drop and add at random."""
    fields: dict[str, list[str]] = {"": []}
    label = ""
    spaced = any(not line.strip() for line in lines)
    for above, line in pairwise(["", *map(str.strip, lines)]):
        match = _FIELD.fullmatch(line) if not (spaced and above) else None
        found = match[1].replace(" ", "").lower() if match else ""
        if match and (label != "fulltext" or found in _AFTER_TEXT):
            label = found
            fields[label] = [match[2]]
        elif line:
            fields[label].append(line)
    return {label: "\n".join(found).strip() for label, found in fields.items()}


def _article(fields: dict[str, str]) -> Fields:
    texts = (fields.get(label, "") for label in ("fulltext", "abstract"))
    text = next((text for text in texts if text and not re.fullmatch(r"(?:None|Not) available\.?", text)), "")
    # A date may have a stray space, as in "Ju n 14, 2021".
    date = re.sub(r"^(\w\w?) (?=[a-z]{1,2} )", r"\1", fields.get("publicationdate", ""))
    return {
        "date": date or fields.get("publicationyear", ""),
        "subject": fields.get("title") or fields[""].partition("\n")[0],
        "byline": fields.get("author", ""),
        "publication": fields.get("publicationtitle", "").partition(";")[0],
        "section": fields.get("section", ""),
        "url": fields.get("documenturl", ""),
        "text": "\n".join(line for line in text.split("\n") if not _CREDIT.match(line)),
        ORIGINAL_TEXT: text if any(map(_CREDIT.match, text.split("\n"))) else "",
    }
