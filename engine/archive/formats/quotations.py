"""Tell a sender's own words from the mail that they quote. It goes line by line, so that no line can stall it."""

import re

# No header, banner or attribution is longer, and the patterns see no more of a line than this.
_LONGEST = 300
_BANNER = re.compile(
    r"-{2,} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d'origine|mensaje original)", re.IGNORECASE
)
_FROM = re.compile(r"\*?(?:From|Von|De|Da|Van|От) ?:", re.IGNORECASE)
_SENT = re.compile(
    r"\*?(?:Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Отправлено) ?:", re.IGNORECASE
)
_NOTES_TIME = re.compile(r"\b\d\d?[/.]\d\d?[/.]\d{2,4} \d\d?:\d\d(?::\d\d)?(?: [AP]M)?(?: [A-Z]{2,4})?(?:$|\t|  )")
_NOTES_HEADERS = (re.compile(r"(?:^|\s)(?:To|An):"), re.compile(r"(?:^|\s)(?:Subject|Thema):"))
_NOTES_LINES = 15
_ATTRIBUTION = re.compile(r"\d|@|wrote|écrit|schrieb")
_ATTRIBUTION_START = re.compile(r"(?:On|Le|Am|El|Il|Op) \D*\d")


def without_quotations(text: str) -> str:
    """Drop the lines that start with ">", and all that follows a reply's header, a forward or a signature."""
    lines = text.split("\n")
    starts = [line.strip()[:_LONGEST] for line in lines]
    quoted_from = (_quoted_from(lines, starts, n) for n in range(len(lines)))
    end = next((line for line in quoted_from if line is not None), len(lines))
    own: list[str] = []
    for n in range(end):
        if not starts[n].startswith(">"):
            own.append(lines[n])
        elif not n or not starts[n - 1].startswith(">"):
            _drop_attribution(own)
            own.append("")
    # An attribution that is left has its quotation below it, unmarked.
    end = next((n for n in range(len(own)) if _says_wrote(own[n : n + 2])), len(own))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(own[:end])).strip()


def _quoted_from(lines: list[str], starts: list[str], n: int) -> int | None:
    """The line from which all is quoted, if line n shows it."""
    line = starts[n]
    if lines[n] == "-- " or line.lower().startswith("begin forwarded message:"):
        return n
    if _BANNER.match(line) and ("Forwarded by" in line or any(end.endswith("--") for end in starts[n : n + 2])):
        return n
    if _FROM.match(line):
        for following in starts[n + 1 : n + 5]:
            if _SENT.match(following):
                return next((m for m in (n - 1, n - 2) if m >= 0 and starts[m].startswith("_" * 10)), n)
            if not following:
                break
    return None if line.startswith(">") else _notes_header(starts, n)


def _notes_header(starts: list[str], n: int) -> int | None:
    """Lotus Notes heads a quotation with its writer, a time, and then To: and Subject:, in one column or two."""
    time = _NOTES_TIME.search(starts[n])
    if not time:
        return None
    near = starts[max(0, n - 2) : n + _NOTES_LINES]
    if not all(any(map(header.search, near)) for header in _NOTES_HEADERS):
        return None
    if time.start():  # the writer is on this line
        return n
    first = n - 2 if n >= 2 and starts[n - 1].startswith("Sent by:") else n - 1
    return first if first >= 0 and len(starts[first].split("To:")[0].strip()) < 80 else n


def _drop_attribution(own: list[str]) -> None:
    """Take "On Monday, X wrote:" off the end, in any language, and perhaps wrapped."""
    last = next((n for n in range(len(own) - 1, max(-1, len(own) - 5), -1) if own[n].strip()), None)
    if last is not None and own[last].rstrip().endswith(":") and _ATTRIBUTION.search(own[last]):
        wrapped = last and _ATTRIBUTION_START.match(own[last - 1]) and not _ATTRIBUTION_START.match(own[last])
        del own[last - 1 if wrapped else last :]


def _says_wrote(lines: list[str]) -> bool:
    opens = lines[0].startswith("On ") and _ATTRIBUTION_START.match(lines[0])
    return bool(opens) and any(line.rstrip().endswith("wrote:") for line in lines)
