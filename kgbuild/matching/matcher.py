"""An infobox's values found in the article's sentences (2.2.1, 5.2.2)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kgbuild.matching.agreement import NAME_KINDS, name_key, repeats_title, states
from kgbuild.matching.documents import Known, Mention, Sentence

Place = tuple[int, int]
"""The position of a sentence, and of a mention in it."""
_SMALLEST_TELLING_NUMBER = 10
"""Any article has a 2 in it somewhere, so smaller numbers match by chance."""


def _index_key(value: Known) -> str:
    if value.kind == "date":
        return value.year
    return name_key(value.value) if value.kind in NAME_KINDS else value.unit or value.value


class ValueMatcher:
    """An index of the mentions in annotated sentences, by the value that they may state."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._index: dict[str, list[tuple[Place, Mention]]] = defaultdict(list)
        for s, sentence in enumerate(sentences):
            for m, mention in enumerate(sentence.mentions or ()):
                for key in mention.keys or (_index_key(mention.value),):
                    self._index[key].append(((s, m), mention))

    def places(self, fact: Known) -> Iterator[tuple[Place, Mention]]:
        """Every mention of the value, in order."""
        if fact.kind != "number" or abs(float(fact.value)) >= _SMALLEST_TELLING_NUMBER:
            candidates = self._index.get(_index_key(fact), ())
            yield from ((place, mention) for place, mention in candidates if states(mention, fact))


def stated_properties(
    title: str, sentences: Iterable[Sentence], facts: dict[str, list[Known]]
) -> set[str]:
    """Those with a value that the annotated sentences mention, other than the page's title."""
    places = ValueMatcher(sentences).places
    return {
        name
        for name, values in facts.items()
        if any(any(places(value)) and not repeats_title(value, title) for value in values)
    }
