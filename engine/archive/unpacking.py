"""Find the files in paths, folders, zips and gzips. Nothing is unpacked to disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from engine.archive import limits
from engine.archive.table import WHOLE_FILE, Fault, well_formed
from engine.errors import InputError, LimitError

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError, RuntimeError)
# A zip that holds one of these is a single document, book or workbook.
_OFFICE_PARTS = {
    "[Content_Types].xml",
    "META-INF/container.xml",
    "word/document.xml",
    "xl/workbook.xml",
    "xl/workbook.bin",
    "content.xml",
}
_SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_PIECE = 16 * 1024**2


class File(NamedTuple):
    """`name` has "/" between folders. `inside` says that it was found in a folder or a zip, and not named itself."""

    name: str
    content: bytes
    inside: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix


def load_paths(paths: Sequence[Path]) -> Iterator[File]:
    """Load each file, and every file under each folder."""
    distinct_names = len({path.resolve().name for path in paths}) == len(paths)
    for path in paths:
        name = well_formed(path.resolve().name if distinct_names else path.as_posix())
        if not path.is_dir():
            yield File(name, load_bytes(path))
            continue
        for found in sorted(path.rglob("*")):
            relative = well_formed(found.relative_to(path).as_posix())
            if found.is_file() and not is_system_file(relative):
                yield File(f"{name}/{relative}", load_bytes(found), inside=True)


def is_system_file(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in _SYSTEM_NAMES for part in parts)


class Unpacker:
    """Opens zips and gzips, within the limits, and notes the parts that it cannot open."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self.faults: list[Fault] = []
        self._packed = self._unpacked = 0

    def unpack(self, files: Iterable[File]) -> Iterator[File]:
        for file in files:
            self._packed += len(file.content)
            yield from self._open(file, 0)

    def _open(self, file: File, depth: int) -> Iterator[File]:
        if not file.content.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            yield file
            return
        if depth >= limits.NESTED_PACKINGS:
            raise LimitError(f"{file.name} is packed more than {depth} deep. Unpack it, and give the folder.")
        try:
            if file.content.startswith(b"PK"):
                yield from self._open_zip(file, depth)
            else:
                yield from self._open(file._replace(content=self._gunzip(file)), depth + 1)
        except InputError:
            raise
        except ZIP_FAULTS:
            if not file.inside:
                raise InputError(f"{file.name} is damaged or incomplete. Copy or save it again.") from None
            self.faults.append(Fault(file.name, WHOLE_FILE, "it is damaged or incomplete"))

    def _gunzip(self, file: File) -> bytes:
        whole = io.BytesIO()
        with gzip.open(io.BytesIO(file.content)) as stream:
            while piece := stream.read(_PIECE):
                self._count(file, len(piece))
                whole.write(piece)
        return whole.getvalue()

    def _open_zip(self, file: File, depth: int) -> Iterator[File]:
        with zipfile.ZipFile(io.BytesIO(file.content)) as packed:
            # Python unpacks no more than a member's declared size.
            self._count(file, sum(member.file_size for member in packed.infolist()))
            if _OFFICE_PARTS & set(packed.namelist()) and file.suffix != ".zip":
                yield file
                return
            for member in packed.infolist():
                inner = _member_name(member)
                if inner.endswith("/") or is_system_file(inner):
                    continue
                if member.flag_bits & 1:
                    raise InputError(f"{file.name} has a password. Unpack it, and give the folder.")
                name = f"{file.name}/{inner}"
                try:
                    content = packed.read(member)
                except ZIP_FAULTS:
                    self.faults.append(Fault(name, WHOLE_FILE, "it is damaged, or packed in an unusual way"))
                    continue
                yield from self._open(File(name, content, inside=True), depth + 1)

    def _count(self, file: File, size: int) -> None:
        self._unpacked += size
        most = min(self._most_bytes, limits.most_unpacked(self._packed))
        if self._unpacked > most:
            raise LimitError(
                f"{file.name} unpacks to more than {most / 1024**2:,.0f} MB, the limit for its size. "
                "If it really is an archive, unpack it and give what is in it."
            )


def _member_name(member: zipfile.ZipInfo) -> str:
    """Macs write UTF-8 names without saying so, and some Windows programs write backslashes."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode("utf-8")
    except UnicodeError:
        return name


def load_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check its name and folder.") from None
