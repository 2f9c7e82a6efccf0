"""Edits that can change nothing beyond their own pages, applied without reading the others.

Linking, the checks and the ontology weigh what the whole wiki says. They read each fact's names and
the form of its value, but no figure, category or sentence. If an edit leaves all that they read as it
was, they would decide as they did, so each fact takes the outcome of its stored twin.
"""

from collections import Counter
from string.templatelib import Template

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.fact import CATEGORY_OF, Fact
from kgbuild.graph.database import Database
from kgbuild.graph.folder import FORMAT, Summary
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import (
    NAMESAKE,
    Conflicts,
    Containment,
    Facts,
    OpenTriples,
    Pages,
    Places,
    Redirects,
    Spellings,
)
from kgbuild.graph.tables import Touched, few, is_among
from kgbuild.kog.model import Ontology
from kgbuild.kog.properties import is_strict
from kgbuild.stages.checking import SUSPECT_CONFIDENCE, judged
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.finishing import IS_DOUBLE
from kgbuild.stages.gathering import AS_TEXT, NAMES_A_LIST, Found, Reconciled, gathered_rows
from kgbuild.stages.inducing import Induced
from kgbuild.stages.summarising import count_facts
from kgbuild.stages.value_checks import EXPECTED, FORM, ValueChecker, count_uses
from kgbuild.stages.versions import Replaced
from kgbuild.values.language import Language

_IS_NAME = t"kind IN ('entity', 'text', 'class')"
_IS_UNREAD = t"(property = {CATEGORY_OF} OR starts_with(property, 'kgb:') AND kind <> 'entity')"
_IS_OBJECTION = t"coalesce(starts_with(flag, {EXPECTED}), false)"
# Structs, since these are equal even where they hold nulls.
_WRITTEN = t"coalesce(link, if(kind = 'text', {AS_TEXT}, '') || value)"
_AS_WRITTEN = t"""row(
    page, attribute, within, is_place, {_WRITTEN}, if(starts_with({_WRITTEN}, {AS_TEXT}), NULL, evidence))"""
_AS_WEIGHED = t"""row(
    page, entity, property, kind, unit, {FORM}, owner, template, attribute, group_number, extractor, origin,
    document, record IS NULL, stands_alone, within, is_place, link, qualifiers ->> 'repeats',
    if({_IS_OBJECTION}, NULL, flag), if({_IS_NAME}, value, ({IS_DOUBLE})::VARCHAR),
    if(kind = 'entity', evidence, NULL))"""


class Patched(Table[Fact]):
    """The facts of the edited pages, as they are to be stored."""


class _Twins(Table[Fact]):
    """The stored facts of those pages."""


class Patch(Struct):
    titles: list[str] | None
    """The edited pages; None if the whole graph must be weighed anew."""


def try_patch(
    found: Found, reconciled: Reconciled | None, pages: Pages, redirects: Redirects, replaced: Replaced,
    induced: Induced, language: Language, earlier: Earlier, db: Database,
) -> tuple[Patch, Patched]:  # fmt: skip
    assert earlier.folder
    patched, titles = db.make(Patched(), ()), few(db, t"FROM {replaced}")
    if titles is None or earlier.folder.manifest.format < FORMAT or not earlier.has_kept(redirects):
        return Patch(None), patched
    now, before = t"(FROM {pages} WHERE {is_among('title', titles)})", earlier.rows(Pages, titles)
    new = reconciled.accepted if reconciled else found
    if _differ(t"SELECT title FROM {now}", t"SELECT title FROM {before}", db) or db.one(t"""
        SELECT EXISTS (FROM {new} WHERE NOT {is_among("page", titles)})
            OR EXISTS (FROM {earlier.rows(Facts)} WHERE document NOTNULL AND {is_among("document", titles)})
    """):  # fmt: skip
        return Patch(None), patched
    twins = db.make(_Twins(), t"FROM {earlier.rows(Facts, titles)}")
    db.make(patched, gathered_rows(new, t"{twins}", now, redirects, replaced))
    _link_as_twins(patched, twins, db)
    ontology = induced.ontology
    uses = count_uses(patched, db) if is_strict(ontology) else []
    if any(":" not in use.property and use.property not in ontology.properties for use in uses):
        return Patch(None), patched
    _rewrite(patched, judged(patched, ValueChecker(ontology, uses, language.has_wordnet), db), db)
    if _differ(_weighed(patched), _weighed(twins), db):
        return Patch(None), patched
    _flag_as_twins(patched, twins, db)
    return Patch(titles), patched


def apply_patch(
    patch: Patch, patched: Patched, induced: Induced, earlier: Earlier, db: Database
) -> tuple[Facts, Touched, Ontology, Places, Containment, Spellings]:
    """In place of the stages that weigh the whole graph."""
    others = t"FROM {earlier.rows(Facts)} WHERE NOT {is_among('page', patch.titles)}"
    return (
        db.view(Facts(), t"{others} UNION ALL FROM {patched}"),
        Touched(patch.titles, is_alone=True),
        induced.ontology,
        earlier.keep(Places(), db),
        earlier.keep(Containment(), db),
        earlier.keep(Spellings(), db),
    )


def summarise_patch(
    patch: Patch, facts: Facts, conflicts: Conflicts, open_triples: OpenTriples, earlier: Earlier, db: Database
) -> Summary:  # fmt: skip
    """The earlier summary, changed by as much as the edited pages' own counts are."""
    assert earlier.folder
    tables, edited = (facts, conflicts, open_triples), is_among("page", patch.titles)
    before = count_facts(*(earlier.rows(type(table), patch.titles) for table in tables), db=db)
    after = count_facts(*(t"(FROM {table} WHERE {edited})" for table in tables), db=db)
    summary = earlier.folder.manifest.summary
    counts, by_extractor = Counter(summary.counts), Counter(summary.facts)
    for total, old, new in zip((counts, by_extractor), before, after, strict=True):
        total.subtract(old)
        total.update(new)
    return replace(summary, counts=dict(counts), facts=dict((+by_extractor).most_common()))


def _link_as_twins(patched: Patched, twins: _Twins, db: Database) -> None:
    written = t"CASE WHEN kind IN ('entity', 'text') AND NOT {_IS_UNREAD} THEN {_AS_WRITTEN} END AS written"
    _rewrite(patched, t"""
        SELECT f.* EXCLUDE (written) REPLACE (
            coalesce(twin.kind, f.kind) AS kind, coalesce(twin.value, f.value) AS value,
            if(twin.kind NOTNULL, twin.link, f.link) AS link, coalesce(f.flag, twin.flag) AS flag,
            if(entity = page AND page IN (SELECT page FROM {twins} WHERE entity = {NAMESAKE}), {NAMESAKE}, entity)
                AS entity)
        FROM (SELECT *, {written} FROM {patched}) f LEFT JOIN (
            SELECT DISTINCT {written}, kind, value, link, if(flag = {NAMES_A_LIST}, flag, NULL) AS flag
            FROM {twins}
        ) twin ON f.written = twin.written
    """, db)  # fmt: skip


def _weighed(facts: Table[Fact]) -> Template:
    """All that the wiki-wide stages read of these facts, and which entities have any."""
    return t"""SELECT {_AS_WEIGHED}::VARCHAR FROM {facts} WHERE NOT {_IS_UNREAD}
        UNION ALL SELECT DISTINCT row(page, entity, flag IS NULL)::VARCHAR FROM {facts} WHERE {_IS_UNREAD}"""


def _flag_as_twins(patched: Patched, twins: _Twins, db: Database) -> None:
    db.run(t"""
        UPDATE {patched} SET flag = twin_flag
        FROM (SELECT DISTINCT {_AS_WEIGHED} AS weighed, flag AS twin_flag FROM {twins}) WHERE weighed = {_AS_WEIGHED};
        UPDATE {patched} SET confidence = {SUSPECT_CONFIDENCE} WHERE {_IS_OBJECTION}
    """)


def _rewrite(patched: Patched, rows: Template, db: Database) -> None:
    db.run(t"CREATE OR REPLACE TABLE {patched} AS {rows}")


def _differ(one: Template, other: Template, db: Database) -> bool:
    return bool(
        db.one(
            t"SELECT EXISTS (({one}) EXCEPT ALL ({other})) OR EXISTS (({other}) EXCEPT ALL ({one}))"
        )
    )
