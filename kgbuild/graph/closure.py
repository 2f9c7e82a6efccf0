"""The ontology's hierarchies as tables, and what the facts add to the ontology in turn."""

from kgbuild.graph.database import Database
from kgbuild.graph.rows import columns
from kgbuild.kog.model import Ontology, unit_property_id


def make_closure(db: Database, ontology: Ontology) -> None:
    """Make `superclasses` and `superproperties`, for the classes and properties in `facts`."""
    above = ((each, other) for each in ontology.classes for other in ontology.lineage(each))
    db.create("superclasses", columns("class, above"), above)
    used = db.rows("SELECT DISTINCT class, property FROM facts WHERE property LIKE 'kgo:%'")
    rows = (
        (owner or "", name, f"kgo:{other}")
        for owner, name in used
        for other in {name[4:], *ontology.superproperties(name[4:], ontology.classes.get(owner))}
    )
    db.create("superproperties", columns("class, property, above"), rows)


def make_unit_properties(db: Database, ontology: Ontology) -> None:
    rows = (
        (f"kgo:{each.id}", unit, f"kgo:{unit_property_id(each.id, unit)}")
        for each in ontology.properties.values()
        for unit in each.units
    )
    db.create("unit_properties", columns("property, unit, specific"), rows)


def add_usage(db: Database, ontology: Ontology) -> None:
    """Count each class's instances, and find the properties whose numbers need their unit named."""
    counts = dict(db.rows("""
        SELECT above, count(DISTINCT entity) FROM facts JOIN superclasses s ON s.class = value
        WHERE kind = 'class' GROUP BY ALL
    """))  # fmt: skip
    for each in ontology.classes.values():
        each.instances = counts.get(each.id, 0)
    for name, units in db.rows("""
        SELECT above, list_sort(list(DISTINCT unit) FILTER (unit IS NOT NULL))
        FROM facts f JOIN superproperties s ON s.class = coalesce(f.class, '') AND s.property = f.property
        WHERE kind IN ('number', 'quantity', 'money') GROUP BY ALL
        HAVING count(DISTINCT coalesce(unit, '')) > 1 OR bool_or(kind = 'money')
    """):
        ontology.properties[name[4:]].units = units
