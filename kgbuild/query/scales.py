"""The unit in which a range facet's boxes, chips and axis all read and write its magnitudes."""

import re
from functools import cache
from typing import NamedTuple

from kgbuild.errors import KgbuildError
from kgbuild.query.facets import Facet
from kgbuild.values.dates import date_parts, iso_date
from kgbuild.values.figures import FigureReader
from kgbuild.values.language import Language
from kgbuild.values.model import Hint, Value, decimal_text
from kgbuild.values.showing import (
    EverydayUnit,
    everyday_unit,
    everyday_units,
    show_amount,
    show_period,
    show_year,
)

_YEAR = re.compile(r"-?[0-9]{1,12}")
_NUMBER = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,40})?")


class Scale(NamedTuple):
    """A magnitude is a year, or an amount in the facet's SI unit."""

    facet: Facet
    unit: EverydayUnit

    @classmethod
    def suiting(cls, facet: Facet, typical: float) -> Scale:
        return cls(facet, everyday_unit(facet.unit, typical))

    @classmethod
    def named(cls, facet: Facet, label: str) -> Scale:
        """Without a label, that of the SI unit."""
        units = [EverydayUnit(facet.unit or "", 1), *everyday_units(facet.unit)]
        for unit in units:
            if label in ("", unit.label):
                return cls(facet, unit)
        labels = ", ".join(dict.fromkeys(unit.label for unit in units))
        raise KgbuildError(f"{facet.name} has no unit {label!r}." + (labels and f" Use {labels}."))

    @property
    def is_years(self) -> bool:
        return self.facet.kind == "date"

    def magnitude(self, number: float) -> float:
        """Rounded as the graph's own amounts are, so that a bound meets the value that it names."""
        return float(decimal_text(number * self.unit.factor))

    def text(self, magnitude: float) -> str:
        """As a box holds it, and `read` takes it."""
        if self.is_years:
            return show_year(int(magnitude))
        return decimal_text(magnitude / self.unit.factor)

    def show(self, magnitude: float) -> str:
        if self.is_years:
            return show_year(int(magnitude))
        if everyday_units(self.facet.unit):
            return self.unit.show(magnitude)
        return show_amount(magnitude, self.facet.unit, self.facet.name)

    def show_span(self, low: float, high: float) -> str:
        if self.is_years:
            return show_period(iso_date(int(low)), iso_date(int(high)))
        return f"{self.show(low)} to {self.show(high)}"

    def read(self, text: str) -> float:
        """What a visitor has typed. A bare number is in this scale's unit."""
        return self._year(text) if self.is_years else self._amount(text)

    def _year(self, text: str) -> int:
        if _YEAR.fullmatch(text):
            return int(text)
        if (number := text.upper().removesuffix(" BC")).isdecimal() and _YEAR.fullmatch(number):
            return 1 - int(number)  # as `text` writes it, however long ago
        date = _whole_figure(text.upper(), Hint("date"))
        if date and date.kind == "date" and len(parts := date_parts(date.value)) == 1:
            return parts[0]
        raise KgbuildError(f"Give {self.facet.name} as a year, like 1920 or 500 BC, not {text!r}.")

    def _amount(self, text: str) -> float:
        for unit in [self.unit._replace(label=""), *everyday_units(self.facet.unit)]:
            if _NUMBER.fullmatch(number := text.removesuffix(unit.label).strip()):
                return self._replace(unit=unit).magnitude(float(number))
        figure = _whole_figure(text, Hint("duration"))
        if figure and figure.kind != "date" and _NUMBER.fullmatch(figure.value):
            if figure.unit is None:
                return self.magnitude(float(figure.value))
            if figure.unit == self.facet.unit:
                return float(figure.value)
        wanted = f" in {self.unit.label} or a unit like it" if self.unit.label else ""
        raise KgbuildError(f"Give {self.facet.name} as a number{wanted}, not {text!r}.")


def _whole_figure(text: str, hint: Hint) -> Value | None:
    values, end = _figures().read(text, 0, hint) or ([], 0)
    return values[0] if end == len(text) and len(values) == 1 else None


@cache
def _figures() -> FigureReader:
    return FigureReader(Language("en"), {})
