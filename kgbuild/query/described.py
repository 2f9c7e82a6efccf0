"""What the tables say of one entity: its facts, records, open triples and conflicts."""

import re

from msgspec import Struct

from kgbuild.fact import DATE, END, HEADING, NOTE, START
from kgbuild.graph.vocabulary import KGB
from kgbuild.query.wording import source_name
from kgbuild.values.dates import date_parts
from kgbuild.values.showing import show_period

_OF_RECORD = {
    KGB + (name := term.removeprefix("kgb:")): name for term in (START, END, DATE, NOTE, HEADING)
}


class ShownFact(Struct):
    name: str
    """The property's."""
    property: str
    kind: str
    value: str
    unit: str | None
    qualifiers: dict[str, str]
    group: int | None
    template: str | None
    attribute: str | None
    extractor: str
    confidence: float
    evidence: str
    flag: str | None
    document: str | None
    origin: str
    record: str | None
    mention: str | None = None
    """For a fact from prose, the words of the evidence that give the value."""
    stands_alone: bool = True
    """Whether it is a plain triple of the entity. If not, it is only on its record, if it has one."""
    shown: str = ""
    """The value for people."""

    def source(self) -> str:
        where = " | ".join(filter(None, (self.template, self.attribute))) or self.document
        return f"{source_name(self.extractor)}: {where or ' '.join(self.evidence.split())}"


class Record(Struct):
    """Values that belong together, such as a term of office."""

    name: str
    facts: list[ShownFact]
    """The main value first."""
    start: str | None = None
    end: str | None = None
    date: str | None = None
    notes: list[str] = []
    heading: str | None = None
    """For a row of a table or list, the headings that it stands under."""

    @property
    def when(self) -> str:
        """Its time, for people."""
        return show_period(self.start, self.end, self.date)


class OpenTriple(Struct):
    """What a sentence says, in its own words."""

    subject: str
    relation: str
    arguments: list[str]
    object_entity: str | None
    marks: list[str]
    """Any of `negated`, `conditional` and `reported`."""
    confidence: float
    sentence: str


class Conflict(Struct):
    """A value in the prose that the infobox contradicts."""

    page: str
    name: str
    """The property's."""
    infobox: str
    prose: str
    confidence: float
    sentence: str


def records_of(facts: list[ShownFact]) -> list[Record]:
    """Those of one property together, in the order of time, and else as the page has them."""
    records: dict[str, Record] = {}
    for fact in sorted(facts, key=lambda fact: not fact.stands_alone):
        if fact.record:
            record = records.setdefault(fact.record, Record(fact.record, []))
            if not (field := _OF_RECORD.get(fact.property)):
                record.facts.append(fact)
            elif field == "note":
                record.notes.append(fact.value)
            else:
                setattr(record, field, fact.value)
    return sorted(
        (record for record in records.values() if record.facts),
        key=lambda r: (r.facts[0].name, time_order(r.start, r.date, r.end), natural_order(r.name)),
    )


def time_order(*dates: str | None) -> tuple[int, ...]:
    """A sort key by the first date that is known. As text, years BC would run backwards."""
    return next((date_parts(date) for date in dates if date), ())


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key under which `row 9` comes before `row 10`."""
    return [(len(part) * part.isdecimal(), part) for part in re.split(r"(\d+)", name)]
