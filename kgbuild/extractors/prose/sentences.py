"""Articles split into sentences, and the links in them."""

import re
from collections import Counter

from msgspec import Struct

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, ShardFiles, ShardRows
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import Redirects
from kgbuild.kylin.prepared import LATE_EVENT, OPENING_SENTENCES
from kgbuild.matching.documents import Document, Sentence, split_sentences
from kgbuild.stages.scanning import Outlines
from kgbuild.stages.settings import ProseSettings
from kgbuild.stages.wiki import Wiki
from kgbuild.wikitext.article import ArticleReader
from kgbuild.wikitext.outline import Outline
from kgbuild.wikitext.prose import Section, sections

_NO_PROSE = frozenset(
    ["References", "External links", "See also", "Notes", "Further reading", "Bibliography", "Sources"]
)  # fmt: skip
_BEFORE_HEADING = re.compile(r"^(?===)", re.MULTILINE)


class Sentences(ShardFiles[list[Document]]):
    """Each article's sentences, before their mentions are found.

    Unless all are to be parsed, those of its later sections that cannot give a fact are left out.
    """


class LinkRow(Struct, omit_defaults=True):
    """A link's text with its count; or else a sentence that starts with the link."""

    target: str
    label: str | None = None
    count: int | None = None
    list_page: str | None = None
    page: str | None = None
    sentence: str | None = None


class Links(Table[LinkRow]):
    """The links in prose, with their redirects followed."""


class _LinkFiles(ShardRows[LinkRow]): ...


def split_prose(
    corpus: Corpus, outlines: Outlines, wiki: Wiki, redirects: Redirects, settings: ProseSettings, db: Database
) -> tuple[Sentences, Links]:  # fmt: skip
    corpus.run("Reading prose", _split, outlines, wiki, settings.parse_all)
    return Sentences(), db.make(Links(), t"""
        SELECT link.* REPLACE (coalesce(r.target, link.target) AS target)
        FROM {_LinkFiles().of(corpus.shards)} link LEFT JOIN {redirects} r ON r.title = link.target
    """)  # fmt: skip


def _split(shard: Shard, report: Report, outlines: Outlines, wiki: Wiki, is_whole: bool) -> None:
    documents, links = list[Document](), Counter[tuple[str, str, str | None]]()
    for outline in outlines.current(shard):
        list_page = outline.title if outline.title.startswith("List of ") else None
        try:
            if list_page:
                read, sentences = wiki.reader().sections(outline, lists=True), list[Sentence]()
            else:
                read, sentences = read_prose(outline, wiki.reader(), is_whole)
        except Exception as error:  # one bad page must not end a build
            report.skip_page(outline.title, error)
            continue
        links.update((a.target, s.text[a.start : a.end], list_page) for s in read for a in s.links)
        if not list_page:
            documents.append(Document(outline.title, sentences, outline.categories))
            report.counts["sentences"] += len(sentences)
    rows = [LinkRow(target, label, count, owner) for (target, label, owner), count in links.items()]
    rows += [
        LinkRow(sentence.links[0].target, page=document.title, sentence=sentence.text)
        for document in documents
        for sentence in document.sentences
        if sentence.links and sentence.links[0].start == 0
    ]
    Sentences().save(shard, documents)
    _LinkFiles().save(shard, rows)


def read_prose(
    outline: Outline, reader: ArticleReader, is_whole: bool
) -> tuple[list[Section], list[Sentence]]:
    """The sections that were rendered, and their sentences."""
    reader.expander.start_page(outline.title)
    read, sentences = list[Section](), list[Sentence]()
    for part in [outline.body] if is_whole else _BEFORE_HEADING.split(outline.body):
        if wanted := part if len(sentences) < OPENING_SENTENCES else _late_events(part):
            rendered = list(sections(wanted, reader.expander, reader.titles, lists=False))
            read += rendered
            sentences += split_sentences(s for s in rendered if s.heading not in _NO_PROSE)
    return read, sentences


def _late_events(section: str) -> str:
    """A section's wikitext with only the paragraphs that tell of an end; or nothing."""
    heading, _, text = section.partition("\n")
    kept = [paragraph for paragraph in text.split("\n\n") if LATE_EVENT.search(paragraph)]
    return "\n\n".join([heading, *kept]) if kept else ""
