"""Fuseki served through kgbuild's own front: one that kgbuild starts, or one that the user runs."""

import math
import time
from contextlib import ExitStack

import httpx

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import Folder
from kgbuild.store.endpoint import EndpointStore
from kgbuild.store.fuseki import running
from kgbuild.store.guard import refuse_service
from kgbuild.store.served import Refused, Request, too_slow


class EndpointBackend:
    def __init__(self, endpoint: EndpointStore, timeout: float, trust_env: bool = True) -> None:
        self._endpoint, self._timeout = endpoint, timeout
        self._client = httpx.Client(
            auth=endpoint.credentials, trust_env=trust_env, timeout=timeout + 5,
            headers={"Accept-Encoding": "identity"},
        )  # fmt: skip

    def run(self, request: Request) -> tuple[str, bytes]:
        if not request.is_own:
            try:
                refuse_service(request.sparql)  # Fuseki may allow it, or refuse it mid-answer
            except KgbuildError as error:
                raise Refused(400, str(error)) from None
        graph = self._endpoint.graph
        form = {
            "query": request.sparql,
            # With a dataset in the request, FROM and GRAPH cannot reach the user's other graphs.
            "default-graph-uri": (graph,) if graph else request.default_graphs,
            "named-graph-uri": () if graph else request.named_graphs,
            "timeout": str(math.ceil(self._timeout)),
        }
        accept = {"Accept": f"{request.results_type}, {request.graph_type}"}
        body, deadline = bytearray(), time.monotonic() + self._timeout
        try:
            with self._client.stream(
                "POST", self._endpoint.url, data=form, headers=accept
            ) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    request.check_size(len(body))
                    if time.monotonic() >= deadline:
                        break
        except httpx.TransportError as error:
            if time.monotonic() < deadline:
                raise Refused(502, f"Fuseki did not answer: {error}") from None
        # Past its limit Fuseki cuts the answer short, after it has already said 200.
        if time.monotonic() >= deadline or response.status_code == 503:
            raise too_slow(self._timeout)
        if not response.is_success:
            raise Refused(response.status_code, body.decode(errors="replace").strip()[:500])
        return response.headers["Content-Type"].partition(";")[0], bytes(body)

    def close(self) -> None:
        self._client.close()


class FusekiBackend(EndpointBackend):
    def __init__(self, folder: Folder, timeout: float, browser_url: str | None = None) -> None:
        self._server = ExitStack()
        self.address = self._server.enter_context(running(folder, timeout, browser_url))
        super().__init__(EndpointStore(f"{self.address}/kg/sparql"), timeout, trust_env=False)

    def close(self) -> None:
        super().close()
        self._server.close()
