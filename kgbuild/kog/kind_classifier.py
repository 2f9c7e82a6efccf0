"""Each entity's kind, from all its clues together. No page is labelled by hand.

WordNet gives each noun a first guess at its kinds. Then the views of a page teach each other: what
a template, a category or a word means is learned from what the other views say of its pages.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from kgbuild.kog.clues import COMMON_TITLE, LIFE_SIGNS, OFFICE_TITLE, PHRASE_TITLE
from kgbuild.kog.heads import endings, singular
from kgbuild.kog.template_names import template_words
from kgbuild.kog.top import (
    CONCEPT,
    FICTIONAL,
    PERSON,
    TAXON,
    WORK,
    fixed_senses,
    kind_of,
    kinds,
    senses_of,
    vague_nouns,
)
from kgbuild.values.language import ENGLISH

type Floats = NDArray[np.float32]

# How much each view counts: definition, verb, category, template, keys, sure signs, name, other words.
_VIEW_WEIGHTS = {"d": 3.0, "v": 3.0, "c": 2.5, "t": 3.0, "k": 1.5, "s": 4.0, "n": 0.8, "w": 1.2}
_SIGNS = dict.fromkeys(LIFE_SIGNS, PERSON) | {
    "s:fictional": FICTIONAL,
    "s:fictional category": FICTIONAL,
    "s:topic": CONCEPT,
}
_TEACHES_WITH = {"t": "k", "k": "t", "d": "w", "w": "d", "v": "w"}
"""Views that repeat each other, so that neither may teach the other."""
_ROUNDS = 3
_GUESS_STRENGTH, _MOST_LENT = 2.0, 30.0
"""As how many pages WordNet's guess counts, and at most what was learned on another wiki."""
_SURE_GUESS = {"d": 0.3, "c": 0.7}
_NEW_SENSE_TRUST = 0.05
"""Where WordNet is that sure of a noun, a page of another kind counts only for this much."""
_TEMPLATE_NAME_WEIGHT = 0.6
_NEXT_SENSE_WEIGHT = 0.65
_ABSTRACT_WEIGHT = 0.6
"""Most nouns have some abstract senses, which few articles are about."""
_LEAST_LEAD = 0.5
"""By how much a kind must lead for a page to teach."""
_LEAST_SCORE = 0.7
_PERSON_HANDICAP, _UNCALLED_PERSON_HANDICAP = 0.5, 2.0
_LEAST_SHARE = 0.05


class KindClassifier(Struct):
    shares: dict[str, dict[str, float]] = {}
    """For each feature, the share of its pages that are of each kind."""
    pages: dict[str, int] = {}
    """How many pages each feature's shares rest on."""
    usual: dict[str, float] = {}
    """The shares of the average word."""

    def kinds_of(self, pages: Sequence[list[str]]) -> list[str | None]:
        """From the features of each page. None where the clues say too little."""
        table = _FeatureTable(pages)
        names = list(kinds())
        usual = np.array([self.usual.get(name, 0) for name in names], np.float32)
        scores = table.view_scores(self._matrix(table.features), usual).sum(0)
        scores[:, names.index(PERSON)] -= list(map(_person_handicap, pages))
        # A fictional company or planet is described as a real one is. Only a work can be of fiction itself.
        is_invented = np.array(["s:fictional" in page for page in pages], bool)
        scores[is_invented & (scores.argmax(1) != names.index(WORK)), names.index(FICTIONAL)] = (
            np.inf
        )
        best = zip(scores.argmax(1).tolist(), scores.max(1).tolist(), strict=True)
        return [names[kind] if score >= _LEAST_SCORE else None for kind, score in best]

    def _matrix(self, features: list[str]) -> Floats:
        columns = {name: column for column, name in enumerate(kinds())}
        matrix = np.zeros((len(features), len(columns)), np.float32)
        for row, feature in enumerate(features):
            for kind, share in (self.shares.get(feature) or _guess(feature)).items():
                matrix[row, columns[kind]] = share
        return matrix


def train_kinds(pages: Sequence[list[str]], lent: KindClassifier) -> KindClassifier:
    """`lent` was trained on another wiki, and stands in where this one has few pages."""
    table = _FeatureTable(pages)
    shares = prior = lent._matrix(table.features)
    strength = np.array(
        [min(lent.pages.get(f, 0), _MOST_LENT) + _GUESS_STRENGTH for f in table.features]
    )
    # A band's infobox looks much like a singer's, and must not overrule what `band` means.
    sure = np.array([_SURE_GUESS.get(feature[0], np.inf) for feature in table.features])
    concrete = np.delete(prior, list(kinds()).index(CONCEPT), axis=1).max(1, initial=0)
    trust = np.where((concrete >= sure)[:, None] & (prior == 0), _NEW_SENSE_TRUST, 1)
    person, fictional = map(list(kinds()).index, (PERSON, FICTIONAL))
    trust[:, fictional] = np.maximum(trust[:, fictional], trust[:, person])
    for _ in range(_ROUNDS):
        counts = (
            table.counts_by_other_views(table.view_scores(shares, table.usual_shares(shares)))
            * trust
        )
        total = counts.sum(1) + strength
        shares = ((counts + prior * strength[:, None]) / total[:, None]).astype(np.float32)
    learned, names = KindClassifier(dict(lent.shares), dict(lent.pages)), list(kinds())
    for row in np.flatnonzero(total - strength >= 2).tolist():
        feature = table.features[row]
        kept = enumerate(shares[row].tolist())
        learned.shares[feature] = {names[k]: round(s, 2) for k, s in kept if s >= _LEAST_SHARE}
        learned.pages[feature] = int(total[row] - _GUESS_STRENGTH)
    usual = table.usual_shares(learned._matrix(table.features))
    learned.usual = dict(zip(names, usual.tolist(), strict=True))
    return learned


class _FeatureTable:
    """Every occurrence of a feature on a page, as parallel arrays."""

    def __init__(self, pages: Sequence[list[str]]) -> None:
        numbers: dict[str, int] = {}
        self._feature = np.array(
            [numbers.setdefault(f, len(numbers)) for page in pages for f in page], np.intp
        )
        self._page = np.repeat(np.arange(len(pages)), [len(page) for page in pages])
        self.features, self._size = list(numbers), len(pages)
        views = {view: number for number, view in enumerate(_VIEW_WEIGHTS)}
        self._view = np.array([views[feature[0]] for feature in numbers], np.intp)[self._feature]
        self._is_word = np.array([feature[0] in "vw" for feature in numbers], bool)
        self._is_fiction = np.array(list(map(_is_fiction, pages)), bool)
        self._word_counts = np.bincount(self._feature, minlength=len(numbers)) * self._is_word

    def usual_shares(self, shares: Floats) -> Floats:
        return np.asarray(self._word_counts @ shares / max(self._word_counts.sum(), 1), np.float32)

    def view_scores(self, shares: Floats, usual_shares: Floats) -> Floats:
        """By view, page and kind. A feature counts the more, the fewer kinds it goes with."""
        slots, slot_count = self._view * self._size + self._page, len(_VIEW_WEIGHTS) * self._size
        # A word that goes with people no more than any word does says nothing.
        usual = np.where(self._is_word[:, None], usual_shares, 0)
        shares = np.maximum(shares - usual, 0) / (1 - usual + 1e-3)
        votes = np.ascontiguousarray((shares**2).T)
        sums = [np.bincount(slots, kind[self._feature], slot_count) for kind in votes]
        # The clues of one view are not independent, so many of them count as little more than one.
        voters = np.bincount(slots, shares.max(1, initial=0)[self._feature], slot_count)
        weights = np.repeat(list(_VIEW_WEIGHTS.values()), self._size) / np.maximum(voters, 1) ** 0.8
        scores = np.array(sums, np.float32).T * weights[:, None].astype(np.float32)
        by_view = np.reshape(scores, (len(_VIEW_WEIGHTS), self._size, len(votes)))
        # A character is described as a person or an animal is, so those clues are on the side of fiction.
        fictional, *real = map(list(kinds()).index, (FICTIONAL, PERSON, TAXON))
        for kind in real:
            by_view[:, self._is_fiction, fictional] += by_view[:, self._is_fiction, kind]
            by_view[:, self._is_fiction, kind] = 0
        return by_view

    def counts_by_other_views(self, scores: Floats) -> Floats:
        """By feature and kind: its pages that the other views are sure of."""
        views, kind_count = list(_VIEW_WEIGHTS), scores.shape[2]
        others = scores.sum(0) - scores
        for view, twin in _TEACHES_WITH.items():
            others[views.index(view)] -= scores[views.index(twin)]
        second, first = np.moveaxis(np.partition(others, -2)[..., -2:], -1, 0)
        is_sure = (first - second >= _LEAST_LEAD)[self._view, self._page]
        cells = (self._feature * kind_count + others.argmax(2)[self._view, self._page])[is_sure]
        counts = np.bincount(cells, minlength=len(self.features) * kind_count)
        return counts.reshape(-1, kind_count).astype(np.float32)


def _is_fiction(features: list[str]) -> bool:
    """Whether its template, a category or its definition says so, and no category gives it a life."""
    return "s:life category" not in features and any(map(_names_fiction, features))


def _names_fiction(feature: str) -> bool:
    return feature[0] in "tcds" and _guess(feature).keys() == {FICTIONAL}


def _person_handicap(features: list[str]) -> float:
    """Nearly every article on a person says so plainly, so faint clues are not enough for that kind.

    WordNet is thorough on callings, so a `duo` or a `shooting` is no person at all.
    """

    def names_things(view: str) -> bool:
        nouns = [noun_kinds(feature[2:]) for feature in features if feature[0] == view]
        return any(nouns) and not any(PERSON in shares for shares in nouns)

    if PHRASE_TITLE in features or (COMMON_TITLE in features and names_things("n")):
        return np.inf
    if not LIFE_SIGNS.isdisjoint(features):
        return 0
    if OFFICE_TITLE in features or names_things("d"):
        return np.inf
    has_calling = any(f[0] in "dct" and PERSON in _guess(f) for f in features)
    return _PERSON_HANDICAP if has_calling else _UNCALLED_PERSON_HANDICAP


@lru_cache(maxsize=1 << 16)
def _guess(feature: str) -> dict[str, float]:
    view, _, name = feature.partition(":")
    if feature in _SIGNS:
        return {_SIGNS[feature]: 1.0}
    if view == "t" and (words := template_words(name, ENGLISH)):
        return {
            k: s * _TEMPLATE_NAME_WEIGHT
            for k, s in noun_kinds(singular(" ".join(words).lower())).items()
        }
    return noun_kinds(name) if view in "dcn" else {}


@cache
def noun_kinds(noun: str) -> dict[str, float]:
    """The share of a noun's uses that are of each kind, if each sense is rarer than the last."""
    noun = next((ending for ending in endings(noun) if senses_of(ending)), "")
    senses = (
        [] if noun in vague_nouns() else senses_of(noun)[: 1 if noun in fixed_senses() else None]
    )
    weights = [_NEXT_SENSE_WEIGHT**rank for rank in range(len(senses))]
    shares: dict[str, float] = {}
    for sense, weight in zip(senses, weights, strict=True):
        if kind := kind_of(sense):
            share = weight / sum(weights) * (_ABSTRACT_WEIGHT if kind == CONCEPT else 1)
            shares[kind] = shares.get(kind, 0) + share
    return shares
