"""Where answers come from: the rows of the facts table behind their triples."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct

from kgbuild.fact import DATE, END, START
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import page_address
from kgbuild.graph.tables import is_among
from kgbuild.graph.vocabulary import short_title
from kgbuild.query.shared_tables import SharedTables
from kgbuild.query.wording import source_name
from kgbuild.questions.meaning import Relation
from kgbuild.values.showing import show_period


class Source(Struct):
    page: str
    url: str | None
    revision: int | None
    extractor: str
    evidence: str
    """The field, category or sentence."""
    entity: str
    property: str

    def __str__(self) -> str:
        return f"{self.page} ({source_name(self.extractor)})"


class Row(NamedTuple):
    entity: str
    property: str
    kind: str
    value: str
    unit: str | None
    record: str | None
    stands_alone: bool
    page: str
    revision: int | None
    extractor: str
    evidence: str


class Sources:
    """The facts of some entities, fetched at once."""

    def __init__(self, folder: Folder, tables: SharedTables, titles: set[str], prose: bool) -> None:
        self._site = folder.manifest.site.url
        self._rows: dict[str, list[Row]] = defaultdict(list)
        if not titles:
            return
        is_wanted = is_among("entity", sorted(titles))
        with tables.reading() as db:
            rows = db.rows(t"""SELECT {", ".join(Row._fields):sql} FROM facts
                WHERE {is_wanted} AND flag IS NULL AND ({prose} OR origin <> 'prose')
                ORDER BY confidence DESC, property, value, record, evidence""")
        for row in map(Row._make, rows):
            self._rows[row.entity].append(row)

    def find(self, title: str, relation: Relation, value: str) -> Row | None:
        """The fact that gives the value: under the property itself, or else a narrower one."""
        rows = [row for row in self._rows[title] if _is_value(row, value)]
        return next(
            (row for row in rows if row.property in relation.ids), rows[0] if rows else None
        )

    def any_class(self, title: str) -> Row | None:
        return next((row for row in self._rows[title] if row.kind == "class"), None)

    def stated_classes(self, title: str) -> set[str]:
        return {row.value for row in self._rows[title] if row.kind == "class"}

    def source(self, row: Row) -> Source:
        url = page_address(self._site, row.page) if self._site else None
        return Source(
            row.page, url, row.revision, row.extractor, row.evidence, row.entity, row.property
        )

    def context(self, row: Row) -> str:
        """What else the fact's record says of it: its main value and its time."""
        others = [r for r in self._rows[row.entity] if r.record == row.record and r is not row]
        if not row.record:
            return ""
        names = [short_title(r.value) for r in others if r.stands_alone and r.kind == "entity"]
        times = {r.property: r.value for r in others if r.kind == "date"}
        time = show_period(times.get(START), times.get(END), times.get(DATE))
        if row.property in (START, END):
            time = row.property.removeprefix("kgb:")
        return ", ".join(filter(None, [*names[: not row.stands_alone], time]))


def _is_value(row: Row, value: str) -> bool:
    return short_title(row.value) == short_title(value)
