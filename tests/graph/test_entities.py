"""One IRI for a thing, from the dump to the triples."""

import pytest
from wikis import box, build, facts, page_xml, titles, write_dump

import kgbuild

WIKIPEDIA = {"base": "https://en.wikipedia.org/wiki/Main_Page"}
COUNTRIES = [
    "[[United States]]", "United States", "[[USA]]", "U.S.", "[[United States]]",
    "[[Cinema of the United States|United States]]",
]  # fmt: skip


def person(name, **fields):
    return box("Infobox person", **fields) + f"'''{name}''' is a writer.\n[[Category:1950 births]]"


def musical(title):
    text = box("Infobox musical", music="[[Ann Aune]]", lyrics="[[Ann Aune]]")
    return f"{text}'''{title}''' is a musical.\n[[Category:1975 musicals]]"


PEOPLE = {
    "Ann Aune": {
        "birth_place": "[[Bergen]], [[Norway]]",
        "spouse": "[[Bo Berg]]",
        "nationality": "Norwegian",
    },
    "Bo Berg": {"birth_place": "Munich, Germany", "spouse": "Ann Aune", "nationality": "German"},
    "Cy Chen": {
        "birth_place": "[[Chengdu]], [[China]]",
        "spouse": "Mei Lin",
        "awards": "[[List of prizes won by Cy Chen]]",
    },
    "Di Dahl": {
        "birth_place": "[[Chicago]], Illinois",
        "spouse": "[[Ed Eide]]",
        "title": "[[List of popes|Pope]]",
    },
    "Flo Fisk": {
        "birth_place": "[[Chicago, Illinois]]",
        "title": "[[List of chess champions|Champion]]",
    },
    "Gus Gale": {"birth_place": "[[Chicago]]", "awards": "List of awards"},
}
PAGES = {
    **{name: person(name, **fields) for name, fields in PEOPLE.items()},
    **{
        f"Film {n}": box("Infobox film", country=country, director="[[Ann Aune]]")
        for n, country in enumerate(COUNTRIES)
    },
    "Chicago": musical("Chicago"),
}


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("entities"), PAGES, WIKIPEDIA)


def values(graph, pattern):
    rows = graph.query(f"SELECT ?x {{ {pattern} }}", expand=True).table.rows
    return {row[0].value.removeprefix("https://kgbuild.example/resource/") for row in rows}


def test_every_spelling_of_a_country_is_one_entity_and_stays_in_the_evidence(graph):
    found = facts(graph, attribute="country")
    assert {(fact["kind"], fact["value"]) for fact in found} == {("entity", "United States")}
    assert {fact["evidence"] for fact in found} == set(COUNTRIES)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("people born in Europe", ["Ann Aune", "Bo Berg"]),
        ("people born in Chicago", ["Di Dahl", "Flo Fisk", "Gus Gale"]),
        ("people with nationality Norwegian", ["Ann Aune"]),
    ],
)
def test_questions_reach_the_background_geography(graph, question, answers):
    assert titles(graph.ask(question)) == answers


def test_text_is_linked_to_the_entity_that_its_property_knows_by_that_name(graph):
    assert values(graph, "kg:Bo_Berg kgo:spouse ?x") == {"Ann_Aune"}


def test_a_name_with_no_page_or_link_is_findable_but_is_on_no_wiki(graph):
    assert values(graph, '?x kgo:spouse/rdfs:label "Mei Lin"') == {"Cy_Chen"}
    assert not values(graph, "kg:Cy_Chen kgo:spouse/(owl:sameAs|foaf:isPrimaryTopicOf) ?x")


def test_a_list_is_no_value_but_a_whole_label_is(graph):
    kept = [
        fact["value"]
        for key in ("title", "awards")
        for fact in facts(graph, attribute=key, flag=None)
    ]
    assert kept == ["Pope"]


def test_a_link_target_has_its_kind_its_address_and_its_dbpedia_iri(graph):
    assert "https://schema.org/Person" in values(graph, "kg:Ed_Eide a ?x")
    assert "https://schema.org/Place" in values(graph, "kg:Germany a ?x")
    assert values(graph, "kg:Ed_Eide owl:sameAs|foaf:isPrimaryTopicOf ?x") == {
        "http://dbpedia.org/resource/Ed_Eide",
        "https://en.wikipedia.org/wiki/Ed_Eide",
    }


def test_a_page_about_a_namesake_is_not_the_place(graph):
    kinds = values(graph, "kg:Chicago a ?x")
    assert "https://schema.org/Place" in kinds and "https://schema.org/CreativeWork" not in kinds
    assert values(graph, '?x rdfs:comment "Chicago is a musical."') == {
        "Chicago__Chicago_(namesake)"
    }
    assert graph.show("Chicago").facts


def test_a_fan_wikis_places_are_not_moved_to_earth(tmp_path):
    homes = ["[[Cairo]], [[Vael]]", "[[Orm]], [[Vael]]", "[[Tesk]], [[Dunmark]]", "[[Cairo]]"]
    pages = {f"Hero {n}": person(f"Hero {n}", birth_place=home) for n, home in enumerate(homes)}
    pages["Vael"] = "Vael is a kingdom."
    assert values(build(tmp_path, pages), "kg:Cairo kgb:within ?x") == {"Vael"}


def test_an_update_resolves_names_as_a_rebuild_does(tmp_path_factory):
    def triples(graph):
        rows = graph.query("SELECT * { ?s ?p ?o }").table.rows
        return {row for row in rows if "/resource/" in row[0].value}

    folder = tmp_path_factory.mktemp("updated")
    root = build(folder, PAGES, WIKIPEDIA).folder.root
    # The musical gets its title back, one unlinked name goes and another comes.
    changed = {
        name: person(name, **PEOPLE[name] | fields)
        for name, fields in {
            "Di Dahl": {"birth_place": "[[Oslo]]"},
            "Flo Fisk": {"birth_place": "[[Oslo]]"},
            "Gus Gale": {"birth_place": "[[Oslo]]"},
            "Cy Chen": {"spouse": "Lu Wan"},
        }.items()
    }
    later = [page_xml(title, text, 1, "2021-01-01T00:00:00Z") for title, text in changed.items()]
    kgbuild.update(root, [write_dump(folder / "later.xml", later, **WIKIPEDIA)], jobs=1)
    rebuilt = build(tmp_path_factory.mktemp("rebuilt"), PAGES | changed, WIKIPEDIA)
    assert triples(kgbuild.open(root)) == triples(rebuilt)


def test_a_list_of_cities_does_not_make_a_namesakes_page_the_city(tmp_path):
    pages = PAGES | {"List of cities": "* [[Chicago]]\n* [[Bergen]]\n* [[Munich]]"}
    graph = build(tmp_path, pages, WIKIPEDIA, extract="infobox,list_page")
    assert facts(graph, extractor="list_page")
    assert "https://schema.org/CreativeWork" not in values(graph, "kg:Chicago a ?x")


def test_a_class_counts_the_described_things_that_the_map_puts_in_it(tmp_path):
    pages = PAGES | {
        "Bergen": box("Infobox settlement", country="[[Norway]]") + "Bergen is a place."
    }
    graph = build(tmp_path, pages, WIKIPEDIA)
    described = values(graph, "?x a kgo:City ; kgb:statedType []")
    assert described == {"Bergen"} and graph.folder.ontology.classes["City"].instances == 1
