"""What this run has found, joined with what still holds of the earlier graph."""

from string.templatelib import Template

from msgspec import Struct

from kgbuild.fact import Fact, LinkedTriple
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import NAMESAKE, Conflicts, Facts, OpenTriples, Pages, Redirects
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.reading import Articles
from kgbuild.stages.versions import Replaced


class Found(Table[Fact]):
    """All that the extractors have yielded."""


class Reconciled(Struct):
    """All that was found, less the facts from prose that repeat or contradict an infobox."""

    accepted: Table[Fact]
    conflicting: Table[Fact]


class NewOpenTriples(Table[LinkedTriple]):
    """Those of the articles that this run has read."""


class Gathered(Table[Fact]):
    """Every fact as its page wrote it, but with its redirects followed."""


AS_TEXT = "|"
"""Starts the `link` of a value that was written as text. No title has this sign."""
NAMES_A_LIST = "names a list"
"""The one flag that is set before the checks, and so is taken back here."""


def gather_pages(articles: Articles, replaced: Replaced, earlier: Earlier, db: Database) -> Pages:
    return earlier.updated(Pages(), t"""
        SELECT title, revision, timestamp, sentence FROM {articles}
        UNION ALL FROM {earlier.rows(Pages)} WHERE title NOT IN (FROM {replaced})
    """, db)  # fmt: skip


def gather_facts(
    found: Found, reconciled: Reconciled | None, pages: Pages, redirects: Redirects, replaced: Replaced,
    earlier: Earlier, db: Database,
) -> Gathered:  # fmt: skip
    new = reconciled.accepted if reconciled else found
    return db.make(
        Gathered(), gathered_rows(new, earlier.rows(Facts), t"{pages}", redirects, replaced)
    )


def gathered_rows(
    found: Table[Fact], stored: Template, pages: Template, redirects: Redirects, replaced: Replaced
) -> Template:
    new = t"FROM {found}"
    # Another text's fact about a changed page stays, until that page or text says something new.
    kept = t"""FROM {stored} WHERE if(document IS NULL, page NOT IN (FROM {replaced}),
        document NOT IN (FROM {replaced}) AND (page, property) NOT IN (SELECT (page, property) FROM ({new})))"""
    written = t"""SELECT * REPLACE (
        CASE WHEN starts_with(link, {AS_TEXT}) THEN 'text' WHEN link NOTNULL THEN 'entity' ELSE kind END AS kind,
        if(starts_with(link, {AS_TEXT}), link[2:], coalesce(link, value)) AS value,
        nullif(flag, {NAMES_A_LIST}) AS flag) FROM (({new}) UNION ALL ({kept}))"""
    return t"""
        SELECT f.* REPLACE (pages.revision AS revision, coalesce(nullif(entity, {NAMESAKE}), page) AS entity,
            coalesce(target, value) AS value, followed.title AS link)
        FROM ({written}) f JOIN {pages} pages ON pages.title = page
        LEFT JOIN {redirects} followed ON followed.title = if(kind = 'entity', value, NULL)
    """


def gather_conflicts(
    reconciled: Reconciled | None, replaced: Replaced, earlier: Earlier, db: Database
) -> Conflicts:
    kept = t"FROM {earlier.rows(Conflicts)} WHERE page NOT IN (FROM {replaced})"
    return db.make(
        Conflicts(), t"{kept} UNION ALL FROM {reconciled.conflicting}" if reconciled else kept
    )


def gather_open_triples(
    new: NewOpenTriples | None, replaced: Replaced, earlier: Earlier, db: Database
) -> OpenTriples:
    kept = t"FROM {earlier.rows(OpenTriples)} WHERE page NOT IN (FROM {replaced})"
    return earlier.updated(OpenTriples(), t"{kept} UNION ALL FROM {new}" if new else kept, db)
