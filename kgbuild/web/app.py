"""The routes, and the guards around them."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kgbuild.errors import KgbuildError
from kgbuild.store.served import status_of
from kgbuild.web.admission import Admission
from kgbuild.web.headers import with_security_headers
from kgbuild.web.pages import (
    asking,
    browse,
    editor,
    entity,
    list_downloads,
    ontology,
    open_triples,
    overview,
    search,
)
from kgbuild.web.responses import NotFound, page, templates
from kgbuild.web.serving import LiveGraph
from kgbuild.web.sparql import sparql

_ROUTES = [
    Route("/", overview.overview),
    Route("/browse", browse.browse),
    Route("/browse.csv", list_downloads.as_csv),
    Route("/browse.ttl", list_downloads.as_turtle),
    Route("/search", search.search),
    Route("/complete", search.complete),
    Route("/resource/{title:path}", entity.entity),
    Route("/ontology", ontology.tree),
    Route("/ontology/{name}", ontology.term),
    Route("/subclasses/{name}", ontology.subclasses),
    Route("/ask", asking.ask),
    Route("/query", editor.editor),
    Route("/query/terms", editor.terms),
    Route("/open-triples", open_triples.search),
    Route("/sparql", sparql, methods=["GET", "POST"]),
    Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
]


def make_app(graph: LiveGraph) -> Starlette:
    for name in templates.list_templates():  # compiled now, and not for a first visitor
        templates.get_template(name)
    app = Starlette(
        routes=_ROUTES,
        middleware=[
            Middleware(with_security_headers),
            # A page elsewhere could point its own host name at loopback and read the graph.
            Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"]),
        ],
        exception_handlers={KgbuildError: _refusal, 404: _refusal},
    )
    app.state.graph, app.state.admission = graph, Admission(graph)
    return app


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, "There is no page at this address."
    else:
        status, message = status_of(error), str(error)
    suggestions = error.suggestions if isinstance(error, NotFound) else {}
    if request.url.path == "/sparql" or "text/html" not in request.headers.get("accept", ""):
        hint = f" Did you mean: {'; '.join(suggestions)}?" if suggestions else ""
        return PlainTextResponse(f"{message}{hint}\n", status)
    served = request.app.state.graph.current
    return page("refusal", request, served, status, message=message, suggestions=suggestions)
