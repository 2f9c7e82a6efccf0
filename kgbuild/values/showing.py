"""Values as people read them, for every page and the command line."""

import re
from decimal import Decimal
from typing import NamedTuple

from kgbuild.values.coordinates import show_coordinate
from kgbuild.values.dates import date_parts, iso_date, show_date

_MEASURED_DIGITS, _COUNTED_DIGITS = 4, 12
_WRITTEN_OUT = (1e-6, 1e15)  # numbers beyond these get an exponent
_WIDE_RANGE = 10  # units; beside so much doubt, a fraction of one says nothing
# A number under such a name labels something, and counts nothing.
_LABEL = re.compile(r"code$|\b(?:id|no|number|postal|zip|year)$", re.IGNORECASE)

# For each SI unit: from which size on to use another, that unit's size, and its name.
_EVERYDAY_UNITS: dict[str, list[tuple[float, float, str]]] = {
    "m": [(1e4, 1e3, "km"), (1, 1, "m"), (1e-4, 1e-3, "mm"), (1e-6, 1e-6, "µm"), (0, 1e-9, "nm")],
    "m2": [(1e5, 1e6, "km²"), (0.1, 1, "m²"), (0, 1e-4, "cm²")],
    "m3": [(1e9, 1e9, "km³"), (1, 1, "m³"), (1e-3, 1e-3, "L"), (0, 1e-6, "cm³")],
    "1/m2": [(0, 1e-6, "per km²")],
    "kg": [(1e4, 1e3, "t"), (1, 1, "kg"), (1e-3, 1e-3, "g"), (0, 1e-6, "mg")],
    "s": [(63_115_200, 31_557_600, "years"), (172_800, 86_400, "days"), (18_000, 3600, "h"),
          (120, 60, "min"), (0.1, 1, "s"), (0, 1e-3, "ms")],
    "m/s": [(3e3, 1e3, "km/s"), (0, 1 / 3.6, "km/h")],
    "m3/s": [(0, 1, "m³/s")],
    "kg/m3": [(0, 1, "kg/m³")],
    "kg/mol": [(0, 1e-3, "g/mol")],
    "Pa": [(1e6, 1e6, "MPa"), (1e3, 1e3, "kPa"), (0, 1, "Pa")],
    **{unit: [(1e9, 1e9, f"G{unit}"), (1e6, 1e6, f"M{unit}"), (1e3, 1e3, f"k{unit}"), (0, 1, unit)]
       for unit in ("W", "Hz", "N", "J", "V")},
}  # fmt: skip


class EverydayUnit(NamedTuple):
    label: str
    factor: float
    """Its size in the SI unit."""

    def figure(self, magnitude: float) -> str:
        """An amount in the SI unit as a number of this one, without the label."""
        return _figure(magnitude / self.factor, _MEASURED_DIGITS)

    def show(self, magnitude: float) -> str:
        return f"{self.figure(magnitude)} {self.label}".strip()


def everyday_unit(unit: str | None, typical: float) -> EverydayUnit:
    """The unit in which people give amounts of about this size. A currency stays as it is.

    >>> everyday_unit("1/m2", 0.0002)
    EverydayUnit(label='per km²', factor=1e-06)
    """
    size = abs(typical) or 1  # nothing is 0 m, not 0 nm
    for least, factor, label in _EVERYDAY_UNITS.get(unit or "", []):
        if size >= least:
            return EverydayUnit(label, factor)
    return EverydayUnit(unit or "", 1)


def everyday_units(unit: str | None) -> list[EverydayUnit]:
    """All that `everyday_unit` chooses from."""
    return [EverydayUnit(label, factor) for _, factor, label in _EVERYDAY_UNITS.get(unit or "", [])]


def show_amount(magnitude: float, unit: str | None, name: str = "") -> str:
    """An amount in an SI unit, a currency or no unit. `name` is that of its property.

    >>> show_amount(338_000, "m"), show_amount(239, "s"), show_amount(30_760, None, "postal code")
    ('338 km', '3 min 59 s', '30760')
    """
    if unit not in _EVERYDAY_UNITS:
        figure = _figure(magnitude, _COUNTED_DIGITS)
        # Four digits may be a year, and read well without a comma if they are not.
        is_plain = not unit and (abs(magnitude) < 10_000 or _LABEL.search(name))
        return figure.replace(",", "") if is_plain else f"{figure} {unit or ''}".strip()
    everyday = everyday_unit(unit, magnitude)
    if everyday.label == "min" and magnitude > 0:
        minutes, seconds = divmod(round(magnitude, 3), 60)
        return f"{minutes:.0f} min {seconds:g} s".removesuffix(" 0 s")
    return everyday.show(magnitude)


def show_range(low: float, high: float, unit: str | None, name: str = "") -> str:
    """Both ends in one unit.

    >>> show_range(0.0508, 0.0762, "m")
    '51–76 mm'
    """
    if unit in _EVERYDAY_UNITS:
        everyday = everyday_unit(unit, max(abs(low), abs(high)))
        if min(abs(low), abs(high - low)) >= _WIDE_RANGE * everyday.factor:
            low, high = (round(end / everyday.factor) * everyday.factor for end in (low, high))
        first, last = everyday.figure(low), everyday.show(high)
    else:
        last = show_amount(high, unit, name)
        first = _figure(low, _COUNTED_DIGITS) if "," in last else show_amount(low, None, name)
    return f"{first} to {last}" if low < 0 else f"{first}–{last}"


def show_year(year: int) -> str:
    """An astronomical year, in which 0 is 1 BC."""
    return show_date(iso_date(year) or "")


def show_period(start: str | None, end: str | None, date: str | None = None) -> str:
    """From one ISO date to another. Either may be unknown; if both are, it is just `date`.

    >>> show_period("-0046", "-0043"), show_period("1990-05", "1998"), show_period("1990", None)
    ('47–44 BC', 'May 1990 – 1998', 'from 1990')
    """
    if not (start or end):
        start = end = date
    if not (start and end):
        return f"from {show_date(start)}" if start else f"until {show_date(end)}" if end else ""
    first, last = show_date(start), show_date(end)
    if start == end:
        return first
    if first.endswith(" BC") != last.endswith(" BC"):
        return f"{first} – {last} AD"
    if len(date_parts(start)) == len(date_parts(end)) == 1:
        return f"{first.removesuffix(' BC')}–{last}"
    return f"{first} – {last}"


def show_value(kind: str, value: str, unit: str | None, name: str = "") -> str:
    """A value as the tables hold it. `name` is that of its property."""
    match kind:
        case "date":
            return show_date(value)
        case "coordinate":
            return show_coordinate(value)
        case "number" if len(value) > _COUNTED_DIGITS and value.isdecimal():
            return value if _LABEL.search(name) else f"{Decimal(value):,}"  # a float drops digits
        case "number" | "quantity" | "money":
            return show_amount(float(value), unit, name)
    return value


def _figure(number: float, digits: int) -> str:
    """Rounded to so many digits, but never before the point."""
    if number and not _WRITTEN_OUT[0] <= abs(number) < _WRITTEN_OUT[1]:
        return f"{number:.{_MEASURED_DIGITS}g}"
    if abs(number) >= 10 ** (digits - 1):
        return f"{number:,.0f}"
    return f"{Decimal(f'{number:.{digits}g}'):,f}"
