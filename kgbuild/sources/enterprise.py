"""Wikimedia Enterprise's format: one JSON article a line."""

import re
from collections.abc import Iterator
from functools import cache
from typing import IO

import msgspec
from msgspec import Struct, field

from kgbuild.sources.mediawiki_xml import NotADump
from kgbuild.sources.page import ARTICLE, CATEGORY, TEMPLATE, Page, Site, article_path

_NOT_XML_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


class _Part(Struct):
    identifier: int | str = 0
    name: str = ""
    url: str = ""
    wikitext: str = ""


class _Article(Struct):
    name: str
    is_part_of: _Part
    article_body: _Part = field(default_factory=_Part)
    in_language: _Part = field(default_factory=_Part)
    namespace: _Part = field(default_factory=_Part)
    version: _Part = field(default_factory=_Part)
    date_modified: str = ""
    categories: list[_Part] = []
    templates: list[_Part] = []
    redirects: list[_Part] = []


def read_enterprise(stream: IO[bytes]) -> Iterator[Page]:
    decoder = msgspec.json.Decoder(_Article)
    known: dict[str, dict[str, int]] = {}
    for number, line in enumerate(stream, 1):
        if not line.strip():
            continue
        try:
            article = decoder.decode(line.decode("utf-8-sig"))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            problem = f"line {number}: {error}"
            raise (ValueError if known else NotADump)(problem) from None
        # The format lists no namespaces, but the names of categories and templates show two.
        namespaces = known.setdefault(article.is_part_of.url, {})
        for key, parts in ((CATEGORY, article.categories), (TEMPLATE, article.templates)):
            if parts:
                namespaces.setdefault(parts[0].name.partition(":")[0], key)
        language = str(article.in_language.identifier or "en")
        site = _site(article.is_part_of.url, language, tuple(namespaces.items()))
        text = _NOT_XML_TEXT.sub("", article.article_body.wikitext)
        namespace, revision = int(article.namespace.identifier), int(article.version.identifier)
        yield Page(site, article.name, namespace, revision, article.date_modified, text)
        for redirect in article.redirects:
            yield Page(site, redirect.name, ARTICLE, 0, "", "", article.name)


@cache
def _site(url: str, language: str, namespaces: tuple[tuple[str, int], ...]) -> Site:
    return Site(url, article_path(url), language, "wiktionary" not in url, namespaces)
