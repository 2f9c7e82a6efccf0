"""How the dates and amounts of facets are spread among some entities."""

from collections.abc import Mapping
from string.templatelib import Template
from typing import NamedTuple

from msgspec import Struct

from kgbuild.query.facet_sql import Matches
from kgbuild.query.facets import Facet
from kgbuild.query.histograms import QUANTILES, Spread, spans
from kgbuild.query.scales import Scale


class Bin(NamedTuple):
    """Both ends are included, as in a range filter, so `entities` is what choosing it gives."""

    low: float
    high: float
    entities: int


class RangePanel(Struct):
    facet: Facet
    scale: Scale
    bins: list[Bin]

    @property
    def is_empty(self) -> bool:
        return not self.bins

    @property
    def divides(self) -> bool:
        return not self.is_empty


def range_panels(
    matches: Matches, facets: list[Facet], units: Mapping[str, str], statements: Template
) -> list[RangePanel]:
    """Of a table of the facets' `statements`. `units` has the labels of those chosen, by facet."""
    spreads = {
        code: Spread(*magnitudes)
        for code, magnitudes in matches.db.rows(t"""
            SELECT facet, quantile_disc(magnitude, {QUANTILES}::DOUBLE[]) FROM {statements} GROUP BY facet""")
    }
    scales, ends = {}, {}
    for facet in facets:
        spread = spreads.get(code := matches.index.column(facet).code)
        if facet.id in units:
            scales[facet] = Scale.named(facet, units[facet.id])
        else:
            scales[facet] = Scale.suiting(facet, spread.median if spread else 1)
        if spread:
            ends[code] = spans(spread, scales[facet])
    bins = _counted(matches, ends, statements) if ends else {}
    return [
        RangePanel(facet, scale, bins.get(matches.index.column(facet).code, []))
        for facet, scale in scales.items()
    ]


def _counted(
    matches: Matches, ends: Mapping[int, list[tuple[float, float]]], statements: Template
) -> dict[int, list[Bin]]:
    bins = [(code, low, high) for code, own in ends.items() for low, high in own]
    # As text, since DuckDB would take the numbers for decimals of limited size.
    codes, lows, highs = (list(map(str, column)) for column in zip(*bins, strict=True))
    counts = dict(
        matches.db.rows(t"""
            SELECT (facet, low, high), sum(n)
            FROM (SELECT facet, magnitude, previous, count(*) AS n FROM {statements} GROUP BY ALL)
            JOIN (SELECT unnest({codes}::INTEGER[]) AS facet, unnest({lows}::DOUBLE[]) AS low,
                unnest({highs}::DOUBLE[]) AS high) USING (facet)
            WHERE magnitude BETWEEN low AND high AND coalesce(previous < low, true)
            GROUP BY facet, low, high""")
    )
    return {
        code: [Bin(low, high, counts.get((code, low, high), 0)) for low, high in own]
        for code, own in ends.items()
    }
