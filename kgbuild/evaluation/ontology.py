"""An ontology scored on subsumption, attribute mapping and WordNet mapping."""

from collections import defaultdict
from pathlib import Path

from kgbuild.evaluation.scores import Score, read_tsv
from kgbuild.kog.model import Class, Ontology


def score_subsumption(ontology: Ontology, labels: Path) -> Score:
    """Over ordered pairs of templates whose child is labelled; an unlisted pair is false."""
    children = [row["template"] for row in read_tsv(labels / "classes.tsv")]
    pairs = defaultdict(set)
    for row in read_tsv(labels / "isa.tsv"):
        pairs[row["label"]].add((row["child"], row["parent"]))
    classes = ontology.template_classes
    predicted = {
        (child, parent)
        for child in children
        if child in classes
        for above in ontology.lineage(classes[child].id)
        for parent in ontology.classes[above].templates
        if parent != child
    }
    score = Score()
    score.add(predicted, pairs["yes"], pairs["either"])
    return score


def score_wordnet(ontology: Ontology, labels: Path) -> Score:
    score = Score()
    for row in read_tsv(labels / "classes.tsv"):
        found = ontology.template_classes.get(row["template"])
        if found and found.wordnet in row["synsets"].split("|"):
            score.right += 1
        else:
            score.wrong.append(
                f"{row['template']}: {found and found.wordnet}, not {row['synsets']}"
            )
    return score


def score_attributes(ontology: Ontology, labels: Path) -> Score:
    """Over the labelled pairs of templates, and those of their keys that the labels name."""
    rows = defaultdict(list)
    for row in read_tsv(labels / "attributes.tsv"):
        rows[row["child"], row["parent"]].append(row)
    score = Score()
    for (child, parent), labelled in rows.items():
        pairs = defaultdict(set)
        for row in labelled:
            pairs[row["label"]].add(
                (child, row["child_attribute"].lower(), row["parent_attribute"].lower())
            )
        own, theirs = (
            _keys(ontology, ontology.template_classes.get(name)) for name in (child, parent)
        )
        predicted = {
            (child, a, b)
            for a, (mine, my_reach) in own.items()
            for b, (other, reach) in theirs.items()
            if mine & (other | reach) or other & my_reach
        }
        score.add(predicted, pairs["yes"], pairs["either"])
    return score


def _keys(ontology: Ontology, owner: Class | None) -> dict[str, tuple[set[str], set[str]]]:
    """By key: its properties, and those that they map to."""
    keys: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for attribute in owner.attributes if owner else ():
        for key in attribute.keys:
            keys[key.lower()][0].add(attribute.property)
            keys[key.lower()][1].update(ontology.superproperties(attribute.property, owner))
    return keys
