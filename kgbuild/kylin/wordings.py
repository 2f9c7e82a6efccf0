"""How often the words around a mention give a property, and how often they give another.

An extractor learns which value an infobox would hold, so it takes "directed by" for a sign of the
commentator where the two are often one person. Counting the articles that lack the property too
shows what the words mean.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
from msgspec import Struct

_ROOT = ""
_PRIOR_ARTICLES = 4
"""The weight of a broader class's rate in a narrower one's, in articles."""
_KEPT_WORDINGS = 200
type _Table = dict[str, tuple[int, dict[str, tuple[int, int]]]]


class Usage(NamedTuple):
    """One article's wordings, each with the properties of its infobox that they gave."""

    classes: Sequence[str]
    given: dict[str, tuple[str, ...]]
    giving: dict[str, list[str]]
    """The wordings that gave each property."""

    @classmethod
    def of(cls, classes: Sequence[str], used: Iterable[str], giving: dict[str, list[str]]) -> Usage:
        given = dict.fromkeys(used, tuple[str, ...]())
        for name, wordings in giving.items():
            for wording in wordings:
                given[wording] += (name,)
        return cls(classes, given, giving)


class Meaning(NamedTuple):
    rate: float
    """The share of articles like this one in which the wording gives the property."""
    articles: int
    """In how many of any class it did."""
    rival_articles: int
    """The most in which it gave any one other property."""

    @property
    def share(self) -> float:
        """1 if it gives no other property more often; 0 if it never gave this one."""
        return self.articles / max(self.articles, self.rival_articles, 1)


class Wordings(Struct, array_like=True, dict=True):
    """Unpacked at first use. Empty in the models of format 1."""

    data: bytes = b""

    @cached_property
    def _table(self) -> _Table:
        """By wording: its rival's count, and by class the articles where it gave the property and all."""
        return msgspec.msgpack.decode(self.data) if self.data else {}

    def meaning(self, wording: str, classes: Sequence[str]) -> Meaning:
        """Each class's rate is drawn towards that of the class above it."""
        if wording not in self._table:
            return Meaning(0.0, 0, 0)
        rival, counts = self._table[wording]
        levels = (counts[name] for name in (_ROOT, *classes) if name in counts)
        rate, above = 0.0, None
        for level in sorted(levels, key=lambda level: -level[1]):
            if level != above:  # the same articles are no more evidence for being counted again
                giving, using = above = level
                rate = (giving + _PRIOR_ARTICLES * rate) / (using + _PRIOR_ARTICLES)
        return Meaning(rate, counts[_ROOT][0], rival)


def learn_wordings(usages: Sequence[Usage], name: str, broader: Collection[str]) -> Wordings:
    """The wordings that gave the property `name`. A `broader` property is no rival to it."""
    giving = Counter(wording for usage in usages for wording in usage.giving.get(name, ()))
    kept = {wording for wording, _ in giving.most_common(_KEPT_WORDINGS)}
    counts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    rivals: dict[str, list[str]] = defaultdict(list)
    for classes, given, _ in usages:
        for wording in kept.intersection(given):
            rivals[wording] += given[wording]
            for level in (_ROOT, *classes):
                count = counts[wording][level]
                count[0] += name in given[wording]
                count[1] += 1
    table = {}
    for wording, by_class in counts.items():
        others = Counter(rivals[wording]).items()
        rival = max((n for other, n in others if other != name and other not in broader), default=0)
        table[wording] = rival, dict(by_class)
    return Wordings(msgspec.msgpack.encode(table, order="deterministic"))
