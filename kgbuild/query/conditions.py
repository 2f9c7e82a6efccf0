"""A question as kgbuild read it, and the SPARQL for that reading."""

from typing import Literal

from msgspec import Struct

from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.query.expansion import with_prefixes
from kgbuild.values.dates import date_parts

Operator = Literal["<", "<=", "=", ">=", ">"]


class Bound(Struct):
    operator: Operator
    value: str


class Condition(Struct):
    """The subject has a value of one of the properties, that is one of the terms or in bounds."""

    text: str
    """For people: `birth place is Chicago`."""
    label: str
    properties: list[str]
    kind: Literal["name", "place", "date", "number"]
    terms: list[str] = []
    bounds: list[Bound] = []
    negated: bool = False
    extreme: Literal["MIN", "MAX"] | None = None
    """Set on a superlative."""


class Reading(Struct):
    class_id: str
    class_name: str
    conditions: list[Condition] = []
    ranking: Condition | None = None
    limit: int | None = None
    counts: bool = False

    def lines(self) -> list[str]:
        lines = [f"class is {self.class_name}"]
        lines += [("not: " if c.negated else "") + c.text for c in self.conditions]
        return [*lines, self.ranking.text] if self.ranking else lines

    def shown(self) -> list[Condition]:
        """The conditions whose values are columns of the results, after the answer."""
        return [c for c in self.conditions if not c.negated] + (
            [self.ranking] if self.ranking else []
        )


def year_of(variable: str) -> str:
    """Standard SPARQL has YEAR only for full dates and times."""
    return f'xsd:integer(REPLACE(STR({variable}), "^(-?[0-9]+).*$", "$1"))'


def is_date(variable: str) -> str:
    return f"DATATYPE({variable}) IN (xsd:date, xsd:gYearMonth, xsd:gYear)"


def to_sparql(reading: Reading, vocabulary: Vocabulary, expand: bool) -> str:
    typed = "a" if expand else "kgb:statedType"
    # The most selective patterns come first, for stores that join in the order given.
    named = [c for c in reading.conditions if c.terms and not c.negated]
    variables = {id(condition): f"?value{n}" for n, condition in enumerate(reading.shown(), 1)}
    lines = [line for c in named for line in _patterns(c, variables[id(c)], expand)]
    lines.append(f"?answer {typed} kgo:{reading.class_id} .")
    for condition in [*reading.conditions, *filter(None, [reading.ranking])]:
        if condition.negated:
            lines.append(
                f"FILTER NOT EXISTS {{ {' '.join(_patterns(condition, '?excluded', expand))} }}"
            )
        elif not any(condition is other for other in named):
            lines += _patterns(condition, variables[id(condition)], expand)
    columns = [
        f"(MIN({name}) AS ?{name[1:].replace('value', 'match')})" for name in variables.values()
    ]
    order = "?answer"
    if ranking := reading.ranking:
        name, extreme = variables[id(ranking)], ranking.extreme or "MAX"
        key = f"{extreme}({year_of(name)})" if ranking.kind == "date" else f"{extreme}({name})"
        keys = [key, f"{extreme}(STR({name}))"] if ranking.kind == "date" else [key]
        columns[-1] = columns[-1].replace("MIN", extreme)
        order = (
            " ".join(f"{'DESC' if extreme == 'MAX' else 'ASC'}({key})" for key in keys) + " ?answer"
        )
    body = "".join(f"  {line}\n" for line in lines)
    query = f"SELECT {' '.join(['?answer', *columns])} WHERE {{\n{body}}}\nGROUP BY ?answer ORDER BY {order}"
    return with_prefixes(
        query + (f" LIMIT {reading.limit}" if reading.limit else ""), vocabulary, "\n"
    )


def _patterns(condition: Condition, variable: str, expand: bool) -> list[str]:
    path = "|".join(each if ":" in each else f"kgo:{each}" for each in condition.properties)
    triple = f"?answer {path} {variable} ."
    if condition.terms:
        terms = " ".join(condition.terms)
        if condition.kind == "place" and expand:
            places = " ".join(term for term in condition.terms if term[0] != '"')
            inside = (
                f"{{ VALUES {variable}_in {{ {places} }} {variable} kgb:within {variable}_in }}"
            )
            return [f"{{ VALUES {variable} {{ {terms} }} }} UNION {inside}", triple]
        return [f"VALUES {variable} {{ {terms} }}", triple]
    if condition.kind == "date":
        tests = [is_date(variable), *(_date_test(variable, bound) for bound in condition.bounds)]
    else:
        tests = [
            f"isNumeric({variable})",
            *(f"{variable} {b.operator} {b.value}" for b in condition.bounds),
        ]
    return [triple, f"FILTER ({' && '.join(tests)})"]


def _date_test(variable: str, bound: Bound) -> str:
    """A date that is too coarse to tell is no match: 1950 is not known to be before June 1950."""
    year, *rest = date_parts(bound.value)
    if not rest:
        return f"{year_of(variable)} {bound.operator} {year}"
    size = len(bound.value)
    finer = f'STRLEN(STR({variable})) >= {size} && SUBSTR(STR({variable}), 1, {size}) {bound.operator} "{bound.value}"'
    if bound.operator == "=":
        return finer
    return f"({year_of(variable)} {bound.operator[0]} {year} || {year_of(variable)} = {year} && {finer})"
