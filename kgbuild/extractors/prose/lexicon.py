"""The names that a wiki teaches: by its redirects, its usual link texts and its infobox values."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from kgbuild.engine.shards import Shared, Work
from kgbuild.extractors.prose.lessons import InfoboxValues, LentModels
from kgbuild.extractors.prose.sentences import Links
from kgbuild.graph.database import Database
from kgbuild.graph.schema import Redirects
from kgbuild.matching.agreement import name_key
from kgbuild.matching.mentions import Lexicon, MentionFinder

_MOST_NAMES = 300_000
"""Of each sort, the most used. Every worker holds them. A rarer link is resolved later, in the tables."""
_USUAL_SHARE = 0.7
_FUNCTION_WORDS = frozenset(
    "and the for yes not none all one two was first also who new other see".split()
)


class WikiNames(Shared[Lexicon]):
    def finder(self) -> MentionFinder:
        return _finder(self.path.parent)


@lru_cache(maxsize=1)
def _finder(folder: Path) -> MentionFinder:
    return MentionFinder(WikiNames(folder).load())


def learn_names(
    infobox: InfoboxValues, links: Links, redirects: Redirects, lent: LentModels, db: Database, work: Work
) -> WikiNames:  # fmt: skip
    used = dict(db.rows(t"""
        SELECT title, target FROM {redirects}
        JOIN (SELECT target, count(*) AS uses FROM (
            SELECT value AS target FROM {infobox} UNION ALL SELECT target FROM {links}) GROUP BY ALL) USING (target)
        ORDER BY uses DESC, title LIMIT {_MOST_NAMES}
    """))  # fmt: skip
    known = lent.models.lexicon
    if lent.are_final:
        return WikiNames(work.folder).saved(replace(known, redirects=used))
    values = db.rows(t"""
        SELECT value, kind, count(DISTINCT page) AS pages FROM {infobox}
        WHERE kind IN ('entity', 'text') AND length(value) BETWEEN 3 AND 60
        GROUP BY ALL HAVING pages > 1 OR kind = 'entity' ORDER BY pages DESC, value LIMIT {_MOST_NAMES}
    """)
    # One word that leads to a title with a qualifier is ambiguous, and needs more uses.
    anchors = db.rows(t"""
        SELECT form, arg_max(target, (uses, target)) AS usual FROM (
            SELECT lower(label) AS form, target, sum(count) AS uses FROM {links}
            WHERE NOT regexp_matches(label, '^[Tt]he |[,(]') GROUP BY ALL
        ) GROUP BY form
        HAVING max(uses) >= {_USUAL_SHARE} * sum(uses)
            AND sum(uses) >= if(contains(usual, '(') AND NOT contains(form, ' '), 10, 2)
        ORDER BY sum(uses) DESC, form LIMIT {_MOST_NAMES}
    """)
    titles = [
        value for value, kind, pages in values if kind == "entity" and _is_plain(value, pages)
    ]
    # Later entries win: a usual anchor text goes before a title, and a common name before a rare.
    names = [*used.items(), *((title, title) for title in reversed(titles)), *reversed(anchors)]
    entities = known.entities | {name_key(name): title for name, title in names}
    counts: Counter[str] = Counter()
    for value, _, pages in values:
        counts[name_key(value)] += pages
    common = {key for key, pages in counts.items() if pages >= 4 and len(key) > 2}
    common |= {name_key(label) for label, target in anchors if counts[name_key(target)] >= 10}
    return WikiNames(work.folder).saved(
        Lexicon(entities, known.words | common - _FUNCTION_WORDS, used)
    )


def _is_plain(title: str, pages: int) -> bool:
    """Whether prose would name the thing by its title, and mean nothing else by that."""
    return (pages > 1 or " " in title) and not ({",", "("} & set(title) or title.startswith("The "))
