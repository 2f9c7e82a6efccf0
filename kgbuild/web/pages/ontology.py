"""The class tree, the list of properties, and a page for each class and property."""

import difflib

from starlette.requests import Request
from starlette.responses import Response

from kgbuild.kog.model import unit_property_id
from kgbuild.kog.views import reasons
from kgbuild.query.search import search_properties
from kgbuild.web.display import ontology_path
from kgbuild.web.responses import NotFound, Paging, as_rdf, endpoint, page
from kgbuild.web.serving import Served

_LONGEST_NAME = 100


@endpoint
def tree(request: Request, served: Served) -> Response:
    wanted, known = request.query_params.get("q", ""), served.ontology.properties
    if wanted.strip():
        properties = search_properties(served.ontology, wanted, len(known))
    else:
        properties = sorted((p for p in known.values() if p.uses), key=lambda p: (-p.uses, p.id))
    paging = Paging.of(request, len(properties))
    return page("tree", request, served, wanted=wanted, properties=properties, paging=paging)


@endpoint
def subclasses(request: Request, served: Served) -> Response:
    """One level of the tree, which the page fetches when a branch is opened."""
    return page("subclasses", request, served, parent=request.path_params["name"])


@endpoint
def term(request: Request, served: Served) -> Response:
    name, ontology = request.path_params["name"], served.ontology
    iri = served.vocabulary.ontology + name
    if owner := ontology.classes.get(name):
        uses = [(owner, attribute) for attribute in owner.attributes]
        return as_rdf(request, served, iri) or page(
            "class",
            request,
            served,
            owner=owner,
            iri=iri,
            uses=uses,
            reasons=reasons(ontology, owner),
        )
    for prop in ontology.properties.values():
        if name in (prop.id, *(unit_property_id(prop.id, unit) for unit in prop.units)):
            attributes = [(c, a) for c in ontology.classes.values() for a in c.attributes]
            attributes.sort(key=lambda pair: -pair[1].uses)
            return as_rdf(request, served, iri) or page(
                "property", request, served, property=prop, iri=iri,
                uses=[(c, a) for c, a in attributes if a.property == prop.id],
                mapped=[(c, a) for c, a in attributes if prop.id in a.maps_to],
            )  # fmt: skip
    close = difflib.get_close_matches(
        name[:_LONGEST_NAME], [*ontology.classes, *ontology.properties]
    )
    suggestions = {known: ontology_path(known) for known in close}
    raise NotFound(f"The ontology has no class or property called {name!r}.", suggestions)
