"""The outlines of countries, and the part of the world that a map shows."""

import json
import math
from functools import cache
from typing import NamedTuple

from kgbuild.query.criteria import Area
from kgbuild.resources import PACKAGE

OUTLINES_FILE = PACKAGE / "web" / "outlines.json"
WIDTH, HEIGHT = 1000, 460
_MARGIN = 1.2
_LEAST_SQUEEZE = 0.3  # near a pole, a degree of longitude would shrink to nothing
_LEAST_SPAN = 1e-5


@cache
def outlines() -> dict[str, str]:
    """SVG paths in degrees of longitude and latitude, by the country's code in ISO 3166."""
    return dict(json.loads(OUTLINES_FILE.read_bytes()))


class Frame(NamedTuple):
    """An equirectangular projection."""

    latitude: float
    longitude: float
    """With `latitude`, the middle."""
    across: float
    up: float
    """With `across`, the pixels to a degree."""

    @classmethod
    def around(cls, areas: list[Area], least_degrees: float) -> Frame:
        if not areas:
            return WORLD
        souths, wests, norths, easts = zip(*areas, strict=True)
        whole = Area(min(souths), min(wests), max(norths), max(easts))
        latitude, longitude = whole.middle
        squeeze = max(math.cos(math.radians(latitude)), _LEAST_SQUEEZE)
        wide = max(whole.east - whole.west, least_degrees, _LEAST_SPAN) * squeeze
        up = min(WIDTH / wide, HEIGHT / max(whole.north - whole.south, _LEAST_SPAN)) / _MARGIN
        is_whole_world = up * squeeze < WORLD.across and whole.south > _WORLD_SOUTH
        return WORLD if is_whole_world else cls(latitude, longitude, up * squeeze, up)

    def pixel(self, latitude: float, longitude: float) -> tuple[float, float]:
        x = WIDTH / 2 + (longitude - self.longitude) * self.across
        return round(x, 1), round(HEIGHT / 2 - (latitude - self.latitude) * self.up, 1)

    @property
    def view_box(self) -> str:
        return f"0 0 {WIDTH} {HEIGHT}"

    @property
    def transform(self) -> str:
        """From degrees to pixels, for SVG."""
        x, y = self.pixel(0, 0)
        return f"matrix({self.across} 0 0 {-self.up} {x} {y})"


_WORLD_SOUTH, _WORLD_NORTH = -58, 85  # Antarctica is left out until something is there
WORLD = Frame(
    (_WORLD_SOUTH + _WORLD_NORTH) / 2, 0, WIDTH / 360, HEIGHT / (_WORLD_NORTH - _WORLD_SOUTH)
)
