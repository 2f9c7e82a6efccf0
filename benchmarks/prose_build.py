"""Builds that read prose, beside spaCy's default pipeline only annotating that prose.

Usage: python benchmarks/prose_build.py DUMP... [--extract infobox,kylin] [-o GRAPH]
Without --extract, the default build is timed.
spaCy is timed on a random share of the paragraphs, and its time scaled by their characters.
"""

import argparse
import random
import tempfile
import time

from measuring import KGBUILD, measure

import kgbuild
from kgbuild.extractors.registry import chosen_names
from kgbuild.matching.parsing import load_model

SHARE = 0.004


def spacy_seconds(dumps: list[str]) -> float:
    randomness, total, drawn = random.Random(0), 0, []
    for article in kgbuild.articles(dumps):
        for paragraph in (
            line for section in article.sections for line in section.text.split("\n")
        ):
            total += len(paragraph)
            if randomness.random() < SHARE:
                drawn.append(paragraph)
    model = load_model(exclude=[])
    start = time.process_time()
    for _ in model.pipe(drawn):
        pass
    return (time.process_time() - start) * total / sum(map(len, drawn))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+")
    parser.add_argument("--extract", action="append")
    parser.add_argument("-o", "--output")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        costs = {
            extract: measure(
                *KGBUILD,
                "build",
                *arguments.dumps,
                "-o",
                arguments.output or scratch,
                "--extract",
                extract,
            )
            for extract in arguments.extract or [",".join(chosen_names(None))]
        }
    rival = spacy_seconds(arguments.dumps)
    print(f"spaCy, annotating only {rival:24.0f} s CPU")
    for extract, cost in costs.items():
        print(f"{extract}\n{cost}   {cost.cpu / rival:.2f} of its CPU")


if __name__ == "__main__":
    main()
