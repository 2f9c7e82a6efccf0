"""The things that a name in a question can mean."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from pyoxigraph import Literal, NamedNode

from kgbuild.graph.vocabulary import UNLINKED_PREFIX, short_title
from kgbuild.lexicon import wordnet
from kgbuild.questions.chart import Chart
from kgbuild.questions.meaning import WITHIN, Link, Members, Named, Scored
from kgbuild.questions.name_index import Entry, Naming
from kgbuild.questions.words import (
    FUNCTION_WORDS,
    Span,
    after_any,
    content,
    cuts_a_name,
    is_english,
    listed,
    lowered,
    name_key,
    splits,
    synonyms,
    written,
)
from kgbuild.store.protocol import Term
from kgbuild.values.geography import geography
from kgbuild.values.regions import regions

_COSTS = {
    Naming.TITLE: 0, Naming.ALIAS: 0.02, Naming.UNQUALIFIED: 0.05, Naming.STATED: 0.1,
    Naming.SHORTENED: 0.2, Naming.SORT: 0.3, Naming.SURNAME: 0.35,
}  # fmt: skip
_COMMON_WORDS = 0.5  # for taking "the capital" as a title
_SLIP = 0.5
_SHORTEST_SLIP = 5  # letters; shorter words are one slip from too many others
_SURNAME_SHARE = 0.6  # of the uses of all its bearers, for a surname to mean one of them
_MAX_NAME = 14  # words
_MAX_TERMS = 200
_SHOWN_TERMS = 3
_RELATIVES = listed("relatives")
_INITIALS = sorted(listed("initials"))
_DESIGNATION = re.compile(r"[a-z]+-?\d[\w-]*")  # "b-17", "a320"
_ARTICLES = frozenset(["the", "a", "an"])


def entity(chart: Chart, title: str) -> Named:
    return Named((NamedNode(chart.knowledge.vocabulary.entity(title)),), short_title(title))


def entries(chart: Chart, span: Span) -> list[Entry]:
    if len(span) > _MAX_NAME or not any(w.is_capitalised or content((w,)) for w in span):
        return []
    found = chart.knowledge.names.entries(name_key(written(span)))
    return found if chart.expand else [e for e in found if e.naming != Naming.ALIAS]


def is_part_of_a_name(chart: Chart, span: Span) -> bool:
    """Whether the question has a longer title around the span."""
    first, last = span[0].position, span[-1].position
    longer = (
        chart.words[start : end + 1]
        for start in range(max(1, first - _MAX_NAME), first + 1)
        for end in range(last, min(len(chart.words), start + _MAX_NAME))
        if (start, end) != (first, last)
    )
    return any(
        entry.naming <= Naming.UNQUALIFIED and not entry.is_text
        for name in longer
        if all(content((word,)) and not word.text.islower() for word in (name[0], name[-1]))
        for entry in entries(chart, name)
    )


def entities(chart: Chart, span: Span) -> Iterator[Scored[Named]]:
    """Each single thing that the span names."""
    if _heads_a_clause(chart, span):
        return
    every = entries(chart, span)
    found = [e for e in every if not e.is_text and e.naming != Naming.SORT]
    if not any(e.facts for e in found) and (page := _fuller_title(chart, span, every)):
        name = short_title(page)
        chart.corrections[name] = max(written(span), chart.corrections.get(name, ""), key=len)
        # It must not cost more than a mere link to the short name, which would then hide it.
        yield Scored(0 if found else _COSTS[Naming.SORT], entity(chart, page))
    sure = [e for e in found if e.naming != Naming.SURNAME]
    doubt = _doubt(chart, span)
    # A thing with facts is meant before a mere link to its name.
    is_settled = any(e.facts for e in sure) or _describes_a_class(chart, span)
    meant = sure if is_settled else [*_bearer(found), *sure]
    for entry in sorted(meant, key=lambda entry: not entry.facts):
        if entry.naming == Naming.SURNAME and _stands_alone(chart, span):
            chart.corrections.setdefault(short_title(entry.title), written(span))
        yield Scored(_COSTS[Naming(entry.naming)] + doubt, entity(chart, entry.title))
    if not sure:
        yield from _in_region(chart, span)
    if not found:
        for title in _mended(chart, span):
            chart.corrections[short_title(title)] = written(span)
            yield Scored(_SLIP, entity(chart, title))


def _stands_alone(chart: Chart, span: Span) -> bool:
    follows_a_name = cuts_a_name(chart.words[1 : span[0].position], span)
    return span[0].is_capitalised and not follows_a_name and not is_part_of_a_name(chart, span)


def _heads_a_clause(chart: Chart, span: Span) -> bool:
    """ "The country that …" describes a thing, and is no name."""
    following = lowered(chart.words[span[-1].position + 1 :][:1])
    if following not in _RELATIVES or not written(span).islower():
        return False
    return bool(chart.knowledge.classes.find(lowered(after_any(span, _ARTICLES))))


def _fuller_title(chart: Chart, span: Span, namesakes: list[Entry]) -> str | None:
    """The one page that the span is short for: a model without its maker, or "the zloty"."""
    titles = []
    if _DESIGNATION.fullmatch(span[0].lower):
        pages = chart.best(_designated, span[0].lower)
        titles = [title for _, title in pages if f" {lowered(span)} " in f" {title.lower()} "]
    elif len(namesakes) == 1 and namesakes[0].facts and namesakes[0].naming == Naming.SORT:
        is_definite = lowered(chart.words[: span[0].position][-1:]) == "the"
        is_head = namesakes[0].title.endswith(f" {written(span)}")
        if is_definite and is_head and not chart.knowledge.classes.find(lowered(span)):
            titles = [namesakes[0].title]
    return titles[0] if len(titles) == 1 else None


def _designated(chart: Chart, designation: str) -> list[Scored[str]]:
    return [Scored(0, title) for title in chart.knowledge.names.pages_with(designation, _MAX_TERMS)]


def _doubt(chart: Chart, span: Span) -> float:
    """Plain words in lower case are seldom a name, where the question capitalises others."""
    if any(word.text != word.text.lower() for word in span) or not is_english(span[-1].lower):
        return 0
    return _COMMON_WORDS if any(w.is_capitalised for w in chart.words[1:]) or not span[1:] else 0


def _describes_a_class(chart: Chart, span: Span) -> bool:
    """A plain word before a class's name is no surname: "the best singer", "a young actor"."""
    following = lowered(chart.words[span[-1].position + 1 :][:1])
    is_plain = written(span).islower() and is_english(span[-1].lower)
    return bool(is_plain and following and chart.knowledge.classes.find(following))


def _bearer(namesakes: list[Entry]) -> list[Entry]:
    """The one person whom a surname means, if most of its uses are theirs."""
    total = sum(entry.facts + entry.mentions for entry in namesakes)
    bearers = (entry for entry in namesakes if entry.naming == Naming.SURNAME)
    return [entry for entry in bearers if entry.facts + entry.mentions >= _SURNAME_SHARE * total]


def _in_region(chart: Chart, span: Span) -> Iterator[Scored[Named]]:
    """ "Chicago, IL" is the Chicago that lies in Illinois."""
    for name, region in splits(span):
        if name[-1].text.endswith(",") or name[-1].lower == "in":
            inner = name[:-1] if name[-1].lower == "in" else name
            known = regions().get(written(region).upper())  # by its code
            outers = [Scored(0, entity(chart, known.name))] if known else []
            for outer_cost, outer in outers + chart.best(entities, region) if inner else ():
                for cost, place in chart.best(entities, inner):
                    if chart.knowledge.exist(Members((Link(WITHIN, outer),), among=place)):
                        yield Scored(cost + outer_cost, place)


def _mended(chart: Chart, span: Span) -> list[str]:
    """The title that is one slip away, in a word that names nothing and is not English."""
    names, keys = chart.knowledge.names, [name_key(word.text) for word in span]
    if span[0].lower in FUNCTION_WORDS or span[-1].lower in FUNCTION_WORDS or span[4:]:
        return []
    variants = {
        "".join([*keys[:position], variant, *keys[position + 1 :]])
        for position, key in enumerate(keys)
        if len(key) >= _SHORTEST_SLIP and key.isalpha()
        if not is_english(key) and not names.entries(key)
        for variant in _one_slip_from(key)
    }
    known = names.known_keys(variants) if variants else []
    return (
        [e.title for e in names.entries(known[0]) if not e.is_text][:1] if len(known) == 1 else []
    )


def inexact_name(chart: Chart, name: str) -> str:
    """What to say in place of a denial that would rest on a guess at the name."""
    asked = chart.corrections[name]
    return f"Nothing in this graph is named exactly {asked!r}. Did you mean: {name}?"


def _one_slip_from(word: str) -> Iterator[str]:
    for cut in range(1, len(word) + 1):
        start, end = word[:cut], word[cut:]
        yield start + end[1:]
        yield start + end[1:2] + end[:1] + end[2:]
        for letter in ascii_lowercase:
            yield start + letter + end
            yield start + letter + end[1:]


def value_names(chart: Chart, span: Span) -> Iterator[Scored[Named]]:
    """The span as a property's value: in all its spellings, and with all its sorts."""
    bare = after_any(span, _ARTICLES)
    if not bare or _heads_a_clause(chart, bare):
        return
    found = entries(chart, bare) + (entries(chart, span) if bare != span else [])
    text = lowered(bare)
    others = {wordnet.singular(text), *synonyms(text)} if is_english(bare[-1].lower) else set()
    if country := nation(bare):
        others.add(country)
    for other in sorted(others - {text}):
        found += chart.knowledge.names.entries(name_key(other))
    if bare[0].is_capitalised and not any(e.naming <= Naming.UNQUALIFIED for e in found):
        found += _with_initials(chart, bare)
    kept = [e for e in found if e.naming not in (Naming.SHORTENED, Naming.SURNAME, Naming.STATED)]
    if bare[-1].text.istitle():  # Queen is no sort of queen
        kept = [e for e in kept if not e.title.endswith(f" {bare[-1].lower}")]
    if kept:
        titles = list(dict.fromkeys(short_title(entry.title) for entry in kept))
        terms = dict.fromkeys(term for entry in kept[:_MAX_TERMS] for term in _terms(chart, entry))
        yield Scored(_doubt(chart, bare) / 2, Named(tuple(terms), either(titles)))
    if not any(e.naming <= Naming.ALIAS and not e.is_text and e.facts for e in kept):
        is_taken = any(e.naming <= Naming.ALIAS and not e.is_text for e in kept)
        for cost, named in chart.best(entities, bare):
            # The link "Paris" does not mean Paris, Texas, but a page may go by a name in its box.
            if not is_taken or cost <= _COSTS[Naming.STATED]:
                yield Scored(cost + _COSTS[Naming.UNQUALIFIED], named)


def _with_initials(chart: Chart, span: Span) -> list[Entry]:
    """Titles that have a club's initials before the name: FC Tarn, for "Tarn"."""
    name = written(span)
    return [
        entry
        for initials in _INITIALS
        for entry in chart.knowledge.names.entries(name_key(initials + name))
        if name_key(entry.title.partition(" ")[0]) == initials
    ]


def with_longer_names(chart: Chart, named: Named, span: Span) -> Named:
    """The name, with those that start with it."""
    longer = chart.knowledge.names.starting_with(written(span), _MAX_TERMS)
    terms = (*named.terms, *(term for entry in longer for term in _terms(chart, entry)))
    return Named(tuple(dict.fromkeys(terms)), named.name)


def nation(span: Span) -> str | None:
    """The country that a demonym, a name or a code means."""
    nations, text = geography("en").nations, written(span)
    found = nations.get(text) or nations.get(text.title())
    return found.names[0] if found else None


def _terms(chart: Chart, entry: Entry) -> list[Term]:
    """A name is an IRI under a property of entities, and text under any other."""
    unlinked = UNLINKED_PREFIX + re.sub("[ _]+", " ", entry.title.strip())
    title = unlinked if entry.is_text else entry.title
    return [*entity(chart, title).terms, Literal(short_title(entry.title))]


def either(names: list[str], conjunction: str = "or") -> str:
    more = [f"{len(names) - _SHOWN_TERMS} more"] if names[_SHOWN_TERMS:] else []
    return f" {conjunction} ".join([*names[:_SHOWN_TERMS], *more])
