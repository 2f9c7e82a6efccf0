"""What kgbuild knows of English: WordNet's nouns, and how common each word is."""

import gzip
from functools import cache

from kgbuild.resources import PACKAGE


@cache
def lookup(name: str) -> dict[str, str]:
    """One of this package's two-column tables."""
    packed = (PACKAGE / "lexicon" / f"{name}.tsv.gz").read_bytes()
    cells = gzip.decompress(packed).decode().replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))
