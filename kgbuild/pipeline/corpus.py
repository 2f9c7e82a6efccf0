"""The scanned shards, joined into one wiki: each title once, and redirects followed."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.graph.database import Database
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.scanning import TITLE_COLUMNS, Scan, Shard, chosen_wiki
from kgbuild.pipeline.selection import select
from kgbuild.pipeline.settings import Settings
from kgbuild.sources.page import Site
from kgbuild.wikitext.article import ArticleReader
from kgbuild.wikitext.catalogue import Catalogue
from kgbuild.wikitext.outline import Outline
from kgbuild.wikitext.rules import Rules
from kgbuild.wikitext.titles import Titles

_MAX_REDIRECT_HOPS = 8
WIKI_FILE = "wiki.msgpack"


class Wiki(Struct):
    """What it takes to read any page of the wiki."""

    site: Site
    catalogue: Catalogue
    rules: Rules

    def reader(self) -> ArticleReader:
        return ArticleReader(self.site, self.catalogue, self.rules)


class ShardRef(Struct):
    work: Path
    name: str
    superseded: list[int]
    """The positions of older copies, and of articles that a selection leaves out."""

    def file(self, ending: str) -> Path:
        return self.work / f"{self.name}.{ending}"

    def outlines(self) -> list[Outline]:
        outlines, dropped = (
            checkpoints.load(self.file("outlines"), list[Outline]),
            set(self.superseded),
        )
        return [outline for position, outline in enumerate(outlines) if position not in dropped]

    def reader(self) -> ArticleReader:
        return _reader(self.work)


class Corpus(Struct):
    wiki: Wiki
    shards: list[ShardRef]
    hearst: dict[tuple[str, str], int]
    notes: list[str] = []


@lru_cache(maxsize=1)
def _reader(work: Path) -> ArticleReader:
    """Kept between a worker's tasks, with its caches. The folder's name is unique to the input."""
    return stored_wiki(work).reader()


def stored_wiki(folder: Path) -> Wiki:
    return checkpoints.load(folder / WIKI_FILE, Wiki)


def join_shards(
    scans: list[Scan], work: Path, settings: Settings, db: Database, report: Report
) -> Corpus:
    """Also makes the table `redirects`."""
    identity = chosen_wiki(scans, settings.wiki_url)
    catalogue, hearst, names, site = Catalogue(), Counter[tuple[str, str]](), [], Site()
    for name in (name for scan in scans for name in scan.shards):
        shard = checkpoints.load(work / f"{name}.shard", Shard)
        if shard.site.identity != identity:
            reason = f"pages of {shard.site.identity} (--wiki-url chooses the wiki)"
            report.skipped[reason] += shard.report.counts["pages"]
            continue
        site = shard.site if len(shard.site.namespaces) >= len(site.namespaces) else site
        catalogue.merge(shard.catalogue)
        hearst.update(shard.hearst)
        report.merge(shard.report)
        names.append(name)
    site = msgspec.structs.replace(site, url=settings.wiki_url or site.url)
    wiki = Wiki(site, catalogue, settings.rules)
    checkpoints.save(work / WIKI_FILE, wiki)
    db.run(f"""
        CREATE TABLE titles AS
        SELECT *, 1 = row_number() OVER (
            PARTITION BY title ORDER BY timestamp DESC, revision DESC, shard DESC, position DESC
        ) AS newest
        FROM {db.read_json([work / f"{name}.titles" for name in names], TITLE_COLUMNS)};
        CREATE TABLE redirects AS SELECT title, target FROM titles WHERE newest AND target <> title
    """)
    follow_redirect_chains(db)
    older = "SELECT shard, list(position) FROM titles WHERE NOT newest AND position IS NOT NULL GROUP BY 1"
    superseded = dict(db.rows(older))
    report.skipped["older copies of a page"] += sum(map(len, superseded.values()))
    report.counts["redirects"] = db.one("SELECT count(*) FROM redirects")
    corpus = Corpus(
        wiki, [ShardRef(work, name, superseded.get(name, [])) for name in names], hearst
    )
    if settings.selection:
        tags = [shard.file("tags") for shard in corpus.shards]
        left_out, corpus.notes = select(settings.selection, tags, Titles(site), catalogue, db)
        report.skipped["articles outside the selection"] += sum(map(len, left_out.values()))
        for ref in corpus.shards:
            ref.superseded += left_out.get(ref.name, [])
    db.run("DROP TABLE titles")
    return corpus


def follow_redirect_chains(db: Database) -> None:
    for _ in range(_MAX_REDIRECT_HOPS.bit_length()):
        db.run("""
            UPDATE redirects SET target = next.target FROM redirects next
            WHERE next.title = redirects.target
        """)
    db.run("DELETE FROM redirects WHERE target IN (SELECT title FROM redirects)")  # loops
