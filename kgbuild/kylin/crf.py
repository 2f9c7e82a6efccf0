"""A linear-chain CRF with two labels, trained by crfsuite and kept as plain weights.

With two labels each feature needs one number, which takes 18% of the bytes of crfsuite's file. The
marginals are computed here, since crfsuite cannot load weights.
"""

import math
from itertools import product, repeat
from pathlib import Path
from typing import Any

from msgspec import Struct
from pycrfsuite import ItemSequence, Trainer  # type: ignore[import-untyped]

from kgbuild.kylin.crfsuite_file import read_weights
from kgbuild.kylin.weights import Packed

Items = list[list[str]]
"""The features of each position in a sequence."""
_VALUE, _OTHER = "value", "other"
_LEAST_WEIGHT = 0.02
_FEW_SEQUENCES = 300


class Crf(Struct):
    weights: Packed
    """What each feature adds to the log odds of being a value."""
    transitions: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
    """From other to other, other to value, value to other, and value to value."""

    def marginals(self, items: Items) -> list[float]:
        """The probability that each position is a value, by the forward-backward algorithm."""
        weight = self.weights.table.get
        odds = [math.exp(min(sum(map(weight, item, repeat(0.0))), 50)) for item in items]
        if len(odds) == 1:
            return [odds[0] / (1 + odds[0])]
        stay_out, enter, leave, stay_in = map(math.exp, self.transitions)
        forward = odds[:1]
        for own in odds[1:]:
            forward.append(own * (enter + stay_in * forward[-1]) / (stay_out + leave * forward[-1]))
        found, backward = [], 1.0
        for own, before in zip(reversed(odds), reversed(forward), strict=True):
            found.append(before * backward / (1 + before * backward))
            backward = (leave + stay_in * own * backward) / (stay_out + enter * own * backward)
        return found[::-1]


class Example:
    """A sequence, and whether each of its positions is a value."""

    def __init__(self, items: Items, truths: list[bool]) -> None:
        self.items = ItemSequence(items)  # converted once, for all the folds that train on it
        self.labels = [_VALUE if truth else _OTHER for truth in truths]


class _UnloggedTrainer(Trainer):  # type: ignore[misc]
    def message(self, message: str) -> None:
        """Drop the training log, which the library would parse line by line."""


def train_crf(sequences: list[Example]) -> Crf | None:
    """A CRF trained on these sequences, or None if no position is a value."""
    from sklearn_crfsuite import CRF

    seen = {label for sequence in sequences for label in sequence.labels}
    if _VALUE not in seen:
        return None
    if _OTHER not in seen:
        # In formulaic text the sentence classifier leaves no wrong mention to learn from.
        examples = [set(item) for sequence in sequences for item in sequence.items.items()]
        shared = sorted(set.intersection(*examples))
        odds = math.log(len(examples) + 1)
        return Crf(Packed.of({feature: odds / len(shared) for feature in shared}))
    # With few examples, even a feature that occurs once is worth keeping.
    c1, least = (0.05, 2) if len(sequences) > _FEW_SEQUENCES else (0.01, 0)
    learner = CRF(c1=c1, c2=0.6, max_iterations=20, min_freq=least, all_possible_transitions=True)
    learner.trainer_cls = _UnloggedTrainer
    learner.fit([one.items for one in sequences], [one.labels for one in sequences])
    return from_crfsuite(learner, _LEAST_WEIGHT)


def from_crfsuite(learner: Any, least: float) -> Crf:
    """The weights of a fitted `sklearn_crfsuite.CRF`, without those smaller than `least`."""
    weights: dict[str, float] = {}
    transitions: dict[tuple[str, ...], float] = {}
    model = Path(learner.modelfile.name).read_bytes()
    for is_transition, source, label, weight in read_weights(model):
        if is_transition:
            transitions[source, label] = round(weight, 6)
        else:
            weights[source] = weights.get(source, 0.0) + (weight if label == _VALUE else -weight)
    kept = {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= least}
    stay_out, enter, leave, stay_in = (
        transitions.get(pair, 0.0) for pair in product((_OTHER, _VALUE), repeat=2)
    )
    return Crf(Packed.of(kept), (stay_out, enter, leave, stay_in))
