"""Which relation phrases mean which property, learned from the pages that have an infobox."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from kgbuild.fact import Fact
from kgbuild.kog.model import Ontology
from kgbuild.kog.top import PLACE, senses_within
from kgbuild.lexicon import wordnet
from kgbuild.woe.statements import Statement, is_verbal, wording

Tally = tuple[int, int, int]
"""A phrase's uses on pages with an infobox: those that agree with the property, those whose
infobox has the property, and all."""
Table = dict[str, dict[str, dict[str, Tally]]]
"""Tallies by phrase, property and context."""

MIN_AGREEMENTS = 3
MIN_CONFIDENCE = 0.85
_MIN_COVERAGE = 0.35
"""A property that a phrase's pages seldom have is not what the phrase means."""
_PRIOR = 0.4
_PRIOR_WEIGHT = 4
_ALIAS_CONFIDENCE = 0.7
_NEARLY = 0.9
_LOCATION = "location"
_IS_IN = re.compile(r"is (.*?) ?\bin\|(?:place|name)")


def agreements(statements: Iterable[Statement]) -> Counter[tuple[str, str]]:
    return Counter((said.phrase, name) for said in statements for name in said.agreeing)


def tally(statements: Iterable[Statement], meanings: Mapping[str, Iterable[str]]) -> Table:
    """Count each phrase's uses, only for the properties that it may mean, to keep the table small."""
    table: Table = {}
    for said in statements:
        for name in meanings.get(said.phrase, ()) if said.known else ():
            use = (int(name in said.agreeing), int(name in said.known), 1)
            add(table, {said.phrase: {name: dict.fromkeys(said.contexts, use)}})
    return table


def add(table: Table, more: Table) -> None:
    for phrase, properties in more.items():
        for name, contexts in properties.items():
            mine = table.setdefault(phrase, {}).setdefault(name, {})
            for context, (agreeing, judged, seen) in contexts.items():
                before = mine.get(context, (0, 0, 0))
                mine[context] = (before[0] + agreeing, before[1] + judged, before[2] + seen)


def pruned(table: Table) -> Table:
    """The table without the properties that a phrase means in no context."""
    kept: Table = defaultdict(dict)
    for phrase, properties in table.items():
        for name, contexts in properties.items():
            if any(_rates(contexts, ["", context])[1] >= _MIN_COVERAGE / 2 for context in contexts):
                kept[phrase][name] = contexts
    return dict(kept)


def _rates(tallies: Mapping[str, Tally], contexts: list[str]) -> tuple[float, float]:
    """Precision and coverage. Each context's counts are drawn towards the wider context's rate."""
    precision, coverage = _PRIOR, 0.0
    counted = None
    for context in contexts:
        counts = tallies.get(context, (0, 0, 0))
        if counts != counted:  # the same uses are no more evidence for being counted again
            agreeing, judged, seen = counted = counts
            precision = (agreeing + _PRIOR_WEIGHT * precision) / (judged + _PRIOR_WEIGHT)
            coverage = (agreeing + _PRIOR_WEIGHT * coverage) / (seen + _PRIOR_WEIGHT)
    return precision, coverage


def as_facts(statements: Iterable[Statement], table: Table, ontology: Ontology) -> list[Fact]:
    """For each property of a page, the values of the first phrase that reliably gives it."""
    facts = []
    first: dict[tuple[str, str], str] = {}
    for said in statements:
        if meaning := _meaning(said.phrase, said.contexts, table, ontology, MIN_CONFIDENCE):
            name, precision = meaning
            if first.setdefault((said.page, name), wording(said.phrase)) == wording(said.phrase):
                facts.append(
                    said.value.stated(said.page, name, said.mention, said.sentence, precision)
                )
    return facts


def _meaning(
    phrase: str, contexts: list[str], table: Table, ontology: Ontology, least: float
) -> tuple[str, float] | None:
    """The property that the phrase most often gives, with its precision if that is enough."""
    rates = {
        name: _rates(tallies, contexts)
        for name, tallies in table.get(phrase, {}).items()
        # "Created in" has given founding dates, but never of a person.
        if name in ontology.properties
        and all(tallies.get(context, (0,))[0] for context in contexts[:-1])
    }
    best = max((coverage for _, coverage in rates.values()), default=0)
    if best < _MIN_COVERAGE:
        return None
    # A value of height is one of length too, so of near equals the rarer property says more.
    equals = [name for name, (_, coverage) in rates.items() if coverage >= _NEARLY * best]
    name = min(equals, key=lambda name: (ontology.properties[name].uses, name))
    precision, _ = rates[name]
    if _LOCATION in ontology.properties and _only_locates(phrase, ontology.properties[name].type):
        name = _LOCATION
    return (name, round(precision, 3)) if precision >= least else None


def _only_locates(phrase: str, value_type: str) -> bool:
    """`is village in` does not say which sort of division follows, whatever some infoboxes call it."""
    if not (found := _IS_IN.fullmatch(phrase)):
        return False
    return value_type == "place" or bool(senses_within(wordnet.singular(found[1]), PLACE))


def aliases(table: Table, ontology: Ontology) -> dict[str, list[str]]:
    """By property, the wordings that are a verb and its preposition, the most reliable first."""
    ranked = []
    for phrase in table:
        meaning = _meaning(phrase, [""], table, ontology, _ALIAS_CONFIDENCE)
        if meaning and is_verbal(wording(phrase)):
            ranked.append((-meaning[1], meaning[0], wording(phrase)))
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for _, name, words in sorted(ranked):
        found[name][words] = None
    return {name: list(words) for name, words in found.items()}
