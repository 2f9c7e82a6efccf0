"""The terms that a half-written prefixed name may become."""

import re
from typing import NamedTuple

from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.property_model import Property

_LAST_CHARACTER = "\U0010ffff"
_CANDIDATES = 200  # of each table, so that one letter does not sort the wiki's titles


class Completion(NamedTuple):
    term: str
    """As SPARQL takes it."""
    note: str


def completions(db: Database, folder: Folder, typed: str, limit: int) -> list[Completion]:
    vocabulary = folder.vocabulary
    prefix, _, start = typed.partition(":")
    if prefix == "kgo":
        return [
            Completion(vocabulary.shorten(vocabulary.term(known.id)), _note(known))
            for known in _terms(folder.ontology, start)[:limit]
        ]
    if prefix == "kg" and start:
        titles = _titles(db, start.replace("\\", "").replace("_", " "))[:limit]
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


def _titles(db: Database, start: str) -> list[str]:
    """Of pages and places, the shortest first. The tables are sorted, so a prefix is a range."""
    found: set[str] = set()
    for first in {start[0].upper() + start[1:], start.title()}:
        for table, name, title in (
            (t"pages", t"title", t"title"),
            (t"redirects", t"title", t"target"),
            (t"containment", t"place", t"place"),
        ):
            found.update(db.column(t"""
                SELECT {title} FROM {table} WHERE {name} >= {first} AND {name} < {first + _LAST_CHARACTER}
                ORDER BY {name} LIMIT {_CANDIDATES}
            """))  # fmt: skip
    return sorted(found, key=lambda t: (not t.lower().startswith(start.lower()), len(t), t))
