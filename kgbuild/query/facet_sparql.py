"""A list's criteria as standard SPARQL."""

from collections.abc import Iterator
from string.templatelib import Template

from pyoxigraph import NamedNode, Variable

from kgbuild.graph.sparql import is_date, sparql, year_of
from kgbuild.graph.sql import joined
from kgbuild.graph.vocabulary import UNLINKED_PREFIX, Vocabulary
from kgbuild.query.criteria import Criteria, Filter
from kgbuild.query.expansion import with_prefixes
from kgbuild.query.facet_index import FacetIndex
from kgbuild.query.facets import Facet
from kgbuild.query.folding import folded_in_sparql

_SORTED = Variable("sorted")


def merged_spelling(text: str) -> str:
    """`actor`, `Actor` and a link to Actor are one value of a facet."""
    return text[:1].upper() + text[1:] if text[:1].isascii() else text


class FacetSparql:
    def __init__(self, vocabulary: Vocabulary, index: FacetIndex) -> None:
        self._vocabulary, self._index = vocabulary, index

    def select(self, criteria: Criteria) -> str:
        """The entities, in the order of the list."""
        lines = list(self._patterns(criteria))
        direction, extreme = (t"DESC", t"MAX") if criteria.is_descending else (t"ASC", t"MIN")
        if facet := criteria.sorted_by:
            lines.append(
                t"OPTIONAL {{\n    {joined('\n    ', self._rank(facet, criteria.sorting_range))}\n  }}"
            )
            head = t"SELECT ?x ({extreme}(?rank) AS ?key)"
            tail = t"GROUP BY ?x ?name ORDER BY DESC(BOUND(?key)) {direction}(?key) ?name ?x"
        else:
            head, tail = t"SELECT DISTINCT ?x", t"ORDER BY {direction}(?name) {direction}(?x)"
        query = t"{head} WHERE {{\n  {joined('\n  ', lines)}\n}}\n{tail}"
        return with_prefixes(sparql(query, self._vocabulary), self._vocabulary, "\n")

    def _patterns(self, criteria: Criteria) -> Iterator[Template]:
        for wanted in criteria.filters.values():
            yield self._values(wanted) if wanted.values else self._range(wanted)
        if area := criteria.area:
            yield t"?x wgs:lat ?latitude ; wgs:long ?longitude ."
            yield t"FILTER (?latitude >= {area.south} && ?latitude <= {area.north})"
            yield t"FILTER (?longitude >= {area.west} && ?longitude <= {area.east})"
        if criteria.described_only:
            yield t"?x kgb:statedType [] ."
        if criteria.class_id:
            yield t"?x a {self._term(criteria.class_id)} ."
        else:
            yield t"?class kgb:instances [] . ?x a ?class ."
        yield t"?x rdfs:label ?label ."
        yield from folded_in_sparql(t"?label", self._index.name_characters, "name")
        for word in criteria.words:
            yield t"FILTER CONTAINS(?name, {word})"

    def _values(self, wanted: Filter) -> Template:
        facet, terms = wanted.facet, self._terms(wanted.values)
        value, larger = Variable(f"{facet.id}_value"), Variable(f"{facet.id}_area")
        triple = t"?x {self._term(facet.predicate)} {value} ."
        named = t"VALUES {value} {{ {terms} }} {triple}"
        if not facet.is_place:
            return named
        places = [term for term in terms if isinstance(term, NamedNode)]
        inside = t"VALUES {larger} {{ {places} }} {value} kgb:within {larger} . {triple}"
        # As a subquery it is found once, and not again for each member of the class.
        return t"{{ SELECT DISTINCT ?x {{\n    {{ {named} }}\n    UNION {{ {inside} }}\n  }} }}"

    def _range(self, wanted: Filter) -> Template:
        facet, value = wanted.facet, Variable(f"{wanted.facet.id}_value")
        tests = [_is_of_kind(facet, value), *_bounds(wanted, value)]
        return t"?x {self._term(facet.predicate)} {value} .\n  FILTER ({tests})"

    def _rank(self, facet: Facet, within: Filter | None) -> Iterator[Template]:
        tests = [_is_of_kind(facet, _SORTED), *(_bounds(within, _SORTED) if within else ())]
        yield t"?x {self._term(facet.predicate)} ?sorted FILTER ({tests})"
        if facet.kind == "values":
            yield t"OPTIONAL {{ ?sorted rdfs:label ?called }}"
            characters = self._index.column(facet).characters
            yield from folded_in_sparql(t"COALESCE(?called, STR(?sorted))", characters, "rank")
        elif facet.kind == "date":
            rest = t'CONCAT(REPLACE(STR(?sorted), "^-?[0-9]+|-", ""), "0000")'
            yield t"BIND ({year_of(_SORTED)} * 10000 + xsd:integer(SUBSTR({rest}, 1, 4)) AS ?rank)"
        else:
            yield t"BIND (?sorted AS ?rank)"

    def _term(self, name: str) -> NamedNode:
        return NamedNode(self._vocabulary.term(name))

    def _terms(self, values: list[str]) -> list[NamedNode | str]:
        """The entities and texts that a facet merges into these values."""
        terms: list[NamedNode | str] = []
        for value in values:
            for text in dict.fromkeys([value, value[:1].lower() + value[1:]]):
                if merged_spelling(text) == value:
                    terms += [*self._entities(text), *self._entities(UNLINKED_PREFIX + text), text]
        return terms

    def _entities(self, title: str) -> list[NamedNode]:
        """None for a text that no IRI gives back, such as one with an underscore."""
        iri = self._vocabulary.entity(title)
        return [NamedNode(iri)] if self._vocabulary.title(iri) == title else []


def _is_of_kind(facet: Facet, value: Variable) -> Template:
    if facet.kind == "values":
        return t"isIRI({value}) || DATATYPE({value}) = xsd:string"
    return is_date(value) if facet.kind == "date" else t"isNumeric({value})"


def _bounds(wanted: Filter, value: Variable) -> list[Template]:
    magnitude = year_of(value) if wanted.facet.kind == "date" else t"{value}"
    ends = ((t">=", wanted.low), (t"<=", wanted.high))
    return [t"&& {magnitude} {sign} {_number(end)}" for sign, end in ends if end is not None]


def _number(bound: float) -> Template:
    """Oxigraph's decimals hold 18 digits on either side of the point."""
    if bound and not 1e-6 <= abs(bound) < 1e18:
        return t"xsd:double({str(bound)})"
    return t"{int(bound) if bound.is_integer() else bound}"
