"""Invented input of any size for each reader, and the shapes of input that are hardest on one."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta

import pandas as pd

# Makes a file's name and content from a number of messages, or of repeats.
Sample = Callable[[int], tuple[str, bytes]]
_TEXT = "The swing bridge is shut until the pilots are paid, and two grain barges turned back at the lock. " * 3
_MAIL = "From: Ann <ann@example.org>\nDate: Mon, 14 May 2001 09:15:00 -0700\nMessage-ID: <1@example.org>\n"
_LETTER = (
    '<TEI><teiHeader><correspDesc><correspAction type="sent"><persName>Ann</persName><date when="{}"/>'
    "</correspAction></correspDesc></teiHeader><text><body><p>{}</p></body></text></TEI>"
)


def _days(count: int) -> Iterator[date]:
    return (date(1850, 1, 1) + timedelta(number // 3) for number in range(count))


def _repeated(name: str, form: str, around: str = "{}") -> Sample:
    def sample(count: int) -> tuple[str, bytes]:
        body = "".join(form.format(day=day, text=_TEXT, n=number) for number, day in enumerate(_days(count)))
        return name, around.replace("{}", body).encode()

    return sample


def _run_of(name: str, piece: str, around: str) -> Sample:
    """One message with a run of the same piece, as long as that many messages would be."""
    return lambda count: (name, around.replace("{}", piece * (count * len(_TEXT) // len(piece))).encode())


def _zipped(files: Mapping[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, body in files.items():
            packed.writestr(name, body)
    return content.getvalue()


def _in_zip(name: str, inner: Sample, others: Mapping[str, str] | None = None) -> Sample:
    return lambda count: (name, _zipped({**(others or {}), **dict([inner(count)])}))


def _files(suffix: str, content: Callable[[date], str]) -> Sample:
    return lambda count: ("a.zip", _zipped({f"{n}/{day}{suffix}": content(day) for n, day in enumerate(_days(count))}))


def _table(kind: str) -> Sample:
    def sample(count: int) -> tuple[str, bytes]:
        frame = pd.DataFrame({"date": _days(count), "text": (f"{_TEXT}{number}" for number in range(count))})
        content = io.BytesIO()
        if kind == "parquet":
            frame.to_parquet(content)
        else:
            frame.to_excel(content, index=False, engine={"xlsx": "xlsxwriter", "ods": "odf"}[kind])
        return f"a.{kind}", content.getvalue()

    return sample


def _pdf(count: int) -> tuple[str, bytes]:
    days = list(_days(count))
    pages = [days[first : first + 10] for first in range(0, count, 10)]
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["/Type /Catalog /Pages 2 0 R", f"/Type /Pages /Kids [{kids}] /Count {len(pages)}"]
    objects = [f"<< {one} >>" for one in (*objects, "/Type /Font /Subtype /Type1 /BaseFont /Helvetica")]
    for page in pages:
        stream = "BT /F 9 Tf 72 720 Td " + "".join(f"0 -12 Td ({day}) Tj 0 -12 Td ({_TEXT}) Tj " for day in page) + "ET"
        contents = f"/Contents {len(objects) + 2} 0 R /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< /Type /Page /Parent 2 0 R {contents} >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, table = io.StringIO(), [f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"]
    body.write("%PDF-1.4\n")
    for number, content in enumerate(objects, 1):
        table.append(f"{body.tell():010} 00000 n \n")
        body.write(f"{number} 0 obj\n{content}\nendobj\n")
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{body.tell()}\n%%EOF"
    return "a.pdf", (body.getvalue() + "".join(table) + trailer).encode()


_ARTICLE = '<article><p><time datetime="{day}">2nd</time>. {text}</p></article>'
_BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
    "a.opf": '<package><manifest><item id="a" href="a.html"/></manifest><spine><itemref idref="a"/></spine></package>',
}
_WORD = "<p><t>{day}</t></p><p><t>{text}</t></p>"
_EDITED_LETTER = (
    "\n\n\n{n}. ANN ROE TO TOM LANE.\n\nSALTBY, _{day:%A, %B %d, %Y}_.\n\nMY DEAR TOM,--{text}[1]\n\nANN ROE.\n\n"
    "[Footnote 1: The bridge was rebuilt.]\n"
)
_ALTO = '<TextBlock><TextLine><String CONTENT="{text}"/><SP/><String CONTENT="{n}"/></TextLine></TextBlock>'
_FRUS = '<div type="document"><head>To Tom</head><dateline><date when="{day}"/></dateline><p>{text}</p></div>'
_TELEGRAM = '{{"type":"message","date":"{day}","from":"Ann","text":["{text}",{{"type":"bold","text":"x"}}]}},'
_MESSENGER = '{{"sender_name":"Ann","timestamp_ms":15841872{n:05},"content":"{text}"}},'
_FACTIVA = "<p>Shut</p><p>9 words</p><p>{day:%d %B %Y}</p><p>Courier</p><p>(c)</p><p>{text}</p><p>Document C{n:09}</p>"

FORMATS: dict[str, Sample] = {
    "CSV": _repeated("a.csv", '{day:%d/%m/%Y},"{text}"\n', "date,text\n{}"),
    "Excel": _table("xlsx"),
    "ODS": _table("ods"),
    "Parquet": _table("parquet"),
    "JSON Lines": _repeated("a.jsonl", '{{"date":"{day}","text":"{text}"}}\n'),
    "JSON files": _files(".json", lambda day: json.dumps([{"date": str(day), "text": _TEXT}])),
    "Slack": _files(".json", lambda day: json.dumps([{"type": "message", "ts": "1552564800.1", "text": _TEXT}])),
    "Telegram": _repeated("a.json", _TELEGRAM, '{"messages":[{}null]}'),
    "Messenger": _repeated("a.json", _MESSENGER, '{"participants":[],"messages":[{}null]}'),
    "Text files": _files(".txt", lambda day: _TEXT),
    "Diary": _repeated("a.txt", "{day:%B %d}. {text}\n\n", "1850\n\n{}"),
    "Edition": _repeated("a.txt", _EDITED_LETTER, "LETTERS OF ANN ROE\n\n{}"),
    "Word": _in_zip("a.docx", _repeated("word/document.xml", _WORD, "<document>{}</document>")),
    "PDF": _pdf,
    "HTML": _repeated("a.html", _ARTICLE),
    "EPUB": _in_zip("a.epub", _repeated("a.html", _ARTICLE), _BOOK),
    "ALTO": _repeated("1850-03-04.xml", _ALTO, "<alto>{}</alto>"),
    "WhatsApp": _repeated("a.txt", "{day:%d/%m/%Y}, 09:00 - Ann: {text}\n"),
    "Nexis": _repeated("a.txt", "Shut\nThe Courier\n{day:%B %d, %Y}\nBody\n{text}\nEnd of Document\n"),
    "Factiva": _repeated("a.html", _FACTIVA),
    "mbox": _repeated("a.mbox", f"From ann\n{_MAIL}\n{{text}}\n> Is it open?\n\n"),
    "Mail in a column": _repeated("a.csv", f'{{n}},"{_MAIL}\n{{text}}"\n', "file,message\n{}"),
    "TEI letters": _files(".xml", lambda day: _LETTER.format(day, _TEXT)),
    "TEI diary": _repeated("a.xml", '<div n="{day}"><p>{text}</p></div>', "<TEI><text>{}</text></TEI>"),
    "FRUS": _repeated("a.xml", _FRUS, "<TEI><text>{}</text></TEI>"),
}
HARD_SHAPES: dict[str, Sample] = {
    "Mail: “On” and numbers": _run_of("a.eml", "12 ", f"{_MAIL}\nOn {{}}\nEnd"),
    "Mail: a line of numbers": _run_of("a.eml", "12 ", f"{_MAIL}\n{{}}"),
    "Mail: &nbsp;": _run_of("a.eml", "&nbsp;", f"{_MAIL}Content-Type: text/html\n\nIce{{}}again"),
    "Mail: blank lines": _run_of("a.eml", " \n", f"{_MAIL}\nAt 9:\n{{}}End"),
    "Mail: envelopes": _run_of("a.mbox", "From ann\n", f"From ann\n{_MAIL}\n{{}}"),
    "Mail: a folded header": _run_of("a.eml", " a@example.org,\r\n", f"{_MAIL}To:{{}}\nIce"),
    "Text: a line of numbers": _run_of("1850-03-04.txt", "12. ", "{}"),
    "Text: days alone": _run_of("1850.txt", "2nd. It rained all day long.\n", "March\n{}"),
    "Text: open brackets": _run_of("1850.txt", f"[March 2nd. It rained (* and {_TEXT}\n\n", "{}"),
    "Text: marks of emphasis": _run_of("1850-03-04.txt", " _a *b =c", "{}"),
    "Text: many titles": _run_of("1850.txt", f"NOTES\n\nTo Ann Roe\n\n5 May 1850\n\n{_TEXT}\n\n", "{}"),
    "Text: signatures": _run_of(
        "1850.txt", f"{_TEXT}\n\nANN ROE.\n\n\n", "1.\n4 May 1850\nIce\n2.\n5 May 1850\nIce\n3.\n{}"
    ),
    "TEI: readings": _run_of("a.xml", "<sic>Ice</sic>", _LETTER.format("1850-03-04", "<choice>{}</choice>")),
    "TEI: translations": _run_of("a.xml", '<div type="translation">Ice</div>', _LETTER.format("1850-03-04", "{}")),
    "TEI: broken words": _run_of("a.xml", 'a- <lb break="no"/><pb/>', _LETTER.format("1850-03-04", "{}")),
    "FRUS: a long heading": _run_of("a.xml", "From a to ", "<TEI><div type='document'><head>{}</head></div></TEI>"),
    "CSV: quotation marks": _run_of("a.csv", '" ', "date,text\n1850-03-04,{}"),
}
