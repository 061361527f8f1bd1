"""Read mbox and .eml files. A message's text is what its sender wrote, without what they quoted."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.errors import MessageError
from email.message import Message
from email.utils import getaddresses, parsedate_tz
from typing import NamedTuple

import pandas as pd

from engine.archive.columns import guess_columns
from engine.archive.formats.contract import ROLES, Found, OpenedFile, Reader
from engine.archive.formats.mail_text import as_text, header_text, unflowed
from engine.archive.formats.markup import Element, html_text
from engine.archive.formats.quotations import without_quotations
from engine.archive.messages import ORIGINAL_TEXT
from engine.archive.table import Fault, Record, Table
from engine.errors import InputError, Remark
from engine.settings import Settings

# An unescaped "From " in a body is not followed by a header. Some programs write the envelope twice.
_ENVELOPE = re.compile(rb"^From (.*)\n(?:>?From .*\n){0,3}(?=[\w-]+:)", re.MULTILINE)
_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){3,}")
# Mailing lists publish "ann at example.org (Ann Roe)".
_SPELLED_AT = re.compile(r"(?<![^\s<,])([\w.+=-]{1,64}) (?:at|en|bei) ([\w-]{1,63}\.[\w.-]{1,190})(?= ?(?:[(>,]|$))")
# Thunderbird keeps deleted mail, with one of these flags, until the folder is compacted.
_DELETED = {"X-Mozilla-Status": 0x8, "X-Mozilla-Status2": 0x200000}
# Outlook puts quotation marks within quotation marks, and Google Groups writes "'Ann Roe' via Harbour list".
_QUOTED_NAME = re.compile(r"""(["'])(?P<name>(?:(?!\1\W).){1,200})\1(?: via .*)?""")
_SAMPLE_ROWS = 20
_UNREADABLE = (MessageError, RecursionError, InputError, ValueError)


class _Text(NamedTuple):
    text: str
    is_html: bool


class MailReader(Reader):
    document_suffixes = (".eml",)

    def claims(self, file: OpenedFile) -> bool:
        head = file.content[:20_000].removeprefix(codecs.BOM_UTF8).lstrip()
        headers = _HEADERS.match(head)
        internet = headers and re.search(rb"(?im)^(?:message-id|mime-version|received):", headers[0])
        return file.suffix in (".eml", ".mbox", ".mbx") or bool(_ENVELOPE.match(head) or internet)

    def read(self, file: OpenedFile) -> Iterator[Found]:
        """A row is a message's place in its file."""
        content = file.content.removeprefix(codecs.BOM_UTF8).lstrip()
        if b"\n" not in content.rstrip():  # saved on a classic Mac
            content = content.replace(b"\r", b"\n")
        boxed = bool(_ENVELOPE.match(content))
        pieces = _ENVELOPE.split(content)[1:] if boxed else [b"", content]  # envelope, mail, envelope, mail, …
        for row, (envelope, raw) in enumerate(zip(pieces[::2], pieces[1::2], strict=True), 1):
            try:
                message = message_from_bytes(re.sub(rb"(?m)^>(?=>*From )", b"", raw) if boxed else raw)
                if _is_deleted(message):
                    yield Fault(file.name, row, "it was deleted in the mail program")
                else:
                    yield Record(file.name, row, _fields(message, envelope.decode("ascii", "replace")))
            except _UNREADABLE:
                yield Fault(file.name, row, "it is not a readable email")


def with_mail_read(table: Table) -> Table:
    """Read a column of whole emails as mail. Their headers fill the roles that the table has no column for."""
    sample = table.cells.head(_SAMPLE_ROWS)
    column = next((name for name in sample if sum(map(_is_whole_mail, sample[name])) > len(sample) / 2), None)
    if column is None or table.roles is not None:
        return table
    mails = pd.DataFrame(map(_cell_fields, table.cells[column]), table.cells.index, dtype="str").fillna("")
    roles = guess_columns(table, Settings(text_column=column))
    cells = table.cells.assign(**{column: mails.pop("text").array, ORIGINAL_TEXT: mails.pop(ORIGINAL_TEXT).array})
    for field in mails:
        cells[f"mail's {field}"] = mails[field].array
    from_headers = {role: f"mail's {field}" for role, field in ROLES.items() if role not in ("id", "text")}
    remark = Remark(f"{table.name}: “{column}” holds whole emails, and was read as mail.", kind="guess")
    return replace(table, cells=cells, roles=from_headers | roles, remarks=[*table.remarks, remark])


def _is_whole_mail(cell: str) -> bool:
    headers = _HEADERS.match(_ENVELOPE.sub(b"", cell[:20_000].lstrip().encode(), 1))
    names = set(re.findall(rb"(?m)^[\w-]+", headers[0].lower())) if headers else set()
    return b"from" in names and bool(names & {b"date", b"message-id", b"received"})


def _cell_fields(cell: str) -> dict[str, str]:
    with suppress(*_UNREADABLE):
        message = message_from_bytes(cell.lstrip().encode())
        # The cell is text already, so its own letters are UTF-8 now, whatever the mail says.
        for part in message.walk():
            encoded = str(part.get("Content-Transfer-Encoding")).lower() in ("base64", "quoted-printable")
            if part.get_content_maintype() == "text" and not encoded:
                part.set_param("charset", "utf-8")
        return _fields(message, message.get_unixfrom() or "")
    return {"text": "", ORIGINAL_TEXT: ""}


def _is_deleted(message: Message) -> bool:
    flags = {name: str(message.get(name, "")).strip() for name in _DELETED}
    return any(
        re.fullmatch("[0-9a-fA-F]{1,8}", flag) and int(flag, 16) & _DELETED[name] for name, flag in flags.items()
    )


def _fields(message: Message, envelope: str) -> dict[str, str]:
    headers = {name.lower(): as_text(value.encode("ascii", "surrogateescape")) for name, value in message.raw_items()}
    senders, recipients, copied = (_people(headers.get(name, "")) for name in ("from", "to", "cc"))
    whole, unquoted = _body(message)
    return {
        "id": headers.get("message-id", "").strip().strip("<>"),
        "date": _date(headers, envelope),
        "from": "; ".join(senders.values()),
        "to": "; ".join(recipients.values()),
        "subject": header_text(headers.get("subject", "")),
        "text": unquoted,
        "address": "; ".join(senders),
        "cc": "; ".join(copied.values()),
        ORIGINAL_TEXT: "" if unquoted == whole else whole,
    }


def _date(headers: dict[str, str], envelope: str) -> str:
    """The sender's own day, or else that of the first relay. The envelope comes last: it may date from an export."""
    written = headers.get("date", "").strip()
    relayed = headers.get("received", "").rpartition(";")[2]
    delivered = re.search(r"\b\w{3} \w{3} +\d\d? \d.*", envelope[:300])
    fallbacks = [relayed, delivered[0] if delivered else ""]
    for stamp in [written] if written else fallbacks:
        if parts := parsedate_tz(stamp):
            year, month, day = parts[:3]
            # Some programs went on from 99 to 100 (RFC 5322, section 4.3).
            return f"{year + 1900 if year < 1000 else year}-{month:02}-{day:02}"
    return written


def _people(header: str) -> dict[str, str]:
    """Each address with its owner's name, or with itself."""
    header = header if "@" in header else _SPELLED_AT.sub(r"\1@\2", header)
    people = {address.lower(): _name(name) or address for name, address in getaddresses([header]) if address}
    return people if "@" in header and people else {"": _name(header)}


def _name(written: str) -> str:
    name = header_text(written)
    while quoted := _QUOTED_NAME.fullmatch(name):
        name = quoted["name"].strip()
    return name


def _body(message: Message) -> tuple[str, str]:
    """The whole text, and the sender's own part of it."""
    parts = _text_parts(message)
    whole = "\n".join(html_text(text) if is_html else text for text, is_html in parts)
    unquoted = "\n".join(html_text(text, _is_quoted) if is_html else text for text, is_html in parts)
    return whole, without_quotations(unquoted)


def _text_parts(part: Message) -> list[_Text]:
    """Each text that a mail program shows. A picture may stand between two."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        inner = [child for child in part.get_payload() if isinstance(child, Message)]
        # A later part with a file's name is an attachment, even if it is shown.
        inline = inner[:1] + [child for child in inner[1:] if not child.get_filename()]
        shown = list(filter(None, map(_text_parts, inline)))
        if part.get_content_subtype() == "alternative":  # plain text is preferred
            return min(shown, key=lambda texts: texts[0].is_html, default=[])
        return [text for texts in shown for text in texts]
    kind = part.get_content_type()
    content = part.get_payload(decode=True)
    if kind not in ("text/plain", "text/html") or part.get_content_disposition() == "attachment":
        return []
    text = as_text(content, part.get_content_charset()).replace("\r\n", "\n") if isinstance(content, bytes) else ""
    if kind == "text/plain" and str(part.get_param("format")).lower() == "flowed":
        text = unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return [_Text(text.strip(), kind == "text/html")] if text.strip() else []


def _is_quoted(element: Element) -> bool:
    return element.tag == "blockquote" or bool(
        re.search(r"gmail_quote|moz-cite|yahoo_quoted", element.get("class", ""))
    )
