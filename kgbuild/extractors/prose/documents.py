"""Articles as documents: their sentences' mentions, and what the graph knows of their subjects."""

from collections import Counter
from itertools import groupby

from msgspec import Raw, Struct, msgpack
from msgspec.structs import replace

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, ShardFiles, ShardRows
from kgbuild.extractors.prose.lessons import (
    KNOWN_VALUES,
    InfoboxValues,
    Lessons,
    ValueRow,
    known_values,
)
from kgbuild.extractors.prose.lexicon import WikiNames
from kgbuild.extractors.prose.sentences import Links, Sentences
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import Redirects
from kgbuild.kylin.prepared import for_new_facts, worth_reading
from kgbuild.matching.documents import Document, Sentence
from kgbuild.matching.matcher import stated_properties
from kgbuild.stages.classifying import Typings
from kgbuild.stages.reading import Articles
from kgbuild.stages.settings import ProseSettings

_MOST_SYNONYMS, _MOST_FROM_ELSEWHERE = 20, 5


class Documents(ShardFiles[list[Document]]):
    """Whole articles, if all sentences are to be parsed. Otherwise there are no such files."""


class Openings(ShardFiles[dict[str, Raw]]):
    """By title, articles cut to the sentences that Kylin may read. Each is decoded apart."""

    def documents(self, shard: Shard) -> list[Document]:
        return [msgpack.decode(raw, type=Document) for raw in self.load(shard).values()]


class StatedCount(Struct):
    owner: str
    property: str
    articles: int


class StatedCounts(Table[StatedCount]):
    """How many articles of each class state their infobox's value of each property."""


class _StatedFiles(ShardRows[StatedCount]): ...


class PageContext(Struct, array_like=True):
    kind: str | None
    synsets: list[str]
    lists: list[str] | None
    synonyms: list[str] | None
    elsewhere: list[tuple[str, str]] | None
    classes: list[str] | None
    values: list[ValueRow] | None


class _Contexts(ShardFiles[dict[str, PageContext]]): ...


def make_documents(
    corpus: Corpus, sentences: Sentences, links: Links, names: WikiNames, articles: Articles, typings: Typings,
    infobox: InfoboxValues, lessons: Lessons, redirects: Redirects, settings: ProseSettings, db: Database,
) -> tuple[Documents, Openings, StatedCounts]:  # fmt: skip
    rows = db.stream(t"""
        SELECT shard, title, kind, synsets, lists, synonyms, elsewhere, owners, known
        FROM {articles} JOIN {typings} USING (title)
        LEFT JOIN (SELECT target AS title, min((page, sentence), {_MOST_FROM_ELSEWHERE}) AS elsewhere
            FROM {links} WHERE sentence NOTNULL AND page <> target GROUP BY target) USING (title)
        LEFT JOIN (SELECT target AS title, list_sort(list(DISTINCT list_page)) AS lists
            FROM {links} WHERE list_page NOTNULL GROUP BY ALL) USING (title)
        LEFT JOIN (SELECT target AS title, list(r.title) AS synonyms
            FROM {redirects} r GROUP BY target) USING (title)
        LEFT JOIN (SELECT page AS title, list_sort(list(DISTINCT owner)) AS owners
            FROM {infobox} WHERE entity = page AND owner NOTNULL GROUP BY ALL) USING (title)
        LEFT JOIN (SELECT page AS title, {KNOWN_VALUES} AS known FROM {lessons} GROUP BY ALL) USING (title)
        ORDER BY shard
    """)
    waiting = {shard.name: shard for shard in corpus.shards}
    for name, group in groupby(rows, lambda row: row[0]):
        _Contexts().save(
            waiting.pop(name), {title: PageContext(*rest) for _, title, *rest in group}
        )
    for shard in waiting.values():
        _Contexts().save(shard, {})
    corpus.run("Annotating sentences", _annotate, sentences, names, settings.parse_all)
    return Documents(), Openings(), db.make(StatedCounts(), t"""
        SELECT owner, property, sum(articles) AS articles FROM {_StatedFiles().of(corpus.shards)} GROUP BY ALL
    """)  # fmt: skip


def _annotate(
    shard: Shard, _: Report, sentences: Sentences, names: WikiNames, is_whole: bool
) -> None:
    contexts, documents, openings = _Contexts().load(shard), [], {}
    counts = Counter[tuple[str, str]]()
    for plain in sentences.load(shard):
        if context := contexts.get(plain.title):
            document = replace(
                plain, kind=context.kind, synsets=context.synsets, lists=context.lists or [],
                synonyms=_likeliest_synonyms(context.synonyms or [], plain),
                classes=context.classes or [], facts=known_values(context.values),
                elsewhere=[(page, Sentence(text)) for page, text in context.elsewhere or ()],
            )  # fmt: skip
            opening = replace(document, sentences=worth_reading(document))
            names.finder().annotate(document, for_new_facts(opening).sentences)
            for owner in document.classes[:1]:
                stated = stated_properties(document.title, opening.sentences, document.facts)
                counts.update((owner, name) for name in stated)
            documents.append(document)
            openings[document.title] = Raw(msgpack.encode(opening))
    if is_whole:
        Documents().save(shard, documents)
    Openings().save(shard, openings)
    _StatedFiles().save(shard, [StatedCount(*key, count) for key, count in sorted(counts.items())])


def _likeliest_synonyms(titles: list[str], document: Document) -> list[str]:
    """Hundreds of titles may redirect to one article. Those that it uses itself come first."""
    text = " ".join(s.text for s in document.sentences) if len(titles) > _MOST_SYNONYMS else ""
    return sorted(titles, key=lambda title: (title not in text, title))[:_MOST_SYNONYMS]
