"""The classes of things that no page describes: by the map, or by the ranges of the links to them."""

from string.templatelib import Template

from msgspec import Struct

from kgbuild.fact import CATEGORY_OF
from kgbuild.graph.rows import Table
from kgbuild.graph.sql import pairs
from kgbuild.kog import top
from kgbuild.kog.domains import fitting_kinds
from kgbuild.kog.model import Ontology

_MIN_TYPED_VALUES = 8
_MIN_RANGE_SHARE = 0.95  # of a property's typed values in one class's infoboxes
_MIN_DECLARED_SHARE = 0.75  # is enough where the ontology gives the property that range
_MIN_VOTING_SHARE = 0.3  # of the links to a thing, lest a few stray ones give it its kind
_SEVERAL = r"(?: and | & | / |\((?:band|group|duo)\)$)"


class ImpliedRow(Struct):
    entity: str
    class_id: str


class ImpliedClasses(Table[ImpliedRow]):
    """At most one class for an entity, and none that is disjoint with a stated one."""


def stated_kinds(ontology: Ontology, facts: Template) -> Template:
    """A query for each `entity` that has a class, with each `class_kind` of it, or null."""
    kinds = {name: known.kind for name, known in ontology.classes.items() if known.kind}
    return t"""
        SELECT DISTINCT entity, class_kind FROM {facts}
        LEFT JOIN {pairs(kinds)} kinds(id, class_kind) ON id = value WHERE kind = 'class'
    """


def mapped_classes(ontology: Ontology, stated: Template, places: Template) -> Template:
    """A query for the `ImpliedClasses` that the map gives. `stated` has the `stated_kinds`."""
    return t"""
        SELECT place AS entity, min(if(level IN {_class_ids(ontology)}, level, {top.PLACE})) AS class_id
        FROM {places} WHERE level NOTNULL
            AND place NOT IN (SELECT entity FROM {stated} WHERE class_kind NOT IN {fitting_kinds([top.PLACE])})
        GROUP BY ALL
    """


def _class_ids(ontology: Ontology) -> Template:
    return t"(SELECT unnest({list(ontology.classes)}::VARCHAR[]))"


def implied_classes(ontology: Ontology, facts: Template, places: Template) -> Template:
    """A query for `ImpliedClasses`.

    A link's range is the kind of nearly all the typed values that its property has in infoboxes of
    that class or, where those are too few, the one kind that the ontology gives the property.
    """
    ranges = {name: p.value_kinds for name, p in ontology.properties.items() if p.value_kinds}
    sole = {name: kinds[0] for name, kinds in ranges.items() if len(kinds) == 1}
    fitting = {name: " ".join(fitting_kinds(kinds)) for name, kinds in ranges.items()}
    return t"""
        WITH stated AS ({stated_kinds(ontology, facts)}),
        mapped AS ({mapped_classes(ontology, t"stated", places)}), typed AS (
            FROM stated WHERE class_kind NOTNULL UNION SELECT entity, {top.PLACE} FROM mapped
        ), links AS (
            SELECT property, coalesce(owner, '') AS owner, value AS entity,
                count(*) FILTER (origin <> 'prose') AS uses
            FROM {facts} WHERE kind = 'entity' AND property <> {CATEGORY_OF} GROUP BY ALL
        ), counts AS (
            SELECT property, owner, class_kind, count(DISTINCT entity) AS n
            FROM links JOIN typed USING (entity) WHERE uses > 0 GROUP BY property, owner, CUBE (class_kind)
        ), shares AS (
            SELECT property, owner, class_kind, n, max(n) OVER (PARTITION BY property, owner) AS total, declared
            FROM counts LEFT JOIN {pairs(sole)} sole(property, declared) USING (property)
        ), learned AS (
            SELECT property, owner, arg_max(class_kind, (n, class_kind)) FILTER (class_kind NOTNULL
                AND n >= total * if(class_kind = declared, {_MIN_DECLARED_SHARE}, {_MIN_RANGE_SHARE})) AS usual
            FROM shares WHERE total >= {_MIN_TYPED_VALUES} GROUP BY ALL
        ), votes AS (
            SELECT entity, uses, string_split(fitting, ' ') AS allowed,
                CASE WHEN uses > 0 THEN if(learned.property NOTNULL, usual, declared) END AS vote
            FROM links LEFT JOIN learned USING (property, owner)
            LEFT JOIN {pairs(sole)} sole(property, declared) USING (property)
            LEFT JOIN {pairs(fitting)} fits(property, fitting) USING (property)
            WHERE entity NOT IN (SELECT entity FROM {facts}) AND entity NOT IN (SELECT entity FROM mapped)
        ), voted AS (
            SELECT entity, min(vote) AS class_id FROM votes GROUP BY ALL
            HAVING count(DISTINCT vote) = 1 AND sum(uses) FILTER (vote NOTNULL) >= {_MIN_VOTING_SHARE} * sum(uses)
        )
        FROM (
            FROM mapped UNION ALL FROM voted
            WHERE NOT (class_id = {top.PERSON} AND regexp_matches(entity, {_SEVERAL})) AND entity NOT IN (
                SELECT entity FROM voted JOIN votes USING (entity) WHERE NOT list_contains(allowed, class_id))
        ) WHERE class_id IN {_class_ids(ontology)}
    """
