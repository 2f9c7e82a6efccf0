"""Fuseki served through kgbuild's own front."""

import time
from contextlib import ExitStack

import httpx

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import Folder
from kgbuild.store.fuseki import running
from kgbuild.store.guard import refuse_service
from kgbuild.store.served import Refused, Request, too_slow


class FusekiBackend:
    def __init__(self, folder: Folder, timeout: float) -> None:
        self._timeout = timeout
        self._cleanup = ExitStack()
        self.address = self._cleanup.enter_context(running(folder, timeout))
        client = httpx.Client(
            trust_env=False, timeout=timeout + 5, headers={"Accept-Encoding": "identity"}
        )
        self._client = self._cleanup.enter_context(client)

    def run(self, request: Request) -> tuple[str, bytes]:
        if not request.is_own:
            try:
                refuse_service(request.sparql)  # Fuseki refuses it too, but may do so mid-answer
            except KgbuildError as error:
                raise Refused(400, str(error)) from None
        form = {
            "query": request.sparql,
            "default-graph-uri": request.default_graphs,
            "named-graph-uri": request.named_graphs,
        }
        accept = {"Accept": f"{request.results_type}, {request.graph_type}"}
        body, deadline = bytearray(), time.monotonic() + self._timeout
        try:
            with self._client.stream(
                "POST", f"{self.address}/kg/sparql", data=form, headers=accept
            ) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    request.check_size(len(body))
        except httpx.TransportError as error:
            if time.monotonic() < deadline:
                raise Refused(502, f"Fuseki did not answer: {error}") from None
        # Past its limit Fuseki cuts the answer short, after it has already said 200.
        if time.monotonic() >= deadline or response.status_code == 503:
            raise too_slow(self._timeout)
        if response.is_error:
            raise Refused(response.status_code, body.decode(errors="replace").strip()[:500])
        return response.headers["Content-Type"].partition(";")[0], bytes(body)

    def close(self) -> None:
        self._cleanup.close()
