"""The files that kgbuild writes for users, compressed by their ending."""

import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from compression import bz2, gzip, lzma, zstd
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

from kgbuild.errors import KgbuildError

COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": partial(gzip.open, mode="wb", compresslevel=4),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
    ".zst": partial(zstd.open, mode="wb"),
}
_ARCHIVES = frozenset([".zip", ".7z", ".tar", ".tgz"])


def link_or_copy(source: str | Path, target: str | Path) -> None:
    """For a file that never changes, a hard link is a copy that costs nothing."""
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copyfile(source, target)


def content_ending(path: str | os.PathLike[str]) -> str:
    """The ending that says what a file holds: `.nt` for `G.NT.GZ`."""
    name = Path(Path(path).name.lower())
    return (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix


@contextmanager
def output_file(path: str | os.PathLike[str], is_locked: bool = False) -> Iterator[IO[bytes]]:
    """An earlier file is replaced only by a whole one, which keeps its permissions and symlinks.

    A caller that `is_locked` against other writers reuses the draft that a killed run left.
    """
    named, target = Path(path), Path(path).resolve()
    if named.is_dir() or not target.parent.is_dir():
        raise KgbuildError(f"Cannot write {path}: give a file name in a folder that exists.")
    if content_ending(path) in _ARCHIVES:
        raise KgbuildError(f"Cannot write an archive. End the name in {', '.join(COMPRESSORS)}.")
    compressed = COMPRESSORS.get(named.suffix.lower(), nullcontext)
    if named.exists() and not named.is_file():  # a device or a pipe
        with named.open("wb") as file, compressed(file) as stream:
            yield stream
        return
    mark = f"{zlib.crc32(os.fsencode(target.name)):08x}" if is_locked else secrets.token_hex(4)
    draft = target.with_name(f".{mark}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        with draft.open("wb") as file, compressed(file) as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
