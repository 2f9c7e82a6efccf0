"""Each template class's attributes, and the properties that they share."""

from typing import NamedTuple

from kgbuild.kog.attribute_mapping import AttributeMapper, title_slots
from kgbuild.kog.attribute_names import signature
from kgbuild.kog.attribute_overrides import AttributeCorrections
from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.properties import PropertyTable
from kgbuild.kog.property_model import Property
from kgbuild.kog.readability import is_readable
from kgbuild.kog.schemata import USUAL_SHARE, Slot, is_frequent, make_slots
from kgbuild.kog.survey import Survey, TemplateUse

_ESTABLISHED_SUBJECTS = 3


class Templates(NamedTuple):
    """The templates of one class."""

    uses: list[TemplateUse]
    subjects: int
    words: frozenset[str]
    """Those that name the class, which its keys may repeat: `ship` in `ship beam`."""


def induce_attributes(
    ontology: Ontology, templates: dict[str, Templates], survey: Survey, base: Ontology,
    corrections: AttributeCorrections,
) -> dict[str, Property]:  # fmt: skip
    """Fills in the attributes of the classes whose ids `templates` has, and gives the properties."""
    sizes = {identifier: own.subjects for identifier, own in templates.items()}
    slots: dict[str, list[Slot]] = {}
    for identifier, own in templates.items():
        owner = ontology.classes[identifier]
        found = make_slots(own.uses, own.words, owner.kind, survey.history)
        slots[identifier] = corrections.correct_slots(owner, found)
    slots = _pruned(slots, sizes, base, survey.language.has_wordnet)

    table = PropertyTable([slot for found in slots.values() for slot in found], base)
    attributes = {}
    for identifier, found in slots.items():
        owner = ontology.classes[identifier]
        attributes.update({slot: table.attribute(slot, owner) for slot in found})
        owner.attributes += [attributes[slot] for slot in found]
        for slot in title_slots(found, sizes[identifier], templates[identifier].words):
            table.map(
                attributes[slot], table.get("name").id, "its values are mostly the page's title"
            )
    mapper = AttributeMapper(survey.history)
    for identifier, found in slots.items():
        owner = ontology.classes[identifier]
        for above in sorted(ontology.lineage(identifier) & slots.keys() - {identifier}):
            pairs = [(a, b) for a in owner.templates for b in ontology.classes[above].templates]
            least = min(_ESTABLISHED_SUBJECTS, USUAL_SHARE * sizes[above])
            targets = [slot for slot in slots[above] if slot.subjects >= least]
            for slot, other, why in mapper.map(found, targets, pairs):
                table.map(attributes[slot], attributes[other].property, why)
        _borrow_mappings(owner, base, table)
        corrections.correct_attributes(owner, table)
    table.finish(list(ontology.classes.values()))
    return dict(sorted(table.properties.items()))


def _pruned(
    slots: dict[str, list[Slot]], sizes: dict[str, int], base: Ontology, is_english: bool
) -> dict[str, list[Slot]]:
    """An attribute that is rare here but a property elsewhere still belongs to that property."""
    common = {
        signature(s.name) for i, found in slots.items() for s in found if is_frequent(s, sizes[i])
    }
    common.update(signature(known.name) for known in base.properties.values())

    def is_kept(slot: Slot) -> bool:
        is_clear = slot.is_pinned or not is_english or is_readable(slot.name, key=slot.keys[0])
        return signature(slot.name) in common and is_clear

    return {identifier: list(filter(is_kept, found)) for identifier, found in slots.items()}


def _borrow_mappings(owner: Class, base: Ontology, table: PropertyTable) -> None:
    known = base.classes.get(owner.id)
    if known and not set(known.templates).isdisjoint(owner.templates):
        lent = {attribute.property: attribute.maps_to for attribute in known.attributes}
        for attribute in owner.attributes:
            for parent in lent.get(attribute.property, ()):
                table.map(
                    attribute, table.get(base.properties[parent].name).id, "as on English Wikipedia"
                )
