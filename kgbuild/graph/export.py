"""The formats that a graph is exported in."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.fact_rows import fact_rows
from kgbuild.graph.folder import Folder
from kgbuild.graph.serialising import convert
from kgbuild.graph.tables import opened
from kgbuild.graph.triple_files import join_files, triple_files
from kgbuild.output_files import content_ending

type Writer = Callable[[Database, Folder, Contents, IO[bytes]], None]


class ExportFormat(NamedTuple):
    ending: str
    write: Writer
    """It gets the graph's tables opened."""
    has_named_graphs: bool = False


def _turtle(db: Database, folder: Folder, contents: Contents, output: IO[bytes]) -> None:
    lines = join_files(triple_files(db, folder, contents, ordered=True))
    convert(lines, output, "turtle", folder.vocabulary)


def _lines(db: Database, folder: Folder, contents: Contents, output: IO[bytes]) -> None:
    _copy(triple_files(db, folder, contents, ordered=True), output)


def _json_lines(db: Database, folder: Folder, contents: Contents, output: IO[bytes]) -> None:
    rows, path = fact_rows(folder, contents.prose, as_json=True), db.scratch / "export"
    db.run(t"COPY ({rows}) TO {path} (FORMAT json)")
    _copy([path], output)


def _parquet(db: Database, folder: Folder, contents: Contents, output: IO[bytes]) -> None:
    db.save(fact_rows(folder, contents.prose), db.scratch / "export")
    _copy([db.scratch / "export"], output)


def _copy(paths: Iterable[Path], output: IO[bytes]) -> None:
    for path in paths:
        with path.open("rb") as file:
            shutil.copyfileobj(file, output)
        path.unlink()


FORMATS = {
    "turtle": ExportFormat(".ttl", _turtle),
    "ntriples": ExportFormat(".nt", _lines),
    "nquads": ExportFormat(".nq", _lines, has_named_graphs=True),
    "jsonl": ExportFormat(".jsonl", _json_lines),
    "parquet": ExportFormat(".parquet", _parquet),
}


def format_for(path: str | os.PathLike[str]) -> str:
    """The format that a file's ending asks for; Turtle if it has none."""
    by_ending = {known.ending: name for name, known in FORMATS.items()}
    if (ending := content_ending(path)) and ending not in by_ending:
        raise KgbuildError(
            f"No export format has the ending {ending}. "
            f"Use one of {', '.join(by_ending)}, or give --format."
        )
    return by_ending.get(ending, "turtle")


def export(folder: Folder, output: IO[bytes], name: str, contents: Contents) -> None:
    if name not in FORMATS:
        raise KgbuildError(f"There is no format {name!r}. Use one of: {', '.join(FORMATS)}.")
    if contents.open_triples and not FORMATS[name].has_named_graphs:
        raise KgbuildError("Open triples have a named graph, so they need --format nquads.")
    with opened(folder) as db:
        db.run("SET preserve_insertion_order = true")
        FORMATS[name].write(db, folder, contents, output)
