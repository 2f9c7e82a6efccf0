"""A question answered: how it was read, its SPARQL, and each answer with its reasons."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from kgbuild.graph.vocabulary import is_unlinked
from kgbuild.query.results import html_table
from kgbuild.questions.sources import Source
from kgbuild.values.dates import date_parts

if TYPE_CHECKING:
    import pandas


class Datum(Struct):
    """A value as the JSONL export has it, and as people read it."""

    kind: str
    value: Any
    shown: str
    unit: str | None = None
    iri: str | None = None
    source: Source | None = None
    """For a reason, the fact that gives it."""


class Answer(Struct):
    datum: Datum
    reasons: dict[str, Datum] = {}
    """Its class and its value for each condition; or whose value it is, and on which record."""
    source: Source | None = None

    @property
    def title(self) -> str:
        """An entity's title, or any other answer as people read it."""
        return str(self.datum.value) if self.iri else self.datum.shown

    @property
    def iri(self) -> str | None:
        return self.datum.iri

    @property
    def is_linked(self) -> bool:
        """Whether it is an entity of the wiki, and not a value or a name with no link."""
        return self.iri is not None and not is_unlinked(self.iri)

    @property
    def value(self) -> Any:
        return self.datum.value

    @property
    def unit(self) -> str | None:
        return self.datum.unit

    @property
    def why(self) -> dict[str, str]:
        return {label: reason.shown for label, reason in self.reasons.items()}

    def to_dict(self) -> dict[str, Any]:
        found = {"title": self.title, "iri": self.iri}
        if not self.iri:
            found = {"value": self.value, "unit": self.unit, "kind": self.datum.kind}
            found["shown"] = self.title
        return found | {"why": self.why, "source": msgspec.to_builtins(self.source)}


class Answers(Struct):
    question: str
    reading: list[str]
    sparql: str
    answers: list[Answer]
    notes: list[str] = []
    """What was left out and why, and other readings that were nearly as good."""
    count: int | None = None
    """How many things there are; None where the answers are a property's values."""
    boolean: bool | None = None

    def __len__(self) -> int:
        return len(self.answers)

    def __bool__(self) -> bool:
        """The answer to a yes-or-no question; for others, whether there are answers."""
        return bool(self.boolean or self.answers)

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers)

    @property
    def summary(self) -> str:
        if self.boolean is not None:
            return "Yes" if self.boolean else "No"
        return f"{len(self):,} answer{'s' * (len(self) != 1)}"

    @property
    def header(self) -> list[str]:
        return ["answer", *self._labels()]

    def _labels(self) -> list[str]:
        return list(dict.fromkeys(label for answer in self for label in answer.reasons))

    def rows(self) -> list[list[str]]:
        """The answers as text, under `header`."""
        labels = self._labels()
        return [[a.title, *(a.why.get(label, "") for label in labels)] for a in self]

    def to_dict(self) -> dict[str, Any]:
        found = {"question": self.question, "reading": self.reading, "sparql": self.sparql}
        given = {"count": self.count, "boolean": self.boolean}
        verdict = {key: value for key, value in given.items() if value is not None}
        return found | verdict | {"answers": [a.to_dict() for a in self], "notes": self.notes}

    def to_pandas(self) -> pandas.DataFrame:
        """Numbers and dates are typed. A reason's unit is in its column's name: `length (m)`."""
        import pandas

        if self.boolean is not None:
            return pandas.DataFrame({"boolean": [self.boolean]})
        columns: dict[str, Any] = {}
        if all(answer.iri for answer in self):
            columns = {"title": [a.title for a in self], "iri": [a.iri for a in self]}
        else:
            columns = {"value": _column([a.datum for a in self]), "unit": [a.unit for a in self]}
        for label in self._labels():
            data = [answer.reasons.get(label) for answer in self]
            unit = next((datum.unit for datum in data if datum and datum.unit), None)
            name = f"{label} ({unit})" if unit else label
            columns[f"{name} (property)" if name in columns else name] = _column(data)
        columns["source"] = [answer.source and answer.source.page for answer in self]
        return pandas.DataFrame(columns)

    def _repr_html_(self) -> str:
        if self.boolean is not None:
            return self.summary
        return html_table(self.header, self.rows(), len(self))


def _column(data: list[Datum | None]) -> Any:
    """A year or a month is its first day. Seconds reach every year, and nanoseconds do not."""
    import numpy

    values = [datum and datum.value for datum in data]
    if {datum.kind for datum in data if datum} != {"date"}:
        return values
    days = ("{:04}-{:02}-{:02}".format(*date_parts(v), 1, 1) if v else "NaT" for v in values)
    return numpy.array(list(days), dtype="datetime64[s]")
