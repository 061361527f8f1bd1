"""The records of JSON files. Files that are alike make one table, since an export may have thousands."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from engine.archive.columns import with_joined_date
from engine.archive.formats.contract import Listing
from engine.archive.formats.mail import with_mail_read
from engine.archive.headings import is_usual, names_of, suggests_date
from engine.archive.table import Table, table_from_records
from engine.archive.wording import first_and_more


def tables_of(found: Sequence[Table | Listing]) -> list[Table]:
    """Join the listings whose fields could play the same roles, at the place of the first. Tables stay as they are."""
    groups: dict[object, Any] = {}
    for place, one in enumerate(found):
        if isinstance(one, Table):
            groups[place] = one
        else:
            groups.setdefault(_kind(one), []).append(one)
    tables = (one if isinstance(one, Table) else _joined(one) for one in groups.values())
    return [with_mail_read(with_joined_date(table)) for table in tables]


def _kind(listing: Listing) -> frozenset[str]:
    keys = {key for record in listing.records for key in record.fields}
    telling = frozenset(filter(_is_telling, keys))
    return telling if len(telling) >= 2 else frozenset(keys)


@lru_cache(maxsize=4096)
def _is_telling(key: str) -> bool:
    return suggests_date(key) or any(map(is_usual, names_of(key)))


def _joined(group: list[Listing]) -> Table:
    name = first_and_more([listing.name for listing in group])
    table = table_from_records(name, [record for listing in group for record in listing.records])
    return replace(table, faults=[fault for listing in group for fault in listing.faults], remarks=group[0].remarks)
