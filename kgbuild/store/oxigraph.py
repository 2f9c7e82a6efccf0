"""The embedded store, derived from a graph's tables."""

import os
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pyoxigraph

from kgbuild.errors import KgbuildError
from kgbuild.graph.contents import Contents
from kgbuild.graph.folder import Folder
from kgbuild.graph.marker import MARKER_QUERY, Marker
from kgbuild.store.protocol import Table, syntax_error, text_of, to_table

_DEFAULT = Contents()
_FILES_BEFORE_COMPACTION = 6


class OxigraphStore:
    def __init__(self, folder: Folder, contents: Contents = _DEFAULT) -> None:
        self.store = pyoxigraph.Store.read_only(str(store_path(folder, contents)))

    def query(self, sparql: str) -> Table:
        try:
            return to_table(self.store.query(sparql))
        except SyntaxError as error:
            raise syntax_error(sparql, error) from None
        except RuntimeError as error:
            raise KgbuildError(f"The query failed: {error}") from None

    def marker(self) -> Marker:
        [(triples, checksum)] = self.query(MARKER_QUERY).rows
        return Marker(int(text_of(triples)), int(text_of(checksum), 16))


def store_path(folder: Folder, contents: Contents = _DEFAULT) -> Path:
    return folder.derived(
        store_name(contents), lambda target: load_store(folder, target, contents=contents)
    )


def store_name(contents: Contents) -> str:
    """Oxigraph's files may change between its versions, so each gets a store of its own."""
    version = ".".join(pyoxigraph.__version__.split(".")[:2])
    traits = {
        "stated": not contents.inferred,
        "infobox": not contents.prose,
        "open": contents.open_triples,
    }
    return "-".join(["oxigraph", version, *(name for name, holds in traits.items() if holds)])


def copy_with_changes(source: Path, target: Path, removed: Path, added: Path) -> None:
    """The copy shares the store's unchanging files, so its cost is that of the changes."""
    for file in source.iterdir():
        try:
            os.link(file, target / file.name) if file.suffix == ".sst" else shutil.copy(
                file, target
            )
        except OSError:  # a file system without hard links
            shutil.copy(file, target)
    store = pyoxigraph.Store(str(target))
    for quad in pyoxigraph.parse(path=removed, format=pyoxigraph.RdfFormat.N_TRIPLES, lenient=True):
        store.remove(quad)
    store.load(path=added, format=pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    store.flush()


def load_store(
    folder: Folder,
    target: Path,
    threads: int = 2,
    scratch: Path | None = None,
    contents: Contents = _DEFAULT,
) -> None:
    from kgbuild.graph.tables import opened
    from kgbuild.graph.triple_files import triple_files

    store = pyoxigraph.Store(str(target))

    def load(path: Path) -> None:
        store.bulk_load(path=path, format=pyoxigraph.RdfFormat.N_QUADS, lenient=True)
        path.unlink()

    loads: list[Future[None]] = []
    with opened(folder, threads, scratch) as db, ThreadPoolExecutor(threads) as pool:
        for path in triple_files(db, folder, contents, threads):
            loads.append(pool.submit(load, path))
            # The next file waits for a free loader, so that few are on the disk at a time.
            if len(loads) >= threads:
                loads[-threads].result()
        for waiting in loads:
            waiting.result()
    if len(loads) > _FILES_BEFORE_COMPACTION:
        store.optimize()
    store.flush()
