"""Stage 2: outlines read into rows of pages and claims."""

from kgbuild.graph.claims import CLAIM_COLUMNS, PAGE_COLUMNS, Claim, PageRow, claims, page_row
from kgbuild.graph.database import Database
from kgbuild.graph.rows import write_rows
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.corpus import ShardRef
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.workers import Workers


def read_articles(shards: list[ShardRef], db: Database, workers: Workers, report: Report) -> None:
    """Makes the tables `pages` and `raw_claims`."""
    for part in workers.map("Reading infoboxes", _read_once, shards):
        report.merge(part)
    db.run(f"""
        CREATE TABLE pages AS FROM {db.read_json([s.file("pages") for s in shards], PAGE_COLUMNS)};
        CREATE TABLE raw_claims AS
        FROM {db.read_json([s.file("claims") for s in shards], CLAIM_COLUMNS)}
    """)


def _read_once(shard: ShardRef) -> Report:
    return checkpoints.once(shard.file("read"), Report, lambda: _read(shard))


def _read(shard: ShardRef) -> Report:
    reader, report = shard.reader(), Report()
    reader.fields.skipped.clear()
    reader.expander.unrendered.clear()
    english = reader.titles.site.is_english
    pages: list[PageRow] = []
    rows: list[Claim] = []
    for outline in shard.outlines():
        try:
            article = reader.read(outline)
            page, found = (
                page_row(article, shard.name, outline.timestamp, english),
                list(claims(article)),
            )
        except Exception as error:  # one bad page must not end a build
            report.skip_page(outline.title, error)
            continue
        pages.append(page)
        rows += found
        report.counts["articles"] += 1
        report.counts["infoboxes"] += len(article.infoboxes)
        if outline.unclosed:
            report.skipped["infoboxes that are never closed"] += outline.unclosed
            report.log.append(f"{outline.title}: an infobox lacks its closing braces")
    report.merge(Report(skipped=reader.fields.skipped, unrendered=reader.expander.unrendered))
    for ending, written in (("pages", pages), ("claims", rows)):
        with checkpoints.whole(shard.file(ending)) as path:
            write_rows(path, written)
    return report
