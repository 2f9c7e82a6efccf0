"""A search of what sentences say in their own words."""

from starlette.requests import Request
from starlette.responses import Response

from kgbuild.query.open_triples import TriplePattern, count_triples, find_triples
from kgbuild.web.admission import queued_endpoint
from kgbuild.web.responses import Paging, page
from kgbuild.web.serving import Served

_MAX_CHARACTERS = 300


@queued_endpoint
def search(request: Request, served: Served) -> Response:
    given = (request.query_params.get(part, "") for part in TriplePattern._fields)
    pattern = TriplePattern(*(words[:_MAX_CHARACTERS] for words in given))
    with served.tables.reading() as db:
        total = count_triples(db, pattern)
        paging = Paging.of(request, total)
        triples = find_triples(db, pattern, paging.part)
    return page(
        "open_triples",
        request,
        served,
        pattern=pattern,
        total=total,
        triples=triples,
        paging=paging,
    )
