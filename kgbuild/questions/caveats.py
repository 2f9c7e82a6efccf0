"""What an answer leaves out, because the graph does not know it."""

from collections.abc import Iterator

from msgspec.structs import replace

from kgbuild.query.results import show_term
from kgbuild.questions.description import describe
from kgbuild.questions.knowledge import Knowledge
from kgbuild.questions.meaning import (
    Comparison,
    Groups,
    Link,
    Listing,
    Members,
    Not,
    OfClass,
    Reading,
    Relation,
    Things,
    Total,
    Truth,
    Values,
)
from kgbuild.questions.mentions import either
from kgbuild.questions.modifiers import CATEGORY

_MAX_LISTED = 200
_FEW_ANSWERS, _SELDOM_KNOWN = 10, 0.25


def caveats(knowledge: Knowledge, reading: Reading, answers: int) -> Iterator[str]:
    match reading:
        case Listing(Members(among=None) as members, counts):
            if not answers:
                yield "The graph holds these properties, but nothing in it meets every condition."
            yield from _unknown_members(
                knowledge, members, counts or not answers, answers <= _FEW_ANSWERS
            )
        case Listing(Values(presumed=OfClass(class_id, name)) as values):
            confirmed = knowledge.count(Members((OfClass(class_id, name),), among=values))
            if (
                confirmed < knowledge.count(values)
                or knowledge.ontology.classes[class_id].name != name
            ):
                yield f"The graph does not say of every answer that its class is {name}."
        case Total(_, values) | Groups(values):
            yield from _coverage(knowledge, values.owner, values.relation)
        case Truth(subject, conditions):
            for said in conditions:
                condition = said.condition if isinstance(said, Not) else said
                if isinstance(condition, Link | Comparison) and condition.relation != CATEGORY:
                    is_inverse = isinstance(condition, Link) and condition.is_inverse
                    owner = (
                        condition.target if isinstance(condition, Link) and is_inverse else subject
                    )
                    yield _held(knowledge, Values(owner, condition.relation))


def _held(knowledge: Knowledge, values: Values) -> str:
    terms = knowledge.sample(values, _MAX_LISTED)
    names = sorted(show_term(term, knowledge.vocabulary) for term in terms)
    return (
        f"The {describe(values)} is {either(names, 'and')} {values.relation.unit or ''}".strip()
        + "."
    )


def _unknown_members(
    knowledge: Knowledge, members: Members, of_all: bool, are_few: bool
) -> Iterator[str]:
    """For a ranking, a denial or a sum of money; and with `of_all`, for each condition.

    Where the answers `are_few`, also for a property that is seldom known, which may be why.
    """
    of_class = Members(tuple(c for c in members.conditions if isinstance(c, OfClass)))
    if not of_class.conditions:
        return
    if members.ranking:
        yield from _coverage(knowledge, replace(members, ranking=None), members.ranking.relation)
    for condition in members.conditions:
        plain = condition.condition if isinstance(condition, Not) else condition
        if isinstance(plain, Link) and (plain.is_inverse or plain.relation == CATEGORY):
            continue
        if not isinstance(plain, Link | Comparison):
            continue
        is_needed = of_all or plain is not condition or plain.relation.type == "money"
        if is_needed or (are_few and _is_seldom_known(knowledge, of_class, plain.relation)):
            yield from _coverage(knowledge, of_class, plain.relation)


def _is_seldom_known(knowledge: Knowledge, things: Things, relation: Relation) -> bool:
    return knowledge.count(things, relation) < _SELDOM_KNOWN * knowledge.count(things)


def _coverage(knowledge: Knowledge, things: Things, relation: Relation) -> Iterator[str]:
    total, having = knowledge.count(things), knowledge.count(things, relation)
    in_any_unit = having
    if relation.type == "money":
        plain = tuple(name.partition("_in_")[0] for name in relation.ids)
        in_any_unit = knowledge.count(things, replace(relation, ids=plain))
    if in_any_unit < total:
        yield f"{describe(things)}: {in_any_unit:,} of {total:,} have a known {relation.name}; the others are left out."
    if having < in_any_unit:
        others = in_any_unit - having
        yield f"{others:,} are left out whose {relation.name} is in another currency than {relation.unit}."
