"""The reader's amendments to an archive, and the warnings that call for them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import Dated, format_date, last_day
from engine.archive.dates.doubts import doubtful_dates, first_of, likely_placeholders
from engine.archive.messages import Archive, leave_out, place_of
from engine.archive.senders import merge_senders
from engine.errors import InputError, Remark, Remedy
from engine.settings import Settings


def amend(archive: Archive, settings: Settings) -> Archive:
    """Apply the settings' date corrections, placeholders, period and merged senders."""
    messages = archive.messages.copy()
    reasons = pd.Series("", messages.index, "str")
    remarks = list(archive.remarks)
    for old, new in settings.date_corrections:
        wrong = given_date(old)
        chosen = (archive.messages["day"] == wrong.day) & (archive.messages["precision"] == wrong.precision)
        if not chosen.any():
            raise InputError(f"No message of {archive.name} is dated {old}. Write the date like 1958-07-14.")
        if new:
            messages.loc[chosen, ["day", "precision"]] = list(given_date(new))
            remarks.append(Remark(f"The date {old} was corrected to {new}."))
        else:
            reasons[chosen] = f"its date, {old}, was left out on request"
    if settings.placeholders:
        exact, days = messages["precision"] == "day", messages["day"].to_numpy()
        messages.loc[exact & first_of(days, settings.placeholders), "precision"] = settings.placeholders
        messages.loc[exact & first_of(days, "year"), "precision"] = "year"
    if settings.first_date:
        reasons[messages["day"] < given_date(settings.first_date).day] = f"it is from before {settings.first_date}"
    if settings.last_date:
        reasons[messages["day"] > last_day(*given_date(settings.last_date))] = f"it is from after {settings.last_date}"
    if settings.merged_senders:
        messages["author"] = merge_senders(messages["author"], settings.merged_senders)
    return keep_only(replace(archive, messages=messages, remarks=remarks), reasons)


def keep_only(archive: Archive, reasons: pd.Series) -> Archive:
    """The archive without the messages that have a reason to be left out."""
    kept = reasons == ""
    if kept.all():
        return archive
    if not kept.any():
        raise InputError(f"No message of {archive.name} is left ({reasons.iloc[0]}). Widen the choice.")
    return replace(
        archive,
        messages=archive.messages[kept].reset_index(drop=True),
        metadata=archive.metadata[kept].reset_index(drop=True),
        left_out=pd.concat([archive.left_out, leave_out(archive.messages[~kept], reasons[~kept])], ignore_index=True),
        counts=None if archive.counts is None else archive.counts[kept.to_numpy()],
    )


def given_date(written: str) -> Dated:
    """Parse one date that the user typed."""
    try:
        return DateColumn([written.strip()]).read(day_first=None, century=None)[written.strip()]
    except (KeyError, InputError):
        raise InputError(
            f"“{written}” cannot be read as one date. Write it like 1958-07-14, 1958-07 or 1958."
        ) from None


def with_warnings(archive: Archive) -> Archive:
    """Add remarks on doubtful dates and on duplicates."""
    return replace(
        archive, remarks=archive.remarks + date_warnings(archive.messages) + count_duplicates(archive.messages)
    )


def date_warnings(messages: pd.DataFrame) -> list[Remark]:
    warnings = []
    if placeholders := likely_placeholders(messages):
        unit, count = placeholders
        day = "1 January" if unit == "year" else "the first of a month"
        cause = f"{count:,} messages are dated {day}, which may be a placeholder where only the {unit} is known."
        warnings.append(Remark(cause, Remedy("They can be read that way", "placeholders", unit), kind="doubt"))
    for doubt in doubtful_dates(messages):
        first = messages.iloc[doubt.place]
        where = place_of(first["file"], first["row"])
        if doubt.messages > 1:
            where += f", and {doubt.messages - 1:,} more"
        remedy = Remedy("It can be corrected or left out", "date_corrections")
        warnings.append(Remark(f"{where}: the date {doubt.date} {doubt.why}.", remedy, kind="doubt"))
    return warnings


def count_duplicates(messages: pd.DataFrame) -> list[Remark]:
    # Only texts with the same hash can be equal, which spares copying most of them.
    hashes = np.fromiter(map(hash, messages["text"]), np.int64, len(messages))
    alike = messages[messages[["day", "precision", "author"]].assign(text=hashes).duplicated(keep=False)]
    repeats = alike[alike.duplicated(["day", "precision", "author", "text"])]
    if repeats.empty:
        return []
    first = repeats.iloc[0]
    where = f"{place_of(first['file'], first['row'])}, dated {format_date(first['day'], first['precision'])}"
    counted = f"Exact duplicates (same date, sender and text): {len(repeats):,}, the first at {where}."
    return [Remark(f"{counted} They are kept, and copies of one text count once towards an event.")]
