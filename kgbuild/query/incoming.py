"""The entities that link to one."""

from typing import NamedTuple

from pyoxigraph import NamedNode

from kgbuild.graph.sparql import sparql
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.query.browsing import Browser
from kgbuild.query.facet_tables import RECORD, link_target

SHOWN_LINKS = 20


class Incoming(NamedTuple):
    property: str
    titles: list[str]
    """The first few."""
    total: int
    sparql: str
    """A query for all of them."""


def telling_pages(browser: Browser, title: str) -> list[str]:
    """The other pages that state facts of an entity."""
    with browser.index.session() as db:
        return db.column(t"SELECT page FROM tellers WHERE target = {link_target(t'{title}')}")


def incoming_links(browser: Browser, vocabulary: Vocabulary, title: str) -> list[Incoming]:
    """The links to an entity by property, the commonest first. Inferred links count too.

    Those that name it in a record come under `kgb:record`.
    """
    with browser.index.session() as db:
        rows = db.rows(t"""SELECT property, min(source, {SHOWN_LINKS}), count(*) AS total FROM links
            WHERE target = {link_target(t"{title}")} GROUP BY property ORDER BY total DESC, property""")
    target, links = NamedNode(vocabulary.entity(title)), []
    for name, titles, total in rows:
        predicate = NamedNode(vocabulary.term(name))
        value = t"[ ?property {target} ]" if name == RECORD else t"{target}"
        is_entity = t"FILTER STRSTARTS(STR(?x), {vocabulary.entities})"
        query = sparql(t"SELECT DISTINCT ?x {{ ?x {predicate} {value} {is_entity} }} ORDER BY ?x")
        links.append(Incoming(predicate.value, titles, total, query))
    return links
