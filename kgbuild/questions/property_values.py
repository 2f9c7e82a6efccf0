"""The values that a question's words ask of a known subject."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kgbuild.lexicon import wordnet
from kgbuild.query.results import show_term
from kgbuild.questions.chart import Chart
from kgbuild.questions.meaning import (
    DATES,
    NAMING,
    NUMERIC,
    OfClass,
    Relation,
    Scored,
    Things,
    Types,
    Values,
)
from kgbuild.questions.property_names import Wording
from kgbuild.questions.relations import (
    are_few,
    by_coverage,
    relations,
    together,
)
from kgbuild.questions.words import (
    Span,
    Word,
    content,
    listed,
    lowered,
    stems,
)
from kgbuild.values.geography import CITY, CONTINENT, COUNTRY, DIVISION

PLACES = frozenset(["place"])
KIND_OF_ANSWER = 0.2
MAX_COMPARED = 100
_TIE = 0.011  # properties whose costs are this near are read as one
_LEVELS = {"country": COUNTRY, "nation": COUNTRY, "continent": CONTINENT}
_LEVELS |= dict.fromkeys(listed("divisions"), DIVISION) | dict.fromkeys(listed("towns"), CITY)


class Asked(NamedTuple):
    """What the question word says of the answer."""

    types: Types
    focus: Span = ()
    """The noun after "which" or "what"."""


def answering(
    chart: Chart, owner: Things, wording: Wording, asked: Asked
) -> Iterator[Scored[Values]]:
    """The focus is part of the property's name, or else it says what kind of thing the answer is."""
    yield from values_of(chart, owner, wording, asked.types)
    if not asked.focus:
        return
    noun = wordnet.singular(lowered(asked.focus))
    rest = wording._replace(words=tuple(word for word in wording.words if word not in asked.focus))
    if noun in listed("time_nouns"):
        found = values_of(chart, owner, rest, DATES)
    elif level := _LEVELS.get(noun.removeprefix("us ").removeprefix("u.s. ")):
        found = _places(chart, owner, rest, OfClass(level, noun))
    else:
        found = _of_kind(chart, owner, rest, noun)
    for cost, values in found:
        # "Which lakes are in Ohio?" does not ask where Ohio is.
        says_where = not content(rest.words) or _says_where(chart, values.relation)
        if not (rest.is_setting and says_where):
            yield Scored(cost + KIND_OF_ANSWER, values)


def values_of(
    chart: Chart, owner: Things, wording: Wording, types: Types
) -> Iterator[Scored[Values]]:
    if not content(wording.words) and not wording.prepositions:
        implied = {PLACES: "in", DATES: "on"}.get(types)
        if not implied:
            return
        wording = wording._replace(words=(Word(implied, implied, -1),))
    choices = relations(chart, owner, wording, types | NAMING if types == PLACES else types)
    if types == PLACES:
        choices = [choice for choice in choices if _says_where(chart, choice.meaning)]
    if not are_few(owner):
        choices = by_coverage(chart, owner, choices)
    while choices:
        best = choices[0].meaning
        # Figures of two properties would be told apart by nothing.
        alike = [c for c in choices if c.meaning.type in NAMING or c.meaning.type == best.type]
        cost, relation = together(choices[:1] if best.type in NUMERIC else alike, _TIE)
        choices = [choice for choice in choices if choice.meaning.ids[0] not in relation.ids]
        yield Scored(cost, Values(owner, relation))


def _says_where(chart: Chart, relation: Relation) -> bool:
    prop = chart.knowledge.ontology.properties.get(relation.ids[0])
    is_placed = relation.type == "place" or bool(prop and prop.value_kinds == ["Place"])
    is_called_so = not {"place", "location", "city", "country"}.isdisjoint(relation.name.split())
    return is_placed or is_called_so or relation.ids[0] in listed("whereabouts", "properties")


def _places(
    chart: Chart, owner: Things, wording: Wording, level: OfClass
) -> Iterator[Scored[Values]]:
    """ "In which country was she born?" leads from her birth place up to its country."""
    knowledge = chart.knowledge
    if level.id not in knowledge.ontology.classes:
        return
    for cost, values in values_of(chart, owner, wording, PLACES):
        are_larger = knowledge.class_ids(values) & {CONTINENT, COUNTRY, DIVISION}
        if level.id == CITY and not are_larger and are_few(owner):
            yield Scored(cost, values)
        elif knowledge.exist(found := replace(values, level=level)):
            yield Scored(cost, found)


def _of_kind(chart: Chart, owner: Things, wording: Wording, noun: str) -> Iterator[Scored[Values]]:
    """ "Which university did she attend?": most values have no page, and so no class."""
    knowledge = chart.knowledge
    known = knowledge.classes.find(noun)
    if noun in listed("sexes") or not (known or are_few(owner)):
        return
    for cost, values in values_of(chart, owner, wording, NAMING):
        if are_few(owner) and _are_called(chart, values, noun):
            yield Scored(cost, values)
            continue
        if not known or not known.kind:
            continue
        prop = knowledge.ontology.properties.get(values.relation.ids[0])
        kinds = knowledge.kinds(values) | set(prop.value_kinds if prop else ())
        is_weighty = any(not stems(w.lower) & listed("light") for w in content(wording.words))
        if known.id in knowledge.class_ids(values):
            yield Scored(cost, replace(values, presumed=OfClass(known.id, known.name)))
        elif known.kind in kinds or (is_weighty and not kinds):
            yield Scored(cost, replace(values, presumed=OfClass(known.kind, known.name)))


def _are_called(chart: Chart, values: Values, noun: str) -> bool:
    """Whether each value says in its name what it is: "Bank of Tarn" is a bank."""
    terms = chart.knowledge.sample(values, MAX_COMPARED)
    names = [f" {show_term(term, chart.knowledge.vocabulary).lower()} " for term in terms]
    return bool(names) and all(f" {noun} " in name for name in names)
