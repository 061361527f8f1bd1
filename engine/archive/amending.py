"""The reader's amendments to an archive, and the warnings that call for them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.archive.dates.column import DateColumn
from engine.archive.dates.days import Dated, format_date, last_day, last_days
from engine.archive.dates.doubts import doubtful_dates, first_of, likely_placeholders, why_undated
from engine.archive.mending.applying import WHOLLY_THE_EDITORS, Mended, apply_mends, unmended
from engine.archive.mending.mends import Mend
from engine.archive.messages import CARRIED, DATE_REASON, UNDATED, Archive, cells_of, leave_out, place_of
from engine.archive.senders import merge_senders
from engine.errors import InputError, Remark, Remedy
from engine.settings import Settings

_MOST_WARNINGS = 20


def amend(archive: Archive, settings: Settings, mends: Sequence[Mend] = ()) -> Archive:
    """Apply the settings' corrections, then the mends, and then the period, which so goes by the mended dates."""
    return in_period(apply_mends(corrected(archive, settings), mends).archive, settings)


def remended(archive: Archive, mends: Sequence[Mend], settings: Settings) -> Archive:
    """Give a run's archive other mends than it was made with. The settings' corrections are in it already."""
    mended = in_period(mended_within(archive, mends, settings).archive, settings)
    return replace(mended, remarks=[remark for remark in mended.remarks if remark.kind != "doubt"] + _doubts(mended))


def mended_within(archive: Archive, mends: Sequence[Mend], settings: Settings) -> Mended:
    """Mend an archive afresh, and keep to its part and its period unless that would leave no date to mend."""
    mended, cut = apply_mends(unmended(archive), mends)
    with suppress(InputError):
        if archive.parts:
            outside = archive.left_out[~archive.left_out["id"].isin(archive.messages["id"])]
            outside = outside[outside["reason"] != WHOLLY_THE_EDITORS]
            reasons = outside.drop_duplicates("id").set_index("id")["reason"]
            mended = keep_only(mended, mended.messages["id"].map(reasons).fillna("").astype("str"))
        mended = in_period(mended, settings)
    return Mended(mended, cut)


def corrected(archive: Archive, settings: Settings) -> Archive:
    """Apply the settings' date corrections, placeholders and merged senders."""
    messages = archive.messages.copy()
    metadata = archive.metadata
    remarks = list(archive.remarks)
    unwanted = pd.Series("", messages.index, "str")
    for old, new in settings.date_corrections:
        wrong = given_date(old, archive.order_in())
        chosen = (archive.messages["day"] == wrong.day) & (archive.messages["precision"] == wrong.precision)
        if not chosen.any():
            raise InputError(f"No message of {archive.name} is dated {old}. Write the date like 1958-07-14.")
        if new:
            right = given_date(new, archive.order_in(messages["file"][chosen]))
            messages.loc[chosen, ["day", "precision"]] = list(right)
            remarks.append(Remark(f"The date {old} was corrected to {new}."))
            reasons = cells_of(metadata, DATE_REASON).mask(chosen, f"It was corrected from {old}.")
            metadata = metadata.assign(**{DATE_REASON: reasons})
            if CARRIED in metadata:
                metadata[CARRIED] = metadata[CARRIED].mask(chosen, "")
        else:
            unwanted[chosen] = f"its date, {old}, was left out on request"
    if unit := settings.placeholders:
        firsts = (messages["precision"] == "day") & first_of(messages["day"].to_numpy(), unit)
        messages.loc[firsts, "precision"] = unit
    if settings.merged_senders:
        messages["author"] = merge_senders(messages["author"], settings.merged_senders)
    return keep_only(replace(archive, messages=messages, metadata=metadata, remarks=remarks), unwanted)


def in_period(archive: Archive, settings: Settings) -> Archive:
    """Leave out the messages that are certainly outside the settings' period. Some dated message must remain."""
    _require_a_date(archive)
    messages = archive.messages
    order = archive.order_in()
    undated = messages["precision"] == UNDATED
    reasons = pd.Series("", messages.index, "str")
    if first := settings.first_date:
        reasons[last_days(messages) < given_date(first, order).day] = f"it is from before {first}"
    if last := settings.last_date:
        reasons[~undated & (messages["day"] > last_day(*given_date(last, order)))] = f"it is from after {last}"
    return keep_only(archive, reasons)


def _require_a_date(archive: Archive) -> None:
    if (archive.messages["precision"] == UNDATED).all():
        first = archive.messages.iloc[0]
        why = why_undated(archive.metadata.iloc[0].to_dict())
        raise InputError(
            f"{archive.name} has no message with a date ({place_of(first['file'], first['row'])}: {why}). "
            "A document's date goes in its name, as in 1958-07-14.txt, and so does a diary's first year.",
            Remedy("Either can also be set on the Archive page, under Doubts and mends", "mends"),
            Remedy("Or check the column of dates", "date_column"),
        )


def keep_only(archive: Archive, reasons: pd.Series) -> Archive:
    """The archive without the messages that have a reason to be left out."""
    kept = reasons == ""
    if kept.all():
        return archive
    if (archive.messages["precision"][kept] == UNDATED).all():
        raise InputError(f"No dated message of {archive.name} is left ({reasons[~kept].iloc[0]}). Widen the choice.")
    return replace(
        archive,
        messages=archive.messages[kept].reset_index(drop=True),
        metadata=archive.metadata[kept].reset_index(drop=True),
        left_out=pd.concat([archive.left_out, leave_out(archive.messages[~kept], reasons[~kept])], ignore_index=True),
        counts=None if archive.counts is None else archive.counts[kept.to_numpy()],
    )


def given_date(written: str, day_first: bool | None = None) -> Dated:
    """Parse one date that the user typed. `day_first` is the file's order, for a date that can be read either way."""
    written = written.strip()
    column = DateColumn([written])
    try:
        return (column.unambiguous() or column.read(day_first=day_first, century=None))[written]
    except (KeyError, InputError):
        raise InputError(
            f"“{written}” cannot be read as one date. Write it like 1958-07-14, 1958-07 or 1958."
        ) from None


def with_warnings(archive: Archive) -> Archive:
    """Add remarks on missing and doubtful dates, on mends that do not apply, and on duplicates."""
    return replace(archive, remarks=archive.remarks + _doubts(archive) + count_duplicates(archive.messages))


def _doubts(archive: Archive) -> list[Remark]:
    remarks = count_undated(archive) + date_warnings(archive.messages)
    if archive.mending:
        for mend in archive.mending.mends:
            if why := archive.mending.unapplied.get(mend.id):
                what = f"{mend.description}, on {mend.message.id} (“{mend.message.opening}”)"
                remarks.append(Remark(f"A mend does not apply, since {why}: {what}.", kind="doubt"))
    return remarks


def count_undated(archive: Archive) -> list[Remark]:
    places = np.flatnonzero(archive.messages["precision"] == UNDATED)
    if not len(places):
        return []
    first = archive.messages.iloc[places[0]]
    why = why_undated(archive.metadata.iloc[places[0]].to_dict())
    counted = f"Messages with no date: {len(places):,}, the first at {place_of(first['file'], first['row'])} ({why})."
    return [Remark(f"{counted} They are kept off the timeline, and can be searched, read and cited.", kind="doubt")]


def date_warnings(messages: pd.DataFrame) -> list[Remark]:
    warnings = []
    if placeholders := likely_placeholders(messages):
        unit, count = placeholders
        day = "1 January" if unit == "year" else "the first of a month"
        cause = f"{count:,} messages are dated {day}, which may be a placeholder where only the {unit} is known."
        warnings.append(Remark(cause, Remedy("They can be read that way", "placeholders", unit), kind="doubt"))
    doubts = doubtful_dates(messages)
    for doubt in doubts[:_MOST_WARNINGS]:
        first = messages.iloc[doubt.place]
        where = place_of(first["file"], first["row"])
        if doubt.messages > 1:
            where += f", and {doubt.messages - 1:,} more"
        remedy = Remedy("It can be corrected or left out", "date_corrections")
        warnings.append(Remark(f"{where}: the date {doubt.date} {doubt.why}.", remedy, kind="doubt"))
    if len(doubts) > _MOST_WARNINGS:
        warnings.append(Remark(f"Other doubtful dates: {len(doubts) - _MOST_WARNINGS:,}.", kind="doubt"))
    return warnings


def count_duplicates(messages: pd.DataFrame) -> list[Remark]:
    # Only texts with the same hash can be equal, which spares copying most of them.
    hashes = np.fromiter(map(hash, messages["text"]), np.int64, len(messages))
    alike = messages[messages[["day", "precision", "author"]].assign(text=hashes).duplicated(keep=False)]
    repeats = alike[alike.duplicated(["day", "precision", "author", "text"])]
    if repeats.empty:
        return []
    first = repeats.iloc[0]
    written = format_date(first["day"], first["precision"]) or "n.d."
    where = f"{place_of(first['file'], first['row'])}, dated {written}"
    counted = f"Exact duplicates (same date, sender and text): {len(repeats):,}, the first at {where}."
    return [Remark(f"{counted} They are kept, and copies of one text count once towards an event.")]
