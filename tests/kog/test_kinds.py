import pytest
from hypothesis import given
from hypothesis import strategies as st
from wikis import box, build

from kgbuild.kog.clues import Clues, NounClue
from kgbuild.kog.heads import category_noun, defining_nouns
from kgbuild.kog.top import are_disjoint, kinds
from kgbuild.kog.typer import Typer, shipped_typer, train_typer

SCHEMA = "https://schema.org/"


def page(sentence, *categories, template=None, **fields):
    text = (box(template, **fields) if template else "") + sentence
    return text + "".join(f"\n[[Category:{category}]]" for category in categories)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    wiki = {
        "Ada Roe": page(
            "'''Ada Roe''' (born 2 May 1950) is a jazz singer and actress.",
            "1950 births", "Tarn College alumni", "Kings of Tarn members",
            template="Infobox musical artist", genre="[[Jazz]]",
        ),
        "The Quills": page(
            "'''The Quills''' are a rock band from Tarn.", template="Infobox musical artist", genre="[[Rock]]"
        ),
        "Night Ferry": page(
            "'''Night Ferry''' is a 1999 horror film directed by Bo Lund.",
            "1999 films", "1999 albums", template="Infobox film", director="[[Bo Lund]]",
        ),
        "Wend": page("The '''Wend''' is a river that flows through Tarn.", "Rivers of Tarn"),
        "Plum cake": page("'''Plum cake''' is a dish from Tarn.", template="Chinese", pinyin="li"),
        "Mira": page("'''Mira''' is a doctor, and Ned's mother.", "Characters", template="Infobox character", job="x"),
        "Orb Works": page("'''Orb Works''' is a fictional shipping company in the series Tarn."),
        "Ned's Farewell Party": page("'''Ned's Farewell Party''' took place in May.", "Parties"),
        "Mayor of Tarn": page("The '''Mayor of Tarn''' is the chief executive of that town."),
        "Bishop": page("A '''bishop''' is a senior priest."),
        "Transport in Tarn": page("'''Transport in Tarn''' relies on roads and ferries."),
        "List of rivers": page("This is a list of rivers.", "Rivers of Tarn"),
    }  # fmt: skip
    wiki |= {f"{title}/Transcript": "Ned is a doctor." for title in ("Night Ferry", "Mira", "Wend")}
    return build(tmp_path_factory.mktemp("kinds"), wiki)


def types(graph, title):
    query = f'SELECT ?c {{ ?e rdfs:label ?l ; a ?c FILTER(STR(?l) = "{title}") }}'
    return set(graph.query(query).to_pandas()["c"])


def classes(graph, title):
    return {iri.rpartition("/")[2] for iri in types(graph, title)}


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Ada Roe", "Person"),
        ("The Quills", "Organization"),
        ("Night Ferry", "CreativeWork"),
        ("Wend", "Place"),
        ("Plum cake", "Product"),
        ("Ned's Farewell Party", "Event"),
    ],
)
def test_an_entity_has_its_one_kind_in_schema_org(graph, title, kind):
    names = {iri.removeprefix(SCHEMA) for iri in types(graph, title) if iri.startswith(SCHEMA)}
    assert names & kinds().keys() == {kind}


def test_a_person_has_every_calling_and_no_empty_class(graph):
    found = classes(graph, "Ada Roe")
    assert {"Singer", "Musician", "Actor", "Performer"} <= found
    assert not {"Alumnus", "Scholar", "Member", "King", "Communicator"} & found


def test_a_shared_box_or_category_gives_no_class_of_another_sort(graph):
    assert "Musician" not in classes(graph, "The Quills")
    assert "Film" in classes(graph, "Night Ferry")
    assert "Album" not in classes(graph, "Night Ferry")


@pytest.mark.parametrize("title", ["Mira", "Orb Works"])
def test_what_is_fictional_is_not_real(graph, title):
    assert "FictionalEntity" in classes(graph, title)
    assert not {"Person", "Organization"} & classes(graph, title)


@pytest.mark.parametrize(
    "title", ["Mayor of Tarn", "Bishop", "Transport in Tarn", "List of rivers", "Mira/Transcript"]
)
def test_offices_topics_lists_and_subpages_are_no_particular_thing(graph, title):
    assert not [iri for iri in types(graph, title) if iri.startswith(SCHEMA)]


def test_kinds_are_defined_and_disjoint(graph):
    assert graph.query("ASK { kgo:Person owl:disjointWith|^owl:disjointWith kgo:Place }")
    assert not graph.query("ASK { kgo:Organization owl:disjointWith|^owl:disjointWith kgo:Place }")
    assert graph.query("ASK { kgo:Singer skos:definition ?text }")


@pytest.mark.parametrize(
    ("sentence", "nouns"),
    [
        ("Al is a record producer and poet better known as Bo.", ["record producer", "and poet"]),
        ("Grus is a species of moth found in Peru.", ["moth", "species"]),
        ("Al was the Prime Minister of Tarn.", ["prime minister"]),
        ("Al wrote a book.", []),
    ],
)
def test_the_nouns_of_a_definition(sentence, nouns):
    assert defining_nouns(sentence) == nouns


@pytest.mark.parametrize(
    ("category", "noun"),
    [("Rivers of Ohio", "river"), ("Opera", None), ("Cities and towns in Ohio", None)],
)
def test_the_noun_of_a_category(category, noun):
    assert category_noun(category) == noun


NOUNS = ["singer", "rock band", "film", "river", "school", "ship", "moth", "battle", "character"]


@st.composite
def clues(draw):
    said = draw(st.lists(st.tuples(st.sampled_from("dc"), st.sampled_from(NOUNS)), max_size=4))
    nouns = [NounClue(noun, "sentence" if view == "d" else "category", "") for view, noun in said]
    return Clues("Page", nouns, list({f"{view}:{noun}": 1 for view, noun in said}))


@given(st.lists(clues(), max_size=12))
def test_no_clues_give_an_entity_classes_of_disjoint_kinds(pages):
    for typer in (train_typer(pages, Typer()), shipped_typer()):
        for kind, stated in typer.typings(pages):
            lineage = {above for one in stated for above in typer.hierarchy.lineage(one.class_id)}
            assert not any(are_disjoint(kind, typer.classes[name].kind) for name in lineage)


@given(st.lists(clues(), max_size=12))
def test_a_page_is_typed_alike_whatever_pages_are_read_with_it(pages):
    typer = shipped_typer()
    assert typer.typings(pages) == [typer.typings([page])[0] for page in pages]


def test_an_article_on_a_death_is_not_of_the_person(tmp_path):
    text = page("The murder of Ann Roe occurred on 2 May 1990.", "1990 deaths", "1950 births")
    graph = build(tmp_path, {"Murder of Ann Roe": text})
    assert f"{SCHEMA}Person" not in types(graph, "Murder of Ann Roe")


def test_a_wikis_own_sort_of_thing_has_its_class(tmp_path):
    spells = {f"Zap {n}": box("Infobox hexling", mana=n + 5) for n in range(6)}
    assert len(build(tmp_path, spells).query("SELECT ?x { ?x a kgo:Hexling ; kgo:mana ?n }")) == 6


def test_a_noun_that_wordnet_lacks_names_its_templates_class(tmp_path):
    text = page(
        "It is a tidemill located in Tarn.", template="Infobox tidemill", location="[[Tarn]]"
    )
    graph = build(tmp_path, {f"Ebb {n}": text for n in range(6)})
    assert len(graph.query("SELECT ?x { ?x a kgo:Tidemill, schema:Place }")) == 6
