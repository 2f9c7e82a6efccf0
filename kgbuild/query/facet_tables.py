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
| `links` | Link between two things | `target` |
"""

from pathlib import Path
from string.templatelib import Template

from msgspec import Struct

from kgbuild.graph.closure import ON_PROPERTY, superclasses, superproperties
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.implied import implied_classes
from kgbuild.graph.iris import make_iris
from kgbuild.graph.names_as_values import as_declared
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import IN_ROW, NAMESAKE, PLACE_KEY, Facts
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import IS_STATED_VALUE, accepted_facts
from kgbuild.graph.vocabulary import UNLINKED_PREFIX
from kgbuild.kog.model import Ontology
from kgbuild.query.facets import facet_of
from kgbuild.query.folding import folded_in_sql
from kgbuild.query.tabulating.members import year_of
from kgbuild.sources.page import PART
from kgbuild.values.geography import COUNTRY

_THREADS = 2
_ROW_GROUP = 16_384  # a look-up by a sorted column reads one group
# With these, reading one text unpacks all those that are stored with it.
_TEXT_COMPRESSION = "dict_fsst,dictionary,fsst,zstd"


class PredicateRow(Struct):
    predicate: str
    property: str
    only_unit: str | None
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
        _gather(db, folder.ontology)
        _write_links(db)
        _write_entities(db, folder)
        _write_points(db)
        _write_choices(db, folder.ontology)
        _write_statements(db)


def _gather(db: Database, ontology: Ontology) -> None:
    """The plain triples of entities, as `graph.triples` infers them: `said`, and `typed` for classes."""
    db.run(t"""
        CREATE VIEW allowed AS {accepted_facts(prose=True)};
        CREATE VIEW plain AS FROM allowed WHERE stands_alone AND {IS_STATED_VALUE};
        CREATE TABLE page_subjects AS SELECT coalesce(entity, title) AS subject, title AS page, sentence
            FROM pages LEFT JOIN (SELECT DISTINCT page, entity FROM facts WHERE entity = {NAMESAKE})
            ON page = title
    """)
    inferred = t"""(
        SELECT entity, coalesce(above, property) AS property, kind, value, unit FROM (
            FROM plain UNION ALL SELECT f.* REPLACE ('entity' AS kind, place AS value) FROM plain f
            JOIN places ON name = {PLACE_KEY} WHERE is_place OR len(within) > 0
        ) LEFT JOIN {superproperties(db, ontology, Facts())} ON {ON_PROPERTY}
    )"""
    mapped = t"(SELECT place FROM places WHERE level NOTNULL)"
    db.run(t"""
        CREATE TABLE said AS FROM {as_declared(ontology, inferred)}
        UNION ALL SELECT place, 'location', 'entity', larger, NULL FROM containment
            WHERE {"location" in ontology.properties} AND place IN {mapped} AND larger IN {mapped};
        CREATE TABLE typed AS
        SELECT entity AS title, value AS class_id, true AS is_stated FROM allowed WHERE kind = 'class'
        UNION ALL SELECT *, false FROM ({implied_classes(ontology, t"allowed", t"places")})
    """)


def _write_links(db: Database) -> None:
    db.run(t"""
        CREATE TABLE derived.links AS SELECT {link_target(t"value")} AS target, property, entity AS source
        FROM (
            SELECT entity, property, value FROM said WHERE kind = 'entity'
            UNION SELECT place, 'kgb:within', larger FROM containment
            UNION SELECT entity, 'kgb:describedWith', subject FROM allowed JOIN page_subjects USING (page)
                WHERE contains(entity, {PART}) AND entity <> subject
        ) ORDER BY target, property
    """)


def _write_entities(db: Database, folder: Folder) -> None:
    # Siblings are numbered together, so that their members lie together.
    families = folder.ontology.children.values()
    classes = list(dict.fromkeys(child.id for children in families for child in children))
    iris = make_iris(db, folder, t"SELECT 'entity', title FROM typed")
    db.run(t"""
        CREATE TABLE derived.entities AS
        SELECT (row_number() OVER (ORDER BY key, iri) - 1)::INTEGER AS entity, * EXCLUDE (iri) FROM (
            SELECT title, iri, {folded_in_sql(t"label")} AS key, is_described,
                coalesce(sentence, '') AS sentence, coalesce(mentions, 0)::INTEGER AS mentions
            FROM (SELECT title, {_label(t"title")} AS label, bool_or(is_stated) AS is_described
                FROM typed GROUP BY title)
            JOIN {iris} ON name = title LEFT JOIN page_subjects ON subject = title
            LEFT JOIN (SELECT target, count(*) AS mentions FROM derived.links GROUP BY target)
                ON target = {link_target(t"title")}
        ) ORDER BY entity;
        CREATE TABLE derived.name_characters AS SELECT DISTINCT {_characters(t"title")} FROM derived.entities;
        CREATE TABLE derived.classes AS SELECT name, class::INTEGER AS class
            FROM unnest({classes}::VARCHAR[]) WITH ORDINALITY known(name, class);
        CREATE TABLE derived.members AS SELECT DISTINCT class, entity
            FROM typed JOIN {superclasses(db, folder.ontology)} ON narrower = class_id
            JOIN derived.classes ON name = above JOIN derived.entities USING (title) ORDER BY ALL;
        DROP TABLE typed; DROP TABLE page_subjects; DROP TABLE {iris}
    """)


def _write_points(db: Database) -> None:
    db.run(t"""
        CREATE TABLE derived.points AS SELECT entity,
            split_part(point, ' ', 1)::DOUBLE AS latitude, split_part(point, ' ', 2)::DOUBLE AS longitude
        FROM (
            SELECT entity AS title, min(value) AS point FROM allowed WHERE kind = 'coordinate' AND NOT {IN_ROW}
                AND property IN ('coordinates', 'location', 'kgp:coordinates', 'kgp:location') GROUP BY ALL
        ) JOIN derived.entities USING (title) ORDER BY entity
    """)


def _write_choices(db: Database, ontology: Ontology) -> None:
    """Also leaves `held`: each entity's values as text."""
    predicates = {
        facet.predicate: PredicateRow(
            facet.predicate, prop.id, unit if facet.predicate != prop.id else None, facet.kind, facet.is_place
        )
        for prop in ontology.properties.values()
        for unit in prop.units or [None]  # type: ignore[list-item]
        for facet in [facet_of(prop, unit)]
    }  # fmt: skip
    unlinked = t"starts_with(value, {UNLINKED_PREFIX}) AND kind = 'entity'"
    db.run(t"""
        CREATE TABLE numbered AS SELECT row_number() OVER (ORDER BY predicate)::INTEGER AS facet, *
            FROM {db.make(Predicates(), predicates.values())};
        CREATE TABLE held AS WITH stated AS MATERIALIZED (
            SELECT facet, entities.entity, kind, value, is_place
            FROM said JOIN numbered USING (property) JOIN derived.entities ON title = said.entity
            WHERE (only_unit IS NULL OR only_unit = unit) AND trim(value) <> '' AND form = CASE
                WHEN kind IN ('entity', 'text') THEN 'values' WHEN kind = 'date' THEN 'date'
                WHEN kind IN ('number', 'quantity', 'money') THEN 'number' END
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
