"""A linear-chain CRF with two labels, trained by crfsuite and kept as plain weights.

With two labels each feature needs one number, which is a tenth of crfsuite's own file and as
quick to apply.
"""

import math
from itertools import repeat

from msgspec import Struct

Items = list[list[str]]
"""The features of each position in a sequence."""
_VALUE, _OTHER = "value", "other"
_LEAST_WEIGHT = 0.02


class Crf(Struct):
    weights: dict[str, float]
    """What each feature adds to the log odds of being a value."""
    transitions: tuple[float, float, float, float]
    """From other to other, other to value, value to other, and value to value."""

    def marginals(self, items: Items) -> list[float]:
        """The probability that each position is a value, by the forward-backward algorithm."""
        odds = [math.exp(min(sum(map(self.weights.get, item, repeat(0.0))), 50)) for item in items]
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


def train_crf(sequences: list[tuple[Items, list[bool]]]) -> Crf | None:
    """None unless some position is a value."""
    from sklearn_crfsuite import CRF

    seen = {truth for _, truths in sequences for truth in truths}
    if True not in seen:
        return None
    if False not in seen:
        # In formulaic text the sentence classifier leaves no wrong mention to learn from.
        examples = [set(item) for items, _ in sequences for item in items]
        shared = sorted(set.intersection(*examples))
        odds = math.log(len(examples) + 1)
        return Crf({feature: odds / len(shared) for feature in shared}, (0.0, 0.0, 0.0, 0.0))
    learner = CRF(c1=0.05, c2=0.3, max_iterations=20, min_freq=2, all_possible_transitions=True)
    labels = [[_VALUE if truth else _OTHER for truth in truths] for _, truths in sequences]
    learner.fit([items for items, _ in sequences], labels)
    return from_crfsuite(learner.state_features_, learner.transition_features_, _LEAST_WEIGHT)


def from_crfsuite(
    states: dict[tuple[str, str], float], transitions: dict[tuple[str, str], float], least: float
) -> Crf:
    weights: dict[str, float] = {}
    for (feature, label), weight in states.items():
        weights[feature] = weights.get(feature, 0.0) + (weight if label == _VALUE else -weight)
    a, b, c, d = (transitions.get((x, y), 0.0) for x in (_OTHER, _VALUE) for y in (_OTHER, _VALUE))
    return Crf(
        {feature: round(w, 2) for feature, w in weights.items() if abs(w) >= least}, (a, b, c, d)
    )
