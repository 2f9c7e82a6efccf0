"""N-Triples rewritten in the other RDF syntaxes."""

from pathlib import Path
from typing import IO

import pyoxigraph
from pyoxigraph import RdfFormat

from kgbuild.graph.vocabulary import Vocabulary

_FORMATS = {"turtle": RdfFormat.TURTLE, "rdfxml": RdfFormat.RDF_XML, "jsonld": RdfFormat.JSON_LD}


def convert(ntriples: bytes | Path, output: IO[bytes], syntax: str, vocabulary: Vocabulary) -> None:
    if isinstance(ntriples, Path):
        triples = pyoxigraph.parse(path=ntriples, format=RdfFormat.N_TRIPLES, lenient=True)
    else:
        triples = pyoxigraph.parse(ntriples, RdfFormat.N_TRIPLES, lenient=True)
    # Titles need escapes as prefixed names, and parsers disagree on those; IRIs need none.
    prefixes = {name: iri for name, iri in vocabulary.prefixes.items() if name not in ("kg", "dbr")}
    pyoxigraph.serialize(triples, output, _FORMATS[syntax], prefixes=prefixes)
