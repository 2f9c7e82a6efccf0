"""Which sentences are worth reading, and which a parse, when all would cost too much."""

from collections.abc import Iterator

from msgspec import Struct

from kgbuild.matching.documents import Document, Mention, Sentence
from kgbuild.matching.subject import Subject
from kgbuild.woe.examples import unique_matches

_PARSES_AN_ARTICLE = 1.2
_FEWEST_PARSES = 300
_MOST_VALUES = 5
_PARSE_OVERHEAD = 100  # in characters; it keeps fragments from ranking first
_NEAR_START = 30
"""A subject that starts later than this character is seldom the sentence's own."""
_EARLY_SENTENCES = 20
_DEATH = " died "


class Choice(Struct):
    promise: float
    article: int
    position: int
    subject: Subject
    matches: list[Mention]
    """The infobox values that it states, which make it a training example."""


def promising(document: Document, subject: Subject) -> Iterator[int]:
    """The positions of the sentences that give nearly all facts: early, on the subject, with a value."""
    for position, sentence in enumerate(document.sentences):
        is_early = position < _EARLY_SENTENCES or _DEATH in sentence.text
        if is_early and _values(sentence) and subject.is_named_before(_NEAR_START, sentence.text):
            yield position


def _values(sentence: Sentence) -> int:
    return sum(mention.source != "lexicon" for mention in sentence.mentions or ())


def choose(documents: list[Document], least: int = 0) -> list[Choice]:
    """The sentences to parse: half that teach the most, and the rest likeliest to give new facts."""
    budget = max(_FEWEST_PARSES, least, round(_PARSES_AN_ARTICLE * len(documents)))
    choices = [choice for pair in enumerate(documents) for choice in _choices(*pair)]
    choices.sort(key=lambda choice: -choice.promise)
    lessons = [at for at, choice in enumerate(choices) if choice.matches][: budget // 2]
    chosen = list(dict.fromkeys([*lessons, *range(len(choices))]))[:budget]
    return [choices[at] for at in chosen]


def _choices(article: int, document: Document) -> Iterator[Choice]:
    subject, matches = Subject(document), unique_matches(document)
    for position in promising(document, subject):
        sentence = document.sentences[position]
        promise = _promise(_values(sentence), len(sentence.text), position, bool(document.facts))
        yield Choice(promise, article, position, subject, matches.get(position, []))


def _promise(values: int, length: int, position: int, has_infobox: bool) -> float:
    """Values for the cost of a parse. Facts come early, and are new where there is no infobox."""
    density = min(values, _MOST_VALUES) / (length + _PARSE_OVERHEAD)
    return density / (position + 2) * (1 if has_infobox else 2)
