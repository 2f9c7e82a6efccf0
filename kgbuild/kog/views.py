"""The ontology for readers: as JSON, as a tree, and one class with its evidence."""

import difflib
import re
from collections.abc import Iterator
from typing import Any

from kgbuild.errors import KgbuildError
from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.property_model import Attribute
from kgbuild.kog.top import top_classes
from kgbuild.lexicon import wordnet

_EDGE = "is a kind of "


def find_class(ontology: Ontology, name: str) -> Class:
    """By id, name, alias or template, in any case."""
    wanted = name.removeprefix("kgo:").removeprefix("Template:").replace("_", " ").lower()
    classes = sorted(ontology.classes.values(), key=lambda c: (not c.templates, -c.instances))
    for names in (
        lambda c: [c.id.replace("_", " ")],
        lambda c: [c.name],
        lambda c: c.templates + c.aliases,
        lambda c: ontology.rare_templates_of.get(c.id, []),
    ):
        if found := next((c for c in classes if wanted in map(str.lower, names(c))), None):
            return found
    close = difflib.get_close_matches(wanted, [known.name for known in classes])
    hint = f" Did you mean: {', '.join(close)}?" if close else " `kgbuild ontology` lists them."
    raise KgbuildError(f"The ontology has no class called {name!r}.{hint}")


def type_of(attribute: Attribute, ontology: Ontology) -> str:
    if attribute.range in ontology.classes:
        return ontology.classes[attribute.range].name
    return f"{attribute.type} ({attribute.unit})" if attribute.unit else attribute.type


def as_json(ontology: Ontology, namespace: str) -> dict[str, Any]:
    def attribute(used: Attribute, owner: Class) -> dict[str, Any]:
        return {
            "name": used.name, "property": namespace + used.property, "keys": used.keys,
            "aliases": used.aliases, "type": used.type, "unit": used.unit, "uses": used.uses,
            "range": used.range and namespace + used.range,
            "maps_to": [namespace + p for p in sorted(ontology.superproperties(used.property, owner))],
        }  # fmt: skip

    classes = [
        {
            "name": known.name, "iri": namespace + known.id, "templates": known.templates,
            "rare_templates": ontology.rare_templates_of.get(known.id, []),
            "instances": known.instances, "wordnet": ontology.nearest_synset(known.id),
            "definition": known.definition,
            "kind": known.kind and namespace + known.kind, "schema": known.schema, "aliases": known.aliases,
            "parents": [namespace + parent for parent in known.parents],
            "attributes": [attribute(a, known) for a in known.attributes],
        }
        for known in ontology.classes.values()
    ]  # fmt: skip
    properties = [
        {
            "name": known.name, "iri": namespace + known.id, "type": known.type, "unit": known.unit,
            "domain": [namespace + kind for kind in known.subject_kinds],
            "range": [namespace + kind for kind in known.value_kinds],
            "parents": [namespace + parent for parent in known.parents], "aliases": known.aliases,
            "splits": [namespace + split for split in known.splits.values()], "schema": known.schema,
        }
        for known in ontology.properties.values()
    ]  # fmt: skip
    return {"classes": classes, "properties": properties}


def tree_lines(
    ontology: Ontology, parent: str | None = None, indent: str = "", seen: set[str] | None = None
) -> Iterator[str]:
    """A class with two parents is opened under the first."""
    seen = set() if seen is None else seen
    children = [known for known in ontology.children.get(parent, ()) if known.instances]
    for known in children:
        branch, below = (
            ("", "")
            if parent is None
            else ("└─ ", "   ")
            if known is children[-1]
            else ("├─ ", "│  ")
        )
        templates = (
            f"  [{', '.join(known.templates[:3])}{', …' * (len(known.templates) > 3)}]"
            if known.templates
            else ""
        )
        yield f"{indent}{branch}{known.name} ({known.instances:,}){templates}"
        if known.id not in seen:
            seen.add(known.id)
            yield from tree_lines(ontology, known.id, indent + below, seen)


def reasons(ontology: Ontology, owner: Class) -> list[str]:
    """Why a class has its parents. The evidence also speaks of edges that nearer ones replaced."""
    lines = []
    for parent in (ontology.classes[name] for name in owner.parents):
        start = re.compile(rf"{_EDGE}{re.escape(parent.name)}(?: \([\d.]+\))?: ")
        whys = [line[found.end() :] for line in owner.evidence if (found := start.match(line))]
        if why := "; ".join(dict.fromkeys(whys)) or _unstated_reason(owner, parent):
            lines.append(f"A kind of {parent.name}: {why}.")
    others = dict.fromkeys(line for line in owner.evidence if not line.startswith(_EDGE))
    return lines + [f"{line[0].upper()}{line[1:]}." for line in others]


def _unstated_reason(owner: Class, parent: Class) -> str | None:
    if parent.id == owner.kind:
        return "that is what its instances are"
    if owner.wordnet and parent.wordnet in wordnet.lineage(owner.wordnet):
        return "WordNet says so"
    return "it is so in every graph" if owner.id in top_classes() else None


def explanation(ontology: Ontology, owner: Class) -> Iterator[str]:
    yield f"{owner.name} (kgo:{owner.id}), {owner.instances:,} instances"
    if owner.templates:
        yield f"Templates: {', '.join(owner.templates)}"
    if owner.aliases:
        yield f"Aliases: {', '.join(owner.aliases)}"
    if owner.definition:
        yield f"Definition: {owner.definition}"
    if owner.wordnet:
        yield f"WordNet: {owner.wordnet}"
    yield from (f"Parent: {ontology.classes[name].name}" for name in owner.parents)
    yield from (f"Evidence: {line}" for line in reasons(ontology, owner))
    for used in owner.attributes:
        yield f"  {used.name}: {type_of(used, ontology)}, on {used.uses:,}; keys {', '.join(used.keys[:6])}"
        yield from (f"    {line}" for line in used.evidence)
