"""Finds the subject of a question for a property's values: "Where was Ada Roe born?"."""

from collections.abc import Iterator
from itertools import takewhile

from kgbuild.graph.vocabulary import short_title
from kgbuild.lexicon import wordnet
from kgbuild.query.results import show_term
from kgbuild.questions.chart import Cause, Chart
from kgbuild.questions.description import describe
from kgbuild.questions.meaning import (
    DATES,
    Members,
    Named,
    Scored,
    Things,
    Values,
)
from kgbuild.questions.mentions import either
from kgbuild.questions.property_names import Wording
from kgbuild.questions.property_values import PLACES, Asked
from kgbuild.questions.record_values import qualified_values
from kgbuild.questions.relations import (
    MAX_WORDING,
    are_few,
)
from kgbuild.questions.words import (
    FUNCTION_WORDS,
    Span,
    content,
    is_english,
    lowered,
    name_key,
    written,
)
from kgbuild.values.geography import COUNTRY

_SUGGESTED_PAGES = 3


def facts(chart: Chart, span: Span, asked: Asked) -> Iterator[Scored[Values]]:
    """Readings in which part of the span is the subject, and the rest names its property."""
    for start in range(len(span)):
        for end in range(len(span), start, -1):
            subject, rest = span[start:end], span[:start] + span[end:]
            if not set(asked.focus).isdisjoint(subject) or not _may_be_wording(rest):
                continue
            if not content(rest) and asked.types not in (PLACES, DATES) and rest[-1:] != span[-1:]:
                continue
            if _is_labelled_value(chart, span[:start], asked):
                continue
            runs_on = any(not word.is_verb for word in content(span[end : end + 1]))
            runs_on |= bool(span[end + 1 :]) and "of" in (subject[-1].lower, span[end].lower)
            kinds_tried: dict[str, float] = {}
            for cost, owner in chart.things(subject):
                if isinstance(owner, Members) and runs_on:
                    continue  # "people who attended Tarn College" asks for no one's college
                kinds = chart.knowledge.kinds(owner) if isinstance(owner, Named) else frozenset()
                if kinds and _goes_by_other_names(chart, owner):
                    kinds = frozenset()
                # Paris, Texas must not answer for Paris, though a film may for a ship of its name.
                if any(kinds_tried.setdefault(kind, cost) < cost for kind in kinds):
                    continue
                wording = Wording(rest, subject[0].position)
                found = list(qualified_values(chart, owner, wording, asked))
                yield from (Scored(cost + more, values) for more, values in found)
                if not found and are_few(owner) and (cost < 1 or isinstance(owner, Values)):
                    _explain(chart, owner, wording, subject, asked)


def _is_labelled_value(chart: Chart, before: Span, asked: Asked) -> bool:
    """In "which cities have the mayor Ada Roe", the name is a value, and the cities are its owners."""
    # The focus may run on into a verb that looks like a noun.
    nouns = (lowered(asked.focus[: end + 1]) for end in range(len(asked.focus)))
    if not any(map(chart.knowledge.classes.find, nouns)):
        return False
    label = list(takewhile(lambda word: word.lower not in FUNCTION_WORDS, reversed(before)))
    if not label or len(label) == len(before):
        return False
    return not any(word.is_verb or word.is_capitalised or word in asked.focus for word in label)


def _goes_by_other_names(chart: Chart, named: Things) -> bool:
    """Whether its page may have a fuller title: a country's, or that of a person only linked to."""
    classes = chart.knowledge.class_ids(named)
    return COUNTRY in classes or ("Person" in classes and not chart.knowledge.held(named))


def _may_be_wording(rest: Span) -> bool:
    return sum(not word.is_capitalised for word in content(rest)) <= MAX_WORDING + 1


def _explain(chart: Chart, owner: Things, wording: Wording, subject: Span, asked: Asked) -> None:
    uses_capitals = any(word.is_capitalised for word in chart.words[1:])
    is_plain = not any(word.is_capitalised for word in subject)
    if is_plain and isinstance(owner, Named) and (uses_capitals or is_english(subject[-1].lower)):
        return
    if not _rests_on_a_name(owner) or chart.knowledge.classes.find(lowered(subject)):
        return
    neighbours = (subject[0].position - 1, subject[-1].position + 1)
    if any(w.is_capitalised and w.position in neighbours for w in content(wording.words)):
        return  # only part of a name
    name, words = describe(owner), written(content(wording.words)) or written(chart.words[:1])
    held = [prop for prop, on_record in chart.knowledge.held(owner) if not on_record]
    held = [prop for prop in held if prop.type != "url" and "name" not in prop.name]
    sort = {PLACES: " as a place", DATES: " as a date"}.get(asked.types, "")
    if not isinstance(owner, Named):
        found = chart.knowledge.sample(owner, _SUGGESTED_PAGES)
        name = either([show_term(term, chart.knowledge.vocabulary) for term in found] or [name])
    message = f"The graph holds nothing on {name} that matches {words!r}{sort}."
    is_mere_link = isinstance(owner, Named) and not held and not _has_page(chart, name)
    if held and isinstance(owner, Named):
        message += f" Try: What is the {max(held, key=lambda prop: prop.uses).name} of {name}?"
    elif is_mere_link:
        pages = map(short_title, chart.knowledge.names.pages_with(name, _SUGGESTED_PAGES))
        others = "; ".join(pages)
        message += " It has no page of that title." + (others and f" Did you mean: {others}?")
    # A thing with facts is likelier to be the subject than a name that is only linked to.
    noun = next((word.lower for word in content(wording.words)), "")
    asks_for_class = noun != wordnet.singular(noun) and chart.knowledge.classes.find(noun)
    bonus = (
        0
        if asks_for_class and content(wording.words)[1:]
        else 1
        if is_mere_link
        else len(chart.words)
    )
    chart.fail(Cause.NO_PROPERTY, len(subject) + bonus, message)


def _rests_on_a_name(things: Things) -> bool:
    if isinstance(things, Values):
        return _rests_on_a_name(things.owner)
    return isinstance(things, Named) or things.among is not None


def _has_page(chart: Chart, name: str) -> bool:
    namesakes = chart.knowledge.names.entries(name_key(name))
    return any(entry.facts and short_title(entry.title) == name for entry in namesakes)
