"""New, changed, moved and deleted pages applied to a graph, by its own ontology and models."""

import logging
from collections.abc import Callable
from pathlib import Path

import msgspec

from kgbuild.engine.report import Report
from kgbuild.engine.workers import Workers
from kgbuild.graph.changes import Changes
from kgbuild.graph.database import Database
from kgbuild.graph.folder import MODELS, SETTINGS_FILE, Folder
from kgbuild.graph.locking import writing
from kgbuild.graph.schema import Pages, Versions
from kgbuild.pipeline.build import planned, published
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.inducing import Induced
from kgbuild.stages.reading import Articles
from kgbuild.stages.settings import Settings
from kgbuild.stages.storing import Generation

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
    with writing(root):
        old = Folder.open(root)
        dumps, earlier = start(old)
        settings = msgspec.json.decode((old.data / SETTINGS_FILE).read_bytes(), type=Settings)
        settings.prose.models = str(old.data / MODELS)
        with planned(root, dumps, settings, workers, earlier, Induced(old.ontology)) as plan:
            plan.make(Generation, Articles, Pages, Versions)
            counts = _counts(
                plan.get(Articles), plan.get(Pages), plan.get(Versions), earlier, plan.get(Database)
            )
            generation, report = plan.get(Generation), plan.get(Report)
            assert generation.changes
            for line in (*report.notes, *(f"Skipped {line}" for line in report.log)):
                _log.warning("%s", line)
            follow(published(generation.folder), generation.changes)
            return counts


def _counts(
    read: Articles, pages: Pages, versions: Versions, earlier: Earlier, db: Database
) -> dict[str, int]:
    before, after = t"SELECT title FROM {earlier.rows(Pages)}", t"SELECT title FROM {pages}"
    redirects = t"WHERE target NOTNULL AND NOT is_deleted"
    titles = {
        "pages added": t"SELECT title FROM {read} EXCEPT {before}",
        "changed": t"SELECT title FROM {read} INTERSECT {before}",
        "removed": t"""{before} UNION (SELECT title FROM {earlier.rows(Versions)} {redirects}
            EXCEPT SELECT title FROM {versions} {redirects}) EXCEPT {after}""",
    }
    return {name: db.one(t"SELECT count(*) FROM ({query})") for name, query in titles.items()}
