"""Which place of the background geography a name means, by the address that it stands in."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from kgbuild.values.geography import CITY, CONTINENT, COUNTRY, DIVISION, Geography, Place
from kgbuild.wikitext.titles import unqualified

REMEMBERED_ADDRESSES = 1 << 16
_STATE_CODE = 2  # letters
_POSTCODE = re.compile(r"(?<=\w) \d{4,5}(?:-\d+)?$")
_EARLIER_STATE = re.compile(r"(?:[\w']+ )*(?:Kingdom|Republic|Duchy|Principality) of (?:the )?(.+)")


class Address(NamedTuple):
    head: str
    rest: tuple[str, ...]
    """The names of the larger places, the nearest first."""


class Atlas:
    """`is_real` tells the names that mean on this wiki what they mean on Earth."""

    def __init__(self, geography: Geography, is_real: Callable[[str], bool]) -> None:
        self.geography, self._is_real = geography, is_real
        self.identify = lru_cache(REMEMBERED_ADDRESSES)(self._identify)
        self.around = cache(geography.around)
        self.address = lru_cache(REMEMBERED_ADDRESSES)(self._address)

    def named(self, name: str) -> list[Place]:
        return self.geography.named(name) if self._is_real(name) else []

    def nation(self, name: str) -> Place | None:
        """For a value that is known to be a country, whose code or demonym is then enough."""
        found = self.geography.nations.get(name)
        return found if found and any(map(self._is_real, found.names)) else None

    def _address(self, name: str, within: tuple[str, ...] = ()) -> Address:
        head, *rest = (
            part
            for title in (name, *within)
            for part in ([title] if self.geography.named(title) else self._parts(title))
        )
        if ", " in name and rest[1:] and any(p.is_addressed for p in self._shared(*rest[:2])):
            del rest[1]  # [[Troy, New York|Troy, NY]] is not in the city of New York
        return Address(head, tuple(dict.fromkeys(rest)))

    def _parts(self, title: str) -> list[str]:
        """Without what follows the region in `Langley, British Columbia (city)` or "Peru, NE 68421"."""
        parts = _POSTCODE.sub("", title).split(", ") if ", " in title else [title]
        is_bracketed = parts[1:] and not self.geography.named(parts[-1])
        return [*parts[:-1], unqualified(parts[-1])] if is_bracketed else parts

    def _shared(self, name: str, other: str) -> set[Place]:
        return {*self.named(name)} & {*self.named(other)}

    def successor(self, title: str) -> Place | None:
        """Today's country, for a title such as `Kingdom of Italy`."""
        match = _EARLIER_STATE.fullmatch(title)
        place = self.alone(match[1]) if match else None
        return place if place and not place.is_local else None

    def alone(self, name: str, level: str | None = None) -> Place | None:
        """What a name means with no address. `level` is that of its property's other values."""
        if level == COUNTRY and (nation := self.nation(name)):
            return nation
        found = self.named(name)
        if level == DIVISION and (state := _only(p for p in found if p.is_addressed)):
            return state
        if len(name) == _STATE_CODE:
            return _only(place for place in found if place.level == COUNTRY)
        # `New York` is a state's title, but `Georgia` and `Washington` are nobody's.
        titled = _only(p for p in found if not p.is_local and p.names[0] == name)
        if titled or (sum(place.is_addressed for place in found) and found[1:]):
            return titled
        return _only(p for p in found if not p.is_local) or _only(p for p in found if p.is_clear)

    def larger(self, address: Address) -> list[Place | None]:
        """What each of the larger places is."""
        names = (address.head, *address.rest)
        return [
            self.identify(Address(name, names[n + 2 :]), names[n])
            for n, name in enumerate(address.rest)
        ]

    def nearest(self, address: Address) -> Place | None:
        """The nearest of the larger places that is on today's map."""
        return next((p for p in self.larger(address) if p and not p.is_former), None)

    def _identify(self, address: Address, inner: str | None = None) -> Place | None:
        """`inner` is the name before it in a longer address."""
        found = self.named(address.head)
        if not found:
            return None
        if outer := self.nearest(address):
            inside = [place for place in found if self.may_lie_in(place, outer)]
            if not inside and outer in found:
                return outer  # Singapore, Singapore
            return self._holder(inside, inner) or _only(inside) or _likeliest(inside)
        if holder := self._holder(found, inner):
            return holder
        states = [place for place in found if place.is_addressed]
        if inner and states and not any(place.level == COUNTRY for place in found):
            return max(states, key=lambda state: state.parent == "US")
        place = self.alone(address.head)
        if place and place.level == CITY and address.rest:
            # "Paris, Kingdom of France" is Paris, but "Boston, Lincolnshire" is not Boston.
            country = self.geography.country(place)
            words = (*country.names[:1], *country.demonyms) if country else ()
            is_named = any(word in part for word in words for part in address.rest)
            return place if is_named or any(self.larger(address)) else None
        return place

    def _holder(self, namesakes: list[Place], inner: str | None) -> Place | None:
        """Of several with one name, the one that has such a town: Atlanta tells which Georgia."""
        if not inner or len(namesakes) < 2:
            return None
        holders = {outer for town in self.named(inner) for outer in self.around(town)}
        return _only(place for place in namesakes if place in holders)

    def may_lie_in(self, place: Place, outer: Place) -> bool:
        if outer in self.around(place):
            return True
        if place.level == COUNTRY:
            return outer.level == COUNTRY and place != outer  # Guam, United States
        if outer.level == CITY:  # Brooklyn, New York City
            return place.parent == outer.parent and 0 < place.population < outer.population
        # The borders of most regions have moved, and some cities have none on record.
        is_loose = place.level == CITY and outer.level == DIVISION and not outer.is_addressed
        return is_loose and self.geography.country(place) == self.geography.country(outer)

    def is_confirmed(self, address: Address) -> bool:
        """Whether the map has this very place inside the next, which no invented world would."""
        place, outer = self.identify(address), self.nearest(address)
        return bool(place and outer and outer in self.around(place))


def _only(places: Iterable[Place]) -> Place | None:
    found = list(places)
    return found[0] if len(found) == 1 else None


def _likeliest(namesakes: list[Place]) -> Place | None:
    states = (p for p in namesakes if p.is_addressed or p.level in (CONTINENT, COUNTRY))
    return _only(states) or _only(place for place in namesakes if place.is_clear)
