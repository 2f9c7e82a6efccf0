import pytest
from wikis import box, build, facts, page_xml, run, write_dump

import kgbuild
from kgbuild.values.model import Value
from kgbuild.wikitext.evidence import evidence_of

PAGES = {
    "Ada": box(
        "Infobox officeholder", office="[[Mayor]]", term_start="1998", term_end="2006",
        predecessor="[[Bo]]", term_start2="1990", term_end2="1992", predecessor2="[[Cy]]",
        office3="[[Clerk]]", term_start3="1980", term_end3="Incumbent", party="[[Greens]]",
        spouse="Tom (m. 1990–95)<br>[[Ed]] (1997–1999, 2003–2004)", relatives="[[Una]] (sister)",
    ),
    "Once": box("Infobox senator", office="[[Senator]]", term_start="2001", successor="[[Bo]]"),
    "Kit": box(
        "Infobox player", youthyears="1985–1987<br>1987–1989", youthclubs="[[Colts]]<br>[[Cubs]]",
        years="1990–1994<br><br>1996–", clubs="[[Rovers]]<br>[[Town]]<br>[[City]]",
        **{"caps(goals)": "40 (3)<br>3 (0)<br>40 (9)"},
    ),
    "Sam": box(
        "Infobox player", years="1990<br>1991<br>1992", clubs="[[Ayr]]<br>[[Rye]]<br>[[Ely]]<br>'''Total'''",
        **{"caps(goals)": "4 (1)<br>5 (2)"},
    ),
    "Lou": box("Infobox player", years="2001–2002", clubs="[[Rovers]]"),
    "Max": box("Infobox player", years="2001–2002<br>2003–2004<br>2005", clubs="[[Ayr]]<br>[[Elgin]]"),
    "Ford": box(
        "Infobox battle", combatant1="[[North]]", combatant2="[[South]]", commander1="[[Ann]]",
        commander2="[[Bo]]", strength1="500", strength2="900",
    ),
    "Tarn": box(
        "Infobox town", image="Tarn.jpg", width="250", zoom="11", last="yes",
        subdivision_type="[[List of countries|Country]]", subdivision_name="[[Norway]]",
        leader_title1="Mayor", leader_name1="[[Ada]]", blank_name="Lighthouse", blank_info="[[Olaf]]",
        population_total="900", population_as_of="2011", area="12", area_unit="km2",
        mouth_lat_d="10", mouth_long_d="20",
    ),
    "Mill": box(
        "Infobox company", company_type="Public", company_name="Mill", revenue="$5 million (FY2006)",
        years_active="1990–1995", openingdate="May 3", openingyear="1990", machines="8 looms",
    ),
    "Lane": box(
        "Infobox road", terminus_a="[[Aby]]", direction_a="East", terminus_b="[[Bey]]", direction_b="West",
        breadth="4–6 m", tree="[[Oak]]", tree1="[[Elm]]", tree2="[[Ash]]",
        bird="[[Jay]]", bird1="[[Owl]]", bird2="[[Tit]]",
    ),
    "Rout": box(
        "Infobox battle", combatant1="[[East]]", combatant2="[[West]]", combatant3="[[Isles]]",
        strength1="90 [[militia]]", strength2="A few", strength3="40",
    ),
    "Tug": box("Infobox ship", propulsion="[[Sail]]<br>[[Oar]]<br>[[Steam]]<br>2 shafts"),
    "Template:Sprite": '<infobox><data source="first"><label>First appearance</label></data>'
    '<header style="color:{{{tint}}}"/></infobox>',
    "Puck": box("Sprite", first="[[Midsummer]]", tint="green"),
}  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("records"), PAGES)


def records(graph, title):
    return {
        (*(f"{fact.name}: {fact.value}" for fact in record.facts), record.when, *record.notes)
        for record in graph.show(title).records
    }


def plain(graph, title):
    query = f"SELECT ?p ?o {{ kg:{title} ?p ?o FILTER regex(str(?p), '/(ontology|property)/') }}"
    return {
        tuple(term.value.rpartition("/")[2] for term in row)
        for row in graph.query(query).table.rows
    }


def test_terms_of_office_and_notes(graph):
    assert records(graph, "Ada") == {
        ("office: Mayor", "predecessor: Bo", "1998–2006"),
        ("office: Mayor", "predecessor: Cy", "1990–1992"),
        ("office: Clerk", "from 1980"),
        ("spouse: Tom", "1990–1995"),
        ("spouse: Ed", "1997–1999"),
        ("spouse: Ed", "2003–2004"),
        ("relatives: Una", "", "sister"),
    }
    assert {name for name, _ in plain(graph, "Ada")} == {"office", "party", "spouse", "relatives"}
    assert records(graph, "Once") == {("office: Senator", "successor: Bo", "from 2001")}


def test_parallel_lists_are_matched_by_line_only_if_in_step(graph):
    assert records(graph, "Kit") == {
        ("youth clubs: Colts", "1985–1987"),
        ("youth clubs: Cubs", "1987–1989"),
        ("clubs: Rovers", "caps: 40", "goals: 3", "1990–1994"),
        ("clubs: Town", "caps: 3", "goals: 0", ""),
        ("clubs: City", "caps: 40", "goals: 9", "from 1996"),
    }
    assert records(graph, "Lou") == {("clubs: Rovers", "2001–2002")}
    assert not records(graph, "Max")
    assert records(graph, "Sam") == {
        ("clubs: Ayr", "caps: 4", "goals: 1", "1990"),
        ("clubs: Rye", "caps: 5", "goals: 2", "1991"),
        ("clubs: Ely", "1992"),
    }


def test_each_side_of_a_battle_is_a_record(graph):
    assert records(graph, "Ford") == {
        ("combatant: North", "commander: Ann", "strength: 500", ""),
        ("combatant: South", "commander: Bo", "strength: 900", ""),
    }
    assert {name for name, _ in plain(graph, "Ford")} == {"combatant", "commander"}


def test_words_in_a_column_of_numbers_are_a_note_on_the_row(graph):
    sides = {side[0]: side for side in records(graph, "Rout")}
    assert "strength: 90" in sides["combatant: East"]
    assert sides["combatant: West"][-1] == "strength: A few"


def test_a_count_in_a_list_of_names_keeps_its_noun(graph):
    assert "2 shafts" in [fact["value"] for fact in facts(graph, subject="Tug")]


def test_lettered_keys_are_rows_and_numbered_lists_are_not(graph):
    assert records(graph, "Lane") == {
        ("terminus: Aby", "direction: East", ""),
        ("terminus: Bey", "direction: West", ""),
        ("breadth maximum: 6", "breadth minimum: 4", ""),
    }


def test_a_template_page_spells_out_keys_and_tells_layout(graph):
    assert plain(graph, "Puck") == {("firstAppearance", "Midsummer")}


def test_labels_name_properties_and_layout_is_no_fact(graph):
    triples = plain(graph, "Tarn")
    assert {("country", "Norway"), ("mayor", "Ada"), ("lighthouse", "Olaf")} <= triples
    assert ("area", "12000000") in triples and "mouthCoordinates" in dict(triples)
    assert not {"250", "11", "yes", "Mayor", "2011", "km2"} & {value for _, value in triples}
    assert records(graph, "Tarn") == {("population: 900", "2011")}


def test_figures_and_dates_get_what_they_need_to_be_read(graph):
    triples = dict(plain(graph, "Mill"))
    assert (triples["yearsActiveStart"], triples["yearsActiveEnd"]) == ("1990", "1995")
    assert ("openingDate", "1990-05-03") in plain(graph, "Mill")
    assert not {"machines", "public"} & triples.keys()
    assert {("revenue: 5000000", "2006"), ("machines: 8", "", "looms")} <= records(graph, "Mill")


def test_every_field_stays_in_the_export_and_times_are_no_attributes(graph):
    [start] = facts(graph, subject="Ada", attribute="term_start2")
    assert (start["value"], start["group"]) == ("1990", 2) and start["record"]
    assert [f["value"] for f in facts(graph, attribute="spouse")] == ["Tom", "Ed"]
    assert facts(graph, attribute="leader_title1") and facts(graph, attribute="width")
    keys = {k for c in graph.ontology()["classes"] for a in c["attributes"] for k in a["keys"]}
    assert not {"term_start", "population_as_of", "leader_title1", "width"} & keys


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("office-holders-in-1995", {"Ada_Wren"}),
        ("club-players", {"Brindle_Rovers", "2008", "2012"}),
    ],
)
def test_the_example_queries_answer_by_time(demo, query, names):
    rows = demo.query(query).table.rows
    assert any(names <= {term.value.rpartition("/")[2] for term in row if term} for row in rows)


def test_show_hangs_a_records_values_under_the_main_one(graph):
    lines = run("show", graph.folder.root, "Once").stdout.splitlines()
    position = next(n for n, line in enumerate(lines) if "Senator (from 2001)" in line)
    assert lines[position + 1].startswith("· successor")


def test_an_update_reads_by_what_the_build_learned_and_learns_new_templates(tmp_path):
    root = build(tmp_path, {"Kit": PAGES["Kit"]}).folder.root
    pages = [page_xml(title, PAGES[title], 2) for title in ("Lou", "Ford")]
    kgbuild.update(root, write_dump(tmp_path / "new.xml", pages), jobs=1)
    assert records(kgbuild.open(root), "Lou") == {("clubs: Rovers", "2001–2002")}
    assert len(records(kgbuild.open(root), "Ford")) == 2


def test_both_ends_of_a_range_have_the_same_evidence():
    ends = [Value("quantity", "0.09", "m", {"range": end}) for end in ("start", "end")]
    _, start, end = evidence_of([Value("entity", "Steel"), *ends], "[[Steel]]<br>Belt: 90–175 mm")
    assert start == end and "175" in end
