"""Stage 1: dumps cut into shards of outlines, with the redirects and templates found on the way."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field

from kgbuild.errors import KgbuildError, PageRefused
from kgbuild.graph.rows import columns, write_rows
from kgbuild.kog.hearst import hearst_pairs
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.selection import Tags, called_templates
from kgbuild.pipeline.settings import Settings
from kgbuild.pipeline.workers import Workers
from kgbuild.sources.dump import Dump
from kgbuild.sources.files import STDIN
from kgbuild.sources.page import ARTICLE, CATEGORY, TEMPLATE, Page, Site
from kgbuild.wikitext.catalogue import Catalogue
from kgbuild.wikitext.outline import Outline, Outliner
from kgbuild.wikitext.titles import Titles

SHARD_CHARACTERS = 4_000_000
SHARD_PAGES = 20_000
TITLE_COLUMNS = columns("title, timestamp, revision BIGINT, shard, position INT, target")


class TitleRow(Struct):
    title: str
    timestamp: str
    revision: int
    shard: str
    position: int | None
    target: str | None


class Shard(Struct):
    """All about a shard but its outlines and titles, which have files of their own."""

    name: str
    site: Site
    characters: int
    catalogue: Catalogue = field(default_factory=Catalogue)
    hearst: dict[tuple[str, str], int] = field(default_factory=Counter)
    report: Report = field(default_factory=Report)


class Scan(Struct):
    source: str
    shards: list[str]
    characters: dict[str, int]
    """By wiki: one file of Wikimedia Enterprise's may hold several."""
    damage: str | None


class _Task(Struct):
    number: int
    source: str
    work: Path
    settings: Settings


def scan(sources: list[str], work: Path, settings: Settings, workers: Workers) -> list[Scan]:
    tasks = [_Task(number, source, work, settings) for number, source in enumerate(sources)]
    sizes = [0 if source == STDIN else Path(source).stat().st_size for source in sources]
    finished = threading.Event()
    with workers.step("Reading dumps", sum(sizes) or None) as bar:

        def follow() -> None:
            while not finished.wait(0.25):
                with suppress(OSError, ValueError):
                    done = sum(int(path.read_text()) for path in work.glob("*.position"))
                    workers.progress.update(bar, completed=done)

        threading.Thread(target=follow, daemon=True).start()
        try:
            piped = [_scan(task) for task in tasks if task.source == STDIN]
            return piped + list(workers.results(_scan, [t for t in tasks if t.source != STDIN]))
        finally:
            finished.set()


def _scan(task: _Task) -> Scan:
    return checkpoints.once(task.work / f"{task.number:04}.scan", Scan, lambda: _read(task))


def _read(task: _Task) -> Scan:
    dump = Dump(task.source, allow_partial=task.settings.allow_partial)
    names: list[str] = []
    characters: Counter[str] = Counter()
    for pages in _batches(dump):
        name = f"{task.number:04}-{len(names):06}"
        if not (task.work / f"{name}.shard").exists():
            write_shard(name, pages, task.work, task.settings)
        names.append(name)
        characters[pages[0].site.identity] += sum(len(page.text) for page in pages)
        (task.work / f"{task.number:04}.position").write_text(str(dump.position()))
    return Scan(dump.name, names, characters, dump.damage)


def _batches(dump: Dump) -> Iterator[list[Page]]:
    waiting: dict[Site, list[Page]] = {}
    size, site, pages = 0, None, []
    for page in dump:
        if page.site is not site:
            site, pages = page.site, waiting.setdefault(page.site, [])
        pages.append(page)
        size += len(page.text)
        if size >= SHARD_CHARACTERS or len(pages) >= SHARD_PAGES:
            yield from waiting.values()
            waiting, size, site = {}, 0, None
    yield from waiting.values()


def write_shard(name: str, pages: list[Page], work: Path, settings: Settings) -> None:
    site = pages[0].site
    shard = Shard(name, site, sum(len(page.text) for page in pages))
    titles = Titles(site)
    outliner = Outliner(titles)
    outlines: list[Outline] = []
    rows: list[TitleRow] = []
    tags: list[Tags] = []
    for page in pages:
        shard.report.counts["pages"] += 1
        if page.namespace == TEMPLATE:
            shard.catalogue.add_template(page, titles)
        elif page.namespace != ARTICLE or not page.title:
            if page.namespace == CATEGORY and settings.selection.categories:
                with suppress(PageRefused):
                    parents = outliner.outline(page).categories
                    tags.append(Tags(titles.resolve(page.title)[1], name, None, [], parents))
            shard.report.skipped["pages outside the article namespace"] += 1
        elif page.redirect:
            namespace, target = titles.resolve(page.redirect)
            if namespace == ARTICLE and target:
                rows.append(TitleRow(page.title, page.timestamp, page.revision, name, None, target))
        elif not page.text or page.text.isspace():
            shard.report.skipped["empty pages"] += 1
            # Still a version of its title, so that it supersedes older ones.
            rows.append(TitleRow(page.title, page.timestamp, page.revision, name, None, None))
        else:
            try:
                outline = outliner.outline(page, settings.reads_prose)
                shard.catalogue.add_article(outline)
            except Exception as error:  # one bad page must not end a build
                shard.report.skip_page(page.title, error)
                continue
            rows.append(
                TitleRow(page.title, page.timestamp, page.revision, name, len(outlines), None)
            )
            if settings.selection:
                called = called_templates(page.text, titles) if settings.selection.templates else []
                tags.append(Tags(page.title, name, len(outlines), called, outline.categories))
            outlines.append(outline)
            if site.is_english:
                for pair in hearst_pairs(page.text):
                    shard.hearst[pair] += 1
    checkpoints.save(work / f"{name}.outlines", outlines)
    for ending, written in (("titles", rows), ("tags", tags)):
        with checkpoints.whole(work / f"{name}.{ending}") as path:
            write_rows(path, written)
    checkpoints.save(work / f"{name}.shard", shard)


def chosen_wiki(scans: list[Scan], wiki_url: str | None) -> str:
    """The one wiki that the graph is of."""
    wanted = Site(url=wiki_url).identity if wiki_url else None
    chosen = {
        wanted
        if wanted in scan.characters
        else max(scan.characters, key=scan.characters.__getitem__): scan.source
        for scan in scans
        if scan.characters
    }
    if not chosen:
        raise KgbuildError("Found nothing to build from: the dump holds no pages.")
    if len(chosen) > 1:
        (a, first), (b, second), *_ = chosen.items()
        raise KgbuildError(
            f"{first} is from {a} but {second} is from {b}. A graph is of one wiki: build each apart."
        )
    return str(next(iter(chosen)))
