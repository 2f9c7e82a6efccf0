"""Attributes as properties: one for each name and type of value, whichever classes use it."""

from collections import Counter, defaultdict

from kgbuild.kog.attribute_names import NAME_KINDS, core, core_parents, signature
from kgbuild.kog.meanings import Meanings, core_type, family, is_identifier, name_type, settled_type
from kgbuild.kog.model import Class, Ontology, property_id
from kgbuild.kog.property_model import Attribute, Property
from kgbuild.kog.schemata import IMAGE, Slot

_VALUES_PER_SUBJECT = 1.2  # above this, an attribute is a list


class PropertyTable:
    def __init__(self, slots: list[Slot], base: Ontology) -> None:
        """An attribute is spelled as in the core or base ontology, or else as most pages do."""
        self.properties: dict[str, Property] = {}
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        self._meanings = Meanings(((slot.name, slot.types) for slot in slots), base)
        self._pinned = {signature(slot.name): slot.type for slot in slots if slot.is_pinned}
        self._splits: set[tuple[str, str]] = set()
        self._filled = {signature(slot.name) for slot in slots}
        self._chosen: set[str] = set()
        spellings = Counter[str]()
        for slot in slots:
            spellings[slot.name] += slot.subjects
        ranked = sorted(spellings, key=lambda name: (spellings[name], name))
        known = [lent.name for lent in base.properties.values()] + list(core().attributes)
        self._names = {signature(name): name for name in ranked + known}
        self._types[self.get(IMAGE).id]["url"] = 1

    def get(self, name: str) -> Property:
        name = self._names.setdefault(signature(name), name)
        identifier = property_id(name)
        if identifier not in self.properties:
            added = self.properties[identifier] = Property(identifier, name, "text", strict=True)
            if known := core().attributes.get(name):
                added.aliases = [alias.partition("@")[0] for alias in known.same] + known.aliases
                self._splits.update((name, self.get(other).id) for other in known.splits.values())
        return self.properties[identifier]

    def chosen(self, name: str) -> Property:
        """A user's name. Unless keys fill it, its spelling and type are not the base ontology's."""
        if signature(name) not in self._filled and not core_type(name):
            self._names[signature(name)] = name
            self._chosen.add(name)
        return self.get(name)

    def attribute(self, slot: Slot, owner: Class) -> Attribute:
        name = self._names[signature(slot.name)]
        is_chosen = slot.is_pinned and not core_type(name)
        used = self.get(name if is_chosen else self._meanings.name_for(name, slot.name, slot.types))
        if used.name != name:
            self._splits.add((name, used.id))
            if (
                (listed := core().attributes.get(name))
                and listed.splits
                and any(map(listed.takes, slot.types))
            ):
                self.get(name)  # for the names among a class's counts of children
            slot.evidence.append(f"split from {name}, which has another type of value")
        used.uses += slot.subjects
        self._types[used.id].update(slot.types)
        add_names(used.aliases, [slot.name], used.name)
        attribute = Attribute(
            used.name, used.id, slot.kind, range=slot.range_kind(),
            multiple=slot.value_count > _VALUES_PER_SUBJECT * slot.subjects, uses=slot.subjects,
            keys=slot.keys, key_names=slot.key_names, evidence=slot.evidence,
        )  # fmt: skip
        for parent in core_parents(used.name, slot.kind, owner.kind):
            self.map(attribute, self.get(parent).id, "it is a narrower sort of that")
        return attribute

    def map(self, attribute: Attribute, parent: str, why: str) -> None:
        if parent != attribute.property and parent not in attribute.maps_to:
            attribute.maps_to.append(parent)
            attribute.evidence.append(f"{self._mapping_to(parent)}{why}")

    def _mapping_to(self, parent: str) -> str:
        return f"maps to {self.properties[parent].name}: "

    def finish(self, classes: list[Class]) -> None:
        """Give each property its type, and the parents on which its classes agree."""
        attributes = defaultdict(list)
        for attribute in (attribute for owner in classes for attribute in owner.attributes):
            attributes[attribute.property].append(attribute)
        self._settle_types(attributes)
        for name, split in sorted(self._splits):
            if whole := self.properties.get(property_id(name)):
                whole.splits[family(self.properties[split].value_type)] = split
        for identifier, used in attributes.items():
            known = self.properties[identifier]
            for attribute in used:
                self._conform(attribute, known)
            for parent in used[0].maps_to:
                if all(parent in attribute.maps_to for attribute in used):
                    self._add_parent(known, self.properties[parent])

    def _settle_types(self, attributes: dict[str, list[Attribute]]) -> None:
        # A property that no key fills has the values of those that map to it.
        for identifier, used in attributes.items():
            for parent in {parent for a in used for parent in a.maps_to} - attributes.keys():
                self._types[parent].update(self._types[identifier])
        for known in self.properties.values():
            known.type, _, unit = self._type_of(known).partition(" ")
            known.unit = unit or None

    def _type_of(self, known: Property) -> str:
        types = self._types[known.id]
        if fixed := core_type(known.name) or self._pinned.get(signature(known.name)):
            return fixed
        usual = None if known.name in self._chosen else self._meanings.type_of(known.name)
        held = usual or (settled_type(types) if types else "text")
        if held not in NAME_KINDS or is_identifier(known.name):
            return held
        linked = name_type(types)
        return held if linked == "text" else linked

    def _conform(self, attribute: Attribute, known: Property) -> None:
        """An attribute has its property's type, and maps only where its values would fit."""
        if not (is_object_property(known) and attribute.type in ("entity", "place")):
            attribute.type, attribute.unit = known.type, known.unit
        add_names(attribute.aliases, [*known.aliases, *attribute.key_names], attribute.name)
        for parent in list(attribute.maps_to):
            if family(self.properties[parent].value_type) != family(known.value_type):
                attribute.maps_to.remove(parent)
                start = self._mapping_to(parent)
                attribute.evidence = [e for e in attribute.evidence if not e.startswith(start)]

    def _add_parent(self, child: Property, parent: Property) -> None:
        """OWL allows no edge between an object and a data property; and none may close a cycle."""
        reachable = Ontology(properties=self.properties).superproperties(parent.id)
        if is_object_property(child) == is_object_property(parent) and child.id not in reachable:
            child.parents.append(parent.id)


def is_object_property(known: Property) -> bool:
    return known.type in ("entity", "place")


def is_strict(ontology: Ontology) -> bool:
    """Whether facts are held to it. One of format 1 has properties with several meanings."""
    return any(known.strict for known in ontology.properties.values())


def add_names(names: list[str], more: list[str], own: str) -> None:
    names[:] = [name for name in dict.fromkeys([*names, *more]) if name != own]
