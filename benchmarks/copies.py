"""A large wiki made of varied copies of a small one.

A name that the small wiki uses once differs in every copy, and one that it uses often is the same
in all. So link targets, places and categories grow as the rare words of a real wiki do.
"""

import io
import re
from collections import Counter
from compression import zstd
from itertools import chain
from pathlib import Path
from string import ascii_lowercase

from kgbuild.sources.dump import Dump
from kgbuild.sources.dump_writer import write_dump
from kgbuild.sources.page import ARTICLE, Page

# A title, the target of a link, or a category. Years are the same everywhere.
NAME = re.compile(
    r'(?:(?<=<title>)|(?<=<redirect title=")|(?<=\[\[)|(?<=\[\[Category:))'
    r'(?=([^\W\d][^\[\]|:#<"\n]*+)[\]|#<"])'
)
COMMON_USES = 20


def write_copies(dumps: list[str], folder: Path, copies: int) -> None:
    """Each copy's files start with its number. Every article gains a redirect."""
    texts = [_articles(dump) for dump in dumps]
    uses = Counter(chain.from_iterable(map(NAME.findall, texts)))
    for number, text in enumerate(texts):
        pieces = NAME.split(text)
        # A name stays the same for this many copies in a row.
        runs = [
            1 if before.endswith(("<title>", 'title="')) else uses[name]
            for before, name in zip(pieces[::2], pieces[1::2], strict=False)
        ]
        parts = [piece.encode() for piece in pieces]
        for copy in range(copies):
            marks = {n: _mark(copy // n if n < COMMON_USES else 0).encode() for n in set(runs)}
            parts[1::2] = map(marks.__getitem__, runs)
            path = folder / f"{copy:03}-{number}.xml.zst"
            path.write_bytes(zstd.compress(b"".join(parts), level=1))


def _articles(dump: str) -> str:
    pages = [page for page in Dump(dump) if page.namespace == ARTICLE]
    pages += [
        Page(p.site, f"{p.title} redirected", ARTICLE, p.revision, p.timestamp, "", p.title)
        for p in pages
    ]  # fmt: skip
    site = pages[0].site
    write_dump(file := io.BytesIO(), site, f"{site.url}Main", ([page] for page in pages))
    return file.getvalue().decode()


def _mark(variant: int) -> str:
    """A made-up word. It goes first, since the end of a name tells its kind."""
    first, second = divmod(variant, len(ascii_lowercase))
    return f"Q{ascii_lowercase[first]}{ascii_lowercase[second]}x " if variant else ""
