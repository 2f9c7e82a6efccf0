"""MediaWiki's XML export format, schemas 0.3 to 0.11."""

import re
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from kgbuild.sources.page import ARTICLE, Page, Site, article_path

_CHUNK = 1 << 17
_INTEGER = re.compile(r"\s*-?[0-9]{1,18}\s*")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# Old schemas do not give a redirect's target, and each language has its own keyword.
_REDIRECT = re.compile(r"\s*#(?P<keyword>\w+)\s*:?\s*\[\[:?(?P<target>[^\]|]+)")


class NotADump(Exception):
    """The bytes are not a dump at all, as against a dump that breaks off."""


def read_xml(stream: IO[bytes], every_revision: bool) -> Iterator[Page]:
    """The newest revision of each page or, in file order, all of them."""
    events = _events(stream)
    _, root = next(events)
    site = Site(language=root.get(_XML_LANG, "en"))
    namespaces = site.namespace_numbers()
    newest: Page | None = None
    for event, element in events:
        if event == "start":
            continue
        name = element.tag.rpartition("}")[2]
        if name == "siteinfo":
            site = _site(element, site.language)
            namespaces = site.namespace_numbers()
        elif name == "revision":
            page = _page(element, site, namespaces)
            if every_revision:
                yield page
            elif not newest or page.timestamp >= newest.timestamp:
                newest = page
            _discard(element)
        elif name == "page":
            if newest:
                yield newest
            newest = None
            _discard(element)


def _events(stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    parser: Any = etree.XMLPullParser(
        ("start", "end"),
        tag=("{*}mediawiki", "{*}siteinfo", "{*}page", "{*}revision"),
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=True,  # an oversized page is skipped later; libxml2 would end the whole file
    )
    started = False
    while True:
        chunk = stream.read1(_CHUNK)  # type: ignore[attr-defined]
        failure = None
        try:
            parser.feed(chunk) if chunk else parser.close()
        except etree.XMLSyntaxError as error:
            failure = error
        events = list(parser.read_events())
        if failure:  # lxml closes the open elements itself, as if the last page were whole
            starts = [
                n
                for n, (event, e) in enumerate(events)
                if event == "start" and e.tag.endswith("page")
            ]
            events = events[: starts[-1] if starts else not started]
        for event, element in events:
            if not started:
                _check_root(element)
                started = True
            yield event, element
        if not started:
            raise NotADump("it does not start with a <mediawiki> element")
        if failure:
            raise failure
        if not chunk:
            return


def _check_root(element: Any) -> None:
    if element.getparent() is not None or not element.tag.endswith("mediawiki"):
        raise NotADump("its root element is not <mediawiki>")
    if element.getroottree().docinfo.doctype:
        raise NotADump("it has a DOCTYPE, and kgbuild expands no XML entities")


def _discard(element: Any) -> None:
    """Free a finished element; lxml may still need the last one itself."""
    element.clear(keep_tail=True)
    previous = element.getprevious()
    if previous is not None and previous.tag == element.tag:
        element.getparent().remove(previous)


def _site(info: Any, language: str) -> Site:
    return Site(
        name=info.findtext("{*}sitename") or "",
        url=article_path(info.findtext("{*}base") or ""),
        language=language,
        capitalises=info.findtext("{*}case") != "case-sensitive",
        namespaces=tuple(
            (element.text or "", _integer(element.get("key")))
            for element in info.iter("{*}namespace")
        ),
    )


def _page(revision: Any, site: Site, namespaces: dict[str, int]) -> Page:
    skip = len(revision.tag) - len("revision")
    head = {child.tag[skip:]: child for child in revision.itersiblings(preceding=True)}
    body = {child.tag[skip:]: child.text or "" for child in revision}
    title = (
        " ".join((head["title"].text or "").replace("_", " ").split()) if "title" in head else ""
    )
    if "ns" in head:
        namespace = _integer(head["ns"].text)
    else:
        prefix, colon, _ = title.partition(":")
        namespace = namespaces.get(prefix.lower(), ARTICLE) if colon else ARTICLE
    text = body.get("text", "")
    redirect = None
    if match := _REDIRECT.match(text):
        keyword = match["keyword"]
        if "redirect" in head or keyword.isupper() or keyword.lower() == "redirect":
            redirect = match["target"]
    elif "redirect" in head and not text:
        redirect = head["redirect"].get("title")
    revision_id = _integer(body.get("id"))
    return Page(site, title, namespace, revision_id, body.get("timestamp", ""), text, redirect)


def _integer(text: str | None) -> int:
    return int(text) if text and _INTEGER.fullmatch(text) else 0
