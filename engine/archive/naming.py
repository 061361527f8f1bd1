"""Files are known by their names, so no two may share one."""

import re
from collections.abc import Iterable, Iterator

from engine.archive.unpacking import File

_BEFORE_SUFFIX = re.compile(r"(?=\.[^./]+(?:\.gz)?$)|$")


def distinctly_named(files: Iterable[File], earlier_names: Iterable[str] = ()) -> Iterator[File]:
    """Number a repeated name as a file manager does: letters.csv, then letters (2).csv."""
    taken = set(earlier_names)
    for file in files:
        name = file.name
        number = 1
        while name in taken:
            number += 1
            name = _BEFORE_SUFFIX.sub(f" ({number})", file.name, count=1)
        taken.add(name)
        yield file._replace(name=name)
