"""Each value held to the one type of its property."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kgbuild.fact import Fact
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.kog.attribute_names import core
from kgbuild.kog.base import with_base_properties
from kgbuild.kog.meanings import (
    core_type,
    family,
    is_identifier,
    lacks_unit,
    settled_type,
    split_name,
)
from kgbuild.kog.model import Ontology, property_id
from kgbuild.kog.properties import is_strict
from kgbuild.kog.property_model import Property
from kgbuild.kog.readability import is_readable
from kgbuild.lexicon.words import split_words

EXPECTED = "expected "
"""How the flags of the checks begin, and no others may."""
RAW = "kgp:"
_WHOLE, _FRAGMENT, _WORDED_FIGURE = "whole", "fragment", "worded figure"
_BROKEN = "broken"
# An open bracket, a dangling word or sign, a lone numbering such as "II.", or a style for the box.
_BROKEN_TEXT = (
    r"^[^(]*\)|\([^)]*$| (?:of|the|and|by|with|de la|an?)$|(?::| [+&=])$|^& |^[IVX]+\.$"
    r"|^(?:background|color|font-\w+) ?:|^#[0-9a-fA-F]{6}$"
)
FORM = t"""CASE
    WHEN kind = 'text' AND regexp_matches(value, {_BROKEN_TEXT}) THEN {_BROKEN}
    WHEN kind = 'text' AND regexp_matches(value, '\\d') THEN {_WORDED_FIGURE}
    WHEN CASE kind WHEN 'text' THEN regexp_matches(value, '^\\p{{Ll}}')
        WHEN 'entity' THEN regexp_matches(evidence, '^\\W*\\d')
        WHEN 'number' THEN regexp_matches(evidence, '\\pL{{3}}') END THEN {_FRAGMENT}
    ELSE {_WHOLE} END"""
"""Of "4 [[cannon]]", both the number and the link are fragments. "1940s" is a worded figure."""
_FIGURES = ("date", "number", "quantity", "money")
_ESTABLISHED_PAGES = 3
_SECOND_MEANING_PAGES = 5
_SECOND_MEANING_SHARE = 0.2
_DIGIT_GUARD = re.compile(r"^n(?=\d)")  # `property_id` lets no id start with a digit
_WORDING = {
    "entity": "a name", "place": "a place", "date": "a date", "number": "a number",
    "coordinate": "coordinates", "url": "a URL",
}  # fmt: skip


class Use(NamedTuple):
    """The facts of one class and property that have one type and `FORM` of value."""

    owner: str | None
    property: str
    kind: str
    unit: str | None
    form: str
    values: int
    pages: int
    key: str | None
    """One of the ways in which pages write it."""

    def value_type(self) -> str:
        return f"quantity {self.unit}" if self.kind == "quantity" and self.unit else self.kind


class VerdictRow(Struct):
    owner: str | None
    property: str
    kind: str
    unit: str | None
    form: str
    new_property: str
    new_kind: str
    objection: str | None


class Verdicts(Table[VerdictRow]):
    """What becomes of each `Use` that cannot stay as it is."""


def count_uses(facts: Table[Fact], db: Database) -> list[Use]:
    rows = db.rows(t"""
        SELECT owner, property, kind, unit, {FORM}, count(*), count(DISTINCT page), min(attribute)
        FROM {facts} WHERE (starts_with(property, {RAW}) OR NOT contains(property, ':'))
            AND (flag IS NULL OR starts_with(flag, {EXPECTED}))
        GROUP BY ALL
    """)
    return list(map(Use._make, rows))


def with_used_properties(induced: Ontology, uses: list[Use]) -> Ontology:
    """A copy that also has what extractors bring: the base ontology's terms, and their own."""
    votes = _votes(uses)
    used = sorted(name for name in votes if not name.startswith(RAW))
    properties = with_base_properties(induced, used).properties
    properties |= {name: _learned(name, votes[name]) for name in used if name not in properties}
    strict = is_strict(induced)
    copies = {n: replace(p, aliases=copy(p.aliases), strict=strict) for n, p in properties.items()}
    return replace(induced, properties=dict(sorted(copies.items())))


def _votes(uses: list[Use]) -> dict[str, Counter[str]]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for use in uses:
        votes[use.property][use.value_type()] += use.values
    return votes


def _learned(identifier: str, types: Counter[str]) -> Property:
    name = " ".join(split_words(_DIGIT_GUARD.sub("", identifier.removeprefix(RAW))))
    kind, _, unit = ("text" if is_identifier(name) else settled_type(types)).partition(" ")
    return Property(identifier, name, kind, unit or None)


class ValueChecker:
    """A value of another type moves to a property that says what it is, or else is flagged."""

    def __init__(self, ontology: Ontology, uses: list[Use], is_english: bool) -> None:
        self._uses, self._is_english = uses, is_english
        raw = {n: _learned(n, types) for n, types in _votes(uses).items() if n.startswith(RAW)}
        self._properties = ontology.properties | raw
        self._attributes = {
            (owner.id, used.property)
            for owner in ontology.classes.values()
            for used in owner.attributes
        }
        self._wholes = {
            split: known
            for known in ontology.properties.values()
            for split in known.splits.values()
        }
        self._pages = Counter[str]()
        self._pages_in_class = Counter[tuple[str | None, str]]()
        self._keys: dict[str, str] = {}
        for use in uses:
            self._pages[use.property] += use.pages
            self._pages_in_class[use.owner, use.property] += use.pages
            if use.key:
                self._keys[use.property] = min(use.key, self._keys.get(use.property, use.key))

    def verdicts(self) -> Iterator[VerdictRow]:
        for use in self._uses:
            verdict = self._verdict(use)
            if verdict != (use.property, use.kind, None):
                yield VerdictRow(use.owner, use.property, use.kind, use.unit, use.form, *verdict)

    def _verdict(self, use: Use) -> tuple[str, str, str | None]:
        """Its property, its kind, and the objection to it."""
        known = self._properties[use.property]
        if not self._is_readable(known):
            return known.id, use.kind, f"{EXPECTED}a readable name for its key"
        if use.form == _BROKEN:
            return known.id, use.kind, f"{EXPECTED}a whole value"
        if _fits(use, known):
            return known.id, use.kind, None
        if _is_read_as_text(use, known):
            return known.id, "text", None
        is_unitless = lacks_unit(use.value_type(), known.value_type, known.name)
        if known.id.startswith(RAW) and use.form != _FRAGMENT and not is_unitless:
            return known.id, use.kind, None  # no ontology says what a raw property holds
        if other := self._split_for(use, known) or self._second_meaning(use, known):
            return other, use.kind, None
        wanted = (
            f"an amount in {known.unit}" if known.unit else _WORDING.get(known.type, known.type)
        )
        return known.id, use.kind, EXPECTED + wanted

    def _is_readable(self, known: Property) -> bool:
        if not (self._is_english and known.id.startswith(RAW)):
            return True
        is_established = self._pages[known.id] >= _ESTABLISHED_PAGES
        return is_readable(known.name, is_established, self._keys.get(known.id, ""))

    def _split_for(self, use: Use, known: Property) -> str | None:
        """The ontology's property for another meaning of the name.

        In a class that means this one, such a value is a slip, unless the core vocabulary has both.
        """
        whole = self._wholes.get(known.id, known)
        listed = core().attributes.get(whole.name)
        names = list(map(property_id, listed.splits.values())) if listed else []
        if known.id in names:
            names.append(whole.id)
        if (use.owner, use.property) not in self._attributes and use.kind not in ("text", "number"):
            names += whole.splits.values()
        return next(
            (n for n in names if n in self._properties and _fits(use, self._properties[n])), None
        )

    def _second_meaning(self, use: Use, known: Property) -> str | None:
        """A figure in words, such as "the 1940s"; or a type that the class often has for the key."""
        if not self._is_english or use.form == _FRAGMENT:
            return None
        name = property_id(split_name(known.name, use.value_type()))
        other = self._properties.get(name)
        if not (other and _fits(use, other)):
            name = RAW + name
        if use.form == _WORDED_FIGURE and known.type in _FIGURES:
            return name
        is_fixed = core_type(known.name) or known.name.endswith(" date") or known.type == "url"
        if is_fixed or lacks_unit(use.value_type(), known.value_type, known.name):
            return None
        if (use.owner, use.property) not in self._attributes and use.kind != "text":
            return name  # the class's key only shares its name with the property
        # In an update, the class's earlier values have moved already.
        pages = use.pages + self._pages_in_class[use.owner, name]
        least = _SECOND_MEANING_SHARE * self._pages_in_class[use.owner, use.property]
        return name if pages >= max(_SECOND_MEANING_PAGES, least) else None


def _fits(use: Use, known: Property) -> bool:
    return family(use.value_type()) == family(known.value_type)


def _is_read_as_text(use: Use, known: Property) -> bool:
    """A code may look like a year. Other dates, and measures, are no longer as they were written."""
    is_code = use.kind == "date" and is_identifier(known.name)
    return known.type == "text" and (use.kind in ("number", "url") or is_code)
