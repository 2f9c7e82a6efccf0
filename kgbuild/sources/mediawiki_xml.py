"""MediaWiki's XML export format, schemas 0.3 to 0.11."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, groupby
from operator import itemgetter
from typing import Any

from lxml import etree

from kgbuild.sources.page import Page, Site, beside_main_page, spaced

CHUNK = 1 << 17
_INTEGER = re.compile(r"\s*-?[0-9]{1,18}\s*")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_START, _END = b"<mediawiki", b"</mediawiki>"
_PADDING = re.compile(rb"\A(?:\s+|<!--.*?-->)+", re.DOTALL)
# Each language has its own keyword.
_REDIRECT = re.compile(r"\s*[#＃](?P<keyword>[^\s\[:]+)\s*:?\s*\[\[:?(?P<target>[^\]|]+)")


class NotADump(Exception):
    """The bytes are not a dump at all, as against a dump that breaks off."""


class HasDoctype(Exception):
    """A dump may declare XML entities, which could read files or fill the memory."""


def read_xml(stream: Iterable[bytes], every_revision: bool) -> Iterator[Page]:
    """The newest revision of each page or, in file order, all of them."""
    for number, chunks in groupby(_numbered_chunks(stream), key=itemgetter(0)):
        try:
            yield from _read_export(_events(chunk for _, chunk in chunks), every_revision)
        except NotADump:
            if number:
                raise ValueError("what follows </mediawiki> is not another export") from None
            raise


def _numbered_chunks(stream: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The stream's bytes, each chunk with the number of its export: `cat` may have joined several."""
    number, tail = 0, b""  # the end tag may straddle two chunks
    yield number, b""  # so that an empty file is refused
    for chunk in stream:
        while chunk := chunk if tail else _PADDING.sub(b"", chunk):
            found = (tail + chunk).find(_END)
            if found < 0:
                yield number, chunk
                tail = (tail + chunk[-len(_END) :])[-len(_END) :]
                break
            end = found + len(_END) - len(tail)
            yield number, chunk[:end]
            number, tail, chunk = number + 1, b"", chunk[end:]


def _read_export(events: Iterator[tuple[str, Any]], every_revision: bool) -> Iterator[Page]:
    _, root = next(events)
    site = Site(language=root.get(_XML_LANG, "en"))
    newest: Page | None = None
    for event, element in events:
        if event == "start":
            continue
        name = element.tag.rpartition("}")[2]
        if name == "siteinfo":
            site = _site(element, site.language)
        elif name == "revision":
            page = _page(element, site, every_revision)
            if page and every_revision:
                yield page
            elif page and (not newest or page.version >= newest.version):
                newest = page
            _discard(element)
        elif name == "page":
            if newest:
                yield newest
            newest = None
            _discard(element)


def _events(chunks: Iterable[bytes]) -> Iterator[tuple[str, Any]]:
    parser: Any = etree.XMLPullParser(
        ("start", "end"),
        tag=("{*}mediawiki", "{*}siteinfo", "{*}page", "{*}revision"),
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=True,  # an oversized page is skipped later; libxml2 would end the whole file
    )
    started, opening = False, b""
    for chunk in chain(filter(None, chunks), [b""]):
        failure = None
        try:
            parser.feed(chunk) if chunk else parser.close()
        except etree.XMLSyntaxError as error:
            failure = error
        events = list(parser.read_events())
        if failure:  # lxml closes the open elements itself, as if the last page were whole
            is_page_start = [kind == "start" and node.tag.endswith("page") for kind, node in events]
            last_page = max(compress(count(), is_page_start), default=0 if started else 1)
            events = events[:last_page]
        if events and not started:
            _check_root(events[0][1])
            started = True
        if not started:
            opening += chunk
            has_broken_root = failure and _START in opening
            if (failure or not chunk or len(opening) >= CHUNK) and not has_broken_root:
                raise NotADump("it does not start with a <mediawiki> element")
        yield from events
        if failure:
            raise failure


def _check_root(element: Any) -> None:
    if element.getparent() is not None or not element.tag.endswith("mediawiki"):
        raise NotADump("its root element is not <mediawiki>")
    if element.getroottree().docinfo.doctype:
        raise HasDoctype("it has a DOCTYPE, and kgbuild expands no XML entities")


def _discard(element: Any) -> None:
    """Free a finished element; lxml may still need the last one itself."""
    element.clear(keep_tail=True)
    previous = element.getprevious()
    if previous is not None and previous.tag == element.tag:
        element.getparent().remove(previous)


def _site(info: Any, language: str) -> Site:
    return Site(
        name=info.findtext("{*}sitename") or "",
        url=beside_main_page(info.findtext("{*}base") or ""),
        language=language,
        capitalises=info.findtext("{*}case") != "case-sensitive",
        namespaces=tuple(
            (element.text or "", _integer(element.get("key")))
            for element in info.iter("{*}namespace")
        ),
    )


def _page(revision: Any, site: Site, in_history: bool) -> Page | None:
    """None for a revision whose text is withheld, as it is in a stub dump."""
    schema = revision.tag.removesuffix("revision")
    head = {tag.tag.removeprefix(schema): tag for tag in revision.itersiblings(preceding=True)}
    body = {tag.tag.removeprefix(schema): tag.text or "" for tag in revision}
    text = body.get("text", "")
    if not text and revision.xpath("*[local-name() = 'text'][@deleted or @bytes > 0]"):
        return None
    title = spaced(head["title"].text or "") if "title" in head else ""
    namespace = _integer(head["ns"].text) if "ns" in head else site.namespace_of(title)
    redirect = head["redirect"].get("title") if "redirect" in head else None
    # Old schemas give no target, and <redirect> tells nothing of a page's earlier revisions.
    if not redirect or (in_history and text):
        redirect = _written_redirect(text, is_marked="redirect" in head)
    revision_id = _integer(body.get("id"))
    return Page(site, title, namespace, revision_id, body.get("timestamp", ""), text, redirect)


def _written_redirect(text: str, is_marked: bool) -> str | None:
    """Where the dump marks no redirect, only its keyword tells one from a numbered list."""
    if not (match := _REDIRECT.match(text)):
        return None
    keyword = match["keyword"]
    is_keyword = keyword.isalpha() and (keyword.isupper() or keyword.lower() == "redirect")
    return match["target"] if is_marked or is_keyword else None


def _integer(text: str | None) -> int:
    return int(text) if text and _INTEGER.fullmatch(text) else 0
