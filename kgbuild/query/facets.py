"""The attributes by which a class can be browsed."""

from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct

from kgbuild.kog.model import Class, Ontology, in_unit
from kgbuild.kog.property_model import Property

FacetKind = Literal["values", "date", "number"]
_KINDS: dict[str, FacetKind] = {
    "entity": "values", "place": "values", "text": "values", "date": "date",
    "number": "number", "quantity": "number", "money": "number",
}  # fmt: skip
# Free text and identifiers seldom repeat, so they seldom divide a class.
_TEXT_WEIGHT = 0.5
_IDENTIFIER_WEIGHT = 0.01
_IDENTIFIERS = frozenset(["name", "names", "id", "code", "title", "number", "isbn"])


class Facet(Struct, frozen=True):
    id: str
    """The property's id. Its aliases and subproperties are merged into it in the store."""
    name: str
    kind: FacetKind
    predicate: str
    """The property that holds its values in `unit` alone."""
    unit: str | None = None
    is_place: bool = False
    """Whether a value also stands for the places inside it."""


def facet_of(prop: Property, unit: str | None = None) -> Facet:
    if unit not in prop.units:
        default = "USD" if prop.type == "money" and "USD" in prop.units else prop.unit
        unit = default or (prop.units[0] if prop.type == "money" and prop.units else None)
    kind = _KINDS.get(prop.type, "values")
    predicate = in_unit(prop, unit) if kind == "number" else prop.id
    return Facet(prop.id, prop.name, kind, predicate, unit, prop.type == "place")


def facets_of(ontology: Ontology, owner: Class | None) -> dict[str, Facet]:
    """The facets of a class by property id, the most used first.

    A class from WordNet has no attributes of its own, so those of the template classes above and
    below it count too, each by the share of its instances that are in the class.
    """
    weights: dict[str, float] = defaultdict(float)
    units: dict[str, Counter[str | None]] = defaultdict(Counter)
    for related in ontology.classes.values():
        if not related.attributes:
            continue
        if owner is None or owner.id in ontology.lineage(related.id):
            share = 1.0
        elif related.id in ontology.lineage(owner.id):
            share = owner.instances / max(related.instances, 1)
        else:
            continue
        for attribute in related.attributes:
            weights[attribute.property] += share * attribute.uses
            units[attribute.property][attribute.unit] += attribute.uses

    def weight(prop: Property) -> float:
        if prop.type != "text":
            return weights[prop.id]
        is_identifier = prop.name.rpartition(" ")[2] in _IDENTIFIERS
        return weights[prop.id] * (_IDENTIFIER_WEIGHT if is_identifier else _TEXT_WEIGHT)

    properties = [prop for name in weights if (prop := ontology.properties[name]).type in _KINDS]
    properties.sort(key=lambda prop: (-weight(prop), prop.id))
    return {prop.id: facet_of(prop, units[prop.id].most_common(1)[0][0]) for prop in properties}
