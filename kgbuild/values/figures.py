"""Where the dates, amounts and coordinates are in a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgbuild.values.amounts import AmountReader, currency_names
from kgbuild.values.coordinates import read_coordinate
from kgbuild.values.dates import DateReader, date_parts
from kgbuild.values.language import Language, any_of
from kgbuild.values.model import LINK, LINK_PATTERN, Hint, Link, LinkedText, Value

_DASHES = "-−–"
# A figure that runs on into these is part of a code, such as 7B/K22-9.
_RUNS_ON = re.compile(r"[^\W\u3000-\ud7ff]|[-/:.,]\d|-[A-Za-z]|'s")
_ABOUT_A_YEAR = re.compile(r"(?i:\d{3,4}(?:[-–]\d\d)? (?:in |.*(?:season|draft)$))")
_ENDS_FIGURE = re.compile(rf"[\d.a-zà-ÿа-я]|{LINK}")  # a digit, or a word such as "million"
_YEARS = re.compile(r"\d{3,4}(?:[-–/]\d{2,4})?")


class Figure(NamedTuple):
    start: int
    end: int
    values: list[Value]


class FigureReader:
    def __init__(self, language: Language, more_units: dict[str, str]) -> None:
        self.dates = DateReader(language)
        self.amounts = AmountReader(language, more_units)
        month, era = self.dates.month_pattern, self.dates.era_pattern
        circa = any_of(language.words("circa"))
        self._start = re.compile(
            rf"(?<![^\W\u3000-\ud7ff])(?<![\w][-/:.'])(?<!\d,(?=\d))(?:(?:(?i:{circa}) ?)?(?:[-+−–] ?)?"
            rf"(?:(?:{any_of(self.amounts.currencies)}|{era}) ?[-−$]? ?)?\.?\d"
            rf"|(?:(?i:{circa}) )?{month}\b)"
        )
        self._date_label = re.compile(
            rf"(?:\d{{1,4}}(?:st|nd|rd|th|er|[.º°年月日])?|{month}|{era}|{circa}|de|[ ,]){{1,12}}+"
        )

    def find(self, line: str, hint: Hint) -> Iterator[Figure]:
        position = 0
        while position < len(line) and (candidate := self._start.search(line, position)):
            start = candidate.start()
            if line[start] in _DASHES and self._is_full_date(line, candidate.end() - 1):
                start = candidate.end() - 1  # in "Oslo – 9 March 1918" the dash is no minus
            if found := self.read(line, start, hint):
                yield Figure(start, found[1], found[0])
            position = found[1] if found else candidate.end()

    def _is_full_date(self, line: str, start: int) -> bool:
        date = self.dates.read(line, start, False)
        return date is not None and len(date_parts(date[0][0].value)) == 3

    def read(self, line: str, start: int, hint: Hint) -> tuple[list[Value], int] | None:
        """The longest figure at `start`, and its end."""
        if "°" in line and (point := read_coordinate(line, start)):
            return point
        date = self.dates.read(line, start, hint.expect in ("date", "event"))
        if date and date[1] == len(line):
            return date
        amount = self.amounts.read(line, start, hint)
        found = date if date and (not amount or date[1] >= amount[1]) else amount
        if not found or (found[0][0].kind != "quantity" and _RUNS_ON.match(line, found[1])):
            return None
        zero_padded = line.startswith("0", start) and line[start + 1 : start + 2].isdigit()
        if zero_padded and found[0][0].kind == "number" and hint.expect != "number":
            return None
        return found

    def unlink(self, line: str, source: LinkedText, hint: Hint) -> str:
        """The line with the links that are only parts of a figure turned back into text."""

        def replace(match: re.Match[str]) -> str:
            link = source.link(match[0])
            if self._is_date(link, hint) or link.label.lower() == "present":
                return link.label
            follows = line[max(0, match.start() - 3) : match.start()].rstrip()[-1:]
            follows_figure = bool(_ENDS_FIGURE.match(follows))
            is_unit = link.label in self.amounts.units or link.label.lower() in self.amounts.scales
            if link.label in self.amounts.currencies or link.target.lower() in currency_names():
                if follows_figure or re.match(r" ?[-−$]?\d", line[match.end() : match.end() + 3]):
                    return currency_names().get(link.target.lower(), link.label)
            elif follows_figure and self._abbreviates_unit(link):  # [[nautical mile|nm]]
                return link.target.lower()
            elif (follows_figure and is_unit) or link.target.startswith("1 E"):  # [[1 E6 m²|3 km²]]
                return link.label
            return match[0]

        return LINK_PATTERN.sub(replace, line)

    def _abbreviates_unit(self, link: Link) -> bool:
        units, label = self.amounts.units, link.label
        unit = units.get(link.target.lower())
        if not unit or len(label) > 3 or not label.isalpha() or label in units:
            return False
        return units.get(label[1:]) != unit  # [[Watt|TW]] is no watt

    def _is_date(self, link: Link, hint: Hint) -> bool:
        is_expected = hint.expect == "date" or bool(_ABOUT_A_YEAR.match(link.target))
        if is_expected and _YEARS.fullmatch(link.label):
            return True
        return bool(self._date_label.fullmatch(link.label)) and (
            is_expected
            or bool(self._date_label.fullmatch(link.target))
            or link.target in ("Common Era", "Anno Domini", "Before Christ", "Circa")
        )
