"""The graph streamed out as RDF, JSON lines or Parquet."""

import bz2
import gzip
import lzma
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal, get_args

from kgbuild.errors import KgbuildError
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database, literal
from kgbuild.graph.folder import Folder
from kgbuild.graph.rows import columns
from kgbuild.graph.serialising import convert
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import NOT_FROM_PROSE, join_files, write_triples

Format = Literal["turtle", "ntriples", "nquads", "jsonl", "parquet"]
_ENDINGS: dict[str, Format] = {
    ".ttl": "turtle", ".nt": "ntriples", ".nq": "nquads", ".jsonl": "jsonl", ".parquet": "parquet",
}  # fmt: skip
_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": partial(gzip.open, mode="wb", compresslevel=4),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
}


def format_for(path: str | os.PathLike[str] | None) -> Format:
    endings = Path(path).suffixes[-2:] if path else []
    return next((_ENDINGS[ending] for ending in endings if ending in _ENDINGS), "turtle")


@contextmanager
def output_file(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Compressed by its ending. An earlier file is replaced only by a whole one."""
    target = Path(path)
    is_device = target.exists() and not target.is_file() and not target.is_dir()
    draft = target if is_device else target.with_name(f".{target.name}.partial")
    if target.is_dir() or not target.parent.is_dir():
        raise KgbuildError(f"Cannot write {path}: give a file name in a folder that exists.")
    try:
        with (
            draft.open("wb") as file,
            _COMPRESSORS.get(target.suffix, nullcontext)(file) as stream,
        ):
            yield stream
        if not is_device:
            draft.replace(target)
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


def export(folder: Folder, output: IO[bytes], syntax: Format, contents: Contents) -> None:
    if syntax not in get_args(Format):
        raise KgbuildError(
            f"There is no format {syntax!r}. Use one of: {', '.join(get_args(Format))}."
        )
    if contents.open_triples and syntax != "nquads":
        raise KgbuildError("Open triples have a named graph, so they need --format nquads.")
    with opened(folder, closure=syntax not in ("jsonl", "parquet")) as db:
        db.run("SET preserve_insertion_order = true")
        path = db.scratch / "export"
        if syntax == "parquet":
            db.save(fact_query(db, folder, False, contents.prose), path)
        elif syntax == "jsonl":
            db.run(
                f"COPY ({fact_query(db, folder, True, contents.prose)}) TO {literal(path)} (FORMAT json)"
            )
        else:
            path = join_files(write_triples(db, folder, contents, ordered=True))
        if syntax == "turtle":
            convert(path, output, syntax, folder.vocabulary)
        else:
            with path.open("rb") as file:
                shutil.copyfileobj(file, output)


def fact_query(db: Database, folder: Folder, as_json: bool, prose: bool = True) -> str:
    """The documented columns of a fact. In JSON, numbers and coordinates are not text."""
    names = {each.id: each.name for each in folder.ontology.classes.values()}
    db.create("class_names", columns("id, name"), names.items())
    shown = "if(kind = 'class', (SELECT name FROM class_names WHERE id = value), value)"
    is_number = "kind IN ('number', 'quantity', 'money')"
    value = f"{shown} AS value, CASE WHEN {is_number} THEN value::DOUBLE END AS number"
    if as_json:
        value = f"""CASE WHEN {is_number} THEN value::JSON
            WHEN kind = 'coordinate' THEN ('[' || replace(value, ' ', ',') || ']')::JSON
            ELSE to_json({shown}) END AS value"""
    return f"""
            SELECT page AS subject, revision,
                entity_iri(entity) AS subject_iri, coalesce(qualifiers, '{{}}')::JSON AS qualifiers,
                grp AS "group", property_iri(property) AS property, template, attribute,
                if(kind = 'class', 'entity', kind) AS kind, {value}, unit,
                CASE kind WHEN 'entity' THEN entity_iri(facts.value)
                    WHEN 'class' THEN {literal(folder.vocabulary.ontology)} || facts.value END AS value_iri,
                extractor, confidence, evidence, flag, document, mention
            FROM facts WHERE {"true" if prose else NOT_FROM_PROSE}
            ORDER BY subject, subject_iri, extractor, template, grp,
                property, facts.value, attribute, evidence, facts.qualifiers
    """
