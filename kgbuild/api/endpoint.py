"""Running SPARQL, on a graph folder or on a server."""

import os
from functools import cached_property

import pyoxigraph

from kgbuild.errors import KgbuildError
from kgbuild.graph.vocabulary import DATASET, DEFAULT_BASE, KGB, Vocabulary, checked_base
from kgbuild.query.expansion import Expansion, with_prefixes
from kgbuild.query.named import query_text
from kgbuild.query.results import Results
from kgbuild.store.endpoint import EndpointStore
from kgbuild.store.protocol import BadSparql, Store, syntax_error, text_of


def run_query(store: Store, vocabulary: Vocabulary, written: str, expand: bool) -> Results:
    sparql, notes = (
        Expansion(store, vocabulary).resolve_aliases(written) if expand else (written, [])
    )
    try:
        return Results(store.query(with_prefixes(sparql, vocabulary)), vocabulary, notes)
    except BadSparql:
        try:  # to give the place in the text as it was written
            pyoxigraph.Store().query(written, prefixes=vocabulary.prefixes)
        except SyntaxError as error:
            raise syntax_error(written, error) from None
        raise


class Endpoint:
    """A SPARQL server that holds a graph. `graph` names the named graph that it was loaded into."""

    def __init__(
        self,
        url: str,
        *,
        user: str | None = None,
        password: str | None = None,
        graph: str | None = None,
    ) -> None:
        self.store = EndpointStore(url, user, password, graph)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        rows = self.store.query(f"SELECT ?base {{ <{DATASET}> <{KGB}base> ?base }}").rows
        return Vocabulary(checked_base(text_of(rows[0][0])) if rows else DEFAULT_BASE)

    def query(
        self, query: str | os.PathLike[str], *, expand: bool = True, prose: bool = True
    ) -> Results:
        """As `Graph.query`."""
        if not expand or not prose:
            raise KgbuildError(
                "A server answers from all that it holds. To leave facts out, query the graph's "
                "folder, or load it with --no-inferred."
            )
        return run_query(self.store, self.vocabulary, query_text(query, self.vocabulary), expand)
