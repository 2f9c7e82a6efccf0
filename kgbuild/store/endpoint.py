"""A SPARQL endpoint that someone else runs: queries, and loading by the Graph Store Protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

import pyoxigraph
from pyoxigraph import NamedNode, QueryResultsFormat, RdfFormat

from kgbuild.errors import KgbuildError
from kgbuild.graph.marker import MARKER_QUERY, STATED_ONLY, matches_own_marker
from kgbuild.graph.sparql import sparql
from kgbuild.graph.vocabulary import DATASET
from kgbuild.store.guard import first_keyword, is_update
from kgbuild.store.protocol import Table, graph_table, text_of, to_table

_TIMEOUT = 600
_NTRIPLES = "application/n-triples"
_UNION_MEMBER = NamedNode(DATASET)
"""The graph that takes a load where the default graph is the union of the named ones."""


class EndpointStore:
    def __init__(
        self,
        url: str,
        user: str | None = None,
        password: str | None = None,
        graph: str | None = None,
    ) -> None:
        """`url` is a Fuseki dataset or its query service. Credentials may also be part of it."""
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise KgbuildError("The endpoint must be an address like http://localhost:3030/kg.")
        self.url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        self.dataset = self.url.removesuffix("/sparql").removesuffix("/query")
        name = user or unquote(parts.username or "")
        self.credentials = (name, password or unquote(parts.password or "")) if name else None
        self.graph = graph
        if graph:
            try:
                NamedNode(graph)
            except ValueError as error:
                raise KgbuildError(f"{graph!r} is not an absolute IRI: {error}.") from None

    def query(self, sparql: str) -> Table:
        from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper

        client = SPARQLWrapper(self.url, agent="kgbuild")
        client.setMethod(POST)
        client.setTimeout(_TIMEOUT)
        client.setOnlyConneg(True)
        client.setQuery(sparql)
        if is_update(sparql):
            raise KgbuildError("That is an update; kgbuild runs only queries.")
        # SPARQLWrapper's own guess takes "adds" in a comment for the keyword ADD.
        client.queryType = first_keyword(sparql)
        client.setReturnFormat(TURTLE if client.queryType in ("CONSTRUCT", "DESCRIBE") else JSON)
        if self.credentials:
            client.setCredentials(*self.credentials)
        if self.graph:
            client.addParameter("default-graph-uri", self.graph)
        with self._explained(), client.query().response as response:
            body, media_type = response.read(), response.headers.get_content_type()
        try:
            if results := QueryResultsFormat.from_media_type(media_type):
                return to_table(pyoxigraph.parse_query_results(body, results))
            syntax = RdfFormat.from_media_type(media_type) or RdfFormat.TURTLE
            return graph_table([quad.triple for quad in pyoxigraph.parse(body, syntax)])
        except SyntaxError:
            raise KgbuildError(
                f"{self.url} did not give whole SPARQL results. "
                "Check that it is a dataset's address, and that the query is within its time limit."
            ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from SPARQLWrapper import SPARQLExceptions as failures

        try:
            yield
        except failures.QueryBadFormed as error:
            detail = str(error).partition("Response:")[2].strip().removeprefix("b").strip("'\"")
            raise KgbuildError("Bad SPARQL: " + detail.partition("\\n")[0]) from None
        except failures.Unauthorized:
            raise self._refusal(401, "") from None
        except failures.EndPointNotFound:
            raise self._refusal(404, "") from None
        except HTTPError as error:
            raise self._refusal(error.code, error.read().decode(errors="replace")) from None
        except failures.SPARQLWrapperException as error:
            raise self._refusal(500, str(error).partition("Response:")[2]) from None
        except (OSError, HTTPException) as error:
            raise self._unreachable(getattr(error, "reason", error)) from None

    def _unreachable(self, reason: object) -> KgbuildError:
        return KgbuildError(f"Cannot reach {self.url}: {reason}. Is the server running?")

    def _refusal(self, status: int, detail: str) -> KgbuildError:
        advice = {
            401: "Give --user, and the password in KGBUILD_PASSWORD.",
            403: "This user may not do that.",
            404: "Give a dataset's address, like http://localhost:3030/kg.",
            405: "The dataset must allow Graph Store writes (fuseki-server --update).",
        }
        return KgbuildError(
            f"{self.url} answered {status}. {advice.get(status, detail.strip()[:300])}"
        )

    def check_replaceable(self) -> None:
        """Refuse, early and cheaply, a target that has more or fewer triples than the last load."""
        others = t"ASK {{ GRAPH ?g {{}} FILTER (?g != {_UNION_MEMBER}) }}"
        if not self.graph and self.query(sparql(others)).truth:
            raise KgbuildError(
                f"The dataset {self.url} holds named graphs, with data that this command did not load, "
                "so it is left alone. Use an empty dataset, or name a graph with --graph."
            )
        count, marked = self._count(), [text_of(row[0]) for row in self.query(MARKER_QUERY).rows]
        if count and marked != [str(count - self.holds(STATED_ONLY))]:
            raise self._not_ours(
                "holds data that kgbuild did not load, or has lost some that it did"
            )

    def replace(self, ntriples: Path) -> int:
        """Replace an untouched load in one transaction. Gives the triple count."""
        target, held = self._target(), ntriples.with_name("held.nt")
        # A named graph that is empty does not exist; a default graph may be hidden from queries.
        if not self.graph or self._count():
            self._transfer("GET", target, held)
            if held.stat().st_size and not matches_own_marker(held):
                raise self._not_ours(
                    "does not match its checksum: it holds data that kgbuild did not load, "
                    "or an earlier release loaded it"
                )
        self._transfer("PUT", target, ntriples)
        if not (count := self._count()) and not target:
            # Only now does tdb2:unionDefaultGraph show itself: queries see named graphs alone.
            self._transfer("PUT", _UNION_MEMBER, ntriples)
            self._transfer("DELETE", None, held)
        return count or self._count()

    def holds(self, ntriples: str) -> bool:
        """Whether the target has all of these lines."""
        return bool(self.query(f"ASK {{ {ntriples} }}").truth)

    def change(self, removed: Path, added: Path) -> bool:
        """Apply both in one transaction. False if the dataset takes no SPARQL Update."""
        import httpx

        target = self._target()
        opening, closing = (sparql(t"GRAPH {target} {{"), "}") if target else ("", "")
        text = ";".join(
            f"{verb} DATA {{ {opening}\n{path.read_text(encoding='utf-8')}{closing} }}"
            for verb, path in (("DELETE", removed), ("INSERT", added))
        )
        headers = {"Content-Type": "application/sparql-update"}
        try:
            responses = (
                httpx.post(
                    address, content=text, auth=self.credentials, headers=headers, timeout=_TIMEOUT
                )
                for address in (self.dataset, f"{self.dataset}/update")
            )
            return any(response.is_success for response in responses)
        except httpx.TransportError as error:
            raise self._unreachable(error) from None

    def _target(self) -> NamedNode | None:
        """The named graph that a load goes into; None for the default graph."""
        if self.graph:
            return NamedNode(self.graph)
        is_union = self.query(sparql(t"ASK {{ GRAPH {_UNION_MEMBER} {{ ?s ?p ?o }} }}")).truth
        return _UNION_MEMBER if is_union else None

    def _count(self) -> int:
        return int(text_of(self.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }").rows[0][0]))

    def _not_ours(self, reason: str) -> KgbuildError:
        target = self._target()
        clearing = sparql(t"DROP GRAPH {target}") if target else "CLEAR DEFAULT"
        return KgbuildError(
            f"The {f'graph {target}' if target else 'default graph'} at {self.url} {reason}, so it "
            "is left alone. Use an empty dataset, or name a new graph with --graph. If nothing in "
            f"it is yours, run the SPARQL update `{clearing}` there, and then `kgbuild load`."
        )

    def _transfer(self, method: str, graph: NamedNode | None, path: Path) -> None:
        """A Graph Store request. GET writes the graph to `path`, and PUT reads it from there."""
        import httpx

        target = httpx.QueryParams(graph=graph.value) if graph else "default"
        headers = {"Accept": _NTRIPLES, "Content-Type": _NTRIPLES, "Accept-Encoding": "identity"}
        for address in (self.dataset, f"{self.dataset}/data"):  # configurations offer one or both
            try:
                with (
                    path.open("wb" if method == "GET" else "rb") as file,
                    httpx.stream(
                        method, f"{address}?{target}", content=file if method == "PUT" else None,
                        auth=self.credentials, headers=headers,
                        timeout=httpx.Timeout(None, connect=30),
                    ) as response,
                ):  # fmt: skip
                    if response.is_success:
                        if method == "GET":
                            file.writelines(response.iter_bytes())
                        return
                    response.read()
            except httpx.TransportError as error:
                raise self._unreachable(error) from None
            if response.status_code not in (400, 404, 405):
                break
        is_read_only = response.status_code in (400, 404)
        raise self._refusal(405 if is_read_only else response.status_code, response.text)
