"""Confidences that mean what they say, fitted to held-out articles."""

import numpy as np

from kgbuild.kylin.extraction import Candidate, confident
from kgbuild.kylin.model import Calibration

# An extractor with little held-out data stays near the CRF's own marginal.
_PRIOR = np.array([-0.2, 0.8, 0.0, 0.0, 0.1, 0.3, -0.5, -0.3])
_PRIOR_STRENGTH = 2.0
_LEAST_CONFIDENCE = 0.6
_LEAST_RIGHT = 4
_CURVE_POINTS = 60


def calibrate(judged: list[list[tuple[Candidate, bool]]], multiple: bool) -> Calibration:
    """`judged` has each held-out article's candidates, and whether its infobox agrees."""
    pairs = [pair for article in judged for pair in article]
    weights = _PRIOR.copy()
    if pairs:
        signals = np.array([candidate.signals for candidate, _ in pairs])
        truths = np.array([truth for _, truth in pairs], dtype=float)
        for _ in range(8):  # Newton's method for a logistic regression that is pulled to the prior
            predicted = 1 / (1 + np.exp(-signals @ weights))
            gradient = signals.T @ (truths - predicted) - _PRIOR_STRENGTH * (weights - _PRIOR)
            curvature = (
                signals.T * predicted * (1 - predicted)
            ) @ signals + _PRIOR_STRENGTH * np.eye(len(weights))
            weights += np.clip(np.linalg.solve(curvature, gradient), -1, 1)
    fitted: list[float] = np.round(weights, 4).tolist()
    outcomes = []
    for article in judged:
        truth_of = {id(candidate): truth for candidate, truth in article}
        kept = confident([candidate for candidate, _ in article], fitted, multiple)
        outcomes += [(confidence, truth_of[id(candidate)]) for confidence, candidate in kept]
    return Calibration(fitted, _curve(sorted(outcomes, reverse=True)))


def _curve(outcomes: list[tuple[float, bool]]) -> list[tuple[float, float]]:
    curve, right, expected = [], 0, 0.0
    for count, (confidence, truth) in enumerate(outcomes, 1):
        if confidence < _LEAST_CONFIDENCE:
            break
        right, expected = right + truth, expected + confidence
        if right >= _LEAST_RIGHT:
            # Counts alone would reward a lucky run, so the confidences get an equal say.
            curve.append((round(confidence, 4), round((right + expected) / (2 * count), 4)))
    return curve[:: 1 + len(curve) // _CURVE_POINTS] + curve[-1:]
