"""The most that is read (docs/input.md). Each is far above what an archive needs, and stops a runaway file."""

UPLOAD_BYTES = 1024**3
UNPACKED_BYTES = 16 * 1024**3
# Prose packs to about a quarter. Beyond PACKING_ALLOWANCE bytes, a higher ratio than this is no archive.
PACKING_RATIO = 100
PACKING_ALLOWANCE = 256 * 1024**2
NESTED_PACKINGS = 4
JSON_DEPTH = 64
SHEET_CELLS = 100_000_000
# Beyond EMPTY_ALLOWANCE cells, at least one in CELLS_PER_VALUE must hold something.
CELLS_PER_VALUE = 100
EMPTY_ALLOWANCE = 8 * 1024**2
MESSAGE_CHARACTERS = 10_000_000


def most_unpacked(packed_bytes: int) -> int:
    return min(UNPACKED_BYTES, max(PACKING_ALLOWANCE, PACKING_RATIO * packed_bytes))


def most_cells(filled: int) -> int:
    return max(EMPTY_ALLOWANCE, CELLS_PER_VALUE * filled)
