import json
from compression import zstd

import pytest

from kgbuild.engine.plan import Plan
from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, Work
from kgbuild.engine.workers import Workers
from kgbuild.extractors.prose.documents import Documents, Openings
from kgbuild.extractors.prose.lessons import ProseOntology
from kgbuild.extractors.prose.lexicon import WikiNames
from kgbuild.extractors.registry import stages_of
from kgbuild.extractors.woe import WoeExtractor
from kgbuild.graph.database import Database
from kgbuild.kog.model import Ontology
from kgbuild.kog.property_model import Property
from kgbuild.matching.documents import Document, Known, Sentence
from kgbuild.matching.mentions import Lexicon, MentionFinder
from kgbuild.matching.subject import Subject
from kgbuild.stages.finishing import RelationPhrases
from kgbuild.stages.settings import ProseSettings
from kgbuild.stages.storing import ModelFolder
from kgbuild.wikitext.prose import LinkSpan
from kgbuild.woe.examples import example_paths, unique_matches
from kgbuild.woe.paths import generalised
from kgbuild.woe.phrases import as_facts
from kgbuild.woe.statements import Statement
from kgbuild.woe.tokens import tokenise
from kgbuild.woe.tree import parsed

ONTOLOGY = Ontology(
    properties={name: Property(name, name, "entity") for name in ("birthPlace", "guild")}
)
GUILD = "Iron Circle"


def person(title, *texts, **facts):
    """Its sentences link to the guild and to Leeds."""
    sentences = [
        Sentence(text, "", [
            LinkSpan(text.index(name), text.index(name) + len(name), name)
            for name in (GUILD, "Leeds") if name in text
        ])
        for text in (f"{title} is a chemist.", *texts)
    ]  # fmt: skip
    known = {name: [Known("entity", value)] for name, value in facts.items()}
    document = Document(title, sentences, synsets=["chemist.n.01"], facts=known)
    MentionFinder(Lexicon()).annotate(document, sentences)
    return document


TEACHERS = [
    person(f"Mira Holt{letter}", f"She apprenticed with the {GUILD}.", guild=GUILD)
    for letter in "abcdefghijklmnopqrstuvwxyz"
]
PUPILS = [
    person("Ada Finch", f"Finch apprenticed with the {GUILD}.", "She was born in Leeds."),
    person("Tom Reed", "He was not born in Leeds.", f"He never apprenticed with the {GUILD}."),
    person("Eva Lind", f"If she apprenticed with the {GUILD}, she left no trace."),
    person("Ian Moss", "His father was born in Leeds.", "Tom Reed was born in Leeds."),
]


def run(work, groups, models, jobs=1, parse_all=False, learn=True):
    """WOE's stages alone, given all that the earlier ones would make."""
    models.mkdir(exist_ok=True)
    shards = [Shard(work, str(n)) for n in range(len(groups))]
    for shard, group in zip(shards, groups, strict=True):
        Documents().save(shard, group)
        Openings().save(shard, {page.title: page for page in group})
    with Workers(jobs) as workers, Database() as db:
        corpus = Corpus(shards, workers, Report())
        given = [
            corpus, db, Work(work), Documents(), Openings(), WikiNames(work).saved(Lexicon()),
            ProseOntology(work).saved(ONTOLOGY), ModelFolder(models, not learn), ProseSettings(parse_all=parse_all),
        ]  # fmt: skip
        plan = Plan(stages_of([WoeExtractor]), given)
        facts = db.rows(t"SELECT page, property, value FROM {plan.get(WoeExtractor)}")
    pupils = {fact for fact in facts if not fact[0].startswith("Mira")}
    return pupils, plan.get(RelationPhrases), corpus.report.counts


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    work = tmp_path_factory.mktemp("woe")
    return work, *run(work, [TEACHERS, PUPILS], work / "models")


def test_only_plain_assertions_about_the_subject_become_facts(learned):
    _, facts, phrases, _ = learned
    assert facts == {("Ada Finch", "birthPlace", "Leeds"), ("Ada Finch", "guild", GUILD)}
    assert phrases["guild"] == ["apprenticed with"]
    assert "born in" in phrases["birthPlace"]


def test_a_negated_triple_stays_as_a_linked_open_triple(learned):
    rows = map(
        json.loads, zstd.decompress((learned[0] / "1.triple_files").read_bytes()).splitlines()
    )
    [row] = [row for row in rows if row["relation"] == "was not born in"]
    assert row.pop("confidence") >= 0.5
    assert row == {
        "page": "Tom Reed", "subject": "He", "relation": "was not born in", "arguments": ["Leeds"],
        "subject_entity": "Tom Reed", "object_entity": "Leeds", "marks": ["negated"],
        "sentence": "He was not born in Leeds.",
    }  # fmt: skip


def test_only_sentences_that_give_the_subject_a_value_are_read_unless_all_are_asked_for(
    learned, tmp_path
):
    work, *_, counts = learned
    assert 0 < sum(counts.values()) < sum(len(page.sentences) for page in TEACHERS + PUPILS)
    *_, counts = run(tmp_path, [PUPILS], work / "models", parse_all=True, learn=False)
    assert counts == {"sentences parsed": 11, "sentences read in pos mode": 0}


def test_learned_models_are_reused_unchanged(learned, tmp_path):
    work, facts, *_ = learned
    before = {path: path.read_bytes() for path in (work / "models").iterdir()}
    assert run(tmp_path, [PUPILS], work / "models", learn=False)[0] == facts
    assert {path: path.read_bytes() for path in (work / "models").iterdir()} == before


def test_neither_jobs_nor_resuming_change_the_result(learned, tmp_path):
    work, *result = learned
    assert list(run(tmp_path, [TEACHERS, PUPILS], tmp_path / "models", jobs=2)) == result
    (tmp_path / "1.Extracting open triples.done").unlink()
    assert list(run(tmp_path, [TEACHERS, PUPILS], tmp_path / "models")) == result
    for name in (
        "0.triple_files",
        "1.triple_files",
        "1.woe_extractor_facts",
        "models/woe-phrases.json.gz",
    ):
        assert (tmp_path / name).read_bytes() == (work / name).read_bytes()


@pytest.mark.parametrize(
    ("texts", "patterns"),
    [
        (["She was born in Leeds."], ["N nsubjpass> V <prep N"]),
        (["She was born in Leeds.", "She returned to Leeds."], []),
        (["She met a Leeds lawyer."], []),
        (["She said that Tom thought that they had moved to Leeds."], []),
    ],
    ids=["kept", "two sentences", "not a head", "distant clause"],
)
def test_the_matchers_filters(texts, patterns):
    document = person("Ada Finch", *texts, birthPlace="Leeds")
    found = []
    for position, values in unique_matches(document).items():
        [tree] = parsed([tokenise(document.sentences[position].text)])
        found += [generalised(tree, p) for p in example_paths(tree, Subject(document), values)]
    assert found == patterns


@pytest.mark.parametrize(
    ("phrase", "meant"), [("is village in|name", "location"), ("is saint in|name", "parish")]
)
def test_a_place_in_another_has_that_location_whatever_its_infobox_calls_it(phrase, meant):
    properties = {name: Property(name, name, "entity") for name in ("parish", "location")}
    said = Statement("Tarn", phrase, [""], Known("text", "Fen"), "Fen", "", [], [])
    table = {phrase: {"parish": {"": (50, 50, 50)}}}
    [fact] = as_facts([said], table, Ontology(properties=properties))
    assert fact.property == meant
