"""Split a chat that was saved as text: WhatsApp's export, or Signal's by signal-export or sigtop."""

import re
from itertools import pairwise

from engine.archive.formats.documents import Document, Entries

_STAMP = re.compile(
    r"(?P<bracket>\[)?(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?[,،]? (?:[^\W\d]{1,4}\.? ?)?"
    r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\d\]:–-]{1,14}?)?(?(bracket)\]:? | [-–] )"
)
_SENDER = re.compile(r"(?P<name>[^:\"“]{1,80}):(?: |$|(?=\W))")
# No-break spaces, and marks of direction.
_PLAIN_SPACING: dict[int, str | None] = {0xA0: " "}
_PLAIN_SPACING |= dict.fromkeys(map(ord, "\u200e\u200f\u061c\u202a\u202b\u202c\u2068\u2069\ufeff"))
# What the app writes in place of a picture or a deleted message, and after an edited one.
_PLACEHOLDER = re.compile(
    r"<[^<>\n]{1,100}>$|^(?:image|video|audio|sticker|GIF|document) omitted$|^\S{1,80} \(file attached\)$"
    r"|^(?:This message was deleted|You deleted this message)\.?$|^Messages and calls are end-to-end encrypted.*"
)
# In any language, an iPhone puts this mark between a name and words that are the app's own.
_NOTICE = re.compile(r"\u200e?\[[^\]\u200f]*\]\s[^:]*: \u200e")
_SIGTOP_HEADER = re.compile(r"(From|Type|Sent|Received|Attachment|Reaction|Edited): (.*)")


def split_stamped_chat(document: Document, lines: list[str]) -> Entries | None:
    head = [line.translate(_PLAIN_SPACING) for line in lines[:12] if line.strip()]
    if not any(map(_STAMP.match, head[:3])):
        return None
    messages: list[tuple[str, list[str]]] = []
    notices = 0
    for marked in lines:
        line = marked.translate(_PLAIN_SPACING)
        if stamp := _STAMP.match(line):
            messages.append((stamp["date"], ["" if _NOTICE.match(marked) else line[stamp.end() :]]))
            notices += bool(_NOTICE.match(marked))
        elif messages:
            messages[-1][1].append(line)
    dates = _with_centuries([date for date, _ in messages])
    entries = Entries("chat messages")
    for date, (_, (first, *later)) in zip(dates, messages, strict=True):
        # A line without a sender is the app's own notice, and so has no text.
        sender = _SENDER.match(first)
        text = "\n".join([_PLACEHOLDER.sub("", first[sender.end() :].strip()), *later]) if sender else ""
        entries.fields.append({"date": date, "from": sender["name"].lstrip("~ \u202f") if sender else "", "text": text})
    spoken = sum(bool(fields["from"]) for fields in entries.fields)
    return entries if spoken + notices >= len(messages) / 3 else None


def _with_centuries(dates: list[str]) -> list[str]:
    """These apps are of this century. A short year comes last, unless only year-first puts the chat in order."""
    parts = [re.findall(r"\d+", date) for date in dates]
    if any(len(part) > 2 for three in parts for part in three):
        return dates

    def in_order(*places: int) -> bool:
        days = [[int(three[place]) for place in places] for three in parts]
        return days == sorted(days) and all(month <= 12 for _, month, _ in days)

    if in_order(0, 1, 2) and not in_order(2, 1, 0) and not in_order(2, 0, 1):
        return [f"20{year:0>2}-{month}-{day}" for year, month, day in parts]
    return [f"{first}/{second}/20{year:0>2}" for first, second, year in parts]


def split_sigtop(document: Document, lines: list[str]) -> Entries | None:
    if not any(line in ("Type: incoming", "Type: outgoing") for line in lines[:12]):
        return None
    starts = [n for n in range(len(lines) - 1) if lines[n].startswith("From: ") and lines[n + 1].startswith("Type: ")]
    entries = Entries("chat messages")
    for start, end in pairwise([*starts, len(lines)]):
        body = next((n for n in range(start, end) if not _SIGTOP_HEADER.match(lines[n])), end)
        headers = dict(line.split(": ", 1) for line in lines[start:body])
        text = "\n".join(line for line in lines[body:end] if not line.startswith(">"))
        entries.fields.append({"date": headers.get("Sent", ""), "from": headers["From"].split(" (+")[0], "text": text})
    return entries
