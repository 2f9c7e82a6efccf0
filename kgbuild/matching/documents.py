"""Text as the extractors see it."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from kgbuild.wikitext.prose import ABBREVIATION, LinkSpan, Section

MAX_SENTENCE = 1000
_MIN_SENTENCE = 15
_BREAK = re.compile(rf"(?=[.!?]){ABBREVIATION}[.!?][\"”')]*+ (?=[\"“(]?[A-ZÀ-Þ0-9])|\n")
TOKEN = re.compile(r"\w+(?:[.,]\d+)*|[^\w\s]")


class Known(Struct, array_like=True, gc=False):
    """A value that an infobox gives, or that a text does."""

    kind: str
    value: str
    unit: str | None = None
    within: tuple[str, ...] = ()


class Mention(Struct, array_like=True, gc=False):
    """A span that could be a value."""

    start: int
    end: int
    value: Known
    source: str
    """`link`, `figure`, `name` for capitalised words, or `lexicon` for a value known elsewhere."""
    keys: tuple[str, ...] = ()
    """For a name, the forms under which it is compared."""


class Sentence(Struct, array_like=True):
    text: str
    section: str = ""
    links: list[LinkSpan] = []
    mentions: list[Mention] | None = None
    """None until something needs them."""


class Document(Struct):
    title: str
    sentences: list[Sentence]
    categories: list[str] = []
    synsets: list[str] = []
    """Its types, from its categories and first sentence."""
    lists: list[str] = []
    """The list pages that link to it."""
    synonyms: list[str] = []
    """The titles that redirect to it."""
    classes: list[str] = []
    """Those of its own infoboxes."""
    facts: dict[str, list[Known]] = {}
    """Its infobox's values by property id, under their superproperties too."""
    elsewhere: list[tuple[str, Sentence]] = []
    """Sentences of other articles that start with a link to it, each with that article's title."""


class Extraction(Struct):
    """A fact read from text."""

    page: str
    property: str
    value: Known
    extractor: str
    confidence: float
    evidence: str
    mention: str
    document: str | None = None
    """Where the sentence is, if not in the page itself."""


def link_targets(sentences: list[Sentence]) -> dict[str, str]:
    """By the text of the link. A name that an article links once means the same elsewhere in it."""
    return {s.text[a.start : a.end]: a.target for s in reversed(sentences) for a in s.links}


def split_sentences(sections: Iterable[Section]) -> Iterator[Sentence]:
    """By rule: spaCy's tokenizer alone takes ten times as long, and its parser 500 times."""
    for section in sections:
        start, links, next_link = 0, section.links, 0
        for end in [*(match.end() for match in _BREAK.finditer(section.text)), len(section.text)]:
            last = next_link
            while last < len(links) and links[last].start < end:
                last += 1
            if last > next_link and links[last - 1].end > end:
                continue  # a full stop inside a link
            text = section.text[start:end].rstrip()
            if _MIN_SENTENCE <= len(text) <= MAX_SENTENCE:
                spans = [
                    LinkSpan(s.start - start, s.end - start, s.target)
                    for s in links[next_link:last]
                ]
                yield Sentence(text, section.heading, spans)
            start, next_link = end, last


def plain_sentences(text: str) -> list[Sentence]:
    """Of text without markup, whose paragraphs may be wrapped."""
    paragraphs = (
        " ".join(part.split()) for part in re.split(r"\n\s*\n|(?<=[.!?\"”])[ \t\r]*\n", text)
    )
    return list(split_sentences(Section("", paragraph, []) for paragraph in paragraphs))
