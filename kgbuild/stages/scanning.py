"""Dumps cut into shards of outlines, with the redirects and templates found on the way."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from msgspec import Struct, field

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Shard, ShardFiles, ShardRows, Work
from kgbuild.engine.workers import Workers
from kgbuild.errors import PageRefused
from kgbuild.kog.hearst import hearst_pairs
from kgbuild.sources.page import ARTICLE, CATEGORY, TEMPLATE, Page, Site
from kgbuild.stages.selection import TagFiles, Tags, called_templates
from kgbuild.stages.settings import ReadingSettings
from kgbuild.stages.sharding import Scan, Sharder
from kgbuild.values.language import language_of
from kgbuild.wikitext.calls import MAX_PAGE_CHARACTERS
from kgbuild.wikitext.catalogue import Catalogue
from kgbuild.wikitext.maintenance import is_marked_as_maintenance
from kgbuild.wikitext.outline import INFOBOX_NAME, Outline, Outliner
from kgbuild.wikitext.titles import Titles

_FIRST_CUSTOM_NAMESPACE = 100  # the odd ones are for talk
_BOX_REACH = 2000


class Dumps(Struct):
    files: list[str]
    keep_text: bool
    """Whether some extractor reads more of a page than its lead and its templates."""
    allow_partial: bool


class SeenVersion(Struct):
    title: str
    timestamp: str
    revision: int
    shard: str
    position: int | None = None
    """Among the shard's outlines. A redirect, or an empty or unreadable page, has none."""
    target: str | None = None


class VersionFiles(ShardRows[SeenVersion]):
    """Every version of an article's title that the dumps hold."""


class Outlines(ShardFiles[list[Outline]]):
    """Each article cut into the parts that facts come from."""

    def current(self, shard: Shard) -> list[Outline]:
        dropped = set(shard.superseded)
        return [outline for at, outline in enumerate(self.load(shard)) if at not in dropped]


class Definition(Struct, array_like=True):
    """The page of a template, or of what an extension keeps in a namespace of its own."""

    title: str
    namespace: int
    version: tuple[str, int]
    text: str


class Definitions(ShardFiles[list[Definition]]):
    """They are empty unless the articles' text is kept."""


class ShardContents(Struct):
    site: Site
    catalogue: Catalogue = field(default_factory=Catalogue)
    hearst: dict[tuple[str, str], int] = field(default_factory=Counter)
    unread: dict[int, int] = field(default_factory=Counter)
    """How many pages of each other namespace have an infobox."""
    report: Report = field(default_factory=Report)


class Overviews(ShardFiles[ShardContents]):
    """What each shard tells of the wiki as a whole. It is the last of a shard's files to be saved."""


class Scans(list[Scan]):
    """One for each dump."""


def scan_dumps(
    dumps: Dumps, work: Work, settings: ReadingSettings, workers: Workers
) -> tuple[Scans, Overviews, Outlines, VersionFiles, TagFiles, Definitions]:
    write = partial(_write_shard, settings, dumps.keep_text)
    sharder = Sharder(work.folder, write, allow_partial=dumps.allow_partial)
    scans = Scans(sharder.scan(dumps.files, workers, "Reading dumps"))
    return scans, Overviews(), Outlines(), VersionFiles(), TagFiles(), Definitions()


def _write_shard(
    settings: ReadingSettings, keep_text: bool, shard: Shard, pages: list[Page]
) -> None:
    if not Overviews().path(shard).exists():
        _ShardWriter(shard, pages[0].site, settings, keep_text).write(pages)


def _definitions(pages: list[Page]) -> Iterator[Definition]:
    for page in pages:
        is_wanted = page.namespace == TEMPLATE or _is_custom(page.namespace)
        if is_wanted and len(page.text) <= MAX_PAGE_CHARACTERS:
            yield Definition(page.title, page.namespace, page.version, page.text)


def _is_custom(namespace: int) -> bool:
    return namespace >= _FIRST_CUSTOM_NAMESPACE and namespace % 2 == 0


class _ShardWriter:
    def __init__(
        self, shard: Shard, site: Site, settings: ReadingSettings, keep_text: bool
    ) -> None:
        self._shard, self._selection, self._keep_text = shard, settings.selection, keep_text
        self._contents = ShardContents(site.with_content(settings.namespaces))
        self._report = self._contents.report
        self._titles = Titles(self._contents.site)
        self._outliner = Outliner(self._titles)
        self._outlines: list[Outline] = []
        self._versions: list[SeenVersion] = []
        self._tags: list[Tags] = []

    def write(self, pages: list[Page]) -> None:
        self._report.counts["pages"] = len(pages)
        for page in pages:
            if page.namespace == TEMPLATE:
                self._contents.catalogue.add_template(page, self._titles)
            elif page.title and self._contents.site.is_content(page.namespace):
                self._versions.append(self._version(page))
            else:
                self._add_other(page)
        Outlines().save(self._shard, self._outlines)
        VersionFiles().save(self._shard, self._versions)
        TagFiles().save(self._shard, self._tags)
        Definitions().save(self._shard, list(_definitions(pages)) if self._keep_text else [])
        Overviews().save(self._shard, self._contents)

    def _add_other(self, page: Page) -> None:
        self._report.skipped["pages outside the article namespace"] += 1
        if _is_custom(page.namespace) and "{{" in page.text:
            self._contents.unread[page.namespace] += any(
                INFOBOX_NAME.search(name)
                for name in called_templates(page.text[:_BOX_REACH], self._titles)
            )
        if page.namespace == CATEGORY and is_marked_as_maintenance(page.text):
            self._contents.catalogue.hidden_categories.add(self._titles.resolve(page.title)[1])
        if page.namespace == CATEGORY and self._selection.categories:
            with suppress(PageRefused):
                name, parents = (
                    self._titles.resolve(page.title)[1],
                    self._outliner.outline(page).categories,
                )
                self._tags.append(Tags(name, self._shard.name, None, [], parents))

    def _version(self, page: Page) -> SeenVersion:
        """A page that gives no facts is still a version of its title, and supersedes older ones."""
        version = SeenVersion(page.title, page.timestamp, page.revision, self._shard.name)
        if page.redirect:
            namespace, target = self._titles.resolve(page.redirect)
            version.target = target if namespace == ARTICLE and target else None
        elif not page.text or page.text.isspace():
            self._report.skipped["empty pages"] += 1
        else:
            try:
                version.position = self._add_article(page)
            except Exception as error:  # one bad page must not end a build
                self._report.skip_page(page.title, error)
        return version

    def _add_article(self, page: Page) -> int:
        outline, position = self._outliner.outline(page, self._keep_text), len(self._outlines)
        self._contents.catalogue.add_article(outline)
        if self._selection:
            called = called_templates(page.text, self._titles) if self._selection.templates else []
            self._tags.append(
                Tags(page.title, self._shard.name, position, called, outline.categories)
            )
        if language_of(page.site.language).has_wordnet:
            for pair in hearst_pairs(page.text):
                self._contents.hearst[pair] += 1
        self._outlines.append(outline)
        return position
