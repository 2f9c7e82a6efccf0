"""Plain words for kgbuild's own names."""

from kgbuild.fact import CATEGORY_OF, TYPE
from kgbuild.lexicon.words import split_words

_SOURCES = {
    "kylin": "prose", "woe": "sentence", "web": "outside document", "axiom": "category name",
}  # fmt: skip
_TERMS = {
    TYPE: "class", CATEGORY_OF: "category", "kgb:within": "surrounding place",
    "kgb:describedWith": "page", "kgb:statedType": "class", "kgb:record": "value in a record",
}  # fmt: skip


def source_name(extractor: str) -> str:
    """Where an extractor finds its facts."""
    return _SOURCES.get(extractor, extractor.replace("_", " "))


def term_name(term: str) -> str:
    """The name of a prefixed property that the ontology does not hold."""
    return _TERMS.get(term) or " ".join(split_words(term.partition(":")[2])) or term
