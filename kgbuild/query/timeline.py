"""A life or a career in the order of time."""

from typing import NamedTuple

from kgbuild.query.described import time_order
from kgbuild.query.statements import Statement, merged
from kgbuild.values.dates import date_parts
from kgbuild.values.showing import show_period

_LEAST_EVENTS = 3


class Event(NamedTuple):
    statement: Statement
    when: str
    offset: float
    length: float
    """Like `offset`, a share of the whole timeline. It is 0 unless both ends are known."""


def timeline(statements: list[Statement]) -> list[Event]:
    """Empty where there is too little to tell."""
    dated = merged(list(filter(_is_event, statements)))
    dated.sort(key=lambda event: time_order(event.start, event.date, event.end))
    years = [[_year(day) for day in (e.start, e.date, e.end) if day] for e in dated]
    if len({own[0] for own in years}) < _LEAST_EVENTS:
        return []
    first = min(map(min, years))
    whole = max(map(max, years)) - first
    return [
        Event(e, show_period(e.start, e.end, e.date), (min(own) - first) / whole, (max(own) - min(own)) / whole)
        for e, own in zip(dated, years, strict=True)
    ]  # fmt: skip


def _is_event(statement: Statement) -> bool:
    """A figure for some year, such as a revenue, is nothing that happened."""
    fact = statement.fact
    is_dated = bool(statement.start or statement.date or statement.end)
    is_in_graph = not fact.flag and bool(fact.stands_alone or fact.record)
    return is_dated and is_in_graph and fact.kind in ("date", "entity", "text")


def _year(iso: str) -> float:
    year, month, day, *_ = *date_parts(iso), 1, 1
    return year + (month - 1) / 12 + (day - 1) / 366
