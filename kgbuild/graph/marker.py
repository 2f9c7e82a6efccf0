"""The triples by which a store shows what it holds."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from string.templatelib import Template
from typing import NamedTuple, Self

import msgspec

from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.graph.vocabulary import DATASET, KGB, Vocabulary, string

MARKER_QUERY = f"SELECT ?n ?sum {{ <{DATASET}> <{KGB}triples> ?n ; <{KGB}checksum> ?sum }}"
STATED_ONLY = f'<{DATASET}> <{KGB}contents> "stated" .\n'
"""Marks a load without inferred triples. It is outside the marker's count and checksum."""
_OWN_TRIPLES = 3
_ESCAPE = re.compile(r"""\\(?:u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[tbnrf"'\\])""")
# Stores respell numbers (TDB2 gives back 1.50 as 1.5), so those are hashed by value.
_LINE_BY_VALUE = t"""coalesce(CASE
    WHEN suffix(line, '#double> .') THEN split_part(line, '"', 1)
        || try_cast(split_part(line, '"', 2) AS DOUBLE) || split_part(line, '"', 3)
    WHEN suffix(line, '#decimal> .') OR suffix(line, '#integer> .') THEN split_part(line, '"', 1)
        || try_cast(split_part(line, '"', 2) AS DECIMAL(38, 18)) || split_part(line, '"', 3)
END, line)"""


class _Line(msgspec.Struct):
    line: str


class _GivenLines(Table[_Line]): ...


class Marker(NamedTuple):
    triples: int
    checksum: int
    """An XOR of the triples' MD5 sums, so it can follow a change without reading the others."""

    @classmethod
    def of(cls, db: Database, lines: Iterable[str], triples: Template | None = None) -> Self:
        """The marker of these lines of N-Triples, together with those of a table of terms."""
        more = t"UNION ALL SELECT concat_ws(' ', s, p, o, '.') FROM {triples}" if triples else t""
        given = db.make(_GivenLines(), (_Line(line.rstrip()) for line in lines))
        [(count, checksum)] = db.rows(
            t"SELECT count(*), bit_xor(md5_number({_LINE_BY_VALUE})) FROM (FROM {given} {more})"
        )
        return cls(count + _OWN_TRIPLES, checksum or 0)

    def joined(self, other: Marker) -> Marker:
        """The marker of two sets that share no triple."""
        return Marker(self.triples + other.triples - _OWN_TRIPLES, self.checksum ^ other.checksum)

    def replacing(self, before: Marker, after: Marker) -> Marker:
        """This marker, once a part of its triples has changed from `before` to `after`."""
        return Marker(
            self.triples - before.triples + after.triples,
            self.checksum ^ before.checksum ^ after.checksum,
        )

    def lines(self, vocabulary: Vocabulary) -> list[str]:
        objects = {
            "base": string(vocabulary.base),
            "checksum": f'"{self.checksum:x}"',
            "triples": f'"{self.triples}"^^<{vocabulary.expand("xsd:integer")}>',
        }
        return [f"<{DATASET}> <{KGB}{name}> {term} .\n" for name, term in objects.items()]


def matches_own_marker(ntriples: Path) -> bool:
    """Whether a store's triples are exactly those that the marker among them describes."""
    marker_lines: set[str] = set()

    def other_lines() -> Iterator[str]:
        with ntriples.open(encoding="utf-8", errors="replace") as file:
            for line in file:
                line = _ESCAPE.sub(_as_kgbuild_writes, line)
                if line.startswith(f"<{DATASET}>"):
                    marker_lines.add(line)
                else:
                    yield line

    with Database() as db:
        marker = Marker.of(db, other_lines())
    base = next((line.split('"')[1] for line in marker_lines if f'<{KGB}base> "' in line), "")
    return marker_lines - {STATED_ONLY} == set(marker.lines(Vocabulary(base)))


def _as_kgbuild_writes(escape: re.Match[str]) -> str:
    """Stores escape more characters than N-Triples requires, such as tabs."""
    character = escape[0].encode().decode("unicode_escape")
    return string(character).removeprefix('"').removesuffix('"')
