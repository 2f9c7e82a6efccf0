"""Which relation phrases mean which property, learned from the pages that have an infobox."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping

from kgbuild.kog.model import Ontology
from kgbuild.matching.documents import Extraction
from kgbuild.woe.statements import MODIFIER, Statement, wording

Tally = tuple[int, int, int]
"""A phrase's uses on pages with an infobox: those that agree with the property, those whose
infobox has the property, and all."""
Table = dict[str, dict[str, dict[str, Tally]]]
"""By phrase, property and context."""

MIN_AGREEMENTS = 3
MIN_CONFIDENCE = 0.85
_MIN_COVERAGE = 0.25
"""A property that a phrase's pages seldom have is not what the phrase means."""
_PRIOR = 0.4
_PRIOR_WEIGHT = 4
_ALIAS_CONFIDENCE = 0.6
_SUBPROPERTY_BONUS = 1.25


def agreements(statements: Iterable[Statement]) -> Counter[tuple[str, str]]:
    return Counter((each.phrase, name) for each in statements for name in each.agreeing)


def tally(statements: Iterable[Statement], meanings: Mapping[str, Iterable[str]]) -> Table:
    """Only for the properties that each phrase may mean, which keeps the table small."""
    table: Table = {}
    for each in statements:
        for name in meanings.get(each.phrase, ()) if each.known else ():
            use = (int(name in each.agreeing), int(name in each.known), 1)
            add(table, {each.phrase: {name: dict.fromkeys(each.contexts, use)}})
    return table


def add(table: Table, more: Table) -> None:
    for phrase, properties in more.items():
        for name, contexts in properties.items():
            mine = table.setdefault(phrase, {}).setdefault(name, {})
            for context, (agreeing, judged, seen) in contexts.items():
                before = mine.get(context, (0, 0, 0))
                mine[context] = (before[0] + agreeing, before[1] + judged, before[2] + seen)


def pruned(table: Table) -> Table:
    """Without the properties that a phrase means in no context."""
    kept: Table = defaultdict(dict)
    for phrase, properties in table.items():
        for name, contexts in properties.items():
            if any(_rates(contexts, ["", each])[0] >= _ALIAS_CONFIDENCE for each in contexts):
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


def as_fact(statement: Statement, table: Table, ontology: Ontology) -> Extraction | None:
    """Under the property that the phrase most often gives, if it gives one reliably."""
    choices = []
    for name, tallies in table.get(statement.phrase, {}).items():
        precision, coverage = _rates(tallies, statement.contexts)
        if (
            name in ontology.properties
            and precision >= MIN_CONFIDENCE
            and coverage >= _MIN_COVERAGE
        ):
            bonus = _SUBPROPERTY_BONUS if ontology.properties[name].parents else 1
            choices.append((coverage * bonus, name, precision))
    if not choices:
        return None
    _, name, precision = max(choices)
    return Extraction(
        statement.page, name, statement.value, "woe", round(precision, 3),
        statement.sentence, statement.mention,
    )  # fmt: skip


def aliases(table: Table, properties: Container[str]) -> dict[str, list[str]]:
    """By property, the wordings that have a verb of their own, the most reliable first."""
    ranked = []
    for phrase, meanings in table.items():
        words = wording(phrase)
        if words.partition(" ")[0] not in ("is", "'s") and not words.endswith((MODIFIER, "(", ",")):
            for name, tallies in meanings.items():
                precision, coverage = _rates(tallies, [""])
                if (
                    name in properties
                    and precision >= _ALIAS_CONFIDENCE
                    and coverage >= _MIN_COVERAGE
                ):
                    ranked.append((-precision, name, words))
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for _, name, words in sorted(ranked):
        found[name][words] = None
    return {name: list(words) for name, words in found.items()}
