"""One entity's classes and facts, each with its source."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.fact import CATEGORY_OF
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import page_address
from kgbuild.graph.schema import NAMESAKE
from kgbuild.graph.tables import is_among
from kgbuild.graph.vocabulary import short_title
from kgbuild.query.described import Conflict, OpenTriple, Record, ShownFact, records_of
from kgbuild.query.open_triples import triples_of_page
from kgbuild.query.results import html_table
from kgbuild.query.statements import statements_of
from kgbuild.query.wording import term_name
from kgbuild.sources.page import PART
from kgbuild.values.showing import show_value
from kgbuild.wikitext.keys import hint_for

_SHOWN_COLUMNS = t"""property, kind, value, unit, qualifiers, group_number, template, attribute, extractor,
    confidence, evidence, flag, document, origin, record, mention, stands_alone"""


class NoSuchEntity(KgbuildError):
    def __init__(self, title: str, suggestions: list[str]) -> None:
        self.reason, self.suggestions = f"The graph has no page called {title!r}.", suggestions
        hint = f" Did you mean: {'; '.join(suggestions)}?" if suggestions else ""
        super().__init__(self.reason + hint)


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
        loose = [fact for fact in self.facts if fact.stands_alone and not fact.record]
        yield from (statement.outlined() for statement in statements_of(loose))
        for record in self.records:
            main, *others = statements_of(record.facts, record)
            yield main.outlined(record.heading)
            for name, fact, _ in (other.outlined() for other in others):
                yield f"· {name}", fact, ""


def _shown(kind: str, value: str, unit: str | None, name: str) -> str:
    return short_title(value) if kind == "entity" else show_value(kind, value, unit, name)


def page_named(db: Database, title: str) -> str | None:
    """The page with just this title, or that it redirects to. Only their row groups are read."""
    for name in (title, *db.column(t"SELECT target FROM redirects WHERE title = {title}")):
        if db.rows(t"SELECT 1 FROM pages WHERE title = {name}"):
            return str(name)
    return None


def find_page(db: Database, title: str) -> str:
    """A page's title, by a redirect or in any case. Where it is not exact, every title is read."""
    wanted = " ".join(title.replace("_", " ").split())
    if exact := page_named(db, wanted):
        return exact
    if found := db.column(t"""
        SELECT title FROM pages WHERE lower(title) = lower({wanted})
            OR title IN (SELECT target FROM redirects WHERE lower(title) = lower({wanted}))
        ORDER BY title
    """):
        return str(found[0])
    close = db.column(t"""
        SELECT title FROM (
            SELECT title, jaro_winkler_similarity(lower(title), lower({wanted}))
                + contains(lower(title), lower({wanted}))::INT AS likeness FROM pages)
        WHERE likeness > 0.85 ORDER BY likeness DESC, title LIMIT 3
    """)
    raise NoSuchEntity(title, close)


def describe(db: Database, folder: Folder, title: str) -> Entity:
    page_title, _, part = title.strip().replace("_", " ").partition(PART)
    page = find_page(db, page_title)
    revision, sentence = db.rows(t"SELECT revision, sentence FROM pages WHERE title = {page}")[0]
    rows = db.rows(t"""
        SELECT entity = {NAMESAKE}, entity, {_SHOWN_COLUMNS} FROM facts WHERE page = {page}
        ORDER BY property = {CATEGORY_OF}, kind <> 'class', record NULLS FIRST, coalesce(group_number, 0),
            property, confidence DESC, value
    """)
    subject = next((name for is_namesake, name, *_ in rows if is_namesake), page)
    entity = page + PART + part if part else subject
    facts = [_fact(folder, *row[2:]) for row in rows if row[1] == entity]
    parts = sorted({row[1] for row in rows if row[1].partition(PART)[0] == page} - {entity})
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
        records=records_of(facts),
    )
    if entity == subject:
        described.sentence, described.conflicts = sentence, conflicts(db, folder, page)
        described.open_triples = triples_of_page(db, page)
    return described


def facts_elsewhere(db: Database, folder: Folder, title: str, pages: list[str]) -> list[ShownFact]:
    """What other pages state of an entity. Each fact has that page as its `document`."""
    rows = db.rows(t"""
        SELECT {_SHOWN_COLUMNS} FROM (SELECT * REPLACE (page AS document) FROM facts)
        WHERE {is_among("page", pages)} AND entity = {title} ORDER BY page, property, value
    """)
    return [_fact(folder, *row) for row in rows]


def conflicts(db: Database, folder: Folder, page: str | None = None) -> list[Conflict]:
    if page and not db.rows(t"SELECT 1 FROM conflicts WHERE page = {page} LIMIT 1"):
        return []  # few pages have any, and the join would look through the facts again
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
    label = known.name if known else term_name(name)
    fact = ShownFact(
        label,
        folder.vocabulary.term(name),
        kind,
        value,
        unit,
        json.loads(qualifiers or "{}"),
        *rest,
    )
    if kind == "class":
        fact.shown = ontology.classes[value].name
    elif kind == "number" and value in fact.evidence and hint_for(label).expect is None:
        fact.shown = value  # figures that a page runs together may be a code
    else:
        fact.shown = _shown(kind, value, unit, label)
    return fact
