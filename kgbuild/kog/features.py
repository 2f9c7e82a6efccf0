"""Candidate pairs of classes, and the evidence that one subsumes the other (3.4.1)."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from kgbuild.kog.attribute_names import clean_name, signature
from kgbuild.kog.drafts import Draft
from kgbuild.kog.nouns import is_person_synset, kinds
from kgbuild.kog.survey import Survey
from kgbuild.kog.wordnet_mapping import EMPTY_HEADS, similarity
from kgbuild.lexicon import wordnet

Pair = tuple[int, int]
"""The positions of a child and a parent among the drafts."""

_DIMENSIONS = 2048
_NEIGHBOURS = 5
_SAMPLE = 24
_WORD = re.compile(r"[a-z]{3,}")
_SIMILARITY_STEPS = {"weak": 0.1, "strong": 0.3}
_MIN_TRANSFERS = 5


def pair_features(drafts: list[Draft], survey: Survey) -> dict[Pair, list[str]]:
    """Only pairs with some sign of kinship are candidates, so their number grows linearly."""
    similarities = {
        "attributes": _cosines([_attribute_words(draft) for draft in drafts]),
        "sentences": _cosines([_words(i.sentence for i in d.instances[:_SAMPLE]) for d in drafts]),
        "categories": _cosines(
            [_words(c for i in d.instances[:_SAMPLE] for c in i.categories) for d in drafts]
        ),
    }
    transfers = _transfers(drafts, survey)
    degree = Counter(child for child, _ in transfers)
    features: dict[Pair, list[str]] = defaultdict(list)
    for pair in _nearest(sum(similarities.values())):  # type: ignore[arg-type]
        features[pair] = []
    for pair, feature in _indexed_features(drafts, survey):
        features[pair].append(feature)
    for (child, parent), count in transfers.items():
        features[child, parent].append("editors moved pages between them")
        if count >= _MIN_TRANSFERS and degree[parent] > 2 * degree[child]:
            features[child, parent].append("editors specialise the parent")
    for (child, parent), found in features.items():
        for kind, cosines in similarities.items():
            steps = _SIMILARITY_STEPS.items()
            found += [
                f"{name} likeness of {kind}"
                for name, least in steps
                if cosines[child, parent] >= least
            ]
        found += _relative_features(drafts[child], drafts[parent])
    return {pair: features[pair] for pair in sorted(features) if pair[0] != pair[1]}


def _indexed_features(drafts: list[Draft], survey: Survey) -> Iterator[tuple[Pair, str]]:
    by_name = {signature(draft.name.lower()): n for n, draft in enumerate(drafts)}
    by_synset = defaultdict(list)
    for n, draft in enumerate(drafts):
        if draft.mapping and is_general(draft):
            by_synset[draft.mapping.synset].append(n)
    general_nouns = defaultdict(list)
    for (specific, general), count in survey.hearst.items():
        if count > 2 * survey.hearst.get((general, specific), 0) and general in by_name:
            general_nouns[specific].append(by_name[general])
    for child, draft in enumerate(drafts):
        for start in range(1, len(draft.words)):
            if (parent := by_name.get(signature(" ".join(draft.words[start:])))) is not None:
                yield (child, parent), "name ends in the parent's"
        for category in {category for use in draft.uses for category in use.categories}:
            name = re.sub(r" infobox(?:es| templates)$", "", category.lower())
            if (parent := by_name.get(signature(name))) is not None:
                yield (child, parent), "template is in the parent's category"
        for parent in general_nouns.get(draft.words[-1], ()):
            yield (child, parent), "prose gives it as an example of the parent"
        lineage = kinds(draft.mapping.synset) if draft.mapping else frozenset()
        for synset in sorted(lineage.union(draft.coverage).intersection(by_synset)):
            for parent in by_synset[synset]:
                mapping = drafts[parent].mapping
                assert mapping
                if synset in lineage:
                    yield (
                        (child, parent),
                        IS_A_IN_WORDNET if mapping.names_synset else "is under the parent's synset",
                    )
                if draft.mapping and draft.mapping.synset == synset:
                    yield (child, parent), "has the parent's synset"
                if draft.coverage.get(synset, 0) >= 0.7:
                    # People have many roles, so one role says little of the others.
                    whose = "people also have" if is_person_synset(synset) else "instances are of"
                    yield (child, parent), f"most {whose} the parent's synset"


IS_A_IN_WORDNET = "is a kind of the parent in WordNet"


def is_general(draft: Draft) -> bool:
    """A class named for a country, league or series is nobody's parent."""
    return draft.name.islower() or bool(draft.mapping and draft.mapping.names_synset)


def _relative_features(child: Draft, parent: Draft) -> Iterator[str]:
    if not is_general(parent):
        yield "parent has a proper name"
    elif not is_general(child):
        yield "only the child has a proper name"
    if any(word[:5] not in child.text for word in parent.words[:-1]):
        yield "its instances lack a word of the parent's name"
    if child.words[-1] == parent.words[-1] and child.words[-1] not in EMPTY_HEADS:
        yield "names have one head"
    if parent.subjects >= 2 * child.subjects:
        yield "parent is larger"
    if child.mapping and parent.mapping:
        own, theirs = child.mapping.synset, parent.mapping.synset
        if own != theirs and own in wordnet.lineage(theirs):
            yield "parent is a kind of it in WordNet"
        elif similarity(own, theirs) < 0.6 and theirs not in wordnet.lineage(own):
            yield "far apart in WordNet"
        if parent.coverage.get(own, 0) >= 0.05 and own not in wordnet.lineage(theirs):
            yield "some of the parent's instances are of its synset"


def _transfers(drafts: list[Draft], survey: Survey) -> Counter[Pair]:
    position = {use.name: n for n, draft in enumerate(drafts) for use in draft.uses}
    counts: Counter[Pair] = Counter()
    for (old, new), count in survey.history.templates.items():
        if old in position and new in position and position[old] != position[new]:
            counts[position[old], position[new]] += count
            counts[position[new], position[old]] += count
    return counts


def _attribute_words(draft: Draft) -> Counter[str]:
    names = (
        clean_name(key.name)
        for use in draft.uses
        for key in use.keys
        if key.subjects > use.subjects / 7
    )
    return Counter(word for name in names for word in name.split())


def _words(texts: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(texts).lower()))


def _cosines(bags: list[Counter[str]]) -> NDArray[np.float32]:
    """TF/IDF cosines of all pairs, with words hashed so that memory does not grow with them."""
    documents = Counter(word for bag in bags for word in bag)
    column = {
        word: zlib.crc32(word.encode()) % _DIMENSIONS for word, n in documents.items() if n > 1
    }
    vectors = np.zeros((len(bags), _DIMENSIONS), dtype=np.float32)
    for row, bag in enumerate(bags):
        words = [word for word in bag if word in column]
        rarity = np.log(len(bags) / np.array([documents[word] for word in words]))
        weights = np.sqrt(np.array([bag[word] for word in words])) * rarity
        np.add.at(vectors[row], [column[word] for word in words], weights)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return np.asarray(np.round(vectors @ vectors.T, 4))


def _nearest(closeness: NDArray[np.float32]) -> Iterator[Pair]:
    for child, row in enumerate(closeness):
        for parent in np.argsort(-row, kind="stable")[: _NEIGHBOURS + 1]:
            if row[parent] > 0.3:
                yield child, int(parent)
