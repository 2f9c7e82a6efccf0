"""Facts from prose, merged with each other and set against the infobox, which always wins."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from kgbuild.extractors.prose.doubts import is_doubtful, is_other_sort_of_place
from kgbuild.extractors.prose.lessons import (
    KNOWN_VALUES,
    LentModels,
    Lessons,
    ProseOntology,
    known_values,
)
from kgbuild.extractors.prose.terms import with_period
from kgbuild.extractors.prose.training import KylinModels
from kgbuild.extractors.prose.weighing import weighed
from kgbuild.fact import SUGGESTION, Fact
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.kog.model import Ontology
from kgbuild.matching.agreement import NAME_KINDS, agrees, repeats_title
from kgbuild.matching.documents import Known
from kgbuild.stages.gathering import Found, Reconciled
from kgbuild.stages.settings import ProseSettings

_CONFLICT_CONFIDENCE = 0.85
_DOUBTFUL_CONFIDENCE = 0.5
_YEAR_AND_MONTH = (len("1999"), len("1999-12"))
IS_STATED = t"origin = 'prose' AND kind <> 'class'"
"""Whether a fact is a value that some sentence states."""
type Stated = dict[str, list[Known]]
"""An infobox's values by property."""


class Reconciler:
    def __init__(self, ontology: Ontology, single_valued: set[str]) -> None:
        self._ontology, self._single_valued = ontology, single_valued

    def is_wanted(self, name: str, is_name: bool, stated: Stated) -> bool:
        """Whether a property's value in the prose could add to the infobox, or contradict it."""
        if name not in self._ontology.properties:
            return False
        if not (values := stated.get(name)):
            return stated.keys().isdisjoint(self._ontology.superproperties(name))
        is_comparable = not is_name or self._is_place(name)
        is_alike = all((value.kind in NAME_KINDS) == is_name for value in values)
        return name in self._single_valued and is_comparable and is_alike

    def judged(self, facts: Iterable[Fact], stated: Stated) -> Iterator[tuple[Fact, bool]]:
        """One page's facts that add to its infobox or contradict it; and whether they do that."""
        by_property = defaultdict(list)
        for fact in sorted(
            map(self._doubted, weighed(list(facts), stated)),
            key=lambda fact: (-fact.confidence, fact.extractor, fact.evidence, fact.value),
        ):
            if not repeats_title(fact, fact.page):
                by_property[fact.property].append(fact)
        for name, candidates in by_property.items():
            found = self._most_precise(candidates)
            surest = found[0]
            if not self.is_wanted(name, surest.kind in NAME_KINDS, stated):
                continue
            if name not in stated:
                for fact in {
                    (f.value, f.extractor, f.document): f for f in reversed(found)
                }.values():
                    yield (
                        replace(fact, is_place=fact.kind in NAME_KINDS and self._is_place(name)),
                        False,
                    )
            elif _contradicts(surest, stated[name]):
                yield surest, True

    def _doubted(self, fact: Fact) -> Fact:
        known, words = self._ontology.properties.get(fact.property), fact.mention or ""
        if known and (
            is_doubtful(known.name, words, fact.evidence)
            or is_other_sort_of_place(known.name, words, fact.value)
        ):
            return replace(fact, confidence=min(fact.confidence, _DOUBTFUL_CONFIDENCE))
        return fact

    def _most_precise(self, facts: list[Fact]) -> list[Fact]:
        if (
            facts[0].property in self._single_valued
        ):  # the surest value, from every source that gives it
            facts = [facts[0], *(fact for fact in facts[1:] if agrees(fact, facts[:1]))]
        # A year adds nothing to a full date in it.
        dates = [fact.value for fact in facts if fact.kind == "date"]
        coarser = {date[:size] for date in dates for size in _YEAR_AND_MONTH if size < len(date)}
        return [fact for fact in facts if fact.kind != "date" or fact.value not in coarser]

    def _is_place(self, name: str) -> bool:
        return self._ontology.properties[name].type == "place"


def _contradicts(fact: Fact, values: list[Known]) -> bool:
    names = (value.value.partition(",")[0] for value in values if value.kind in NAME_KINDS)
    is_sure = fact.confidence >= _CONFLICT_CONFIDENCE and not fact.document
    return is_sure and not any(name in fact.evidence for name in names) and not agrees(fact, values)


class SingleValued(set[str]):
    """The properties that have one value."""


class _Accepted(Table[Fact]): ...


class _Conflicting(Table[Fact]): ...


def find_single_valued(
    shared: ProseOntology, lent: LentModels, own: KylinModels | None
) -> SingleValued:
    models = [model for group in (own or lent).models.groups.values() for model in group]
    balance = defaultdict[str, int](int)
    for owner in shared.load().classes.values():
        for attribute in owner.attributes:
            balance[attribute.property] += -attribute.uses if attribute.multiple else attribute.uses
    single = {name for name, votes in balance.items() if votes > 0} | {m.property for m in models}
    return SingleValued(single - {model.property for model in models if model.multiple})


def reconcile(
    found: Found, lessons: Lessons, shared: ProseOntology, single: SingleValued, settings: ProseSettings,
    db: Database,
) -> Reconciled:  # fmt: skip
    reconciler, decoder = Reconciler(shared.load(), single), msgspec.json.Decoder(list[Fact])
    pages = db.stream(t"""
        SELECT said, known FROM (
            SELECT page, to_json(list(f)) AS said FROM {found} f WHERE {IS_STATED} GROUP BY ALL
        ) LEFT JOIN (SELECT page, {KNOWN_VALUES} AS known FROM {lessons} GROUP BY ALL) USING (page)
    """)
    conflicts: list[Fact] = []

    def additions() -> Iterator[Fact]:
        for said, known in pages:
            for fact, is_conflict in reconciler.judged(decoder.decode(said), known_values(known)):
                if is_conflict:
                    conflicts.append(fact)
                elif fact.confidence >= settings.precision:
                    yield from with_period(fact)
                else:
                    yield replace(fact, flag=SUGGESTION)

    accepted = db.make(_Accepted(), additions())
    db.run(t"INSERT INTO {accepted} FROM {found} WHERE NOT ({IS_STATED})")
    drop_refined_years(accepted, db)
    return Reconciled(accepted, db.make(_Conflicting(), conflicts))


def drop_refined_years(facts: Table[Fact], db: Database) -> None:
    """A category's year adds nothing to a full date in it."""
    db.run(t"""
        DELETE FROM {facts} WHERE extractor = 'axiom' AND kind = 'date' AND (page, property, value) IN (
            SELECT (page, property, split_part(value, '-', 1)) FROM {facts}
            WHERE kind = 'date' AND contains(value, '-'))
    """)
