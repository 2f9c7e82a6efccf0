"""Which triples an export or a store holds."""

from msgspec import Struct


class Contents(Struct, frozen=True):
    ontology: bool = True
    inferred: bool = True
    prose: bool = True
    provenance: bool = False
    open_triples: bool = False
    """In a named graph, so only for N-Quads and stores."""
