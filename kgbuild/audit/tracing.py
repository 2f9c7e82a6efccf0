"""The triples of some entities and their records, each traced back to the facts behind it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec import Struct

from kgbuild.audit.sampling import Sampler
from kgbuild.graph.iris import iri
from kgbuild.graph.schema import PLACE_KEY, RECORD_NAME
from kgbuild.graph.vocabulary import UNLINKED_PREFIX
from kgbuild.kog.model import unit_property_id
from kgbuild.values.dates import show_date

INFERRED = "inferred"
_ESCAPE = re.compile(r"\\(.)")
_POINT = re.compile(r"POINT\((\S+) (\S+)\)")


class Source(Struct):
    """What an audit needs of a fact."""

    page: str
    entity: str
    property: str
    kind: str
    value: str
    unit: str | None
    extractor: str
    template: str | None
    key: str | None
    evidence: str
    flag: str | None
    owner: str | None
    stands_alone: bool
    record: str | None
    """As a term."""
    place: str | None


class Statement(Struct):
    property: str
    value: str
    """Readable, as `property` is."""
    sources: list[Source]
    """The facts that state it or, failing those, that it seems to follow from."""
    is_stated: bool

    def __str__(self) -> str:
        return f"{self.property}: {self.value}"


class Tracer:
    def __init__(self, sampler: Sampler, subjects: Iterable[str]) -> None:
        """`subjects` are the terms of entities or records."""
        db, folder = sampler.db, sampler.folder
        self._sampler, self._ontology = sampler, folder.ontology
        link = sampler.term("kgb:record")
        wanted = t"(SELECT unnest({list(subjects)}::VARCHAR[]))"
        self.owners: dict[str, str] = dict(db.rows(t"""
            SELECT o, s FROM triples WHERE p = {link} AND (s IN {wanted} OR o IN {wanted})
        """))  # fmt: skip
        """The entity of each record."""
        terms = {*db.column(wanted), *self.owners, *self.owners.values()}
        self.triples: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for s, p, o in db.rows(
            t"FROM triples WHERE s IN (SELECT unnest({terms}::VARCHAR[])) ORDER BY ALL"
        ):
            self.triples[s].append((p, o))
        titles = {self.plain(term) for term in terms - self.owners.keys()}
        facts = t"""(
            SELECT *, {RECORD_NAME} AS record_name, {PLACE_KEY} AS place_key FROM facts
            WHERE kind <> 'class' AND entity IN (SELECT unnest({titles}::VARCHAR[]))
        )"""
        self._sources: dict[str, list[Source]] = defaultdict(list)
        for row in db.rows(t"""
            SELECT page, entity, property, kind, value, unit, extractor, template, attribute, evidence,
                flag, owner, stands_alone, '<' || {iri(folder, "record", t"record_name")} || '>', places.place
            FROM {facts} LEFT JOIN places ON places.name = place_key ORDER BY ALL
        """):
            source = Source(*row)
            if source.stands_alone:
                self._sources[sampler.entity(source.entity)].append(source)
            if source.record:
                self._sources[source.record].append(source)
        self._labels: dict[str, tuple[str, str | None]] = {}
        for name, known in self._ontology.properties.items():
            self._labels[sampler.term(name)] = known.name, None if known.units else known.unit
            for unit in known.units:
                self._labels[sampler.term(unit_property_id(name, unit))] = known.name, unit
        self._implied: dict[tuple[str, str | None, str | None], set[str]] = {}

    def plain(self, term: str) -> str:
        """A term as a fact's value would give it."""
        if term.startswith("<"):
            return self._sampler.folder.vocabulary.title(term[1:-1]) or term[1:-1]
        escaped, _, datatype = term[1:].rpartition('"')
        text = _ESCAPE.sub(lambda found: {"n": "\n", "r": "\r"}.get(found[1], found[1]), escaped)
        return _POINT.sub(r"\2 \1", text) if "wktLiteral" in datatype else text

    def title(self, subject: str) -> str:
        """Of an entity, or of the entity that has a record."""
        return self.plain(self.owners.get(subject, subject))

    def sources(self, subject: str) -> list[Source]:
        return self._sources.get(subject, [])

    def statement(self, s: str, p: str, o: str) -> Statement:
        value = self.plain(o).removeprefix(UNLINKED_PREFIX)
        related = [source for source in self.sources(s) if p in self._properties(source)]
        equal = [source for source in related if value in (source.value, source.place)]
        same = [source for source in equal if source.value == value]
        stated = [source for source in same if self._sampler.term(source.property) == p]
        spelled = [source for source in related if value.lower() in source.evidence.lower()]
        sources = sorted(stated or equal or spelled, key=lambda source: bool(source.flag))
        name, unit = self._labels.get(p) or (unquote(re.split("[/#]", p[1:-1])[-1]), None)
        if sources and sources[0].unit:
            value += f" {sources[0].unit}"
        if value.startswith("-") and sources and sources[0].kind == "date":
            value += f" ({show_date(value)})"  # ISO counts a year 0, so -0043 is 44 BC
        return Statement(f"{name} (in {unit})" if unit else name, value, sources, bool(stated))

    def statements(self, subject: str) -> list[Statement]:
        """All of a subject's, without the inferred copies of a value that is stated."""
        found = [(o, self.statement(subject, p, o)) for p, o in self.triples[subject]]
        stated = {o for o, statement in found if statement.is_stated}
        return [statement for o, statement in found if statement.is_stated or o not in stated]

    def _properties(self, source: Source) -> set[str]:
        """Those that a fact could give triples of."""
        key = source.property, source.owner, source.unit
        if key not in self._implied:
            names = {source.property}
            if source.property in self._ontology.properties:
                owner = self._ontology.classes.get(source.owner or "")
                names |= self._ontology.superproperties(source.property, owner)
            names |= {unit_property_id(name, source.unit) for name in names if source.unit}
            self._implied[key] = set(map(self._sampler.term, names))
        return self._implied[key]
