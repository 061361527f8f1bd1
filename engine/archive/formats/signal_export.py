"""A chat's folder from signal-export, which holds the same messages as JSON, as Markdown and as a page."""

import json
import posixpath
import re
from collections.abc import Iterator

from engine.archive.formats.contract import Found, OpenedFile, Reader, Withdrawn
from engine.archive.formats.documents import Document
from engine.archive.table import Fault, Record

# Best first: only the JSON keeps quotations and reactions apart from the sender's words.
_COPIES = ["data.json", "chat.md", "index.html"]
_STARTS = {
    "data.json": re.compile(r'\s*\{"date": ?"[^"]*", ?"sender": ?".*", ?"body":'),
    "chat.md": re.compile(r"\s*\[\d{4}-\d\d-\d\d,? \d\d:\d\d"),
}


class SignalExportReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        start = _STARTS.get(posixpath.basename(file.name))
        return bool(start and start.match(file.text[:1000]))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        folder, name = posixpath.split(file.name)
        if name == "chat.md":
            yield Document(file.name, file.text)
        else:
            yield from _messages(file, chat=posixpath.basename(folder))
        for copy in _COPIES[_COPIES.index(name) + 1 :]:
            yield Withdrawn(posixpath.join(folder, copy), "it is another copy of the same chat")


def _messages(file: OpenedFile, chat: str) -> Iterator[Record | Fault]:
    for row, line in enumerate(file.text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            message = json.loads(line)
            date, sender, body = (str(message[key] or "") for key in ("date", "sender", "body"))
        except (ValueError, TypeError, KeyError, RecursionError):
            yield Fault(file.name, row, "it is not a readable message")
            continue
        # The body of a call is the program's own notice.
        text = "" if message.get("call") or message.get("deleted") else body
        yield Record(file.name, row, {"date": date, "from": sender, "text": text, "chat": chat})
