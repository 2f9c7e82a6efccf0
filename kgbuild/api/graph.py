"""A built graph."""

import io
import os
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING, Any, Literal

from kgbuild.errors import KgbuildError
from kgbuild.graph.contents import Contents
from kgbuild.graph.folder import Folder, Summary
from kgbuild.store.oxigraph import OxigraphStore

if TYPE_CHECKING:
    import pandas

    from kgbuild.api.completing import Proposal
    from kgbuild.api.endpoint import Endpoint
    from kgbuild.query.described import Conflict
    from kgbuild.query.entities import Entity
    from kgbuild.query.results import Results
    from kgbuild.query.tabulating.table import InstanceTable
    from kgbuild.questions.answers import Answers
    from kgbuild.questions.asker import Asker

OntologyFormat = Literal["tree", "json", "turtle", "rdfxml", "shacl"]

# Methods import what they alone need, since a cold `kgbuild ask` must take under a second.


class Graph:
    """Get one from `kgbuild.build` or `kgbuild.open`. It is the graph as it was at that time."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._stores: dict[Contents, OxigraphStore] = {}
        self._askers: dict[bool, Asker] = {}

    def __repr__(self) -> str:
        return f"<Graph {str(self.folder.root)!r}: {self.summary.counts['facts']:,} facts>"

    @property
    def summary(self) -> Summary:
        """What the build found and skipped."""
        return self.folder.manifest.summary

    def _store(self, contents: Contents) -> OxigraphStore:
        if contents not in self._stores:
            self._stores[contents] = OxigraphStore(self.folder, contents)
        return self._stores[contents]

    def ask(self, question: str, *, expand: bool = True, prose: bool = True) -> Answers:
        """Answer a question such as "performers born in Chicago".

        Without `expand`, subclasses and the places inside a place do not count. Without `prose`,
        nor do the facts that were read from text.
        """
        from kgbuild.query.shared_tables import SharedTables
        from kgbuild.questions.asker import Asker

        if prose not in self._askers:
            store = self._store(Contents(prose=prose))
            self._askers[prose] = Asker(self.folder, store, SharedTables(self.folder), prose)
        return self._askers[prose].ask(question, expand)

    def query(
        self, query: str | os.PathLike[str], *, expand: bool = True, prose: bool = True
    ) -> Results:
        """Run SPARQL, given as text, a file or the name of a bundled query.

        Without `expand`, it sees only stated facts, and aliases are not resolved. Without `prose`,
        it sees no fact that was read from text. `GRAPH kgb:open` holds the open triples.
        """
        from kgbuild.api.endpoint import run_query
        from kgbuild.query.expansion import names_a_graph
        from kgbuild.query.named import query_text

        sparql = query_text(query, self.folder.vocabulary)
        contents = Contents(
            inferred=expand, prose=prose, open_triples=prose and names_a_graph(sparql)
        )
        return run_query(self._store(contents), self.folder.vocabulary, sparql, expand)

    def show(self, title: str) -> Entity:
        """One entity's classes and facts, each with its source."""
        from kgbuild.graph.tables import opened
        from kgbuild.query.entities import describe

        with opened(self.folder) as db:
            return describe(db, self.folder, title)

    def table(
        self,
        class_name: str,
        columns: str | Sequence[str] | None = None,
        records: str | None = None,
        *,
        prose: bool = True,
    ) -> InstanceTable:
        """One typed row for each instance of a class, or for each of their `records` of a property.

        `columns` names properties; by default, the commonest.
        """
        from kgbuild.query.tabulating.layout import tabulate

        return tabulate(self.folder, class_name, columns, records, prose)

    def facts(self) -> pandas.DataFrame:
        """Every fact and each source of it, with the columns of the Parquet export."""
        from kgbuild.graph.fact_rows import fact_rows
        from kgbuild.graph.tables import opened

        with opened(self.folder) as db:
            return db.run(fact_rows(self.folder)).df()

    def export(
        self,
        output: str | os.PathLike[str] | IO[bytes],
        format: str | None = None,
        *,
        ontology: bool = True,
        inferred: bool = True,
        prose: bool = True,
        provenance: bool = False,
        open_triples: bool = False,
    ) -> None:
        """Write the graph to a binary stream, or to a file whose ending says how to compress it."""
        from kgbuild.graph.export import export, format_for
        from kgbuild.output_files import output_file

        contents = Contents(ontology, inferred, prose, provenance, open_triples)
        if isinstance(output, str | os.PathLike):
            format = format or format_for(output)
            with output_file(output) as stream:
                export(self.folder, stream, format, contents)
        else:
            export(self.folder, output, format or "turtle", contents)

    def load(self, endpoint: Endpoint, *, inferred: bool = True) -> int:
        """Load the graph into a Fuseki dataset, replacing an earlier load. Gives the triple count."""
        from kgbuild.api.loading import load

        return load(self.folder, endpoint, inferred)

    def ontology(self, format: OntologyFormat = "json") -> Any:
        """The ontology: a dict for `json`, else text. `shacl` gives its shapes, in Turtle."""
        from kgbuild.graph.serialising import convert
        from kgbuild.graph.shapes import shapes
        from kgbuild.kog import views

        if format == "json":
            return views.as_json(self.folder.ontology, self.folder.vocabulary.ontology)
        if format == "tree":
            return "".join(f"{line}\n" for line in views.tree_lines(self.folder.ontology))
        if format == "shacl":
            return shapes(self.folder.ontology, self.folder.vocabulary)
        if format not in ("turtle", "rdfxml"):
            raise KgbuildError(
                f"There is no format {format!r}. Use tree, json, turtle, rdfxml or shacl."
            )
        output = io.BytesIO()
        convert(self._ontology_triples(), output, format, self.folder.vocabulary)
        return output.getvalue().decode()

    def _ontology_triples(self) -> bytes:
        from kgbuild.graph.owl import ontology_lines

        return "".join(ontology_lines(self.folder.ontology, self.folder.vocabulary)).encode()

    def explain(self, class_name: str) -> str:
        """The evidence for a class's parents, WordNet synset and attribute mappings."""
        from kgbuild.kog.views import explanation, find_class

        return "\n".join(
            explanation(self.folder.ontology, find_class(self.folder.ontology, class_name))
        )

    def inconsistencies(self) -> list[str]:
        """What contradicts itself in the ontology, and the triples that contradict the ontology.

        Needs Java, which is fetched if missing.
        """
        from kgbuild.graph.consistency import contradictions
        from kgbuild.graph.tables import opened
        from kgbuild.graph.triples import make_triples
        from kgbuild.kog.reasoner import inconsistencies

        found = inconsistencies(self._ontology_triples(), self.folder.vocabulary.ontology)
        with opened(self.folder) as db:
            make_triples(db, self.folder, Contents())
            return found + contradictions(db, self.folder.ontology, self.folder.vocabulary)

    def complete(self, title: str, text: str | None = None) -> Proposal:
        """A new or completed infobox from the prose: the article's, or `text` about `title`."""
        from kgbuild.api.completing import complete_article, complete_text

        return complete_article(self, title) if text is None else complete_text(self, title, text)

    def check(self) -> list[Conflict]:
        """Where the prose contradicts the infobox, the surest first."""
        from kgbuild.graph.tables import opened
        from kgbuild.query.entities import conflicts

        with opened(self.folder) as db:
            return conflicts(db, self.folder)

    def suggest_template(self, name: str, parent: str) -> str:
        """An empty infobox for a new class, with the attributes that it would inherit."""
        from kgbuild.kog.editing import suggest_template
        from kgbuild.kog.views import find_class

        return suggest_template(
            self.folder.ontology, name, find_class(self.folder.ontology, parent)
        )

    def migrate(self, wikitext: str, to: str) -> str:
        """The wikitext with its infobox rewritten for the class `to`."""
        from kgbuild.kog.editing import migrate
        from kgbuild.kog.views import find_class
        from kgbuild.stages.wiki import Wiki
        from kgbuild.wikitext.titles import Titles

        wiki, ontology = Wiki(self.folder.data).load(), self.folder.ontology
        titles = Titles(wiki.site)
        return migrate(
            ontology,
            wikitext,
            find_class(ontology, to),
            lambda name: wiki.catalogue.target(titles.template(name)),
        )


def open_graph(path: str | os.PathLike[str]) -> Graph:
    """Open the graph that `build` left in a folder."""
    return Graph(Folder.open(path))
