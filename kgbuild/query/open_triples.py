"""Open triples, found by the words of their parts."""

from string.templatelib import Template
from typing import NamedTuple

from kgbuild.fact import LinkedTriple
from kgbuild.graph.database import Database
from kgbuild.graph.sql import joined
from kgbuild.query.described import OpenTriple


class TriplePattern(NamedTuple):
    """Words that each part must have, in any case and with any accents. An empty part is free."""

    subject: str = ""
    relation: str = ""
    object: str = ""

    @property
    def condition(self) -> Template:
        parts = (
            t"concat_ws(' ', subject, subject_entity)",
            t"relation",
            t"concat_ws(' ', array_to_string(arguments, ' '), object_entity)",
        )
        tests = (
            t"contains(lower(strip_accents({part})), lower(strip_accents({word})))"
            for part, words in zip(parts, self, strict=True)
            for word in dict.fromkeys(words.split())
        )
        return joined(" AND ", [t"true", *tests])


def has_open_triples(db: Database) -> bool:
    return bool(db.rows("SELECT 1 FROM open_triples LIMIT 1"))


def triples_of_page(db: Database, page: str) -> list[OpenTriple]:
    """The surest first. Only the redirects of their own objects are looked up."""
    rows = db.rows(t"""
        SELECT {", ".join(OpenTriple.__struct_fields__):sql} FROM open_triples WHERE page = {page}
        ORDER BY confidence DESC, sentence, relation
    """)
    triples = [OpenTriple(*row) for row in rows]
    if linked := {triple.object_entity for triple in triples if triple.object_entity}:
        targets = dict(db.rows(t"SELECT title, target FROM redirects WHERE title IN {linked}"))
        for triple in triples:
            triple.object_entity = targets.get(triple.object_entity, triple.object_entity)
    return triples


def count_triples(db: Database, pattern: TriplePattern) -> int:
    return int(db.one(t"SELECT count(*) FROM open_triples WHERE {pattern.condition}"))


def find_triples(db: Database, pattern: TriplePattern, part: slice) -> list[LinkedTriple]:
    """The surest first."""
    rows = db.rows(t"""
        SELECT {", ".join(LinkedTriple.__struct_fields__):sql} FROM open_triples WHERE {pattern.condition}
        ORDER BY confidence DESC, page, sentence, relation, subject, arguments
        LIMIT {part.stop - part.start} OFFSET {part.start}
    """)
    return [LinkedTriple(*row) for row in rows]
