"""Read JSON, JSON Lines and Parquet, however their records are wrapped or nested."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from engine.archive import limits
from engine.archive.dates.forms import looks_like_date
from engine.archive.formats.contract import Found, Listing, OpenedFile, Reader
from engine.archive.formats.grid import table_from_rows
from engine.archive.formats.messaging import inner_values, mended, name_slack_users
from engine.archive.headings import is_clerical, is_usual, suggests_date
from engine.archive.table import Fault, Record, Table, require_filled, table_from_records
from engine.errors import InputError, LimitError, Remark

Fields = dict[str, str]
# Numbers stay as they were written, so that a long id keeps its digits.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_VALUE_START = re.compile(r"[^\s,\ufeff]")
_SAMPLE_RECORDS = 50


class JsonReader(Reader):
    def __init__(self) -> None:
        self._listings: list[Listing] = []

    def claims(self, file: OpenedFile) -> bool:
        return file.suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(file.text[:1000]))

    def read(self, file: OpenedFile) -> Iterator[Found]:
        found = _read_json(file.name, file.text)
        if isinstance(found, Listing):
            self._listings.append(found)
        yield found

    def finish(self) -> Iterator[Found]:
        yield from name_slack_users(self._listings)


class ParquetReader(Reader):
    def claims(self, file: OpenedFile) -> bool:
        return file.head.startswith(b"PAR1")

    def read(self, file: OpenedFile) -> Iterator[Found]:
        try:
            with pq.ParquetFile(pa.BufferReader(file.content)) as stored:
                rows = (row for batch in stored.iter_batches() for row in batch.to_pylist())
                records = [Record(file.name, number, _flatten(row)) for number, row in enumerate(rows, 1)]
        except (pa.ArrowException, OSError, ValueError, OverflowError):
            problem = "is a damaged or incomplete Parquet file"
            raise InputError.about(file.name, problem, "Copy or save it again.") from None
        yield table_from_records(file.name, records)


def _read_json(name: str, text: str) -> Table | Listing:
    try:
        values, faults = _parse(name, text)
        if len(values) == 1 and not faults:
            return _unwrap(name, *values.values())
        _require_shallow(list(values.values())[:_SAMPLE_RECORDS], 0)
        faults += [Fault(name, row, "it is not a record") for row, v in values.items() if not isinstance(v, dict)]
        records = [Record(name, row, _flatten(value)) for row, value in values.items() if isinstance(value, dict)]
    except RecursionError:
        raise LimitError(f"{name} is nested more than {limits.JSON_DEPTH} deep. Give a list of records.") from None
    return Listing(name, records, faults)


def _parse(name: str, text: str) -> tuple[dict[int, Any], list[Fault]]:
    """The file's values by the line on which each starts. In JSON Lines, a bad line costs only itself."""
    values: dict[int, Any] = {}
    try:
        line = 1
        start = 0
        end = 0
        while following := _VALUE_START.search(text, end):
            line += text.count("\n", start, following.start())
            start = following.start()
            value, end = _DECODER.raw_decode(text, start)
            last_row = next(reversed(values), 0)
            values[max(line, last_row + 1)] = value  # several may share a line
        return values, []
    except json.JSONDecodeError as error:
        refusal = InputError.about(
            name, f"is not valid JSON: see line {error.lineno}, column {error.colno}", "Mend it, or export it again."
        )
    values = {}
    faults = []
    for row, written in enumerate(text.split("\n"), 1):
        if record := written.strip().rstrip(","):
            try:
                values[row] = _DECODER.decode(record)
            except json.JSONDecodeError:
                faults.append(Fault(name, row, "it is not valid JSON"))
    if sum(isinstance(value, dict) for value in values.values()) < max(1, len(faults)):
        raise refusal
    return values, faults


def _require_shallow(value: Any, depth: int) -> None:
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    for inner in inner_values(value):
        _require_shallow(inner, depth + 1)


def _unwrap(name: str, value: Any) -> Table | Listing:
    _require_shallow(value, 0)
    value = mended(name, value)
    if rows := _as_rows(value):
        cells = {number: [_flatten(cell).get("", "") for cell in row] for number, row in enumerate(rows, 1)}
        return table_from_rows(name, cells)
    lists: dict[str, list[tuple[dict[str, Any], Fields]]] = defaultdict(list)
    for path, record, inherited in _listed_records(value, "", {}):
        lists[path].append((record, inherited))
    if not lists:
        return Listing(name, [Record(name, 1, _flatten(value))] if isinstance(value, dict) and value else [])

    sizes = {path: sum(_size(record) for record, _ in found) for path, found in lists.items()}
    dated = [path for path, found in lists.items() if any(_is_dated(record) for record, _ in found[:_SAMPLE_RECORDS])]
    if not dated and isinstance(value, dict) and _is_dated(value):
        return Listing(name, [Record(name, 1, _flatten(value))])
    path = max(dated or lists, key=sizes.__getitem__)
    # A writer's record may have a date of its own, and hold the letters.
    inner_lists = [inner for inner in dated if inner.startswith(path) and 2 * sizes[inner] > sizes[path]]
    path = max([path, *inner_lists], key=len)
    own = sum(len(record) for record, _ in lists[path])
    inherited_most = max(len(outer) for _, outer in lists[path])
    require_filled(name, len(lists[path]), inherited_most, own)
    records = [Record(name, row, _with_context(_flatten(r), outer)) for row, (r, outer) in enumerate(lists[path], 1)]
    taken = Remark(f"{name}: the messages were taken from “{path.strip('.') or 'the outer list'}”.", kind="guess")
    return Listing(name, records, remarks=[taken] if len(lists) > 1 else [])


def _size(value: Any) -> int:
    """The characters of its values."""
    return len(value) if isinstance(value, str) else sum(map(_size, inner_values(value)))


def _as_rows(value: Any) -> list[list[Any]] | None:
    """A header and rows, if the value is a table laid out by row or by column."""
    if isinstance(value, list):
        return value if value and all(isinstance(row, list) for row in value) else None
    if not isinstance(value, dict):
        return None
    rows = _as_rows(value.get("data") or value.get("rows"))
    if rows and isinstance(value.get("columns"), list):
        return [value["columns"], *rows]
    columns = [list(column.values()) if isinstance(column, dict) else column for column in value.values()]
    if sum(map(is_usual, value)) < 2 or not all(isinstance(column, list) for column in columns):
        return None
    if len({tuple(column) if isinstance(column, dict) else len(column) for column in value.values()}) > 1:
        return None
    return [list(value), *map(list, zip(*columns, strict=True))]


def _listed_records(value: Any, path: str, outer: Fields) -> Iterator[tuple[str, dict[str, Any], Fields]]:
    """Every record of every list, with the list's path and the fields of the records around it."""
    if isinstance(value, list):
        records = [(inner, outer) for inner in value]
    elif isinstance(value, dict) and _is_keyed_list(value):
        groups = {key: inner if isinstance(inner, list) else [inner] for key, inner in value.items()}
        records = [(inner, outer | {"key": key}) for key, group in groups.items() for inner in group]
    else:
        for key, inner in value.items() if isinstance(value, dict) else ():
            yield from _listed_records(inner, f"{path}{key}.", outer)
        return
    for record, context in records:
        if isinstance(record, dict):
            yield path, record, context
            if lists := {key: inner for key, inner in record.items() if isinstance(inner, list | dict)}:
                around = context | _flatten(record, lists=False)
                for key, inner in lists.items():
                    yield from _listed_records(inner, f"{path}{key}.", around)


def _is_keyed_list(value: dict[str, Any]) -> bool:
    """Records under their ids, or lists of them under their senders: all alike, and dated."""
    firsts = [inner[0] if isinstance(inner, list) and inner else inner for inner in value.values()]
    if len(firsts) < 2 or not all(isinstance(first, dict) for first in firsts):
        return False
    return _is_dated(firsts[0]) and all(len(first.keys() & firsts[0].keys()) >= 2 for first in firsts)


def _is_dated(record: dict[str, Any]) -> bool:
    fields = {key: value for key, value in _flatten(record, lists=False).items() if not is_clerical(key)}
    return any(suggests_date(key) or (len(value) > 4 and looks_like_date(value)) for key, value in fields.items())


def _with_context(fields: Fields, outer: Fields) -> Fields:
    # The date of a box or a file is not its letters' date.
    return fields | {f"{key} of group" if key in fields or suggests_date(key) else key: v for key, v in outer.items()}


def _flatten(value: Any, path: str = "", *, lists: bool = True) -> Fields:
    """Nested keys are joined with dots, and a list's values are joined into one."""
    if isinstance(value, dict):
        inner = (_flatten(child, f"{path}.{key}" if path else str(key), lists=lists) for key, child in value.items())
        return {key: text for fields in inner for key, text in fields.items()}
    if isinstance(value, list | tuple):
        gathered = defaultdict(list)
        for child in value if lists else ():
            for key, text in _flatten(child, path).items():
                gathered[key].append(text)
        return {key: ("\n" if any(map(_is_prose, texts)) else "; ").join(texts) for key, texts in gathered.items()}
    return {} if value is None else {path: _as_text(value)}


def _is_prose(text: str) -> bool:
    return len(text) > 60 or text.endswith((".", "!", "?"))


def _as_text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return str(value).lower() if isinstance(value, bool) else str(value)
