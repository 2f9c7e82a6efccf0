"""The attributes by which a class can be browsed."""

from collections import Counter, defaultdict
from typing import Literal

from msgspec import Struct

from kgbuild.kog.model import Class, Ontology, Property
from kgbuild.query.matching import in_unit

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
    """The property's. Its aliases and subproperties are merged into it in the store."""
    name: str
    kind: FacetKind
    predicate: str
    """The property that holds its values in `unit` alone."""
    unit: str | None = None


def facet_of(each: Property, unit: str | None = None) -> Facet:
    if unit not in each.units:
        default = "USD" if each.type == "money" and "USD" in each.units else each.unit
        unit = default or (each.units[0] if each.type == "money" and each.units else None)
    kind = _KINDS.get(each.type, "values")
    predicate = in_unit(each, unit) if kind == "number" else each.id
    return Facet(each.id, each.name, kind, predicate, unit)


def facets_of(ontology: Ontology, owner: Class | None) -> dict[str, Facet]:
    """By property, the likeliest first.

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

    def weight(each: Property) -> float:
        if each.type != "text":
            return weights[each.id]
        is_identifier = each.name.rpartition(" ")[2] in _IDENTIFIERS
        return weights[each.id] * (_IDENTIFIER_WEIGHT if is_identifier else _TEXT_WEIGHT)

    properties = [each for name in weights if (each := ontology.properties[name]).type in _KINDS]
    properties.sort(key=lambda each: (-weight(each), each.id))
    return {each.id: facet_of(each, units[each.id].most_common(1)[0][0]) for each in properties}
