"""One entity: its facts with their sources, and what links to it."""

from typing import NamedTuple

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kgbuild.errors import KgbuildError
from kgbuild.graph.database import Database
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.query.described import ShownFact
from kgbuild.query.entities import Entity, NoSuchEntity, describe, facts_elsewhere, page_named
from kgbuild.query.entity_layout import lay_out
from kgbuild.query.incoming import incoming_links, telling_pages
from kgbuild.query.record_tables import RecordTable
from kgbuild.query.whereabouts import larger_places, place_spelled
from kgbuild.sources.page import PART
from kgbuild.web.display import resource_path
from kgbuild.web.responses import NotFound, as_rdf, endpoint, page
from kgbuild.web.serving import Served

ROWS_OF_A_TABLE, ROWS_OF_A_PAGE, OPEN_TRIPLES = 15, 200, 25


class Sieve(NamedTuple):
    """Which sources a visitor wants to see."""

    extractor: str
    confidence: float
    property: str

    @classmethod
    def of(cls, parameters: QueryParams) -> Sieve:
        try:
            if 0 <= (confidence := float(parameters.get("confidence") or 0)) <= 1:
                extractor, wanted = parameters.get("extractor", ""), parameters.get("property", "")
                return cls(extractor, confidence, wanted)
        except ValueError:
            pass
        raise KgbuildError("Give the confidence as a number from 0 to 1.")

    def passes(self, extractor: str, confidence: float) -> bool:
        """Whether to show a source. Confidence counts at the two decimals that the page shows."""
        return self.extractor in ("", extractor) and round(confidence, 2) >= self.confidence

    def sift(self, facts: list[ShownFact], vocabulary: Vocabulary) -> list[ShownFact]:
        """A value of the property brings its whole record."""
        facts = [fact for fact in facts if self.passes(fact.extractor, fact.confidence)]
        if not self.property:
            return facts
        prefix, colon, _ = self.property.partition(":")
        is_known = not colon or prefix in vocabulary.prefixes
        iri = vocabulary.term(self.property) if is_known else None
        records = {fact.record for fact in facts if fact.property == iri} - {None}
        return [fact for fact in facts if fact.property == iri or fact.record in records]


@endpoint
def entity(request: Request, served: Served) -> Response:
    title = request.path_params["title"].replace("_", " ")
    iri, sieve = served.vocabulary.entity(title), Sieve.of(request.query_params)
    links = incoming_links(served.browser, served.vocabulary, title)
    tellers = telling_pages(served.browser, title)
    with served.tables.reading() as db:
        told = facts_elsewhere(db, served.folder, title, tellers)
        larger = larger_places(db, title)
        found, other = _look_up(db, served, title, is_named=bool(links or larger or told))
    if other and not found:
        target = f"{resource_path(other)}?{request.query_params}"
        return RedirectResponse(target.removesuffix("?"), 303)
    assert found
    found.facts += told
    if rdf := as_rdf(request, served, iri):
        return rdf
    layout = lay_out(sieve.sift(found.facts, served.vocabulary), served.vocabulary)
    triples = [triple for triple in found.open_triples if sieve.passes("woe", triple.confidence)]
    wanted = request.query_params.get("table", "")
    return page(
        "entity", request, served,
        entity=found, layout=layout, tables=_cut_short(layout.tables, wanted), larger=larger, other=other,
        triples=[] if sieve.property else triples, most_triples=OPEN_TRIPLES, links=links, sieve=sieve,
    )  # fmt: skip


def _look_up(
    db: Database, served: Served, title: str, is_named: bool
) -> tuple[Entity | None, str | None]:
    """The entity with just this title, and any other that the title may mean.

    `is_named` says that facts or places name it, so that it is an entity even without a page.
    """
    iri = served.vocabulary.entity(title)
    pageless = Entity(title, iri, page="", url=None, revision=0, sentence="", facts=[], parts=[])
    page_title = title.partition(PART)[0]
    if (own_page := page_named(db, page_title)) != page_title:
        # Drama is a genre as well as a town. A name with its region is only the place.
        place = place_spelled(db, title) if ", " in title or not is_named else None
        if is_named or place:
            return pageless if is_named else None, place or own_page
    try:
        found = describe(db, served.folder, title)
    except NoSuchEntity as error:
        suggestions = {name: resource_path(name) for name in error.suggestions}
        raise NotFound(error.reason, suggestions) from None
    if found.title != title:
        return pageless if is_named else None, found.title
    if found.title != found.page and not (found.facts or is_named):
        meant = {found.page: resource_path(found.page)}
        raise NotFound(f"The page {found.page!r} describes no such thing.", meant)
    return found, None


def _cut_short(tables: list[RecordTable], wanted: str) -> list[tuple[RecordTable, int]]:
    """Each table with the number of its rows to show. That with the number `wanted` is whole."""
    shown, room = [], ROWS_OF_A_PAGE
    for number, table in enumerate(tables, 1):
        size = len(table.records)
        if str(number) != wanted:
            size = 0 if room <= 0 else size if size < 2 * ROWS_OF_A_TABLE else ROWS_OF_A_TABLE
            room -= size
        shown.append((table, size))
    return shown
