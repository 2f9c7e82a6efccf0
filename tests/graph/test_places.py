import pytest

from kgbuild.graph.places import Gazetteer, Mention

GAZETTEER = Gazetteer(
    [
        Mention("Paris", True, (), 9),
        Mention("Paris", True, ("London",), 1),
        Mention("Paris", True, ("France",), 9),
        Mention("Paris, Texas", True, (), 1),
        Mention("Fernby", True, ("Ohio",), 4),
        Mention("Fernby, Ohio", True, (), 1),
        Mention("Fernby, Utah", True, (), 1),
        Mention("Dock Row", True, ("Fernby", "Ohio"), 1),
        Mention("Ashby", True, (), 3),
        Mention("Ashby, Iowa", True, (), 1),
    ],
    [],
)


@pytest.mark.parametrize(
    ("name", "is_link", "within", "place"),
    [
        ("Chicago, Illinois", True, (), "Chicago"),
        ("Chicago, IL", False, (), "Chicago"),
        ("Paris, Texas", True, (), "Paris, Texas"),
        ("Paris, TX", False, (), "Paris, Texas"),
        ("Paris, France", False, (), "Paris"),
        ("Fernby, Ohio", True, (), "Fernby"),
        ("Fernby, UT", False, (), "Fernby, Utah"),
        ("Ashby, Iowa", True, (), "Ashby, Iowa"),
        ("U.S.", False, (), "United States"),
        ("New York, New York", True, (), "New York City"),
        ("at sea", False, (), None),
    ],
)
def test_spellings_join_only_on_evidence(name, is_link, within, place):
    assert GAZETTEER.place(name, is_link, within) == place


def test_containment_is_transitive_and_outvotes_a_misread_list():
    pairs = set(GAZETTEER.containment())
    assert {larger for place, larger in pairs if place == "Dock Row"} == {
        "Fernby",
        "Ohio",
        "United States",
    }
    assert {larger for place, larger in pairs if place == "Paris"} == {"France"}
