"""Edit history, from history dumps or from several snapshots of a wiki."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from kgbuild.errors import PageRefused
from kgbuild.graph.database import Database
from kgbuild.graph.rows import columns, write_rows
from kgbuild.kog.history import BoxVersion, add_transfers, box_version
from kgbuild.kog.survey import History
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.corpus import ShardRef, Wiki, stored_wiki
from kgbuild.pipeline.workers import Workers
from kgbuild.sources.dump import Dump
from kgbuild.sources.page import ARTICLE
from kgbuild.wikitext.outline import Outline, Outliner

_COLUMNS = columns("title, timestamp, template, names VARCHAR[], checksums BIGINT[]")


def mine_history(
    sources: list[str], shards: list[ShardRef], db: Database, workers: Workers
) -> History:
    """The pages of the build count as the latest snapshot."""
    work = shards[0].work
    inputs: list[str | ShardRef] = [*sources, *shards]
    tasks = [(source, work / f"history-{number}") for number, source in enumerate(inputs)]
    files = workers.map("Reading edit history", _write_versions, tasks)
    rows = db.stream(f"FROM {db.read_json(files, _COLUMNS)} ORDER BY ALL")
    history = History()
    for _, versions in groupby((BoxVersion(*row) for row in rows), lambda version: version.title):
        add_transfers(history, versions)
    return history


def _write_versions(task: tuple[str | ShardRef, Path]) -> Path:
    source, target = task
    if not target.exists():
        with checkpoints.whole(target) as path:
            write_rows(path, _versions(source, stored_wiki(target.parent)))
    return target


def _versions(source: str | ShardRef, wiki: Wiki) -> Iterator[BoxVersion]:
    reader = wiki.reader()
    outlines = (
        source.outlines()
        if isinstance(source, ShardRef)
        else _revisions(source, Outliner(reader.titles))
    )
    previous = None
    for outline in outlines:
        call = next((c for c in outline.calls if reader.expander.is_infobox(c.template)), None)
        if call and (outline.title, call.wikitext) != previous:
            previous = (outline.title, call.wikitext)
            template = wiki.catalogue.target(call.template)
            yield box_version(
                outline.title, outline.timestamp, template, call.wikitext, wiki.site.is_english
            )


def _revisions(source: str, outliner: Outliner) -> Iterator[Outline]:
    for page in Dump(source, every_revision=True):
        if page.namespace == ARTICLE and not page.redirect:
            try:
                yield outliner.outline(page)
            except PageRefused:  # vandalised revisions are often past the limits
                continue
