"""Every fact checked against its property: the type and unit of its value, its domain and range."""

from string.templatelib import Template

from msgspec import Struct

from kgbuild.fact import Fact
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.graph.schema import Facts, Pages, Places, Redirects
from kgbuild.kog.model import Ontology
from kgbuild.kog.properties import is_strict
from kgbuild.stages.inducing import Induced
from kgbuild.stages.kind_checks import check_kinds
from kgbuild.stages.linking import Linked
from kgbuild.stages.listed_classes import check_listed_classes
from kgbuild.stages.value_checks import (
    EXPECTED,
    FORM,
    ValueChecker,
    Verdicts,
    count_uses,
    with_used_properties,
)
from kgbuild.values.language import Language

INFOBOX_CONFIDENCE = 0.95
_SUSPECT = 0.5


class Checked(Struct):
    """The ontology with every property that has facts, and with the domains and ranges they obey."""

    ontology: Ontology


def check_facts(
    linked: Linked, induced: Induced, pages: Pages, places: Places, redirects: Redirects,
    language: Language, db: Database,
) -> tuple[Facts, Checked]:  # fmt: skip
    """All are checked anew in an update, since a value's page may have changed."""
    uses = count_uses(linked, db)
    ontology = with_used_properties(induced.ontology, uses)
    strict = is_strict(ontology)
    checker = ValueChecker(ontology, uses if strict else [], language.has_wordnet)
    facts = db.make(Facts(), judged(linked, checker, db))
    check_listed_classes(facts, redirects, ontology, db)
    if strict:
        check_kinds(facts, pages, places, ontology, db)
        db.run(t"""
            UPDATE {facts} SET confidence = {SUSPECT_CONFIDENCE}
            WHERE starts_with(flag, {EXPECTED})
        """)
    return facts, Checked(ontology)


def judged(facts: Table[Fact], checker: ValueChecker, db: Database) -> Template:
    """A query for the facts with the checker's verdicts, in place of any earlier objection."""
    verdicts = db.make(Verdicts(), checker.verdicts())
    return t"""
        SELECT f.* EXCLUDE (form) REPLACE (
            coalesce(new_property, f.property) AS property, coalesce(new_kind, f.kind) AS kind,
            coalesce(if(starts_with(flag, {EXPECTED}), NULL, flag), objection) AS flag,
            if(starts_with(flag, {EXPECTED}), {_swapped(_SUSPECT, INFOBOX_CONFIDENCE)}, confidence) AS confidence)
        FROM (SELECT *, {FORM} AS form FROM {facts}) f LEFT JOIN {verdicts} v
        ON f.property = v.property AND f.kind = v.kind AND f.form = v.form
            AND f.owner IS NOT DISTINCT FROM v.owner AND f.unit IS NOT DISTINCT FROM v.unit
    """


def _swapped(old: float, new: float) -> Template:
    """Only an infobox's fixed confidence changes with a flag, so that an update can undo it."""
    return t"if(attribute NOTNULL AND origin = 'markup' AND confidence = {old}, {new}, confidence)"


SUSPECT_CONFIDENCE = _swapped(INFOBOX_CONFIDENCE, _SUSPECT)
"""That of a fact which the checks object to."""
