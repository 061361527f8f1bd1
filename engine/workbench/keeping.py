"""Keep a timeline's rows from one click to the next. A century by days has a hundred thousand of them."""

from collections.abc import Callable, Hashable
from functools import wraps
from itertools import product
from typing import TYPE_CHECKING, Any, TypeVar

from engine.workbench.notebook.notebook import Notebook

if TYPE_CHECKING:
    from engine.workbench.bench import Workbench

Bench = TypeVar("Bench", bound="Workbench")
Rows = TypeVar("Rows")
# All that a reader can write which shows in those rows.
_KINDS = ("interval", "story", "episode", "storyline")
_FIELDS = ("name", "note", "hidden", "joins", "storyline")


def shelf_for(notebook: Notebook, narrowing: Hashable | None) -> dict[str, Any]:
    """Give the rows that were made under the same notes. A run keeps those of its whole and of its latest part."""
    results = notebook.results
    written = [notebook.values(kind, field) for kind, field in product(_KINDS, _FIELDS)]
    state = (written, list(notebook.tags.notes), results.run.has("trust"), narrowing)
    shelves: dict[bool, tuple[object, dict[str, Any]]] = results.remembered("shelves", dict)
    earlier, shelf = shelves.get(narrowing is None, (None, {}))
    if earlier != state:
        shelf = {}
        shelves[narrowing is None] = state, shelf
    return shelf


def kept(make: Callable[[Bench], Rows]) -> Callable[[Bench], Rows]:
    """Keep what a function makes of a workbench on its shelf. Other pages share it, so do not change it."""

    @wraps(make)
    def from_shelf(bench: Bench) -> Rows:
        if make.__name__ not in bench.shelf:
            bench.shelf.setdefault(make.__name__, make(bench))  # another thread may have been quicker
        return bench.shelf[make.__name__]

    return from_shelf
