"""Noun phrases: a name, a class with conditions, or a property of another phrase."""

from collections.abc import Iterator

from msgspec.structs import replace

from kgbuild.kog.property_model import Property
from kgbuild.lexicon import wordnet
from kgbuild.lexicon.words import split_words
from kgbuild.questions.chart import Cause, Chart
from kgbuild.questions.conditions import Clause, clauses
from kgbuild.questions.facts import facts
from kgbuild.questions.figures import NUMBER_WORDS
from kgbuild.questions.links import fullest
from kgbuild.questions.meaning import (
    FIRST_SENTENCE,
    NAMING,
    Link,
    Members,
    Named,
    OfClass,
    Ranking,
    Scored,
    Things,
    Values,
)
from kgbuild.questions.mentions import entities, value_names
from kgbuild.questions.modifiers import modifiers
from kgbuild.questions.property_names import Wording, fit
from kgbuild.questions.property_values import Asked, values_of
from kgbuild.questions.rankings import rankings
from kgbuild.questions.relations import held_of_list, relation_of, together
from kgbuild.questions.words import (
    DETERMINERS,
    FUNCTION_WORDS,
    POSSESSIVE,
    PREPOSITIONS,
    WORDING,
    Span,
    after_any,
    around,
    content,
    listed,
    lowered,
    name_key,
    splits,
    stems,
)
from kgbuild.store.protocol import text_of

MAX_CLASS_NAME = 4  # words
_MAX_PREFIX = 6  # words before a class's name
_MAX_LIMIT_DIGITS = 3  # a longer number is a year
_DESCRIBED = 0.1
_UNCONFIRMED = 0.3
_PROPERTY_OF = 0.15
_NAME_AS_CLASS = 0.4
_OFFICE_AS_CLASS = 0.1
_CONVERSE = 0.2
_RELATIVE_CLAUSE = 0.4
_PERSON = OfClass("Person", "person")
_RELATIVES = listed("relatives")
_ORDINALS: list[str] = WORDING["words"]["ordinals"].split()


def phrase(chart: Chart, span: Span) -> Iterator[Scored[Things]]:
    yield from chart.best(_names, span)
    if bare := after_any(span, DETERMINERS):
        yield from _members(chart, bare)
        yield from _office_holders(chart, bare)
        yield from _property_of(chart, bare)
        yield from _relative(chart, bare)


def class_of(chart: Chart, span: Span) -> OfClass | None:
    found = chart.knowledge.classes.find(lowered(span)) if len(span) <= MAX_CLASS_NAME else None
    return OfClass(found.id, found.name) if found else None


def _names(chart: Chart, span: Span) -> Iterator[Scored[Named]]:
    """A name, with any words that only say which: "the 1940 film Tarn", "Tarn by Ada Roe"."""
    bare = after_any(span, DETERMINERS)
    yield from chart.best(entities, span)
    yield from chart.best(entities, bare) if bare and bare != span else ()
    for first, second in splits(bare):
        for name, noun in ((second, first), (first, after_any(second, DETERMINERS))):
            if noun and len(content(noun)) == len(noun) and not noun[-1].is_verb:
                for cost, named in chart.best(entities, name):
                    doubt = _calling(chart, named, noun, is_before=noun is first)
                    if doubt is not None:
                        yield Scored(cost + doubt, named)
    pairs = around(bare, "by", "in", "from", "of", "on")
    for name, other in pairs + [(name, other) for other, name in around(bare, POSSESSIVE)]:
        for other_cost, related in chart.best(value_names, other):
            for cost, named in chart.best(_names, name):
                is_name = any(word.is_capitalised for word in name)
                if is_name and chart.knowledge.are_linked(named, related):
                    yield Scored(cost + other_cost + _UNCONFIRMED, named)


def _calling(chart: Chart, named: Named, noun: Span, is_before: bool) -> float | None:
    """The cost of calling a thing so; None if its classes and first sentence do not bear it out."""
    knowledge = chart.knowledge
    nouns = knowledge.nouns(named)
    sentence = " ".join(map(text_of, knowledge.sample(Values(named, FIRST_SENTENCE), 1)))
    said = {*map(name_key, sentence.split()), *(word for name in nouns for word in name.split())}
    if not all(name_key(word.text) in said for word in noun[:-1]):
        return None
    head = noun[-1]
    if head.lower in nouns:
        return _DESCRIBED
    if not is_before or head.lower != wordnet.singular(head.lower):
        return None
    known, kinds = knowledge.classes.find(head.lower), knowledge.kinds(named)
    if known and not head.is_capitalised and (known.kind in kinds or not kinds):
        return _UNCONFIRMED
    return _UNCONFIRMED if stems(head.lower) & said and wordnet.senses(head.lower) else None


def _members(chart: Chart, span: Span) -> Iterator[Scored[Things]]:
    for start in range(min(len(span), _MAX_PREFIX + 1)):
        for end in range(min(len(span), start + MAX_CLASS_NAME), start, -1):
            if not (noun := class_of(chart, span[start:end])):
                continue
            word = span[start]
            doubt = _NAME_AS_CLASS * (word.text.istitle() and word.position > 0)
            for cost, found in _narrowed(chart, span[:start], noun, span[end:]):
                yield Scored(cost + doubt, found)


def _narrowed(
    chart: Chart, prefix: Span, noun: OfClass, rest: Span, *given: Link
) -> Iterator[Scored[Members]]:
    """A class, with what the words before and after its name say."""
    for cost, (before, limit) in chart.best(_prefix, noun, prefix):
        for rest_cost, after in chart.best(clauses, Members((noun,)), rest):
            if found := restricted(chart, (noun, *given, *before, *after), limit):
                yield Scored(cost + rest_cost, found)


def _office_holders(chart: Chart, span: Span) -> Iterator[Scored[Things]]:
    """ "mayors of Tarn", "the oldest mayor of Tarn": an office stands for those who held it."""
    if _PERSON.id not in chart.knowledge.ontology.classes:
        return
    for titled, rest in splits(span):
        if rest[0].lower not in ("of", "for") or not content(titled[-1:]):
            continue
        singular = wordnet.singular(titled[-1].lower)
        head = titled[-1]._replace(text=singular, lower=singular)
        # "The mayor of Tarn" is one of them, and nothing says which.
        for start in range(singular == titled[-1].lower, min(len(titled), _MAX_PREFIX)):
            for end in range(2, len(rest) + 1):
                for cost, link in chart.best(_office, (*titled[start:-1], head, *rest[:end])):
                    for more, found in _narrowed(chart, span[:start], _PERSON, rest[end:], link):
                        yield Scored(cost + more + _OFFICE_AS_CLASS, found)


def _office(chart: Chart, span: Span) -> Iterator[Scored[Link]]:
    people = Members((_PERSON,))
    for _, named in chart.best(value_names, span)[:1]:
        if held := held_of_list(chart, people, "offices"):
            _, relation = together([Scored(0, relation) for relation in held], 0)
            if link := fullest(chart, people, Link(replace(relation, on_record=False), named)):
                yield Scored(0, link)


def _relative(chart: Chart, span: Span) -> Iterator[Scored[Things]]:
    """ "the country that Tarn is in" is what "which country is Tarn in?" asks for."""
    for noun, rest in splits(span)[:MAX_CLASS_NAME]:
        if rest[1:] and rest[0].lower in PREPOSITIONS:  # "in which"
            rest = (*rest[1:], rest[0])
        if rest[1:] and rest[0].lower in _RELATIVES and class_of(chart, noun):
            for cost, values in facts(chart, noun + rest[1:], Asked(NAMING, noun)):
                if isinstance(values.owner, Named):
                    yield Scored(cost + _RELATIVE_CLAUSE, values)


def restricted(chart: Chart, said: tuple[Clause, ...], limit: int | None = None) -> Members | None:
    """The things that the clauses are true of; None if their ranking makes no sense."""
    ranked = [clause for clause in said if isinstance(clause, Ranking)]
    conditions = tuple(clause for clause in said if not isinstance(clause, Ranking))
    if ranked[1:]:
        chart.fail(Cause.UNCLEAR, len(said), "A question can rank by only one property.")
    elif limit and not ranked:
        message = f"Top {limit} by what? Name a measure, as in: the {limit} longest, or top {limit} by population."
        chart.fail(Cause.UNCLEAR, len(said), message)
    elif ranked:
        return Members(conditions, replace(ranked[0], limit=limit or ranked[0].limit))
    else:
        return Members(conditions)
    return None


def _prefix(
    chart: Chart, noun: OfClass, span: Span
) -> Iterator[Scored[tuple[tuple[Clause, ...], int | None]]]:
    """What stands before a class's name, as in "five longest French", and how many it asks for."""
    limit, span = _limit(span)
    offset = 0
    if span[1:] and span[0].lower in _ORDINALS[1:]:
        offset, span = _ORDINALS.index(span[0].lower), span[1:]
    if not span:
        yield Scored(0, ((), limit))
        return
    if not offset:
        for cost, conditions in chart.best(modifiers, noun, span):
            yield Scored(cost, (conditions, limit))
    for superlative, rest in [(span, ()), *splits(span)]:
        for cost, ranking in chart.best(rankings, Members((noun,)), superlative):
            later_limit, words = _limit(rest)  # "the longest five"
            for rest_cost, others in chart.best(modifiers, noun, words) if words else [(0, ())]:
                ranked = replace(ranking, offset=offset)
                yield Scored(cost + rest_cost, ((ranked, *others), limit or later_limit))


def _limit(span: Span) -> tuple[int | None, Span]:
    words = after_any(span, frozenset(["top"]))
    first = words[0].lower if words else ""
    if first in NUMBER_WORDS:
        return NUMBER_WORDS[first], words[1:]
    if first.isdecimal() and len(first) <= _MAX_LIMIT_DIGITS and int(first):
        return int(first), words[1:]
    return (1 if words != span else None), words


def _property_of(chart: Chart, span: Span) -> Iterator[Scored[Things]]:
    """ "the director of Tarn", "Ada Roe's husband"."""
    possessed = [(name, owner) for owner, name in around(span, POSSESSIVE)]
    for name, owner in around(span, "of") + possessed:
        if name[0].lower in FUNCTION_WORDS or any(word.is_verb for word in name):
            continue
        for cost, things in chart.things(owner):
            own = list(values_of(chart, things, Wording(name), NAMING))
            for more, found in own or _conversely(chart, things, Wording(name)):
                yield Scored(cost + more + _PROPERTY_OF, found)


def _conversely(chart: Chart, owner: Things, wording: Wording) -> Iterator[Scored[Things]]:
    """What other pages say: his successor is whoever has him as predecessor."""
    if not isinstance(owner, Named) or _PERSON.id not in chart.knowledge.ontology.classes:
        return
    properties = chart.knowledge.ontology.properties
    for name, converses in WORDING["converses"].items():
        asked = properties.get(name) or Property(
            name, " ".join(split_words(name)).lower(), "entity"
        )
        cost = fit(wording, asked)
        known = [properties[other] for other in converses.split() if other in properties]
        if cost is None or not known:
            continue
        _, relation = together([Scored(0, relation_of(prop)) for prop in known], 0)
        if link := fullest(chart, Members((_PERSON,)), Link(relation, owner)):
            yield Scored(cost + _CONVERSE, Members((), among=Members((_PERSON, link))))
