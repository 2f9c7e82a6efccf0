import pytest
from wikis import box, build, titles

from kgbuild.questions.chart import NotUnderstood

PAGES = {
    "Pete Best": box("Infobox person", birth_place="[[Madras]]") + "'''Pete Best''' is a singer.",
    **{f"Tug {n}": box("Infobox ship", builder="[[Yard]]") + "'''It''' is a ship." for n in range(30)},
    **{f"Ark {n}": box("Infobox ship", launched=f"{1910 + n}") + "'''It''' is a ship." for n in range(6)},
}  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("slips"), PAGES)


def test_a_plain_word_before_a_class_is_no_surname(graph):
    assert graph.ask("Who is Best?").reading == ["description of Pete Best"]
    with pytest.raises(NotUnderstood):
        graph.ask("Who is the best singer?")


@pytest.mark.parametrize("slip", ["wher", "Whre", "wehre"])
def test_a_slip_in_the_question_word_is_mended_and_noted(graph, slip):
    answers = graph.ask(f"{slip} was Pete Best born?")
    assert (titles(answers), answers.notes) == (["Madras"], [f"Read {slip!r} as where."])


def test_few_answers_say_that_the_property_is_seldom_known(graph):
    answers = graph.ask("ships launched in 1912")
    assert titles(answers) == ["Ark 2"] and "6 of 36" in answers.notes[0]
