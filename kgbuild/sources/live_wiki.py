"""The questions that a fetch asks of a running wiki."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.sources.action_api import ActionApi, Json
from kgbuild.sources.page import ARTICLE, CATEGORY, TEMPLATE, Page, Site, article_path

_BATCH = 50  # the most titles, or revisions with their text, that the API allows in a request
_REVISIONS = {"prop": "revisions", "rvprop": "ids|timestamp|content", "rvslots": "main"}


class Resolved(Struct):
    pages: list[str] = []
    """What the titles lead to."""
    redirects: dict[str, str] = {}
    """Those on the way, with their targets."""
    missing: list[str] = []


class LiveWiki:
    def __init__(self, api: ActionApi) -> None:
        self._api = api
        info = next(api.query(meta="siteinfo", siprop="general|namespaces"))
        general, namespaces = info["general"], info["namespaces"].values()
        if not all("name" in namespace for namespace in namespaces):  # formatversion=2 is unknown
            raise KgbuildError(
                f"{api.url} runs {general['generator']}, and fetch needs 1.25 or later. "
                "Build from a file that its Special:Export gives you."
            )
        self.main_page: str = general["base"]
        self.site = Site(
            name=general["sitename"],
            url=article_path(self.main_page),
            language=general["lang"],
            capitalises=general["case"] != "case-sensitive",
            namespaces=tuple((each["name"], each["id"]) for each in namespaces),
        )

    def members(self, category: str) -> tuple[list[str], list[str]]:
        """A category's articles, and its subcategories without their prefix."""
        parts = self._api.query(
            list="categorymembers", cmtitle=f"Category:{category}", cmtype="page|subcat",
            cmlimit="max",
        )  # fmt: skip
        members = [member for part in parts for member in part.get("categorymembers", [])]
        return (
            [each["title"] for each in members if each["ns"] == ARTICLE],
            [each["title"].partition(":")[2] for each in members if each["ns"] == CATEGORY],
        )

    def resolve(self, titles: Iterable[str]) -> Resolved:
        found = Resolved()
        for part in self._about(titles, redirects="1"):
            found.redirects |= {each["from"]: each["to"] for each in part.get("redirects", [])}
            found.missing += [each["title"] for each in part.get("interwiki", [])]
            for page in part.get("pages", []):
                (found.pages if "pageid" in page else found.missing).append(page["title"])
        return found

    def redirects_to(self, titles: Iterable[str]) -> list[str]:
        parts = self._about(titles, prop="redirects", rdnamespace=str(ARTICLE), rdlimit="max")
        return [each["title"] for page in _pages(parts) for each in page.get("redirects", [])]

    def templates_in(self, titles: Iterable[str]) -> list[str]:
        """Also the templates that those use."""
        parts = self._about(
            titles, generator="templates", gtlnamespace=str(TEMPLATE), gtllimit="max"
        )
        return [page["title"] for page in _pages(parts) if "pageid" in page]

    def current(self, titles: Iterable[str], redirects: dict[str, str]) -> Iterator[Page]:
        for page in _pages(self._about(titles, **_REVISIONS)):
            yield from self._revisions(page, redirects.get(page["title"]))

    def history(self, title: str, limit: int) -> list[Page]:
        """The latest revisions, the oldest of them first."""
        parts = self._api.query(titles=title, rvlimit=str(min(limit, _BATCH)), **_REVISIONS)
        revisions = (each for page in _pages(parts) for each in self._revisions(page, None))
        return list(islice(revisions, limit))[::-1]

    def _revisions(self, page: Json, redirect: str | None) -> Iterator[Page]:
        for each in page.get("revisions", []):
            # Slots came with MediaWiki 1.32. A hidden revision has no content.
            text = each.get("slots", {}).get("main", each).get("content")
            if text is not None:
                yield Page(
                    self.site, page["title"], page["ns"], each["revid"], each["timestamp"], text,
                    redirect,
                )  # fmt: skip

    def _about(self, titles: Iterable[str], **parameters: str) -> Iterator[Json]:
        ordered = sorted(set(titles))
        for start in range(0, len(ordered), _BATCH):
            batch = "|".join(ordered[start : start + _BATCH])
            yield from self._api.query(titles=batch, **parameters)


def _pages(parts: Iterable[Json]) -> Iterator[Json]:
    return (page for part in parts for page in part.get("pages", []))
