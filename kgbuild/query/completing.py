"""The terms that a half-written prefixed name may become."""

import re
from collections.abc import Callable
from typing import NamedTuple

from kgbuild.graph.folder import Folder
from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.property_model import Property


class Completion(NamedTuple):
    term: str
    """As SPARQL takes it."""
    note: str


def completions(
    folder: Folder, search: Callable[[str], list[str]], typed: str, limit: int
) -> list[Completion]:
    """`search` gives the titles that some words may mean, the best first."""
    vocabulary = folder.vocabulary
    prefix, _, start = typed.partition(":")
    if prefix == "kgo":
        return [
            Completion(vocabulary.shorten(vocabulary.term(known.id)), _note(known))
            for known in _terms(folder.ontology, start)[:limit]
        ]
    if prefix == "kg" and start:
        titles = search(start.replace("\\", "").replace("_", " "))[:limit]
        return [Completion(vocabulary.shorten(vocabulary.entity(title)), "") for title in titles]
    return []


def _size(known: Class | Property) -> int:
    return known.instances if isinstance(known, Class) else known.uses


def _note(known: Class | Property) -> str:
    return f"{'class' if isinstance(known, Class) else 'property'} · {_size(known):,}"


def _terms(ontology: Ontology, start: str) -> list[Class | Property]:
    """Those that start as typed, then in any case, then by an alias or a later word."""
    wanted = start.lower()

    def rank(known: Class | Property) -> int | None:
        names = (re.sub(r"\W", "", name.lower()) for name in known.aliases)
        matches = (
            known.id.startswith(start),
            known.id.lower().startswith(wanted),
            any(name.startswith(wanted) for name in (*names, *known.name.lower().split())),
        )
        return matches.index(True) if any(matches) else None

    every: list[Class | Property] = [*ontology.classes.values(), *ontology.properties.values()]
    ranked = [(at, known) for known in every if _size(known) and (at := rank(known)) is not None]
    ranked.sort(key=lambda pair: (pair[0], -_size(pair[1]), pair[1].id))
    return [known for _, known in ranked]
