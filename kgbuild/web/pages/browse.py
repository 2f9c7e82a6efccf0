"""The faceted list, as a table, a map or a timeline."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kgbuild.errors import KgbuildError
from kgbuild.query.browsing import Listing
from kgbuild.query.entities import page_named
from kgbuild.query.facet_rows import page_of_rows
from kgbuild.query.facet_sparql import merged_spelling
from kgbuild.query.maps import clusters, countries, located
from kgbuild.query.search import search_classes
from kgbuild.query.selection import COORDINATES, Selection
from kgbuild.query.tabulating.members import class_called
from kgbuild.query.timelines import timeline
from kgbuild.query.whereabouts import place_spelled
from kgbuild.web.map_drawing import WORLD, Frame, outlines
from kgbuild.web.responses import NotFound, Paging, endpoint, page
from kgbuild.web.serving import Served

_SUGGESTED_CLASSES = 3
_LEAST_LOCATED_SHARE = 0.1  # for a map to open on coordinates, where it could show countries
_LEAST_DEGREES = 20  # across a map, until a visitor zooms in: less shows no coast to go by


@endpoint
def browse(request: Request, served: Served) -> Response:
    selection = Selection.of(request.query_params.multi_items())
    _check_class(served, selection)
    with served.browser.index.turns, served.browser.listing(selection) as listing:
        if (respelled := _respelled(served, listing)) != listing.selection:
            return RedirectResponse(f"/browse?{respelled}", 303)
        paging, columns = Paging.of(request, listing.total), listing.columns
        return page(
            "browse", request, served, 200, listing=listing, paging=paging, columns=columns,
            rows=page_of_rows(listing.matches, columns, paging.part), **_view(listing),
        )  # fmt: skip


def _check_class(served: Served, selection: Selection) -> None:
    if name := selection.get("class"):
        try:
            class_called(served.ontology, name)
        except KgbuildError:
            close = search_classes(served.ontology, name, _SUGGESTED_CLASSES)
            paths = {c.name: f"/browse?{selection.set('class', c.id)}" for c in close}
            raise NotFound(f"The ontology has no class called {name!r}.", paths) from None


def _respelled(served: Served, listing: Listing) -> Selection:
    """With the facet's own name for each value that was typed otherwise, as "USA" may be."""
    selection = listing.selection
    for name, wanted in listing.criteria.filters.items():
        held = listing.matches.choices_called(wanted.facet, wanted.values)
        for value in (value for value in wanted.values if value not in held):
            spaced = merged_spelling(value.replace("_", " "))
            with served.tables.reading() as db:
                meant = place_spelled(db, spaced) or page_named(db, spaced) or spaced
            if listing.matches.choices_called(wanted.facet, [meant]):
                others = (pair for pair in selection.pairs if pair != (f"has.{name}", value))
                selection = Selection.of([*others, (f"has.{name}", meant)])
    return selection


def _view(listing: Listing) -> dict[str, object]:
    """The views that the list can have, and what the chosen one draws."""
    bases, view, by = _bases(listing), listing.selection.get("view"), listing.selection.get("by")
    if view and view not in bases:
        raise KgbuildError(f"There is no view {view!r}. Use {' or '.join(bases)}.")
    by = by or next(iter(bases.get(view, {})), "")
    values: dict[str, object] = {"view": view, "bases": bases, "by": by}
    if not (view and by):
        return values
    matches, facet = listing.matches, listing.facets.get(by)
    if view == "timeline":
        if not facet or facet.kind != "date":
            raise KgbuildError(f"A timeline goes by a date, which {by} is not.")
        return values | {"periods": timeline(matches, facet)}
    values["outlines"] = outlines()
    if facet:
        if not facet.is_place:
            raise KgbuildError(f"A map goes by a place, which {by} is not.")
        return values | {"frame": WORLD, "countries": countries(matches, facet)}
    degrees = 0 if listing.criteria.area else _LEAST_DEGREES
    dots = clusters(matches, degrees)
    frame = Frame.around([dot.area for dot in dots], degrees if dots[1:] else _LEAST_DEGREES)
    return values | {"frame": frame, "clusters": dots}


def _bases(listing: Listing) -> dict[str, dict[str, str]]:
    """What each view can go by, as names by their ids, the best first."""
    filled = [panel.facet for panel in listing.panels.values() if not panel.is_empty]
    places = {facet.id: facet.name for facet in filled if facet.is_place}
    if points := located(listing.matches):
        own = {COORDINATES: "coordinates"}
        places = own | places if points >= _LEAST_LOCATED_SHARE * listing.total else places | own
    return {"map": places, "timeline": {f.id: f.name for f in filled if f.kind == "date"}}
