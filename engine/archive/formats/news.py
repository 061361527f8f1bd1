"""Split a download of articles from Nexis or Factiva, whichever kind of file it was saved as."""

import re

from engine.archive.dates.forms import find_date
from engine.archive.formats.documents import Entries

Fields = dict[str, str]

_NEXIS_END = re.compile(r"End of Document|Ende des Dokuments|Fin du document")
_NEXIS_BODY = {"Body", "Text", "Corps", "Texte"}
_NEXIS_NUMBER = re.compile(r"\d+ of \d+ DOCUMENTS?|(?:Dokument|Document) \d+ (?:von|de|of) \d+")
_NEXIS_FIELD = re.compile(
    r"(byline|section|length|dateline|highlight|autor|rubrik|länge|auteur|rubrique|longueur): ?(.*)", re.IGNORECASE
)
_NEXIS_FOOT = re.compile(
    r"(?:Load-Date|LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|GRAPHIC|SUBJECT|UPDATE|SPRACHE|LANGUE|DATE-CHARGEMENT):|(?:Classification|Graphic)$"
)
_FACTIVA_END = re.compile(r"(?:AN )?(?:Document|Dokument|Documento) (?=\w*\d)\w{6,40}")
_FACTIVA_LENGTH = re.compile(r"(?:WC )?[\d,. ]{1,8} (?:words|mots|Wörter|palabras|parole|palavras|woorden)")
_FACTIVA_FIELD = re.compile(r"(HD|BY|WC|PD|ET|SN|SC|SE|ED|PG|LA|CY|LP|TD|RF|CO|IN|NS|RE|IPC|IPD|PUB|ART|CT)(?: (.*))?")
_COPYRIGHT = re.compile(r"copyright|©|\(c\)", re.IGNORECASE)
_TIME = re.compile(r"\d\d?:\d\d.{0,8}")
_HEAD_LINES = 12


def split_news(lines: list[str]) -> Entries | None:
    lines = [line for spaced in lines if (line := " ".join(spaced.split()))]
    if (ends := _places(_NEXIS_END, lines)) and _NEXIS_BODY.intersection(lines):
        articles = [_nexis(lines[start + 1 : end]) for start, end in zip([-1, *ends], ends, strict=False)]
    elif (starts := _places(_NEXIS_NUMBER, lines)) and any(map(_NEXIS_FIELD.match, lines)):
        bounds = zip(starts, [*starts[1:], len(lines)], strict=True)
        articles = [_older_nexis(lines[start + 1 : end]) for start, end in bounds]
    elif (ends := _places(_FACTIVA_END, lines)) and _places(_FACTIVA_LENGTH, lines):
        articles = [_factiva(lines[start + 1 : end]) for start, end in zip([-1, *ends], ends, strict=False)]
    else:
        return None
    for article in articles:
        byline = re.sub(r"^(?:By|Von|Par) ", "", article.pop("byline", ""), flags=re.IGNORECASE)
        article["from"] = byline or article.get("publication", "")
    return Entries("articles", articles) if any(article["date"] for article in articles) else None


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


def _factiva(lines: list[str]) -> Fields:
    """Headline, byline, length, date, publication, its code, language and copyright, and then the text."""
    length = next(iter(_places(_FACTIVA_LENGTH, lines)), None)
    if length is None:
        return {"date": "", "text": "\n".join(lines)}
    if lines[length].startswith("WC "):
        return _coded_factiva(lines)
    above = lines[max(0, length - 2) : length]
    # Without "By", a byline is told from a headline by its capitals.
    signed = len(above) == 2 and (above[1].startswith(("By ", "Von ", "Par ")) or _is_name(above[1], above[0]))
    below = [line for line in lines[length + 1 :] if not _TIME.fullmatch(line)]
    notice = next((n for n, line in enumerate(below[:8]) if _COPYRIGHT.search(line)), 3)
    return {
        "date": _date_in("".join(below[:1])),
        "subject": above[0] if signed else "".join(above[-1:]),
        "byline": above[1] if signed else "",
        "publication": "".join(below[1:2]),
        "text": "\n".join(below[notice + 1 :]),
    }


def _coded_factiva(lines: list[str]) -> Fields:
    """Each field follows its code. The text is in LP, the lead, and TD."""
    fields: dict[str, list[str]] = {"": []}
    code = ""
    for line in lines:
        match = _FACTIVA_FIELD.fullmatch(line)
        in_text = code in ("LP", "TD")
        # A paragraph may start with a word such as "IN", but a subject code has a colon.
        if match and match[1] not in fields and not (in_text and match[2] and _is_sentence(match[2])):
            code, line = match[1], match[2] or ""
        fields.setdefault(code, []).append(line)
    text = {code: "\n".join(found).strip() for code, found in fields.items()}
    names = {"date": "PD", "subject": "HD", "byline": "BY", "publication": "SN"}
    body = f"{text.get('LP', '')}\n{text.get('TD', '')}"
    return {name: text.get(code, "") for name, code in names.items()} | {"text": body}


def _is_sentence(line: str) -> bool:
    return " : " not in line and line.endswith((".", "!", "?", "”", '"'))


def _is_name(line: str, headline: str) -> bool:
    return len(line.split()) <= 4 and line.istitle() and len(headline) > len(line)


def _places(pattern: re.Pattern[str], lines: list[str]) -> list[int]:
    return [n for n, line in enumerate(lines) if pattern.fullmatch(line)]


def _date_in(line: str) -> str:
    """The date of a line such as "March 14, 2019 Thursday 9:20 AM GMT"."""
    if len(line) > 80 or _NEXIS_FIELD.match(line) or _COPYRIGHT.search(line):
        return ""
    written, _ = find_date(line) or ("", "")
    return written if len(written) > 4 and line.find(written) <= len("Donnerstag, den ") else ""
