"""A SPARQL endpoint that someone else runs: queries, and loading by the Graph Store Protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

import pyoxigraph
from pyoxigraph import QueryResultsFormat, RdfFormat

from kgbuild.errors import KgbuildError
from kgbuild.graph.vocabulary import DATASET, KGB
from kgbuild.store.protocol import Table, graph_table, text_of, to_table

_TIMEOUT = 600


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
        self._dataset = self.url.removesuffix("/sparql").removesuffix("/query")
        name = user or unquote(parts.username or "")
        self._credentials = (name, password or unquote(parts.password or "")) if name else None
        self.graph = graph
        if graph:
            try:
                pyoxigraph.NamedNode(graph)
            except ValueError as error:
                raise KgbuildError(f"{graph!r} is not an absolute IRI: {error}.") from None

    def query(self, sparql: str) -> Table:
        from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper

        client = SPARQLWrapper(self.url, agent="kgbuild")
        client.setMethod(POST)
        client.setTimeout(_TIMEOUT)
        client.setOnlyConneg(True)
        client.setQuery(sparql)
        if client.isSparqlUpdateRequest():
            raise KgbuildError("That is an update; kgbuild runs only queries.")
        client.setReturnFormat(TURTLE if client.queryType in ("CONSTRUCT", "DESCRIBE") else JSON)
        if self._credentials:
            client.setCredentials(*self._credentials)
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
        """The target must be empty, or hold just what an earlier load put there."""
        probe = "{ ?s ?p ?o }" if self.graph else "{ { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
        if not self.query(f"ASK {probe}").truth:
            return
        marked = self.query(f"SELECT ?n {{ <{DATASET}> <{KGB}triples> ?n }}").rows
        if not marked or marked != self.query(f"SELECT (COUNT(*) AS ?n) {probe}").rows:
            target = f"The graph {self.graph} at" if self.graph else "The dataset"
            raise KgbuildError(
                f"{target} {self.url} holds data that kgbuild did not load, so it is left alone. "
                "Use an empty dataset, or name a new graph with --graph."
            )

    def replace(self, ntriples: Path) -> int:
        """In one transaction, so a failed load leaves the earlier one. Gives the triple count."""
        import httpx

        target = httpx.QueryParams(graph=self.graph) if self.graph else "default"
        for address in (self._dataset, f"{self._dataset}/data"):  # configurations offer one or both
            try:
                with ntriples.open("rb") as body:
                    response = httpx.put(
                        f"{address}?{target}", content=body, auth=self._credentials,
                        headers={"Content-Type": "application/n-triples"},
                        timeout=httpx.Timeout(None, connect=30),
                    )  # fmt: skip
            except httpx.TransportError as error:
                raise self._unreachable(error) from None
            if response.is_success:
                return int(
                    text_of(self.query(f"SELECT ?n {{ <{DATASET}> <{KGB}triples> ?n }}").rows[0][0])
                )
            if response.status_code not in (400, 404, 405):
                break
        is_read_only = response.status_code in (400, 404)
        raise self._refusal(405 if is_read_only else response.status_code, response.text)

    def holds(self, marker: str) -> bool:
        """Whether the target has this N-Triples line."""
        return bool(self.query(f"ASK {{ {marker} }}").truth)

    def change(self, removed: Path, added: Path) -> bool:
        """Apply both in one transaction. False if the dataset takes no SPARQL Update."""
        import httpx

        opening, closing = (f"GRAPH <{self.graph}> {{", "}") if self.graph else ("", "")
        steps = (("DELETE", removed), ("INSERT", added))
        text = ";".join(
            f"{verb} DATA {{ {opening}\n{path.read_text(encoding='utf-8')}{closing} }}"
            for verb, path in steps
        )
        headers = {"Content-Type": "application/sparql-update"}
        try:
            responses = (
                httpx.post(
                    address, content=text, auth=self._credentials, headers=headers, timeout=_TIMEOUT
                )
                for address in (self._dataset, f"{self._dataset}/update")
            )
            return any(response.is_success for response in responses)
        except httpx.TransportError as error:
            raise self._unreachable(error) from None
