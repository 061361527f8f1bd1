"""Turn an archive back into a table, so that its columns can be chosen again without its files."""

from engine.archive.dates.days import with_dates
from engine.archive.formats.sorting import ParsedFiles
from engine.archive.headings import ROLES
from engine.archive.messages import Archive
from engine.archive.table import Fault, Table, distinct_headings
from engine.errors import InputError, Remark

_KEPT_IDS = "message id"


def as_parsed(archive: Archive) -> ParsedFiles:
    """Every column keeps its role until another is chosen, and every message its id, file and row."""
    if archive.counts is not None:
        raise InputError(f"{archive.name} came already counted, so it has no columns to choose from.")
    messages = with_dates(archive.messages)
    used = [role for role in ROLES if role in archive.columns or (messages[role] != "").any()]
    names = {role: archive.columns.get(role, _KEPT_IDS if role == "id" else role) for role in used}
    # One column may play two roles, and another file may have had a column of the same name.
    own = list(dict.fromkeys(names.values()))
    headings = distinct_headings([*own, *archive.metadata.columns])
    cells = archive.metadata.set_axis(headings[len(own) :], axis=1)
    cells = cells.assign(**{names[role]: messages[role] for role in reversed(used)})[headings]
    table = Table(archive.name, cells.set_axis(messages["row"].tolist()), roles=names, files=messages["file"].tolist())
    faults = [Fault(row.file, row.row, row.reason, row.id) for row in archive.left_out.itertuples()]
    remarks = []
    if faults:
        remarks.append(
            Remark(f"What the run had left out ({len(faults):,}) was not saved. Only its files can bring that back.")
        )
    return ParsedFiles(archive.name, [table], faults, remarks, archive.checksums, {archive.name}, parts=archive.parts)
