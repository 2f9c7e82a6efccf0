"""One entity's classes and facts, each with its source."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.fact import CATEGORY_OF, DATE, END, HEADING, NOTE, START, TYPE
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import page_address, term_iri
from kgbuild.graph.schema import NAMESAKE
from kgbuild.graph.tables import OPEN_TRIPLES
from kgbuild.graph.vocabulary import short_title
from kgbuild.query.results import html_table
from kgbuild.sources.page import PART
from kgbuild.values.showing import show_period, show_value

_OF_RECORD = (START, END, DATE, NOTE, HEADING)
_NAMES = {TYPE: "class", CATEGORY_OF: "category"}


class NoSuchEntity(KgbuildError):
    pass


class ShownFact(Struct):
    name: str
    """The property's."""
    property: str
    kind: str
    value: str
    unit: str | None
    qualifiers: dict[str, str]
    group: int | None
    template: str | None
    attribute: str | None
    extractor: str
    confidence: float
    evidence: str
    flag: str | None
    document: str | None
    origin: str
    record: str | None
    mention: str | None = None
    """For a fact from prose, the words of the evidence that give the value."""
    stands_alone: bool = True
    """Whether it is a plain triple of the entity. If not, it is only on its record, if it has one."""
    shown: str = ""
    """The value for people."""

    def source(self) -> str:
        where = " | ".join(filter(None, (self.template, self.attribute))) or self.document
        return f"{self.extractor}: {where or ' '.join(self.evidence.split())}"


class Record(Struct):
    """Values that belong together, such as a term of office."""

    name: str
    facts: list[ShownFact]
    """The main value first."""
    start: str | None = None
    end: str | None = None
    date: str | None = None
    notes: list[str] = []
    heading: str | None = None
    """For a row of a table or list, the headings that it stands under."""

    @property
    def when(self) -> str:
        """Its time, for people."""
        return show_period(self.start, self.end, self.date)


class OpenTriple(Struct):
    """What a sentence says, in its own words."""

    subject: str
    relation: str
    arguments: list[str]
    object_entity: str | None
    marks: list[str]
    """Any of `negated`, `conditional` and `reported`."""
    confidence: float
    sentence: str


class Conflict(Struct):
    """A value in the prose that the infobox contradicts."""

    page: str
    name: str
    """The property's."""
    infobox: str
    prose: str
    confidence: float
    sentence: str


class Entity(Struct):
    title: str
    iri: str
    page: str
    url: str | None
    revision: int
    sentence: str
    facts: list[ShownFact]
    parts: list[str]
    """The other things that its page describes."""
    open_triples: list[OpenTriple] = []
    conflicts: list[Conflict] = []
    records: list[Record] = []
    """Their values are among `facts` too."""

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(fact.shown for fact in self.facts if fact.kind == "class"))

    def _repr_html_(self) -> str:
        rows = [
            [name, f"{fact.shown} ({notes})" if notes else fact.shown, fact.source()]
            for name, fact, notes in self.outline()
        ]
        return html_table(["property", "value", "source"], rows, len(rows))

    def outline(self) -> Iterator[tuple[str, ShownFact, str]]:
        """Each fact of the graph with a heading and notes. A record's hang under its main value."""
        for fact in self.facts:
            if fact.stands_alone and not fact.record:
                yield fact.name, fact, "; ".join(f"{k}: {v}" for k, v in fact.qualifiers.items())
        for record in self.records:
            main, *others = record.facts
            yield (
                main.name,
                main,
                "; ".join(filter(None, (record.when, *record.notes, record.heading))),
            )
            for fact in others:
                yield f"· {fact.name}", fact, ""


def _shown(kind: str, value: str, unit: str | None, name: str) -> str:
    return short_title(value) if kind == "entity" else show_value(kind, value, unit, name)


def find_page(db: Database, title: str) -> tuple[str, int, str]:
    """A page's title, revision and first sentence, by a redirect or in any case."""
    wanted = " ".join(title.replace("_", " ").split())
    for condition in (
        t"title = {wanted}",
        t"title IN (SELECT target FROM redirects WHERE title = {wanted})",
        t"""lower(title) = lower({wanted})
            OR title IN (SELECT target FROM redirects WHERE lower(title) = lower({wanted}))""",
    ):
        if found := db.rows(
            t"SELECT title, revision, sentence FROM pages WHERE {condition} ORDER BY title"
        ):
            return tuple(found[0])
    close = db.column(t"""
        SELECT title FROM (
            SELECT title, jaro_winkler_similarity(lower(title), lower({wanted}))
                + contains(lower(title), lower({wanted}))::INT AS likeness FROM pages)
        WHERE likeness > 0.85 ORDER BY likeness DESC, title LIMIT 3
    """)
    hint = f" Did you mean: {'; '.join(close)}?" if close else ""
    raise NoSuchEntity(f"The graph has no page called {title!r}.{hint}")


def describe(db: Database, folder: Folder, title: str) -> Entity:
    page_title, _, part = title.strip().replace("_", " ").partition(PART)
    page, revision, sentence = find_page(db, page_title)
    own = db.column(t"SELECT entity FROM facts WHERE page = {page} AND entity = {NAMESAKE} LIMIT 1")
    subject = own[0] if own else page
    entity = page + PART + part if part else subject
    rows = db.rows(t"""
        SELECT entity, property, kind, value, unit, qualifiers, group_number, template, attribute, extractor,
            confidence, evidence, flag, document, origin, record, mention, stands_alone
        FROM facts WHERE page = {page}
        ORDER BY property = {CATEGORY_OF}, kind <> 'class', record NULLS FIRST, coalesce(group_number, 0),
            property, confidence DESC, value
    """)
    facts = [_fact(folder, *row[1:]) for row in rows if row[0] == entity]
    records = _records(facts, {term_iri(folder.vocabulary, name): name for name in _OF_RECORD})
    parts = sorted({row[0] for row in rows if row[0].partition(PART)[0] == page} - {entity})
    url = folder.manifest.site.url
    address = page_address(url, page) if url else None
    described = Entity(
        entity,
        folder.vocabulary.entity(entity),
        page,
        address,
        revision,
        "",
        facts,
        parts,
        records=records,
    )
    if entity == subject:
        said = db.rows(t"""
            SELECT subject, relation, arguments, object_entity, marks, confidence, sentence
            FROM {OPEN_TRIPLES} WHERE page = {page} ORDER BY confidence DESC, sentence, relation
        """)
        described.sentence, described.conflicts = sentence, conflicts(db, folder, page)
        described.open_triples = [OpenTriple(*row) for row in said]
    return described


def _records(facts: list[ShownFact], own_terms: dict[str, str]) -> list[Record]:
    """Those of one property together, in the order of time."""
    records: dict[str, Record] = {}
    for fact in sorted(facts, key=lambda fact: not fact.stands_alone):
        if fact.record:
            record = records.setdefault(fact.record, Record(fact.record, []))
            if not (term := own_terms.get(fact.property)):
                record.facts.append(fact)
            elif term == NOTE:
                record.notes.append(fact.value)
            else:
                setattr(record, term.removeprefix("kgb:"), fact.value)
    return sorted(
        (record for record in records.values() if record.facts),
        key=lambda r: (r.facts[0].name, r.start or r.date or r.end or "", len(r.name), r.name),
    )


def conflicts(db: Database, folder: Folder, page: str | None = None) -> list[Conflict]:
    ontology, found = folder.ontology, []
    for title, name, kind, value, unit, confidence, sentence, stated in db.rows(t"""
        SELECT page, c.property, c.kind, c.value, c.unit, c.confidence, c.evidence,
            list_sort(list(DISTINCT (f.property, coalesce(f.owner, ''), f.kind, f.value, f.unit)))
        FROM conflicts c JOIN facts f USING (page)
        WHERE {t"page = {page}" if page else t"true"}
            AND f.entity IN (page, {NAMESAKE}) AND f.attribute NOTNULL
            AND NOT contains(f.property, ':')
        GROUP BY ALL ORDER BY c.confidence DESC, page, 2
    """):
        label = ontology.properties[name].name
        rivals = (
            _shown(own_kind, own_value, own_unit, label)
            for own, owner, own_kind, own_value, own_unit in stated
            if own == name or name in ontology.superproperties(own, ontology.classes.get(owner))
        )
        shown = _shown(kind, value, unit, label)
        found.append(
            Conflict(
                title,
                label,
                "; ".join(rivals),
                shown,
                confidence,
                sentence,
            )
        )
    return found


def _fact(
    folder: Folder,
    name: str,
    kind: str,
    value: str,
    unit: str | None,
    qualifiers: str | None,
    *rest: Any,
) -> ShownFact:
    ontology = folder.ontology
    known = ontology.properties.get(name)
    label = known.name if known else _NAMES.get(name, name.partition(":")[2])
    fact = ShownFact(
        label,
        term_iri(folder.vocabulary, name),
        kind,
        value,
        unit,
        json.loads(qualifiers or "{}"),
        *rest,
    )
    fact.shown = (
        ontology.classes[value].name if kind == "class" else _shown(kind, value, unit, label)
    )
    return fact
