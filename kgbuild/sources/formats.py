"""The pages in a file, whose format is told from its bytes."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Generator
from compression.zstd import ZstdError
from contextlib import closing
from functools import partial
from io import BufferedReader
from pathlib import PurePath

from lxml import etree

from kgbuild.sources.archives import unpacked
from kgbuild.sources.enterprise import read_enterprise
from kgbuild.sources.mediawiki_xml import CHUNK, NotADump, read_xml
from kgbuild.sources.page import Page

# indexed_bzip2 reports damage as RuntimeError or ValueError.
DAMAGE = (
    etree.XMLSyntaxError, EOFError, OSError, RuntimeError, ValueError,
    lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error, ZstdError,
)  # fmt: skip


def read_pages(raw: BufferedReader, every_revision: bool, left_out: list[str]) -> Generator[Page]:
    """The pages of every dump in `raw`. An archive's other files are added to `left_out`."""
    holds_dump = False
    with closing(unpacked(raw)) as members:
        for name, stream in members:
            if PurePath(name).name.startswith("."):
                continue
            is_json = stream.peek(8).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
            chunks = iter(partial(stream.read1, CHUNK), b"")
            try:
                yield from read_enterprise(stream) if is_json else read_xml(chunks, every_revision)
                holds_dump = True
            except NotADump:
                if not name:
                    raise
                left_out.append(name)
    if not holds_dump:
        raise NotADump("no file in the archive is one")
