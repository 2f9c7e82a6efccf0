"""Training examples: each infobox value tied to the sentence that best states it (2.2.1, 4.2.1)."""

from collections import Counter
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from kgbuild.kylin.features import Line, value_type
from kgbuild.kylin.prepared import Prepared
from kgbuild.kylin.wordings import Usage
from kgbuild.matching.agreement import name_key
from kgbuild.matching.documents import Document, Known
from kgbuild.matching.matcher import ValueMatcher
from kgbuild.matching.mentions import MentionFinder

_KEYWORD_SHARE = 0.6


class TrainingArticle(Prepared):
    """A document with an infobox."""

    rows = range(0)
    """Where its lines are in the matrix of the sentence classifier."""

    def __init__(self, document: Document, finder: MentionFinder, classes: list[str]) -> None:
        super().__init__(document, finder, classes)
        # Thousands of these are held at once, so each keeps only what training reads.
        self.overview.is_kept = True
        matcher = ValueMatcher(line.sentence for line in self.lines)
        self.places = {
            name: [[place for place, _ in matcher.places(fact)] for fact in facts]
            for name, facts in document.facts.items()
        }
        """Where each of the infobox's values is mentioned."""
        self.usage = self._usage()
        for line in self.lines:
            line.sentence.links.clear()
            for mention in line.mentions:
                value = mention.value
                mention.value = _one_copy(value.kind, value.value, value.unit, value.within)
                mention.source, mention.keys = intern(mention.source), _same(mention.keys)

    def _usage(self) -> Usage:
        wordings = [list(map(line.wordings, range(len(line.mentions)))) for line in self.lines]
        giving = {
            name: sorted(
                {w for places in values for at, index in places for w in wordings[at][index]}
            )
            for name, values in self.places.items()
        }
        used = (wording for line in wordings for pair in line for wording in pair)
        return Usage.of(self.overview.classes, used, giving)


_one_copy = lru_cache(maxsize=1 << 16)(Known)


@lru_cache(maxsize=1 << 16)
def _same(keys: tuple[str, ...]) -> tuple[str, ...]:
    return keys


class Labelled(NamedTuple):
    article: TrainingArticle
    facts: list[Known]
    positives: dict[int, set[int]]
    """The mentions that give a value, by the position of their line."""
    negatives: list[int]
    is_doubtful: bool
    """Whether a negative may hold the value after all, since none was found."""

    def own_keys(self) -> frozenset[str]:
        return frozenset(name_key(fact.value) for fact in self.facts)


def main_type(articles: list[TrainingArticle], property_id: str) -> str:
    facts = (fact for article in articles for fact in article.document.facts.get(property_id, ()))
    types = Counter(map(value_type, facts))
    return max(sorted(types), key=types.__getitem__)


def label(
    article: TrainingArticle,
    property_id: str,
    wanted_type: str,
    keywords: list[str],
) -> Labelled:
    """Sort an article's lines into those that state the property's value and those that do not."""
    given = article.document.facts.get(property_id, ())
    matched = zip(given, article.places.get(property_id, ()), strict=True)
    wanted = [(fact, places) for fact, places in matched if value_type(fact) == wanted_type]
    facts = [fact for fact, _ in wanted]
    positives: dict[int, set[int]] = {}
    unsure: set[int] = set()
    for _, places in wanted:
        prose = [place for place in places if not article.lines[place[0]].is_category]
        named = [p for p in prose if _names_attribute(article.lines[p[0]], keywords)]
        for position, index in {*prose[:1], *named} | (set(places) - set(prose)):
            positives.setdefault(position, set()).add(index)
        unsure.update(line for line, _ in prose)
    typed = (at for at, line in enumerate(article.lines) if wanted_type in line.by_type)
    negatives = [at for at in typed if at not in positives and at not in unsure]
    return Labelled(article, facts, positives, negatives, not positives)


def _names_attribute(line: Line, keywords: list[str]) -> bool:
    text = line.sentence.text.lower()
    found = sum(keyword in text for keyword in keywords)
    return found >= _KEYWORD_SHARE * len(keywords)
