"""Triples and records, drawn with their sources."""

from collections.abc import Iterator
from string.templatelib import Template

from kgbuild.audit.sampling import Sampler
from kgbuild.audit.sheet import Row
from kgbuild.audit.tracing import INFERRED, Source, Tracer
from kgbuild.graph.names_as_values import as_declared
from kgbuild.graph.schema import RECORD_NAME
from kgbuild.graph.terms import as_terms
from kgbuild.sources.page import PART


def draw_statements(sampler: Sampler, size: int, extractor: str | None) -> Iterator[Row]:
    kgo, kgp = (f"<{sampler.folder.vocabulary.prefixes[prefix]}" for prefix in ("kgo", "kgp"))
    population = t"SELECT s, p, o FROM triples WHERE starts_with(p, {kgo}) OR starts_with(p, {kgp})"
    if extractor == INFERRED:
        population = t"{population} EXCEPT ({_stated(sampler, t'true')})"
    elif extractor:
        population = t"{population} INTERSECT ({_stated(sampler, t'extractor = {extractor}')})"
    drawn = sampler.draw(population, size)
    if extractor and not drawn:
        yield from _draw_stated_classes(sampler, size, extractor)
    tracer = Tracer(sampler, (s for s, _, _ in drawn))
    for s, p, o in drawn:
        statement = tracer.statement(s, p, o)
        record = tracer.statements(s) if s in tracer.owners else []
        sources = sorted(statement.sources, key=lambda source: source.extractor != extractor)
        row = Row(
            check="statement",
            subject=tracer.title(s).replace(PART, " › "),
            property=statement.property,
            value=statement.value,
            context="; ".join(str(other) for other in record if other != statement),
            extractor=_extractors(sources if statement.is_stated else []),
        )
        if sources:
            first = sources[0]
            row.template, row.key, row.evidence = (
                first.template or "",
                first.key or "",
                first.evidence,
            )
        if known := sources or tracer.sources(s):
            row.page = sampler.address(known[0].page)
        yield row


def _draw_stated_classes(sampler: Sampler, size: int, extractor: str) -> Iterator[Row]:
    """For an extractor that gives nothing else. Its entities may have no page to be drawn by."""
    stated = t"FROM facts WHERE kind = 'class' AND flag IS NULL AND extractor = {extractor}"
    for entity, name in sampler.draw(t"SELECT DISTINCT entity, value {stated}", size):
        [(page, evidence)] = sampler.db.rows(t"""
            SELECT page, evidence {stated} AND entity = {entity} AND value = {name} ORDER BY ALL LIMIT 1
        """)  # fmt: skip
        yield Row(
            check="statement", subject=entity.replace(PART, " › "), property="type",
            value=sampler.folder.ontology.classes[name].name, extractor=extractor, evidence=evidence,
            page=sampler.address(page),
        )  # fmt: skip


def draw_records(sampler: Sampler, size: int) -> Iterator[Row]:
    population = t"SELECT DISTINCT o FROM triples WHERE p = {sampler.term('kgb:record')}"
    drawn = [record for (record,) in sampler.draw(population, size)]
    tracer = Tracer(sampler, drawn)
    for record in drawn:
        sources = tracer.sources(record)
        fields = (f"{f.key} = {f.evidence}" if f.key else f.evidence for f in sources)
        yield Row(
            check="record",
            subject=tracer.title(record).replace(PART, " › "),
            value="; ".join(map(str, tracer.statements(record))),
            extractor=_extractors(sources),
            template="; ".join(sorted({source.template for source in sources if source.template})),
            evidence=" | ".join(dict.fromkeys(fields)),
            page=sampler.address(sources[0].page) if sources else "",
        )


def _extractors(sources: list[Source]) -> str:
    return "+".join(sorted({source.extractor for source in sources})) or INFERRED


def _stated(sampler: Sampler, condition: Template) -> Template:
    """The triples that some facts would be, taken as they are."""
    value = t"property, if(kind IN ('quantity', 'money'), 'number', kind), value"
    stated = as_declared(
        sampler.folder.ontology, t"(FROM facts WHERE flag IS NULL AND {condition})"
    )
    return as_terms(sampler.folder, t"""
        SELECT 'entity', entity, {value} FROM {stated} WHERE stands_alone UNION ALL
        SELECT 'record', {RECORD_NAME}, {value} FROM {stated} WHERE record NOTNULL
    """)  # fmt: skip
