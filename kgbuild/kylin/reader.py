"""Trained models applied to documents."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgbuild.fact import Fact
from kgbuild.kylin.calibration import LEAST_CONFIDENCE, confident
from kgbuild.kylin.document_classifier import classify, document_features, heuristic_classes
from kgbuild.kylin.extraction import Candidate, read_candidates
from kgbuild.kylin.library import load_models
from kgbuild.kylin.model import AttributeModel, Models
from kgbuild.kylin.prepared import Prepared
from kgbuild.kylin.shrinkage import branch
from kgbuild.lexicon.wordnet import lineage
from kgbuild.matching.documents import Document
from kgbuild.matching.mentions import MentionFinder

_LEAST_USAGE = 0.08
_USUAL = 0.25
"""An attribute that fewer of the subject's likely peers have may not apply to it at all."""
_DOUBT = 0.8
"""Scales the confidence of a value that only an extractor's habit speaks for."""
_SURE = 0.5
_GUESS = 0.4
"""The weight of a class that is only a guess. Two of them must not add up to a fact."""
_LEAST_GUESS = 0.15


class Finding(NamedTuple):
    """A value that an attribute's model read, whether or not it is sure enough for the graph."""

    model: AttributeModel
    confidence: float
    candidate: Candidate

    def fact(self, title: str) -> Fact:
        line, words, value, *_ = self.candidate
        fact = value.stated(title, self.model.property, words, line.sentence.text, self.confidence)
        fact.extractor = "category" if line.is_category else "kylin"
        return fact


class Reader:
    def __init__(self, models: Models) -> None:
        self.models, self.finder = models, MentionFinder(models.lexicon)
        self._synsets = {p.synset: name for name, p in models.profiles.items() if p.synset}
        learned = {name for classifier in models.classifiers for name in classifier.classes}
        self._unlearned = {
            p.name: name for name, p in models.profiles.items() if name not in learned
        }
        self._class_names = {profile.name: name for name, profile in models.profiles.items()}
        self._by_property: dict[str, dict[str, AttributeModel]] = {}
        for group, members in models.groups.items():
            for model in members:
                self._by_property.setdefault(model.property, {})[group] = model
        self._served = {
            name: {
                p: s
                for p, s in profile.usage.items()
                if profile.group in self._by_property.get(p, ())
            }
            for name, profile in models.profiles.items()
        }
        """Each class's usage of the properties that its family has a model for."""

    def likely_classes(self, document: Document) -> dict[str, float]:
        if known := [name for name in document.classes if name in self.models.profiles]:
            return dict.fromkeys(known, 1.0)
        # A class too small for a classifier to have learned still has its categories.
        named = heuristic_classes(document, self._unlearned) if self._unlearned else []
        return dict.fromkeys(named if len(named) == 1 else (), _GUESS) | self._learned(document)

    def _learned(self, document: Document) -> dict[str, float]:
        features = document_features(document, self._class_names)
        best: dict[str, float] = {}
        for classifier in self.models.classifiers:
            likely = classify(classifier, features)
            if sum(likely.values()) >= _SURE:
                return likely
            best = max(best, likely, key=lambda odds: sum(odds.values()))
        total = sum(best.values())
        scaled = {n: _GUESS * p / total for n, p in best.items()} if total >= _LEAST_GUESS else {}
        return scaled | self._by_types(document)

    def _by_types(self, document: Document) -> dict[str, float]:
        """The narrowest class over its first type: enough to read it by, too little to state."""
        above = lineage(document.synsets[0]) if document.synsets else ()
        known = self._synsets.keys() & above
        synset = max(known, key=lambda synset: (len(lineage(synset)), synset), default=None)
        return {self._synsets[synset]: _GUESS} if synset else {}

    def _chosen(
        self, likely: dict[str, float], least: float
    ) -> Iterator[tuple[AttributeModel, float]]:
        """For each attribute of these classes, its likeliest family's model, and how usual it is."""
        usage: dict[str, dict[str, float]] = {}
        for name, probability in likely.items():
            group = self.models.profiles[name].group
            for property_id, share in self._served[name].items():
                groups = usage.setdefault(property_id, {})
                groups[group] = groups.get(group, 0.0) + probability * share
        for property_id, groups in sorted(usage.items()):
            if (share := sum(groups.values())) >= least:
                yield self._by_property[property_id][max(groups, key=groups.__getitem__)], share

    def read(
        self,
        document: Document,
        likely: dict[str, float],
        is_wanted: Callable[[AttributeModel], bool] | None = None,
    ) -> Iterator[Finding]:
        """Every value with its confidence, of the attributes of the likely classes."""
        # What an infobox omits and few of its peers have is hardly ever sure enough.
        usual = self._chosen(likely, _USUAL if document.facts else _LEAST_USAGE)
        chosen = [(model, usage) for model, usage in usual if not is_wanted or is_wanted(model)]
        if not chosen:
            return
        owner = max(likely, key=likely.__getitem__)
        profile = self.models.profiles[owner]
        page = Prepared(document, self.finder, branch(owner, profile.lineage, profile.group))
        found: list[tuple[AttributeModel, float, list[Candidate]]] = []
        for model, usage in chosen:
            if model.presence.allows(page.traits) and (offered := read_candidates(page, model)):
                found.append((model, usage, offered))
        if not found:
            return
        rows = np.array([one.signals for *_, offered in found for one in offered], np.float32)
        odds = iter(self.models.judge.log_odds(rows).tolist())
        for model, usage, offered in found:
            for position, confidence in confident([next(odds) for _ in offered], model):
                candidate = offered[position]
                applies = usage >= _USUAL or candidate.is_plain
                is_borne_out = candidate.is_named or (candidate.is_said and applies)
                if (trust := confidence * (1 if is_borne_out else _DOUBT)) >= LEAST_CONFIDENCE:
                    yield Finding(model, trust, candidate)


@lru_cache(maxsize=1)
def stored_reader(folder: Path) -> Reader:
    """A reader of the models in a folder. It is cached, since stored models never change."""
    return Reader(load_models(folder))
