"""A reading in words, so that the user can see what was answered."""

from typing import assert_never

from kgbuild.questions.meaning import (
    AnyOf,
    Bound,
    Comparison,
    Condition,
    Groups,
    Link,
    Listing,
    Members,
    Named,
    Not,
    OfClass,
    Operator,
    Ranking,
    Reading,
    Relation,
    Things,
    Total,
    Truth,
    Values,
    Years,
)
from kgbuild.values.dates import show_date
from kgbuild.values.showing import show_amount

# For a date, and for an amount.
_OPERATORS: dict[Operator, tuple[str, str]] = {
    "<": ("before", "less than"), "<=": ("no later than", "at most"), "=": ("in", "equal to"),
    ">=": ("no earlier than", "at least"), ">": ("after", "more than"),
}  # fmt: skip
_TIME = Relation((), "time", "date")


def reading_lines(reading: Reading) -> list[str]:
    match reading:
        case Listing(Members() as members):
            return _lines(members)
        case Listing(things):
            return [describe(things)]
        case Truth(subject, conditions):
            return [describe(subject), *map(describe_condition, conditions)]
        case Total(function, values):
            return [f"{'sum' if function == 'SUM' else 'average'} of {describe(values)}"]
        case Groups(values, limit):
            return [f"{'commonest' if limit else 'count by'} {describe(values)}"]
        case Years(start, end):
            return [f"years from {describe(start)} to {end.relation.name}"]
    assert_never(reading)


def describe(things: Things) -> str:
    match things:
        case Named(_, name):
            return name
        case Members((OfClass(_, name), *others)):
            lines = _lines(things)[1:]
            return f"{name} ({'; '.join(lines)})" if others or things.ranking else name
        case Members():
            return "; ".join(_lines(things)) or "thing"
        case Values(owner, relation):
            parts = [f"{things.level.name} of the" if things.level else "", relation.name]
            parts += ["of", describe(owner), f"for {things.naming.name}" if things.naming else ""]
            return " ".join(filter(None, [*parts, _bounds(things.during, _TIME)]))
    assert_never(things)


def _lines(members: Members) -> list[str]:
    lines = [describe(members.among)] if members.among else []
    lines += map(describe_condition, members.conditions)
    return [*lines, _ranking(members.ranking)] if members.ranking else lines


def describe_condition(condition: Condition) -> str:
    match condition:
        case OfClass(_, name):
            return f"class is {name}"
        case Not(denied):
            return f"not: {describe_condition(denied)}"
        case AnyOf(choices):
            return ", or ".join(map(describe_condition, choices))
        case Comparison(relation, bounds):
            return f"{relation.name} is {_bounds(bounds, relation) or 'known'}"
        case Link(relation, target) if condition.is_inverse:
            return f"is the {relation.name} of {describe(target)}"
        case Link(relation, target):
            inside = ", or a place in it" if condition.inside else ""
            time = _bounds(condition.during, _TIME)
            return f"{relation.name} is {describe(target)}{inside} {time}".rstrip()
    assert_never(condition)


def _ranking(ranking: Ranking) -> str:
    words = ("earliest", "latest") if ranking.relation.type == "date" else ("least", "greatest")
    skipped = f", after the first {ranking.offset}" if ranking.offset else ""
    return f"has the {words[ranking.descending]} {ranking.relation.name}{skipped}"


def _bounds(bounds: tuple[Bound, ...], relation: Relation) -> str:
    return " and ".join(
        f"{_OPERATORS[bound.operator][0]} {show_date(bound.value)}"
        if relation.type == "date"
        else f"{_OPERATORS[bound.operator][1]} {show_amount(float(bound.value), relation.unit, relation.name)}"
        for bound in bounds
    )
