"""The spellings of a place joined into one entity."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from kgbuild.graph.atlas import REMEMBERED_ADDRESSES, Address, Atlas
from kgbuild.values.geography import CITY, COUNTRY, Place
from kgbuild.wikitext.titles import unqualified

WORLD_CITY = 2_000_000
"""With this many people, a city has its bare name whatever else the wiki calls so."""
_MIN_BARE_SHARE = 0.2  # of a place's links, for its bare name to be more than a slip
_MIN_USUAL_SHARE = 0.9  # of the links with one name, for a text to mean their place
_MAX_NAME_WORDS = 5
_DESCRIPTION = re.compile(
    r"\d|[&/;:?]| (?:and|or|near|in|at|off|between|to|from|outside) |(?i:north|south|east|west|vicinity) of "
)
_ABBREVIATED = re.compile(r", (?:[A-Z]{2,3}|[\w.]+\.)$")


def is_name(text: str) -> bool:
    """Whether a part of an address names one place, unlike "near Ely" or "Idaho and Wyoming"."""
    is_whole = text.count(" ") < _MAX_NAME_WORDS and text.count("(") == text.count(")")
    return text[:1].isupper() and is_whole and not _DESCRIPTION.search(text)


class PlaceMention(NamedTuple):
    name: str
    is_link: bool
    within: tuple[str, ...] = ()
    times: int = 1
    level: str | None = None
    """That of its property's other values."""
    is_own: bool = False
    """Whether it is the place's own page that says so."""


class Gazetteer:
    """A bare name is merged with "name, region" only on evidence that it lies in that region:
    `Chicago` is `Chicago, Illinois`, but `Paris` is not `Paris, Texas`.

    `titles` has where the wiki's titles lead: a page to itself, a redirect to its target.
    `taken` are the titles of pages about other things than places.
    """

    def __init__(
        self, mentions: list[PlaceMention], atlas: Atlas, titles: Mapping[str, str],
        taken: Container[str] = (),
    ) -> None:  # fmt: skip
        self.mentions, self.atlas, self._titles, self._taken = mentions, atlas, titles, taken
        self.place = lru_cache(REMEMBERED_ADDRESSES)(self._place)
        self.title = cache(self._free_title)
        self._links: dict[str, list[PlaceMention]] = defaultdict(list)
        for mention in mentions:
            if mention.is_link:
                self._links[mention.name].append(mention)
        self._uses = Counter({t: sum(m.times for m in own) for t, own in self._links.items()})
        self.known = {title: place for title in self._links if (place := self._meaning(title))}
        """The titles that are of places in the background geography."""
        self._known_titles: dict[Place, list[str]] = defaultdict(list)
        for title, place in self.known.items():
            self._known_titles[place].append(title)
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        self._local_titles: dict[tuple[str, Place | str], list[str]] = defaultdict(list)
        self._homes = {title: self._homes_of(title) for title in self._links}
        for title, homes in self._homes.items():
            head = atlas.address(title).head
            self._namesakes[unqualified(head)].append(title)
            for home in homes:
                self._local_titles[head, home].append(title)

    def is_ambiguous(self, title: str) -> bool:
        """Whether it is a bare name that several places have, and that no page claims."""
        is_settled = title in self.known or self._is_page(title)
        return (
            not is_settled
            and len(self.atlas.named(title)) + len(self._namesakes.get(title, ())) > 2
        )

    def _is_page(self, title: str) -> bool:
        return self._titles.get(title) == title

    def _address(self, name: str, is_link: bool, within: tuple[str, ...]) -> Address:
        # A text spells out the labels of the links that `within` has the titles of.
        return self.atlas.address(name if is_link or not within else name.split(", ")[0], within)

    def _meaning(self, title: str) -> Place | None:
        """The place of the background geography that a link's title is of."""
        atlas, mentions = self.atlas, self._links[title]
        if not atlas.named((own := atlas.address(title)).head):
            return None
        addresses = [(atlas.address(title, mention.within), mention) for mention in mentions]
        if own.rest:
            # `Cambridge, Gloucestershire` is not Cambridge, though both are in England.
            found = (atlas.identify(a) for a, _ in addresses if atlas.larger(a)[0])
            return next(filter(None, found), None)
        votes: Counter[Place | None] = Counter()
        placed = [(address, mention) for address, mention in addresses if atlas.nearest(address)]
        by_own_page = [(address, mention) for address, mention in placed if mention.is_own]
        usual = atlas.alone(title)
        if usual and not usual.is_local and not (by_own_page and usual.level == COUNTRY):
            return usual
        if by_own_page:
            return next(filter(None, (atlas.identify(a) for a, _ in by_own_page)), None)
        for address, mention in placed:
            votes[atlas.identify(address)] += mention.times
        if usual:
            return usual if usual.population >= WORLD_CITY or votes[usual] >= votes[None] else None
        most = next((place for place, n in votes.items() if 2 * n > votes.total()), None)
        return most if most and most.is_local else None

    def _surroundings(self, address: Address) -> list[Place | str]:
        larger = self.atlas.larger(address)
        return [place or name for place, name in zip(larger, address.rest, strict=True)]

    def _homes_of(self, title: str) -> list[Place | str]:
        """Where a title says that it lies, or else most of the addresses that it stands in."""
        qualifiers = self.atlas.address(title).rest
        if len(qualifiers) > 1:
            return []
        votes: Counter[Place | str] = Counter()
        addressed = 0
        for mention in self._links[title]:
            found = self._surroundings(self.atlas.address(title, mention.within))
            votes.update(dict.fromkeys(found[:1] if qualifiers else found, mention.times or 1))
            addressed += bool(found) * (mention.times or 1)
        return [home for home, n in votes.items() if qualifiers or 2 * n > addressed]

    def _best(self, titles: list[str]) -> str:
        """Of one place's titles: its page, else a bare name in real use, else the most linked."""
        least = _MIN_BARE_SHARE * sum(self._uses[title] for title in titles)

        def rank(title: str) -> tuple[bool, bool, bool, int, str]:
            is_bare = ", " not in title and self._uses[title] >= least
            is_abbreviated = bool(_ABBREVIATED.search(title))
            return not self._is_page(title), not is_bare, is_abbreviated, -self._uses[title], title

        return min(titles, key=rank)

    def _free_title(self, place: Place) -> str:
        """The wiki's title for a place of the background geography."""
        if (title := self._title(place)) not in self._taken:
            return title
        outer = next((p for p in self.atlas.around(place) if not p.is_local), None)
        if outer and place.level != COUNTRY:
            return self._qualified(title, outer.names[0])
        return f"{title} ({place.level.lower()})"

    def _title(self, place: Place) -> str:
        usual, linked = place.names[0], self._known_titles.get(place, [])
        target = self._titles.get(usual, usual)
        pages = list(filter(self._is_page, linked))
        if pages:
            return target if target in pages else self._best(pages)
        if not place.is_local:
            return target
        is_free = usual not in self._titles and usual not in self._links
        is_world_city = place.is_clear and place.population >= WORLD_CITY
        outer = next(p for p in self.atlas.around(place) if not p.is_local)
        # Wikipedia's titles name the state of all but the largest cities of the United States.
        is_usually_bare = place.is_clear and (is_world_city or outer.parent != "US")
        if (is_usually_bare or ", " in usual) and (is_free or usual in linked):
            return usual
        return self._best(linked) if linked else self._qualified(usual, outer.names[0])

    def _qualified(self, head: str, larger: str) -> str:
        title = head if head.endswith(")") else f"{head}, {unqualified(larger)}"
        return self._titles.get(title, title)

    def _place(
        self, name: str, is_link: bool, within: tuple[str, ...] = (), level: str | None = None
    ) -> str | None:
        """The one title of a place; None for text that names none for certain."""
        address = self._address(name, is_link, within)
        if is_link:
            return self._linked_place(name, address, level)
        if not address.rest:
            return self._named_place(name, level)
        if known := self.atlas.identify(address):
            return self.title(known)
        return self._local_place(address) or self._new_place(address)

    def _linked_place(self, title: str, address: Address, level: str | None) -> str:
        atlas, meant = self.atlas, self.known.get(title)
        is_bare, outer = address.head == title, atlas.nearest(address)
        if is_bare and outer:
            if (found := atlas.identify(address)) and found != meant:
                if not (self._is_page(title) and found.level == COUNTRY):
                    return self.title(found)
            elif not found and outer.is_addressed and self._is_in_another_state(title, outer):
                return self._local_place(address) or self._qualified(title, outer.names[0])
        if self._is_page(title) and (meant or level != COUNTRY):
            return title
        if known := meant or (atlas.alone(title, level) if level and not outer else None):
            return self.title(known)
        for home in self._homes.get(title, ()):
            if len(titles := self._local_titles[address.head, home]) > 1:
                return self._best(titles)
        return title

    def _is_in_another_state(self, title: str, state: Place) -> bool:
        """Whether a bare link misses the place that its address means: `[[Paris]], [[Texas]]`."""
        if known := self.known.get(title):
            return known.level == CITY
        homes = [home for home in self._homes.get(title, ()) if isinstance(home, Place)]
        return state not in homes and any(home.is_addressed for home in homes)

    def _named_place(self, name: str, level: str | None) -> str | None:
        known = self.atlas.alone(name, level)
        if known and (not known.is_local or known.population >= WORLD_CITY):
            return self.title(known)
        if (target := self._titles.get(name, name)) != name:
            return self.place(target, True) if target in self._links else None
        uses: Counter[str | None] = Counter()
        for title in self._namesakes.get(name, ()):
            uses[self.place(title, True)] += self._uses[title] or 1
        usual = next((p for p, n in uses.items() if n >= _MIN_USUAL_SHARE * uses.total()), None)
        if known and (not uses or usual == self.title(known)):
            return self.title(known)
        # A qualified title shows that its name has other bearers, and so does the map.
        is_sole = name in self._links and (name in self.known or not self.atlas.named(name))
        return usual if is_sole and usual == self.place(name, True) else None

    def _local_place(self, address: Address) -> str | None:
        """The linked place that has this name and lies in one of these larger places."""
        for larger in self._surroundings(address):
            if titles := self._local_titles.get((address.head, larger)):
                return self.place(self._best(titles), True)
            if isinstance(larger, Place):
                break  # to share a country is not enough for towns of two states
        return None

    def _new_place(self, address: Address) -> str | None:
        head, (nearest, *beyond) = address
        outer, *_ = larger = self.atlas.larger(address)
        unknown = (
            part
            for part, place in zip(address.rest, larger, strict=True)
            if not place and part not in self._links
        )
        # "Lebanon, Ohio" is a town, but "Lebanon, Syria" a list.
        is_list = any(not p.is_local for p in self.atlas.named(head)) and not (
            outer and outer.is_addressed
        )
        if is_list or not all(map(is_name, (head, *unknown))):
            return None
        if not (any(larger) or nearest in self._links):
            return None
        if self._namesakes.get(head) == [head] and head not in self.known:
            # What a link puts in the Kingdom of Italy may be what a text puts in Italy.
            homes = (
                home if isinstance(home, Place) else self.atlas.successor(home)
                for home in self._homes[head]
            )
            if all(home and home in self.atlas.larger(address) for home in homes):
                return head
        if outer:
            return self._qualified(head, outer.names[0])
        return self._qualified(head, self.place(nearest, False, tuple(beyond)) or nearest)

    def chain(self, mention: PlaceMention) -> list[str]:
        """The titles of a place and of the larger ones that were named with it; none if unknown."""
        name, is_link, within, _, level, is_own = mention
        own = name if is_own else self.place(name, is_link, within, level)
        if not own:
            return []
        address = self._address(name, is_link, within)
        whole = {
            self.atlas.address(title).head: title
            for title in within
            if title in self._links or self._is_page(title) or self.atlas.successor(title)
        }
        found: list[str | None] = [own]
        for n, known in enumerate(self.atlas.larger(address)):
            part, beyond = address.rest[n], address.rest[n + 1 :]
            if known:
                found.append(self.title(known))
            elif part in whole or not (beyond or self.atlas.named(part)):
                found.append(self.place(whole.get(part, part), part in whole, beyond))
            elif beyond:
                found.append(self.place(part, False, beyond))
        return list(dict.fromkeys(filter(None, found)))

    def backgrounds(self) -> Iterator[tuple[str, Place]]:
        """Each place of the background geography that the wiki names, with its title."""
        found = dict.fromkeys(self.known.values())
        for name, is_link, within, _, level, is_own in self.mentions:
            address = self._address(name, is_link, within)
            found |= dict.fromkeys(filter(None, self.atlas.larger(address)))
            meant = self.atlas.identify(address) if address.rest else self.atlas.alone(name, level)
            if (
                meant
                and not is_own
                and self.place(name, is_link, within, level) == self.title(meant)
            ):
                found[meant] = None
        states = [p for place in found for p in self.atlas.around(place) if not p.is_local]
        yield from ((self.title(place), place) for place in dict.fromkeys([*found, *states]))

    def spellings(self) -> Iterator[tuple[str, str]]:
        """(another name, place), including the bare name of the most mentioned `Name, Region`."""
        by_head: dict[str, Counter[str]] = defaultdict(Counter)
        for name, is_link, within, times, level, is_own in self.mentions:
            if not is_own and (place := self.place(name, is_link, within, level)):
                by_head[place.partition(", ")[0]][place] += times
                is_address = not is_link and ", " in name  # the evidence has it, and no query would
                if place != name and not is_address and place == self.place(name, is_link):
                    yield name, place
        for head, places in by_head.items():
            if head not in places and not (
                (known := self.atlas.alone(head)) and not known.is_local
            ):
                yield head, min(places, key=lambda place: (-places[place], place))
