"""New, changed, moved and deleted pages applied to a graph, by its own ontology and models."""

import logging
from collections.abc import Callable
from pathlib import Path

import msgspec

from kgbuild.engine.plan import Stage
from kgbuild.engine.report import Report
from kgbuild.engine.workers import Workers, collector_paused
from kgbuild.graph.changes import Changes
from kgbuild.graph.database import Database
from kgbuild.graph.folder import MODELS, SETTINGS_FILE, Folder
from kgbuild.graph.locking import writing
from kgbuild.graph.schema import OpenTriples, Pages, Versions
from kgbuild.graph.tables import few, is_among
from kgbuild.pipeline.build import planned, published
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.inducing import Induced
from kgbuild.stages.patching import Patch, apply_patch, summarise_patch, try_patch
from kgbuild.stages.reading import Articles
from kgbuild.stages.settings import Settings
from kgbuild.stages.storing import Generation
from kgbuild.stages.versions import Replaced

_log = logging.getLogger(__name__)


def update(
    root: Path,
    start: Callable[[Folder], tuple[list[str], Earlier]],
    workers: Workers,
    follow: Callable[[Folder, Changes], None],
) -> dict[str, int]:
    """Gives the counts of pages.

    `start` gives the dumps to apply to the graph as it is once it is locked.
    `follow` gets the published graph and its changes.
    """
    with writing(root), collector_paused():
        old = Folder.open(root)
        dumps, earlier = start(old)
        settings = msgspec.json.decode((old.data / SETTINGS_FILE).read_bytes(), type=Settings)
        settings.prose.models = str(old.data / MODELS)
        with planned(root, dumps, settings, workers, earlier, Induced(old.ontology)) as plan:
            plan.add([Stage.of(try_patch), Stage.of(count_pages)])
            # What is made of the changed pages is small, and the stages that follow read it through views.
            plan.make(Patch, PageCounts, OpenTriples, keep=True)
            if is_patch := plan.get(Patch).titles is not None:
                plan.add([Stage.of(apply_patch), Stage.of(summarise_patch)])
            plan.make(Generation, keep=is_patch)
            generation, report = plan.get(Generation), plan.get(Report)
            assert generation.changes
            for line in (*report.notes, *(f"Skipped {line}" for line in report.log)):
                _log.warning("%s", line)
            follow(published(generation.folder), generation.changes)
            return dict(plan.get(PageCounts))


class PageCounts(dict[str, int]):
    """How many pages an update adds, changes and removes."""


def count_pages(
    read: Articles, replaced: Replaced, versions: Versions, earlier: Earlier, db: Database
) -> PageCounts:
    only = few(db, t"FROM {replaced}")
    before = t"SELECT title FROM {earlier.rows(Pages, only)} SEMI JOIN {replaced} USING (title)"
    after = t"SELECT title FROM {read}"
    redirects = t"WHERE target NOTNULL AND NOT is_deleted AND {is_among('title', only)}"
    titles = {
        "pages added": t"{after} EXCEPT {before}",
        "changed": t"{after} INTERSECT {before}",
        "removed": t"""{before} UNION (SELECT title FROM {earlier.rows(Versions)} {redirects}
            EXCEPT SELECT title FROM {versions} {redirects}) EXCEPT {after}""",
    }
    return PageCounts(
        {name: db.one(t"SELECT count(*) FROM ({query})") for name, query in titles.items()}
    )
