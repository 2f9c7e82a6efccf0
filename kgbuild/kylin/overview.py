"""What Kylin knows of a document as a whole, against which it weighs each mention."""

from functools import cached_property

from kgbuild.matching.agreement import name_key
from kgbuild.matching.documents import Document, Mention, Sentence
from kgbuild.matching.subject import Subject

CATEGORY = "\0category"
"""The section of a category's name, which is read like a sentence."""


def mention_key(mention: Mention) -> str:
    """Mentions with one key give one value. The dates of one year share a key."""
    if mention.keys:
        return mention.keys[0]
    return mention.value.year if mention.value.kind == "date" else mention.value.value


class Overview:
    is_kept = False
    """Whether the features of its mentions are kept for training, and so worth interning."""

    def __init__(self, document: Document, sentences: list[Sentence], classes: list[str]) -> None:
        """`sentences` are the annotated ones that are read, and `classes` its class's branch."""
        self._document, self.classes = document, tuple(classes)
        self.kinds = [f"is={synset}" for synset in document.synsets[:2]]
        self.title_key = name_key(document.title)
        self.title_words = set(self.title_key.split())
        self.line_count = sum(bool(sentence.mentions) for sentence in sentences)
        self.counts: dict[str, int] = {}
        self.category_counts: dict[str, int] = {}
        self.first_places: dict[str, int] = {}
        years = []
        for position, sentence in enumerate(sentences):
            counts = self.category_counts if sentence.section == CATEGORY else self.counts
            for mention in sentence.mentions or ():
                key = mention_key(mention)
                counts[key] = counts.get(key, 0) + 1
                self.first_places.setdefault(key, position)
                if mention.value.kind == "date":
                    years.append(int(mention.value.year))
        self.opening_year, self.latest_year = (years[0], max(years)) if years else (0, 0)

    @cached_property
    def subject(self) -> Subject:
        return Subject(self._document)
