"""The base ontology, which lends its decisions to classes that a small dump cannot learn."""

from collections.abc import Iterable
from functools import cache

import msgspec

from kgbuild.kog.drafts import Draft
from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.properties import is_object_property
from kgbuild.kog.property_model import Property
from kgbuild.kog.taxonomy import link
from kgbuild.kog.template_classes import Placement
from kgbuild.kog.top import are_disjoint
from kgbuild.resources import bundled

ENOUGH_INSTANCES = 20
_FEW = 3


@cache
def base_ontology() -> Ontology:
    return msgspec.json.decode((bundled("ontology") / "base.json").read_bytes(), type=Ontology)


def lent_placement(draft: Draft, base: Ontology, classes: dict[str, Class]) -> Placement | None:
    """The base's class for a template that this wiki has too few instances of. It is added to `classes`."""
    if draft.subjects >= ENOUGH_INSTANCES:
        return None
    for name in (use.name for use in draft.uses):
        if known := base.template_classes.get(name):
            if (
                draft.kind
                and known.kind
                and are_disjoint(draft.kind, known.kind)
                and draft.subjects >= _FEW
            ):
                return None  # this wiki uses the name for something else
            draft.evidence.append(
                "it has few instances here, so it is placed as on English Wikipedia"
            )
            return Placement(_borrow(known, base, classes), name in known.templates)
    return None


def _borrow(known: Class, base: Ontology, classes: dict[str, Class]) -> Class:
    added = classes.setdefault(
        known.id,
        msgspec.structs.replace(
            known, templates=[], attributes=[], parents=[], evidence=[], aliases=list(known.aliases)
        ),
    )
    for parent in known.parents if added.kind == known.kind else ():
        link(classes, added, _borrow(base.classes[parent], base, classes))
    return added


def with_base_properties(ontology: Ontology, wanted: Iterable[str]) -> Ontology:
    """A copy with these properties of the base ontology too, for facts that no infobox here has."""
    base, properties = base_ontology().properties, dict(ontology.properties)

    def borrow_property(name: str) -> None:
        if name not in properties and (known := base.get(name)):
            added = Property(name, known.name, known.type, known.unit, aliases=list(known.aliases))
            properties[name] = added
            for parent in known.parents:
                borrow_property(parent)
                if is_object_property(properties[parent]) == is_object_property(known):
                    added.parents.append(parent)

    for name in wanted:
        borrow_property(name)
    return msgspec.structs.replace(ontology, properties=dict(sorted(properties.items())))
