"""The triples by which one generation of a graph differs from the last."""

from pathlib import Path
from string.templatelib import Template
from typing import Any, NamedTuple

from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.implied import ImpliedClasses, implied_classes
from kgbuild.graph.marker import Marker
from kgbuild.graph.names_as_values import UNLINKED, unlinked_titles
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.rows import Table, columns
from kgbuild.graph.schema import (
    NAMESAKE,
    PLACE_KEY,
    STORED,
    Containment,
    Facts,
    Pages,
    Places,
    Redirects,
    Spellings,
)
from kgbuild.graph.sql import no_rows
from kgbuild.graph.tables import Few, Touched, few, is_among, is_by_page, stored_rows
from kgbuild.graph.triples import make_triples

_GIVE_NO_TRIPLES = ("evidence", "revision", "timestamp")
_SUBJECTS = t"FROM subjects"


class Changes(NamedTuple):
    """Files of N-Triples."""

    removed: Path
    added: Path


def changes(old: Folder, new: Folder, held: Marker, scratch: Path, touched: Touched) -> Changes:
    """`held` is the marker of the old generation's store. The files are written into `scratch`."""
    found = Changes(scratch / "removed.nt", scratch / "added.nt")
    old_schema, new_schema = (
        set() if old.ontology == new.ontology else set(ontology_lines(f.ontology, f.vocabulary))
        for f in (old, new)
    )
    with Database(scratch=scratch) as db:
        (_own_triples if touched.is_alone else _affected_triples)(db, old, new, touched.titles)
        marker = held.replacing(
            Marker.of(db, old_schema - new_schema, t"before"),
            Marker.of(db, new_schema - old_schema, t"after"),
        )
        new_schema.update(marker.lines(new.vocabulary))
        old_schema.update(held.lines(old.vocabulary))
        for path, triples, schema in (
            (found.removed, t"FROM before EXCEPT FROM after", old_schema - new_schema),
            (found.added, t"FROM after EXCEPT FROM before", new_schema - old_schema),
        ):
            db.save_lines(t"SELECT concat_ws(' ', s, p, o, '.') FROM ({triples})", path)
            with path.open("a", encoding="utf-8", newline="") as file:
                file.writelines(sorted(schema))
    return found


def _own_triples(db: Database, old: Folder, new: Folder, titles: Few) -> None:
    """Make `before` and `after` from the pages alone, and from what others say of their entities.

    What the rest of the graph would add is the same in both.
    """
    db.run(t"""CREATE TABLE subjects AS SELECT entity FROM {stored_rows(new, Facts(), titles)}
        UNION SELECT title FROM {stored_rows(new, Pages(), titles)}""")
    entities = is_among("entity", few(db, _SUBJECTS))
    for table in STORED:
        db.make(table, t"FROM {no_rows(table.content)}")
    for name, folder in ((t"before", old), (t"after", new)):
        db.make(Facts(), t"FROM {stored_rows(folder, Facts())} WHERE {entities}")
        db.make(Pages(), t"FROM {stored_rows(folder, Pages(), titles)}")
        _make(name, db, folder, t"FROM {no_rows(ImpliedClasses.content)}")


def _affected_triples(db: Database, old: Folder, new: Folder, titles: Few) -> None:
    """Make `before` and `after`, with the triples of every subject that may differ."""
    sides = ((t"before", t"old_classes", old), (t"after", t"new_classes", new))
    for _, classes, folder in sides:
        accepted = t"(FROM {stored_rows(folder, Facts())} WHERE flag IS NULL)"
        query = implied_classes(folder.ontology, accepted, stored_rows(folder, Places()))
        db.run(t"CREATE TABLE {classes} AS {query}")
    db.run(t"CREATE TABLE subjects AS {_touched_subjects(old, new, titles)}")
    for name, classes, folder in sides:
        for table in STORED:
            if not isinstance(table, Facts):
                db.view(table, t"FROM {stored_rows(folder, table)}")
        if folder is old:
            db.make(Facts(), _naming_subjects(stored_rows(old, Facts())))
        else:
            db.run(t"""DELETE FROM facts WHERE {is_among("page", titles)};
                INSERT INTO facts BY NAME {_naming_subjects(stored_rows(new, Facts(), titles))}""")
        _make(name, db, folder, t"FROM {classes}")


def _naming_subjects(facts: Template) -> Template:
    """The statements read the facts many times, so those that name no subject are left out first."""
    return t"""
        SELECT * EXCLUDE (evidence, mention, confidence) FROM {facts}
        WHERE entity IN ({_SUBJECTS}) OR page IN ({_SUBJECTS}) OR entity = {NAMESAKE}
            OR kind IN ('entity', 'text') AND value IN ({_SUBJECTS})
            OR kind = 'text' AND {UNLINKED} IN ({_SUBJECTS})
            OR (is_place OR len(within) > 0) AND {PLACE_KEY} IN (SELECT name FROM places)
    """


def _make(name: Template, db: Database, folder: Folder, implied: Template) -> None:
    make_triples(db, folder, Contents(), _SUBJECTS, implied)
    db.run(t"ALTER TABLE triples RENAME TO {name}")


def _touched_subjects(old: Folder, new: Folder, titles: Few) -> Template:
    """A query for every title whose triples may differ, if only the rows of these pages do."""

    def differing(table: Table[Any]) -> Template:
        only = titles if is_by_page(table) else None
        earlier, later = stored_rows(old, table, only), stored_rows(new, table, only)
        used = ", ".join(name for name in columns(table.content) if name not in _GIVE_NO_TRIPLES)
        return t"""(
            FROM {earlier} WHERE hash({used:sql}) NOT IN (SELECT hash({used:sql}) FROM {later}) UNION ALL
            FROM {later} WHERE hash({used:sql}) NOT IN (SELECT hash({used:sql}) FROM {earlier})
        )"""

    old_units, new_units = (
        {(name, unit) for name, known in folder.ontology.properties.items() for unit in known.units}
        for folder in (old, new)
    )
    units = {unit for _, unit in old_units ^ new_units}
    facts = stored_rows(new, Facts())
    return t"""
        WITH changed AS MATERIALIZED {differing(Facts())}, moved AS MATERIALIZED {differing(Places())}
        SELECT unnest([entity, if(kind = 'entity', value, entity)]) FROM changed
        UNION {unlinked_titles(old.ontology, t"changed")} UNION {unlinked_titles(new.ontology, t"changed")}
        UNION SELECT entity FROM {facts} WHERE page IN (SELECT page FROM changed WHERE entity = {NAMESAKE})
        UNION SELECT page FROM changed
        UNION SELECT {NAMESAKE} FROM (SELECT title AS page FROM {differing(Pages())})
        -- One page's kind can change those of many link targets, by way of a property's range.
        UNION SELECT entity FROM (FROM old_classes UNION ALL FROM new_classes)
            GROUP BY entity, class_id HAVING count(*) = 1
        UNION SELECT place FROM {stored_rows(new, Containment())} WHERE larger IN (SELECT place FROM moved)
        UNION SELECT entity FROM {facts} WHERE unit IN {units}
        UNION SELECT entity FROM {facts} WHERE (is_place OR len(within) > 0) AND {PLACE_KEY} IN (SELECT name FROM moved)
        UNION SELECT title FROM {differing(Pages())} UNION SELECT target FROM {differing(Redirects())}
        UNION SELECT place FROM moved UNION SELECT place FROM {differing(Spellings())}
        UNION SELECT unnest([place, larger]) FROM {differing(Containment())}
    """
