"""Read mbox and .eml files. A message's text is what its sender wrote, without what they quoted."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import Message
from email.utils import getaddresses, parsedate_tz

from engine.archive.formats.encodings import decode
from engine.archive.formats.markup import Element, html_text
from engine.archive.messages import ORIGINAL_TEXT
from engine.archive.table import Fault, Record
from engine.archive.unpacking import File
from engine.errors import InputError

ROLES = {"id": "id", "date": "date", "author": "from", "recipient": "to", "subject": "subject", "text": "text"}
# An unescaped "From " in a body is not followed by a header.
_ENVELOPE = re.compile(rb"^From .*\r?\n(?=[\w-]+:)", re.MULTILINE)
_HEADERS = re.compile(rb"(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*){3,}")
_FROM, _SENT = "From|Von|De|Da|Van|От", "Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Отправлено"
_REST_IS_QUOTED = re.compile(
    r"^[ \t]*-{2,} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d'origine|mensaje original).*-{2,}\s*$"
    rf"|^(?:_{{10,}}\s*)?^\*?(?:{_FROM}) ?:.*\n(?:.+\n){{0,3}}?\*?(?:{_SENT}) ?:"
    r"|^Begin forwarded message:|^-- $",
    re.MULTILINE | re.IGNORECASE,
)
# "On Monday, X wrote:", in any language, perhaps wrapped, and then the lines that start with ">".
_QUOTATION = re.compile(
    r"(?:^(?:On|Le|Am|El|Il|Op) .*\d.*\n)?(?:^.*(?:\d|@|wrote|écrit|schrieb).*: *\n\s*)?(?:^[ \t]*>.*\n?)+",
    re.MULTILINE,
)
_WROTE = re.compile(r"^On .*\d.*\n?.*wrote: *$", re.MULTILINE)


def is_mail(file: File) -> bool:
    head = file.content[:20_000].removeprefix(codecs.BOM_UTF8).lstrip()
    headers = _HEADERS.match(head)
    internet = headers and re.search(rb"(?im)^(?:message-id|mime-version|received):", headers[0])
    return file.suffix in (".eml", ".mbox", ".mbx") or bool(_ENVELOPE.match(head) or internet)


def read_mail(file: File) -> Iterator[Record | Fault]:
    """Read each message of an mbox or .eml file. A row is a message's place in its file."""
    content = file.content.removeprefix(codecs.BOM_UTF8).lstrip()
    boxed = bool(_ENVELOPE.match(content))
    for row, raw in enumerate(_ENVELOPE.split(content)[1:] if boxed else [content], 1):
        try:
            message = message_from_bytes(re.sub(rb"(?m)^>(?=>*From )", b"", raw) if boxed else raw)
            yield Record(file.name, row, _fields(message))
        except (MessageError, RecursionError, InputError, ValueError):
            yield Fault(file.name, row, "it is not a readable email")


def _fields(message: Message) -> dict[str, str]:
    headers = {name.lower(): _as_text(value.encode("ascii", "surrogateescape")) for name, value in message.raw_items()}
    senders, recipients, copied = (_people(headers.get(name, "")) for name in ("from", "to", "cc"))
    whole, unquoted = _body(message)
    sent = parsedate_tz(headers.get("date", ""))
    return {
        "id": headers.get("message-id", "").strip().strip("<>"),
        "date": "{:04}-{:02}-{:02}".format(*sent[:3]) if sent else headers.get("date", ""),
        "from": "; ".join(senders.values()),
        "to": "; ".join(recipients.values()),
        "subject": _decode_words(headers.get("subject", "")),
        "text": unquoted,
        "address": "; ".join(senders),
        "cc": "; ".join(copied.values()),
        ORIGINAL_TEXT: "" if unquoted == whole else whole,
    }


def _people(header: str) -> dict[str, str]:
    """Each address with its owner's name, or with itself."""
    people = {address.lower(): _decode_words(name) or address for name, address in getaddresses([header]) if address}
    return people if "@" in header and people else {"": _decode_words(header)}


def _decode_words(header: str) -> str:
    """Decode a header's encoded words. The parser is slow, so a header without any goes round it."""
    decoded = policy.default.header_factory("subject", header) if "=?" in header else header
    return " ".join(decoded.split())


def _as_text(content: bytes, charset: str | None = None) -> str:
    with suppress(LookupError, UnicodeError):
        # Mail that claims Latin-1 is nearly always Windows-1252.
        return content.decode("cp1252" if charset in ("iso-8859-1", "latin1") else charset or "utf-8")
    return decode("", content).text


def _body(message: Message) -> tuple[str, str]:
    """The whole text, and the sender's own part of it."""
    for kind in ("text/plain", "text/html"):
        for part in _inline_parts(message):
            if part.get_content_type() == kind and isinstance(content := part.get_payload(decode=True), bytes):
                text = _as_text(content, part.get_content_charset()).replace("\r\n", "\n").strip()
                if text and kind == "text/html":
                    return html_text(text), _without_quotations(html_text(text, _is_quoted))
                if text:
                    return text, _without_quotations(text)
    return "", ""


def _inline_parts(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in part.get_payload():
            if isinstance(inner, Message):
                yield from _inline_parts(inner)
    elif part.get_content_disposition() != "attachment":
        yield part


def _is_quoted(element: Element) -> bool:
    return element.tag == "blockquote" or bool(
        re.search(r"gmail_quote|moz-cite|yahoo_quoted", element.get("class", ""))
    )


def _without_quotations(text: str) -> str:
    unquoted = _QUOTATION.sub("\n", _REST_IS_QUOTED.split(text, 1)[0])
    return re.sub(r"\n{3,}", "\n\n", _WROTE.split(unquoted, 1)[0]).strip()
