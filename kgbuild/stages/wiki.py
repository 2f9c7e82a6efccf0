"""The one wiki that the scanned shards are of."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Shard, Shared, Work
from kgbuild.errors import KgbuildError
from kgbuild.sources.page import Site
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.scanning import Overviews, Scans
from kgbuild.stages.settings import ReadingSettings
from kgbuild.values.language import Language, language_of
from kgbuild.wikitext.article import ArticleReader
from kgbuild.wikitext.catalogue import Catalogue
from kgbuild.wikitext.rules import Rules


class WikiFacts(Struct):
    site: Site
    dumped: Site
    """The site as its dump gives it, whatever `--wiki-url` says."""
    catalogue: Catalogue
    rules: Rules

    def is_source_of(self, other: Site) -> bool:
        """Whether a dump that says `other` is of this wiki."""
        if other.identity in (self.site.identity, self.dumped.identity):
            return True
        is_namesake = (other.name, other.language) == (self.dumped.name, self.dumped.language)
        return is_namesake and not self.dumped.url and bool(self.site.url)


class Wiki(Shared[WikiFacts]):
    """What it takes to read any page of the wiki."""

    def reader(self) -> ArticleReader:
        return _reader(self.path.parent)


@lru_cache(maxsize=1)
def _reader(folder: Path) -> ArticleReader:
    """Kept between a worker's tasks, with its caches."""
    wiki = Wiki(folder).load()
    return ArticleReader(wiki.site, wiki.catalogue, wiki.rules)


class WikiShards(Struct):
    """The shards that are of the wiki."""

    shards: list[Shard]
    hearst: dict[tuple[str, str], int]


def identify_wiki(
    scans: Scans, overviews: Overviews, earlier: Earlier, work: Work, settings: ReadingSettings, report: Report
) -> tuple[Wiki, Language, WikiShards]:  # fmt: skip
    known = Wiki(earlier.folder.data).load() if earlier.folder else None
    preferred = known.dumped if known else Site(url=settings.wiki_url)
    identity = _chosen_identity(scans, preferred.identity) if scans else None
    for damage in filter(None, (scan.damage for scan in scans)):
        if earlier.whole or not settings.allow_partial:  # --whole would remove every page after it
            raise KgbuildError(f"{damage}. Download it again; the graph is unchanged.")
        report.notes.append(f"{damage}; the pages before that were read.")
    catalogue, hearst, shards, site = Catalogue(), Counter[tuple[str, str]](), [], Site()
    unread: Counter[int] = Counter()
    catalogue.merge(known.catalogue if known else Catalogue())
    for shard in (Shard(work.folder, name) for scan in scans for name in scan.shards):
        contents = overviews.load(shard)
        if contents.site.identity != identity:
            reason = f"pages of {contents.site.identity} (--wiki-url chooses the wiki)"
            report.skipped[reason] += contents.report.counts["pages"]
            continue
        site = contents.site if len(contents.site.namespaces) >= len(site.namespaces) else site
        catalogue.merge(contents.catalogue)
        hearst.update(contents.hearst)
        unread.update(contents.unread)
        report.merge(contents.report)
        shards.append(shard)
    if known and shards and not known.is_source_of(site):
        raise KgbuildError(
            f"The graph is of {known.site.identity}, but the update is from {identity}. "
            "Build a graph of its own for that wiki."
        )
    for number, name in site.possible_content().items():
        if unread[number] and not known:
            report.notes.append(
                f"{name} has an infobox on {unread[number]:,} of its pages; --namespace reads them."
            )
    addressed = replace(site, url=settings.wiki_url or site.url)
    wiki = replace(
        known or WikiFacts(addressed, site, catalogue, settings.rules), catalogue=catalogue
    )
    return (
        Wiki(work.folder).saved(wiki),
        language_of(wiki.site.language),
        WikiShards(shards, hearst),
    )


def _chosen_identity(scans: Scans, preferred: str) -> str:
    """Of the wikis in one file, the preferred one or else the largest. All files must agree."""
    sources = {
        preferred if preferred in sizes else max(sizes, key=sizes.__getitem__): scan.source
        for scan in scans
        if (sizes := scan.characters)
    }
    if not sources:
        raise KgbuildError("Found nothing to build from: the dump holds no pages.")
    if len(sources) > 1:
        (a, first), (b, second), *_ = sources.items()
        raise KgbuildError(
            f"{first} is from {a} but {second} is from {b}. A graph is of one wiki: build each apart."
        )
    return next(iter(sources))
