"""The embedded store, derived from a graph's tables."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyoxigraph

from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import Folder
from kgbuild.store.protocol import Table, syntax_error, to_table

_FILES_BEFORE_COMPACTION = 6


class OxigraphStore:
    def __init__(self, folder: Folder, inferred: bool = True) -> None:
        self.store = pyoxigraph.Store.read_only(str(store_path(folder, inferred)))

    def query(self, sparql: str) -> Table:
        try:
            return to_table(self.store.query(sparql))
        except SyntaxError as error:
            raise syntax_error(sparql, error) from None
        except RuntimeError as error:
            raise KgbuildError(f"The query failed: {error}") from None


def store_path(folder: Folder, inferred: bool = True) -> Path:
    def make(target: Path) -> None:
        from kgbuild.graph.tables import opened
        from kgbuild.graph.triples import Contents, write_triples

        with opened(folder, closure=True) as db:
            bulk_load(write_triples(db, folder, Contents(inferred=inferred), 2), target, 2)

    return folder.derived(store_name(inferred), make)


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
