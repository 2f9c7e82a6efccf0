"""A wiki and its pages, whatever format they came in."""

from urllib.parse import urlsplit

from msgspec import Struct

from kgbuild.errors import KgbuildError

ARTICLE, FILE, TEMPLATE, CATEGORY = 0, 6, 10, 14
PART = "  "
"""Joins a page's title to the name of another thing that it describes; no title has this."""

# Every wiki accepts these beside its own names.
CANONICAL_NAMESPACES = {
    "media": -2, "special": -1, "talk": 1, "user": 2, "user talk": 3, "project": 4,
    "file": FILE, "image": FILE, "mediawiki": 8, "template": TEMPLATE, "help": 12,
    "category": CATEGORY, "module": 828,
}  # fmt: skip


class Site(Struct, frozen=True):
    """What a dump says about its wiki."""

    name: str = ""
    url: str | None = None
    """A title appended to this gives the page's address."""
    language: str = "en"
    capitalises: bool = True
    namespaces: tuple[tuple[str, int], ...] = ()

    @property
    def identity(self) -> str:
        return (urlsplit(self.url).hostname if self.url else self.name) or "an unnamed wiki"

    @property
    def is_english(self) -> bool:
        return self.language.split("-")[0] in ("en", "simple")

    def namespace_numbers(self) -> dict[str, int]:
        return CANONICAL_NAMESPACES | {name.lower(): key for name, key in self.namespaces if name}


class Page(Struct):
    """One revision of a page."""

    site: Site
    title: str
    namespace: int
    revision: int
    timestamp: str
    text: str
    redirect: str | None = None


def article_path(address: str) -> str | None:
    """The start of page addresses, from a wiki's address or one of its pages'; None if broken."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    root = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    if parts.query.startswith("title=") or parts.path.endswith(".php"):
        return f"{root}{parts.path.rpartition('/')[0]}/index.php?title="
    if parts.path.rstrip("/").endswith("/wiki") or parts.path in ("", "/"):
        return root + (parts.path.rstrip("/") or "/wiki") + "/"
    return f"{root}{parts.path.rpartition('/')[0] or parts.path}/"


def checked_article_path(address: str) -> str:
    path = article_path(address)
    if path is None:
        raise KgbuildError(
            f"{address!r} is not a wiki's address. Give one like https://wiki.example/wiki/."
        )
    return path
