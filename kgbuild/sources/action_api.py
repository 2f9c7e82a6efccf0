"""MediaWiki's Action API: where a wiki has it, and queries with their continuation."""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

import httpx

from kgbuild.errors import KgbuildError
from kgbuild.sources import web
from kgbuild.sources.page import checked_article_path

Json = dict[str, Any]
_ALWAYS = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_BUSY = ("maxlag", "ratelimited", "readonly", "internal_api_error_DB")
_LONGEST_QUERY_STRING = 4000
_API_LINK = re.compile(r'<link rel="EditURI"[^>]*?href="([^"?]+)')


class NotAnApi(web.Unavailable):
    """The reply is not the API's: the wrong address, or a proxy's page."""


class ActionApi:
    def __init__(self, client: httpx.Client, url: str) -> None:
        self._client, self.url = client, url

    def query(self, **parameters: str) -> Iterator[Json]:
        """Each part of the result, asked for as it is needed."""
        position: dict[str, str] | None = {}
        while position is not None:
            reply = self.reply(parameters | position)
            yield reply.get("query", {})
            if (following := reply.get("continue")) == position:
                raise KgbuildError(f"{self.url} sends one part of a list again and again.")
            position = following

    def reply(self, parameters: dict[str, str]) -> Json:
        return web.patiently(self.url, partial(self._request, _ALWAYS | parameters))

    def _request(self, parameters: dict[str, str]) -> Json:
        if len(urlencode(parameters)) <= _LONGEST_QUERY_STRING:
            response = self._client.get(self.url, params=parameters)
        else:
            response = self._client.post(self.url, data=parameters)
        if response.status_code in (401, 403):
            raise NotAnApi(
                f"{self.url} refuses kgbuild ({web.status(response)}). "
                "Say who you are with --contact, or ask the wiki for a dump."
            )
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if not isinstance(reply, dict) or reply.keys().isdisjoint(
            ["query", "error", "continue", "batchcomplete"]
        ):
            raise NotAnApi(
                f"{self.url} did not answer as a MediaWiki API does ({web.status(response)}). "
                "Give --wiki the address of api.php, which the page Special:Version lists."
            )
        if isinstance(error := reply.get("error"), dict):
            code, info = str(error.get("code")), str(error.get("info")).rstrip(".")
            if code.startswith(_BUSY):
                raise web.Busy(info, response)
            advice = (
                "The wiki is private: build from a file that its Special:Export gives you"
                if code == "readapidenied"
                else "Run the same command later to continue, or ask the wiki for a dump"
            )
            raise web.Unavailable(f"{self.url} refused a query ({code}: {info}). {advice}.")
        if error or not response.is_success:
            raise NotAnApi(f"{self.url} is no MediaWiki API. Give --wiki the address of api.php.")
        self.url = str(response.url.copy_with(query=None))  # a redirect would turn POST into GET
        return reply


def find_api(client: httpx.Client, address: str) -> str:
    """The address of api.php, from that of a wiki or of any of its pages."""
    address = address.strip() if "://" in address else f"https://{address.strip()}"
    checked_article_path(address)
    failures = []
    for candidate in _candidates(client, address):
        api = ActionApi(client, candidate)
        try:
            api.reply({"meta": "siteinfo"})
        except NotAnApi as failure:
            failures.append(failure)
        else:
            return api.url
    raise failures[0]


def _candidates(client: httpx.Client, address: str) -> list[str]:
    if urlsplit(address).path.endswith("api.php"):
        return [address.partition("?")[0]]
    page = web.patiently(address, partial(client.get, address))
    # Every page of a wiki, even a missing one, links to its API, unless a skin drops the link.
    linked = map(html.unescape, _API_LINK.findall(page.text)[:1])
    places = (*linked, "api.php", "/w/api.php", "/api.php")
    return list(dict.fromkeys(urljoin(str(page.url), place) for place in places))
