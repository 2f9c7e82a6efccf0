"""The rows of a reading's query as answers, with their units, reasons and sources."""

from pyoxigraph import Literal, NamedNode

from kgbuild.graph.vocabulary import UNLINKED_PREFIX, short_title
from kgbuild.query.results import DATE_TYPES, show_term
from kgbuild.query.shared_tables import SharedTables
from kgbuild.questions.answers import Answer, Datum
from kgbuild.questions.knowledge import Knowledge, type_of
from kgbuild.questions.meaning import (
    NUMERIC,
    Groups,
    Listing,
    Members,
    Named,
    OfClass,
    Reading,
    Relation,
    Total,
    Values,
    Years,
)
from kgbuild.questions.sources import Source, Sources
from kgbuild.store.protocol import Term, text_of
from kgbuild.values.coordinates import show_coordinate
from kgbuild.values.dates import show_date
from kgbuild.values.model import decimal_text
from kgbuild.values.showing import EverydayUnit, show_amount

MAX_SOURCED = 200  # answers; finding the sources of more would be slower than the question
type Row = tuple[Term | None, ...]
_THING = Relation((), "thing", "entity")


class Presenter:
    def __init__(self, knowledge: Knowledge, tables: SharedTables, prose: bool) -> None:
        self._tables = tables
        self._knowledge, self._prose = knowledge, prose
        self._vocabulary = knowledge.vocabulary

    def answers(self, reading: Reading, rows: list[Row], columns: list[Relation]) -> list[Answer]:
        match reading:
            case Listing(Values() as values, _, unit):
                sources = self._sources([row[1] for row in rows])
                answers = [self._value(values, row, sources) for row in rows]
                for datum in (answer.datum for answer in answers):
                    if unit and datum.kind in NUMERIC:
                        datum.shown = EverydayUnit(unit.name, unit.size).show(datum.value)
                return answers
            case Listing(Members() as members):
                sources = self._sources([row[0] for row in rows])
                return [self._member(members, row, columns, sources) for row in rows]
            case Groups(values):
                return [
                    Answer(
                        self._datum(term, values.relation), {"count": self._datum(size, columns[0])}
                    )
                    for term, size in rows
                ]
            case Total(_, values):
                return [Answer(self._datum(term, values.relation)) for (term,) in rows]
            case Years():
                return [Answer(self._datum(term, _THING)) for (term,) in rows]
        return []

    def _title(self, term: Term | None) -> str:
        return self._vocabulary.title(text_of(term)) or text_of(term)

    def _sources(self, subjects: list[Term | None]) -> Sources:
        titles = set(map(self._title, subjects[:MAX_SOURCED]))
        return Sources(self._knowledge.folder, self._tables, titles, self._prose)

    def _value(self, values: Values, row: Row, sources: Sources) -> Answer:
        term, owner = row
        fact = sources.find(self._title(owner), values.relation, self._title(term))
        answer = Answer(self._datum(term, values.relation, fact.unit if fact else None), {})
        if not isinstance(values.owner, Named):
            answer.reasons["of"] = self._datum(owner, _THING)
        if fact and values.relation.ids[1:]:
            known = self._knowledge.ontology.properties.get(fact.property)
            answer.reasons |= {"as": _text(known.name)} if known else {}
        if fact and (context := sources.context(fact)):
            answer.reasons["record"] = _text(context)
        # No page states a place's country, or its own first sentence as a fact.
        fact = fact or sources.any_class(self._title(owner))
        answer.source = fact and sources.source(fact)
        return answer

    def _member(
        self, members: Members, row: Row, columns: list[Relation], sources: Sources
    ) -> Answer:
        title, reasons = self._title(row[0]), {}
        for condition in members.conditions[:1]:
            if isinstance(condition, OfClass):
                own = reasons["class"] = _text(
                    self._own_class(sources.stated_classes(title), condition)
                )
                stated = sources.any_class(title)
                own.source = stated and sources.source(stated)
        facts = []
        for relation, term in zip(columns, row[1:], strict=True):
            reason = self._datum(term, relation)
            facts.append(found := sources.find(title, relation, self._title(term)))
            reason.source = found and sources.source(found)
            reasons.setdefault(relation.name, reason)
        fact = next(filter(None, facts), None) or sources.any_class(title)
        source: Source | None = sources.source(fact) if fact else None
        return Answer(self._datum(row[0], _THING), reasons, source)

    def _own_class(self, stated: set[str], asked: OfClass) -> str:
        """The commonest of a thing's own classes that is under the one asked for."""
        ontology = self._knowledge.ontology
        below = [ontology.classes[c] for c in stated if asked.id in ontology.lineage(c)]
        return max(below, key=lambda c: (c.instances, c.name)).name if below else asked.name

    def _datum(self, term: Term | None, relation: Relation, unit: str | None = None) -> Datum:
        text = text_of(term)
        if isinstance(term, NamedNode) and (title := self._vocabulary.title(text)):
            name = short_title(title) if title.startswith(UNLINKED_PREFIX) else title
            return Datum("entity", name, short_title(title), iri=text)
        is_typed_date = isinstance(term, Literal) and term.datatype.value in DATE_TYPES
        if is_typed_date or (relation.type == "date" and text.lstrip("-")[:4].isdecimal()):
            return Datum("date", text, show_date(text))
        if type_of(term) == "number":
            number, unit = float(decimal_text(float(text))), unit or relation.unit
            kind = relation.type if relation.type in NUMERIC else "number"
            shown = show_amount(number, unit, relation.name)
            return Datum(kind, int(number) if number.is_integer() else number, shown, unit)
        if relation.type == "coordinate" and text.startswith("POINT("):
            longitude, latitude = map(float, text.removeprefix("POINT(").rstrip(")").split())
            shown = show_coordinate(f"{decimal_text(latitude)} {decimal_text(longitude)}")
            return Datum("coordinate", [latitude, longitude], shown)
        return Datum(
            "url" if relation.type == "url" else "text", text, show_term(term, self._vocabulary)
        )


def _text(text: str) -> Datum:
    return Datum("text", text, text)
