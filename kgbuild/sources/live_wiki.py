"""The questions that a fetch or an update asks of a running wiki."""

from collections.abc import Iterable, Iterator
from itertools import batched, islice
from urllib.parse import quote, urljoin

from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.sources.action_api import ActionApi, Json
from kgbuild.sources.page import ARTICLE, CATEGORY, TEMPLATE, Page, Site

_BATCH = 50  # the most titles, or revisions with their text, that the API allows in a request
_LOGS = ("delete", "move", "import", "merge")  # they change pages without a new revision
_REVISIONS = {"prop": "revisions", "rvprop": "ids|timestamp|content", "rvslots": "main"}


class Resolved(Struct):
    pages: list[str] = []
    """The pages that the titles lead to."""
    redirects: dict[str, str] = {}
    """The redirects on the way, with their targets."""
    missing: list[str] = []


class Activity(Struct):
    """What was done on a wiki."""

    revisions: dict[str, int | None] = {}
    """Each touched title's newest revision; None where only the page itself can tell."""
    moves: list[tuple[str, str]] = []
    """The old and the new title, the oldest move first."""

    def with_new_names(self, titles: set[str]) -> set[str]:
        for old, new in self.moves:
            if old in titles and new in self.revisions:
                titles = titles | {new}
        return titles


class LiveWiki:
    def __init__(self, api: ActionApi) -> None:
        self._api = api
        info = next(api.query(meta="siteinfo", siprop="general|namespaces|statistics"))
        general, namespaces = info["general"], info["namespaces"].values()
        if not all("name" in namespace for namespace in namespaces):  # formatversion=2 is unknown
            raise KgbuildError(
                f"{api.url} runs {general['generator']}, and fetch needs 1.25 or later. "
                "Build from a file that its Special:Export gives you."
            )
        url = urljoin(general["base"], general["articlepath"]).partition("$1")[0]
        # The main page's own address may be the root, which hides where the other pages are.
        self.main_page = url + quote(general["mainpage"].replace(" ", "_"), safe=":")
        self.time: str = general["time"]
        self.articles: int = info["statistics"]["articles"]
        site = Site(
            name=general["sitename"],
            url=url,
            language=general["lang"],
            capitalises=general["case"] != "case-sensitive",
            namespaces=tuple((space["name"], space["id"]) for space in namespaces),
        )
        content = {space["name"] for space in namespaces if space.get("content")}
        self.site = site.with_content(content.intersection(site.possible_content().values()))

    def members(self, category: str) -> tuple[list[str], list[str]]:
        """A category's articles, and its subcategories without their prefix."""
        parts = self._api.query(
            list="categorymembers", cmtitle=f"Category:{category}", cmtype="page|subcat",
            cmlimit="max",
        )  # fmt: skip
        members = [member for part in parts for member in part.get("categorymembers", [])]
        return (
            [page["title"] for page in members if self.site.is_content(page["ns"])],
            [page["title"].partition(":")[2] for page in members if page["ns"] == CATEGORY],
        )

    def resolve(self, titles: Iterable[str]) -> Resolved:
        found = Resolved()
        for part in self._about(titles, redirects="1"):
            found.redirects |= {hop["from"]: hop["to"] for hop in part.get("redirects", [])}
            found.missing += [link["title"] for link in part.get("interwiki", [])]
            for page in part.get("pages", []):
                (found.pages if "pageid" in page else found.missing).append(page["title"])
        return found

    def redirects_to(self, titles: Iterable[str]) -> list[str]:
        content = "|".join(map(str, (ARTICLE, *self.site.content_namespaces)))
        parts = self._about(titles, prop="redirects", rdnamespace=content, rdlimit="max")
        return [alias["title"] for page in _pages(parts) for alias in page.get("redirects", [])]

    def templates_in(self, titles: Iterable[str]) -> list[str]:
        """The templates that the pages use, directly or through other templates."""
        parts = self._about(
            titles, generator="templates", gtlnamespace=str(TEMPLATE), gtllimit="max"
        )
        return [page["title"] for page in _pages(parts) if "pageid" in page]

    def current(self, titles: Iterable[str], redirects: dict[str, str]) -> Iterator[Page]:
        for page in _pages(self._about(titles, **_REVISIONS)):
            yield from self._revisions(page, redirects.get(page["title"]))

    def activity(self, since: str, namespaces: list[int]) -> Activity:
        """From the revisions and the logs, which a wiki keeps for good, unlike its recent changes."""
        found, wanted = Activity(), "|".join(map(str, namespaces))
        edits = self._since(since, "allrevisions", "arv", prop="ids", namespace=wanted)
        for page in edits:
            found.revisions[page["title"]] = page["revisions"][-1]["revid"]
        for kind in _LOGS:
            for event in self._since(since, "logevents", "le", prop="title|details", type=kind):
                details = event.get("params") or {}
                ends = [(event.get("ns"), event.get("title", ""))]
                if kind == "move" and "target_title" in details:
                    ends.append((details["target_ns"], details["target_title"]))
                    found.moves.append((event["title"], details["target_title"]))
                found.revisions |= {title: None for space, title in ends if space in namespaces}
        return found

    def _since(self, time: str, name: str, prefix: str, **options: str) -> Iterator[Json]:
        options |= {"dir": "newer", "limit": "max"} | ({"start": time} if time else {})
        for part in self._api.query(list=name, **{prefix + k: v for k, v in options.items()}):
            if name not in part:
                raise KgbuildError(
                    f"{self._api.url} cannot list {name}: update --wiki needs MediaWiki 1.27 or later. "
                    "Update from a new dump, with --whole."
                )
            yield from part[name]

    def history(self, title: str, limit: int) -> list[Page]:
        """The latest revisions, the oldest of them first."""
        parts = self._api.query(titles=title, rvlimit=str(min(limit, _BATCH)), **_REVISIONS)
        revisions = (found for page in _pages(parts) for found in self._revisions(page, None))
        return list(islice(revisions, limit))[::-1]

    def _revisions(self, page: Json, redirect: str | None) -> Iterator[Page]:
        for revision in page.get("revisions", []):
            # Slots came with MediaWiki 1.32. A hidden revision has no content.
            text = revision.get("slots", {}).get("main", revision).get("content")
            if text is not None:
                version = revision["revid"], revision["timestamp"]
                yield Page(self.site, page["title"], page["ns"], *version, text, redirect)

    def _about(self, titles: Iterable[str], **parameters: str) -> Iterator[Json]:
        for batch in batched(sorted(set(titles)), _BATCH, strict=False):
            yield from self._api.query(titles="|".join(batch), **parameters)


def _pages(parts: Iterable[Json]) -> Iterator[Json]:
    return (page for part in parts for page in part.get("pages", []))
