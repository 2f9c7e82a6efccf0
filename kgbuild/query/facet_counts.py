"""The commonest values of facets among some entities. Places come as a tree."""

from collections import Counter
from collections.abc import Iterator, Mapping
from string.templatelib import Template

from msgspec import Struct

from kgbuild.graph.sql import joined
from kgbuild.query.facet_sql import Matches, is_among
from kgbuild.query.facets import Facet
from kgbuild.query.folding import folded

_SHOWN_VALUES = 30
_GLIMPSED_PLACES = 8  # in a continent that is not chosen
_FEW_VALUES = 20


class Choice(Struct):
    text: str
    entities: int
    is_chosen: bool
    inside: list[Choice] = []

    def all(self) -> Iterator[Choice]:
        """Itself and those inside it, at any depth."""
        yield self
        for smaller in self.inside:
            yield from smaller.all()

    @property
    def chosen(self) -> list[str]:
        """Those of `all` that are chosen."""
        return [choice.text for choice in self.all() if choice.is_chosen]


class ValuePanel(Struct):
    facet: Facet
    choices: list[Choice] = []
    """The chosen ones first, then the commonest."""
    distinct: int = 0

    @property
    def is_empty(self) -> bool:
        return not self.distinct

    @property
    def divides(self) -> bool:
        """Many values that hardly repeat are names and not groups."""
        repeated = sum(one.entities > 1 for top in self.choices for one in top.all())
        return repeated > 1 or 0 < self.distinct <= _FEW_VALUES


def value_panels(
    matches: Matches, facets: list[Facet], sought: Mapping[str, str]
) -> list[ValuePanel]:
    """`sought` has the text that a facet's values must contain, by its id."""
    if not facets:
        return []
    db, code = matches.db, {facet: matches.index.column(facet).code for facet in facets}
    chosen = {
        facet: matches.choices_called(facet, wanted.values)
        for facet in facets
        if (wanted := matches.criteria.filters.get(facet.id))
    }
    opened = _with_larger_places(matches, {n for found in chosen.values() for n in found.values()})
    distinct, entities = Counter[int](), dict.fromkeys(opened, 0)
    for facet_code, size, choices, counts in db.rows(_commonest(matches, facets, sought, opened)):
        distinct[facet_code] += size
        entities.update(zip(choices, counts, strict=True))
    named = db.rows(t"""SELECT facet, choice, parent, text FROM choices
        WHERE {matches.is_of(facets)} AND {is_among(t"choice", entities)} ORDER BY choice""")
    panels = []
    for facet in facets:
        wanted = matches.criteria.filters.get(facet.id)
        values = wanted.values if wanted else []
        rows = [row[1:] for row in named if row[0] == code[facet]]
        nodes = {n: Choice(text, entities[n], text in values) for n, _, text in rows}
        top = [Choice(text, 0, True) for text in values if text not in chosen[facet]]
        rows.sort(key=lambda row: (row[0] not in opened, -entities[row[0]]))
        for choice, parent, _ in rows:
            is_nested = parent in nodes and facet.id not in sought
            (nodes[parent].inside if is_nested else top).append(nodes[choice])
        panels.append(ValuePanel(facet, top, distinct[code[facet]]))
    return panels


def _commonest(
    matches: Matches, facets: list[Facet], sought: Mapping[str, str], opened: set[int]
) -> Template:
    """A query for each family of values: its facet, its size, and the shown choices with their counts.

    A place's family is its siblings if they are near the top or in an opened place. The other
    places are one family, as are the values of any other facet.
    """
    searched = [facet for facet in facets if facet.id in sought]
    is_missed = joined(" OR ", [t"false", *(
        t"{matches.is_of([facet])} AND NOT contains(key, {folded(sought[facet.id])})" for facet in searched
    )])  # fmt: skip
    is_nested = t"NOT {matches.is_of(searched)}"
    in_opened = is_among(t"parent", opened)
    # Of two that are as common the larger place leads, and then the first by name.
    standing = t"(n << 38) - (coalesce(depth, 0)::BIGINT << 31) - choice"
    return t"""
        SELECT facet, count(*), arg_max(choice, {standing}, {_SHOWN_VALUES})[:most], max(n, {_SHOWN_VALUES})[:most]
        FROM (
            SELECT *, CASE WHEN {is_among(t"choice", opened)} THEN -choice
                    WHEN {is_nested} AND (depth <= 1 OR {in_opened}) THEN coalesce(parent, 0) END AS family,
                CASE WHEN family < 0 THEN 1 WHEN {is_missed} THEN 0
                    WHEN {is_nested} AND depth = 1 AND NOT {in_opened} THEN {_GLIMPSED_PLACES}
                    ELSE {_SHOWN_VALUES} END AS most
            FROM (SELECT facet, choice, count(*) AS n FROM {matches.statements(facets)} GROUP BY ALL)
            LEFT JOIN (SELECT choice, parent, depth, key FROM choices
                WHERE {matches.is_of(f for f in facets if f.is_place or f in searched)}) USING (choice)
        ) GROUP BY facet, family, most"""


def _with_larger_places(matches: Matches, choices: set[int]) -> set[int]:
    found: set[int] = set()
    while choices := choices - found:
        found |= choices
        query = t"SELECT parent FROM choices WHERE {is_among(t'choice', choices)}"
        choices = set(filter(None, matches.db.column(query)))
    return found
