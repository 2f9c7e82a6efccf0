"""The entities of a list in their order, with their values."""

from collections import defaultdict
from collections.abc import Iterator
from string.templatelib import Template
from typing import NamedTuple

from kgbuild.query.facet_sql import Matches, is_among
from kgbuild.query.facets import Facet


class Cell(NamedTuple):
    text: str
    title: str | None
    """Set where the value is an entity."""


class Row(NamedTuple):
    title: str
    sentence: str
    cells: list[list[Cell]]
    """For each column. The value that ranked the row comes first."""


def page_of_rows(matches: Matches, columns: list[Facet], part: slice) -> list[Row]:
    order = t"{_in_order(matches)} LIMIT {part.stop - part.start} OFFSET {part.start}"
    return _rows(matches, matches.db.column(order), columns)


def batches_of_rows(matches: Matches, columns: list[Facet], size: int) -> Iterator[list[Row]]:
    """All the rows. Between batches it holds no turn, since a client may be slow to take them."""
    with matches.index.turns:
        matches.db.run(t"""CREATE OR REPLACE TEMPORARY TABLE ordered AS
            SELECT row_number() OVER (ORDER BY {_order(matches)}) - 1 AS place, entity
            FROM {_ranked(matches)} ORDER BY place""")
    for start in range(0, matches.db.one("SELECT count(*) FROM ordered"), size):
        with matches.index.turns:
            entities = matches.db.column(t"""SELECT entity FROM ordered
                WHERE place BETWEEN {start} AND {start + size - 1} ORDER BY place""")
            rows = _rows(matches, entities, columns)
        yield rows


def _in_order(matches: Matches) -> Template:
    return t"SELECT entity FROM {_ranked(matches)} ORDER BY {_order(matches)}"


def _ranked(matches: Matches) -> Template:
    """A table of each `entity`, with its `rank` if the list is sorted by a property."""
    if not (facet := matches.criteria.sorted_by):
        return matches.entities
    rank = t"-rank" if matches.criteria.is_descending else t"rank"
    return t"""{matches.entities} LEFT JOIN (
        SELECT entity, min({rank}) AS rank FROM statements
        WHERE {matches.is_of([facet])} AND is_stated AND {_may_rank(matches)} AND {matches.condition()}
        GROUP BY entity
    ) USING (entity)"""


def _may_rank(matches: Matches) -> Template:
    wanted = matches.criteria.sorting_range
    return matches.passes(wanted) if wanted else t"true"


def _order(matches: Matches) -> Template:
    if matches.criteria.sorted_by:
        return t"rank NULLS LAST, entity"
    return t"entity DESC" if matches.criteria.is_descending else t"entity"


def _rows(matches: Matches, entities: list[int], columns: list[Facet]) -> list[Row]:
    db, criteria, is_wanted = matches.db, matches.criteria, is_among(t"entity", entities)
    is_sorted = matches.is_of(filter(None, [criteria.sorted_by]))
    held = db.rows(t"""SELECT entity, facet, choice FROM statements
        WHERE {matches.is_of(columns)} AND is_stated AND {is_wanted}
        ORDER BY {is_sorted} AND NOT ({_may_rank(matches)}),
            if({is_sorted} AND {criteria.is_descending}, -choice, choice)""")
    values = {
        choice: Cell(text, title)
        for choice, text, title in db.rows(t"""SELECT choice, text, title FROM choices
            WHERE {matches.is_of(columns)} AND {is_among(t"choice", {row[2] for row in held})}""")
    }
    cells = defaultdict(list)
    for entity, code, choice in held:
        cells[entity, code].append(values[choice])
    codes = [matches.index.column(facet).code for facet in columns]
    found = db.rows(t"SELECT entity, title, sentence FROM entities WHERE {is_wanted}")
    rows = {
        entity: Row(title, sentence, [cells[entity, code] for code in codes])
        for entity, title, sentence in found
    }
    return [rows[entity] for entity in entities]
