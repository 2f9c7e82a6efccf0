"""Compressed files and archives, opened as streams of plain bytes."""

import bz2
import gzip
import lzma
import os
import tarfile
import threading
import zipfile
from collections.abc import Generator
from compression import zstd
from contextlib import ExitStack, closing
from functools import partial
from io import BufferedReader
from queue import Queue
from typing import Any

from kgbuild.errors import KgbuildError

_ZIP, _SEVEN_ZIP, BZ2 = b"PK\x03\x04", b"7z\xbc\xaf", b"BZh"
# WikiTeam compresses with --long=31, a window that zstd refuses unless it is told otherwise.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
_DECOMPRESSORS: dict[bytes, Any] = {
    BZ2: bz2.open, b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"\x28\xb5\x2f\xfd": _open_zstd,
}  # fmt: skip
SIGNATURES = (_ZIP, _SEVEN_ZIP, *_DECOMPRESSORS)
_Members = Generator[tuple[str, Any]]


def unpacked(raw: BufferedReader) -> _Members:
    """The name and bytes of each file in an archive; of any other file, its bytes and no name."""
    with closing(_members(raw)) as members:
        for name, member in members:
            yield name, _decompressed(member)


def open_seekable_bz2(raw: Any) -> Any:
    import indexed_bzip2  # faster than bz2, but it must seek

    return indexed_bzip2.open(raw, parallelization=1)


def _members(raw: BufferedReader) -> _Members:
    signature = raw.peek(4)
    if signature.startswith((_ZIP, _SEVEN_ZIP)):
        if not raw.seekable():
            raise KgbuildError("A zip or 7z archive cannot be read from a pipe. Name the file.")
        yield from _zip_members(raw) if signature.startswith(_ZIP) else _seven_zip_members(raw)
        return
    is_quick = signature.startswith(BZ2) and raw.seekable()
    with open_seekable_bz2(raw) if is_quick else _decompressed(raw) as stream:
        is_tar = stream.peek(262)[257:262] == b"ustar"
        yield from _tar_members(stream) if is_tar else [("", stream)]


def _decompressed(stream: BufferedReader) -> Any:
    for signature, open_compressed in _DECOMPRESSORS.items():
        if stream.peek(len(signature)).startswith(signature):
            return open_compressed(stream)
    return stream


def _zip_members(raw: BufferedReader) -> _Members:
    with zipfile.ZipFile(raw) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member


def _tar_members(stream: BufferedReader) -> _Members:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        yield from ((entry.name, archive.extractfile(entry)) for entry in archive if entry.isfile())


def _seven_zip_members(raw: BufferedReader) -> _Members:
    """py7zr only pushes, and history dumps are too large to unpack to disk: hence a pipe each."""
    import py7zr

    members: Queue[tuple[str, BufferedReader] | None] = Queue(maxsize=1)
    failures: list[Exception] = []
    writing_end = ExitStack()

    class Pipes(py7zr.io.NullIO, py7zr.io.WriterFactory):
        def create(self, filename: str) -> py7zr.io.Py7zIO:
            writing_end.close()
            reading, writing = os.pipe()
            self.write = writing_end.enter_context(os.fdopen(writing, "wb")).write  # type: ignore[method-assign]
            members.put((filename, os.fdopen(reading, "rb")))
            return self

    def push() -> None:
        try:
            with writing_end, py7zr.SevenZipFile(raw) as archive:
                archive.extractall(factory=Pipes())  # type: ignore[no-untyped-call]
        except Exception as error:
            failures.append(error)
        members.put(None)

    threading.Thread(target=push, daemon=True).start()
    pushed = iter(members.get, None)
    try:
        for name, stream in pushed:
            with stream:
                yield name, stream
                while stream.read1():  # what the reader left stands before the next member
                    pass
    finally:
        for _, stream in pushed:  # a broken pipe stops the thread
            stream.close()
    if failures:
        raise OSError(f"damaged 7z archive: {failures[0]}")
