"""Each form of question, on a small wiki and on both stores."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wikis import box, build

from kgbuild.questions.chart import NotUnderstood
from kgbuild.questions.words import name_key
from kgbuild.web.hosting import Hosting
from kgbuild.web.serving import Served


def person(sentence, template="Infobox person", **fields):
    return box(template, **fields) + sentence


def film(**fields):
    return box("Infobox film", **fields) + "'''It''' is a film."


PAGES = {
    "Ada Wren": person(
        "'''Ada Wren''' is a politician.", "Infobox officeholder",
        birth_date="3 May 1950", birth_place="[[Paris]], [[France]]", spouse="[[Émile Roux]]",
        office="[[Mayor of Tarn]]", term_start="1990", term_end="1998",
        predecessor="[[Bo Lund]]", successor="[[Cy Marsh]]",
    ),
    "Émile Roux": person(
        "'''Émile Roux''' was a film director.", birth_date="9 June 1920",
        death_date="1 June 2000", birth_place="[[Paris]], [[France]]", height="1.80 m",
    ),
    "Dora Finch": person(
        "'''Dora Finch''' is a film director.", birth_date="2 May 1960",
        birth_place="[[Chicago]], [[Illinois]]", height="1.60 m",
    ),
    "Eli Stone": person("'''Eli Stone''' is a film director.", birth_date="1 May 1970"),
    "Salt Road": film(
        director="[[Émile Roux]]", runtime="130 minutes", released="4 May 1961",
        language="[[French language|French]]", country="[[France]]", budget="€2 million",
    ),
    "Low Tide": film(
        director="[[Dora Finch]]", runtime="90 minutes", released="7 July 1994",
        language="[[English language|English]]", country="[[United States]]", budget="$3 million",
    ),
    "Long Winter": film(director="[[Dora Finch]]", released="1999", country="[[United States]]"),
}  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("forms"), PAGES)


@pytest.fixture(scope="module", params=["oxigraph", "fuseki"])
def ask(request, graph):
    served = Served(graph.folder, Hosting(request.param, timeout=30))
    yield served.asker.ask
    served.close()


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where was Ada Wren born?", ["Paris"]),
        ("When was emile roux born?", ["9 June 1920"]),
        ("When was Dora Finnch born?", ["2 May 1960"]),
        ("In which country was Dora Finch born?", ["United States"]),
        ("How tall is Dora Finch in centimetres?", ["160 centimetres"]),
        ("How old was Émile Roux when he died?", ["79"]),
        ("Who directed the film Salt Road?", ["Émile Roux"]),
        ("Which films did Dora Finch direct?", ["Long Winter", "Low Tide"]),
        ("Where was the director of Low Tide born?", ["Chicago"]),
        ("films directed by people born in Paris", ["Salt Road"]),
        ("people born in Paris or Chicago", ["Ada Wren", "Dora Finch", "Émile Roux"]),
        ("people not born in France", ["Dora Finch"]),
        ("films not in English", ["Salt Road"]),
        ("films in French", ["Salt Road"]),
        ("films longer than 2 hours", ["Salt Road"]),
        ("films from the 1990s", ["Long Winter", "Low Tide"]),
        ("the two newest films", ["Long Winter", "Low Tide"]),
        ("Which is longer, Low Tide or Salt Road?", ["Salt Road"]),
        ("What is the average runtime of films?", ["110 min"]),
        ("how many films by country", ["United States", "France"]),
        ("Who was Mayor of Tarn in 1995?", ["Ada Wren"]),
        ("Who succeeded Ada Wren as Mayor of Tarn?", ["Cy Marsh"]),
        ("Whom did Ada Wren succeed?", ["Bo Lund"]),
        ("When did Ada Wren become Mayor of Tarn?", ["1990"]),
    ],
)
def test_answers_are_in_order_and_are_the_first_column_of_the_sparql(
    ask, graph, question, expected
):
    answers = ask(question)
    assert [answer.title for answer in answers] == expected
    rows = graph.query(answers.sparql).table.rows
    assert len(rows) == len(expected)
    assert all(a.iri in (None, row[0].value) for a, row in zip(answers, rows, strict=True))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Was Ada Wren born in Europe?", True),
        ("Was Dora Finch born in France?", False),
        ("Did Dora Finch direct Low Tide?", True),
        ("Did Dora Finch direct Salt Road?", False),
        ("Is Émile Roux taller than Dora Finch?", True),
    ],
)
def test_yes_or_no(ask, question, expected):
    assert ask(question).to_dict()["boolean"] is expected


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Was Eli Stone born in France?", "Eli Stone"),
        ("Where was Eli Stone born?", "holds nothing on Eli Stone"),
        ("Who was Ada Wren's first husband?", "'first husband'"),
        ("Where was Zed Quux born?", "named 'Zed Quux'"),
        ("Who was Mayor of Tarn in 2005?", "no record"),
        ("top 2 films", "by what"),
        ("a " * 41, "40 words"),
    ],
)
def test_a_refusal_gives_its_cause(ask, question, cause):
    with pytest.raises(NotUnderstood, match=cause):
        ask(question)


def test_the_question_that_a_refusal_suggests_works(graph):
    with pytest.raises(NotUnderstood) as refusal:
        graph.ask("How tall is Eli Stone?")
    assert graph.ask(str(refusal.value).partition("Try: ")[2]).answers


def test_notes_say_what_was_left_out(ask):
    assert "2 of 3 have a known" in ask("the longest film").notes[0]
    assert "another currency" in ask("films with a budget over $1 million").notes[-1]


def test_a_value_has_its_unit_and_source(graph):
    [answer] = graph.ask("How long is Salt Road?").to_dict()["answers"]
    assert (answer["value"], answer["unit"], answer["shown"]) == (7800, "s", "130 min")
    assert (answer["source"]["page"], answer["source"]["evidence"]) == ("Salt Road", "130 minutes")


def test_data_frames_are_typed(graph):
    frame = graph.ask("films released before 1970 with a runtime over 1 hour").to_pandas()
    assert frame["release date"][0].date() == datetime.date(1961, 5, 4)
    assert frame["runtime (s)"].tolist() == [7800]


WORDS = """who when where which how many was did not or and the of by in than 's , " } films people
born directed longest taller top 2 1995 m Paris Ada Wren Low Tide average most as between""".split()


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join) | st.text(max_size=20))
def test_any_text_is_answered_or_refused(graph, question):
    try:
        answers = graph.ask(question)
    except NotUnderstood as refusal:
        assert str(refusal)
    else:
        assert len(graph.query(answers.sparql)) == len(answers)


@given(
    st.sampled_from(["films directed by Dora Finch", "Where was Ada Wren born", "longest film"]),
    st.sampled_from(["zorbly", "allegedly", "posthumously", "purple"]),
    st.integers(0, 5),
)
def test_no_word_is_dropped(graph, question, stray, position):
    words = question.split()
    with pytest.raises(NotUnderstood):
        graph.ask(" ".join([*words[:position], stray, *words[position:]]))


@given(st.text("abcéøÅ .-", max_size=12))
def test_a_name_has_one_key_in_any_case(name):
    assert name_key(name.upper()) == name_key(name)
