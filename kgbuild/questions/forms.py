"""The forms of a whole question, told by its opening words."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kgbuild.graph.vocabulary import UNLINKED_PREFIX, short_title
from kgbuild.questions.chart import Chart
from kgbuild.questions.conditions import clauses
from kgbuild.questions.facts import facts
from kgbuild.questions.figures import NUMBER_WORDS, unit_named
from kgbuild.questions.meaning import (
    ANYTHING,
    DATES,
    FIRST_SENTENCE,
    NAMING,
    NUMERIC,
    Groups,
    Listing,
    Members,
    Named,
    OfClass,
    Ranking,
    Reading,
    Relation,
    Scored,
    Things,
    Total,
    Unit,
    Values,
    Years,
)
from kgbuild.questions.phrases import restricted
from kgbuild.questions.property_names import Wording
from kgbuild.questions.property_values import PLACES, Asked, answering, values_of
from kgbuild.questions.rankings import rankings
from kgbuild.questions.relations import are_few, described, in_one_unit
from kgbuild.questions.truths import truths
from kgbuild.questions.words import (
    AUXILIARIES,
    FILLERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    WORDING,
    Span,
    after_any,
    around,
    content,
    listed,
    lowered,
    splits,
    stems,
)
from kgbuild.store.protocol import text_of

_ANY = NAMING | NUMERIC | DATES | {"url", "coordinate"}
_AGENTS = frozenset(["entity", "text"])
_TYPES = {
    "who": _AGENTS,
    "whom": _AGENTS,
    "when": DATES,
    "where": PLACES,
    "what": _ANY,
    "which": _ANY,
}
_COUNTING = ("how many", "number of", "total number of", "count of", "count")
_CLASS_LIST = 0.25  # a thing's own list of values is fuller than the pages that point back to it
_COUNTED_VALUES = 0.2
_DEFINITION = 0.3
_UNNAMED_PEOPLE = 0.3
_MAX_COUNTED = 1000
_REMARK = re.compile(rf"(?i)\d|,|\b(?:and|others?|several|{'|'.join(NUMBER_WORDS)})\b")

type Readings = Iterator[Scored[Reading]]


def readings(chart: Chart) -> Readings:
    yield from _forms(chart, chart.words)
    for start, (first, second, noun) in enumerate(
        zip(*(chart.words[n:] for n in range(3)), strict=False)
    ):
        is_aside = first.lower == "in" and second.lower in ("the", "this")
        if start and is_aside and noun.lower in listed("the_graph"):
            yield from _forms(chart, chart.words[:start] + chart.words[start + 3 :])
    for words, name in around(chart.words, "in")[-1:]:  # "how tall is she in feet"
        if unit := unit_named(name):
            yield from _in_unit(_forms(chart, words), unit)


def _in_unit(found: Readings, unit: Unit) -> Readings:
    for cost, reading in found:
        match reading:
            case Listing(Values(relation=relation)) if relation.unit == unit.si_unit:
                yield Scored(cost, replace(reading, unit=unit))


def _forms(chart: Chart, words: Span) -> Readings:
    span = after_any(words, listed("openers"))
    if words[0].lower in AUXILIARIES:
        yield from truths(chart, span)
        return
    if span[1:] and span[0].lower in PREPOSITIONS and span[1].lower in {*_TYPES, "how"}:
        span = (*span[1:], span[0])  # "in which city" reads as "which city … in"
    plain = after_any(span[1:], FILLERS) if span and span[0].lower == "what" else span
    plain = after_any(plain, frozenset(["the"]))
    for opening in _COUNTING:
        if lowered(plain[: len(opening.split())]) == opening:
            yield from _how_many(chart, plain[len(opening.split()) :])
    yield from _totals(chart, plain)
    if span[1:] and span[0].lower == "how":
        yield from _how(chart, span[1:])
    elif span:
        yield from _asking(chart, span)


def _asking(chart: Chart, span: Span) -> Readings:
    """Who, when, where, what or which; or a bare phrase."""
    asking = (n for n, w in enumerate(span) if w.lower in _TYPES and (n == 0 or w.text.islower()))
    # A later one asks only after a preposition or at the end: "she was born in which city?".
    at = next(
        (n for n in asking if n in (0, len(span) - 1) or span[n - 1].lower in PREPOSITIONS), None
    )
    word = "what" if at is None else span[at].lower
    rest = span if at is None else span[:at] + span[at + 1 :]
    focus = _focus(span[at + 1 :]) if at is not None and word in ("what", "which") else ()
    for cost, values in facts(chart, rest, Asked(_TYPES[word], focus)):
        yield Scored(cost, Listing(values))
    if word in ("when", "where") or not rest:
        return
    yield from _choice(chart, rest)
    yield from _commonest(chart, rest, focus)
    bare = after_any(rest, AUXILIARIES | {"'s", "of"})
    for cost, things in chart.things(bare):
        if isinstance(things, Members):
            yield Scored(cost + _CLASS_LIST, Listing(things))
        sentence = Values(things, FIRST_SENTENCE)
        if isinstance(things, Named) and bare != rest and chart.knowledge.exist(sentence):
            yield Scored(cost + _DEFINITION, Listing(sentence))
    if at is not None and not focus and (word != "what" or any(w.is_verb for w in content(rest))):
        for cost, said in chart.best(clauses, ANYTHING, rest):
            # "Who is the tallest?" and "What is longest?" leave open what to rank.
            members = restricted(chart, said) if said else None
            is_plain = not any(isinstance(clause, Ranking | OfClass) for clause in said)
            if members and is_plain and chart.knowledge.exist(members):
                yield Scored(cost + _CLASS_LIST, Listing(members))


def _focus(span: Span) -> Span:
    """The nouns that open the span: "record label", of "record label released it"."""
    end = 0
    for word in span:
        if word.is_verb or word.lower in FUNCTION_WORDS or (end and word.is_capitalised):
            break
        end += 1
    return span[:end]


def _how(chart: Chart, span: Span) -> Readings:
    first = span[0].lower
    if first == "old":
        yield from _age_at_death(chart, span[1:])
    elif first != "many":
        types = _AGENTS if first in AUXILIARIES else NUMERIC
        for cost, values in facts(chart, span[first == "much" :], Asked(types)):
            if types == NUMERIC or "cause" in values.relation.name:
                yield Scored(cost, Listing(values))


def _age_at_death(chart: Chart, span: Span) -> Readings:
    for subject, time in around(after_any(span, AUXILIARIES), "when", "at"):
        words = content(time)
        if words and all(stems(w.lower) & {"die", "death", "time"} for w in words):
            for cost, owner in chart.things(subject):
                birth, death = (
                    Values(owner, Relation((f"{event}Date",), f"{event} date", "date"))
                    for event in ("birth", "death")
                )
                if are_few(owner) and chart.knowledge.exist(death):
                    yield Scored(cost, Years(birth, death))


def _how_many(chart: Chart, span: Span) -> Readings:
    span = after_any(span, frozenset(["the", "all"]))
    for name, rest in splits(span)[:2]:  # "how many minutes long"
        if unit := unit_named(name):
            yield from _in_unit(_how(chart, rest), unit)
    for cost, values in facts(chart, span, Asked(NUMERIC)):
        if are_few(values.owner):
            yield Scored(cost, Listing(values))
    if lowered(span[:1]) in listed("people") and any(word.is_verb for word in span[1:]):
        for cost, values in facts(chart, span[1:], Asked(NUMERIC)):
            if are_few(values.owner) and values.relation.type == "number":
                yield Scored(cost + _UNNAMED_PEOPLE, Listing(values))
    for cost, values in facts(chart, span, Asked(_AGENTS | PLACES, _focus(span))):
        if are_few(values.owner) and _are_names(chart, values):
            yield Scored(cost + _COUNTED_VALUES, Listing(values, counts=True))
    for cost, things in chart.things(span):
        if isinstance(things, Members) and not things.ranking:
            yield Scored(cost + _CLASS_LIST, Listing(things, counts=True))
    for members, noun in around(span, "by", "per", "each"):
        for cost, things in chart.things(members):
            for more, values in _grouping(chart, things, noun, noun):
                yield Scored(cost + more + _CLASS_LIST, Groups(values))


def _are_names(chart: Chart, values: Values) -> bool:
    """Whether each value is one thing, unlike the text "three" or "2 sons"."""
    terms = chart.knowledge.sample(values, _MAX_COUNTED)
    titles = [chart.knowledge.vocabulary.title(text_of(term)) or "" for term in terms]
    return all(titles) and not any(
        title.startswith(UNLINKED_PREFIX) and _REMARK.search(short_title(title)) for title in titles
    )


def _grouping(chart: Chart, things: Things, words: Span, focus: Span) -> Iterator[Scored[Values]]:
    if isinstance(things, Members) and not things.ranking:
        yield from answering(chart, things, Wording(words, len(chart.words)), Asked(NAMING, focus))


def _commonest(chart: Chart, span: Span, focus: Span) -> Readings:
    """ "Which country has the most rivers?", "Who directed the most films?"."""
    for words, members in around(span, "most"):
        for cost, things in chart.things(members):
            for more, values in _grouping(chart, things, words, focus):
                yield Scored(cost + more + _CLASS_LIST, Groups(values, limit=1))


def _totals(chart: Chart, span: Span) -> Readings:
    """ "The average height of footballers"."""
    if function := WORDING["totals"].get(span[0].lower if span else ""):
        for words, members in around(
            after_any(span[1:], FUNCTION_WORDS), "of", "for", "in", "among"
        ):
            for cost, things in chart.things(members):
                for more, values in values_of(chart, things, Wording(words), NUMERIC):
                    relation = in_one_unit(chart, values.relation)
                    if relation and not isinstance(things, Named):
                        yield Scored(
                            cost + more, Total(function, replace(values, relation=relation))
                        )


def _choice(chart: Chart, span: Span) -> Readings:
    """ "Which is longer, the Wend or the Ael?"."""
    for start, second in around(span, "or"):
        for words, first in splits(start):
            for cost, one in described(chart, first):
                for other_cost, other in described(chart, second):
                    if isinstance(one, Named) and isinstance(other, Named):
                        both = Named(one.terms + other.terms, f"{one.name} or {other.name}")
                        for more, found in _better(chart, both, words):
                            yield Scored(cost + other_cost + more, Listing(found))


def _better(chart: Chart, both: Named, words: Span) -> Iterator[Scored[Members]]:
    if words[0].lower in chart.knowledge.nouns(both):
        words = words[1:]
    for cost, ranking in chart.best(rankings, both, words):
        if chart.knowledge.count(both, ranking.relation) == len(both.terms):
            yield Scored(cost, Members((), ranking, both))
