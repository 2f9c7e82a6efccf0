"""The triples by which one generation of a graph differs from the last."""

from pathlib import Path
from typing import NamedTuple

from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database, file_list
from kgbuild.graph.folder import Folder
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import make_triples, schema_lines


class Changes(NamedTuple):
    """Files of N-Triples."""

    removed: Path
    added: Path


def changes(db: Database, old: Folder, new: Folder, contents: Contents) -> Changes:
    """`db` holds the new generation's tables."""
    before = db.scratch / "before.parquet"
    with opened(old, closure=True) as earlier:
        make_triples(earlier, old, contents)
        old_schema = set(schema_lines(earlier, old, contents))
        earlier.save("FROM triples", before)
    make_triples(db, new, contents)
    new_schema = set(schema_lines(db, new, contents))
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
