"""Trained models applied to documents."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kgbuild.kog.nouns import kinds
from kgbuild.kylin.document_classifier import classify, document_features, heuristic_classes
from kgbuild.kylin.extraction import GATE, Candidate, candidates, confident, gated, sequence
from kgbuild.kylin.features import Prepared
from kgbuild.kylin.model import Extractor, Models
from kgbuild.kylin.sentence_classifier import word_matrix
from kgbuild.matching.documents import Document, Extraction

_LEAST_USAGE = 0.04
_LEAST_GROUP_PROBABILITY = 0.5


class Finding(NamedTuple):
    extractor: Extractor
    confidence: float
    candidate: Candidate

    def is_accepted(self, precision: float) -> bool:
        threshold = self.extractor.calibration.threshold(precision)
        return threshold is not None and self.confidence >= threshold

    def extraction(self, title: str) -> Extraction:
        line, words, value, _ = self.candidate
        source = "category" if line.is_category else "kylin"
        confidence = round(self.confidence, 3)
        return Extraction(
            title, self.extractor.property, value, source, confidence, line.sentence.text, words
        )


class _Group:
    """Extractors whose sentence classifiers run as one matrix."""

    def __init__(self, extractors: list[Extractor]) -> None:
        self.extractors = extractors
        words = dict.fromkeys(word for each in extractors for word in each.sentence_weights)
        self.columns = {word: column for column, word in enumerate(words)}
        self.weights = np.zeros((max(len(words), 1), len(extractors)), np.float32)
        for number, each in enumerate(extractors):
            self.weights[[self.columns[w] for w in each.sentence_weights], number] = list(
                each.sentence_weights.values()
            )


class Reader:
    def __init__(self, models: Models) -> None:
        self.models = models
        self._synsets = {p.synset: name for name, p in models.profiles.items() if p.synset}
        self._groups: dict[str, _Group] = {}
        learned = {name for each in models.classifiers for name in each.classes}
        self._unlearned = {
            p.name: name for name, p in models.profiles.items() if name not in learned
        }
        self._class_names = {profile.name: name for name, profile in models.profiles.items()}

    def likely_classes(self, document: Document) -> dict[str, float]:
        if known := [name for name in document.classes if name in self.models.profiles]:
            return dict.fromkeys(known, 1.0)
        # A wiki too small to train a classifier still has its categories.
        if self._unlearned and len(named := heuristic_classes(document, self._unlearned)) == 1:
            return {named[0]: _LEAST_GROUP_PROBABILITY}
        features = document_features(document, self._class_names)
        verdicts = (classify(classifier, features) for classifier in self.models.classifiers)
        sure = (likely for likely in verdicts if sum(likely.values()) >= _LEAST_GROUP_PROBABILITY)
        return next(sure, None) or self._by_types(document)

    def _by_types(self, document: Document) -> dict[str, float]:
        """The narrowest class over its first type: enough to read it by, too little to state."""
        above = kinds(document.synsets[0]) if document.synsets else ()
        synset = max(
            (s for s in above if s in self._synsets), key=lambda s: (len(kinds(s)), s), default=None
        )
        return {self._synsets[synset]: _LEAST_GROUP_PROBABILITY} if synset else {}

    def read(self, page: Prepared, likely: dict[str, float]) -> Iterator[Finding]:
        """Every value with its confidence, accepted or not, of the attributes of the likely classes."""
        groups: dict[str, float] = {}
        usage: dict[str, float] = {}
        for name, probability in likely.items():
            profile = self.models.profiles[name]
            groups[profile.group] = groups.get(profile.group, 0.0) + probability
            for property_id, share in profile.usage.items():
                usage[property_id] = usage.get(property_id, 0.0) + probability * share
        best = max(groups, key=groups.__getitem__, default="")
        if (
            groups.get(best, 0) < _LEAST_GROUP_PROBABILITY
            or not self.models.groups.get(best)
            or not page.lines
        ):
            return
        if best not in self._groups:
            self._groups[best] = _Group(self.models.groups[best])
        group = self._groups[best]
        scores = word_matrix(page.lines, group.columns) @ group.weights
        for number, extractor in enumerate(group.extractors):
            if usage.get(extractor.property, 0) >= _LEAST_USAGE and extractor.presence.allows(
                page.traits
            ):
                kind, column = extractor.value_type, scores[:, number]
                rows = np.flatnonzero(column >= GATE) if extractor.pipeline else range(len(column))
                scored = [
                    (float(column[row]), page.lines[row])
                    for row in rows
                    if kind in page.lines[row].by_type
                ]
                passed = gated(scored, extractor.pipeline)
                sequences = [
                    (s, line, sequence(line, kind, s, extractor.known)) for s, line in passed
                ]
                found = candidates(extractor.crf, sequences, kind, extractor.known)
                for confidence, each in confident(
                    found, extractor.calibration.weights, extractor.multiple
                ):
                    yield Finding(extractor, confidence, each)
