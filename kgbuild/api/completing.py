"""An infobox proposed from prose (2.1)."""

from decimal import Decimal
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.api.graph import Graph
from kgbuild.errors import KgbuildError
from kgbuild.fact import SUGGESTION, Fact
from kgbuild.graph.folder import MODELS
from kgbuild.kog.base import base_ontology
from kgbuild.kog.editing import infobox_wikitext
from kgbuild.kog.model import Class, Ontology
from kgbuild.matching.documents import plain_sentences
from kgbuild.values.model import Kind
from kgbuild.values.showing import show_value
from kgbuild.values.units import conversion
from kgbuild.wikitext.keys import read_key

_WIKITEXT_ESCAPES = str.maketrans({mark: f"&#{ord(mark)};" for mark in "{}[]|<>"})


class ProposedField(Struct):
    key: str
    wikitext: str
    confidence: float
    evidence: str
    is_suggestion: bool = False
    """Whether a value of it is too unsure for the graph."""


class Proposal(Struct):
    title: str
    template: str
    fields: list[ProposedField]
    """The new ones."""
    wikitext: str
    """Ready to paste. For a page that has the infobox, these are the fields to add to it."""


def complete_article(graph: Graph, title: str) -> Proposal:
    entity, ontology = graph.show(title), graph.folder.ontology
    namespace = graph.folder.vocabulary.ontology
    found = [
        Fact(
            entity.page, fact.property.removeprefix(namespace), cast(Kind, fact.kind), fact.value,
            fact.evidence, fact.unit, fact.confidence, flag=fact.flag,
        )
        for fact in entity.facts
        if fact.mention and fact.flag in (None, SUGGESTION)
    ]  # fmt: skip
    if not (graph.folder.data / MODELS).exists():
        raise KgbuildError(
            "This graph was built from infoboxes alone. Build it with Kylin to complete them."
        )
    # Its own infobox's class goes first, then the classifier's, then those of its categories.
    types = sorted(
        (f for f in entity.facts if f.kind == "class"),
        key=lambda f: (not f.template, f.extractor != "kylin"),
    )
    template = types[0].template if types else None
    classes = [fact.value for fact in types] or _holding_most(found, ontology)
    return _proposal(entity.page, classes, template, found, ontology)


def _holding_most(found: list[Fact], ontology: Ontology) -> list[str]:
    """The class that has most of these properties, for a page whose class was too unsure to state."""
    wanted = {fact.property for fact in found}
    held = {
        name: len(wanted & {attribute.property for attribute in known.attributes})
        for name, known in ontology.classes.items()
    }
    return sorted(filter(held.get, held), key=lambda name: (-held[name], name))[:1]


def complete_text(graph: Graph, title: str, text: str) -> Proposal:
    from kgbuild.kylin.library import FILE_NAME, SHIPPED
    from kgbuild.kylin.reader import stored_reader
    from kgbuild.matching.plain import plain_document
    from kgbuild.stages.settings import DEFAULT_PRECISION

    if not (sentences := plain_sentences(text)):
        raise KgbuildError("The text has no sentence to read.")
    models, document = graph.folder.data / MODELS, plain_document(title, sentences)
    reader = stored_reader(models if (models / FILE_NAME).exists() else SHIPPED)
    likely = reader.likely_classes(document)
    found = [finding.fact(title) for finding in reader.read(document, likely)]
    found = [
        replace(fact, flag=SUGGESTION if fact.confidence < DEFAULT_PRECISION else None)
        for fact in found
    ]
    return _proposal(
        title, sorted(likely, key=lambda name: -likely[name]), None, found, graph.folder.ontology
    )


def _proposal(
    title: str,
    classes: list[str],
    template: str | None,
    found: list[Fact],
    ontology: Ontology,
) -> Proposal:
    lineages = _with_templates(classes, ontology)
    if not lineages:
        raise KgbuildError(
            f"No infobox class fits {title!r}: its text and categories do not say what it is."
        )
    owner = lineages[0]
    keys: dict[str, str] = {}
    for attribute in (a for known in lineages if known.id == owner.id for a in known.attributes):
        if unnumbered := [key for key in attribute.keys if read_key(key).number is None]:
            unnumbered.sort(
                key=lambda key: read_key(key).hint.expect == "event"
            )  # `born` holds two
            keys.setdefault(attribute.property, unnumbered[0])
    fields: dict[str, ProposedField] = {}
    for fact in sorted(found, key=lambda fact: -fact.confidence):
        if key := keys.get(fact.property):
            written = _wikitext(fact, key)
            field = fields.setdefault(
                key, ProposedField(key, written, fact.confidence, fact.evidence, bool(fact.flag))
            )
            if written not in field.wikitext:
                field.wikitext += f", {written}"
                field.confidence, field.is_suggestion = fact.confidence, bool(fact.flag)
    if not fields:
        raise KgbuildError(
            f"The prose gives no value for {title!r} that is sure enough and not in its infobox."
        )
    ordered = [fields[key] for key in dict.fromkeys(keys.values()) if key in fields]
    rows = ((field.key, f"{field.wikitext} <!-- {_comment(field)} -->") for field in ordered)
    template = template or owner.templates[0]
    return Proposal(title, template, ordered, infobox_wikitext(template, rows))


def _comment(field: ProposedField) -> str:
    mark = f", {SUGGESTION}" if field.is_suggestion else ""
    return f"{field.confidence:.2f}{mark}: {field.evidence.replace('--', '–')}"


def _with_templates(classes: list[str], ontology: Ontology) -> list[Class]:
    """The nearest classes that have a template, each as this wiki and as the base ontology know it."""
    found = []
    for name in classes:
        for source in (ontology, base_ontology()):
            above = (
                sorted(source.lineage(name), key=lambda c: (-len(source.lineage(c)), c))
                if name in source.classes
                else []
            )
            found += [source.classes[c] for c in above if source.classes[c].templates]
    return found


def _wikitext(value: Fact, key: str) -> str:
    unit = read_key(key).hint.unit
    if value.kind == "quantity" and unit and conversion(unit).si_unit == value.unit:
        return f"{float(value.value) / conversion(unit).factor:.6g}"
    if value.kind == "entity":
        return f"[[{value.value}]]"
    if value.kind == "quantity":  # an everyday unit would round it
        return f"{Decimal(value.value):,f} {value.unit}"
    return show_value(value.kind, value.value, value.unit, key).translate(_WIKITEXT_ESCAPES)
