"""One dump file as pages, with its failures turned into messages."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from io import BufferedReader

from lxml import etree

from kgbuild.errors import KgbuildError
from kgbuild.sources.enterprise import read_enterprise
from kgbuild.sources.files import STDIN, open_raw, unpacked
from kgbuild.sources.mediawiki_xml import NotADump, read_xml
from kgbuild.sources.page import Page

# indexed_bzip2 reports damage as RuntimeError or ValueError.
_DAMAGE = (
    etree.XMLSyntaxError, EOFError, OSError, RuntimeError, ValueError,
    lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


class Dump:
    """The pages of a dump file, or of standard input for `-`."""

    def __init__(
        self, source: str, *, allow_partial: bool = False, every_revision: bool = False
    ) -> None:
        self.source = source
        self.name = "standard input" if source == STDIN else source
        self.damage: str | None = None
        """Where and why reading ended early, if `allow_partial` let it."""
        self._allow_partial = allow_partial
        self._every_revision = every_revision
        self._raw: BufferedReader | None = None

    def position(self) -> int:
        """How many bytes of the file have been read."""
        raw = self._raw
        return raw.tell() if raw and not raw.closed and raw.seekable() else 0

    def __iter__(self) -> Iterator[Page]:
        count, title = 0, ""
        with open_raw(self.source) as self._raw:
            try:
                for page in self._pages(self._raw):
                    count, title = count + 1, page.title
                    yield page
            except NotADump as error:
                raise KgbuildError(
                    f"{self.name} is not a MediaWiki dump: {error}. "
                    "Use a pages-articles dump, or a file from Special:Export."
                ) from None
            except _DAMAGE as error:
                place = f"after page {count:,}, {title!r}" if count else "before its first page"
                reason = str(getattr(error, "msg", error)).splitlines()[0]
                self.damage = f"{self.name} is cut off or damaged {place} ({reason})"
                if not (count and self._allow_partial):
                    partial = ", or pass --allow-partial to build from the whole pages"
                    raise KgbuildError(
                        f"{self.damage}. Download it again{partial if count else ''}."
                    ) from None

    def _pages(self, raw: BufferedReader) -> Iterator[Page]:
        empty = True
        for stream in unpacked(raw):
            empty = False
            if stream.peek(8).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
                yield from read_enterprise(stream)
            else:
                yield from read_xml(stream, self._every_revision)
        if empty:
            raise NotADump("the archive holds no .xml or .ndjson file")
