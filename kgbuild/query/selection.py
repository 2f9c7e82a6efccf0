"""What a visitor has chosen in the faceted browser, which is all in the page's address."""

from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlencode

from msgspec import Struct

from kgbuild.errors import KgbuildError

MAX_CHOICES = 100
COORDINATES = "lat,long"
"""What a map goes `by` to show the entities' own places. No property has such an id."""
_SINGLE_KEYS = ("class", "q", "described", "area", "sort", "page", "view", "by")
_FILTER_VERBS = ("has", "min", "max")
_VERBS = (*_FILTER_VERBS, "find", "unit")


class Selection(Struct, frozen=True):
    """Query parameters. Those like `has.P` and `min.P` are about the property P."""

    pairs: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, parameters: Iterable[tuple[str, str]]) -> Selection:
        """Drop blanks, repeats and unknown keys, so that one choice has one address."""
        kept: dict[tuple[str, str], str] = {}
        for key, value in parameters:
            verb, _, name = key.partition(".")
            is_known = verb in _VERBS if name else key in (*_SINGLE_KEYS, "facet")
            if is_known and value.strip():
                kept[key, value if verb in ("has", "facet") else ""] = value
        if len(kept) > MAX_CHOICES:
            raise KgbuildError(f"A selection may have up to {MAX_CHOICES} choices.")
        return cls._tidied((key, value) for (key, _), value in kept.items())

    @classmethod
    def _tidied(cls, pairs: Iterable[tuple[str, str]]) -> Selection:
        """In order, and without a unit that no bound is in."""
        ordered = sorted(pairs)
        keys = dict(ordered)
        return cls(tuple(
            (key, value) for key, value in ordered
            if not key.startswith("unit.") or any(key.replace("unit", end, 1) in keys for end in ("min", "max"))
        ))  # fmt: skip

    def __str__(self) -> str:
        return "&".join(map(_encoded, self.pairs))

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.pairs if name == key]

    def get(self, key: str) -> str:
        return next(iter(self.all(key)), "")

    def without(self, *keys: str) -> Selection:
        """Drop these keys, and the page number: any change leads back to the first page."""
        return Selection(tuple(pair for pair in self.pairs if pair[0] not in (*keys, "page")))

    def only(self, *keys: str) -> Selection:
        return Selection(tuple(pair for pair in self.pairs if pair[0] in keys))

    def set(self, key: str, value: object) -> Selection:
        return Selection.of([*self.without(key).pairs, (key, str(value))])

    def toggle(self, key: str, value: str, replaced: Iterable[str] = ()) -> Selection:
        """Add or remove one value of a key, and remove those that are `replaced`."""
        kept = set(self.without().pairs) - {(key, other) for other in replaced if other != value}
        return self._tidied(kept ^ {(key, value)})

    def between(self, name: str, low: str, high: str, unit: str) -> Selection:
        """With this range of a property."""
        ends = [(f"min.{name}", low), (f"max.{name}", high), (f"unit.{name}", unit)]
        return Selection.of([*self.without(*dict(ends)).pairs, *ends])

    @property
    def filters(self) -> list[tuple[str, str, str]]:
        """Each condition on a property, as verb, property and value."""
        split = ((*key.partition("."), value) for key, value in self.pairs)
        return [(verb, name, value) for verb, _, name, value in split if verb in _FILTER_VERBS]

    @property
    def properties(self) -> list[str]:
        """The properties that the selection names in any way."""
        named = [key.partition(".")[2] for key, _ in self.pairs]
        named += [*self.all("facet"), self.get("sort").removeprefix("-"), self.get("by")]
        return [name for name in dict.fromkeys(named) if name not in ("", COORDINATES)]


@lru_cache(1024)
def _encoded(pair: tuple[str, str]) -> str:
    """A page writes the same few pairs into each of its hundreds of links."""
    return urlencode([pair])
