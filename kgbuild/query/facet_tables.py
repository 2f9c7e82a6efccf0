"""The tables that lists are counted in, derived once from a graph's own.

They hold what the store says of each entity, coded as integers, and sorted so that a query reads
only the rows of the classes and properties that it names.

| Table | A row for each | Sorted by |
|---|---|---|
| `entities` | Instance of a class. Its `entity` number is its place in the order of names | `entity` |
| `classes`, `members` | Class; instance of it | `class` |
| `facets` | Property in one unit, with its count of statements | `facet` |
| `choices` | Distinct value of a facet. A place has the `parent` that it is shown under | `choice` |
| `statements` | Value that an entity has, or place around that value | `choice` |
| `points`, `countries` | Entity with coordinates; choice that is a country | |
| `links` | Link from an entity, or from one of its records | `target` |
| `tellers` | Page that states facts of another thing than its own, as a list does | `target` |
"""

from pathlib import Path
from string.templatelib import Template

from msgspec import Struct

from kgbuild.fact import TYPE
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import iri
from kgbuild.graph.rows import Table
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import statements
from kgbuild.graph.vocabulary import UNLINKED_PREFIX
from kgbuild.kog.model import Ontology
from kgbuild.query.facets import facet_of
from kgbuild.query.folding import folded_in_sql
from kgbuild.query.tabulating.members import year_of
from kgbuild.sources.page import PART
from kgbuild.values.geography import COUNTRY

RECORD = "kgb:record"
_THREADS = 2
_ROW_GROUP = 16_384  # a look-up by a sorted column reads one group
# With these, reading one text unpacks all those that are stored with it.
_TEXT_COMPRESSION = "dict_fsst,dictionary,fsst,zstd"


class PredicateRow(Struct):
    predicate: str
    form: str
    is_place: bool


class Predicates(Table[PredicateRow]):
    """Each property, and its subproperty for each unit, with the kind of facet that it makes."""


def link_target(title: Template) -> Template:
    """Titles often share the first eight bytes, which is all that DuckDB skips rows by."""
    return t"md5_number_lower({title})"


def write_facet_tables(folder: Folder, path: Path) -> None:
    with opened(folder, _THREADS, path.parent) as db:
        db.run(t"""ATTACH {path} AS derived (ROW_GROUP_SIZE {_ROW_GROUP});
            SET preserve_insertion_order = true; SET disabled_compression_methods = {_TEXT_COMPRESSION}""")
        _gather(db, folder)
        _write_links(db)
        _write_entities(db, folder)
        _write_points(db)
        _write_choices(db, folder.ontology)
        _write_statements(db)


def _gather(db: Database, folder: Folder) -> None:
    """Make `said`: the store's own triples, before they become terms, but for those that no list shows."""
    db.run(t"""
        CREATE TABLE said AS SELECT subject_kind = 'record' AS is_on_record, subject, property, kind, value
        FROM ({statements(db, folder, Contents())}) given(subject_kind, subject, property, kind, value)
        WHERE (subject_kind = 'entity' OR subject_kind = 'record' AND kind = 'entity')
            AND property NOT IN ('rdfs:label', 'skos:altLabel', 'owl:sameAs', 'foaf:isPrimaryTopicOf');
        DROP TABLE valued;
        CREATE VIEW plain AS SELECT subject AS title, property, kind, value FROM said WHERE NOT is_on_record
    """)


def _write_links(db: Database) -> None:
    db.run(t"""
        CREATE TABLE derived.links AS SELECT {link_target(t"value")} AS target, property, title AS source
        FROM (
            SELECT title, property, value FROM plain WHERE kind = 'entity'
            UNION SELECT title, {RECORD}, said.value FROM said JOIN plain ON plain.value = subject
                WHERE is_on_record AND plain.property = {RECORD}
        ) ORDER BY target, property;
        CREATE TABLE derived.tellers AS SELECT DISTINCT {link_target(t"entity")} AS target, page FROM facts
        WHERE string_split(entity, {PART})[1] <> page ORDER BY target
    """)


def _write_entities(db: Database, folder: Folder) -> None:
    # Siblings are numbered together, so that their members lie together.
    families = folder.ontology.children.values()
    classes = list(dict.fromkeys(child.id for children in families for child in children))
    db.run(t"""
        CREATE TABLE derived.entities AS
        SELECT (row_number() OVER (ORDER BY key, iri) - 1)::INTEGER AS entity, * EXCLUDE (iri) FROM (
            SELECT title, {iri(folder, "entity", t"title")} AS iri, {folded_in_sql(t"label")} AS key, is_described,
                coalesce(sentence, '') AS sentence, coalesce(mentions, 0)::INTEGER AS mentions
            FROM (SELECT title, {_label(t"title")} AS label, bool_or(property <> {TYPE}) AS is_described
                FROM plain WHERE kind = 'class' GROUP BY title)
            LEFT JOIN (SELECT title, value AS sentence FROM plain WHERE property = 'rdfs:comment') USING (title)
            LEFT JOIN (SELECT target, count(*) AS mentions FROM derived.links GROUP BY target)
                ON target = {link_target(t"title")}
        ) ORDER BY entity;
        CREATE TABLE derived.name_characters AS SELECT DISTINCT {_characters(t"title")} FROM derived.entities;
        CREATE TABLE derived.classes AS SELECT name, class::INTEGER AS class
            FROM unnest({classes}::VARCHAR[]) WITH ORDINALITY known(name, class);
        CREATE TABLE derived.members AS SELECT DISTINCT class, entity, is_described
            FROM plain JOIN derived.classes ON name = value JOIN derived.entities USING (title)
            WHERE kind = 'class' ORDER BY ALL
    """)


def _write_points(db: Database) -> None:
    db.run("""
        CREATE TABLE derived.points AS SELECT entity,
            min(value) FILTER (property = 'wgs:lat')::DOUBLE AS latitude,
            min(value) FILTER (property = 'wgs:long')::DOUBLE AS longitude
        FROM plain JOIN derived.entities USING (title) WHERE property IN ('wgs:lat', 'wgs:long')
        GROUP BY entity ORDER BY entity
    """)


def _write_choices(db: Database, ontology: Ontology) -> None:
    """Also leaves `held`: each entity's values as text."""
    predicates = {
        facet.predicate: PredicateRow(facet.predicate, facet.kind, facet.is_place)
        for prop in ontology.properties.values()
        for unit in prop.units or [None]  # type: ignore[list-item]
        for facet in [facet_of(prop, unit)]
    }
    unlinked = t"starts_with(value, {UNLINKED_PREFIX}) AND kind = 'entity'"
    db.run(t"""
        CREATE TABLE numbered AS SELECT row_number() OVER (ORDER BY predicate)::INTEGER AS facet, *
            FROM {db.make(Predicates(), predicates.values())};
        CREATE TABLE held AS WITH stated AS MATERIALIZED (
            SELECT facet, entity, kind, value, is_place
            FROM plain JOIN numbered ON predicate = property JOIN derived.entities USING (title)
            WHERE trim(value) <> '' AND form = if(kind IN ('entity', 'text'), 'values', kind)
        ), reached AS (
            SELECT facet, entity, kind, value, true AS is_stated FROM stated UNION ALL
            SELECT facet, entity, kind, larger, false FROM stated JOIN containment ON place = value
            WHERE is_place AND kind = 'entity'
        )
        SELECT facet, entity, is_stated,
            {_merged_spelling(t"if({unlinked}, value[{len(UNLINKED_PREFIX) + 1}:], value)")} AS text,
            if(kind = 'entity' AND NOT ({unlinked}), value, NULL) AS title, kind = 'entity' AS is_entity
        FROM reached;
        DROP TABLE said
    """)
    # A date sorts as the number YYYYMMDD, with zeros for what it leaves out.
    month_and_day = t"rpad(regexp_replace(text, '^-?[0-9]+|-', '', 'g'), 4, '0')::INTEGER"
    db.run(t"""
        CREATE TABLE ranked AS WITH labelled AS (
            SELECT facet, text, min(title) AS title,
                if(bool_or(is_entity), {_label(t"text")}, text) AS label FROM held GROUP BY facet, text
        ), measured AS (
            SELECT facet, text, title, is_place, if(form = 'values', {folded_in_sql(t"label")}, '') AS key,
                CASE form WHEN 'date' THEN {year_of(t"text")} WHEN 'number' THEN text::DOUBLE END AS magnitude,
                if(form = 'date', {month_and_day}, 0) AS day
            FROM labelled JOIN numbered USING (facet)
        )
        SELECT row_number() OVER (ORDER BY facet, magnitude, day, key, text)::INTEGER AS choice,
            dense_rank() OVER (ORDER BY facet, magnitude, day, key)::INTEGER AS rank, * EXCLUDE (day)
        FROM measured;
        CREATE TABLE derived.choices AS WITH depths AS (
            SELECT place AS title, count(*) AS depth FROM containment GROUP BY place
        ), mapped AS (
            SELECT facet, choice, title, coalesce(depth, 0) AS depth
            FROM ranked LEFT JOIN depths USING (title) WHERE is_place AND title NOTNULL
        ), parents AS (
            SELECT inside.choice, arg_max(around.choice, (around.depth, -around.choice)) AS parent,
                any_value(inside.depth) AS depth
            FROM mapped inside JOIN containment ON place = inside.title
            JOIN mapped around ON around.facet = inside.facet AND around.title = larger
            WHERE around.depth < inside.depth GROUP BY inside.choice
        )
        SELECT facet, choice, text, title, key, parent, coalesce(depth, 0)::INTEGER AS depth
        FROM ranked LEFT JOIN parents USING (choice) ORDER BY choice;
        CREATE TABLE derived.countries AS SELECT facet, choice, text, min(name) AS code
        FROM ranked JOIN places ON place = title WHERE is_place AND level = {COUNTRY} GROUP BY ALL
    """)


def _write_statements(db: Database) -> None:
    """With the entity's next lower magnitude, a bin counts each entity once without DISTINCT."""
    db.run(t"""
        CREATE TABLE derived.statements AS
        SELECT *, lag(magnitude) OVER (PARTITION BY facet, entity ORDER BY choice) AS previous FROM (
            SELECT facet, choice, entity, rank, magnitude, bool_or(is_stated) AS is_stated
            FROM held JOIN ranked USING (facet, text) GROUP BY ALL
        ) ORDER BY choice, entity;
        CREATE TABLE derived.facets AS SELECT predicate, facet, size, coalesce(characters, '') AS characters
        FROM numbered
        JOIN (SELECT facet, count(*) AS size FROM derived.statements GROUP BY facet) USING (facet)
        LEFT JOIN (
            SELECT facet, string_agg(letter, '') AS characters
            FROM (SELECT DISTINCT facet, {_characters(t"text")} AS letter FROM ranked) GROUP BY facet
        ) USING (facet)
    """)


def _label(title: Template) -> Template:
    return t"string_split({title}, {PART})[-1]"


def _characters(text: Template) -> Template:
    """A row for each that is not ASCII."""
    return t"unnest(regexp_extract_all({text}, '[^[:ascii:]]'))"


def _merged_spelling(text: Template) -> Template:
    """As `facet_sparql.merged_spelling`."""
    return t"if(unicode({text}) < 128, upper({text}[1]) || {text}[2:], {text})"
