"""A list's entities by period, along one of their dates."""

from typing import NamedTuple

from kgbuild.graph.sql import joined
from kgbuild.query.facet_ranges import Bin, range_panels
from kgbuild.query.facet_sql import Matches, is_among
from kgbuild.query.facets import Facet
from kgbuild.values.dates import show_date

SHOWN_EVENTS = 6


class Event(NamedTuple):
    date: str
    title: str

    @property
    def shown_date(self) -> str:
        return show_date(self.date)


class Period(NamedTuple):
    years: Bin
    events: list[Event]
    """Those of the entities that are most linked to, in the order of time."""


def timeline(matches: Matches, facet: Facet) -> list[Period]:
    tests = [matches.is_of([facet]), matches.condition()]
    if wanted := matches.criteria.filters.get(facet.id):
        tests.append(matches.passes(wanted))  # an entity may have other dates, outside the range
    statements = t"(FROM statements WHERE {joined(' AND ', tests)})"
    bins = [
        years for years in range_panels(matches, [facet], {}, statements)[0].bins if years.entities
    ]
    if not bins:
        return []
    starts = (
        t"WHEN magnitude >= {years.low} THEN {n}" for n, years in reversed([*enumerate(bins)])
    )
    shown = matches.db.rows(t"""
        SELECT CASE {joined(" ", starts)} END AS period, entity, min(choice) AS first
        FROM {statements} JOIN entities USING (entity) GROUP BY period, entity, mentions
        QUALIFY row_number() OVER (PARTITION BY period ORDER BY mentions DESC, entity) <= {SHOWN_EVENTS}
        ORDER BY first, entity""")
    titles = matches.titles(entity for _, entity, _ in shown)
    is_shown = is_among(t"choice", {choice for *_, choice in shown})
    dates = dict(matches.db.rows(t"SELECT choice, text FROM choices WHERE {is_shown}"))
    periods = [Period(years, []) for years in bins]
    for period, entity, choice in shown:
        periods[period].events.append(Event(dates[choice], titles[entity]))
    return periods
