"""One dump file as pages, with its failures turned into messages."""

import logging
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from io import BufferedReader
from pathlib import Path
from typing import cast

from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.sources.checksums import SUMS, fails_checksum
from kgbuild.sources.files import STDIN
from kgbuild.sources.formats import DAMAGE, read_pages
from kgbuild.sources.mediawiki_xml import HasDoctype, NotADump
from kgbuild.sources.page import Page
from kgbuild.sources.pieces import Piece, PieceReader

_MEMBERS_NAMED = 10
_log = logging.getLogger(__name__)


class BadPiece(Exception):
    """A piece holds damage, or is cut at a <page> that starts no page of the same export."""


class Reached(Struct, frozen=True):
    """How much of a dump has been read."""

    pages: int = 0
    title: str = ""
    """Of the last page."""
    lines: int = 0

    def __add__(self, later: Reached) -> Reached:
        title = later.title or self.title
        return Reached(self.pages + later.pages, title, self.lines + later.lines)


class Dump:
    """The pages of a dump file or a piece of one, or of standard input for `-`.

    `before` is what precedes the piece. Without it, damage has no known place and is a `BadPiece`.
    """

    def __init__(
        self, source: str, *, allow_partial: bool = False, every_revision: bool = False,
        piece: Piece | None = None, before: Reached | None = None,
    ) -> None:  # fmt: skip
        self.source = source
        self.name = "standard input" if source == STDIN else source
        self.damage: str | None = None
        """What is wrong with the file, if `allow_partial` let it be read all the same."""
        self.reached = Reached()
        self._piece, self._before = piece or Piece(), before
        self._allow_partial = allow_partial
        self._every_revision = every_revision
        self._raw: BufferedReader | None = None

    def position(self) -> int:
        """How many bytes of the file have been read."""
        raw = self._raw
        return raw.tell() if raw and not raw.closed and raw.seekable() else 0

    def __iter__(self) -> Iterator[Page]:
        if self.source == STDIN:
            yield from self._whole(cast(BufferedReader, sys.stdin.buffer))
            return
        path = Path(self.source)
        if not self._piece.start and fails_checksum(path):
            self._report(f"does not match its checksum in {SUMS}", may_go_on=True)
        if self._piece.is_whole:
            with path.open("rb") as self._raw:
                yield from self._whole(self._raw)
        else:
            reader = PieceReader(path, self._piece)
            yield from self._checked(reader.pages(self._every_revision))
            self.reached += Reached(lines=reader.lines)

    def _whole(self, raw: BufferedReader) -> Iterator[Page]:
        left_out: list[str] = []
        yield from self._checked(read_pages(raw, self._every_revision, left_out))
        if left_out:
            more = ", …" if len(left_out) > _MEMBERS_NAMED else ""
            names = ", ".join(map(repr, left_out[:_MEMBERS_NAMED])) + more
            _log.warning("Left out the files in %s that are not dumps: %s.", self.name, names)

    def _checked(self, pages: Generator[Page]) -> Iterator[Page]:
        count, title = 0, ""
        try:
            with closing(pages):
                for page in pages:
                    count, title = count + 1, page.title
                    yield page
        except (NotADump, HasDoctype) as error:
            raise KgbuildError(
                f"{self.name} is not a MediaWiki dump: {error}. "
                "Use a pages-articles dump, or a file from Special:Export."
            ) from None
        except DAMAGE as error:
            if not self._piece.is_whole and self._before is None:
                raise BadPiece from None
            self._report_damage(error, (self._before or Reached()) + Reached(count, title))
        self.reached = Reached(count, title)

    def _report_damage(self, error: Exception, at: Reached) -> None:
        place = f"after page {at.pages:,}, {at.title!r}" if at.pages else "before its first page"
        reason = str(getattr(error, "msg", error)).partition("\n")[0]
        head = self._piece.head.count(b"\n") if self._piece.start else 0

        def in_file(line: re.Match[str]) -> str:
            return line[0] if int(line[0]) <= head else str(int(line[0]) - head + at.lines)

        reason = re.sub(r"(?<=line )\d+", in_file, reason)
        self._report(f"is cut off or damaged {place} ({reason})", may_go_on=at.pages > 0)

    def _report(self, damage: str, may_go_on: bool) -> None:
        self.damage = f"{self.name} {damage}"
        if not (may_go_on and self._allow_partial):
            way_on = ", or pass --allow-partial to build from the whole pages" if may_go_on else ""
            raise KgbuildError(f"{self.damage}. Download it again{way_on}.") from None
