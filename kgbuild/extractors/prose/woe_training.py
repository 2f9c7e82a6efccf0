"""WOE's patterns and CRF, learned from the parsed sentences of a few shards."""

import math
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from kgbuild.engine import checkpoints
from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, ShardFiles
from kgbuild.extractors.prose.documents import Openings
from kgbuild.stages.settings import ProseSettings
from kgbuild.stages.storing import ModelFolder
from kgbuild.woe import chains, shallow
from kgbuild.woe import models as stored
from kgbuild.woe.choosing import choose
from kgbuild.woe.examples import example_paths
from kgbuild.woe.paths import generalised
from kgbuild.woe.tokens import tokenise
from kgbuild.woe.tree import Tree, parsed
from kgbuild.woe.triple_reader import TripleReader

_PARSED_SHARDS = 4
"""More parses give no more facts, since the lent models know the common patterns."""
_FEWEST_CHAINS, _MOST_CHAINS = 20_000, 60_000
"""With fewer examples the shipped CRF is better, and more only cost time."""


class WoeSchooling(Struct):
    """What WOE's training starts from."""

    lender: Path | None = stored.SHIPPED
    """The folder of the models to add to."""
    least_parses: int = 0
    """Raises each shard's budget."""


class Trees(ShardFiles[list[Tree]]):
    """The sentences that were worth a parse. WOE's models are ready once these are."""

    def load(self, shard: Shard) -> list[Tree]:
        return super().load(shard) if self.path(shard).exists() else []


class _PatternCounts(ShardFiles[dict[str, int]]): ...


def spread(shards: list[Shard], most: int) -> list[Shard]:
    """At most so many, from all over the dump."""
    return shards[:: math.ceil(len(shards) / most) or 1]


def train_woe(
    corpus: Corpus, _: Openings, folder: ModelFolder, settings: ProseSettings, given: WoeSchooling | None
) -> Trees:  # fmt: skip
    schooling = given or WoeSchooling()
    is_thorough = settings.parse_all or not schooling.lender
    shards = corpus.shards if is_thorough else spread(corpus.shards, _PARSED_SHARDS)
    replace(corpus, shards=shards).run("Parsing sentences", _parse, schooling.least_parses)
    if not folder.is_given:
        lender = schooling.lender
        frequencies = Counter(
            stored.load(lender / stored.PATTERNS, dict[str, int]) if lender else {}
        )
        for shard in shards:
            frequencies.update(_PatternCounts().load(shard))
        save_model(folder.path / stored.PATTERNS, frequencies)
        with corpus.workers.step("Training WOE"):
            _train_chains(shards, folder.path, lender)
    return Trees()


def save_model(path: Path, model: object) -> None:
    with checkpoints.whole(path) as draft:
        draft.write_bytes(stored.packed(model))


def _parse(shard: Shard, _: Report, least: int) -> None:
    articles = Openings().documents(shard)
    choices = choose(articles, least)
    trees = list(
        parsed([tokenise(articles[c.article].sentences[c.position].text) for c in choices])
    )
    patterns = Counter(
        generalised(tree, path)
        for choice, tree in zip(choices, trees, strict=True)
        for path in example_paths(tree, choice.subject, choice.matches)
    )
    Trees().save(shard, trees)
    _PatternCounts().save(shard, patterns)


def _train_chains(shards: list[Shard], models: Path, lender: Path | None) -> None:
    examples: list[chains.Example] = []
    patterns = TripleReader(models).patterns
    for trees in (Trees().load(shard) for shard in shards if len(examples) < _MOST_CHAINS):
        for tree, chunks in zip(trees, shallow.chunked([t.tokens for t in trees]), strict=True):
            examples += shallow.examples(tree, chunks, patterns)
    with checkpoints.whole(models / stored.CHAINS) as target:
        if lender and len(examples) < _FEWEST_CHAINS:
            shutil.copyfile(lender / stored.CHAINS, target)
        else:
            chains.train(examples, target)
