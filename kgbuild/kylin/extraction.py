"""One property's values in a document: sentence classifier, CRF, then calibrated confidence."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgbuild.kylin.crf import Crf
from kgbuild.kylin.features import Line, step
from kgbuild.kylin.model import KnownValues
from kgbuild.matching.documents import Known, Mention

GATE = -2.0
"""The log odds that the classifier must give a sentence. It errs towards recall."""
MOST_SENTENCES = 6
_LEAST_MARGINAL = 0.03


class Candidate(NamedTuple):
    line: Line
    words: str
    value: Known
    signals: list[float]
    """What calibration weighs."""


def gated(scored: Iterable[tuple[float, Line]], pipeline: bool) -> list[tuple[float, Line]]:
    """Without the pipeline every sentence goes on, and the classifier's verdict is only a feature."""
    if not pipeline:
        return list(scored)
    return sorted((each for each in scored if each[0] >= GATE), key=lambda each: -each[0])[
        :MOST_SENTENCES
    ]


def sequence(
    line: Line, value_type: str, score: float, known: KnownValues, own: frozenset[str] = frozenset()
) -> list[list[str]]:
    """A training article's `own` values must not vouch for themselves in the lexicon."""
    items = []
    verdict = f"sentence={round(score)}"
    for index in line.by_type[value_type]:
        count = max(
            (known.counts.get(key, 0) - (key in own) for key in line.mentions[index].keys),
            default=0,
        )
        seen = f"known={step(count) if count > 1 else 0}"
        items.append(
            [*line.item(index), verdict, seen, f"{seen} {line.is_category} {line.position == 0}"]
        )
    return items


def logit(probability: float) -> float:
    bounded = min(max(probability, 0.002), 0.998)
    return math.log(bounded / (1 - bounded))


def candidates(
    crf: Crf,
    sequences: Sequence[tuple[float, Line, list[list[str]]]],
    value_type: str,
    known: KnownValues,
) -> list[Candidate]:
    """One for each value, with its best sentence."""
    found: dict[str, list[tuple[float, float, Line, Mention]]] = {}
    for score, line, items in sequences:
        for index, marginal in zip(line.by_type[value_type], crf.marginals(items), strict=True):
            if marginal >= _LEAST_MARGINAL:
                mention = line.mentions[index]
                found.setdefault(known.key(mention), []).append((marginal, score, line, mention))
    peaks = {key: max(each[0] for each in sightings) for key, sightings in found.items()}
    results = []
    for key, sightings in found.items():
        prose = [each for each in sightings if not each[2].is_category]
        in_prose = max((each[0] for each in prose), default=0.0)
        in_category = max((each[0] for each in sightings if each[2].is_category), default=0.0)
        # A sentence is better evidence than a category, and a full date better than its year.
        fair = [each for each in prose if each[0] >= peaks[key] / 4] or sightings
        _, score, line, mention = max(
            fair, key=lambda each: each[0] * (1 + _is_full_date(each[3].value))
        )
        rival = max((peak for other, peak in peaks.items() if other != key), default=0.0)
        signals = [
            1.0,
            logit(peaks[key]),
            in_prose,
            in_category,
            score / 3,
            math.log(len(sightings)),
            rival,
            float(rival > peaks[key]),
        ]
        words = line.sentence.text[mention.start : mention.end]
        results.append(Candidate(line, words, known.value(mention, words), signals))
    return results


def _is_full_date(value: Known) -> bool:
    return value.kind == "date" and len(value.value) >= 10


def confident(
    found: list[Candidate], weights: list[float], multiple: bool
) -> list[tuple[float, Candidate]]:
    """With their confidence, the best first. An attribute with one value keeps only that."""
    odds = [sum(map(float.__mul__, weights, each.signals)) for each in found]
    scored = sorted(
        ((1 / (1 + math.exp(-o)), each) for o, each in zip(odds, found, strict=True)),
        key=lambda s: -s[0],
    )
    return scored if multiple else scored[:1]
