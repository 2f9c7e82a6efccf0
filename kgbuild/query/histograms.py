"""Dates and amounts in bins whose edges are round in their everyday unit."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import pairwise
from typing import NamedTuple

from kgbuild.query.scales import Scale

MAX_BINS = 16
_OUTLIER_SHARE = 0.05
_OUTER_DIGITS = 4
_WIDEST_SPAN = 1000  # values this many times below the median share the first bin
_TINY = 1e-15
_SKEWED = 20  # of the largest usual value to the median: beyond it, bins grow by factors


class Spread(NamedTuple):
    """The magnitudes at each of the `QUANTILES`."""

    least: float
    low: float
    median: float
    high: float
    greatest: float


QUANTILES = Spread(0, _OUTLIER_SHARE, 0.5, 1 - _OUTLIER_SHARE, 1)


def spans(spread: Spread, scale: Scale) -> list[tuple[float, float]]:
    """The ends of each bin, both included. The outer bins stretch to take outliers."""
    _, low, median, high, _ = (magnitude / scale.unit.factor for magnitude in spread)
    if scale.is_years:
        # Years are whole, so 1900-1909 ends one short of the next bin.
        # A year BC is one more than its number, so 800 BC starts a bin as 1900 does.
        starts = {edge + (edge <= 0) for edge in _even_edges(low, high, least_step=1)}
        inner = sorted(edge for edge in starts if low < edge <= high)
        return [(a, b - 1) for a, b in pairwise([spread.least, *inner, spread.greatest + 1])]
    if median > _TINY and high > _SKEWED * median:
        edges = _growing_edges(max(low, median / _WIDEST_SPAN), high)
    else:
        edges = _even_edges(low, high, _TINY)
    between = {scale.magnitude(edge) for edge in edges}
    first = _outer_edge(spread.least, scale, ROUND_FLOOR)
    last = _outer_edge(spread.greatest, scale, ROUND_CEILING)
    return list(
        pairwise([first, *sorted(e for e in between if spread.low < e < spread.high), last])
    )


def _outer_edge(magnitude: float, scale: Scale, rounding: str) -> float:
    number = Context(_OUTER_DIGITS, rounding).divide(
        Decimal(str(magnitude)), Decimal(str(scale.unit.factor))
    )
    return scale.magnitude(float(number))


def _even_edges(low: float, high: float, least_step: float) -> list[float]:
    least = max((high - low) / (MAX_BINS - 1), least_step)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [(low // step + count) * step for count in range(1, MAX_BINS)]


def _growing_edges(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    factors = next((f for f in ((1, 2, 5), (1, 3)) if len(f) * len(powers) < MAX_BINS), (1,))
    edges = [factor * 10.0**power for power in powers for factor in factors]
    return edges[:: math.ceil(len(edges) / (MAX_BINS - 1)) or 1]
