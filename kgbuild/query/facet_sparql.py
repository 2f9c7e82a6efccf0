"""A selection as standard SPARQL."""

import re

from kgbuild.errors import KgbuildError
from kgbuild.graph.vocabulary import Vocabulary, string
from kgbuild.query.conditions import is_date, year_of
from kgbuild.query.expansion import with_prefixes
from kgbuild.query.facets import Facet
from kgbuild.query.selection import Selection
from kgbuild.values.figures import FigureReader
from kgbuild.values.language import Language
from kgbuild.values.model import Hint

_YEAR = re.compile(r"-?[0-9]{1,12}")
_NUMBER = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,40})?")


def merged_spelling(text: str) -> str:
    """`actor`, `Actor` and a link to Actor are one value of a facet."""
    return text[:1].upper() + text[1:] if text[:1].isascii() else text


def class_pattern(class_id: str) -> str:
    return f"?x a kgo:{class_id} ." if class_id else "?x kgb:statedType [] ."


class FacetSparql:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._figures = FigureReader(Language("en"), {})

    def conditions(self, selection: Selection, facets: dict[str, Facet]) -> dict[str, str]:
        """A graph pattern on ?x for each filtered property."""
        patterns = {}
        for verb, name, _ in selection.filters:
            facet = facets[name]
            if (verb == "has") != (facet.kind == "values"):
                usage = f"has.{name}" if facet.kind == "values" else f"min.{name} and max.{name}"
                raise KgbuildError(f"Filter {facet.name} with {usage}.")
            variable = f"?{name}_value"
            triple = f"?x kgo:{facet.predicate} {variable} ."
            if verb == "has":
                terms = " ".join(self._terms(selection.all(f"has.{name}")))
                patterns[name] = f"VALUES {variable} {{ {terms} }}\n  {triple}"
            else:
                tests = [_is_of_kind(facet, variable)] + [
                    f"{_magnitude(facet, variable)} {operator} {self._bound(facet, text)}"
                    for operator, end in ((">=", "min"), ("<=", "max"))
                    if (text := selection.get(f"{end}.{name}").strip())
                ]
                patterns[name] = f"{triple}\n  FILTER ({' && '.join(tests)})"
        return patterns

    def select(self, selection: Selection, facets: dict[str, Facet]) -> str:
        """The selected entities, in the order of the list."""
        where, sort = self._where(selection, facets), selection.get("sort")
        direction, extreme = ("DESC", "MAX") if sort.startswith("-") else ("ASC", "MIN")
        if facet := facets.get(sort.removeprefix("-")):
            triple = f"?x kgo:{facet.predicate} ?sorted FILTER ({_is_of_kind(facet, '?sorted')})"
            where += f"  OPTIONAL {{ {triple} BIND ({_magnitude(facet, '?sorted')} AS ?rank) }}\n"
            query = f"SELECT ?x ({extreme}(?rank) AS ?key) WHERE {{\n{where}}}\nGROUP BY ?x"
            query += f" ORDER BY DESC(BOUND(?key)) {direction}(?key) ?x"
        else:
            query = f"SELECT DISTINCT ?x WHERE {{\n{where}}}\nORDER BY {direction}(?x)"
        return with_prefixes(query, self._vocabulary, "\n")

    def construct(self, selection: Selection, facets: dict[str, Facet]) -> str:
        """Every triple about the selected entities."""
        selected = f"SELECT DISTINCT ?x {{ {self._where(selection, facets)} }}"
        query = f"CONSTRUCT {{ ?x ?p ?o }} {{ {{ {selected} }} ?x ?p ?o }}"
        return with_prefixes(query, self._vocabulary)

    def _where(self, selection: Selection, facets: dict[str, Facet]) -> str:
        lines = [*self.conditions(selection, facets).values()]
        lines.append(class_pattern(selection.get("class")))
        if selection.words:
            tests = (f"CONTAINS(LCASE(?label), {string(word)})" for word in selection.words)
            lines.append(f"?x rdfs:label ?label FILTER ({' && '.join(tests)})")
        return "".join(f"  {line}\n" for line in lines)

    def _terms(self, values: list[str]) -> list[str]:
        terms = []
        for value in values:
            spellings = dict.fromkeys([value, value[:1].lower() + value[1:]])
            for text in (each for each in spellings if merged_spelling(each) == value):
                iri = self._vocabulary.entity(text)
                if self._vocabulary.title(iri) == text:
                    terms.append(self._vocabulary.shorten(iri))
                terms.append(string(text))
        return terms or [string(values[0])]

    def _bound(self, facet: Facet, text: str) -> str:
        if (_YEAR if facet.kind == "date" else _NUMBER).fullmatch(text):
            return text
        if facet.kind == "date":
            raise KgbuildError(f"Give {facet.name} as a year, like 1920, not {text!r}.")
        values, end = self._figures.read(text, 0, Hint("duration")) or ([], 0)
        if end == len(text) and len(values) == 1:
            figure = values[0]
            if figure.unit in (None, facet.unit) and _NUMBER.fullmatch(figure.value):
                return figure.value
        unit = f" in {facet.unit} or a unit like it" if facet.unit else ""
        raise KgbuildError(f"Give {facet.name} as a number{unit}, not {text!r}.")


def _is_of_kind(facet: Facet, variable: str) -> str:
    return is_date(variable) if facet.kind == "date" else f"isNumeric({variable})"


def _magnitude(facet: Facet, variable: str) -> str:
    return year_of(variable) if facet.kind == "date" else variable
