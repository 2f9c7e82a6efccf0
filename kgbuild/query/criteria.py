"""What a selection asks for, checked against the ontology. SQL and SPARQL are both made from this."""

from collections.abc import Mapping
from typing import NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.query.facets import Facet
from kgbuild.query.folding import folded
from kgbuild.query.scales import Scale
from kgbuild.query.selection import Selection


class Filter(NamedTuple):
    facet: Facet
    values: list[str]
    """Any of them will do."""
    low: float | None = None
    """A year, or an amount in the facet's SI unit."""
    high: float | None = None


class Area(NamedTuple):
    """In degrees, with its edges."""

    south: float
    west: float
    north: float
    east: float

    @classmethod
    def of(cls, text: str) -> Area:
        try:
            edges = list(map(float, text.split(",")))
        except ValueError:
            edges = []
        if len(edges) != len(cls._fields) or not all(abs(edge) <= 360 for edge in edges):
            raise KgbuildError("Give the area as south,west,north,east in degrees: 40,-90,45,-85.")
        return cls(*edges)

    def __str__(self) -> str:
        return ",".join(map(str, self))

    @property
    def middle(self) -> tuple[float, float]:
        return (self.south + self.north) / 2, (self.west + self.east) / 2


class Criteria(NamedTuple):
    class_id: str
    """Empty for the instances of any class."""
    words: list[str]
    """Folded. The name has each of them."""
    described_only: bool
    area: Area | None
    filters: dict[str, Filter]
    sorted_by: Facet | None
    is_descending: bool

    @property
    def sorting_range(self) -> Filter | None:
        """The bounds on the property that the list is sorted by. Only values within them rank a row."""
        wanted = self.filters.get(self.sorted_by.id) if self.sorted_by else None
        return wanted if wanted and not wanted.values else None

    @classmethod
    def of(cls, selection: Selection, facets: Mapping[str, Facet]) -> Criteria:
        filters = {}
        for verb, name, _ in selection.filters:
            facet = facets[name]
            if (verb == "has") != (facet.kind == "values"):
                usage = f"has.{name}" if facet.kind == "values" else f"min.{name} and max.{name}"
                raise KgbuildError(f"Filter {facet.name} with {usage}.")
            scale = Scale.named(facet, selection.get(f"unit.{name}"))
            ends = (selection.get(f"{end}.{name}").strip() for end in ("min", "max"))
            low, high = (scale.read(text) if text else None for text in ends)
            filters[name] = Filter(facet, selection.all(f"has.{name}"), low, high)
        sort, area = selection.get("sort"), selection.get("area")
        return cls(
            class_id=selection.get("class"),
            words=folded(selection.get("q")).split(),
            described_only=bool(selection.get("described")),
            area=Area.of(area) if area else None,
            filters=filters,
            sorted_by=facets.get(sort.removeprefix("-")),
            is_descending=sort.startswith("-"),
        )
