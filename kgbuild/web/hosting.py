"""The triple store that a server puts its browser in front of."""

from typing import Literal, NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import Folder
from kgbuild.graph.marker import MARKER_QUERY, STATED_ONLY
from kgbuild.query.open_graph import BackendWithOpenGraph
from kgbuild.store.endpoint import EndpointStore
from kgbuild.store.fuseki_backend import EndpointBackend, FusekiBackend
from kgbuild.store.fuseki_ui import example_query, query_page
from kgbuild.store.oxigraph import OxigraphStore, store_path
from kgbuild.store.oxigraph_backend import OxigraphBackend
from kgbuild.store.served import Backend

BackendName = Literal["oxigraph", "fuseki"]


class Hosting(NamedTuple):
    store: BackendName | EndpointStore
    timeout: float
    browser_url: str | None = None

    def start(self, folder: Folder, has_open_triples: bool) -> tuple[Backend, str | None]:
        """The back end, and the address of its own UI."""
        if isinstance(self.store, EndpointStore):
            _check_loaded(self.store, folder)
            ui = query_page(self.store.dataset, example_query(folder, self.browser_url))
            return EndpointBackend(self.store, self.timeout), ui
        if self.store == "fuseki":
            fuseki = FusekiBackend(folder, self.timeout, self.browser_url)
            return fuseki, f"{fuseki.address}/#/dataset/kg/query"
        if has_open_triples:
            return BackendWithOpenGraph(folder, self.timeout), None
        return OxigraphBackend(store_path(folder), self.timeout), None


def _check_loaded(endpoint: EndpointStore, folder: Folder) -> None:
    """Pages come from the folder and answers from the server, so the two must agree."""
    held = endpoint.query(MARKER_QUERY).rows
    if not held:
        problem = "holds no graph"
    elif endpoint.holds(STATED_ONLY):
        problem = "was loaded without the inferred triples"
    elif held != OxigraphStore(folder).query(MARKER_QUERY).rows:
        problem = "holds another graph, or another build of this one"
    else:
        return
    named = f" --graph {endpoint.graph}" if endpoint.graph else ""
    raise KgbuildError(
        f"{endpoint.url} {problem}. Run: kgbuild load {folder.root} --endpoint {endpoint.url}{named}"
    )
