"""Split a download from Nexis, or from the older LexisNexis."""

import re

from engine.archive.formats.documents import Document, Entries
from engine.archive.formats.news.articles import Fields, as_entries, between, date_in, filled_lines, places

_NEXIS_END = re.compile(r"End of Document|Ende des Dokuments|Fin du document")
_NEXIS_BODY = {"Body", "Text", "Corps", "Texte"}
_NEXIS_NUMBER = re.compile(r"\d+ of \d+ DOCUMENTS?|(?:Dokument|Document) \d+ (?:von|de|of) \d+")
_NEXIS_FIELD = re.compile(
    r"(byline|section|length|dateline|highlight|autor|rubrik|länge|auteur|rubrique|longueur): ?(.*)", re.IGNORECASE
)
_NEXIS_FOOT = re.compile(
    r"(?:Load-Date|LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|GRAPHIC|SUBJECT|UPDATE|SPRACHE|LANGUE|DATE-CHARGEMENT):|(?:Classification|Graphic)$"
)
_HEAD_LINES = 12


def split_nexis(document: Document, lines: list[str]) -> Entries | None:
    lines = filled_lines(lines)
    ends = places(_NEXIS_END, lines)
    if ends and _NEXIS_BODY.intersection(lines):
        return as_entries(map(_nexis, between(lines, ends)[:-1]))
    starts = places(_NEXIS_NUMBER, lines)
    if starts and any(map(_NEXIS_FIELD.match, lines)):
        return as_entries(map(_older_nexis, between(lines, starts)[1:]))
    return None


def _nexis(lines: list[str]) -> Fields:
    """Headline, publication, date and fields, and then "Body". The first article follows the download's cover."""
    body = next((n for n, line in enumerate(lines) if line in _NEXIS_BODY), len(lines))
    head = lines[max(0, body - _HEAD_LINES) : body]
    dated = [n for n, line in enumerate(head) if n >= 1 and _date_in(line)]
    if not dated:
        return {"date": "", "text": "\n".join(lines[body + 1 :])}
    at = dated[-1]
    return _nexis_fields(head[at:]) | {
        "date": _date_in(head[at]),
        "subject": head[at - 2] if at >= 2 else "",
        "publication": head[at - 1],
        "text": _above_foot(lines[body + 1 :]),
    }


def _older_nexis(lines: list[str]) -> Fields:
    """Publication, date, headline and fields, and then the text."""
    head = lines[:_HEAD_LINES]
    at = next((n for n, line in enumerate(head) if _date_in(line)), None)
    if at is None:
        return {"date": "", "text": _above_foot(lines)}
    fields = [n for n in range(at + 1, len(head)) if _NEXIS_FIELD.match(head[n])] or [at + 1]
    return _nexis_fields(head) | {
        "date": _date_in(head[at]),
        "subject": " ".join(line for line in head[at + 1 : fields[0]] if not line.lower().endswith("edition")),
        "publication": head[at - 1] if at else "",
        "text": _above_foot(lines[fields[-1] + 1 :]),
    }


def _nexis_fields(head: list[str]) -> Fields:
    fields = {match[1].lower(): match[2] for line in head if (match := _NEXIS_FIELD.match(line))}
    byline = fields.get("byline") or fields.get("autor") or fields.get("auteur", "")
    return {"byline": byline, "section": fields.get("section", "")}


def _above_foot(lines: list[str]) -> str:
    return "\n".join(lines[: next((n for n, line in enumerate(lines) if _NEXIS_FOOT.match(line)), None)])


def _date_in(line: str) -> str:
    return "" if _NEXIS_FIELD.match(line) else date_in(line)
