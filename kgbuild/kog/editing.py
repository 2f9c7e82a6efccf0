"""What the ontology does for a wiki's editors: new templates, and moving between them (3.1.1)."""

from collections.abc import Callable, Iterable

import mwparserfromhell

from kgbuild.errors import KgbuildError
from kgbuild.kog.model import Attribute, Class, Ontology
from kgbuild.kog.views import type_of
from kgbuild.wikitext.keys import read_key


def infobox_wikitext(template: str, fields: Iterable[tuple[str, str]]) -> str:
    rows = list(fields)
    width = max((len(key) for key, _ in rows), default=0)
    return "\n".join(
        [f"{{{{{template}", *(f"| {key:{width}} = {value}".rstrip() for key, value in rows), "}}"]
    )


def usual_attributes(owner: Class) -> list[Attribute]:
    most = max((attribute.uses for attribute in owner.attributes), default=0)
    return [attribute for attribute in owner.attributes if attribute.uses >= 0.15 * most]


def suggest_template(ontology: Ontology, name: str, parent: Class) -> str:
    """The usual attributes of the parent and its ancestors, the nearest first."""
    lineage = sorted(
        (ontology.classes[c] for c in ontology.lineage(parent.id)),
        key=lambda c: (-len(ontology.lineage(c.id)), c.id),
    )
    inherited = {a.property: a for owner in reversed(lineage) for a in usual_attributes(owner)}
    if not parent.attributes:  # a WordNet class has none, but its templates share some
        below = [
            c
            for c in ontology.classes.values()
            if c.templates and parent.id in ontology.lineage(c.id)
        ]
        usual = [attribute for each in below for attribute in usual_attributes(each)]
        used = [attribute.property for attribute in usual]
        inherited |= {a.property: a for a in usual if used.count(a.property) > len(below) / 2}
    if not inherited:
        raise KgbuildError(
            f"Neither {parent.name} nor a class related to it has attributes to inherit."
        )
    fields = (
        (a.name.replace(" ", "_"), f"<!-- {type_of(a, ontology)} -->") for a in inherited.values()
    )
    return infobox_wikitext(f"Infobox {name}", fields)


def migrate(
    ontology: Ontology, wikitext: str, target: Class, template_name: Callable[[str], str]
) -> str:
    """Rewrite the first infobox for another class. A field with no counterpart stays, in a comment."""
    if not target.templates:
        raise KgbuildError(f"The class {target.name} has no template to migrate to.")
    page = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    for call in page.filter_templates(recursive=False):
        if source := ontology.template_classes.get(template_name(call.name.strip_code().strip())):
            break
    else:
        raise KgbuildError("The text has no infobox of a class that this graph knows.")
    fields: dict[str, str] = {}
    left = []
    for parameter in call.params:
        key, value = parameter.name.strip(), parameter.value.strip()
        new_key = _counterpart(ontology, key, source, target)
        if value and new_key and new_key not in fields:
            fields[new_key] = value
        elif value:
            left.append(f"| {key} = {value}".replace("<!--", "").replace("-->", ""))
    text = infobox_wikitext(target.templates[0], fields.items())
    page.replace(
        call,
        "\n".join([text, f"<!-- No counterpart in {target.templates[0]}:", *left, "-->"])
        if left
        else text,
    )
    return str(page)


def _counterpart(ontology: Ontology, key: str, source: Class, target: Class) -> str | None:
    parsed = read_key(key)
    own = [
        attribute
        for attribute in source.attributes
        if key in attribute.keys or parsed.name in attribute.key_names
    ]
    if not own:
        return key if parsed.role != "fact" else None
    reach = ontology.superproperties(own[0].property, source)
    same = [a for a in target.attributes if a.property == own[0].property]
    broader = [a for a in target.attributes if a.property in reach]
    narrower = [a for a in target.attributes if own[0].property in a.maps_to]
    for attribute in same or broader or narrower[:1] * (len(narrower) == 1):
        # A key's number and unit are part of what its value means.
        fitting = (
            k
            for k in attribute.keys
            if (read_key(k).number, read_key(k).hint.unit) == (parsed.number, parsed.hint.unit)
        )
        if found := next(fitting, None):
            return found
    return None
