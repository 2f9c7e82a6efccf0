"""The HTTP server, on loopback only."""

import os
import signal
import socket
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

import uvicorn

from kgbuild.errors import KgbuildError
from kgbuild.query.clients import MAX_QUERY_BYTES
from kgbuild.web.app import make_app
from kgbuild.web.hosting import BackendName, Hosting
from kgbuild.web.serving import LiveGraph

if TYPE_CHECKING:
    from kgbuild.api.endpoint import Endpoint

# The editor's query is in the address, where a byte may take three. One too long gets a page that says so.
_MAX_REQUEST_HEAD = 9 * MAX_QUERY_BYTES


class Server:
    """A running server. Use it in a `with` block, or call `close`."""

    def __init__(self, root: Path, port: int, hosting: Hosting) -> None:
        with ExitStack() as cleanup:
            try:
                listener = cleanup.enter_context(socket.create_server(("127.0.0.1", port)))
            except OSError as error:
                raise KgbuildError(
                    f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another --port."
                ) from None
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._graph = LiveGraph(root, hosting._replace(browser_url=self.url))
            cleanup.callback(self._graph.close)
            self._graph.prepare()
            config = uvicorn.Config(
                make_app(self._graph), log_level="warning", lifespan="off", server_header=False,
                timeout_graceful_shutdown=1, proxy_headers=False,
                http="h11", h11_max_incomplete_event_size=_MAX_REQUEST_HEAD,
            )  # fmt: skip
            self._server = uvicorn.Server(config)
            self._thread = threading.Thread(
                target=self._server.run, args=([listener],), daemon=True
            )
            self._thread.start()
            while self._thread.is_alive() and not self._server.started:
                time.sleep(0.01)
            self._cleanup = cleanup.pop_all()

    @property
    def addresses(self) -> dict[str, str]:
        fuseki = self._graph.current.fuseki_ui
        return {"Browser": f"{self.url}/", "SPARQL": f"{self.url}/sparql"} | (
            {"Fuseki UI": fuseki} if fuseki else {}
        )

    def wait(self) -> None:
        """Block until Ctrl+C or a request to terminate."""
        for name in ("SIGTERM", "SIGHUP", "SIGINT"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                time.sleep(0.2)

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(2)
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def serve(
    graph: str | os.PathLike[str],
    *,
    port: int = 8000,
    backend: BackendName = "oxigraph",
    timeout: float = 30,
    endpoint: Endpoint | None = None,
) -> Server:
    """Start serving a graph folder in the background. Port 0 takes any free one.

    With `endpoint`, a Fuseki that holds the graph answers, and no store is started.
    """
    if backend not in get_args(BackendName):
        raise KgbuildError(f"There is no back end {backend!r}. Use oxigraph or fuseki.")
    return Server(
        Path(graph).absolute(), port, Hosting(endpoint.store if endpoint else backend, timeout)
    )
