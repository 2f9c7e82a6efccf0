"""What the graph says for or against a reading."""

import math
from functools import cached_property, lru_cache
from string.templatelib import Template

from msgspec.structs import replace
from pyoxigraph import Literal, NamedNode, Variable

from kgbuild.fact import DATE, END, START
from kgbuild.graph.folder import Folder
from kgbuild.kog.domains import fitting_kinds
from kgbuild.kog.property_model import Property
from kgbuild.lexicon.words import split_words
from kgbuild.query.results import DATE_TYPES
from kgbuild.questions.class_names import ClassNames
from kgbuild.questions.meaning import Members, Named, OfClass, Relation, Things
from kgbuild.questions.name_index import NameIndex
from kgbuild.questions.property_names import PropertyNames
from kgbuild.questions.translation import Translation
from kgbuild.store.protocol import Store, Term, text_of

RECORD_TIMES = {
    name: Property(name, label, "date")
    for name, label in ((START, "start"), (END, "end"), (DATE, "time"))
}
_REMEMBERED_QUERIES = 2000
_REMEMBERED_THINGS = 500
_THING = Variable("thing")


class Knowledge:
    """A graph's names, and look-ups in its store. A graph never changes, so answers are kept."""

    def __init__(self, folder: Folder, store: Store) -> None:
        self.folder, self.store = folder, store
        self.ontology, self.vocabulary = folder.ontology, folder.vocabulary
        self._rows = lru_cache(_REMEMBERED_QUERIES)(lambda query: store.query(query).rows)
        # Each reading of a question asks these of the same few things.
        self.class_ids = lru_cache(_REMEMBERED_THINGS)(self._class_ids)
        self.nouns = lru_cache(_REMEMBERED_THINGS)(self._nouns)
        self.held = lru_cache(_REMEMBERED_THINGS)(self._held)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.folder)

    @cached_property
    def classes(self) -> ClassNames:
        return ClassNames(self.ontology)

    @cached_property
    def properties(self) -> PropertyNames:
        return PropertyNames(self.ontology)

    def _writer(self) -> Translation:
        return Translation(self.vocabulary, expand=True, winners=self._winners)

    def _winners(self, ranked: Members) -> Named:
        """A ranking is sorted once, and not again in each look-up about its members."""
        pattern = Translation(self.vocabulary, expand=True).things(ranked, _THING)
        rows = self._select(t"SELECT ?thing {{ {pattern} }}")
        return Named(tuple(term for (term,) in rows if term is not None), "")

    def _pattern(self, things: Things) -> list[Template]:
        return self._writer().things(things, _THING)

    def _select(self, query: Template) -> list[tuple[Term | None, ...]]:
        return self._rows(self._writer().text(query))

    def exist(self, things: Things) -> bool:
        return bool(self.sample(things, 1))

    def sample(self, things: Things, size: int) -> list[Term]:
        rows = self._select(t"SELECT DISTINCT ?thing {{ {self._pattern(things)} }} LIMIT {size}")
        return [term for (term,) in rows if term is not None]

    def count(self, things: Things, having: Relation | None = None) -> int:
        """How many of the things there are, or how many have a value of the relation."""
        lines = self._pattern(things)
        if having:
            has = t"?thing {self._writer().path(having)} ?value ."
            if having.ids[1:]:
                # Apart, each of several properties is scanned once, and not once for each thing.
                lines.append(t"{{ SELECT DISTINCT ?thing {{ {has} }} }}")
            elif (
                _is_whole_class(things) and not having.on_record and self._is_rarer(having, things)
            ):
                lines = [has, t"FILTER EXISTS {{ {lines} }}"]
            else:
                lines.append(has)
        rows = self._select(t"SELECT (COUNT(DISTINCT ?thing) AS ?n) {{ {lines} }}")
        return int(text_of(rows[0][0])) if rows else 0

    def any_has(self, things: Things, relation: Relation) -> bool:
        if not relation.on_record and self._is_outside_domain(things, relation):
            return False
        has = t"?thing {self._writer().path(relation)} ?value ."
        members = self._pattern(things)
        if relation.on_record or members[1:]:
            return bool(self._select(t"SELECT ?thing {{ {members} {has} }} LIMIT 1"))
        first, second = (has, members) if self._is_rarer(relation, things) else (members, has)
        return bool(
            self._select(t"SELECT ?thing {{ {first} FILTER EXISTS {{ {second} }} }} LIMIT 1")
        )

    def _is_outside_domain(self, things: Things, relation: Relation) -> bool:
        """The facts obey the domains, so this spares a look at every member."""
        own = (
            self.kinds(things) if isinstance(things, Members) and not things.among else frozenset()
        )
        known = [self.ontology.properties.get(name) for name in relation.ids]
        return bool(own) and all(
            prop and prop.subject_kinds and own.isdisjoint(fitting_kinds(prop.subject_kinds))
            for prop in known
        )

    def _is_rarer(self, relation: Relation, things: Things) -> bool:
        """Going through the shorter list is quicker."""
        prop = self.ontology.properties.get(relation.ids[0])
        sizes = [self.ontology.classes[c].instances for c in self.class_ids(things)]
        return prop is not None and prop.uses < min(sizes, default=math.inf)

    def values_among(self, terms: tuple[Term, ...], relation: Relation) -> tuple[Term, ...]:
        """Those of the terms that something has as a value."""
        path = self._writer().path(replace(relation, on_record=False))
        is_used = t"FILTER EXISTS {{ ?thing {path} ?term }}"
        used = self._select(t"SELECT ?term {{ VALUES ?term {{ {terms} }} {is_used} }}")
        return tuple(term for term in terms if (term,) in used)

    def are_linked(self, first: Things, second: Named) -> bool:
        """Whether some property leads from the first to the second, or to a place in it."""
        linked = self._select(t"SELECT ?value {{ {self._pattern(first)} ?thing ?property ?value }}")
        pattern = t"{self._pattern(first)} ?thing ?property ?near . ?near kgb:within ?value"
        around = self._select(t"SELECT ?value {{ {pattern} }}")
        return any((term,) in linked + around for term in second.terms)

    def kinds(self, things: Things) -> frozenset[str]:
        classes = self.ontology.classes
        return frozenset(filter(None, (classes[name].kind for name in self.class_ids(things))))

    def _class_ids(self, things: Things) -> frozenset[str]:
        """The classes that some of the things are in, with their ancestors."""
        if isinstance(things, Members):
            if things.among:
                return self.class_ids(things.among)
            stated = (c.id for c in things.conditions if isinstance(c, OfClass))
            return frozenset().union(*map(self.ontology.lineage, stated))
        rows = self._select(t"SELECT DISTINCT ?class {{ {self._pattern(things)} ?thing a ?class }}")
        ids = (text_of(term).removeprefix(self.vocabulary.ontology) for (term,) in rows)
        return frozenset(name for name in ids if name in self.ontology.classes)

    def _nouns(self, things: Things) -> frozenset[str]:
        """What the things are called."""
        return self.classes.nouns(self.class_ids(things))

    def _held(self, things: Things) -> list[tuple[Property, bool]]:
        """The properties that a few things have, each with whether it is only on their records."""
        found: dict[str, tuple[Property, bool]] = {}
        for on_record, step in ((False, t"?thing"), (True, t"?thing kgb:record ?record . ?record")):
            pattern = t"{self._pattern(things)} {step} ?property ?value"
            query = t"SELECT ?property (MIN(?value) AS ?one) {{ {pattern} }} GROUP BY ?property"
            for predicate, value in self._select(query):
                if prop := self._property(text_of(predicate), value):
                    found.setdefault(prop.id, (prop, on_record))
        return [found[name] for name in sorted(found)]

    def _property(self, iri: str, value: Term | None) -> Property | None:
        if known := self.ontology.properties.get(iri.removeprefix(self.vocabulary.ontology)):
            return known
        name = self.vocabulary.shorten(iri)
        if not name.startswith("kgp:"):
            return RECORD_TIMES.get(name)
        return Property(name, " ".join(split_words(name.removeprefix("kgp:"))), type_of(value))


def _is_whole_class(things: Things) -> bool:
    match things:
        case Members((OfClass(),), None, None):
            return True
    return False


def type_of(value: Term | None) -> str:
    """The type of a raw property, which declares none."""
    if isinstance(value, NamedNode):
        return "entity"
    datatype = value.datatype.value if isinstance(value, Literal) else ""
    if datatype in DATE_TYPES:
        return "date"
    return "number" if datatype.endswith(("integer", "decimal", "double")) else "text"
