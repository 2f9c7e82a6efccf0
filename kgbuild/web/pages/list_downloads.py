"""A whole list as CSV or Turtle, sent as it is made."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from pyoxigraph import NamedNode
from starlette.requests import Request
from starlette.responses import Response

from kgbuild.graph.sparql import sparql
from kgbuild.query.browsing import Listing
from kgbuild.query.facet_rows import Cell, batches_of_rows
from kgbuild.query.facets import Facet
from kgbuild.query.results import spreadsheet_text
from kgbuild.query.selection import Selection
from kgbuild.web.responses import constructed, download, endpoint
from kgbuild.web.serving import Served

_CSV_BATCH, _TURTLE_BATCH = 5000, 200  # entities

type Writer = Callable[[Served, Listing], Iterator[bytes]]


@endpoint
def as_csv(request: Request, served: Served) -> Response:
    return _streamed(request, served, _csv, "text/csv", "selection.csv")


@endpoint
def as_turtle(request: Request, served: Served) -> Response:
    return _streamed(request, served, _turtle, "text/turtle", "selection.ttl")


def _streamed(
    request: Request, served: Served, write: Writer, media_type: str, filename: str
) -> Response:
    def parts() -> Iterator[bytes]:
        with served.browser.listing(Selection.of(request.query_params.multi_items())) as listing:
            yield from write(served, listing)

    rest = parts()
    first = next(rest, b"")  # here, so that a wrong selection is refused before the status is sent
    return download(chain([first], rest), media_type, filename)


def _csv(served: Served, listing: Listing) -> Iterator[bytes]:
    with listing.matches.index.turns:
        facets = [panel.facet for panel in listing.panels.values()]
    names = (f"{facet.name} ({facet.unit})" if facet.unit else facet.name for facet in facets)
    yield _csv_lines([["title", "iri", *map(spreadsheet_text, names)]])
    for rows in batches_of_rows(listing.matches, facets, _CSV_BATCH):
        yield _csv_lines(
            [spreadsheet_text(title), served.vocabulary.entity(title), *map(_field, cells, facets, strict=True)]
            for title, _, cells in rows
        )  # fmt: skip


def _csv_lines(rows: Iterable[list[str]]) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue().encode()


def _field(cells: list[Cell], facet: Facet) -> str:
    text = "; ".join(cell.title or cell.text for cell in cells)
    # A negative number is no formula, and must stay a number.
    return text if facet.kind != "values" and len(cells) == 1 else spreadsheet_text(text)


def _turtle(served: Served, listing: Listing) -> Iterator[bytes]:
    """Every triple about the entities. Turtle lets each part declare its prefixes again."""
    for rows in batches_of_rows(listing.matches, [], _TURTLE_BATCH):
        subjects = [NamedNode(served.vocabulary.entity(row.title)) for row in rows]
        query = sparql(t"CONSTRUCT {{ ?x ?p ?o }} {{ VALUES ?x {{ {subjects} }} ?x ?p ?o }}")
        yield constructed(served, query, "turtle", is_own=True)
