"""Split a download from Factiva."""

import re

from engine.archive.formats.documents import Document, Entries
from engine.archive.formats.news.articles import COPYRIGHT, Fields, as_entries, between, date_in, filled_lines, places

_FACTIVA_END = re.compile(r"(?:AN )?(?:Document|Dokument|Documento) (?=\w*\d)\w{6,40}")
_FACTIVA_LENGTH = re.compile(r"(?:WC )?[\d,. ]{1,8} (?:words|mots|Wörter|palabras|parole|palavras|woorden)")
_FACTIVA_FIELD = re.compile(r"(HD|BY|WC|PD|ET|SN|SC|SE|ED|PG|LA|CY|LP|TD|RF|CO|IN|NS|RE|IPC|IPD|PUB|ART|CT)(?: (.*))?")
_TIME = re.compile(r"\d\d?:\d\d.{0,8}")


def split_factiva(document: Document, lines: list[str]) -> Entries | None:
    lines = filled_lines(lines)
    ends = places(_FACTIVA_END, lines)
    if not ends or not places(_FACTIVA_LENGTH, lines):
        return None
    return as_entries(map(_factiva, between(lines, ends)[:-1]))


def _factiva(lines: list[str]) -> Fields:
    """Headline, byline, length, date, publication, its code, language and copyright, and then the text."""
    length = next(iter(places(_FACTIVA_LENGTH, lines)), None)
    if length is None:
        return {"date": "", "text": "\n".join(lines)}
    if lines[length].startswith("WC "):
        return _coded_factiva(lines)
    above = lines[max(0, length - 2) : length]
    # Without "By", a byline is told from a headline by its capitals.
    signed = len(above) == 2 and (above[1].startswith(("By ", "Von ", "Par ")) or _is_name(above[1], above[0]))
    below = [line for line in lines[length + 1 :] if not _TIME.fullmatch(line)]
    notice = next((n for n, line in enumerate(below[:8]) if COPYRIGHT.search(line)), 3)
    return {
        "date": date_in("".join(below[:1])),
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
            code = match[1]
            line = match[2] or ""
        fields.setdefault(code, []).append(line)
    text = {code: "\n".join(found).strip() for code, found in fields.items()}
    names = {"date": "PD", "subject": "HD", "byline": "BY", "publication": "SN"}
    body = f"{text.get('LP', '')}\n{text.get('TD', '')}"
    return {name: text.get(code, "") for name, code in names.items()} | {"text": body}


def _is_sentence(line: str) -> bool:
    return " : " not in line and line.endswith((".", "!", "?", "”", '"'))


def _is_name(line: str, headline: str) -> bool:
    return len(line.split()) <= 4 and line.istitle() and len(headline) > len(line)
