"""A graph's Parquet tables, saved from a build's database and opened again as views.

An update of a few pages shares the files of the earlier generation and adds a layer: the titles of
those pages, and their rows, which take the place of those in the shared files.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string.templatelib import Template
from typing import Any

from msgspec import Struct

from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.rows import Table, columns
from kgbuild.graph.schema import BY_PAGE, STORED
from kgbuild.graph.sql import Identifier, joined, parquet_rows
from kgbuild.output_files import link_or_copy

MOST_LAYERED_PAGES = 1000
"""Each update rewrites the layer, so a larger one is folded into the tables."""
OPEN_TRIPLES = t"""(
    SELECT said.* REPLACE (coalesce(s.target, subject_entity) AS subject_entity,
        coalesce(o.target, object_entity) AS object_entity)
    FROM open_triples said
    LEFT JOIN redirects s ON s.title = subject_entity LEFT JOIN redirects o ON o.title = object_entity
)"""
"""The open triples of an opened graph, with their entities' redirects followed."""

type Few = list[str] | None
"""Some titles. None stands for too many to list, and so for all."""


class Touched(Struct):
    """The pages whose rows differ from the earlier graph's."""

    titles: Few
    is_alone: bool = False
    """Whether the edits are known to change no triple but those that these pages state."""


def few(db: Database, titles: Template) -> Few:
    found = db.column(t"SELECT DISTINCT * FROM ({titles}) LIMIT {MOST_LAYERED_PAGES + 1}")
    return sorted(found) if len(found) <= MOST_LAYERED_PAGES else None


def is_among(column: str, titles: Few) -> Template:
    """Spelled out, since DuckDB then reads only the row groups that can hold them."""
    if not titles:
        return t"{titles is None}"
    return t"{Identifier(column)} IN ({joined(', ', (t'{title}' for title in titles))})"


def key_of(table: Table[Any]) -> Identifier:
    """The first column, which a table's file is sorted by."""
    return Identifier(next(iter(columns(table.content))))


def is_by_page(table: Table[Any]) -> bool:
    return type(table) in map(type, BY_PAGE)


def stored_rows(folder: Folder, table: Table[Any], only: Few = None) -> Template:
    """A table as the generation has it, or its rows of `only` some pages."""
    wanted = is_among(key_of(table), only)
    rows = t"FROM {parquet_rows(_file(folder, table))} WHERE {wanted}"
    if folder.manifest.is_layered and is_by_page(table):
        rows += t""" AND {key_of(table)} NOT IN (FROM {parquet_rows(_titles_file(folder))})
            UNION ALL FROM {parquet_rows(_layer_file(folder, table))} WHERE {wanted}"""
    return t"({rows})"


@contextmanager
def opened(
    folder: Folder, threads: int | None = None, scratch: Path | None = None
) -> Iterator[Database]:
    """A database in which each stored table is a view of its name."""
    with Database(threads, scratch) as db:
        for table in STORED:
            db.view(table, t"FROM {stored_rows(folder, table)}")
        yield db


def save_table(db: Database, table: Table[Any], folder: Folder) -> None:
    _save_sorted(db, table, t"FROM {table}", _file(folder, table))


def share_table(table: Table[Any], old: Folder, new: Folder) -> None:
    link_or_copy(_file(old, table), _file(new, table))


def save_layer(db: Database, old: Folder, new: Folder, touched: list[str]) -> bool:
    """Store the tables `BY_PAGE`, which differ from `old` only in these pages. False if too many do."""
    titles = t"SELECT unnest({touched}::VARCHAR[]) AS title"
    if old.manifest.is_layered:
        titles += t" UNION FROM {parquet_rows(_titles_file(old))}"
    if few(db, titles) is None:
        return False
    new.manifest.is_layered = True
    _titles_file(new).parent.mkdir()
    db.save(titles, _titles_file(new))
    for table in BY_PAGE:
        share_table(table, old, new)
        is_touched = is_among(key_of(table), touched)
        rows = t"FROM {table} WHERE {is_touched}"
        if old.manifest.is_layered:
            rows += (
                t" UNION ALL FROM {parquet_rows(_layer_file(old, table))} WHERE NOT {is_touched}"
            )
        _save_sorted(db, table, rows, _layer_file(new, table))
    return True


def _save_sorted(db: Database, table: Table[Any], rows: Template, path: Path) -> None:
    """So that one page's rows are read from one row group."""
    db.save(t"FROM ({rows}) ORDER BY {key_of(table)}", path)


def _file(folder: Folder, table: Table[Any]) -> Path:
    return folder.data / f"{table.label}.parquet"


def _layer_file(folder: Folder, table: Table[Any]) -> Path:
    return folder.data / "layer" / f"{table.label}.parquet"


def _titles_file(folder: Folder) -> Path:
    return folder.data / "layer" / "titles.parquet"
