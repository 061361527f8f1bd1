"""What stands beside a message and is not its writer's: the editor's notes, and how it was dated."""

from markupsafe import Markup

from dashboard.markup import joined, tag
from engine.archive import DATE_REASON, DATELINE, EDITORS_NOTES, MENDED
from engine.runs.schema import METADATA_PREFIX, Message
from engine.workbench.exports.citations import cited_date


def cell(message: Message, column: str) -> str:
    return message.metadata.get(METADATA_PREFIX + column, "")


def heading(message: Message) -> str:
    return cell(message, "printed heading") or cell(message, "heading") or message.subject


def date_of(message: Message) -> str:
    return cited_date(vars(message) | message.metadata)


def date_and_parties(message: Message) -> str:
    parties = [message.author and f"from {message.author}", message.recipient and f"to {message.recipient}"]
    return ", ".join(filter(None, [date_of(message), " ".join(filter(None, parties))]))


def dating(message: Message) -> Markup | None:
    """The source's words for the date, and how the date was reached from them."""
    dateline = cell(message, DATELINE)
    said = joined(" ", [dateline and f"The source has “{dateline}”.", cell(message, DATE_REASON)])
    return tag("p", said, css="faint", dir="auto") if said else None


def warning(text: object) -> Markup | None:
    return tag("p", text, css="notice warning", dir="auto") if text else None


def editors_notes(message: Message) -> Markup | None:
    notes = [tag("p", line, dir="auto") for line in cell(message, EDITORS_NOTES).split("\n") if line.strip()]
    return tag("aside", tag("h3", "The editor's notes"), *notes, css="editors") if notes else None


def mended(message: Message) -> Markup | None:
    done = cell(message, MENDED).replace("\n", " ")
    return tag("p", f"Mended: {done}", css="faint", dir="auto") if done else None
