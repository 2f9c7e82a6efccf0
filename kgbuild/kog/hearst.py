"""Phrases such as "scientists such as physicists and chemists", counted in the corpus itself."""

import re
from collections.abc import Iterator

from kgbuild.lexicon.wordnet import singular

_MARK = "s such as "
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?|\]\]")
_GENERAL = re.compile(r"[a-z]+$")
_SPECIFIC = re.compile(r"(?:[a-z]+ )??([a-z]+s)\b(?:, and |, or |, | and | or )?")


def hearst_pairs(wikitext: str) -> Iterator[tuple[str, str]]:
    """(specific, general) pairs of singular nouns."""
    position = 0
    while (start := wikitext.find(_MARK, position)) >= 0:
        position = start + len(_MARK)
        rest, offset = _LINK.sub("", wikitext[position : position + 120]), 0
        while specific := _SPECIFIC.match(rest, offset):
            if general := _GENERAL.search(wikitext, max(0, start - 24), start + 1):
                yield singular(specific[1]), singular(general[0])
            offset = specific.end()
