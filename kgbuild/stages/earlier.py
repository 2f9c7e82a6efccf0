"""The graph that an update starts from. A build starts from none."""

from string.templatelib import Template
from typing import Any

from msgspec import Struct

from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import Versions
from kgbuild.graph.sql import no_rows, parquet_rows

# Margins, since a dump is written while its wiki is edited, and an edit may show late on a replica.
_DUMPING_HOURS, _SAVING_HOURS = 72, 1


class Earlier(Struct):
    folder: Folder | None = None
    deleted: list[str] = []
    """The titles to remove."""
    whole: bool = False
    """Whether to remove every page that the sources lack."""
    live_at: str | None = None
    """The time on a live wiki, if the sources hold all that it has changed until then."""

    def complete_until(self, versions: Versions, db: Database) -> str:
        """The time before which the new graph, with these versions, has all of its wiki's changes."""
        if self.live_at:
            return _hours_before(t"{self.live_at}", _SAVING_HOURS, db)
        if self.folder and not self.whole:  # a few new pages say nothing of the others
            return complete_until(self.folder, db)
        return _dumped_at(t"{versions}", db)

    def rows(self, table: type[Table[Any]]) -> Template:
        return parquet_rows(self.folder.path_of(table())) if self.folder else no_rows(table.content)


def complete_until(graph: Folder, db: Database) -> str:
    """A graph of format 1 does not say, but its pages do."""
    return graph.manifest.complete_until or _dumped_at(Earlier(graph).rows(Versions), db)


def _dumped_at(versions: Template, db: Database) -> str:
    return _hours_before(t"(SELECT max(timestamp) FROM {versions})", _DUMPING_HOURS, db)


def _hours_before(time: Template, hours: int, db: Database) -> str:
    before = t"try_cast({time} AS TIMESTAMP) - to_hours({hours})"
    return str(db.one(t"SELECT coalesce(strftime({before}, '%Y-%m-%dT%H:%M:%SZ'), '')"))
