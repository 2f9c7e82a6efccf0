"""The graph as files of N-Triples, each made only when it is wanted."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from string.templatelib import Template

from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.marker import Marker
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.sql import parquet_rows
from kgbuild.graph.statements import open_statements
from kgbuild.graph.terms import STATEMENT_COLUMNS, as_terms
from kgbuild.graph.triples import statements

FACTS_PER_FILE = 300_000
"""A fact gives about two triples, or 17 with its provenance."""


def triple_files(
    db: Database, folder: Folder, contents: Contents, least_files: int = 1, ordered: bool = False
) -> Iterator[Path]:
    """Distinct triples, in the database's scratch folder. Each subject's are in one file.

    The caller may delete a file before it takes the next.
    """
    facts = db.one("SELECT count(*) FROM facts") * (8 if contents.provenance else 1)
    count = 1 + facts // FACTS_PER_FILE
    count += -count % least_files
    schema = list(ontology_lines(folder.ontology, folder.vocabulary)) if contents.ontology else []
    marker, order = Marker.of(db, schema), t"ORDER BY s, p, o" if ordered else t""
    for number, part in enumerate(_by_subject(db, statements(db, folder, contents), count)):
        path = db.scratch / f"triples-{number}.nt"
        db.run(t"CREATE OR REPLACE TABLE triples AS {as_terms(folder, part)}")
        db.save_lines(t"SELECT concat_ws(' ', s, p, o, '.') FROM triples {order}", path)
        marker = marker.joined(Marker.of(db, (), t"triples"))
        yield path
    db.run("DROP TABLE valued; DROP TABLE IF EXISTS triples")
    with (path := db.scratch / "ontology.nt").open("w", encoding="utf-8", newline="") as file:
        file.writelines(schema + marker.lines(folder.vocabulary))
    yield path
    if contents.open_triples:
        graph, path = f"<{folder.vocabulary.expand('kgb:open')}>", db.scratch / "open.nq"
        terms = as_terms(folder, open_statements())
        db.save_lines(t"SELECT concat_ws(' ', s, p, o, {graph}, '.') FROM ({terms})", path)
        yield path


def _by_subject(db: Database, rows: Template, count: int) -> Iterator[Template]:
    """Queries for up to `count` parts of the statements, which are sorted out in one pass."""
    if count == 1:
        yield rows
        return
    parts = db.scratch / "statements"
    db.run(t"""
        COPY (SELECT *, hash(subject) % {count} AS part FROM ({rows}) given({STATEMENT_COLUMNS}))
        TO {parts} (FORMAT parquet, PARTITION_BY part, COMPRESSION lz4)
    """)
    for part in sorted(parts.iterdir()):
        yield t"FROM {parquet_rows(*part.iterdir())}"
        shutil.rmtree(part)
    parts.rmdir()


def join_files(files: Iterable[Path]) -> Path:
    first = next(rest := iter(files))
    with first.open("ab") as whole:
        for path in rest:
            with path.open("rb") as part:
                shutil.copyfileobj(part, whole)
            path.unlink()
    return first
