"""The part of the name index that finds a thing by any words of its names.

Things are numbered from the most prominent, and SQLite's full-text index gives its matches in that
order. So a search stops at its limit, however many things match.
"""

import re
import sqlite3
from collections.abc import Iterable
from itertools import batched
from string.templatelib import Template

from kgbuild.fact import CATEGORY_OF
from kgbuild.graph.database import Database
from kgbuild.graph.schema import NAMESAKE
from kgbuild.graph.sql import Identifier, rendered
from kgbuild.query.folding import folded

DESCRIBED, LINKED = Identifier("described_words"), Identifier("linked_words")
"""The full-text tables of the things that a page describes, and of those that are only linked to."""
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # in Chinese and Japanese each character is a word here
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_BATCH = 10_000


def words_of(name: str) -> list[str]:
    return _WORD.findall(folded(name))


def matching(table: Identifier, words: Iterable[Iterable[str]], is_prefix: bool) -> Template:
    """A table of the things that have one spelling of each of the words, which `words_of` gave."""
    star = "*" * is_prefix
    query = " AND ".join(f"({' OR '.join(f'"{one}"{star}' for one in forms)})" for forms in words)
    return t"{table} AS found JOIN things ON id = found.rowid AND {table} MATCH {query}"


def write_words(db: Database, index: sqlite3.Connection) -> None:
    index.executescript("""
        CREATE TABLE things (id INTEGER PRIMARY KEY, title, page, sentence, mentions);
        CREATE TABLE words (word PRIMARY KEY) WITHOUT ROWID""")
    for table in (DESCRIBED, LINKED):
        index.execute(rendered(t"""CREATE VIRTUAL TABLE {table} USING fts5(
            text, content = '', detail = none, columnsize = 0, tokenize = 'ascii', prefix = '1 2 3')"""))  # fmt: skip
    for batch in batched(enumerate(db.stream(_things())), _BATCH, strict=False):
        index.executemany(
            "INSERT INTO things VALUES (?, ?, ?, ?, ?)", ((n, *row[:-1]) for n, row in batch)
        )
        for table, is_described in ((DESCRIBED, True), (LINKED, False)):
            texts = (
                (n, " ".join(words_of(f"{title} {aliases or ''}")))
                for n, (title, page, *_, aliases) in batch
                if bool(page) == is_described
            )
            index.executemany(rendered(t"INSERT INTO {table} (rowid, text) VALUES (?, ?)"), texts)
    for table in (DESCRIBED, LINKED):
        index.executescript(rendered(t"""
            INSERT INTO {table} ({table}) VALUES ('optimize');
            CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, {table}, row);
            INSERT OR IGNORE INTO words SELECT term FROM terms; DROP TABLE terms"""))  # fmt: skip
    index.execute("CREATE INDEX by_title ON things (title)")


def _things() -> Template:
    """Each thing's title, page, sentence, mentions and other names."""
    return t"""
        WITH uses(title, page, sentence, facts, mentions, alias) AS (
            SELECT entity, page, NULL, 1, 0, NULL FROM facts WHERE flag IS NULL
            UNION ALL SELECT coalesce(entity, title), title, sentence, 1, 0, NULL FROM pages
                LEFT JOIN (SELECT DISTINCT page, entity FROM facts WHERE entity = {NAMESAKE}) ON page = title
            UNION ALL SELECT value, NULL, NULL, 0, 1, NULL FROM facts
                WHERE flag IS NULL AND kind = 'entity' AND property <> {CATEGORY_OF}
            UNION ALL SELECT larger, NULL, NULL, 0, 1, NULL FROM containment
            UNION ALL SELECT target, NULL, NULL, 0, 0, title FROM redirects
            UNION ALL SELECT place, NULL, NULL, 0, 0, name FROM spellings)
        SELECT title, min(page), coalesce(min(sentence), ''), sum(mentions), string_agg(alias, ' ')
        FROM uses GROUP BY title HAVING sum(facts + mentions) > 0 ORDER BY sum(facts + mentions) DESC, title"""
