"""The SPARQL editor."""

from itertools import islice

import pyoxigraph
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from kgbuild.errors import KgbuildError
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.query.completing import completions
from kgbuild.query.named import example_queries
from kgbuild.query.results import show_term
from kgbuild.questions.searching import search_things
from kgbuild.store.protocol import Table, Term, graph_table, to_table
from kgbuild.store.served import JSON_RESULTS, status_of
from kgbuild.store.served import Request as StoreRequest
from kgbuild.web.admission import queued_endpoint
from kgbuild.web.display import is_web_address, ontology_path, resource_path
from kgbuild.web.responses import download, endpoint, page
from kgbuild.web.serving import Served
from kgbuild.web.sparql import run

SHOWN_ROWS = 500
_COMPLETIONS, _LONGEST_NAME = 8, 300
_DOWNLOADS = {"csv": "text/csv", "json": JSON_RESULTS, "ttl": JSON_RESULTS}


@queued_endpoint
def editor(request: Request, served: Served) -> Response:
    sparql = request.query_params.get("query", "")
    if (ending := request.query_params.get("format")) in _DOWNLOADS:
        answer = run(served, StoreRequest(sparql, _DOWNLOADS[ending]))
        return download(answer.body, answer.media_type, f"results.{ending}")
    table, problem = None, None
    notes: list[str] = []
    try:
        if sparql.strip():
            media_type, body, notes = run(served, StoreRequest(sparql))
            table = _first_rows(media_type, body, SHOWN_ROWS + 1)
    except KgbuildError as error:
        problem = error
    return page(
        "editor", request, served, status_of(problem) if problem else 200,
        sparql=sparql, examples=example_queries(served.vocabulary), problem=problem, notes=notes,
        table=table, limit=SHOWN_ROWS, shown=lambda term: _shown(term, served.vocabulary),
    )  # fmt: skip


@endpoint
def terms(request: Request, served: Served) -> Response:
    typed = request.query_params.get("q", "")[:_LONGEST_NAME]

    def search(words: str) -> list[str]:
        return [thing.title for thing in search_things(served.names, words, _COMPLETIONS)]

    found = completions(served.folder, search, typed, _COMPLETIONS)
    return JSONResponse([{"name": term, "note": note} for term, note in found])


def _first_rows(media_type: str, body: bytes, count: int) -> Table:
    if media_type != JSON_RESULTS:
        quads = pyoxigraph.parse(body, pyoxigraph.RdfFormat.TURTLE, lenient=True)
        return graph_table([quad.triple for quad in islice(quads, count)])
    answer = pyoxigraph.parse_query_results(body, pyoxigraph.QueryResultsFormat.JSON)
    if isinstance(answer, pyoxigraph.QueryBoolean):
        return to_table(answer)
    return Table(
        [variable.value for variable in answer.variables], list(map(tuple, islice(answer, count)))
    )


def _shown(term: Term | None, vocabulary: Vocabulary) -> tuple[str, str | None]:
    """A term's text, and where it leads."""
    text = show_term(term, vocabulary)
    if isinstance(term, pyoxigraph.NamedNode):
        if title := vocabulary.title(term.value):
            return text, resource_path(title)
        if term.value.startswith(vocabulary.ontology):
            return text, ontology_path(term.value.removeprefix(vocabulary.ontology))
    return text, text if is_web_address(text) else None
