"""Oxigraph with the named graph of open triples, for the queries that ask for one."""

import threading

from kgbuild.graph.contents import Contents
from kgbuild.graph.folder import Folder
from kgbuild.query.expansion import names_a_graph
from kgbuild.store.oxigraph import store_path
from kgbuild.store.oxigraph_backend import OxigraphBackend
from kgbuild.store.served import Request


class BackendWithOpenGraph:
    """Most graphs' open triples are never queried, so their store is made at its first use."""

    def __init__(self, folder: Folder, timeout: float) -> None:
        self._folder, self._timeout = folder, timeout
        self._facts = OxigraphBackend(store_path(folder), timeout)
        self._whole: OxigraphBackend | None = None
        self._lock = threading.Lock()

    def run(self, request: Request) -> tuple[str, bytes]:
        has_dataset = request.default_graphs or request.named_graphs
        if request.is_own or not (has_dataset or names_a_graph(request.sparql)):
            return self._facts.run(request)
        with self._lock:
            if not self._whole:
                path = store_path(self._folder, Contents(open_triples=True))
                self._whole = OxigraphBackend(path, self._timeout)
        return self._whole.run(request)

    def close(self) -> None:
        self._facts.close()
        if self._whole:
            self._whole.close()
