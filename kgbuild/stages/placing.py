"""The values that are places, each resolved to its one title."""

import re
from string.templatelib import Template
from sys import intern

from msgspec import Struct

from kgbuild.graph.atlas import Atlas
from kgbuild.graph.database import Database
from kgbuild.graph.implied import stated_kinds
from kgbuild.graph.places import Gazetteer, PlaceMention, is_name
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import Containment, Pages, Places, Redirects, Spellings
from kgbuild.graph.worlds import real_names
from kgbuild.kog import top
from kgbuild.kog.attribute_names import core
from kgbuild.kog.domains import fitting_kinds
from kgbuild.kog.model import property_id
from kgbuild.lexicon import wordnet
from kgbuild.stages.gathering import Gathered
from kgbuild.stages.inducing import Induced
from kgbuild.stages.locating import locate_places
from kgbuild.stages.naming import Names
from kgbuild.stages.wiki import Wiki
from kgbuild.values.geography import COUNTRY, DIVISION, Geography, geography

_MIN_LEVEL_SHARE = 0.6  # of a property's values, for all to be read as countries, or as states
_MIN_COUNTRY_NAMES = 0.2  # among them: with demonyms alone, they are rather languages
_MIN_PLACE_SHARE = (
    0.25  # of the links to a title, for it to mean a place whatever its page is about
)
_OF_COUNTRIES = ("country", "nationality", "citizenship")
_POLITIES = frozenset(["political_unit.n.01", "region.n.03", "political_system.n.01", "dynasty.n.01"])  # fmt: skip
_TOPIC_OF = re.compile(r"(?P<topic>\w+(?: [a-z]+)*?) (?:of|in) (?:the )?(?P<place>.+)")
_TOPIC_AFTER = re.compile(r"(?P<place>[A-Z]\w+(?: [A-Z]\w+)*) (?P<topic>[a-z ]+)")


class NameOnMapRow(Struct):
    name: str
    level: str | None
    is_demonym: bool


class NamesOnMap(Table[NameOnMapRow]):
    """The names of the background geography, with the level of countries and states."""


class PlaceNameRow(Struct):
    id: int
    entity: str
    property: str
    value: str
    is_link: bool
    label: str | None
    within: tuple[str, ...]
    level: str | None


class PlaceNames(Table[PlaceNameRow]):
    """Those of `Names` that are of places."""


class TargetRow(Struct):
    id: int
    target: str


class PlacedNames(Table[TargetRow]):
    """The title that a name of a place means."""


class TitleRow(Struct):
    title: str


class CededTitles(Table[TitleRow]):
    """The titles that mean a place on the map, although their page is about a namesake of it."""


class MeaningRow(Struct):
    value: str
    is_link: bool
    label: str | None
    within: tuple[str, ...]
    level: str | None
    target: str


class Meanings(Table[MeaningRow]):
    """The place of each distinct mention."""


_MENTION = t"value, is_link, label, within, level"


def resolve_places(
    names: Names, gathered: Gathered, pages: Pages, redirects: Redirects, induced: Induced, wiki: Wiki,
    db: Database,
) -> tuple[PlacedNames, CededTitles, Places, Containment, Spellings]:  # fmt: skip
    """One stage, so that the gazetteer's memory is free again after it."""
    gazetteer, found, ceded = _survey(names, gathered, pages, redirects, induced, wiki, db)
    placed = _place(gazetteer, found, names, db)
    db.run(t"DROP TABLE {found}; DROP TABLE {Meanings()}")
    return placed, ceded, *locate_places(gazetteer, db)


def _survey(
    names: Names, gathered: Gathered, pages: Pages, redirects: Redirects, induced: Induced, wiki: Wiki,
    db: Database,
) -> tuple[Gazetteer, PlaceNames, CededTitles]:  # fmt: skip
    site = wiki.load().site
    earth = geography(site.language)
    on_map = db.make(NamesOnMap(), _names_on_map(earth))
    found = db.make(PlaceNames(), _place_names(names, on_map, redirects))
    # What a list says of a title is no sign of what the page with that title is about.
    kinds = t"({stated_kinds(induced.ontology, t'(FROM {gathered} WHERE entity = page)')})"
    other_things = set(db.column(t"""
        SELECT entity FROM {kinds} WHERE entity IN (SELECT name FROM {on_map}) AND class_kind NOTNULL
        GROUP BY ALL HAVING NOT bool_or(class_kind IN {fitting_kinds([top.PLACE])})
    """))  # fmt: skip
    counted = t"SELECT {_MENTION}, count(*) FROM {found} GROUP BY ALL ORDER BY ALL"
    own = [m for m in _own_addresses(names, found, on_map, kinds, db) if m.name not in other_things]
    if site.identity.endswith("wikipedia.org"):
        atlas = Atlas(earth, lambda _: True)
    else:
        addresses = [(row[0], tuple(row[3])) for row in db.stream(counted)]
        addresses += [(m.name, m.within) for m in own]
        is_real = real_names(earth, addresses)
        atlas = Atlas(earth, lambda name: name not in other_things and is_real(name))
    mentions = [_mention(atlas, *row) for row in db.stream(counted)] + own
    # A page's text does not show which of the larger places were links, but their titles do.
    linked = {m.name for m in mentions if m.is_link}
    mentions += [
        PlaceMention(title, True, mention.within[n + 1 :], 0)
        for mention in mentions
        for n, title in enumerate(mention.within)
        if title in linked or (", " in title and is_name(title.partition(", ")[0]))
    ]
    ceded = {
        title
        for title in db.column(t"""
            SELECT value FROM {names} WHERE is_link AND NOT in_row AND value IN (SELECT name FROM {on_map})
            GROUP BY ALL HAVING avg((id IN (SELECT id FROM {found}))::INT) > {_MIN_PLACE_SHARE}
        """)
        if title in other_things and atlas.alone(title)
    }  # fmt: skip
    titles = db.stream(t"""
        FROM (SELECT title, title FROM {pages} UNION ALL SELECT title, target FROM {redirects})
        WHERE split_part(title, ', ', 1) IN (
            SELECT name FROM {on_map} UNION ALL SELECT split_part(unnest([value] || within), ', ', 1) FROM {found})
    """)
    of_places = {
        intern(title): intern(target) for title, target in titles if title not in other_things
    }
    gazetteer = Gazetteer(list(dict.fromkeys(mentions)), atlas, of_places, other_things - ceded)
    return gazetteer, found, db.make(CededTitles(), map(TitleRow, ceded))


def _place(gazetteer: Gazetteer, found: PlaceNames, names: Names, db: Database) -> PlacedNames:
    def meaning(row: tuple[str, bool, str | None, list[str], str | None]) -> MeaningRow | None:
        name, is_link, within, _, level, _ = _mention(gazetteer.atlas, *row, 1)
        target = gazetteer.place(name, is_link, within, level)
        return MeaningRow(row[0], row[1], row[2], within, level, target) if target else None

    distinct = db.stream(t"SELECT DISTINCT {_MENTION} FROM {found} ORDER BY ALL")
    meanings = db.make(Meanings(), filter(None, map(meaning, distinct)))
    return db.make(PlacedNames(), t"""
        SELECT id, target FROM {found} f JOIN {meanings} m USING (value, is_link, within)
        WHERE f.label IS NOT DISTINCT FROM m.label AND f.level IS NOT DISTINCT FROM m.level
        -- A link to `USA` or to `Chicago, Illinois` is of that place under any property.
        UNION ALL SELECT id, target FROM {names} JOIN (
            SELECT value, min(target) AS target FROM {meanings}
            WHERE is_link AND label IS NULL AND (contains(value, ', ') OR value IN {_aliases(gazetteer)})
            GROUP BY ALL HAVING count(DISTINCT target) = 1
        ) USING (value) WHERE is_link AND id NOT IN (SELECT id FROM {found})
    """)  # fmt: skip


def _aliases(gazetteer: Gazetteer) -> Template:
    return t"(SELECT unnest({list(gazetteer.known)}::VARCHAR[]))"


def _names_on_map(earth: Geography) -> list[NameOnMapRow]:
    def level(name: str) -> str | None:
        is_state = any(place.is_addressed for place in earth.named(name))
        if name in earth.nations and not (is_state and name.isupper()):  # "CA" is rather California
            return COUNTRY
        return DIVISION if is_state else None

    names = {*earth.names(), *earth.nations}
    return [NameOnMapRow(name, level(name), name in earth.demonyms) for name in names]


def _place_names(names: Names, on_map: NamesOnMap, redirects: Redirects) -> Template:
    """Under a property of countries, a demonym or a code is a place too."""
    return t"""
        WITH levels AS (
            SELECT property, owner, CASE
                WHEN avg(coalesce(level = {DIVISION}, false)::INT) >= {_MIN_LEVEL_SHARE} THEN {DIVISION}
                WHEN property IN {_OF_COUNTRIES}
                    OR avg(coalesce(level = {COUNTRY}, false)::INT) >= {_MIN_LEVEL_SHARE}
                    AND avg(coalesce(level = {COUNTRY} AND NOT is_demonym AND length(value) > 3, false)::INT)
                        >= {_MIN_COUNTRY_NAMES} THEN {COUNTRY}
            END AS level
            FROM {names} LEFT JOIN {on_map} ON name = value GROUP BY property, owner
        ), found AS (
            SELECT id, entity, property, value, is_link, within, levels.level,
                if(label IN (SELECT name FROM {on_map}) AND label <> value, label, NULL) AS label
            FROM {names} JOIN levels USING (property, owner)
            WHERE NOT is_list AND (is_place OR levels.level = {COUNTRY} AND (
                value IN (SELECT name FROM {on_map} WHERE level NOTNULL)
                OR label IN (SELECT name FROM {on_map} WHERE level = {COUNTRY})))
        ), followed AS (
            SELECT id, list(coalesce(target, part) ORDER BY position) AS within
            FROM (SELECT id, unnest(within) AS part, generate_subscripts(within, 1) AS position FROM found)
            LEFT JOIN {redirects} ON title = part AND part NOT IN (SELECT name FROM {on_map})
            GROUP BY id HAVING count(target) > 0
        )
        SELECT found.* REPLACE (coalesce(followed.within, found.within) AS within)
        FROM found LEFT JOIN followed USING (id)
    """


def _own_addresses(
    names: Names, found: PlaceNames, on_map: NamesOnMap, kinds: Template, db: Database
) -> list[PlaceMention]:
    """The pages of places that are mentioned or on the map, and where their infoboxes put them."""
    larger = [*core().attributes["subdivision name"].narrower, "subdivision name"]
    rows = db.stream(t"""
        WITH described AS (
            SELECT entity FROM {kinds} WHERE class_kind = {top.PLACE}
                AND split_part(entity, ', ', 1) IN (SELECT name FROM {on_map})
        )
        SELECT entity, [value] || within FROM {names}
        WHERE property IN {list(map(property_id, larger))} AND NOT is_list AND NOT in_row AND entity IN (
            SELECT unnest([value] || within) FROM {found} UNION ALL FROM described)
        UNION SELECT entity, [] FROM described ORDER BY ALL
    """)
    return [
        PlaceMention(intern(name), True, tuple(map(intern, within)), 0, is_own=True)
        for name, within in rows
    ]


def _mention(
    atlas: Atlas, value: str, is_link: bool, label: str | None, within: list[str], level: str | None,
    times: int,
) -> PlaceMention:  # fmt: skip
    if label and _is_about(value, label, atlas):
        value, is_link = label, False
    # A large wiki has millions of addresses, and they share most of their names.
    return PlaceMention(
        intern(value), is_link, tuple(map(intern, within)), times, level and intern(level)
    )


def _is_about(title: str, label: str, atlas: Atlas) -> bool:
    """Whether a link leads to a topic of the place that its label names, and not to a former state.

    `[[Cinema of Italy|Italy]]` means Italy, but `[[Kingdom of Italy|Italy]]` means what it links.
    """
    match = _TOPIC_OF.fullmatch(title) or _TOPIC_AFTER.fullmatch(title)
    labelled = atlas.alone(label, COUNTRY)
    if (
        not (match and labelled)
        or atlas.named(title)
        or labelled != atlas.alone(match["place"], COUNTRY)
    ):
        return False
    senses = wordnet.senses(wordnet.singular(match["topic"].split()[-1].lower()))
    kinds = {above for sense in senses for above in wordnet.lineage(sense)}
    return bool(senses) and not kinds & _POLITIES
