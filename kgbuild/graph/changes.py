"""The triples by which one generation of a graph differs from the last."""

from pathlib import Path
from string.templatelib import Template
from typing import Any, NamedTuple

from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.implied import implied_classes
from kgbuild.graph.marker import Marker
from kgbuild.graph.names_as_values import unlinked_titles
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.rows import Table, columns
from kgbuild.graph.schema import (
    NAMESAKE,
    PLACE_KEY,
    Containment,
    Facts,
    Pages,
    Places,
    Redirects,
    Spellings,
)
from kgbuild.graph.sql import parquet_rows
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import make_triples

_GIVE_NO_TRIPLES = ("evidence", "revision", "timestamp")


class Changes(NamedTuple):
    """Files of N-Triples."""

    removed: Path
    added: Path


def changes(old: Folder, new: Folder, held: Marker, scratch: Path) -> Changes:
    """`held` is the marker of the old generation's store. The files are written into `scratch`."""
    subjects, before = scratch / "subjects.parquet", scratch / "before.parquet"
    found = Changes(scratch / "removed.nt", scratch / "added.nt")
    old_schema, new_schema = (set(ontology_lines(f.ontology, f.vocabulary)) for f in (old, new))
    with opened(old, scratch=scratch) as earlier, opened(new, scratch=scratch) as later:
        later.save(_touched_subjects(later, old, new), subjects)
        make_triples(earlier, old, Contents(), t"FROM {parquet_rows(subjects)}")
        make_triples(later, new, Contents(), t"FROM {parquet_rows(subjects)}")
        earlier.save(t"FROM triples", before)
        marker = held.replacing(
            Marker.of(earlier, old_schema, t"triples"), Marker.of(later, new_schema, t"triples")
        )
        new_schema.update(marker.lines(new.vocabulary))
        old_schema.update(held.lines(old.vocabulary))
        for path, triples, schema in (
            (found.removed, t"FROM {parquet_rows(before)} EXCEPT FROM triples", old_schema - new_schema),
            (found.added, t"FROM triples EXCEPT FROM {parquet_rows(before)}", new_schema - old_schema),
        ):  # fmt: skip
            later.save_lines(t"SELECT concat_ws(' ', s, p, o, '.') FROM ({triples})", path)
            with path.open("a", encoding="utf-8", newline="") as file:
                file.writelines(sorted(schema))
    return found


def _touched_subjects(db: Database, old: Folder, new: Folder) -> Template:
    """A query for every title whose triples may differ. `db` has the new generation opened."""

    def differing(
        table: Table[Any],
    ) -> Template:
        earlier = parquet_rows(old.path_of(table))
        used = ", ".join(name for name in columns(table.content) if name not in _GIVE_NO_TRIPLES)
        return t"""(
            FROM {earlier} WHERE hash({used:sql}) NOT IN (SELECT hash({used:sql}) FROM {table}) UNION ALL
            FROM {table} WHERE hash({used:sql}) NOT IN (SELECT hash({used:sql}) FROM {earlier})
        )"""

    old_units, new_units = (
        {(name, unit) for name, known in folder.ontology.properties.items() for unit in known.units}
        for folder in (old, new)
    )
    units = {unit for _, unit in old_units ^ new_units}
    # One page's kind can change those of many link targets, by way of a property's range.
    old_classes, new_classes = (
        implied_classes(
            folder.ontology,
            t"(FROM {parquet_rows(folder.path_of(Facts()))} WHERE flag IS NULL)",
            parquet_rows(folder.path_of(Places())),
        )
        for folder in (old, new)
    )
    return t"""
        WITH changed AS MATERIALIZED {differing(Facts())}
        SELECT unnest([entity, if(kind = 'entity', value, entity)]) FROM changed
        UNION {unlinked_titles(old.ontology, t"changed")} UNION {unlinked_titles(new.ontology, t"changed")}
        UNION SELECT entity FROM facts WHERE page IN (SELECT page FROM changed WHERE entity = {NAMESAKE})
        UNION SELECT page FROM changed
        UNION SELECT {NAMESAKE} FROM (SELECT title AS page FROM {differing(Pages())})
        UNION SELECT entity FROM (({old_classes}) UNION ALL ({new_classes}))
            GROUP BY entity, class_id HAVING count(*) = 1
        UNION SELECT place FROM containment WHERE larger IN (SELECT place FROM {differing(Places())})
        UNION SELECT entity FROM facts WHERE unit IN {units}
        UNION SELECT entity FROM facts WHERE (is_place OR len(within) > 0)
            AND {PLACE_KEY} IN (SELECT name FROM {differing(Places())})
        UNION SELECT title FROM {differing(Pages())} UNION SELECT target FROM {differing(Redirects())}
        UNION SELECT place FROM {differing(Places())} UNION SELECT place FROM {differing(Spellings())}
        UNION SELECT unnest([place, larger]) FROM {differing(Containment())}
    """
