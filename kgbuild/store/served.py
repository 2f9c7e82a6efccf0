"""A store that answers many clients, within limits of time and size."""

from typing import NamedTuple, Protocol

import pyoxigraph
from pyoxigraph import QueryResultsFormat

from kgbuild.errors import KgbuildError
from kgbuild.store.protocol import Table, to_table

MAX_RESULT_BYTES = 64 * 1024 * 1024
TOO_LARGE = f"The results are larger than {MAX_RESULT_BYTES >> 20} MB. Add a LIMIT, or use `kgbuild export`."
JSON_RESULTS = "application/sparql-results+json"


class Refused(KgbuildError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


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


class Backend(Protocol):
    def run(self, request: Request) -> tuple[str, bytes]:
        """The media type and the whole answer."""

    def close(self) -> None: ...


class BackendStore:
    """A backend, for kgbuild's own SELECT queries."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def query(self, sparql: str) -> Table:
        _, body = self._backend.run(Request(sparql, is_own=True))
        return to_table(pyoxigraph.parse_query_results(body, QueryResultsFormat.JSON))
