"""The graph's triples, made by SQL from its tables."""

from string.templatelib import Template

from msgspec import Struct

from kgbuild.fact import CATEGORY_OF, TYPE
from kgbuild.graph.closure import ON_PROPERTY, superclasses, superproperties
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.implied import ImpliedClasses, implied_classes
from kgbuild.graph.names_as_values import as_declared
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import IN_ROW, NAMESAKE, PLACE_KEY, RECORD_NAME, Facts
from kgbuild.graph.sql import joined
from kgbuild.graph.statements import provenance
from kgbuild.graph.terms import as_terms
from kgbuild.kog.model import Ontology, unit_property_id
from kgbuild.sources.page import PART
from kgbuild.values.geography import CONTINENT, COUNTRY

_LOCATION = "location"
# A value that a sibling key repeats in other units would count twice.
IS_STATED_VALUE = t"""kind <> 'class' AND (stands_alone OR record NOTNULL)
    AND (qualifiers ->> 'repeats') IS NULL"""


class UnitPropertyRow(Struct):
    property: str
    unit: str
    specific: str


class UnitProperties(Table[UnitPropertyRow]):
    """The subproperty for each unit of a property that has several."""


def accepted_facts(prose: bool) -> Template:
    return t"FROM facts WHERE flag IS NULL AND ({prose} OR origin <> 'prose')"


def make_triples(
    db: Database, folder: Folder, contents: Contents, only: Template | None = None
) -> None:
    """In an opened graph, make the table `triples` of distinct N-Triples terms.

    `only` is a query for the titles of the subjects that are wanted.
    """
    terms = as_terms(folder, statements(db, folder, contents, only))
    db.run(t"CREATE OR REPLACE TABLE triples AS {terms}; DROP TABLE valued")


def statements(
    db: Database, folder: Folder, contents: Contents, only: Template | None = None
) -> Template:
    """A query for all that `as_terms` makes the graph's triples of. It may repeat some."""
    db.run(t"""
        CREATE OR REPLACE MACRO wanted(subject) AS {t"subject IN ({only})" if only else t"true"};
        CREATE OR REPLACE VIEW allowed AS {accepted_facts(contents.prose)};
        CREATE OR REPLACE VIEW chosen AS FROM allowed WHERE wanted(entity)
    """)
    parts = _statements(db, folder.ontology, contents) + _descriptions(folder, contents)
    if contents.inferred:
        parts += _background(db, folder.ontology)
    if contents.provenance:
        parts.append(provenance(t"chosen", bool(folder.manifest.site.url)))
    return joined(" UNION ALL ", (t"({part})" for part in parts))


def _statements(db: Database, ontology: Ontology, contents: Contents) -> list[Template]:
    """The facts themselves, and what follows from them."""
    stated = t"(FROM allowed WHERE {IS_STATED_VALUE})"
    parts = [
        t"SELECT 'entity', entity, 'kgb:statedType', kind, value FROM chosen WHERE kind = 'class'",
    ]
    if contents.inferred:
        # Only a migrated graph has values that are yet to be resolved to their places.
        stated = t"""(
            SELECT * REPLACE (coalesce(above, property) AS property) FROM (
                FROM {stated} UNION ALL
                SELECT f.* REPLACE ('entity' AS kind, place AS value) FROM {stated} f
                JOIN places ON name = {PLACE_KEY} WHERE is_place OR len(within) > 0
            ) LEFT JOIN {superproperties(db, ontology, Facts())} ON {ON_PROPERTY}
        )"""
        parts.append(t"""SELECT 'entity', entity, property, kind, above
            FROM chosen JOIN {superclasses(db, ontology)} ON narrower = value WHERE kind = 'class'""")  # fmt: skip
    else:
        parts.append(
            t"SELECT 'entity', entity, property, kind, value FROM chosen WHERE kind = 'class'"
        )
    by_unit = (
        UnitPropertyRow(name, unit, unit_property_id(name, unit))
        for name, known in ontology.properties.items()
        for unit in known.units
    )
    db.run(t"""
        CREATE OR REPLACE TABLE valued AS
        SELECT entity, record, stands_alone,
            unnest(if(specific IS NULL, [property], [property, specific])) AS property,
            if(kind IN ('quantity', 'money'), 'number', kind) AS kind, value
        FROM {as_declared(ontology, stated)} LEFT JOIN {db.make(UnitProperties(), by_unit)} USING (property, unit)
        -- A thing has a label as long as any subject names it.
        WHERE wanted(entity) OR kind = 'entity' AND wanted(value)
    """)
    # A time or a note is left alone on its record where the value was flagged.
    on_records = t"""FROM valued WHERE record NOTNULL AND wanted(entity)
        QUALIFY NOT bool_and(starts_with(property, 'kgb:')) OVER (PARTITION BY entity, record)"""
    return [
        *parts,
        t"SELECT 'entity', entity, 'kgb:record', 'record', {RECORD_NAME} {on_records}",
        t"SELECT 'entity', entity, property, kind, value FROM valued WHERE stands_alone AND wanted(entity)",
        t"SELECT 'record', {RECORD_NAME}, property, kind, value {on_records}",
    ]


def _background(db: Database, ontology: Ontology) -> list[Template]:
    """What no page states: where places lie, and the classes of things that are only linked to."""
    implied = db.make(ImpliedClasses(), implied_classes(ontology, t"allowed", t"places"))
    parts = [
        t"SELECT 'entity', place, 'kgb:within', 'entity', larger FROM containment WHERE wanted(place)",
        t"""SELECT 'entity', entity, {TYPE}, 'class', above
            FROM {implied} JOIN {superclasses(db, ontology)} ON narrower = class_id WHERE wanted(entity)""",
    ]
    if _LOCATION in ontology.properties:
        # So that a city with no page answers the same queries as one with an infobox.
        parts.append(t"""
            SELECT 'entity', place, {_LOCATION}, 'entity', larger FROM containment
            WHERE place IN (SELECT place FROM places WHERE level NOTNULL) AND wanted(place)
                AND larger IN (SELECT place FROM places WHERE level NOTNULL)
        """)  # fmt: skip
    return parts


def _descriptions(folder: Folder, contents: Contents) -> list[Template]:
    """Labels, first sentences, geometries, and links to the wiki and to DBpedia."""
    linked = t"SELECT value FROM valued WHERE kind = 'entity' AND property <> {CATEGORY_OF}"
    titles = t"SELECT title FROM pages UNION SELECT entity FROM chosen UNION {linked}"
    aliases = t"SELECT target, title FROM redirects"
    if contents.inferred:
        titles += (
            t" UNION SELECT place FROM places UNION SELECT unnest([place, larger]) FROM containment"
        )
        aliases += t" UNION ALL SELECT place, name FROM spellings"
    pages = t"""(
        SELECT coalesce(entity, title) AS subject, title, sentence FROM pages
        LEFT JOIN (SELECT DISTINCT page, entity FROM facts WHERE entity = {NAMESAKE}) ON page = title
    )"""
    points = t"""FROM (SELECT entity, min(value) AS point FROM chosen WHERE kind = 'coordinate' AND NOT {IN_ROW}
        AND property IN ('coordinates', 'location', 'kgp:coordinates', 'kgp:location') GROUP BY ALL)"""
    parts = [
        t"""SELECT 'entity', title, 'rdfs:label', 'text', string_split(title, {PART})[-1]
            FROM ({titles}) WHERE wanted(title)""",
        t"SELECT 'entity', target, 'skos:altLabel', 'text', title FROM ({aliases}) WHERE wanted(target)",
        t"SELECT 'entity', subject, 'rdfs:comment', 'text', nullif(sentence, '') FROM {pages} WHERE wanted(subject)",
        t"""SELECT 'entity', entity, 'kgb:describedWith', 'entity', subject
            FROM chosen JOIN {pages} ON title = page WHERE contains(entity, {PART}) AND entity <> subject""",
        t"SELECT 'entity', entity, 'geo:hasGeometry', 'point', entity {points}",
        t"SELECT 'point', entity, 'geo:asWKT', 'coordinate', point {points}",
        t"SELECT 'entity', entity, 'wgs:lat', 'number', split_part(point, ' ', 1) {points}",
        t"SELECT 'entity', entity, 'wgs:long', 'number', split_part(point, ' ', 2) {points}",
    ]
    # A title that was made of a text, such as "Fernby, Ohio", may not be one on the wiki.
    targets = t"""SELECT value FROM allowed
        WHERE kind = 'entity' AND value IN ({linked}) AND NOT contains(value, {PART})
            AND (link IS NULL AND origin <> 'prose' OR value IN (SELECT target FROM redirects))
        UNION SELECT place FROM places
        WHERE level IN {[CONTINENT, COUNTRY]} AND place IN ({titles}) AND NOT ends_with(place, ')')"""
    on_wiki = t"""FROM (
        SELECT subject, title FROM {pages}
        UNION ALL SELECT value, value FROM ({targets}) WHERE value NOT IN (SELECT title FROM pages)
    ) WHERE wanted(subject)"""
    if folder.manifest.site.url:
        parts.append(t"SELECT 'entity', subject, 'foaf:isPrimaryTopicOf', 'page', title {on_wiki}")
    if folder.manifest.site.identity == "en.wikipedia.org":
        parts.append(t"SELECT 'entity', subject, 'owl:sameAs', 'dbpedia', title {on_wiki}")
    return parts
