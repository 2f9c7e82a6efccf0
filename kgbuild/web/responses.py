"""What every page shares: its template, its paging and its other formats."""

import io
import math
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import NamedTuple

import jinja2
from pyoxigraph import NamedNode
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse

from kgbuild.graph.serialising import convert
from kgbuild.graph.sparql import sparql
from kgbuild.graph.vocabulary import short_title
from kgbuild.kog.views import type_of
from kgbuild.query.wording import source_name, term_name
from kgbuild.store.served import Refused
from kgbuild.store.served import Request as StoreRequest
from kgbuild.values.model import decimal_text
from kgbuild.web import display
from kgbuild.web.negotiation import preferred
from kgbuild.web.serving import Served

PAGE_SIZE = 25
_RDF_SYNTAXES = {"text/turtle": "turtle", "application/ld+json": "jsonld"}

templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(address=display.address, type_of=type_of)
templates.tests["web_address"] = display.is_web_address
templates.filters.update(
    browse_path=display.browse_path,
    decimal=lambda number: decimal_text(float(number)),
    marked=display.marked,
    ontology_path=display.ontology_path,
    resource_path=display.resource_path,
    short_title=short_title,
    source_name=source_name,
    term_name=term_name,
    thousands="{:,}".format,
)


class NotFound(Refused):
    def __init__(self, message: str, suggestions: dict[str, str]) -> None:
        super().__init__(404, message)
        self.suggestions = suggestions
        """The path of each name that may have been meant."""


def endpoint(view: Callable[[Request, Served], Response]) -> Callable[[Request], Response]:
    """Give a view one generation of the graph for the whole of its request."""

    @wraps(view)
    def respond(request: Request) -> Response:
        response: Response = request.app.state.graph.use(lambda served: view(request, served))
        return response

    return respond


def page(
    name: str, request: Request, served: Served, status: int = 200, **values: object
) -> Response:
    shared = {"request": request, "served": served, "ontology": served.ontology}
    html = templates.get_template(f"{name}.html").render(shared | values)
    return HTMLResponse(html, status, {"Vary": "Accept"})


def download(body: str | bytes | Iterator[bytes], media_type: str, filename: str) -> Response:
    """A response that the browser saves. `filename` must not come from the wiki."""
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    if isinstance(body, Iterator):
        return StreamingResponse(body, media_type=media_type, headers=headers)
    return Response(body, media_type=media_type, headers=headers)


class Paging(NamedTuple):
    number: int
    pages: int

    @classmethod
    def of(cls, request: Request, total: int) -> Paging:
        """The page that a request asks for; the last one if that is beyond the end."""
        text, pages = request.query_params.get("page", ""), max(1, math.ceil(total / PAGE_SIZE))
        return cls(min(max(int(text[:12]), 1), pages) if text.isdecimal() else 1, pages)

    @property
    def part(self) -> slice:
        return slice((self.number - 1) * PAGE_SIZE, self.number * PAGE_SIZE)


def constructed(served: Served, query: str, syntax: str, is_own: bool = False) -> bytes:
    """The triples of a CONSTRUCT query, written alike whichever store gave them."""
    request = StoreRequest(query, graph_type="application/n-triples", is_own=is_own)
    output = io.BytesIO()
    convert(served.backend.run(request)[1], output, syntax, served.vocabulary)
    return output.getvalue()


def as_rdf(request: Request, served: Served, iri: str) -> Response | None:
    """The triples about an IRI, unless the client prefers a page."""
    by_syntax = {syntax: media_type for media_type, syntax in _RDF_SYNTAXES.items()}
    offered = ["text/html", *_RDF_SYNTAXES]
    media_type = by_syntax.get(request.query_params.get("format", "")) or preferred(
        request.headers.get("accept", ""), offered
    )
    if media_type is None:
        raise Refused(406, f"Accept one of: {', '.join(offered)}.")
    if media_type == "text/html":
        return None
    query = sparql(t"CONSTRUCT WHERE {{ {NamedNode(iri)} ?p ?o }}")
    body = constructed(served, query, _RDF_SYNTAXES[media_type], is_own=True)
    return Response(body, media_type=media_type, headers={"Vary": "Accept"})
