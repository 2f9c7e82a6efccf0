"""The base ontology, which lends its decisions to classes that a small dump cannot learn."""

from functools import cache

import msgspec

from kgbuild.kog.drafts import Draft
from kgbuild.kog.model import Class, Ontology, Property
from kgbuild.kog.properties import is_object_property
from kgbuild.kog.taxonomy import Taxonomy
from kgbuild.resources import bundled

ENOUGH_INSTANCES = 20


@cache
def base_ontology() -> Ontology:
    return msgspec.json.decode((bundled("ontology") / "base.json").read_bytes(), type=Ontology)


def lender(draft: Draft, base: Ontology) -> Class | None:
    """The base class of the draft's templates, if the base knew it from more instances."""
    found = (base.template_classes.get(use.name) for use in draft.uses)
    known = next(filter(None, found), None)
    is_wiser = known and draft.subjects < min(ENOUGH_INSTANCES, known.instances + 1)
    return known if is_wiser else None


def borrow(known: Class, base: Ontology, taxonomy: Taxonomy) -> Class:
    """A base class and its ancestors, added to the taxonomy."""
    if known.wordnet and base.synset_classes.get(known.wordnet) == known.id:
        added = taxonomy.synset(known.wordnet)
    else:
        added = taxonomy.named(known.name, known.wordnet)
    taxonomy.add_aliases(added, known.aliases)
    added.mapping_type = added.mapping_type or known.mapping_type
    added.mapping_confidence = added.mapping_confidence or known.mapping_confidence
    for parent in known.parents:
        taxonomy.link(added, borrow(base.classes[parent], base, taxonomy))
    return added


def borrow_property(identifier: str, base: Ontology, ontology: Ontology) -> None:
    """Add a base property that no infobox here has, for the facts that prose will give."""
    if identifier not in ontology.properties and (known := base.properties.get(identifier)):
        ontology.properties[identifier] = Property(
            identifier, known.name, known.type, known.unit, aliases=list(known.aliases)
        )
        for parent in known.parents:
            borrow_property(parent, base, ontology)
            if is_object_property(ontology.properties[parent]) == is_object_property(known):
                ontology.properties[identifier].parents.append(parent)
