"""The entities that link to one."""

from typing import NamedTuple

from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.query.browsing import Browser
from kgbuild.query.facet_tables import link_target
from kgbuild.store.served import Backend, BackendStore

SHOWN_LINKS = 20


class BrowsedStore(BackendStore):
    """A store, with the browser over the same graph's tables."""

    def __init__(self, backend: Backend, browser: Browser) -> None:
        super().__init__(backend)
        self.browser = browser


class Incoming(NamedTuple):
    property: str
    titles: list[str]
    """The first few."""
    total: int


def incoming_links(store: BrowsedStore, vocabulary: Vocabulary, title: str) -> list[Incoming]:
    """The links to an entity by property, the commonest first. Inferred links count too."""
    with store.browser.index.session() as db:
        rows = db.rows(t"""SELECT property, min(source, {SHOWN_LINKS}), count(*) AS total FROM links
            WHERE target = {link_target(t"{title}")} GROUP BY property ORDER BY total DESC, property""")
    return [Incoming(vocabulary.term(name), titles, total) for name, titles, total in rows]
