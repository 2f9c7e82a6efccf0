"""A linear-chain CRF with two labels, trained by crfsuite and kept as plain weights.

With two labels each feature needs one number, which is a tenth of crfsuite's own file and as
quick to apply.
"""

import math
import re
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from kgbuild.kylin.weights import Packed

Items = list[list[str]]
"""The features of each position in a sequence."""
_VALUE, _OTHER = "value", "other"
_LEAST_WEIGHT = 0.02
_FEW_SEQUENCES = 300
_DUMPED_WEIGHT = re.compile(r"^  \(([01])\) (.*) --> (\w+): (\S+)$", re.MULTILINE)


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
        return Crf(Packed.of({feature: odds / len(shared) for feature in shared}))
    # With few examples, even a feature that occurs once is worth keeping.
    c1, least = (0.05, 2) if len(sequences) > _FEW_SEQUENCES else (0.01, 0)
    learner = CRF(c1=c1, c2=0.6, max_iterations=20, min_freq=least, all_possible_transitions=True)
    labels = [[_VALUE if truth else _OTHER for truth in truths] for _, truths in sequences]
    learner.fit([items for items, _ in sequences], labels)
    return from_crfsuite(learner.tagger_, _LEAST_WEIGHT)


def from_crfsuite(tagger: Any, least: float) -> Crf:
    """From its dump, since the library's own parser of that is slow."""
    with TemporaryDirectory(prefix="kgbuild-") as folder:
        tagger.dump(f"{folder}/dump")
        rows = _DUMPED_WEIGHT.findall(Path(folder, "dump").read_text(encoding="utf-8"))
    weights: dict[str, float] = {}
    transitions: dict[tuple[str, str], float] = {}
    for is_transition, source, label, text in rows:
        if is_transition == "1":
            transitions[source, label] = float(text)
        else:
            weight = float(text) if label == _VALUE else -float(text)
            weights[source] = weights.get(source, 0.0) + weight
    a, b, c, d = (transitions.get((x, y), 0.0) for x in (_OTHER, _VALUE) for y in (_OTHER, _VALUE))
    kept = {feature: round(w, 2) for feature, w in weights.items() if abs(w) >= least}
    return Crf(Packed.of(kept), (a, b, c, d))
