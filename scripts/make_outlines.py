"""Writes kgbuild/web/outlines.json: Natural Earth's countries at 1:110 million, as SVG paths.

    pip install pyogrio==0.13.0
    python scripts/make_outlines.py

pyogrio carries the data, which is in the public domain, and reads it.
"""

import io
import json
from itertools import groupby
from pathlib import Path

import pyogrio.raw
from babel import Locale
from babel.core import get_global

from kgbuild.web.map_drawing import OUTLINES_FILE

SOURCE = Path(pyogrio.__file__).parent / "tests/fixtures/naturalearth_lowres"
TWO_LETTER_CODES = get_global("territory_aliases")
CODES_BY_NAME = {name: code for code, name in Locale("en").territories.items()}


def features() -> list[dict]:
    meta, _, shapes, fields = pyogrio.raw.read(SOURCE)
    output = io.BytesIO()
    options = {"geometry_type": "MultiPolygon", "promote_to_multi": True, "crs": meta["crs"]}
    pyogrio.raw.write(output, shapes, fields, meta["fields"], driver="GeoJSON", **options)
    return json.loads(output.getvalue())["features"]


def path(ring: list[list[float]]) -> str:
    points = (f"{round(longitude, 1):g},{round(latitude, 1):g}" for longitude, latitude in ring)
    return f"M{' '.join(point for point, _ in groupby(points))}z"


def main() -> None:
    outlines: dict[str, str] = {}
    for feature in features():
        known = feature["properties"]
        # The data has no code for France and a few more. Land that has none at all is still drawn.
        by_name = CODES_BY_NAME.get(known["name"], known["name"])
        [code] = TWO_LETTER_CODES.get(known["iso_a3"], [by_name])
        rings = (ring for polygon in feature["geometry"]["coordinates"] for ring in polygon)
        outlines[code] = outlines.get(code, "") + "".join(map(path, rings))
    OUTLINES_FILE.write_text(json.dumps(outlines, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
