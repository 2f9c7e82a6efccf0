"""Stage 3: articles as annotated documents, made once for all the prose extractors."""

from collections import Counter
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.graph.database import Database
from kgbuild.graph.rows import columns, write_rows
from kgbuild.kylin.prepared import worth_reading
from kgbuild.matching.agreement import name_key
from kgbuild.matching.documents import Document, Known, Sentence, split_sentences
from kgbuild.matching.mentions import Lexicon, MentionFinder
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.corpus import ShardRef
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.workers import Workers
from kgbuild.wikitext.prose import Section

LEXICON_FILE = "lexicon.msgpack"
_LEXICON_SIZE = 300_000
_LINK_COLUMNS = columns("label, target, list, n INT, page, sentence")
_NO_PROSE = frozenset(
    [
        "References",
        "External links",
        "See also",
        "Notes",
        "Further reading",
        "Bibliography",
        "Sources",
    ]
)


class Context(Struct, array_like=True):
    """What the graph knows of a page."""

    synsets: list[str]
    lists: list[str] | None
    synonyms: list[str] | None
    elsewhere: list[tuple[str, str]] | None
    classes: list[str] | None
    facts: list[tuple[str, str, str, str | None, list[str] | None]] | None


def documents(shard: ShardRef) -> list[Document]:
    return checkpoints.load(shard.file("documents"), list[Document])


@lru_cache(maxsize=1)
def mention_finder(folder: Path) -> MentionFinder:
    return MentionFinder(checkpoints.load(folder / LEXICON_FILE, Lexicon))


def make_documents(
    shards: list[ShardRef],
    db: Database,
    workers: Workers,
    report: Report,
    lent: Lexicon,
    learn: bool,
) -> None:
    """Needs the tables `pages`, `facts`, `redirects` and `superproperties`."""
    for part in workers.map("Reading prose", _split_once, shards):
        report.merge(part)
    db.run(f"""
        CREATE TABLE links AS SELECT label, coalesce(r.target, l.target) AS target, list, n, page, sentence
        FROM {db.read_json([shard.file("links") for shard in shards], _LINK_COLUMNS)} l
        LEFT JOIN redirects r ON r.title = l.target
    """)
    checkpoints.save(shards[0].work / LEXICON_FILE, _lexicon(db, lent) if learn else lent)
    by_name = {shard.name: shard for shard in shards}
    for name, rows in groupby(db.stream(_CONTEXTS), lambda row: row[0]):
        checkpoints.save(by_name[name].file("contexts"), {row[1]: row[2:] for row in rows})
    db.run("DROP TABLE links")
    workers.map("Annotating sentences", _annotate, shards)


def _split_once(shard: ShardRef) -> Report:
    return checkpoints.once(shard.file("split"), Report, lambda: _split(shard))


def _split(shard: ShardRef) -> Report:
    reader, report = shard.reader(), Report()
    found, links = [], Counter[tuple[str, str, str | None]]()
    for outline in shard.outlines():
        is_list = outline.title.startswith("List of ")
        try:
            sections: list[Section] = reader.sections(outline, lists=is_list)
        except Exception as error:  # one bad page must not end a build
            report.skip_page(outline.title, error)
            continue
        owner = outline.title if is_list else None
        links.update((s.text[a.start : a.end], a.target, owner) for s in sections for a in s.links)
        if not is_list:
            sentences = list(split_sentences(s for s in sections if s.heading not in _NO_PROSE))
            found.append(Document(outline.title, sentences, outline.categories))
            report.counts["sentences"] += len(sentences)
    rows: list[tuple[object, ...]] = [(*link, n) for link, n in links.items()]
    for document in found:
        openers = (s for s in document.sentences if s.links and s.links[0].start == 0)
        rows += [("", s.links[0].target, None, 0, document.title, s.text) for s in openers]
    checkpoints.save(shard.file("sentences"), found)
    with checkpoints.whole(shard.file("links")) as path:
        write_rows(path, (dict(zip(_LINK_COLUMNS, row, strict=False)) for row in rows))
    return report


def _lexicon(db: Database, lent: Lexicon) -> Lexicon:
    values = db.rows(f"""
        SELECT value, kind, count(DISTINCT page) AS n FROM facts
        WHERE kind IN ('entity', 'text') AND attribute IS NOT NULL AND length(value) BETWEEN 3 AND 60
        GROUP BY ALL HAVING n > 1 OR kind = 'entity' ORDER BY n DESC, value LIMIT {_LEXICON_SIZE}
    """)
    anchors = db.rows(f"""
        SELECT form, arg_max(target, (n, target)) AS usual, sum(n) AS total FROM (
            SELECT lower(label) AS form, target, sum(n) AS n FROM links
            WHERE NOT regexp_matches(label, '^[Tt]he |[,(]') GROUP BY ALL
        ) GROUP BY form
        HAVING max(n) >= 0.7 * total AND total >= if(contains(usual, '(') AND NOT contains(form, ' '), 10, 2)
        ORDER BY total DESC, form LIMIT {_LEXICON_SIZE}
    """)
    used = "SELECT title, target FROM redirects WHERE target IN (SELECT value FROM facts) ORDER BY title"
    redirects = dict(db.rows(f"{used} LIMIT {_LEXICON_SIZE}"))
    # Later entries win: a usual anchor text goes before a title, and a common name before a rare.
    names = [
        *redirects.items(),
        *(
            (v, v)
            for v, kind, n in reversed(values)
            if kind == "entity"
            and (n > 1 or " " in v)
            and "," not in v
            and "(" not in v
            and not v.startswith("The ")
        ),
    ]
    names += [(label, target) for label, target, _ in reversed(anchors)]
    entities = lent.entities | {name_key(name): title for name, title in names}
    counts: Counter[str] = Counter()
    for value, _, n in values:
        counts[name_key(value)] += n
    common = {key for key, n in counts.items() if n >= 4 and len(key) > 2}
    common |= {name_key(label) for label, target, _ in anchors if counts[name_key(target)] >= 10}
    return Lexicon(entities, lent.words | common - _FUNCTION_WORDS, redirects)


_FUNCTION_WORDS = frozenset(
    "and the for yes not none all one two was first also who new other see".split()
)
_CONTEXTS = """
    SELECT shard, title, synsets, lists, synonyms, elsewhere, classes, known FROM pages
    LEFT JOIN (SELECT target AS title, list_sort(list((page, sentence)))[:5] AS elsewhere FROM links
               WHERE sentence IS NOT NULL AND page <> target GROUP BY target) USING (title)
    LEFT JOIN (SELECT target AS title, list_sort(list(DISTINCT list)) AS lists FROM links
               WHERE list IS NOT NULL GROUP BY ALL) USING (title)
    LEFT JOIN (SELECT target AS title, list_sort(list(r.title))[:20] AS synonyms FROM redirects r
               GROUP BY target) USING (title)
    LEFT JOIN (SELECT page AS title, list_sort(list(DISTINCT class)) AS classes FROM facts
               WHERE entity = page AND class IS NOT NULL GROUP BY ALL) USING (title)
    LEFT JOIN (
        SELECT page AS title, list_sort(list(DISTINCT (above[5:], kind, value, unit, within))) AS known
        FROM facts f JOIN superproperties s ON s.class = coalesce(f.class, '') AND s.property = f.property
        WHERE entity = page AND kind NOT IN ('url', 'coordinate') GROUP BY ALL
    ) USING (title)
    ORDER BY shard
"""


def _annotate(shard: ShardRef) -> None:
    if shard.file("documents").exists():
        return
    found = checkpoints.load(shard.file("sentences"), list[Document])
    contexts = (
        checkpoints.load(shard.file("contexts"), dict[str, Context])
        if shard.file("contexts").exists()
        else {}
    )
    annotated = []
    for document in found:
        if context := contexts.get(document.title):
            document = msgspec.structs.replace(
                document, synsets=context.synsets, lists=context.lists or [],
                synonyms=context.synonyms or [], classes=context.classes or [],
            )  # fmt: skip
            document.elsewhere = [(page, Sentence(text)) for page, text in context.elsewhere or ()]
            for name, kind, value, unit, within in context.facts or ():
                document.facts.setdefault(name, []).append(
                    Known(kind, value, unit, tuple(within or ()))
                )
            mention_finder(shard.work).annotate(document, worth_reading(document))
            annotated.append(document)
    checkpoints.save(shard.file("documents"), annotated)
