"""The rows and columns of a class's table."""

from collections.abc import Iterator, Sequence

from kgbuild.errors import KgbuildError
from kgbuild.fact import DATE, END, NOTE, START
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import iri
from kgbuild.graph.sql import Identifier, joined
from kgbuild.graph.tables import opened
from kgbuild.kog.model import Class, Ontology
from kgbuild.query.tabulating.cells import CellSummary, Column, columns_of, make_cells
from kgbuild.query.tabulating.choosing import Choice, commonest, named, not_held, with_all_units
from kgbuild.query.tabulating.members import (
    Coverage,
    class_called,
    coverage_of,
    gather_members,
    year_of,
)
from kgbuild.query.tabulating.table import InstanceTable
from kgbuild.sources.page import PART

_OF_RECORD = (START, END, DATE, NOTE)
_KEY_COLUMNS = ("title", "iri")


def tabulate(
    folder: Folder,
    class_name: str,
    columns: str | Sequence[str] | None,
    records: str | None,
    prose: bool,
) -> InstanceTable:
    owner = class_called(folder.ontology, class_name)
    names = None if columns is None else _listed(columns)
    with opened(folder) as db:
        gather_members(db, folder.ontology, owner, prose)
        if records is None:
            choices, notes = _of_instances(db, folder.ontology, owner, names)
        else:
            choices, notes = _of_records(db, folder.ontology, owner, names, records)
        choices = _merged(choices)
        summaries = make_cells(db, t"row_values", choices)
        taken = {*_KEY_COLUMNS, *(_bare(name) for name in _OF_RECORD if records is not None)}
        shown: list[Column] = []
        for choice in choices:
            summary = summaries[choice.coverage.property]
            name = _column_name(choice.coverage.property, taken)
            shown += columns_of(choice, name, summary)
            notes += _remarks(choice, name, summary, is_default=names is None)
        return _filled(db, folder, shown, notes)


def _listed(columns: str | Sequence[str]) -> list[str]:
    names = columns.split(",") if isinstance(columns, str) else columns
    if found := [name.strip() for name in names if name.strip()]:
        return found
    raise KgbuildError("Name at least one property for the columns, such as birthDate,birthPlace.")


def _of_instances(
    db: Database, ontology: Ontology, owner: Class, names: list[str] | None
) -> tuple[list[Choice], list[str]]:
    """Make `table_rows` and `row_values` for a row an instance."""
    db.run("""
        CREATE TABLE table_rows AS SELECT entity AS holder, entity, NULL AS time FROM members;
        CREATE VIEW row_values AS FROM entity_values
    """)
    held = coverage_of(db, t"row_values")
    if names is None:
        return commonest(held, db.one("SELECT count(*) FROM table_rows")), []
    on_records = coverage_of(db, t"(FROM record_values WHERE NOT stands_alone)")
    choices, notes = [], []
    for name in names:
        found = named(ontology, held, name)
        if named(ontology, on_records, name):
            if not found:
                raise KgbuildError(f"{name!r} is only on records. Use --records {name}.")
            notes.append(f"{name}: values that are only on records are left out. See --records.")
        if not found:
            raise not_held(held, name, owner.name)
        choices += found
    return choices, notes


def _of_records(
    db: Database, ontology: Ontology, owner: Class, names: list[str] | None, records: str
) -> tuple[list[Choice], list[str]]:
    """Make `table_rows` and `row_values` for a row a record."""
    on_records = coverage_of(db, t"record_values")
    if not (found := named(ontology, on_records, records)):
        raise not_held(on_records, records, f"record of any {owner.name}")
    main = found[0].coverage.property
    db.run(t"""
        CREATE TABLE table_rows AS
        SELECT holder, entity,
            min(CASE WHEN form = 'date' AND property IN {[START, END, DATE]}
                THEN ({year_of(t"value")}, value) END) AS time
        FROM record_values GROUP BY ALL HAVING bool_or(property = {main});
        CREATE TABLE row_values AS FROM record_values SEMI JOIN table_rows USING (holder)
    """)
    held = coverage_of(db, t"row_values")
    choices = [found[0], *(with_all_units(held[name]) for name in _OF_RECORD if name in held)]
    if names is None:
        choices += commonest(held, db.one("SELECT count(*) FROM table_rows"))
    for name in names or ():
        choices += (
            named(ontology, held, name)
            or named(ontology, held, f"kgb:{name}")
            or _from_entities(db, ontology, held, name, owner)
        )
    undated = db.one(t"""SELECT count(DISTINCT (entity, value)) FROM entity_values
        WHERE property = {main} AND (entity, value) NOT IN (
            SELECT (entity, value) FROM record_values WHERE property = {main})""")
    return choices, [f"{main}: values in no record have no row ({undated:,})."] if undated else []


def _from_entities(
    db: Database, ontology: Ontology, held: dict[str, Coverage], name: str, owner: Class
) -> list[Choice]:
    """A property that the records lack, repeated from their entity: a birth date beside each spell."""
    values = t"(SELECT v.* REPLACE (r.holder AS holder) FROM entity_values v JOIN table_rows r USING (entity))"
    of_entities = coverage_of(db, values)
    if not (found := named(ontology, of_entities, name)):
        raise not_held(held | of_entities, name, f"such record, nor its {owner.name},")
    properties = [choice.coverage.property for choice in found]
    db.run(t"INSERT INTO row_values FROM {values} WHERE property IN {properties}")
    return found


def _merged(choices: list[Choice]) -> list[Choice]:
    """One for each property, with every unit that was chosen."""
    merged: dict[str, Choice] = {}
    for coverage, units in choices:
        earlier = merged.get(coverage.property, Choice(coverage, ()))
        merged[coverage.property] = earlier._replace(
            units=tuple(dict.fromkeys(earlier.units + units))
        )
    return list(merged.values())


def _bare(name: str) -> str:
    return name.removeprefix("kgb:")


def _column_name(name: str, taken: set[str]) -> str:
    """Free even where case is ignored, as it is by DuckDB and other readers of Parquet."""
    if name in _OF_RECORD:
        return _bare(name)
    column = name.replace(":", "_")
    while column.lower() in taken:
        column = f"kgo_{column}"
    taken.add(column.lower())
    return column


def _remarks(choice: Choice, name: str, summary: CellSummary, is_default: bool) -> Iterator[str]:
    coverage = choice.coverage
    left_out = [unit or "no unit" for unit in coverage.units if unit not in choice.units]
    if is_default and left_out:
        yield f"{name}: values in {', '.join(left_out)} are left out. Name it in --columns to get them."
    if summary.rows_with_several:
        yield f"{name}: rows with several values show one ({summary.rows_with_several:,})."
    if summary.values_of_other_forms:
        yield f"{name}: values that are no {coverage.form} are left out ({summary.values_of_other_forms:,})."


def _filled(db: Database, folder: Folder, columns: list[Column], notes: list[str]) -> InstanceTable:
    title = Column("title", "text", t"string_split(entity, {PART})[-1]")
    columns = [title, *columns, Column("iri", "iri", iri(folder, "entity", t"entity"))]
    cells = joined(", ", (t"{c.aggregate} AS {Identifier(c.name)}" for c in columns))
    return InstanceTable(db, t"""
        SELECT {cells} FROM table_rows LEFT JOIN cells USING (holder)
        GROUP BY holder, entity, time ORDER BY entity, time, holder
    """, {column.name: column.type for column in columns}, notes)  # fmt: skip
