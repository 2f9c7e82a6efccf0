"""The entities that meet some criteria, as conditions in SQL.

Each criterion is found once, as a bit for each entity. Testing a bit is five times as quick as a
join, and two million entities take 250 KB.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from string.templatelib import Template

from kgbuild.graph.database import Database
from kgbuild.graph.sql import Identifier, joined
from kgbuild.query.criteria import Criteria, Filter
from kgbuild.query.facet_index import FacetIndex
from kgbuild.query.facets import Facet

_CLASS = "(class)"
_MOST_CONSTANTS = 30


class Matches:
    def __init__(self, index: FacetIndex, db: Database, criteria: Criteria) -> None:
        self.index, self.db, self.criteria = index, db, criteria
        self._bits: dict[str, Template] = {}
        for name, entities in self._queries():
            variable = f"bits{len(self._bits)}"
            db.run(t"""SET VARIABLE {Identifier(variable)} = (
                SELECT coalesce(bitstring_agg(entity, 0, {index.size}), bitstring('0', {index.size + 1}))
                FROM {entities})""")
            self._bits[name] = t"getvariable({variable})"

    def condition(self, but: str = "") -> Template:
        """Whether `entity` meets the criteria, leaving out the filter on the property `but`."""
        tests = (t"get_bit({bits}, entity) = 1" for name, bits in self._bits.items() if name != but)
        return joined(" AND ", [t"true", *tests])

    @property
    def entities(self) -> Template:
        """A table of each matching `entity`, and whether it `is_described`."""
        return (
            t"(SELECT entity, is_described FROM {self._instances} AND {self.condition(but=_CLASS)})"
        )

    @property
    def _instances(self) -> Template:
        name = self.criteria.class_id
        return (
            t"members WHERE class = {self.index.classes[name]}" if name else t"entities WHERE true"
        )

    def statements(self, facets: Iterable[Facet]) -> Template:
        """A table of the facets' statements. Each leaves out its own filter, so a choice can be widened."""
        by_own_filter = defaultdict(list)
        for facet in facets:
            by_own_filter[facet.id if facet.id in self._bits else ""].append(facet)
        parts = (
            t"FROM statements WHERE {self.is_of(group)} AND {self.condition(but)}"
            for but, group in by_own_filter.items()
        )
        return t"({joined(' UNION ALL ', parts)})"

    def is_of(self, facets: Iterable[Facet]) -> Template:
        """Whether a row's `facet` is one of these."""
        return is_among(t"facet", (self.index.column(facet).code for facet in facets))

    def titles(self, entities: Iterable[int]) -> dict[int, str]:
        is_wanted = is_among(t"entity", entities)
        return dict(self.db.rows(t"SELECT entity, title FROM entities WHERE {is_wanted}"))

    def choices_called(self, facet: Facet, texts: list[str]) -> dict[str, int]:
        return dict(self.db.rows(t"""SELECT text, choice FROM choices
            WHERE {self.is_of([facet])} AND {is_among(t"text", texts)}"""))  # fmt: skip

    def passes(self, wanted: Filter) -> Template:
        """Whether a statement of the filter's facet passes it."""
        if wanted.values:
            return is_among(t"choice", self.choices_called(wanted.facet, wanted.values).values())
        ends = ((t">=", wanted.low), (t"<=", wanted.high))
        return joined(
            " AND ",
            (t"magnitude {sign} {_double(end)}" for sign, end in ends if end is not None),
        )

    def _queries(self) -> Iterator[tuple[str, Template]]:
        """The rows of each criterion, by a property's id, or by a name that no property can have."""
        criteria = self.criteria
        tests = [t"is_described"] * criteria.described_only
        if tests := tests + [t"contains(key, {word})" for word in criteria.words]:
            yield "(own)", t"entities WHERE {joined(' AND ', tests)}"
        if criteria.area:
            south, west, north, east = map(_double, criteria.area)
            yield "(area)", t"""points WHERE latitude BETWEEN {south} AND {north}
                AND longitude BETWEEN {west} AND {east}"""  # fmt: skip
        for name, wanted in criteria.filters.items():
            yield name, t"statements WHERE {self.is_of([wanted.facet])} AND {self.passes(wanted)}"
        if criteria.class_id:  # last, since it is likely to rule out the fewest
            yield _CLASS, self._instances


def _double(number: float) -> Template:
    """By way of text, since DuckDB would take the number for a decimal of limited size."""
    return t"{str(number)}::DOUBLE"


def is_among(column: Template, values: Iterable[int | str]) -> Template:
    """DuckDB skips row groups by a list of constants, but is slow to plan a long one."""
    listed = list(values)
    if len(listed) > _MOST_CONSTANTS and isinstance(listed[0], int):
        return t"{column} IN (SELECT unnest({str(listed)}::INTEGER[]))"
    return t"{column} IN ({joined(', ', (t'{one}' for one in listed))})" if listed else t"false"
