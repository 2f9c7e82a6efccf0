"""Keeping a graph up to date."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kgbuild.api import loading
from kgbuild.api.building import PathLike, Sources, dump_files, workers_for
from kgbuild.api.endpoint import Endpoint
from kgbuild.engine.workers import Workers, core_count
from kgbuild.errors import KgbuildError
from kgbuild.graph.changes import Changes
from kgbuild.graph.folder import Folder
from kgbuild.pipeline import update as pipeline
from kgbuild.sources.checksums import missing_parts
from kgbuild.sources.title_lists import TitleList, read_titles
from kgbuild.stages.earlier import Earlier


def update(
    graph: PathLike,
    sources: Sources = (),
    *,
    deleted: TitleList | None = None,
    whole: bool = False,
    wiki: str | None = None,
    new_pages: bool | None = None,
    contact: str | None = None,
    jobs: int | None = None,
    endpoint: Endpoint | None = None,
    progress: bool = False,
) -> dict[str, int]:
    """Apply the pages of `sources` that are newer than the graph's. Gives the counts of pages.

    `deleted` are titles to remove. With `whole`, so is every page that the sources lack.
    `wiki` is the address of the live wiki, whose changes take the place of all three; `new_pages`
    says whether to take the pages that the graph lacks, and `contact` is as for `fetch`.
    `endpoint` is a Fuseki dataset, loaded earlier, that gets the changes too.
    """
    root = Folder.open(graph).root
    if wiki and (sources or whole or deleted is not None):
        raise KgbuildError("--wiki finds the changes itself. Give no dump, --deleted or --whole.")
    if new_pages is not None and not wiki:
        raise KgbuildError("--new-pages and --no-new-pages go with --wiki.")
    dumps = dump_files(sources, root, progress) if sources else []
    if not (dumps or wiki) and (whole or deleted is None):
        raise KgbuildError(
            "Give the dumps with the changed pages, --deleted with a list of titles, or --wiki."
        )
    folders = {Path(dump).parent for dump in dumps} if whole else ()
    if lacking := [name for folder in folders for name in missing_parts(folder)]:
        raise KgbuildError(
            f"The export lacks {lacking[0]}, whose pages --whole would remove. Download it."
        )
    if endpoint:
        endpoint.store.check_replaceable()

    def follow(folder: Folder, changes: Changes) -> None:
        if endpoint:
            loading.follow(endpoint, folder, changes)

    titles = read_titles(deleted) if deleted is not None else []

    def start(folder: Folder) -> tuple[list[str], Earlier]:
        if not wiki:
            return dumps, Earlier(folder, titles, whole)
        from kgbuild.pipeline.catching_up import LiveSource, catch_up  # httpx is slow to import

        source = LiveSource(wiki, new_pages, contact)
        return catch_up(folder, source, Path(scratch) / "changes.xml", Workers(1, progress))

    # However small the change, the tables are as large as the graph, so they get every core.
    workers = workers_for(dumps, core_count() if jobs is None else jobs, progress)
    with TemporaryDirectory(prefix="kgbuild-") as scratch:
        return pipeline.update(root, start, workers, follow)
