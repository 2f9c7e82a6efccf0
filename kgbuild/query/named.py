"""A query given as text, as a file, or as the name of one in `queries/`."""

import os
import re
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.graph.vocabulary import DEFAULT_BASE, Vocabulary
from kgbuild.resources import bundled
from kgbuild.user_files import read_text


def example_queries(vocabulary: Vocabulary | None = None) -> dict[str, str]:
    """The bundled queries by name, written for a graph's base."""
    base = vocabulary.base if vocabulary else DEFAULT_BASE
    own = re.compile(re.escape(DEFAULT_BASE) + "(?=resource/|ontology/|property/)")
    files = sorted(bundled("queries").glob("*.rq"))
    return {path.stem: own.sub(lambda _: base, read_text(path)) for path in files}


def query_text(query: str | os.PathLike[str], vocabulary: Vocabulary) -> str:
    text = os.fspath(query)
    if isinstance(query, str) and re.search(
        r"[{\n]|^\s*(?i:select|ask|describe|construct|prefix)\s", text
    ):
        return text.removeprefix("\ufeff")
    if Path(text).is_file():
        return read_text(text)
    examples = example_queries(vocabulary)
    if (name := Path(text).stem) in examples and Path(text).parent.name in ("", "queries"):
        return examples[name]
    raise KgbuildError(
        f"{text!r} is not SPARQL, a file, or one of the named queries: {', '.join(examples)}."
    )
