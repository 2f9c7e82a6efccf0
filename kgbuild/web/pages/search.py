"""Search by name, and its completions."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from kgbuild.graph.vocabulary import short_title
from kgbuild.query.search import search_classes, search_properties
from kgbuild.questions.searching import search_things
from kgbuild.web.display import browse_path, ontology_path, resource_path
from kgbuild.web.responses import endpoint, page
from kgbuild.web.serving import Served

_MAX_CHARACTERS = 300
_SHOWN_TERMS, _SHOWN_THINGS = 12, 100
_COMPLETED_TERMS, _COMPLETED_THINGS = 2, 7


def _text(request: Request) -> str:
    return request.query_params.get("q", "")[:_MAX_CHARACTERS]


@endpoint
def search(request: Request, served: Served) -> Response:
    text = _text(request)
    return page(
        "search", request, served, searched=text, limit=_SHOWN_THINGS,
        classes=search_classes(served.ontology, text, _SHOWN_TERMS),
        properties=search_properties(served.ontology, text, _SHOWN_TERMS),
        things=search_things(served.names, text, _SHOWN_THINGS)[:_SHOWN_THINGS],
    )  # fmt: skip


@endpoint
def complete(request: Request, served: Served) -> Response:
    text = _text(request)
    options = [
        (owner.name, f"class · {owner.instances:,}", browse_path(owner.id))
        for owner in search_classes(served.ontology, text, _COMPLETED_TERMS)
    ]
    options += [
        (short_title(thing.title), "" if thing.page else "no page", resource_path(thing.title))
        for thing in search_things(served.names, text, _COMPLETED_THINGS)[:_COMPLETED_THINGS]
    ]
    options += [
        (prop.name, "property", ontology_path(prop.id))
        for prop in search_properties(served.ontology, text, _COMPLETED_TERMS)
    ]
    return JSONResponse([{"name": name, "note": note, "url": url} for name, note, url in options])
