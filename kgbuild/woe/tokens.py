"""A sentence's words, and where they are in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec import Struct

from kgbuild.woe.triples import Phrase, Role

IMPLIED = "be"
"""The verb of an appositive or a bare participle, which has no tense."""

_CLITIC = r"(?:s|re|ve|ll|d|m|t)\b"
_TREEBANK = re.compile(
    r"[a-z]++(?=[ ,])"  # most words, so tried first
    r"|(?:[A-Za-z]\.){2,}|(?:[A-Z]|Mrs?|Ms|Dr|St|Jr|Sr|Mt|Co|Inc|Corp|Ltd|No|vs)\.(?=[ ,])"
    rf"|n['’]t\b|['’]{_CLITIC}|\w+(?=n['’]t\b)|can(?=not\b)"
    rf"|\w+(?:(?:[-&]|(?<!\d)–|['’](?!{_CLITIC})|(?<=\d)[.,:/](?=\d))\w+)*|--|\S"
)
_SPACED = re.compile(r"\S+")


class Tokens(Struct):
    text: str
    words: list[str]
    starts: list[int]

    def end(self, position: int) -> int:
        return self.starts[position] + len(self.words[position])

    def covering(self, start: int, end: int) -> range:
        """The tokens that overlap these characters."""
        return range(max(bisect_right(self.starts, start) - 1, 0), bisect_left(self.starts, end))

    def phrase(self, first: int, last: int, role: Role) -> Phrase:
        start, end = self.starts[first], self.end(last)
        return Phrase(" ".join(self.text[start:end].split()), start, end, role)

    def relation(self, positions: Sequence[int], implied: bool = False) -> Phrase:
        """These tokens, joined as the sentence joins them."""
        text, end = IMPLIED if implied else "", -1
        for position in positions:
            text += " " * (self.starts[position] != end) + self.words[position]
            end = self.end(position)
        return Phrase(
            text.lstrip(), self.starts[min(positions)], self.end(max(positions)), "relation"
        )


def tokenise(text: str, spaced: bool = False) -> Tokens:
    """As the Penn Treebank does or, for text that is tokenised already, at its spaces."""
    matches = list((_SPACED if spaced else _TREEBANK).finditer(text))
    return Tokens(text, list(map(re.Match.group, matches)), list(map(re.Match.start, matches)))
