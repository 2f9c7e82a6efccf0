"""A graph sent to a Fuseki that the user runs, whole or as the changes of an update."""

from pathlib import Path

from kgbuild.api.endpoint import Endpoint
from kgbuild.graph.changes import Changes
from kgbuild.graph.contents import Contents
from kgbuild.graph.folder import Folder
from kgbuild.graph.marker import STATED_ONLY
from kgbuild.graph.tables import opened
from kgbuild.graph.triple_files import join_files, triple_files
from kgbuild.graph.vocabulary import DATASET


def load(folder: Folder, endpoint: Endpoint, inferred: bool = True) -> int:
    """Replace an earlier load. Gives the triple count."""
    endpoint.store.check_replaceable()
    with opened(folder) as db:
        ntriples = join_files(triple_files(db, folder, Contents(inferred=inferred)))
        if not inferred:
            with ntriples.open("ab") as file:
                file.write(STATED_ONLY.encode())
        return endpoint.store.replace(ntriples)


def follow(endpoint: Endpoint, folder: Folder, changes: Changes) -> None:
    """Bring a loaded server to the generation `folder`, by its changes if it holds the one before."""
    if endpoint.store.holds(STATED_ONLY):  # the changes include inferred triples
        load(folder, endpoint, inferred=False)
    elif not (_is_in_step(endpoint, changes.removed) and endpoint.store.change(*changes)):
        load(folder, endpoint)


def _is_in_step(endpoint: Endpoint, removed: Path) -> bool:
    """Whether the server holds just the generation that the changes start from."""
    with removed.open(encoding="utf-8") as lines:
        markers = [line for line in lines if line.startswith(f"<{DATASET}>")]
    return bool(markers) and endpoint.store.holds("".join(markers))
