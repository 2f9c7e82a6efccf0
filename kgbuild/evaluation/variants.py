"""Kylin's variants compared on a few classes: relabelling and pipeline (2.3.3), the long tail (4)."""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kgbuild.evaluation.held_out import HEAD_ARTICLES, Tally, Truth, curve
from kgbuild.evaluation.laboratory import Laboratory
from kgbuild.kog.model import Ontology
from kgbuild.kylin.features import Prepared
from kgbuild.kylin.model import Models
from kgbuild.kylin.outside import Text, Weights, sightings
from kgbuild.kylin.reader import Reader
from kgbuild.kylin.shrinkage import related, size_adjusted_weight
from kgbuild.kylin.training import Variant
from kgbuild.matching.agreement import is_right
from kgbuild.matching.documents import Extraction
from kgbuild.pipeline.learning import Training, examples
from kgbuild.pipeline.prose import mention_finder

_ATTRIBUTES = 12
_RELATED_CLASSES = 6
_LENT_ARTICLES = 150
_PREDICATES = 3
Curves = dict[str, list[Tally]]


class Comparison:
    """Each article is read as of its true class, so that only the extractors differ."""

    def __init__(
        self, lab: Laboratory, ontology: Ontology, training: Training, truths: dict[str, Truth]
    ) -> None:
        self._ontology, self._training, self._truths = ontology, training, truths
        self._finder = mention_finder(lab.work)

    def _of(self, classes: list[str]) -> dict[str, Truth]:
        return {
            page: truth
            for page, truth in self._truths.items()
            if truth.class_id in classes and truth.document
        }

    def _models(
        self,
        weights: dict[str, dict[str, float]],
        phrases: dict[str, list[str]],
        variant: Variant,
        only: int | None = None,
    ) -> Models:
        """A model of its own for each class, from the classes with these weights."""
        plans = [
            plan
            for name in weights
            for plan in self._training.plans(name, [name], weights[name], phrases, variant)
        ]
        for plan in plans if only else ():
            usage = self._training.usage[plan.group]
            plan.targets = sorted(plan.targets, key=lambda target: -usage[target.property])[:only]
        return Models(
            [], self._training.profiles({name: name for name in weights}), self._training.run(plans)
        )

    def _read(
        self, models: Models, truths: dict[str, Truth], elsewhere: bool = False
    ) -> Iterator[Extraction]:
        reader = Reader(models)
        for page, truth in truths.items():
            assert truth.document
            findings = reader.read(Prepared(truth.document, self._finder), {truth.class_id: 1.0})
            yield from (
                each.extraction(page) for each in findings if not each.candidate.line.is_category
            )
            for source, sentence in truth.document.elsewhere if elsewhere else ():
                for each in sightings(
                    truth.document,
                    [],
                    Text(source, [sentence], is_linked=True),
                    reader,
                    self._finder,
                    0.5,
                ):
                    each.extraction.confidence = Weights().score(
                        each.extraction.confidence, each.distance, each.rank
                    )
                    yield each.extraction

    def pipeline_variants(self, count: int) -> Curves:
        """On the commonest attributes of the smallest head classes, since no pipeline is slow."""
        sizes = self._training.sizes
        classes = sorted(
            (name for name in sizes if sizes[name] >= HEAD_ARTICLES), key=sizes.__getitem__
        )[:count]
        truths, alone = self._of(classes), {name: {name: 1.0} for name in classes}
        curves = {}
        for relabel, pipeline in ((True, True), (True, False), (False, True), (False, False)):
            models = self._models(alone, {}, Variant(relabel, pipeline), _ATTRIBUTES)
            name = f"{'' if relabel else 'no '}relabel, {'' if pipeline else 'no '}pipeline"
            curves[name] = curve(truths, list(self._read(models, truths)))
        return curves

    def long_tail(self, count: int, shared: Models, phrases: dict[str, list[str]]) -> Curves:
        sizes = self._training.sizes
        tail = {
            truth.class_id
            for truth in self._truths.values()
            if truth.is_tail and truth.class_id in sizes
        }
        classes = sorted(tail, key=lambda name: zlib.crc32(name.encode()))[:count]
        truths, alone = self._of(classes), {name: {name: 1.0} for name in classes}
        lenders, phrases = {name: self._lenders(name) for name in classes}, _exclusive(phrases)

        def weighted(weight: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
            capped = {
                n: {o: w * min(1, _LENT_ARTICLES / sizes[o]) for o, w in weight[n].items()}
                for n in classes
            }
            return {name: capped[name] | alone[name] for name in classes}

        uniform = weighted({name: dict.fromkeys(lenders[name], 1.0) for name in classes})
        by_size = weighted(
            {
                name: dict.fromkeys(lenders[name], size_adjusted_weight(sizes[name]))
                for name in classes
            }
        )
        models = {
            "baseline": self._models(alone, {}, Variant()),
            "retraining": self._models(alone, phrases, Variant()),
            "shrinkage, uniform": self._models(uniform, {}, Variant()),
            "shrinkage, size-adjusted": self._models(by_size, {}, Variant()),
            "shrinkage, precision-directed": self._models(
                weighted(self._precisions(lenders)), {}, Variant()
            ),
            "shrinkage, uniform, and retraining": self._models(uniform, phrases, Variant()),
            "shrinkage, shared model (the default)": shared,
        }
        curves = {
            name: curve(truths, list(self._read(each, truths))) for name, each in models.items()
        }
        curves["the default, with other articles"] = curve(
            truths, list(self._read(shared, truths, elsewhere=True))
        )
        return curves

    def _lenders(self, name: str) -> list[str]:
        """The related classes that share most attributes with it."""
        usage, sizes = self._training.usage, self._training.sizes

        def overlap(other: str) -> float:
            return sum(share * usage[other].get(p, 0) for p, share in usage[name].items()) * min(
                sizes[other], _LENT_ARTICLES
            )

        return sorted(
            related(self._ontology, self._ontology.classes[name], list(sizes)), key=overlap
        )[-_RELATED_CLASSES:]

    def _precisions(self, lenders: dict[str, list[str]]) -> dict[str, dict[str, float]]:
        """How often a lender's own extractors agree with the borrower's infoboxes."""
        sizes = self._training.sizes
        others = {
            o: {o: min(1.0, _LENT_ARTICLES / sizes[o])} for found in lenders.values() for o in found
        }
        reader = Reader(self._models(others, {}, Variant(), _ATTRIBUTES))
        precisions: dict[str, dict[str, float]] = {}
        for name, found in lenders.items():
            pages = [
                Prepared(each, self._finder)
                for each in examples(self._training.files, {name: 1.0})[:30]
            ]
            precisions[name] = {}
            for other in found:
                verdicts = [
                    is_right(each.candidate.value, each.candidate.words, facts)
                    for page in pages
                    for each in reader.read(page, {other: 1.0})
                    if each.confidence >= 0.5
                    and (facts := page.document.facts.get(each.extractor.property))
                ]
                precisions[name][other] = sum(verdicts) / (len(verdicts) + 1)
        return precisions


def _exclusive(phrases: dict[str, list[str]]) -> dict[str, list[str]]:
    """The predicates that belong to one attribute alone (4.2.1)."""
    owners = Counter(phrase for found in phrases.values() for phrase in set(found))
    return {
        name: [p for p in found if owners[p] == 1][:_PREDICATES] for name, found in phrases.items()
    }


def plot(panels: dict[str, Curves], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5 * len(panels), 4.8), layout="constrained")
    for axes, (title, curves) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        for name, points in curves.items():
            axes.plot(
                [p.recall for p in points], [p.precision for p in points], marker=".", label=name
            )
        axes.set(title=title, xlabel="Recall", ylabel="Precision", xlim=(0, 0.8), ylim=(0.4, 1.01))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower left", fontsize="small")
    figure.savefig(path, dpi=90)
