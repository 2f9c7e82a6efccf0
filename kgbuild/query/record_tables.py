"""An entity's records as tables: those that have the same sort of values together."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from kgbuild.query.described import Record, ShownFact, natural_order, time_order
from kgbuild.query.statements import Statement, own_notes, statements_of

_PATH = " › "
_LEAST_SHARED_COLUMNS = 0.5  # for the rows under two headings to make one table
_ALWAYS_SHOWN_COLUMNS, _LEAST_FILLED = 4, 0.15  # a further column that is emptier joins the notes
_MOST_COLUMNS = 12


class Row(NamedTuple):
    record: Record
    band: str
    """The part of its heading that the table's title leaves out."""
    cells: list[list[Statement]]
    others: list[Statement]
    """Its values that have no column."""
    notes: list[str]


class RecordTable(Struct, dict=True):
    title: str
    records: list[Record]

    @cached_property
    def _values(self) -> list[list[Statement]]:
        return [statements_of(record.facts) for record in self.records]

    @cached_property
    def columns(self) -> list[Statement]:
        """A value of each. The tables keep no order of columns, so the most varied names lead."""
        filled = Counter(name for row in self._values for name in {value.name for value in row})
        examples = {value.name: value for row in self._values for value in row}
        ranked = sorted(filled, key=lambda n: (not examples[n].fact.stands_alone, -filled[n], n))
        further = ranked[_ALWAYS_SHOWN_COLUMNS:_MOST_COLUMNS]
        kept = ranked[:_ALWAYS_SHOWN_COLUMNS]
        kept += [name for name in further if filled[name] >= _LEAST_FILLED * len(self.records)]
        distinct = Counter(n for n, _ in {(v.name, v.shown) for row in self._values for v in row})

        def order(column: Statement) -> tuple[bool, bool, int, str]:
            is_name = column.fact.kind in ("entity", "text")
            variety = distinct[column.name] if is_name else 0
            return not is_name, not column.fact.stands_alone, -variety, column.name

        return sorted((examples[name] for name in kept), key=order)

    def rows(self, limit: int | None = None) -> list[Row]:
        names = [column.name for column in self.columns]
        return [
            Row(
                record,
                (record.heading or "").removeprefix(self.title).removeprefix(_PATH),
                [[value for value in values if value.name == name] for name in names],
                [value for value in values if value.name not in names],
                own_notes(record),
            )
            for record, values in zip(self.records[:limit], self._values, strict=False)
        ]


def tabulated(records: list[Record]) -> tuple[list[RecordTable], list[Record]]:
    """The tables, an infobox's first; and the records that are only values with a time or note."""
    rows = [record for record in records if _is_row(record)]
    others = [record for record in records if not _is_row(record)]
    full = [record for record in others if _has_several_values(record)]
    # A spell at a club belongs with the others, even if its figures are not given.
    main = {fact.property for record in full for fact in record.facts if fact.stands_alone}
    bare = [record for record in others if not _has_several_values(record)]
    full += [record for record in bare if record.facts[0].property in main]
    simple = [record for record in bare if record.facts[0].property not in main]
    tables = []
    for family in _families(full):
        if _is_plain(family):
            simple += family
        else:
            family.sort(key=lambda r: (time_order(r.start, r.date, r.end), natural_order(r.name)))
            tables.append(RecordTable(_title(family), family))
    return [*tables, *_listings(rows)], simple


def _is_row(record: Record) -> bool:
    """Whether it is from a table or list. One with no heading has no infobox either."""
    first = record.facts[0]
    return record.heading is not None or not (first.stands_alone or first.attribute)


def _is_plain(family: list[Record]) -> bool:
    """Whether it has only one full record, whose values stand alone as a census's figures do.

    A detail that is named after its value, as a postal code's type is, reads well alone too.
    """
    facts = [fact for record in family for fact in record.facts]
    names = tuple(f"{fact.name} " for fact in facts if fact.stands_alone)
    is_clear = all(fact.stands_alone or fact.name.startswith(names) for fact in facts)
    return is_clear and sum(map(_has_several_values, family)) < 2


def _has_several_values(record: Record) -> bool:
    return len({value.name for value in statements_of(record.facts)}) > 1


def _properties(facts: list[ShownFact]) -> set[str]:
    return {fact.property for fact in facts}


def _main_facts(record: Record) -> list[ShownFact]:
    return [fact for fact in record.facts if fact.stands_alone] or record.facts


def _families(records: list[Record]) -> list[list[Record]]:
    """A record joins the first family that has one of its main properties."""
    families: list[tuple[set[str], list[Record]]] = []
    for record in sorted(records, key=lambda record: not record.facts[0].stands_alone):
        main = _properties(_main_facts(record))
        family = next((family for family in families if family[0] & main), None)
        if family is None:
            families.append(family := (set(), []))
        family[0].update(_properties(record.facts))
        family[1].append(record)
    return [members for _, members in families]


def _title(family: list[Record]) -> str:
    """The commonest main value's name; that of a thing before that of a figure."""
    facts = [fact for record in family for fact in record.facts]
    uses = Counter(name for record in family for name in {fact.name for fact in record.facts})
    main = min(facts, key=lambda f: (not f.stands_alone, f.kind != "entity", -uses[f.name]))
    return main.name if main.stands_alone else "from the infobox"


def _listings(rows: list[Record]) -> Iterator[RecordTable]:
    """The subsections of a section make one table while they have much the same columns."""
    by_heading: dict[tuple[str, str], list[Record]] = {}
    for row in sorted(rows, key=lambda row: natural_order(row.name)):
        by_heading.setdefault((row.heading or "", row.facts[0].extractor), []).append(row)
    groups: list[tuple[str, set[str], list[Record]]] = []
    for (heading, _), own in sorted(by_heading.items(), key=lambda pair: natural_order(pair[0][0])):
        section = heading.partition(_PATH)[0]
        columns = _properties([fact for row in own for fact in row.facts])
        for known_section, known, members in groups:
            shared = len(columns & known) / len(columns | known)
            if section == known_section and shared >= _LEAST_SHARED_COLUMNS:
                members += own
                break
        else:
            groups.append((section, columns, own))
    for _, _, members in groups:
        yield RecordTable(_shared_heading(members), members)


def _shared_heading(rows: list[Record]) -> str:
    shared = []
    for parts in zip(*((row.heading or "").split(_PATH) for row in rows), strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    return _PATH.join(shared)
