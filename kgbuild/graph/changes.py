"""The triples by which one generation of a graph differs from the last."""

from pathlib import Path
from typing import NamedTuple

from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database, file_list
from kgbuild.graph.facts import PLACE_KEY
from kgbuild.graph.folder import Folder
from kgbuild.graph.marker import Marker
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.rows import columns
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import make_triples

# What triples are made from.
_SOURCES = {
    "facts": "page, entity, class, property, kind, value, unit, qualifiers, within, is_place",
    "pages": "title, sentence",
    "redirects": "title, target",
    "places": "spelling, place",
    "containment": "place, larger",
    "spellings": "name, place",
}


class Changes(NamedTuple):
    """Files of N-Triples."""

    removed: Path
    added: Path


def changes(db: Database, old: Folder, new: Folder, held: Marker) -> Changes:
    """`db` holds the new generation's tables, and `held` is the marker of the old one's store."""
    subjects, before = db.scratch / "subjects.parquet", db.scratch / "before.parquet"
    db.save(_touched_subjects(db, old, new), subjects)
    only = f"FROM read_parquet({file_list([subjects])})"
    old_schema, new_schema = (set(ontology_lines(f.ontology, f.vocabulary)) for f in (old, new))
    with opened(old, closure=True) as earlier:
        make_triples(earlier, old, Contents(), only)
        replaced = Marker.of(earlier, old_schema)
        earlier.save("FROM triples", before)
    make_triples(db, new, Contents(), only)
    new_schema.update(held.replacing(replaced, Marker.of(db, new_schema)).lines(new.vocabulary))
    old_schema.update(held.lines(old.vocabulary))
    found = Changes(db.scratch / "removed.nt", db.scratch / "added.nt")
    tables = (f"read_parquet({file_list([before])})", "triples")
    for path, (first, second), schema in zip(
        found,
        (tables, tables[::-1]),
        (old_schema - new_schema, new_schema - old_schema),
        strict=True,
    ):
        db.save_lines(
            f"SELECT concat_ws(' ', s, p, o, '.') FROM {first} ANTI JOIN {second} other USING (s, p, o)",
            path,
        )
        with path.open("a", encoding="utf-8", newline="") as file:
            file.writelines(sorted(schema))
    return found


def _touched_subjects(db: Database, old: Folder, new: Folder) -> str:
    """A query for every title whose triples may differ."""
    for name, used in _SOURCES.items():
        earlier, later = (f"read_parquet({file_list([each.table(name)])})" for each in (old, new))
        db.run(f"""
            CREATE TABLE differing_{name} AS
            SELECT {used} FROM {earlier} WHERE hash({used}) NOT IN (SELECT hash({used}) FROM {later}) UNION ALL
            SELECT {used} FROM {later} WHERE hash({used}) NOT IN (SELECT hash({used}) FROM {earlier})
        """)
    old_units, new_units = (
        {(each.id, unit) for each in f.ontology.properties.values() for unit in each.units}
        for f in (old, new)
    )
    db.create("differing_units", columns("property, unit"), old_units ^ new_units)
    return f"""
        SELECT unnest([entity, if(kind = 'entity', value, entity)]) FROM differing_facts
        UNION SELECT entity FROM facts WHERE unit IN (SELECT unit FROM differing_units)
        UNION SELECT entity FROM facts WHERE (is_place OR within IS NOT NULL)
            AND {PLACE_KEY} IN (SELECT spelling FROM differing_places)
        UNION SELECT title FROM differing_pages UNION SELECT target FROM differing_redirects
        UNION SELECT place FROM differing_places UNION SELECT place FROM differing_spellings
        UNION SELECT unnest([place, larger]) FROM differing_containment
    """
