"""Where a list's entities are: by their own coordinates, or by the countries of one of their places."""

from typing import NamedTuple

from kgbuild.query.criteria import Area
from kgbuild.query.facet_sql import Matches
from kgbuild.query.facets import Facet

_CELLS_ACROSS = 48
_FINEST_DEGREES = 1e-6


class Cluster(NamedTuple):
    """The entities in one cell of a grid."""

    area: Area
    """The least that holds them."""
    entities: int
    title: str
    """That of the first."""


class Country(NamedTuple):
    code: str
    """From ISO 3166."""
    text: str
    entities: int


def located(matches: Matches) -> int:
    """How many of the entities have coordinates."""
    return int(matches.db.one(t"SELECT count(*) FROM points WHERE {matches.condition()}"))


def clusters(matches: Matches, least_degrees: float) -> list[Cluster]:
    """The grid is fitted to the entities, so their number is bounded, and narrowing zooms in."""
    rows = matches.db.rows(t"""
        WITH chosen AS (FROM points WHERE {matches.condition()}), grid AS (
            SELECT greatest(max(longitude) - min(longitude), max(latitude) - min(latitude),
                {max(least_degrees, _FINEST_DEGREES)}) / {_CELLS_ACROSS} AS cell FROM chosen)
        SELECT min(entity), count(*), min(latitude), min(longitude), max(latitude), max(longitude)
        FROM chosen, grid GROUP BY floor(latitude / cell), floor(longitude / cell) ORDER BY 2 DESC, 1""")
    titles = matches.titles(row[0] for row in rows)
    return [Cluster(Area(*edges), count, titles[first]) for first, count, *edges in rows]


def countries(matches: Matches, facet: Facet) -> list[Country]:
    """Those that hold a value of the place facet, the commonest first."""
    rows = matches.db.rows(t"""
        SELECT code, text, count(*) AS n FROM statements JOIN countries USING (facet, choice)
        WHERE {matches.is_of([facet])} AND {matches.condition()} GROUP BY ALL ORDER BY n DESC, text""")
    return [Country(*row) for row in rows]
