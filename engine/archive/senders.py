"""One name for one sender."""

import pandas as pd

from engine.errors import InputError
from engine.settings import Pairs


def unify_spellings(names: pd.Series) -> pd.Series:
    """Give names that differ only in case or spacing the commonest of their spellings."""
    spellings = names.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    chosen: dict[str, str] = {}
    return names.map(
        {name: chosen.setdefault(spelling_key(name), " ".join(name.split())) for name in spellings}
    ).astype("str")


def merge_senders(names: pd.Series, merges: Pairs) -> pd.Series:
    """Rename senders by pairs of an old name and a new one."""
    known = {spelling_key(name): name for name in names.unique()}
    if unknown := [old for old, _ in merges if spelling_key(old) not in known]:
        raise InputError(f"No message is from “{unknown[0]}”. Name a sender to merge as the archive spells it.")
    targets = {spelling_key(old): known.get(spelling_key(new), new.strip()) for old, new in merges}

    def final(name: str) -> str:
        for _ in merges:  # A into B, and B into C
            name = targets.get(spelling_key(name), name)
        return name

    return names.map({name: final(name) for name in known.values()}).astype("str")


def spelling_key(name: str) -> str:
    return "".join(name.casefold().split())


def parties_in(cell: str) -> list[str]:
    """List the senders, or the recipients, of a message that may have several."""
    return list(dict.fromkeys(filter(None, map(str.strip, cell.split(";")))))
