"""Facts as a reader takes them in: a range as one value, and a value once with all its sources."""

import re
from collections.abc import Iterator

from msgspec import Struct, structs

from kgbuild.query.described import Record, ShownFact
from kgbuild.values.showing import show_period, show_range

_AMOUNTS = ("number", "quantity", "money")


class Statement(Struct):
    name: str
    """The property's; for a range, what the names of its ends share."""
    sources: list[ShownFact]
    shown: str
    label: str = ""
    """What the page wrote before the value, as in "Belt: 76 mm"."""
    start: str | None = None
    end: str | None = None
    date: str | None = None
    """Like `start` and `end`, the time of the statement, or of its value if that is a time."""
    notes: list[str] = []

    @property
    def fact(self) -> ShownFact:
        return self.sources[0]

    @property
    def when(self) -> str:
        """Empty where the value is itself the time."""
        return "" if self.fact.kind == "date" else show_period(self.start, self.end, self.date)

    @property
    def remarks(self) -> list[str]:
        return [self.when, *self.notes] if self.when else self.notes

    def outlined(self, heading: str | None = None) -> tuple[str, ShownFact, str]:
        """As a line of `Entity.outline`."""
        shown = f"{self.label}: {self.shown}" if self.label else self.shown
        remarks = "; ".join(filter(None, (*self.remarks, heading)))
        return self.name, structs.replace(self.fact, shown=shown), remarks


def statements_of(facts: list[ShownFact], record: Record | None = None) -> list[Statement]:
    """In the facts' order. With `record`, each has its time and notes."""
    kept = [fact for fact in facts if "repeats" not in fact.qualifiers] or facts
    return merged([_qualified(statement, record) for statement in _with_ranges_joined(kept)])


def own_notes(record: Record) -> list[str]:
    """Without those that only repeat what is noted on one of its values, as "strength: 2 cannon" does."""
    noted = {(f"{f.name}: ", f.qualifiers["note"]) for f in record.facts if "note" in f.qualifiers}
    return [
        note
        for note in record.notes
        if not any(note.startswith(name) and note.endswith(own) for name, own in noted)
    ]


def merged(statements: list[Statement]) -> list[Statement]:
    """Two with one value are one, unless they give it different times or notes."""
    found: list[Statement] = []
    by_value: dict[object, list[Statement]] = {}
    for new in statements:
        fact = new.fact
        key = new.name, new.label, new.shown, fact.value, fact.flag, fact.stands_alone
        alike = by_value.setdefault(key, [])
        if known := next((old for old in alike if _agree(old.remarks, new.remarks)), None):
            known.sources = [*known.sources, *new.sources]
            if not known.remarks:
                known.start, known.end, known.date = new.start, new.end, new.date
                known.notes = new.notes
        else:
            alike.append(new)
            found.append(new)
    return found


def _agree(remarks: list[str], others: list[str]) -> bool:
    return not (remarks and others) or remarks == others


def _with_ranges_joined(facts: list[ShownFact]) -> Iterator[Statement]:
    ends: dict[object, dict[str, list[ShownFact]]] = {}
    for fact in facts:
        if end := fact.qualifiers.get("range"):
            ends.setdefault(_field(fact), {}).setdefault(end, []).append(fact)
    for fact in facts:
        own = ends.get(_field(fact), {}) if "range" in fact.qualifiers else {}
        match own.get("start"), own.get("end"), fact.kind:
            case [low], [high], "date" | "number" | "quantity" | "money":
                if fact is low:
                    yield _range(low, high)
            case _:
                date = fact.value if fact.kind == "date" else None
                yield Statement(fact.name, [fact], fact.shown, date=date)


def _field(fact: ShownFact) -> object:
    return fact.record, fact.evidence, fact.kind, fact.unit, fact.qualifiers.get("note")


def _range(low: ShownFact, high: ShownFact) -> Statement:
    shared = [word for word in low.name.split() if word in high.name.split()]
    name = " ".join(shared) or f"{low.name} to {high.name}"
    if low.kind in _AMOUNTS:
        shown = show_range(float(low.value), float(high.value), low.unit, name)
        return Statement(name, [low, high], shown)
    period = show_period(low.value, high.value)
    return Statement(name, [low, high], period, start=low.value, end=high.value)


def _qualified(statement: Statement, record: Record | None) -> Statement:
    fact = statement.fact
    given = fact.qualifiers
    if fact.kind != "date":
        times = given.get("start"), given.get("end"), given.get("date")
        if record and record.when:
            times = record.start, record.end, record.date
        statement.start, statement.end, statement.date = times
    written = [given.get("note", ""), *(own_notes(record) if record else ())]
    notes = list(dict.fromkeys(note for text in written for note in text.split("; ") if note))
    if label := next((note for note in notes if _is_label(note, fact)), None):
        statement.label = label
        notes.remove(label)
    statement.notes = [f"in {given['in']}", *notes] if "in" in given else notes
    about = "about " if "approximate" in given else ""
    statement.shown = f"{about}{statement.shown}{given.get('unit', '')}"
    return statement


def _is_label(note: str, fact: ShownFact) -> bool:
    """Whether an infobox has a colon after it, perhaps past markup and a remark in brackets."""
    unmarked = re.sub(r"[]']", "", fact.evidence) if fact.attribute else ""
    return bool(re.search(re.escape(note) + r"(?: \([^()]*\))?:", unmarked))
