"""Small turns of phrase that the readers' reports share, and their lists of words."""

from collections.abc import Iterable, Sequence


def first_and_more(names: Sequence[str]) -> str:
    """Write "a.csv", or "a.csv and 2 more"."""
    return f"{names[0]} and {len(names) - 1:,} more" if len(names) > 1 else names[0]


def quoted_list(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)


def word_set(words: str) -> set[str]:
    """Read a list of words that is written with spaces between them."""
    return set(words.split())
