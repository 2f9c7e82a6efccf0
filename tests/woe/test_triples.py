import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild.api.openie import openie
from kgbuild.matching.tagger import tag
from kgbuild.woe.paths import core_path, expanded, generalised
from kgbuild.woe.patterns import Patterns
from kgbuild.woe.tokens import tokenise
from kgbuild.woe.tree import parsed

both_modes = pytest.mark.parametrize("mode", ["parse", "pos"])
WORDS = """Ada Leeds the a town chemist was is has not born built said founded who that which if and or
but in of by to 1990 , ; . ( ) " 's n't — é 中 -""".split()


def found(text, mode="parse", **options):
    return [str(triple) for triple in openie(text, mode, **options)]


def test_a_path_collapses_its_preposition_and_expands_to_the_relation():
    [tree] = parsed([tokenise("Ada was not raised in Leeds.")])
    path = core_path(tree, 0, 5)
    assert generalised(tree, path) == "N nsubjpass> V <prep N"
    assert tree.tokens.relation(expanded(tree, path)).text == "was not raised in"


def test_a_pattern_weighs_its_logarithmic_frequency():
    patterns = Patterns({"top": 10_000, "middling": 100, "once": 1})
    weights = [patterns.weight(name) for name in ("top", "middling", "once", "unseen")]
    assert weights == pytest.approx([1, 0.5, 0, 0])


@both_modes
def test_time_and_place_are_further_arguments(mode):
    [triple] = openie("Mira Holt sold the company in Oslo in 1994.", mode)
    assert (triple.subject.text, triple.relation.text) == ("Mira Holt", "sold")
    assert [(a.text, a.role) for a in triple.arguments] == [
        ("the company", "object"),
        ("in Oslo", "place"),
        ("in 1994", "time"),
    ]


@both_modes
def test_joined_verbs_share_their_subject(mode):
    assert set(found("Ada was born in Leeds and died in York.", mode)) == {
        "(Ada; was born in; Leeds)",
        "(Ada; died in; York)",
    }


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("Mira Holt, a chemist, founded Nordlab.", "(Mira Holt; be; a chemist)"),
        ("Mira Holt, a chemist, founded Nordlab.", "(Mira Holt; founded; Nordlab)"),
        ("We met Ada, who lives in Leeds.", "(Ada; lives in; Leeds)"),
        ("The book that she wrote won a prize.", "(she; wrote; The book)"),
        ("It is a film directed by Mira Holt.", "(a film; be directed by; Mira Holt)"),
        ("She taught logic, music and history.", "(She; taught; music)"),
        ("The road runs between Leeds and York.", "(The road; runs between; Leeds and York)"),
        ("The town began to build a harbour.", "(The town; began to build; a harbour)"),
    ],
)
def test_parse_mode_reads_constructions(text, triple):
    assert triple in found(text)


def test_an_address_is_no_appositive():
    assert found("She was born in Dayton, Ohio.") == ["(She; was born in; Dayton, Ohio)"]


@both_modes
@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("Ada moved to Leeds.", []),
        ("Ada didn't move to Leeds.", ["negated"]),
        ("Ada never moved to Leeds.", ["negated"]),
        ("Ada refused to move to Leeds.", ["negated"]),
        ("No chemist moved to Leeds.", ["negated"]),
        ("If Ada moves to Leeds, we will follow.", ["conditional"]),
        ("Ada moves to Leeds unless it rains.", ["conditional"]),
        ("Ada might move to Leeds.", ["conditional"]),
        ("Ada moved to Leeds in May 1990.", []),
        ("Tom said that Ada moved to Leeds.", ["reported"]),
        ("According to Tom, Ada moved to Leeds.", ["reported"]),
    ],
)
def test_what_is_not_plainly_asserted_is_marked(mode, text, marks):
    [triple] = [t for t in openie(text, mode) if "move" in t.relation.text]
    assert triple.marks == marks


def test_the_plain_method_has_its_two_options():
    text = "She is a professor of chemistry."
    assert found(text, "plain") == ["(She; is; a professor)"]
    assert "(She; is professor of; chemistry)" in found(text, "plain", pp_attachment=True)
    fronted = "In 1990, Ada sold Nordlab."
    assert not any("1990" in triple for triple in found(fronted, "plain"))
    assert any("1990" in triple for triple in found(fronted, "plain", ordered=False))


def test_the_filters_keep_concrete_triples_and_widely_used_relations():
    text = "Ada visited Leeds. Tom visited York. Dogs chase cats. Mira was born in 1960."
    assert found(text, concrete=True) == [
        "(Ada; visited; Leeds)",
        "(Tom; visited; York)",
        "(Mira; was born in; 1960)",
    ]
    assert found(text, spread=(2, 2, 2)) == ["(Ada; visited; Leeds)", "(Tom; visited; York)"]


@pytest.mark.parametrize("mode", ["parse", "pos", "plain"])
@settings(max_examples=100)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text(max_size=60))
def test_offsets_point_at_the_words(mode, text):
    for triple in openie(text, mode):
        assert text.startswith(triple.sentence, triple.offset)
        assert 0 <= triple.confidence <= 1
        for phrase in (triple.subject, *triple.arguments):
            assert phrase.text.split() == triple.sentence[phrase.start : phrase.end].split() != []


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=8), max_size=4))
def test_a_sentence_is_tagged_alike_in_any_batch(sentences):
    tags = tag(sentences)
    assert list(map(len, tags)) == list(map(len, sentences))
    assert tags == [tag([words])[0] for words in sentences]


def test_the_spacy_component_fills_the_document():
    import spacy
    from spacy.tokens import Doc

    import kgbuild.woe.component  # noqa: F401  (registers it)
    from kgbuild.matching.parsing import parser

    text = "It rained.  Ada\nwas born in Leeds."
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("kgbuild_openie", config={"mode": "pos"})
    deep = parser().create_pipe("kgbuild_openie")(parser()(text))
    for doc in (nlp(text), Doc(nlp.vocab).from_bytes(deep.to_bytes())):
        [triple] = doc._.triples
        assert str(triple) == "(Ada; was born in; Leeds)"
        assert text[triple.offset + triple.arguments[0].start :] == "Leeds."
