"""WOE over the documents: open triples, and the facts that their relation phrases mean."""

from collections import Counter, defaultdict
from functools import lru_cache, partial
from pathlib import Path
from string.templatelib import Template

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, ShardFiles, ShardRows, Shared, Work
from kgbuild.extractors.base import FactFiles
from kgbuild.extractors.prose.base import PROSE_STAGES, ProseExtractor
from kgbuild.extractors.prose.documents import Documents, Openings
from kgbuild.extractors.prose.lessons import ProseOntology
from kgbuild.extractors.prose.lexicon import WikiNames
from kgbuild.extractors.prose.woe_training import Trees, WoeSchooling, save_model, spread, train_woe
from kgbuild.fact import LinkedTriple
from kgbuild.graph.database import Database
from kgbuild.matching.subject import Subject
from kgbuild.stages.finishing import RelationPhrases
from kgbuild.stages.gathering import NewOpenTriples
from kgbuild.stages.settings import ProseSettings
from kgbuild.stages.storing import ModelFolder
from kgbuild.woe import models as stored
from kgbuild.woe import phrases
from kgbuild.woe.articles import read_article
from kgbuild.woe.choosing import promising
from kgbuild.woe.deep import deep_triples
from kgbuild.woe.statements import Statement
from kgbuild.woe.tokens import tokenise
from kgbuild.woe.triple_reader import TripleReader

_TEACHING_SHARDS = 400
"""About 100,000 articles. The counts of their phrases are held in memory."""
_AUXILIARIES = ("be ", "is ", "was ", "were ", "are ", "has ", "have ", "had ")
_triple_reader = lru_cache(maxsize=1)(TripleReader)  # kept between tasks, with the CRF's cache


class Statements(ShardFiles[list[Statement]]):
    """What each article's triples say of its subject."""


class _Meanings(Shared[dict[str, set[str]]]):
    """The properties that each phrase may mean."""


class _TripleFiles(ShardRows[LinkedTriple]): ...


def read_triples(
    corpus: Corpus, _: Documents, trees: Trees, names: WikiNames, folder: ModelFolder, settings: ProseSettings,
    db: Database,
) -> tuple[Statements, NewOpenTriples]:  # fmt: skip
    corpus.run("Extracting open triples", _read, trees, names, folder.path, settings.parse_all)
    return Statements(), db.make(NewOpenTriples(), t"FROM {_TripleFiles().of(corpus.shards)}")


def _read(
    shard: Shard, report: Report, trees: Trees, names: WikiNames, models: Path, parse_all: bool
) -> None:
    reader = _triple_reader(models)
    articles = Documents().load(shard) if parse_all else Openings().documents(shard)
    subjects, texts = list(map(Subject, articles)), list[dict[int, str]]()
    for article, subject in zip(articles, subjects, strict=True):
        positions = range(len(article.sentences)) if parse_all else promising(article, subject)
        texts.append({position: article.sentences[position].text for position in positions})
    triples = {tree.tokens.text: deep_triples(tree, reader.patterns) for tree in trees.load(shard)}
    rest = [text for own in texts for text in own.values() if text not in triples]
    found = reader.extract(list(map(tokenise, rest)), "parse" if parse_all else "pos")
    triples.update(zip(rest, found, strict=True))
    rows, statements = list[LinkedTriple](), list[Statement]()
    for article, subject, own in zip(articles, subjects, texts, strict=True):
        by_position = {position: triples[text] for position, text in own.items()}
        linked, stated = read_article(article, subject, by_position, names.load())
        rows += linked
        statements += stated
    _TripleFiles().save(shard, rows)
    Statements().save(shard, statements)
    report.counts["sentences read in pos mode"] = unparsed = 0 if parse_all else len(rest)
    report.counts["sentences parsed"] = sum(map(len, texts)) - unparsed


def learn_phrases(
    corpus: Corpus, _: Statements, shared: ProseOntology, folder: ModelFolder, work: Work,
    given: WoeSchooling | None,
) -> RelationPhrases:  # fmt: skip
    """Which phrase means which property. The table of that goes into the model folder."""
    if not folder.is_given:
        lender = (given or WoeSchooling()).lender
        table = stored.load(lender / stored.PHRASES, phrases.Table) if lender else {}
        meanings = defaultdict(set, {phrase: set(names) for phrase, names in table.items()})
        shards = spread(corpus.shards, _TEACHING_SHARDS)
        agreements: Counter[tuple[str, str]] = Counter()
        for counts in corpus.workers.results(_agreements, shards):
            agreements.update(counts)
        for (phrase, name), count in agreements.items():
            if count >= phrases.MIN_AGREEMENTS:
                meanings[phrase].add(name)
        tally = partial(_tally, _Meanings(work.folder).saved(meanings))
        for part in corpus.workers.results(tally, shards):
            phrases.add(table, part)
        save_model(folder.path / stored.PHRASES, phrases.pruned(table))
    wordings = phrases.aliases(_phrase_table(folder.path), shared.load())
    return RelationPhrases({name: list(map(_bare, found)) for name, found in wordings.items()})


def _agreements(shard: Shard) -> Counter[tuple[str, str]]:
    return phrases.agreements(Statements().load(shard))


def _tally(meanings: _Meanings, shard: Shard) -> phrases.Table:
    return phrases.tally(Statements().load(shard), meanings.load())


@lru_cache(maxsize=1)
def _phrase_table(models: Path) -> phrases.Table:
    return stored.load(stored.locate(models, stored.PHRASES), phrases.Table)


def _bare(phrase: str) -> str:
    while phrase.startswith(_AUXILIARIES):
        phrase = phrase.partition(" ")[2]
    return phrase


class WoeExtractor(ProseExtractor):
    name = "woe"
    stages = (*PROSE_STAGES, train_woe, read_triples, learn_phrases)

    def extract(
        self, corpus: Corpus, statements: Statements, _: RelationPhrases, folder: ModelFolder, shared: ProseOntology
    ) -> Template:  # fmt: skip
        corpus.run("Typing open triples", _type, statements, folder.path, shared)
        return t"FROM {FactFiles(WoeExtractor).of(corpus.shards)}"


def _type(
    shard: Shard, _: Report, statements: Statements, models: Path, shared: ProseOntology
) -> None:
    facts = phrases.as_facts(statements.load(shard), _phrase_table(models), shared.load())
    FactFiles(WoeExtractor).save(shard, facts)
