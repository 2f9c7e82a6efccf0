"""What a live wiki has changed since a graph was made, as the input of an update."""

from pathlib import Path

from msgspec import Struct

from kgbuild.engine.workers import Workers
from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import Folder
from kgbuild.graph.tables import opened
from kgbuild.sources import web
from kgbuild.sources.action_api import ActionApi, find_api
from kgbuild.sources.dump_writer import write_dump
from kgbuild.sources.live_wiki import Activity, LiveWiki
from kgbuild.sources.page import ARTICLE, CATEGORY, TEMPLATE
from kgbuild.stages.earlier import Earlier, complete_until
from kgbuild.stages.wiki import Wiki

_LEAST_WHOLE_SHARE = 0.5  # of a wiki's articles, for a graph to be surely of all of it


class LiveSource(Struct):
    address: str
    new_pages: bool | None
    """Whether to take pages that the graph does not have. None where the user has not said."""
    contact: str | None


def catch_up(
    graph: Folder, source: LiveSource, dump: Path, workers: Workers
) -> tuple[list[str], Earlier]:
    """Saves the changed pages as `dump`. Gives the update's dumps and its start."""
    known = Wiki(graph.data).load()
    with web.client(source.address, source.contact) as client, workers:
        wiki = LiveWiki(ActionApi(client, find_api(client, source.address)))
        if not known.is_source_of(wiki.site):
            raise KgbuildError(
                f"The graph is of {known.site.identity}, but --wiki is {wiki.site.identity}. "
                "Give the address of the graph's wiki."
            )
        namespaces = [ARTICLE, *known.site.content_namespaces]
        if takes_new := _takes_new_pages(graph, wiki, source):
            namespaces += [TEMPLATE, CATEGORY]
        with workers.step("Listing changes"), opened(graph) as db:
            activity = wiki.activity(complete_until(graph, db), namespaces)
        held = _held_revisions(graph, activity)
        titles = set(activity.revisions) if takes_new else activity.with_new_names(set(held))
        stale = {title for title in titles if activity.revisions[title] != held.get(title, -1)}
        with workers.step("Fetching changed pages"), dump.open("wb") as file:
            found = wiki.resolve(stale)
            pages = wiki.current(stale.difference(found.missing), found.redirects)
            write_dump(file, wiki.site, wiki.main_page, ([page] for page in pages))
    deleted = sorted(stale.intersection(found.missing, held))
    dumps = [str(dump)] if stale.difference(found.missing) else []
    return dumps, Earlier(graph, deleted, live_at=wiki.time)


def _takes_new_pages(graph: Folder, wiki: LiveWiki, source: LiveSource) -> bool:
    """A graph of one topic must not fill with all that a large wiki has edited."""
    if source.new_pages is not None:
        return source.new_pages
    with opened(graph) as db:
        seen = db.one("SELECT count(*) FROM versions")
    if seen < _LEAST_WHOLE_SHARE * wiki.articles:
        raise KgbuildError(
            f"The graph has only {seen:,} of the wiki's {wiki.articles:,} articles. "
            "Add --no-new-pages to update just those, or --new-pages to take every changed page."
        )
    return True


def _held_revisions(graph: Folder, activity: Activity) -> dict[str, int]:
    """The graph's revision of each of the touched titles that it has."""
    with opened(graph) as db:
        return dict(db.rows(t"""
            SELECT title, revision FROM versions
            WHERE NOT is_deleted AND title IN (SELECT unnest({list(activity.revisions)}::VARCHAR[]))
        """))  # fmt: skip
