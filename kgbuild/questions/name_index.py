"""Every name in a graph by its key and its words, in SQLite files derived from the tables at first use."""

import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from enum import IntEnum
from functools import partial
from pathlib import Path
from string.templatelib import Template
from typing import Any, NamedTuple, Self

from kgbuild.fact import CATEGORY_OF
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.sql import joined, rendered
from kgbuild.graph.tables import opened
from kgbuild.graph.vocabulary import short_title
from kgbuild.kog.heads import before_modifiers
from kgbuild.kog.model import Ontology
from kgbuild.questions.word_index import DESCRIBED, LINKED, matching, words_of, write_words
from kgbuild.questions.words import listed, name_key

_NAMES, _WORDS, _FILE = "names-3", "words-1", "index.sqlite"
_THREADS = 2  # which also limits the memory
_LONGEST_TEXT = 60  # characters; a longer value is a remark and no name
_LAST_CHARACTER = "\U0010ffff"
_QUALIFIER = re.compile(r" \([^()]*\)")
_FAMILY = re.compile(r"(.+? (?:Prize|Award|Medal))s? (?:in|for) ")
_NATIONAL_TEAM = re.compile(r"(.+?) (?:men's |women's )?national .+ team$")
_NAME_PROPERTIES = sorted(listed("names", "properties"))
_THING = t"title, page, sentence, mentions"
_TAILS = listed("tails")


class Naming(IntEnum):
    """How a key names a thing, the surest way first."""

    TITLE = 0
    ALIAS = 1  # a redirect, or another spelling of a place
    UNQUALIFIED = 2  # Titanic, for "Titanic (film)"
    STATED = 3  # a name that its infobox gives
    SHORTENED = 4  # Paris, for "Paris, Texas"; a person without middle names
    SORT = 5  # cancer, for "Lung cancer"; Nobel Prize, for each of them
    SURNAME = 6


class Entry(NamedTuple):
    naming: int
    title: str
    is_text: bool
    facts: int
    """How many facts it is the subject of."""
    mentions: int


class Thing(NamedTuple):
    title: str
    page: str | None
    """The one that describes it."""
    sentence: str
    mentions: int


class NameIndex:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._has_words = folder, False
        address = self._derived(_NAMES, partial(_write_names, folder.ontology))
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._connection.create_function("chr", 1, chr)  # `rendered` writes a NUL with it
        self._lock = threading.Lock()

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def _derived(self, name: str, write: Callable[[Database, sqlite3.Connection], None]) -> str:
        def make(draft: Path) -> None:
            with (
                opened(self._folder, _THREADS, draft) as db,
                closing(sqlite3.connect(draft / _FILE)) as index,
            ):
                index.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                write(db, index)
                index.commit()

        return f"{(self._folder.derived(name, make) / _FILE).as_uri()}?immutable=1"

    def with_words(self) -> Self:
        """Few questions look for single words of a name, so that part is made when it is needed."""
        if not self._has_words:
            address = self._derived(_WORDS, write_words)
            with self._lock:
                if not self._has_words:
                    self._connection.execute("ATTACH ? AS by_words", [address])
                    self._has_words = True
        return self

    def _rows(self, query: Template) -> list[Any]:
        with self._lock:
            return self._connection.execute(rendered(query)).fetchall()

    def entries(self, key: str) -> list[Entry]:
        """The surest first, and of those the most prominent."""
        rows = self._rows(t"""SELECT naming, title, is_text, facts, mentions FROM names
            WHERE key = {key} ORDER BY naming, is_text, facts + mentions DESC, title""")
        return [Entry(*row) for row in rows]

    def known_keys(self, keys: set[str]) -> list[str]:
        """Those that are the whole name of an entity."""
        wanted = joined(", ", (t"{key}" for key in keys))
        rows = self._rows(t"""SELECT DISTINCT key FROM names
            WHERE key IN ({wanted}) AND NOT is_text AND naming <= {int(Naming.SHORTENED)}""")
        return [key for (key,) in rows]

    def starting_with(self, name: str, limit: int) -> list[Entry]:
        """The values whose titles go on after these whole words."""
        key, end = name_key(name), name_key(name) + _LAST_CHARACTER
        rows = self._rows(t"""SELECT naming, title, is_text, facts, mentions FROM names
            WHERE key > {key} AND key < {end} AND naming = {int(Naming.TITLE)} AND mentions
                AND substr(lower(title), 1, {len(name) + 1}) = {name.lower() + " "}
            ORDER BY mentions DESC, title LIMIT {limit}""")
        return [Entry(*row) for row in rows]

    def titles_from(self, prefix: str, limit: int) -> list[str]:
        """Described things that have a name whose key starts so."""
        rows = self._rows(t"""SELECT title FROM names
            WHERE key >= {prefix} AND key < {prefix + _LAST_CHARACTER} AND facts LIMIT {limit}""")
        return sorted({title for (title,) in rows})

    def pages_with(self, words: str, limit: int) -> list[str]:
        """Described things whose titles have these whole words, the most prominent first."""
        if not (each := [[word] for word in words_of(words)]):
            return []
        rows = self.with_words()._rows(t"""SELECT title FROM {matching(DESCRIBED, each, is_prefix=False)}
            WHERE instr(' ' || lower(title) || ' ', {f" {words.lower()} "})
            ORDER BY found.rowid LIMIT {limit}""")
        return [title for (title,) in rows]

    def things_with(self, words: list[list[str]], limit: int, is_prefix: bool) -> list[Thing]:
        """Whose names have a spelling of each word: `limit` described ones, and as many others."""
        rows = [
            row
            for table in (DESCRIBED, LINKED)
            if words
            for row in self.with_words()._rows(t"""SELECT id, {_THING} FROM {matching(table, words, is_prefix)}
                ORDER BY found.rowid LIMIT {limit}""")
        ]
        return [Thing(*row[1:]) for row in sorted(rows)]

    def things_called(self, key: str, limit: int) -> list[Thing]:
        """Those whose title or alias has this key, the most prominent first."""
        return self._things(t"""title IN (SELECT title FROM names
            WHERE key = {key} AND naming <= {int(Naming.UNQUALIFIED)} AND NOT is_text LIMIT {limit})""")

    def things_titled(self, title: str) -> list[Thing]:
        return self._things(t"title = {title}")

    def _things(self, condition: Template) -> list[Thing]:
        rows = self.with_words()._rows(t"SELECT {_THING} FROM things WHERE {condition} ORDER BY id")
        return [Thing(*row) for row in rows]

    def known_words(self, words: set[str]) -> list[str]:
        wanted = joined(", ", (t"{word}" for word in words))
        return [
            word
            for (word,) in self.with_words()._rows(
                t"SELECT word FROM words WHERE word IN ({wanted})"
            )
        ]

    def categories(self, word: str) -> list[str]:
        """The categories that have this word before their head noun."""
        query = t"SELECT title FROM categories WHERE key = {name_key(word)} ORDER BY title"
        return [title for (title,) in self._rows(query)]


def _write_names(ontology: Ontology, db: Database, index: sqlite3.Connection) -> None:
    index.executescript("""
        CREATE TABLE names (key, naming, title, is_text, facts, mentions);
        CREATE TABLE categories (key, title)""")
    persons = [c for c, known in ontology.classes.items() if known.kind == "Person"]
    things = db.stream(t"""
        WITH held AS (SELECT entity, property, kind, value FROM facts WHERE flag IS NULL),
        uses(title, is_text, facts, mentions, is_person, alias, stated) AS (
            SELECT entity, false, 1, 0, kind = 'class' AND value IN (SELECT unnest({persons}::VARCHAR[])),
                NULL, if(property IN {_NAME_PROPERTIES}, value, NULL) FROM held
            UNION ALL SELECT value, kind = 'text', 0, 1, false, NULL, NULL FROM held
                WHERE property <> {CATEGORY_OF} AND NOT starts_with(property, 'kgb:')
                    AND (kind = 'entity' OR kind = 'text' AND length(value) <= {_LONGEST_TEXT})
            UNION ALL SELECT title, false, 1, 0, false, NULL, NULL FROM pages
            UNION ALL SELECT target, false, 0, 0, false, title, NULL FROM redirects
            UNION ALL SELECT place, false, 0, 0, false, name, NULL FROM spellings
            UNION ALL SELECT place, false, 0, 0, false, NULL, NULL FROM places
            UNION ALL SELECT larger, false, 0, 1, false, NULL, NULL FROM containment)
        SELECT title, is_text, sum(facts), sum(mentions), bool_or(is_person),
            list(alias) FILTER (alias NOTNULL), list(stated) FILTER (stated NOTNULL)
        FROM uses GROUP BY ALL""")
    index.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)", _name_rows(things))
    titles = db.stream(t"SELECT DISTINCT value FROM facts WHERE property = {CATEGORY_OF}")
    words = (
        (name_key(word), title)
        for (title,) in titles
        for word in before_modifiers(title.partition(":")[2]).split()[:-1]
    )
    index.executemany("INSERT INTO categories VALUES (?, ?)", words)
    index.executescript(
        "CREATE INDEX by_name ON names (key); CREATE INDEX by_word ON categories (key)"
    )


def _name_rows(things: Iterator[Any]) -> Iterator[tuple[object, ...]]:
    for title, is_text, facts, mentions, is_person, aliases, stated in things:
        # A link with no page may be to a person, and so be the better bearer of a surname.
        may_be_person = is_person or not (facts or is_text)
        names = [
            *_names_in(short_title(title), may_be_person, is_person),
            *((Naming.ALIAS, name) for name in aliases or ()),
            *((Naming.STATED, name) for name in stated or ()),
        ]
        namings: dict[str, Naming] = {}
        for naming, name in sorted(names):
            namings.setdefault(name_key(name), naming)
            if name.startswith("The "):
                namings.setdefault(name_key(name.removeprefix("The ")), max(naming, Naming.STATED))
        for key, naming in namings.items():
            yield key, int(naming), title, is_text, facts, mentions


def _names_in(title: str, may_be_person: bool, is_person: bool) -> Iterator[tuple[Naming, str]]:
    yield Naming.TITLE, title
    name = _QUALIFIER.sub("", title)
    if name != title:
        yield Naming.UNQUALIFIED, name
    if " / " in name:
        yield from ((Naming.SHORTENED, part) for part in name.split(" / "))
    if ", " in name:
        yield Naming.SHORTENED, name.partition(", ")[0]
        return
    words = name.split()
    if len(words) < 2:
        return
    if team := _NATIONAL_TEAM.match(name):
        yield Naming.SORT, team[1]
    if family := _FAMILY.match(name):
        yield Naming.SORT, family[1]
        words = family[1].split()
    for end in range(len(words) - 1, 0, -1):
        if name_key(words[end]) not in _TAILS:
            break
        yield Naming.SORT, " ".join(words[:end])
    if words[-1].islower() and len(words) <= 3:
        yield Naming.SORT, words[-1]
    if is_person and len(words) > 2 and words[-1].istitle() and "of" not in words:
        yield Naming.SHORTENED, f"{words[0]} {words[-1]}"
        yield Naming.SHORTENED, " ".join(words[-2:])
    if may_be_person and len(words) <= 3 and name.istitle():
        yield Naming.SURNAME, words[-1]
