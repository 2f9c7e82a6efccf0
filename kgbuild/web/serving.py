"""The graph that a server answers from, which follows rebuilds of its folder."""

import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Literal

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import MANIFEST, Folder
from kgbuild.query.browsing import Browser
from kgbuild.query.expansion import Expansion
from kgbuild.query.incoming import BrowsedStore
from kgbuild.questions.asker import Asker
from kgbuild.questions.name_index import NameIndex
from kgbuild.store.fuseki_backend import FusekiBackend
from kgbuild.store.oxigraph import store_path
from kgbuild.store.oxigraph_backend import OxigraphBackend
from kgbuild.store.served import Backend, RememberingStore

BackendName = Literal["oxigraph", "fuseki"]


class Served:
    """One generation of the graph, with its running store."""

    def __init__(self, folder: Folder, name: BackendName, timeout: float) -> None:
        self.folder, self.vocabulary, self.ontology = folder, folder.vocabulary, folder.ontology
        self.users = 0
        self.fuseki_ui: str | None = None
        self.backend: Backend
        if name == "fuseki":
            self.backend = fuseki = FusekiBackend(folder, timeout)
            self.fuseki_ui = f"{fuseki.address}/#/dataset/kg/query"
        else:
            self.backend = OxigraphBackend(store_path(folder), timeout)
        self.browser = Browser(folder)
        self.store = BrowsedStore(self.backend, self.browser)
        look_ups = RememberingStore(self.store)
        self.asker = Asker(folder, look_ups)
        self.expansion = Expansion(look_ups, self.vocabulary)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.folder)

    def close(self) -> None:
        self.browser.close()
        self.backend.close()


class LiveGraph:
    def __init__(self, root: Path, backend: BackendName, timeout: float) -> None:
        self._root, self._backend, self._timeout = root, backend, timeout
        self._lock = threading.Lock()
        folder = Folder.open(root)
        self._stamp = self._manifest_stamp()
        self.current = Served(folder, backend, timeout)

    def prepare(self) -> None:
        """Derive and open what lists and search need, so that no first request waits for it."""
        self.use(lambda served: (served.browser.index, served.names))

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
                newer = Served(folder, self._backend, self._timeout) if is_new else self.current
            except KgbuildError, OSError:
                if self._manifest_stamp() == stamp:
                    raise
                continue
            older, self.current, self._stamp = self.current, newer, stamp
            if older is not newer and not older.users:
                older.close()

    def close(self) -> None:
        self.current.close()
