"""Each title's newest version, among the dumps and the earlier graph, and the redirects they make."""

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus
from kgbuild.engine.workers import Workers
from kgbuild.errors import KgbuildError
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import CategoryPages, Redirects, Versions
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.scanning import SeenVersion, VersionFiles
from kgbuild.stages.selection import Selector, TagFiles
from kgbuild.stages.settings import ReadingSettings
from kgbuild.stages.wiki import Wiki, WikiShards
from kgbuild.wikitext.titles import Titles

_MAX_REDIRECT_HOPS = 8
_TITLES_NAMED = 10


class Fresh(Table[SeenVersion]):
    """The versions in the dumps that the graph takes."""


class TitleRow(Struct):
    title: str


class Deleted(Table[TitleRow]):
    """The titles that an update removes."""


class Replaced(Table[TitleRow]):
    """The titles whose rows in the earlier graph no longer hold."""


def choose_versions(
    files: VersionFiles, scanned: WikiShards, wiki: Wiki, earlier: Earlier, db: Database, report: Report
) -> tuple[Versions, Fresh, Replaced]:  # fmt: skip
    seen, known = files.of(scanned.shards), earlier.rows(Versions)
    normal = Titles(wiki.load().site).resolve
    deleted = db.make(Deleted(), (TitleRow(normal(title)[1] or title) for title in earlier.deleted))
    if unknown := db.column(t"""
        FROM {deleted} EXCEPT SELECT title FROM {known} WHERE NOT is_deleted
        EXCEPT SELECT title FROM {seen} ORDER BY 1
    """):
        more = f"; and {len(unknown) - _TITLES_NAMED:,} more" * (len(unknown) > _TITLES_NAMED)
        report.notes.append(
            f"Not in the graph, so not deleted: {'; '.join(unknown[:_TITLES_NAMED])}{more}"
        )
    if earlier.whole:
        db.run(t"INSERT INTO {deleted} SELECT title FROM {known} EXCEPT SELECT title FROM {seen}")
    # The version that was deleted may come back. One without a number cannot be told from another.
    # A live wiki's version holds even if it is older, as after the newest were deleted.
    fresh = db.make(Fresh(), t"""
        SELECT new.* FROM {seen} new LEFT JOIN {known} old USING (title)
        WHERE title NOT IN (FROM {deleted}) AND (old.title IS NULL
            OR (new.timestamp, new.revision) > (old.timestamp, old.revision)
            OR (new.timestamp, new.revision) = (old.timestamp, old.revision) AND (is_deleted OR new.revision = 0)
            OR (new.timestamp, new.revision) = ('', 0)
            OR {bool(earlier.live_at)} AND new.revision <> old.revision)
        QUALIFY 1 = row_number() OVER (
            PARTITION BY title ORDER BY new.timestamp DESC, new.revision DESC, shard DESC, position DESC)
    """)  # fmt: skip
    versions = db.make(Versions(), t"""
        SELECT title, timestamp, revision, target, false AS is_deleted FROM {fresh} UNION ALL
        SELECT * REPLACE (is_deleted OR title IN (FROM {deleted}) AS is_deleted)
        FROM {known} ANTI JOIN {fresh} USING (title)
    """)  # fmt: skip
    return versions, fresh, db.make(Replaced(), t"SELECT title FROM {fresh} UNION FROM {deleted}")


def follow_redirects(versions: Versions, db: Database, report: Report) -> Redirects:
    redirects = db.make(
        Redirects(),
        t"SELECT title, target FROM {versions} WHERE target <> title AND NOT is_deleted",
    )
    for _ in range(_MAX_REDIRECT_HOPS.bit_length()):  # each round doubles the hops
        db.run(t"""
            UPDATE {redirects} first SET target = next.target FROM {redirects} next
            WHERE next.title = first.target
        """)
    db.run(t"DELETE FROM {redirects} WHERE target IN (SELECT title FROM {redirects})")  # loops
    report.counts["redirects"] = db.one(t"SELECT count(*) FROM {redirects}")
    return redirects


def choose_pages(
    files: VersionFiles, tags: TagFiles, scanned: WikiShards, fresh: Fresh, redirects: Redirects, wiki: Wiki,
    earlier: Earlier, settings: ReadingSettings, db: Database, workers: Workers, report: Report,
) -> tuple[Corpus, CategoryPages]:  # fmt: skip
    """The articles to read: the fresh versions that the selection takes in."""
    tagged, seen = tags.of(scanned.shards), files.of(scanned.shards)
    categories = db.make(CategoryPages(), t"""
        SELECT title, categories FROM {tagged} WHERE position IS NULL UNION ALL
        FROM {earlier.rows(CategoryPages)} ANTI JOIN (FROM {tagged} WHERE position IS NULL) USING (title)
    """)  # fmt: skip
    left_out = {"older copies of a page": t"FROM {seen} ANTI JOIN {fresh} USING (shard, position)"}
    if settings.selection:
        candidates = t"(FROM {tagged} SEMI JOIN {fresh} USING (shard, position))"
        selector = Selector(
            db, candidates, categories, redirects, wiki.reader().titles, wiki.load().catalogue
        )
        selected, unmatched = selector.select(settings.selection)
        if unmatched and not earlier.folder:
            report.notes.append(note := f"No article matches {'; '.join(unmatched)}.")
            if not db.one(t"SELECT count(*) FROM {selected}"):
                raise KgbuildError(f"{note} Check the spelling and the capitals.")
        left_out["articles outside the selection"] = (
            t"FROM {fresh} ANTI JOIN {selected} USING (title)"
        )
    shards = {shard.name: replace(shard, superseded=[]) for shard in scanned.shards}
    for reason, rows in left_out.items():
        for name, positions in db.rows(
            t"SELECT shard, list(position) FROM ({rows}) WHERE position NOTNULL GROUP BY ALL"
        ):
            shards[name].superseded += positions
            report.skipped[reason] += len(positions)
    return Corpus(list(shards.values()), workers, report), categories
