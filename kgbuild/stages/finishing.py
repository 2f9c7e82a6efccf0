"""The ontology that a graph stores: the induced one, with what the facts add to it."""

from msgspec.structs import replace

from kgbuild.graph.closure import ON_PROPERTY, superclasses, superproperties
from kgbuild.graph.database import Database
from kgbuild.graph.implied import mapped_classes, stated_kinds
from kgbuild.graph.schema import Facts, Places
from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.properties import add_names
from kgbuild.kog.property_model import Property
from kgbuild.kog.schema_org import schema_term
from kgbuild.lexicon.words import split_words
from kgbuild.stages.checking import Checked

_PHRASES_AS_ALIASES = 3
# As graph/terms.py decides it.
IS_DOUBLE = t"length(value) > 19 OR length(split_part(value, '.', 1)) > 18"


class RelationPhrases(dict[str, list[str]]):
    """By property, the words that sentences state it with, the most reliable first."""


def finish_ontology(
    checked: Checked, facts: Facts, places: Places, phrases: RelationPhrases | None, db: Database
) -> Ontology:
    ontology = replace(
        checked.ontology,
        classes={name: replace(c, instances=0) for name, c in checked.ontology.classes.items()},
    )
    # An extractor may bring classes of its own.
    for name in db.column(t"SELECT DISTINCT value FROM {facts} WHERE kind = 'class' ORDER BY 1"):
        ontology.classes.setdefault(name, Class(name, " ".join(split_words(name))))
    for name, wordings in (phrases or {}).items():
        if known := ontology.properties.get(name):
            add_names(known.aliases, wordings[:_PHRASES_AS_ALIASES], known.name)
    # Instances are the things that some page gives a class, with any class that the map adds.
    accepted = t"(FROM {facts} WHERE flag IS NULL)"
    for name, count in db.rows(t"""
        WITH stated AS ({stated_kinds(ontology, accepted)})
        SELECT above, count(DISTINCT entity) FROM (
            SELECT entity, value FROM {accepted} WHERE kind = 'class' UNION ALL
            FROM ({mapped_classes(ontology, t"stated", t"{places}")}) SEMI JOIN stated USING (entity)
        ) JOIN {superclasses(db, ontology)} ON narrower = value GROUP BY ALL
    """):
        if name in ontology.classes:
            ontology.classes[name].instances = count
    _describe_values(ontology, facts, db)
    return ontology


def _describe_values(ontology: Ontology, facts: Facts, db: Database) -> None:
    rows = db.rows(t"""
        SELECT above, list_sort(list(DISTINCT coalesce(unit, '')) FILTER (is_number)),
            bool_or(record NOTNULL), bool_or(is_number AND ({IS_DOUBLE}))
        FROM (SELECT *, kind IN ('number', 'quantity', 'money') AS is_number FROM {facts} WHERE flag IS NULL)
        JOIN {superproperties(db, ontology, facts)} ON {ON_PROPERTY} GROUP BY ALL
    """)
    found = {name: rest for name, *rest in rows}
    for name, known in ontology.properties.items():
        units, known.on_records, known.has_doubles = found.get(name, ([], False, False))
        units = units or []
        known.units = [u for u in units if u] if len(units) > 1 or _has_units(known) else []
        known.schema = schema_term(known)


def _has_units(known: Property) -> bool:
    """Queries that asked for `length_in_m` when a length could be in seconds still work."""
    return known.type == "money" or any(other.startswith("quantity") for other in known.splits)
