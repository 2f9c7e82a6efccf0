"""Dump files found on disk and opened as streams of plain bytes."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import threading
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from kgbuild.errors import KgbuildError

STDIN = "-"
_DUMP_NAME = re.compile(
    r"\.(xml(-p\w+)?|ndjson|jsonl)(\.(bz2|gz|xz))?$|\.(zip|7z|tar\.gz)$", re.IGNORECASE
)


def find_dumps(sources: Iterable[str | os.PathLike[str]]) -> list[str]:
    """The dump files that `sources` name; a folder stands for the dumps in it."""
    found: list[str] = []
    for source in (os.fspath(each) for each in sources):
        path = Path(source)
        if path.is_dir():
            dumps = sorted(str(file) for file in path.iterdir() if _is_dump(file.name))
            if not dumps:
                raise KgbuildError(
                    f"{source} holds no dump (.xml or .ndjson, plain or compressed). "
                    "Name the dump file itself."
                )
            found += dumps
        elif source == STDIN or path.exists():
            found.append(source)
        else:
            raise KgbuildError(f"{source} does not exist. Check the path of the dump.")
    if not found:
        raise KgbuildError("No dump was named. Give a dump file or a folder of them.")
    return list(dict.fromkeys(found))


def is_url(source: str | os.PathLike[str]) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def _is_dump(name: str) -> bool:
    return bool(_DUMP_NAME.search(name)) and not Path(name).name.startswith(".")


@contextmanager
def open_raw(source: str) -> Iterator[io.BufferedReader]:
    if source == STDIN:
        yield cast(io.BufferedReader, sys.stdin.buffer)
        return
    with Path(source).open("rb") as file:
        yield file


def unpacked(raw: io.BufferedReader) -> Iterator[io.BufferedReader]:
    """Each dump inside `raw`, which may be compressed, an archive, or neither."""
    magic = raw.peek(6)
    if magic.startswith((b"PK\x03\x04", b"7z\xbc\xaf")):
        if not raw.seekable():
            raise KgbuildError("A zip or 7z archive cannot be read from a pipe. Name the file.")
        yield from _zip_members(raw) if magic.startswith(b"PK") else _seven_zip_member(raw)
        return
    with _decompressed(raw, magic) as stream:
        if stream.peek(262)[257:262] == b"ustar":
            yield from _tar_members(stream)
        else:
            yield stream


def _decompressed(raw: io.BufferedReader, magic: bytes) -> Any:
    if magic.startswith(b"BZh"):
        import indexed_bzip2

        return indexed_bzip2.open(raw, parallelization=1) if raw.seekable() else bz2.open(raw)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(raw)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(raw)
    return raw


def _zip_members(raw: IO[bytes]) -> Iterator[io.BufferedReader]:
    with zipfile.ZipFile(raw) as archive:
        for name in filter(_is_dump, archive.namelist()):
            with archive.open(name) as member:
                yield cast(io.BufferedReader, member)


def _tar_members(stream: IO[bytes]) -> Iterator[io.BufferedReader]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and _is_dump(entry.name):
                yield cast(io.BufferedReader, archive.extractfile(entry))


def _seven_zip_member(raw: io.BufferedReader) -> Iterator[io.BufferedReader]:
    """py7zr only pushes, and history dumps are too large to unpack to disk: hence a pipe."""
    import py7zr

    reading, writing = os.pipe()
    failures: list[Exception] = []

    def push() -> None:
        try:
            with os.fdopen(writing, "wb") as pipe, py7zr.SevenZipFile(raw) as archive:

                class Forward(py7zr.io.NullIO, py7zr.io.WriterFactory):
                    def create(self, filename: str) -> py7zr.io.Py7zIO:
                        return self

                    def write(self, data: bytes | bytearray) -> int:
                        return pipe.write(data)

                archive.extractall(factory=Forward())  # type: ignore[no-untyped-call]
        except Exception as error:
            failures.append(error)

    pusher = threading.Thread(target=push, daemon=True)
    pusher.start()
    with os.fdopen(reading, "rb") as stream:
        if stream.peek(1):
            yield stream
    pusher.join()
    if failures:
        raise OSError(f"damaged 7z archive: {failures[0]}")
