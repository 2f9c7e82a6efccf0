"""A graph's tables, opened once for all of a server's requests."""

from contextlib import AbstractContextManager, ExitStack

from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.tables import opened


class SharedTables:
    """A Parquet file's list of row groups grows with the graph, so it is read only once."""

    def __init__(self, folder: Folder) -> None:
        self._cleanup = ExitStack()
        self._db = self._cleanup.enter_context(opened(folder))
        self._db.run("SET GLOBAL parquet_metadata_cache = true")
        # These two go through every row group's statistics to plan even one page's look-up.
        self._db.run("SET GLOBAL disabled_optimizers = 'statistics_propagation,join_order'")

    def reading(self) -> AbstractContextManager[Database]:
        """The same views, on a connection for the calling thread."""
        return self._db.session()

    def close(self) -> None:
        self._cleanup.close()
