"""The lines of a document that Kylin reads."""

import re
from functools import cached_property
from sys import intern

from msgspec.structs import replace

from kgbuild.kylin.features import Line
from kgbuild.kylin.overview import CATEGORY, Overview
from kgbuild.matching.documents import Document, Sentence
from kgbuild.matching.mentions import MentionFinder
from kgbuild.matching.splitting import word_parts

OPENING_SENTENCES = 35
_BESIDE_INFOBOX = 15
_LATER_SENTENCES = 12
# Lives and histories are told in order, so their ends come late.
LATE_EVENT = re.compile(
    r" (?:died|buried|married|succeeded|graduated|retired|closed|dissolved|scrapped|decommissioned) "
)
_CATEGORIES = 25


def worth_reading(document: Document, opening: int = OPENING_SENTENCES) -> list[Sentence]:
    """The opening sentences, and late ones that tell of an end.

    An article mostly states an infobox's values early, if it does at all.
    """
    later = (s for s in document.sentences[opening:] if LATE_EVENT.search(s.text))
    return document.sentences[:opening] + list(later)[-_LATER_SENTENCES:]


def for_new_facts(document: Document) -> Document:
    """Less is read of an article that has an infobox: what that lacks is seldom said late."""
    opening = _BESIDE_INFOBOX if document.facts else OPENING_SENTENCES
    return replace(document, sentences=worth_reading(document, opening))


class Prepared:
    """A document as lines: the sentences and category names that mention some value."""

    def __init__(self, document: Document, finder: MentionFinder, classes: list[str]) -> None:
        """`classes` are its likeliest class and the ancestors of that."""
        self.document = document
        sentences = worth_reading(document)
        categories = [Sentence(name, CATEGORY) for name in document.categories[:_CATEGORIES]]
        finder.annotate(document, sentences)
        finder.annotate_categories(categories, sentences)
        sentences += categories
        self.overview = Overview(document, sentences, classes)
        self.lines = [Line(s, at, self.overview) for at, s in enumerate(sentences) if s.mentions]

    @cached_property
    def lines_by_type(self) -> dict[str, list[int]]:
        """Which of its lines mention each type of value."""
        places: dict[str, list[int]] = {}
        for place, line in enumerate(self.lines):
            for value_type in line.by_type:
                places.setdefault(value_type, []).append(place)
        return places

    @cached_property
    def word_places(self) -> dict[str, list[int]]:
        """Which of its lines have each of the sentence classifier's features."""
        places: dict[str, list[int]] = {}
        for place, line in enumerate(self.lines):
            for word in line.words():
                places.setdefault(word, []).append(place)
        return places

    @cached_property
    def traits(self) -> list[str]:
        """What sort of subject it is, by its categories and first sentence."""
        words = [f"c:{w}" for name in self.document.categories for w in word_parts(name.lower())]
        for line in (line for line in self.lines[:1] if not line.is_category):
            words += word_parts(line.sentence.text.lower())
            words.append(f"<{len(line.by_type.get('date', ()))} dates>")
        return list(dict.fromkeys(map(intern, words)))
