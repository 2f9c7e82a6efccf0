"""What a build found and skipped, for its user."""

from collections import Counter
from string.templatelib import Template

from msgspec.structs import replace

from kgbuild.engine.report import Report
from kgbuild.errors import KgbuildError
from kgbuild.fact import SUGGESTION
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Summary
from kgbuild.graph.schema import Conflicts, Facts, OpenTriples, Pages
from kgbuild.kog.model import Ontology
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.wiki import Wiki

_REPORTED_TEMPLATES = 20


def summarise(
    facts: Facts, pages: Pages, open_triples: OpenTriples, conflicts: Conflicts, ontology: Ontology,
    wiki: Wiki, earlier: Earlier, db: Database, report: Report,
) -> Summary:  # fmt: skip
    """An update counts the graph anew, and keeps the rest of the build's summary."""
    of_facts, by_extractor = count_facts(t"{facts}", t"{conflicts}", t"{open_triples}", db=db)
    counts = {
        "articles": db.one(t"SELECT count(*) FROM {pages}"),
        "redirects": report.counts["redirects"],
        **of_facts,
        "classes": len(ontology.classes),
        "template classes": sum(bool(known.templates) for known in ontology.classes.values()),
        "properties": len(ontology.properties),
    }
    if earlier.folder:
        built = earlier.folder.manifest.summary
        return replace(built, counts=built.counts | counts, facts=by_extractor)
    skipped = dict((+Counter(report.skipped)).most_common())
    if not by_extractor:
        raise _nothing_found(report, skipped)
    notes = list(report.notes)
    if not wiki.load().site.url:
        notes.append(
            "The dump gives no usable address for its wiki; --wiki-url adds links to the pages."
        )
    if not report.counts["infoboxes"]:
        notes.append("No infobox was found. If the wiki has some, name them in a --rules file.")
    unrendered = sorted(report.unrendered.items(), key=lambda item: (-item[1], item[0]))
    return Summary(
        dict(report.counts) | counts,
        by_extractor,
        skipped,
        dict(unrendered[:_REPORTED_TEMPLATES]),
        notes,
    )


def count_facts(
    facts: Template, conflicts: Template, open_triples: Template, *, db: Database
) -> tuple[dict[str, int], dict[str, int]]:
    """The summary's counts of these rows, and the facts by extractor."""
    rows = db.rows(t"""
        SELECT extractor, count(*) FILTER (flag IS DISTINCT FROM {SUGGESTION}),
            count(*) FILTER (flag <> {SUGGESTION}), count(*) FILTER (flag = {SUGGESTION})
        FROM {facts} GROUP BY ALL ORDER BY 2 DESC, 1
    """)
    by_extractor = {extractor: stated for extractor, stated, _, _ in rows if stated}
    counts = {
        "facts": sum(by_extractor.values()),
        "flagged facts": sum(flagged for _, _, flagged, _ in rows),
        "suggestions": sum(suggested for *_, suggested in rows),
        "open triples": db.one(t"SELECT count(*) FROM {open_triples}"),
        "conflicts": db.one(t"SELECT count(*) FROM {conflicts}"),
    }
    return counts, by_extractor


def _nothing_found(report: Report, skipped: dict[str, int]) -> KgbuildError:
    articles = report.counts["articles"]
    why = "no article has an infobox or a category" if articles else "there is no article"
    details = "".join(f"; {count:,} {reason}" for reason, count in skipped.items())
    return KgbuildError(
        f"Found no facts: {why} (read {report.counts['pages']:,} pages: {articles:,} articles; "
        f"{report.counts['redirects']:,} redirects{details}). "
        "Use a dump with articles, or name the wiki's infoboxes in a --rules file."
    )
