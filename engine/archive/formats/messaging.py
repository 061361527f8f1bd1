"""The JSON that Slack, Telegram and Messenger export, mended so that it reads like any other list of records."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from engine.archive.formats.contract import Listing, Withdrawn

_SLACK_USER = "Slack id"
_SLACK_NOTICE = re.compile(r"(?:channel|group)_|bot_(?:add|remove)|pinned_item|tombstone")
_SLACK_LINK = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_SLACK_MENTION = re.compile(r"@([UW][A-Z0-9]{2,20})\b")
_SLACK_LISTS = re.compile(
    r"(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs|canvases|lists|huddle_transcripts|"
    r"file_conversations|content_flags)\.json"
)


def mended(name: str, value: Any) -> Any:
    """Any other JSON comes back as it is."""
    if isinstance(value, list) and value and all(map(_is_slack_message, value[:20])):
        channel = name.rpartition("/")[0].rpartition("/")[2]
        return [_slack_message(message, channel) for message in value if isinstance(message, dict)]
    if isinstance(value, dict) and "participants" in value and isinstance(value.get("messages"), list):
        return _decoded_again(value)
    for message in _telegram_messages(value):
        message.pop("text_entities", None)
        if isinstance(message["text"], list):
            pieces = (piece.get("text", "") if isinstance(piece, dict) else piece for piece in message["text"])
            message["text"] = "".join(map(str, pieces))
    return value


def name_slack_users(listings: list[Listing]) -> list[Withdrawn]:
    """Name senders and mentions from the export's users.json. Returns the files that only describe the workspace."""
    messages = [record.fields for listing in listings for record in listing.records if _SLACK_USER in record.fields]
    if not messages:
        return []
    described = [listing for listing in listings if _SLACK_LISTS.fullmatch(listing.name.rpartition("/")[2])]
    names = {fields[_SLACK_USER]: fields["sender"] for fields in messages if fields[_SLACK_USER] and fields["sender"]}
    for user in (record.fields for listing in described for record in listing.records):
        if name := user.get("real_name") or user.get("profile.real_name") or user.get("name"):
            names[user.get("id", "?")] = name
    for fields in messages:
        fields["sender"] = names.get(fields[_SLACK_USER]) or fields["sender"] or fields[_SLACK_USER]
        fields["text"] = _SLACK_MENTION.sub(lambda mention: f"@{names.get(mention[1], mention[1])}", fields["text"])
    return [Withdrawn(listing.name, "it describes the Slack workspace") for listing in described]


def _is_slack_message(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") == "message" and "ts" in value


def _slack_message(message: dict[str, Any], channel: str) -> dict[str, str]:
    profile = message.get("user_profile")
    name = profile.get("real_name") if isinstance(profile, dict) else message.get("username")
    text = "" if _SLACK_NOTICE.match(str(message.get("subtype"))) else str(message.get("text") or "")
    return {
        "ts": str(message.get("ts", "")),
        "sender": str(name or ""),
        "text": html.unescape(_SLACK_LINK.sub(lambda link: link[2] or link[1], text)),
        "channel": channel,
        _SLACK_USER: str(message.get("user") or message.get("bot_id") or ""),
    }


def _decoded_again(value: Any) -> Any:
    """Messenger and Instagram write each byte of UTF-8 as if it were a letter."""
    if isinstance(value, dict):
        return {key: _decoded_again(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_decoded_again, value))
    if isinstance(value, str):
        with suppress(UnicodeError):
            return value.encode("latin-1").decode("utf-8")
    return value


def inner_values(value: Any) -> Iterable[Any]:
    """What a JSON object or list holds. Any other value holds nothing."""
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _telegram_messages(value: Any) -> Iterator[dict[str, Any]]:
    """Those of one chat or of a whole account. Their text is in pieces wherever some of it is bold or linked."""
    if isinstance(value, dict) and value.get("type") in ("message", "service") and "text" in value:
        yield value
    else:
        for inner in inner_values(value):
            yield from _telegram_messages(inner)
