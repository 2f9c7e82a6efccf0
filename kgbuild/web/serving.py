"""The graph that a server answers from, which follows rebuilds of its folder."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import MANIFEST, Folder
from kgbuild.query.browsing import Browser
from kgbuild.query.expansion import Expansion
from kgbuild.query.open_triples import has_open_triples
from kgbuild.query.search import search_classes
from kgbuild.query.shared_tables import SharedTables
from kgbuild.questions.asker import Asker
from kgbuild.questions.name_index import NameIndex
from kgbuild.store.served import BackendStore, RememberingStore
from kgbuild.web.hosting import Hosting


class Served:
    """One generation of the graph, with its running store."""

    def __init__(self, folder: Folder, hosting: Hosting) -> None:
        self.folder, self.vocabulary, self.ontology = folder, folder.vocabulary, folder.ontology
        self.users = 0
        with ExitStack() as on_failure:
            self.tables = on_failure.enter_context(closing(SharedTables(folder)))
            with self.tables.reading() as db:
                self.has_open_triples = has_open_triples(db)
            self.backend, self.fuseki_ui = hosting.start(folder, self.has_open_triples)
            on_failure.pop_all()
        self.holds_open_graph = self.has_open_triples and isinstance(hosting.store, str)
        self.browser = Browser(folder)
        self.store = BackendStore(self.backend)
        look_ups = RememberingStore(self.store)
        self.asker = Asker(folder, look_ups, self.tables)
        self.expansion = Expansion(look_ups, self.vocabulary)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.folder)

    def close(self) -> None:
        self.browser.close()
        self.backend.close()
        self.tables.close()


class LiveGraph:
    def __init__(self, root: Path, hosting: Hosting) -> None:
        self._root, self._hosting = root, hosting
        self._lock = threading.Lock()
        folder = Folder.open(root)
        self._stamp = self._manifest_stamp()
        self.current = Served(folder, hosting)

    def prepare(self) -> None:
        """Derive and open what lists and search need, so that no first request waits for it."""
        self.use(
            lambda served: (
                served.browser.index,
                served.browser.facets(""),
                served.names.with_words(),
            )
        )
        search_classes(self.current.ontology, "things", 1)  # which loads WordNet's plurals

    def _manifest_stamp(self) -> tuple[int, int] | None:
        try:
            status = (self._root / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def use[T](self, action: Callable[[Served], T]) -> T:
        """Run `action` on the newest generation; again if a rebuild took that away meanwhile."""
        while True:
            with self._lock:
                self._follow()
                served, stamp = self.current, self._stamp
                served.users += 1
            try:
                return action(served)
            except Exception:
                if self._manifest_stamp() in (stamp, None):
                    raise
            finally:
                with self._lock:
                    served.users -= 1
                    if served is not self.current and not served.users:
                        served.close()

    def _follow(self) -> None:
        while (stamp := self._manifest_stamp()) not in (self._stamp, None):
            try:
                folder = Folder.open(self._root)
                is_new = folder.data != self.current.folder.data
                newer = Served(folder, self._hosting) if is_new else self.current
            except KgbuildError, OSError:
                if self._manifest_stamp() == stamp:
                    raise
                continue
            older, self.current, self._stamp = self.current, newer, stamp
            if older is not newer and not older.users:
                older.close()

    def close(self) -> None:
        self.current.close()
