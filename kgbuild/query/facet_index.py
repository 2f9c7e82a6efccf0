"""A graph's facet tables, open for reading within a limit of memory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.query.facet_tables import write_facet_tables
from kgbuild.query.facets import Facet

_STORE, _FILE = "facets-2", "facets.duckdb"
_MEMORY = "768MB"
_THREADS = 4
_READERS = 4  # at once; more would only share the same cores and memory


class Column(NamedTuple):
    """Where a facet's statements are in the tables."""

    code: int
    size: int
    characters: str
    """Those in its values that are not ASCII."""


_NO_VALUES = Column(0, 0, "")


class FacetIndex:
    def __init__(self, folder: Folder) -> None:
        path = folder.derived(_STORE, lambda draft: write_facet_tables(folder, draft / _FILE))
        self._db = db = Database()
        self.turns = threading.BoundedSemaphore(_READERS)
        """Hold one while counting or sorting."""
        threads = min(_THREADS, db.one("SELECT current_setting('threads')"))
        db.run(t"""SET memory_limit = {_MEMORY}; SET threads = {threads};
            ATTACH {path / _FILE} AS derived (READ_ONLY); USE derived""")
        self.size: int = db.one("SELECT count(*) FROM entities")
        self.name_characters = "".join(db.column("FROM name_characters"))
        self.classes: dict[str, int] = dict(db.rows("SELECT name, class FROM classes"))
        self._columns = {name: Column(*rest) for name, *rest in db.rows("FROM facets")}

    def column(self, facet: Facet) -> Column:
        return self._columns.get(facet.predicate, _NO_VALUES)

    @contextmanager
    def session(self) -> Iterator[Database]:
        with self._db.session() as session:
            session.run("USE derived")
            yield session

    def close(self) -> None:
        self._db.__exit__(None, None, None)
