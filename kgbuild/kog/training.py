"""Weights for subsumption, learned from pseudo-labels that the corpus itself gives (3.6.2)."""

import random
from dataclasses import replace

import numpy as np

from kgbuild.kog.drafts import Draft, Mapping
from kgbuild.kog.features import is_general, pair_features
from kgbuild.kog.markov_logic import Network
from kgbuild.kog.nouns import head_lemma, is_person_synset, kinds, senses_of
from kgbuild.kog.subsumption import Method, Problem, Weights
from kgbuild.kog.survey import Survey
from kgbuild.lexicon import wordnet

_TRUSTED_COVERAGE = 0.4
_SPOILED_SHARE = 0.25
_COPIES = 3


def train(drafts: list[Draft], survey: Survey) -> dict[Method, Weights]:
    """Labels follow from trusted mappings, so a model that saw those would only copy them.

    Each copy of the corpus therefore has a share of its mappings spoiled. That gives examples of
    wrong mappings, and makes the other features earn their weights.
    """
    randomness = random.Random(0)
    problems = []
    for _ in range(_COPIES):
        seen = [
            _spoiled(d, randomness) if randomness.random() < _SPOILED_SHARE else d for d in drafts
        ]
        problems.append(Problem(seen, pair_features(seen, survey)))
    labels: dict[int, bool] = {}
    offsets, atom_count = [], 0
    for problem in problems:
        truths = [_is_a(drafts[child], drafts[parent]) for child, parent in problem.features]
        truths += [
            _maps_right(true, seen) for true, seen in zip(drafts, problem.drafts, strict=True)
        ]
        labels.update(
            {atom_count + n: truth for n, truth in enumerate(truths) if truth is not None}
        )
        offsets.append(atom_count)
        atom_count += len(truths)

    def network(joint: bool) -> Network:
        clauses = (
            (formula, [(offset + atom, truth) for atom, truth in literals])
            for offset, problem in zip(offsets, problems, strict=True)
            for formula, literals in problem.clauses(joint)
        )
        return Network(atom_count, clauses)

    features = [names for problem in problems for names in problem.atom_features()]
    return {
        "svm": _svm(features, labels, "isa") | _svm(features, labels, "map"),
        "mln": network(joint=False).learn(labels),
        "joint": network(joint=True).learn(labels),
    }


def _trusted(draft: Draft) -> Mapping | None:
    mapping = draft.mapping
    is_sure = mapping and (mapping.type.startswith("Long") or mapping.coverage >= _TRUSTED_COVERAGE)
    return mapping if is_sure else None


def _is_a(child: Draft, parent: Draft) -> bool | None:
    own, theirs = _trusted(child), _trusted(parent)
    if not own or not theirs:
        return None
    if theirs.synset not in kinds(own.synset):
        # WordNet files a brewery as a building, though nearly all of them are companies too.
        share = 0 if is_person_synset(own.synset) else child.coverage.get(theirs.synset, 0)
        if share < 0.5 or not theirs.names_synset or own.synset in kinds(theirs.synset):
            return False
        return True if share >= 0.7 else None
    if theirs.names_synset:
        return True
    fits = all(word[:5] in child.text for word in parent.words[:-1])
    if not (is_general(parent) and fits):
        return False
    # Between two classes of one synset, the one with a proper name is the narrower.
    if own.synset == theirs.synset != wordnet.PERSON:
        return True if not is_general(child) else None
    # A class is narrower than a synset that it only maps near, so holds little of what is under it.
    return (
        None
        if theirs.synset in wordnet.hypernyms(own.synset) and theirs.synset != wordnet.PERSON
        else False
    )


def _maps_right(true: Draft, seen: Draft) -> bool | None:
    if not (mapping := _trusted(true)):
        return None
    return bool(seen.mapping and seen.mapping.synset == mapping.synset)


def _spoiled(draft: Draft, randomness: random.Random) -> Draft:
    """The class mapped to another sense of its name, or not at all."""
    head = head_lemma(draft.words)
    senses = (
        [s for s in senses_of(head) if not draft.mapping or s != draft.mapping.synset]
        if head
        else []
    )
    if not head or not senses:
        return replace(draft, mapping=None)
    sense, is_name = randomness.choice(senses), head == draft.name.lower()
    kind = "ShortName" if is_name else "ShortHead"
    return replace(draft, mapping=Mapping(sense, kind, is_name, draft.coverage.get(sense, 0.0)))


def _svm(features: list[list[str]], labels: dict[int, bool], bias: str) -> Weights:
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    atoms = [atom for atom in labels if features[atom][0] == bias]
    names = sorted({name for atom in atoms for name in features[atom]})
    table = np.array([[name in features[atom] for name in names] for atom in atoms], dtype=float)
    truths = [labels[atom] for atom in atoms]
    svm = LinearSVC(fit_intercept=False, random_state=0).fit(table, truths)
    platt = LogisticRegression().fit(svm.decision_function(table)[:, None], truths)
    weights = dict(zip(names, svm.coef_[0] * platt.coef_[0, 0], strict=True))
    weights[bias] += platt.intercept_[0]
    return {name: round(float(weight), 3) for name, weight in weights.items()}
