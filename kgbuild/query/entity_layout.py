"""An entity's facts arranged for its page."""

from itertools import groupby
from typing import NamedTuple

from kgbuild.fact import CATEGORY_OF, TYPE
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.query.described import ShownFact, natural_order, records_of, time_order
from kgbuild.query.record_tables import RecordTable, tabulated
from kgbuild.query.statements import Statement, merged, statements_of
from kgbuild.query.timeline import Event, timeline


class Line(NamedTuple):
    """The values of one property that have the same sources, such as those of one field."""

    statements: list[Statement]
    sources: list[ShownFact]


class Layout(NamedTuple):
    lines: list[Line]
    filed: list[Line]
    """Its classes and categories."""
    tables: list[RecordTable]
    timeline: list[Event]


def lay_out(facts: list[ShownFact], vocabulary: Vocabulary) -> Layout:
    tables, simple = tabulated(records_of(facts))
    loose = statements_of([fact for fact in facts if not fact.record])
    noted = [value for record in simple for value in statements_of(record.facts, record)]
    statements = merged(sorted(loose + noted, key=_order))
    terms = [
        statements_of(record.facts, record)[0]
        for table in tables
        for record in table.records
        if record.facts[0].attribute or record.facts[0].stands_alone  # not the rows of a listing
    ]
    filing = {vocabulary.expand(TYPE), vocabulary.expand(CATEGORY_OF)}
    filed = [value for value in statements if value.fact.property in filing]
    return Layout(
        _lines([value for value in statements if value.fact.property not in filing]),
        _lines(sorted(filed, key=lambda value: value.fact.kind != "class")),
        tables,
        timeline(statements + terms),
    )


def _order(statement: Statement) -> tuple[object, ...]:
    """By property, then by time, then as the page has them. What the graph holds comes first."""
    fact = statement.fact
    if not fact.attribute:
        return statement.name.lower(), bool(fact.flag), True, -fact.confidence
    time = time_order(statement.start, statement.date, statement.end)
    place = (
        natural_order(fact.attribute),
        natural_order(fact.record or ""),
        fact.evidence.find(fact.value),
    )
    return statement.name.lower(), bool(fact.flag), False, time, *place


def _lines(statements: list[Statement]) -> list[Line]:
    runs = groupby(statements, lambda value: (value.name, list(_sources(value))))
    return [Line(run := list(values), list(_sources(run[0]).values())) for _, values in runs]


def _sources(statement: Statement) -> dict[object, ShownFact]:
    return {
        (f.extractor, f.attribute, f.evidence, f.mention, f.confidence, f.flag, f.stands_alone): f
        for f in statement.sources
    }
