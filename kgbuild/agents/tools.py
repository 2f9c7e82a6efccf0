"""The read-only tools. Their docstrings are what an agent reads of them."""

from collections.abc import Iterable, Iterator
from math import isfinite
from typing import Annotated, Any

import msgspec
import pyoxigraph
from pydantic import Field
from pyoxigraph import NamedNode, QueryBoolean, QueryResultsFormat, RdfFormat

from kgbuild.agents.class_schema import class_schema
from kgbuild.agents.session import GraphSession
from kgbuild.fact import CATEGORY_OF
from kgbuild.graph.sparql import sparql
from kgbuild.graph.vocabulary import Vocabulary, short_title
from kgbuild.query.described import ShownFact
from kgbuild.query.entities import Entity, NoSuchEntity
from kgbuild.query.results import python_value
from kgbuild.query.search import search_classes, search_properties
from kgbuild.questions.name_index import NameIndex
from kgbuild.questions.searching import search_things
from kgbuild.store.protocol import Term, text_of
from kgbuild.store.served import JSON_RESULTS

MOST_ITEMS = 1000
MOST_BYTES = 100_000
_LONGEST_QUOTATION = 200

Name = Annotated[str, Field(min_length=1, max_length=500)]
Limit = Annotated[int, Field(ge=1, le=MOST_ITEMS, description="The most items to give.")]
type Json = dict[str, Any]


class GraphTools:
    def __init__(self, session: GraphSession) -> None:
        self._session = session

    def search(self, text: Name, limit: Limit = 10) -> Json:
        """Find entities, classes and properties by words of their names. Gives their terms for SPARQL."""
        folder = self._session.graph().folder
        vocabulary, ontology = folder.vocabulary, folder.ontology
        found_things = search_things(NameIndex(folder), text, limit)
        entities = (
            {
                "title": thing.page if thing.sentence else short_title(thing.title),
                "term": vocabulary.shorten(vocabulary.entity(thing.title)),
                "sentence": _quotation(thing.sentence),
            }
            for thing in found_things
            if thing.page
        )
        classes = (
            {"term": f"kgo:{found.id}", "instances": found.instances}
            for found in search_classes(ontology, text, limit)
        )
        properties = (
            {"term": f"kgo:{found.id}", "type": found.value_type, "uses": found.uses}
            for found in search_properties(ontology, text, limit)
        )
        return _first("entities", entities, limit) | {
            "entities_without_page": [
                {"term": vocabulary.shorten(vocabulary.entity(thing.title)), "uses": thing.mentions}
                for thing in found_things
                if not thing.page
            ],
            "classes": list(classes),
            "properties": list(properties),
        }

    def describe(self, entity: Name, limit: Limit = 100) -> Json:
        """One entity, by its title or its term: its classes and facts, each with its source.

        A fact whose name starts with "·" belongs to the record of the fact above it.
        """
        graph = self._session.graph()
        vocabulary = graph.folder.vocabulary
        title = _title(entity, vocabulary)
        try:
            found = graph.show(title)
        except NoSuchEntity:
            if linked := self._without_page(title, limit):
                return linked
            raise
        # The page called Chicago may be about the musical, while kg:Chicago is the city.
        is_namesake = found.page == title != found.title
        if is_namesake and (linked := self._without_page(title, limit)):
            return linked | {"namesake": vocabulary.shorten(found.iri)}
        return {
            "title": short_title(found.title),
            "term": vocabulary.shorten(found.iri),
            "page": found.url or found.page,
            "revision": found.revision,
            "sentence": found.sentence,
            "classes": found.classes,
            "categories": [fact.shown for fact in found.facts if _is_category(fact, vocabulary)],
            "also_on_page": found.parts,
        } | _first("facts", _facts(found, vocabulary), limit)

    def _without_page(self, title: str, limit: int) -> Json | None:
        """What the graph infers of a thing that pages only name."""
        vocabulary = self._session.graph().folder.vocabulary
        node = NamedNode(vocabulary.entity(title))
        query = sparql(
            t"SELECT ?property ?value {{ {node} ?property ?value }} ORDER BY ?property ?value"
        )
        facts = [
            {"property": _cell(name, vocabulary), "value": _cell(value, vocabulary)}
            for name, value in self._session.graph().query(query).table.rows
        ]
        heading = {
            "title": short_title(title),
            "term": vocabulary.shorten(node.value),
            "note": "No page describes it. This is inferred from links to it, and from the map.",
        }
        return heading | _first("facts", facts, limit) if facts else None

    def schema(self, class_name: Name) -> str:
        """A class's properties with their types, units and examples, and its records. Read it before writing SPARQL."""
        return class_schema(self._session.graph().folder, class_name)

    def ask(self, question: Name, limit: Limit = 50) -> Json:
        """Answer a short English question, such as "performers born in Chicago". Also gives its SPARQL.

        Check how the question was read. If it is refused, use `schema` and `sparql`.
        """
        found: Json = msgspec.to_builtins(self._session.graph().ask(question).to_dict())
        return found | _first("answers", found["answers"], limit)

    def sparql(self, query: str, limit: Limit = 100) -> Json:
        """Run read-only SPARQL 1.1. The prefixes kg:, kgo:, kgb: and the W3C's are predeclared.

        `a kgo:Class` includes subclasses. `?x kgo:birthPlace/kgb:within? kg:France` includes the places inside.
        Quantities are numbers in SI units; compare money by a currency's property, as kgo:revenue_in_USD.
        A date is an xsd:date, gYearMonth or gYear, so compare STR(?date).
        A term of office or a spell at a club is a record: `?x kgb:record ?r . ?r kgo:team ?t ; kgb:start ?s`.
        Write an entity with punctuation in its name as a whole <IRI>. Read the notes in the result.
        """
        vocabulary = self._session.graph().folder.vocabulary
        media_type, body, notes = self._session.run(query)
        rows: Iterable[Iterable[Term | None]]
        if media_type == JSON_RESULTS:
            answer = pyoxigraph.parse_query_results(body, QueryResultsFormat.JSON)
            if isinstance(answer, QueryBoolean):
                return {"notes": notes, "boolean": bool(answer)}
            names, rows = [variable.value for variable in answer.variables], answer
        else:
            names = ["subject", "predicate", "object"]
            rows = (quad.triple for quad in pyoxigraph.parse(body, RdfFormat.TURTLE, lenient=True))
        cells = ([_cell(term, vocabulary) for term in row] for row in rows)
        return {"notes": notes, "columns": names} | _first("rows", cells, limit)


def _first(key: str, items: Iterable[Any], limit: int) -> Json:
    """As many as the limit and an agent's context allow, and whether there were more."""
    kept: list[Any] = []
    room = MOST_BYTES
    for item in items:
        room -= len(msgspec.json.encode(item)) + 1
        if len(kept) == limit or room < 0:
            reason = f"{MOST_BYTES:,} bytes" if room < 0 else f"`limit`, {limit}"
            return {key: kept, "truncated": f"There are more {key} than fit in {reason}."}
        kept.append(item)
    return {key: kept}


def _title(name: str, vocabulary: Vocabulary) -> str:
    name = name.strip()
    iri = vocabulary.expand(name.replace("\\", "")) if name.startswith("kg:") else name.strip("<>")
    return vocabulary.title(iri) or name


def _is_category(fact: ShownFact, vocabulary: Vocabulary) -> bool:
    return fact.property == vocabulary.expand(CATEGORY_OF)


def _facts(entity: Entity, vocabulary: Vocabulary) -> Iterator[Json]:
    for name, fact, notes in entity.outline():
        if fact.kind != "class" and not _is_category(fact, vocabulary):
            keys = {
                "name": name,
                "property": vocabulary.shorten(fact.property),
                "value": fact.shown,
                "notes": notes,
                "rejected": fact.flag,
                "source": _quotation(fact.source()),
                "evidence": _quotation(fact.evidence),
                "confidence": round(fact.confidence, 2),
            }
            yield {key: value for key, value in keys.items() if value}


def _quotation(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + "…"


def _cell(term: Term | None, vocabulary: Vocabulary) -> Any:
    """An IRI as SPARQL takes it back; a number or a truth value as itself; else text."""
    if isinstance(term, NamedNode):
        return vocabulary.shorten(term.value)
    value = python_value(term)
    is_plain = isinstance(value, int | None) or (isinstance(value, float) and isfinite(value))
    return value if is_plain else text_of(term)
