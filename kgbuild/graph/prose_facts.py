"""Facts from prose, merged with each other and set against the infobox, which always wins."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from kgbuild.graph.database import Database
from kgbuild.graph.rows import columns
from kgbuild.kog.model import Ontology, Property
from kgbuild.matching.agreement import NAME_KINDS, agrees
from kgbuild.matching.documents import Document, Extraction

_CONFLICT_CONFIDENCE = 0.85
_ROW_COLUMNS = columns(
    "page, property, kind, value, unit, within VARCHAR[], extractor, confidence DOUBLE, evidence, "
    "mention, document, is_conflict BOOLEAN"
)
OPEN_COLUMNS = columns(
    "page, subject, relation, arguments VARCHAR[], subject_entity, object_entity, marks VARCHAR[], "
    "confidence DOUBLE, sentence"
)


class ProseRow(Struct):
    page: str
    property: str
    kind: str
    value: str
    unit: str | None
    within: tuple[str, ...] | None
    extractor: str
    confidence: float
    evidence: str
    mention: str | None = None
    document: str | None = None
    is_conflict: bool = False


def merged(
    document: Document, extractions: Iterable[Extraction], single: set[str], ontology: Ontology
) -> Iterator[ProseRow]:
    """`single` are the properties that have one value."""
    by_property = defaultdict(list)
    for each in sorted(
        extractions, key=lambda each: (-each.confidence, each.extractor, each.evidence)
    ):
        by_property[each.property].append(each)
    for name, found in by_property.items():
        if name in single:  # the surest value, from every source that gives it
            found[1:] = [each for each in found[1:] if agrees(each.value, [found[0].value])]
        # A year adds nothing to a full date in it.
        finer = {
            each.value.value[:size]
            for each in found
            if each.value.kind == "date"
            for size in (4, 7)
            if size < len(each.value.value)
        }
        found = [
            each for each in found if each.value.kind != "date" or each.value.value not in finer
        ]
        if not is_wanted(name, found[0].value.kind in NAME_KINDS, document, single, ontology):
            continue
        if name in document.facts:
            if _contradicts(found[0], document):
                yield _row(found[0], is_conflict=True)
        else:
            unique = {
                (each.value.value, each.extractor, each.document): each for each in reversed(found)
            }
            yield from map(_row, unique.values())


def is_wanted(
    name: str, is_name: bool, document: Document, single: set[str], ontology: Ontology
) -> bool:
    """Whether a property's value in the prose could add to the infobox, or contradict it."""
    if not (stated := document.facts.get(name)):
        return document.facts.keys().isdisjoint(ontology.superproperties(name))
    is_comparable = not is_name or _is_place(ontology.properties[name])
    return (
        name in single and is_comparable and all((f.kind in NAME_KINDS) == is_name for f in stated)
    )


def _contradicts(extraction: Extraction, document: Document) -> bool:
    stated = document.facts[extraction.property]
    is_also_said = any(
        fact.value.partition(",")[0] in extraction.evidence
        for fact in stated
        if fact.kind in NAME_KINDS
    )
    is_sure = extraction.confidence >= _CONFLICT_CONFIDENCE and extraction.extractor != "web"
    return is_sure and not is_also_said and not agrees(extraction.value, stated)


def _row(each: Extraction, is_conflict: bool = False) -> ProseRow:
    value = each.value
    return ProseRow(
        each.page, f"kgo:{each.property}", value.kind, value.value, value.unit, value.within or None,
        each.extractor, each.confidence, each.evidence, each.mention, each.document, is_conflict,
    )  # fmt: skip


def add_prose_facts(
    db: Database, files: list[Path], open_files: list[Path], ontology: Ontology
) -> None:
    """Add to `facts`, and make `conflicts` and `open_triples`. Without files those are empty."""
    db.create(
        "place_properties",
        columns("property"),
        ([f"kgo:{p.id}"] for p in ontology.properties.values() if _is_place(p)),
    )
    db.create("prose_rows", _ROW_COLUMNS, [])
    db.create("open_triples", OPEN_COLUMNS, [])
    if files:
        db.run(f"INSERT INTO prose_rows FROM {db.read_json(files, _ROW_COLUMNS)}")
    if open_files:
        db.run(f"INSERT INTO open_triples FROM {db.read_json(open_files, OPEN_COLUMNS)}")
    db.run("""
        CREATE OR REPLACE TABLE conflicts AS SELECT * EXCLUDE (is_conflict) FROM prose_rows WHERE is_conflict;
        INSERT INTO facts BY NAME
        SELECT r.* EXCLUDE (is_conflict), page AS entity, revision,
            kind IN ('entity', 'text') AND property IN (FROM place_properties) AS is_place
        FROM prose_rows r JOIN pages ON title = page WHERE NOT is_conflict
    """)


def _is_place(each: Property) -> bool:
    return each.type == "place"
