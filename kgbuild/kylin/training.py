"""The attribute models of one group of classes, trained and tried on held-out articles (2.2.3)."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.kylin.calibration import Trial
from kgbuild.kylin.crf import Crf, Example, train_crf
from kgbuild.kylin.examples import Labelled, TrainingArticle, label, main_type
from kgbuild.kylin.extraction import candidates, gated, sequence
from kgbuild.kylin.features import Line, keywords
from kgbuild.kylin.model import AttributeModel, Calibration, KnownValues
from kgbuild.kylin.presence import LEAST_ARTICLES, Presence, train_presence
from kgbuild.kylin.sentence_classifier import train_bagged, word_matrix
from kgbuild.kylin.weights import Packed
from kgbuild.kylin.wordings import Wordings, learn_wordings
from kgbuild.matching.agreement import is_right, name_key, repeats_title
from kgbuild.matching.documents import Known

MAX_ARTICLES = 800
"""The most that one attribute's model learns from."""
MIN_ARTICLES = 3
LEAST_STATING = 0.05
"""The share of its articles that must state an attribute, for it to be learned."""
_TITLE_SHARE = 0.5
_LACKING_SHARE = 0.15
_MULTIPLE_SHARE = 0.15
"""An attribute takes several values if more than this share of its infoboxes give several."""
_LACKING_USAGES = 400
_PRESENCE_ARTICLES = 1500
_SMALL, _LARGE = 40, 200
_KNOWN_VALUES = 1500
_Sequences = list[tuple[float, Line, list[list[str]]]]


class Target(Struct):
    property: str
    name: str
    broader: list[str] = []


def _in_turns(articles: list[TrainingArticle]) -> list[TrainingArticle]:
    """The articles of each class taken in turn, so that a cap never crowds out a small class."""
    seen: Counter[str] = Counter()
    ranked = []
    for article in sorted(articles, key=lambda a: zlib.crc32(a.document.title.encode()[::-1])):
        seen[article.document.classes[0]] += 1
        ranked.append((seen[article.document.classes[0]], article))
    return [article for _, article in sorted(ranked, key=lambda pair: pair[0])]


class Trainer:
    def __init__(self, articles: list[TrainingArticle]) -> None:
        self._articles = _in_turns(articles)
        self._presences: dict[str, Presence] = {}
        row = 0
        for article in self._articles:
            article.rows = range(row, row + len(article.lines))
            row = article.rows.stop
        lines = [line for article in self._articles for line in article.lines]
        self._matrix, self._words = word_matrix(lines)

    def train(self, target: Target) -> tuple[AttributeModel, Trial] | None:
        having = self._having(target.property)
        if len(having) < MIN_ARTICLES or _holds_titles(having, target.property):
            return None
        value_type = main_type(having, target.property)
        chosen = having[:MAX_ARTICLES]
        lacking = self._lacking(target.property, chosen)
        stems = keywords(target.name)
        chosen += lacking[: int(_LACKING_SHARE * len(chosen))]
        examples = [label(a, target.property, value_type, stems) for a in chosen]
        stating = [example for example in examples if not example.is_doubtful]
        is_stated = len(stating) >= max(MIN_ARTICLES, LEAST_STATING * len(examples))
        if not is_stated or not any(example.negatives for example in examples):
            return None
        weights, scores = train_bagged(examples, self._matrix, self._words)
        known = _known_values([a.document.facts[target.property] for a in having], value_type)
        several = sum(len(example.own_keys()) > 1 for example in stating)
        multiple = several > _MULTIPLE_SHARE * len(stating)
        model = AttributeModel(
            target.property, value_type, multiple, len(stating), stems, _habits(examples, known),
            Packed.of(weights), known, Crf(Packed.of({})), Calibration([]), Presence(),
        )  # fmt: skip
        prepared = [self._sequences(e, s, model) for e, s in zip(examples, scores, strict=True)]
        data = [
            list(self._labelled(e, *p, value_type)) for e, p in zip(examples, prepared, strict=True)
        ]
        peers = [*having[:MAX_ARTICLES], *lacking[:_LACKING_USAGES]]

        def wordings(unseen: set[TrainingArticle]) -> Wordings:
            usages = [article.usage for article in peers if article not in unseen]
            return learn_wordings(usages, target.property, target.broader)

        passed = [sequences for sequences, _ in prepared]
        trial = Trial.of(_held_out(examples, passed, data, model, wordings))
        if not trial.truths or not (crf := train_crf(list(chain.from_iterable(data)))):
            return None
        presence = self._presence(target)
        return replace(model, crf=crf, presence=presence, wordings=wordings(set())), trial

    def _having(self, property_id: str) -> list[TrainingArticle]:
        return [article for article in self._articles if property_id in article.document.facts]

    def _lacking(self, property_id: str, having: list[TrainingArticle]) -> list[TrainingArticle]:
        """The articles that lack the property, though others of their class have it."""
        classes = {article.document.classes[0] for article in having}
        peers = (article for article in self._articles if article.document.classes[0] in classes)
        return [article for article in peers if property_id not in article.document.facts]

    def _presence(self, target: Target) -> Presence:
        """An attribute too rare to tell goes by a broader one: `death city` by `death place`."""
        for name in (target.property, *target.broader):
            if name not in self._presences and len(having := self._having(name)) >= LEAST_ARTICLES:
                parts = (having, self._lacking(name, having[:MAX_ARTICLES]))
                self._presences[name] = train_presence(
                    *([article.traits for article in part[:_PRESENCE_ARTICLES]] for part in parts)
                )
            if name in self._presences:
                return self._presences[name]
        return Presence()

    def _sequences(
        self, example: Labelled, scores: Any, model: AttributeModel
    ) -> tuple[_Sequences, _Sequences]:
        """The sentences that the classifier passes on; and the positives that it would miss."""
        every = zip(scores.tolist(), example.article.lines, strict=True)
        scored = [(score, line) for score, line in every if model.value_type in line.by_type]
        passed = gated(scored, model)
        positives = [example.article.lines[position] for position in example.positives]
        missed = [(s, line) for s, line in scored if line in positives and (s, line) not in passed]
        own = example.own_keys()
        return tuple(
            [(s, line, sequence(line, s, model, own)) for s, line in part]
            for part in (passed, missed)
        )  # type: ignore[return-value]

    def _labelled(
        self, example: Labelled, passed: _Sequences, missed: _Sequences, value_type: str
    ) -> Iterator[Example]:
        for score, line, items in passed + missed:
            position = example.article.lines.index(line)
            if marked := example.positives.get(position):
                yield Example(items, [index in marked for index in line.by_type[value_type]])
            elif position in example.negatives and not (
                example.is_doubtful and not example.facts and score > 0
            ):
                yield Example(items, [False] * len(items))


def _holds_titles(having: list[TrainingArticle], property_id: str) -> bool:
    """Whether the property mostly repeats the title, as `name` does."""
    documents = (article.document for article in having)
    count = sum(any(repeats_title(v, d.title) for v in d.facts[property_id]) for d in documents)
    return count > _TITLE_SHARE * len(having)


def _known_values(infoboxes: list[list[Known]], value_type: str) -> KnownValues:
    """What to remember of the values that each infobox gives the property."""
    if value_type != "name":
        sizes = [len(fact.value) for facts in infoboxes for fact in facts if fact.kind == "date"]
        return KnownValues(only_years=sizes.count(4) > 0.95 * len(sizes))
    forms = Counter((fact.kind, fact.value) for facts in infoboxes for fact in facts)
    keys = (sorted({name_key(fact.value) for fact in facts}) for facts in infoboxes)
    counts = Counter(chain.from_iterable(keys))
    kept = {key: count for key, count in counts.most_common(_KNOWN_VALUES) if count > 1}
    usual = {name_key(text): Known(kind, text) for (kind, text), _ in reversed(forms.most_common())}
    texts = sum(count for (kind, _), count in forms.items() if kind == "text")
    return KnownValues(kept, {key: usual[key] for key in kept}, texts > 0.9 * forms.total())


def _habits(examples: list[Labelled], known: KnownValues) -> list[float]:
    """The shares that `AttributeModel.habits` describes."""
    having = [example for example in examples if example.facts]
    counts = (
        sum(bool(example.positives) for example in having),
        sum(0 in example.positives for example in having),
        sum(any(known.counts.get(key, 0) > 2 for key in example.own_keys()) for example in having),
    )
    return [round(count / len(having), 2) for count in counts]


def _held_out(
    examples: list[Labelled],
    passed: list[_Sequences],
    data: list[list[Example]],
    model: AttributeModel,
    wordings: Callable[[set[TrainingArticle]], Wordings],
) -> Iterator[list[tuple[list[float], bool]]]:
    """Each article's candidates, by a CRF and wordings that never saw it."""
    folds = 2 if len(examples) >= _LARGE else 5 if len(examples) < _SMALL else 3
    for fold in range(folds):
        others = (article for number, article in enumerate(data) if number % folds != fold)
        if crf := train_crf(list(chain.from_iterable(others))):
            unseen = {example.article for example in examples[fold::folds]}
            blind = replace(model, crf=crf, wordings=wordings(unseen))
            for example, sequences in list(zip(examples, passed, strict=True))[fold::folds]:
                if example.facts:
                    found = candidates(blind, sequences, example.own_keys())
                    yield [(c.signals, is_right(c.value, c.words, example.facts)) for c in found]
