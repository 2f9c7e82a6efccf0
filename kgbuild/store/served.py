"""A store that answers many clients, within limits of time and size."""

import threading
from typing import NamedTuple, Protocol

import pyoxigraph
from pyoxigraph import QueryResultsFormat

from kgbuild.errors import KgbuildError
from kgbuild.store.protocol import Store, Table, to_table

MAX_RESULT_BYTES = 64 * 1024 * 1024
MAX_OWN_RESULT_BYTES = 512 * 1024 * 1024
CLIENT_QUERIES = 20
BUSY = "The server is busy with other queries. Try again shortly."
_REMEMBERED_QUERIES = 500
_REMEMBERED_ROWS = 1000
TSV_RESULTS = "text/tab-separated-values"
JSON_RESULTS = "application/sparql-results+json"


class Refused(KgbuildError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def status_of(error: Exception) -> int:
    return error.status if isinstance(error, Refused) else 400


def too_slow(seconds: float) -> Refused:
    return Refused(503, f"The query was ended at the time limit of {seconds:g} seconds.")


class Request(NamedTuple):
    sparql: str
    results_type: str = JSON_RESULTS
    graph_type: str = "text/turtle"
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()
    is_own: bool = False
    """Written by kgbuild itself, and so neither checked nor queued behind clients' queries."""

    def check_size(self, result_bytes: int) -> None:
        limit = MAX_OWN_RESULT_BYTES if self.is_own else MAX_RESULT_BYTES
        if result_bytes > limit:
            advice = "Use" if self.is_own else "Add a LIMIT, or use"
            raise Refused(
                413, f"The results are larger than {limit >> 20} MB. {advice} `kgbuild export`."
            )


class Backend(Protocol):
    def run(self, request: Request) -> tuple[str, bytes]:
        """The media type and the whole answer."""

    def close(self) -> None: ...


class BackendStore:
    """A backend, for kgbuild's own SELECT queries."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def query(self, sparql: str) -> Table:
        # TSV is a third the size of JSON, and Fuseki writes it much faster.
        _, body = self._backend.run(Request(sparql, TSV_RESULTS, is_own=True))
        return to_table(pyoxigraph.parse_query_results(body, QueryResultsFormat.TSV))


class RememberingStore:
    """Keeps recent small answers: reading questions and aliases repeats the same look-ups."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tables: dict[str, Table] = {}
        self._lock = threading.Lock()

    def query(self, sparql: str) -> Table:
        table = self._tables.get(sparql) or self._store.query(sparql)
        if len(table.rows) <= _REMEMBERED_ROWS:
            with self._lock:
                self._tables[sparql] = table
                if len(self._tables) > _REMEMBERED_QUERIES:
                    del self._tables[next(iter(self._tables))]
        return table
