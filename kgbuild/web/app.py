"""The routes, and the guards around them."""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from kgbuild.errors import KgbuildError
from kgbuild.store.served import Refused
from kgbuild.web.serving import LiveGraph
from kgbuild.web.sparql import sparql


def make_app(graph: LiveGraph) -> Starlette:
    app = Starlette(
        routes=[Route("/sparql", sparql, methods=["GET", "POST"])],
        # A page elsewhere could point its own host name at loopback and read the graph.
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        exception_handlers={KgbuildError: _refusal},
    )
    app.state.graph = graph
    return app


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(f"{error}\n", error.status if isinstance(error, Refused) else 400)
