"""Which template's class is a kind of which, by a Markov logic network (3.4.3, 3.4.4)."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kgbuild.kog.drafts import Draft
from kgbuild.kog.features import Pair, pair_features
from kgbuild.kog.markov_logic import Literal, Network
from kgbuild.kog.model import Class
from kgbuild.kog.survey import Survey
from kgbuild.kog.taxonomy import ancestors, link
from kgbuild.kog.top import top_classes
from kgbuild.resources import bundled

# A corpus without template pages or history cannot teach these; a learned weight replaces them.
_UNSEEN_FEATURES = {
    "its template is in the parent's category": 4.0,
    "editors move pages from the parent's template to narrower ones": 3.0,
    "editors moved pages between them": 0.5,
}
_LEAST_BELIEF, _LEAST_SHOWN_BELIEF = 0.7, 0.2
"""For an edge on which the instances are silent, and for one that they show."""
_TRUE_RATIO, _FALSE_RATIO = 0.8, 0.15
"""How often a template's instances state a class, against how often that class's own template's do."""
_LEAST_INSTANCES, _LEAST_STATED = 5, 0.4
_TELLING_WEIGHT = 1.0


def shipped_weights() -> dict[str, float]:
    learned: dict[str, float] = json.loads((bundled("ontology") / "weights.json").read_bytes())
    return _UNSEEN_FEATURES | learned


def network(features: dict[Pair, list[str]]) -> Network:
    """Atom n is that the child of pair n is a kind of its parent."""
    return Network(len(features), _clauses(features))


def _clauses(features: dict[Pair, list[str]]) -> Iterator[tuple[str, Sequence[Literal]]]:
    atoms = {pair: atom for atom, pair in enumerate(features)}
    parents = defaultdict(list)
    for child, parent in features:
        parents[child].append(parent)
    for (child, parent), atom in atoms.items():
        for feature in ("prior", *features[child, parent]):
            yield feature, [(atom, True)]
        for grandparent in parents[parent]:
            if (child, grandparent) in atoms:
                premises = [(atom, False), (atoms[parent, grandparent], False)]
                yield "transitivity", [*premises, (atoms[child, grandparent], True)]


def shown_by_instances(child: Draft, parent: Draft, above: Class) -> bool | None:
    """Whether the child's instances are called what the parent's are; None if that cannot be told.

    It reads only their categories and first sentences, which no feature does, so it can teach.
    """
    if min(len(child.instances), len(parent.instances)) < _LEAST_INSTANCES:
        return None
    if above.id in parent.coverage:
        own, usual = (draft.coverage.get(above.id, 0) for draft in (child, parent))
    else:  # only the template names this class, so its words are looked for
        own, usual = (draft.share_saying(above.name.lower().split()) for draft in (child, parent))
    if usual < _LEAST_STATED:
        return None
    ratio = own / usual
    return True if ratio >= _TRUE_RATIO else False if ratio < _FALSE_RATIO else None


def training_pairs(owners: dict[Draft, Class], survey: Survey) -> tuple[Network, dict[int, bool]]:
    drafts, features = list(owners), pair_features(owners, survey)
    labels = (shown_by_instances(drafts[a], drafts[b], owners[drafts[b]]) for a, b in features)
    return network(features), {
        atom: label for atom, label in enumerate(labels) if label is not None
    }


def add_learned_edges(
    classes: dict[str, Class], owners: dict[Draft, Class], survey: Survey
) -> None:
    if not (features := pair_features(owners, survey)):
        return
    weights = shipped_weights()
    beliefs, drafts = network(features).marginals(weights).round(3).tolist(), list(owners)
    fixed = top_classes()
    for belief, (a, b) in sorted(zip(beliefs, features, strict=True), reverse=True):
        child, parent = owners[drafts[a]], owners[drafts[b]]
        shown = shown_by_instances(drafts[a], drafts[b], parent)
        # The nouns' own edges have been judged already, on more instances than a template has.
        is_open = child.id not in survey.typer.classes or parent.id not in survey.typer.classes
        is_new = parent.id not in ancestors(classes, child) and child.id not in fixed
        is_likely = (
            belief >= _LEAST_BELIEF and is_open
            if shown is None
            else shown and belief >= _LEAST_SHOWN_BELIEF
        )
        if is_likely and is_new and link(classes, child, parent):
            why = _strongest(features[a, b], weights, shown)
            child.evidence.append(f"is a kind of {parent.name}: {why}")


def _strongest(features: list[str], weights: dict[str, float], is_shown: bool | None) -> str:
    """The signs that speak most for an edge."""
    telling = [feature for feature in features if weights.get(feature, 0) >= _TELLING_WEIGHT]
    telling.sort(key=weights.__getitem__, reverse=True)
    if is_shown:
        telling.append("its instances are called so too")
    return "; ".join(telling) or "their infoboxes are alike"
