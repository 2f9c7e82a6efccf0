"""Values on the records that a time or a second name picks: "Who succeeded her as mayor?"."""

from collections.abc import Iterator

from msgspec.structs import replace

from kgbuild.fact import DATE, END, START
from kgbuild.query.results import show_term
from kgbuild.questions.chart import Cause, Chart
from kgbuild.questions.description import describe
from kgbuild.questions.figures import limits
from kgbuild.questions.knowledge import RECORD_TIMES
from kgbuild.questions.meaning import (
    DATES,
    NAMING,
    Bound,
    Named,
    Relation,
    Scored,
    Things,
    Values,
)
from kgbuild.questions.mentions import either, value_names
from kgbuild.questions.property_names import Wording
from kgbuild.questions.property_values import KIND_OF_ANSWER, MAX_COMPARED, Asked, answering
from kgbuild.questions.relations import (
    are_few,
    held_of_list,
    relations,
)
from kgbuild.questions.words import (
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    WORDING,
    Span,
    after_any,
    content,
    listed,
    lowered,
    splits,
    stems,
)

_QUALIFIED = 0.15
_SHORTENED_OFFICE = 0.1
_MAX_QUALIFIER = 12  # words
_FIRST = frozenset(["first", "originally", "initially"])
_PERIOD = Relation((START, DATE, END), "time", "date", on_record=True)


def qualified_values(
    chart: Chart, owner: Things, wording: Wording, asked: Asked
) -> Iterator[Scored[Values]]:
    """The values, or those on the records that a time or a second name picks."""
    for cost, values in answering(chart, owner, wording, asked):
        # A time is that of a record, so something must say which.
        if values.relation.ids[0] not in RECORD_TIMES:
            yield Scored(cost, values)
    words, exist = wording.words, chart.knowledge.exist
    if firsts := tuple(word for word in words if word.lower in _FIRST):
        plain = wording._replace(words=tuple(word for word in words if word not in firsts))
        for cost, values in answering(chart, owner, plain, asked):
            if values.relation.type == "date":
                yield Scored(cost + _QUALIFIED, replace(values, earliest=True))
    if asked.types == DATES or asked.focus:
        yield from _record_times(chart, owner, wording, asked)
    for kept, qualifier in _with_qualifier(words) if are_few(owner) else ():
        is_whole = qualifier[-1].position - qualifier[0].position == len(qualifier) - 1
        if not is_whole or len(qualifier) > _MAX_QUALIFIER or set(asked.focus) & set(qualifier):
            continue
        for cost, naming, during in _qualifiers(chart, owner, qualifier):
            choices = list(answering(chart, owner, wording._replace(words=kept), asked))
            if naming and (
                asked.types == DATES or stems(lowered(asked.focus)) & listed("time_nouns")
            ):
                choices += _period(
                    chart, owner, wording._replace(words=kept + qualifier[:1]), naming
                )
            for more, values in choices:
                if exist(found := replace(values, naming=naming, during=during)):
                    yield Scored(cost + more + _QUALIFIED, found)
                elif naming and qualifier[0].lower == "as" and _is_only_role(chart, values, naming):
                    yield Scored(cost + more + _QUALIFIED, values)


def _with_qualifier(words: Span) -> list[tuple[Span, Span]]:
    """The words that are kept, and a qualifier: at the end, or as in "who was mayor before her"."""
    if words and words[-1].lower in ("before", "after"):
        return [(kept + words[-1:], qualifier) for kept, qualifier in splits(words[:-1])]
    return splits(words)


def _is_only_role(chart: Chart, values: Values, role: Named) -> bool:
    """Whether a title that is on no record can only be what the one value is about."""
    knowledge = chart.knowledge
    is_dated = knowledge.exist(Values(values.owner, _PERIOD, role))
    return (
        knowledge.count(values) == 1 and not is_dated and knowledge.are_linked(values.owner, role)
    )


def _record_times(
    chart: Chart, owner: Things, wording: Wording, asked: Asked
) -> Iterator[Scored[Values]]:
    """ "When did she marry?" and "When did he reign?" say by their verb which records they mean."""
    verbs = {stem for word in content(wording.words) for stem in stems(word.lower)}
    for verb, names in WORDING["record_verbs"].items():
        for cost, values in (
            answering(chart, owner, wording, asked) if verbs & set(verb.split()) else ()
        ):
            if values.relation.ids[0] not in RECORD_TIMES:
                continue
            choices = (replace(values, beside=tuple(ids.split())) for ids in names.split(","))
            if not (found := next(filter(chart.knowledge.exist, choices), None)):
                continue
            if posts := _several_posts(chart, found):
                message = f"The graph has times of {describe(owner)} in several posts."
                hint = f"Add one, after 'as': {either(posts)}."
                chart.fail(Cause.UNCLEAR, len(chart.words), f"{message} {hint}")
                return  # or a worse reading would answer: the end, for the start
            yield Scored(cost + _QUALIFIED, found)


def _several_posts(chart: Chart, times: Values) -> list[str]:
    """The posts that the times are of, if they are not all of one."""
    knowledge, posts = chart.knowledge, listed("posts", "properties")
    is_of_posts = "predecessor" in times.beside or not posts.isdisjoint(times.beside)
    if not is_of_posts or not isinstance(times.owner, Named) or knowledge.count(times) == 1:
        return []
    names = []
    for post in sorted(posts.intersection(times.beside) or posts):
        held = Values(times.owner, Relation((post,), post, "entity", on_record=True))
        terms = knowledge.sample(replace(held, beside=times.relation.ids), MAX_COMPARED)
        names.append(sorted({show_term(term, knowledge.vocabulary) for term in terms}))
    most = max(names, key=len)
    return most if most[1:] else []


def _qualifiers(
    chart: Chart, owner: Things, span: Span
) -> Iterator[tuple[float, Named | None, tuple[Bound, ...]]]:
    """ "in 1995", "as Mayor of Tarn"."""
    if span[0].lower in PREPOSITIONS:
        yield from ((0, None, found.bounds) for found in limits(span) if found.is_date)
    name = span[1:] if span[0].lower in ("as", "for", "at", "with", "to", "in") else span
    yield from ((cost, named, ()) for cost, named in chart.best(value_names, name))
    yield from ((cost, named, ()) for cost, named in chart.best(_own_offices, owner, name))


def _own_offices(chart: Chart, owner: Things, span: Span) -> Iterator[Scored[Named]]:
    """The owner's offices that the span is short for: "mayor", for Mayor of Tarn."""
    knowledge, words = chart.knowledge, lowered(after_any(span, DETERMINERS))
    starts = tuple(f"{words} {preposition} " for preposition in PREPOSITIONS)
    offices = {
        term: name
        for relation in held_of_list(chart, owner, "offices")
        for term in knowledge.sample(Values(owner, replace(relation, on_record=True)), MAX_COMPARED)
        if (name := show_term(term, knowledge.vocabulary)).lower().startswith(starts)
    }
    if offices:
        yield Scored(_SHORTENED_OFFICE, Named(tuple(offices), either(list(offices.values()))))


def _period(chart: Chart, owner: Things, wording: Wording, naming: Named) -> list[Scored[Values]]:
    """ "When did she play for Tarn?" asks for the times of the record that the verb is true of."""
    words = tuple(w for w in wording.words[:-1] if not stems(w.lower) & listed("time_nouns"))
    last = wording.words[-1:] if wording.words[-1].lower in FUNCTION_WORDS else ()
    choices = relations(chart, owner, wording._replace(words=words + last), NAMING)
    return [
        Scored(cost + KIND_OF_ANSWER, Values(owner, _PERIOD, beside=relation.ids))
        for cost, relation in choices
        if chart.knowledge.values_among(naming.terms, relation)
    ]
