"""Commands that take a graph elsewhere."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import kgbuild
from kgbuild.cli.app import GraphFolder, NamedGraph, Prose, User, app, say
from kgbuild.cli.querying import connect

Inferred = Annotated[bool, Option(help="Include the triples that expansion adds.")]


@app.command()
def export(
    folder: GraphFolder,
    output_format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help="turtle, ntriples, nquads, jsonl or parquet. Default: by the ending.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Compressed if it ends in .gz, .bz2, .xz or .zst.",
        ),
    ] = None,
    ontology: Annotated[bool, Option(help="Include the ontology.")] = True,
    inferred: Inferred = True,
    prose: Prose = True,
    open_triples: Annotated[
        bool, Option("--open-triples", help="Add WOE's open triples; for nquads.")
    ] = False,
    provenance: Annotated[
        bool, Option("--provenance", help="Add each fact's source, as reified statements.")
    ] = False,
) -> None:
    """Write the graph as RDF, JSON lines or Parquet."""
    target = sys.stdout.buffer if output in (None, Path("-")) else output
    kgbuild.open(folder).export(
        target,
        output_format,
        ontology=ontology,
        inferred=inferred,
        prose=prose,
        provenance=provenance,
        open_triples=open_triples,
    )


@app.command()
def load(
    folder: GraphFolder,
    endpoint: Annotated[
        str, Option(metavar="URL", help="A Fuseki dataset, such as http://localhost:3030/kg.")
    ],
    user: User = None,
    graph: NamedGraph = None,
    inferred: Inferred = True,
) -> None:
    """Load the graph into a Fuseki that you run, replacing an earlier load."""
    target = connect(endpoint, user, graph)
    count = kgbuild.open(folder).load(target, inferred=inferred)
    say(f"Loaded {count:,} triples into {target.store.url}")


@app.command()
def serve(
    folder: GraphFolder,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    backend: Annotated[Literal["oxigraph", "fuseki"], Option()] = "oxigraph",
    timeout: Annotated[float, Option(min=0.1, help="Seconds that a query may take.")] = 30,
    endpoint: Annotated[
        str | None,
        Option(metavar="URL", help="A Fuseki dataset that you have loaded with the graph."),
    ] = None,
    user: User = None,
    graph: NamedGraph = None,
) -> None:
    """Serve the graph on this machine: a faceted browser, and SPARQL at /sparql."""
    target = connect(endpoint, user, graph) if endpoint else None
    with kgbuild.serve(
        folder, port=port, backend=backend, timeout=timeout, endpoint=target
    ) as server:
        for name, address in server.addresses.items():
            say(f"{name:<10} {address}")
        say("Press Ctrl+C to stop.")
        server.wait()
