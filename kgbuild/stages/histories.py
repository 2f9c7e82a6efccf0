"""Edit history, from history dumps or from several snapshots of a wiki."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, ShardRows, Work
from kgbuild.errors import PageRefused
from kgbuild.graph.database import Database
from kgbuild.kog.history import BoxVersion, add_transfers, box_version
from kgbuild.kog.survey import History
from kgbuild.sources.page import Page
from kgbuild.stages.scanning import Outlines
from kgbuild.stages.settings import OntologySettings
from kgbuild.stages.sharding import Sharder
from kgbuild.stages.wiki import Wiki
from kgbuild.wikitext.outline import Outline, Outliner
from kgbuild.wikitext.titles import Titles


class _BoxVersionFiles(ShardRows[BoxVersion]): ...


def mine_history(
    corpus: Corpus, outlines: Outlines, wiki: Wiki, work: Work, settings: OntologySettings, db: Database
) -> History:  # fmt: skip
    """The pages of the build count as the latest snapshot."""
    history = History()
    if not settings.history:
        return history
    sharder = Sharder(work.folder, partial(_read_revisions, wiki), "history-", every_revision=True)
    scans = sharder.scan(settings.history, corpus.workers, "Reading edit history")
    corpus.run("Reading the latest boxes", _read_latest, outlines, wiki)
    shards = [*(Shard(work.folder, name) for scan in scans for name in scan.shards), *corpus.shards]
    # Only an edit of the template or the keys can be a transfer, and few are: the rest stay in DuckDB.
    rows = db.stream(t"""
        FROM {_BoxVersionFiles().of(shards)}
        WINDOW edits AS (PARTITION BY title ORDER BY timestamp, template, names, checksums)
        QUALIFY template <> lag(template) OVER edits OR names <> lag(names) OVER edits
            OR template <> lead(template) OVER edits OR names <> lead(names) OVER edits
        ORDER BY ALL
    """)
    for _, versions in groupby((BoxVersion(*row) for row in rows), lambda box: box.title):
        add_transfers(history, versions)
    return history


def _read_revisions(wiki: Wiki, shard: Shard, pages: list[Page]) -> None:
    if not _BoxVersionFiles().path(shard).exists():
        _BoxVersionFiles().save(shard, _box_versions(_outlines(pages, wiki.reader().titles), wiki))


def _read_latest(shard: Shard, _: Report, outlines: Outlines, wiki: Wiki) -> None:
    _BoxVersionFiles().save(shard, _box_versions(outlines.current(shard), wiki))


def _box_versions(outlines: Iterable[Outline], wiki: Wiki) -> Iterator[BoxVersion]:
    reader, previous = wiki.reader(), None
    for outline in outlines:
        call = next((c for c in outline.calls if reader.expander.is_infobox(c.template)), None)
        if call and (outline.title, call.wikitext) != previous:
            previous = (outline.title, call.wikitext)
            template, language = wiki.load().catalogue.target(call.template), reader.parser.language
            yield box_version(outline.title, outline.timestamp, template, call.wikitext, language)


def _outlines(pages: list[Page], titles: Titles) -> Iterator[Outline]:
    outliner = Outliner(titles)
    for page in pages:
        if titles.site.is_content(page.namespace) and not page.redirect:
            with suppress(PageRefused):  # vandalised revisions are often past the limits
                yield outliner.outline(page)
