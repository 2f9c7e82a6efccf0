"""Which class is a kind of which, and which WordNet mappings hold: by SVM or MLN (3.4.3, 3.4.4)."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal as OneOf
from typing import NamedTuple

import numpy as np

from kgbuild.kog.drafts import Draft
from kgbuild.kog.features import IS_A_IN_WORDNET, Pair
from kgbuild.kog.markov_logic import Literal, Network, sigmoid
from kgbuild.resources import bundled

Method = OneOf["svm", "mln", "joint"]
METHODS: tuple[Method, ...] = ("svm", "mln", "joint")
DEFAULT_METHOD: Method = "joint"
Weights = dict[str, float]
# A corpus without template pages or history cannot teach these; a learned weight replaces them.
_UNSEEN_FEATURES = {
    "isa: template is in the parent's category": 4.0,
    "isa: editors specialise the parent": 3.0,
    "isa: editors moved pages between them": 0.5,
}


class Problem(NamedTuple):
    """Atom n is isa(pair n); after the pairs come map(class 0), map(class 1) and so on."""

    drafts: list[Draft]
    features: dict[Pair, list[str]]

    def atom_features(self) -> list[list[str]]:
        pairs = [["isa", *(f"isa: {name}" for name in found)] for found in self.features.values()]
        return pairs + [list(_mapping_features(draft)) for draft in self.drafts]

    def clauses(self, joint: bool) -> Iterator[tuple[str, Sequence[Literal]]]:
        for atom, features in enumerate(self.atom_features()):
            for feature in features:
                yield feature, [(atom, True)]
        atoms = {pair: atom for atom, pair in enumerate(self.features)}
        # Transitivity is grounded only through likely links; other groundings are near-vacuous.
        parents = defaultdict(list)
        for (child, parent), found in self.features.items():
            if not {"parent has a proper name", "far apart in WordNet"}.intersection(found):
                parents[child].append(parent)
        for (child, parent), atom in atoms.items():
            if parent in parents[child]:
                for grandparent in parents[parent]:
                    if (child, grandparent) in atoms:
                        premises = [(atom, False), (atoms[parent, grandparent], False)]
                        yield "transitivity", [*premises, (atoms[child, grandparent], True)]
            if not joint:
                continue
            isa, own, theirs = atom, len(atoms) + child, len(atoms) + parent
            if IS_A_IN_WORDNET in self.features[child, parent]:
                yield "isaWN & map & map => isa", [(own, False), (theirs, False), (isa, True)]
                yield "isaWN & isa => map", [(isa, False), (own, True)]
                yield "isaWN & isa => map", [(isa, False), (theirs, True)]
            else:
                yield "map & map & isa => isaWN", [(own, False), (theirs, False), (isa, False)]


class Beliefs(NamedTuple):
    isa: dict[Pair, float]
    mapping: list[float]


def _mapping_features(draft: Draft) -> Iterator[str]:
    yield "map"
    if draft.mapping:
        yield f"map: {draft.mapping.type}"
        for least in (0.1, 0.3, 0.6):
            if draft.mapping.coverage >= least:
                yield f"map: covers {least:.0%} of the instances"


def shipped_weights() -> dict[Method, Weights]:
    learned = json.loads((bundled("ontology") / "weights.json").read_bytes())
    return {method: _UNSEEN_FEATURES | learned[method] for method in METHODS}


def infer(problem: Problem, method: Method, weights: Weights) -> Beliefs:
    if method == "svm":  # linear, with Platt's scaling folded into the weights
        margins = [
            sum(weights.get(name, 0.0) for name in names) for names in problem.atom_features()
        ]
        marginals = sigmoid(np.array(margins))
    else:
        atom_count = len(problem.features) + len(problem.drafts)
        marginals = Network(atom_count, problem.clauses(method == "joint")).marginals(weights)
    rounded = np.round(marginals, 3).tolist()
    pairs = len(problem.features)
    return Beliefs(dict(zip(problem.features, rounded[:pairs], strict=True)), rounded[pairs:])
