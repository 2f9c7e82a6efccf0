"""The embedded store, derived from a graph's tables."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyoxigraph

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import Folder
from kgbuild.store.protocol import Table, to_table

_FILES_BEFORE_COMPACTION = 6


class OxigraphStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = pyoxigraph.Store.read_only(str(path))

    @classmethod
    def of(cls, folder: Folder, inferred: bool = True) -> "OxigraphStore":
        def make(target: Path) -> None:
            from kgbuild.graph.tables import opened
            from kgbuild.graph.triples import Contents, write_triples

            with opened(folder, closure=True) as db:
                bulk_load(write_triples(db, folder, Contents(inferred=inferred), 2), target, 2)

        return cls(folder.derived(store_name(inferred), make))

    def query(self, sparql: str) -> Table:
        try:
            return to_table(self.store.query(sparql))
        except SyntaxError as error:
            raise syntax_error(sparql, error) from None
        except RuntimeError as error:
            raise KgbuildError(f"The query failed: {error}") from None


def store_name(inferred: bool) -> str:
    """Oxigraph's files may change between its versions, so each gets a store of its own."""
    version = ".".join(pyoxigraph.__version__.split(".")[:2])
    return f"oxigraph-{version}{'' if inferred else '-stated'}"


def bulk_load(files: list[Path], target: Path, threads: int) -> None:
    store = pyoxigraph.Store(str(target))

    def load(path: Path) -> None:
        store.bulk_load(path=path, format=pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
        path.unlink()

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(load, files))
    if len(files) > _FILES_BEFORE_COMPACTION:
        store.optimize()
    store.flush()


def syntax_error(sparql: str, error: SyntaxError) -> KgbuildError:
    place, _, expected = str(error).removeprefix("error at ").partition(": ")
    line, _, column = place.partition(":")
    if not (line.isdecimal() and column.isdecimal()):
        return KgbuildError(f"Bad SPARQL: {error}")
    shown = [*sparql.split("\n"), ""][int(line) - 1]
    near = shown[max(0, int(column) - 25) : int(column) + 15].strip()
    reason = " ".join(expected.split())[:100]
    return KgbuildError(f"Bad SPARQL at line {line}, column {column}, near {near!r}: {reason}")
