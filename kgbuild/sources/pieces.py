"""A plain or multistream XML dump cut into pieces, each of which reads as an export of its own.

A piece runs from the first <page> at or after its start to the first at or after its end, so a cut
may fall anywhere in the XML. The cuts depend on the file alone, and need no index.
"""

import io
import mmap
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from msgspec import Struct

from kgbuild.sources.archives import BZ2, open_seekable_bz2
from kgbuild.sources.formats import DAMAGE
from kgbuild.sources.mediawiki_xml import CHUNK, HasDoctype, NotADump, read_xml
from kgbuild.sources.page import Page, Site

PIECE_BYTES = 16_000_000
"""Of XML. A piece takes about a second, so workers finish close together."""
_BZ2_RATIO = 4
_PAGE = b"<page>"
_PAGE_START = re.compile(_PAGE)
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml[^>]*>)?\s*<mediawiki")
# A piece ends with a page that no wiki has, whose site shows which export the cut fell in.
_LAST_TITLE = "|"
_CLOSING = b"<page><title>|</title><revision><text>|</text></revision></page></mediawiki>"


class Piece(Struct, frozen=True):
    """A range of a file's bytes; by default, all of them."""

    start: int = 0
    end: int | None = None
    head: bytes = b""
    """The XML before the file's first page."""

    @property
    def is_whole(self) -> bool:
        return not self.start and self.end is None


def pieces_of(path: Path, size: int | None = None) -> list[Piece]:
    """A file of another kind, or a small one, is one piece."""
    size = size or PIECE_BYTES
    if not path.is_file() or path.stat().st_size <= size // _BZ2_RATIO:
        return [Piece()]
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if not (head := _head(path)):
            return [Piece()]
        is_packed = content[: len(BZ2)] == BZ2
        boundary, step = (_STREAM_START, size // _BZ2_RATIO) if is_packed else (_PAGE_START, size)
        cuts = [0]
        while found := boundary.search(content, cuts[-1] + max(step, 1)):
            cuts.append(found.start())
    return [Piece(start or 0, end, head) for start, end in pairwise([*cuts, None])]


class PieceReader:
    def __init__(self, path: Path, piece: Piece) -> None:
        self._path, self._piece = path, piece
        self.lines = 0
        """How many line ends of the file have been read."""

    def pages(self, every_revision: bool) -> Generator[Page]:
        with closing(self._xml()) as xml:
            for page in read_xml(xml, every_revision):
                if page.title != _LAST_TITLE:
                    yield page
                elif page.site != _site(self._piece.head):
                    raise ValueError("the next piece is of another export, with another head")

    def _xml(self) -> Generator[bytes]:
        start, end = self._piece.start, self._piece.end
        rest = iter(()) if end is None else _up_to_page(_chunks(self._path, end), _CLOSING)
        # A <page> may straddle the end, so the first bytes after it are searched too.
        own: Iterator[bytes] = chain(_chunks(self._path, start, end), [next(rest, b"")])
        if start:
            own = _from_page(own)
            first = next(own, None)
            if first is None or first == _CLOSING:  # the piece lies inside one long page
                yield self._piece.head + _CLOSING
                return
            own = chain([first], own)
            yield self._piece.head
        for chunk in chain(own, rest):
            self.lines += chunk.count(b"\n")
            yield chunk


def _head(path: Path) -> bytes | None:
    with suppress(NotADump, HasDoctype, *DAMAGE), closing(_chunks(path, 0)) as chunks:
        head, found, _ = next(chunks, b"").partition(_PAGE)
        if found and _XML_START.match(head) and _site(head):
            return head
    return None


def _site(head: bytes) -> Site | None:
    return next((page.site for page in read_xml([head + _CLOSING], False)), None)


def _from_page(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        held = held[-len(_PAGE) :] + chunk
        if (found := held.find(_PAGE)) >= 0:
            yield from chain([held[found:]], chunks)


def _up_to_page(chunks: Iterable[bytes], replacement: bytes) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        held, found, _ = (held + chunk).partition(_PAGE)
        if found:
            yield held + replacement
            return
        yield held[: -len(_PAGE)]
        held = held[-len(_PAGE) :]
    yield held


def _chunks(path: Path, start: int, end: int | None = None) -> Generator[bytes]:
    """The XML in a range of the file."""
    with path.open("rb") as file:
        is_packed = file.read(len(BZ2)) == BZ2
        window = _Window(file, start, path.stat().st_size if end is None else end)
        with open_seekable_bz2(window) if is_packed else window as stream:
            yield from iter(partial(stream.read, CHUNK), b"")


class _Window(io.RawIOBase):
    """A range of a file, as a file."""

    def __init__(self, file: io.BufferedReader, start: int, end: int) -> None:
        self._file, self._start, self._end = file, start, end
        file.seek(start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = (self._start, self._file.tell(), self._end)[whence]
        return self._file.seek(origin + offset) - self._start

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto(memoryview(buffer)[: max(self._end - self._file.tell(), 0)])
