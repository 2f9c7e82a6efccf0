"""Lists and search, on a wiki of accents, nested places, partial dates and several values."""

import csv
import io
from contextlib import contextmanager
from urllib.parse import urlencode

import httpx
import lxml.html
import pyoxigraph
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from wikis import box, build

import kgbuild
from kgbuild.graph.sparql import sparql
from kgbuild.query import browsing
from kgbuild.query.browsing import Browser
from kgbuild.query.folding import folded, folded_in_sparql
from kgbuild.query.incoming import SHOWN_LINKS, incoming_links
from kgbuild.query.selection import Selection
from kgbuild.web.pages import list_downloads

PEOPLE = {
    "Björk Lind": ("21 November 1985", "[[Reykjavík]], [[Iceland]]", "[[Singer]], actor"),
    "Émile Roy": ("3 February 1985", "[[Paris]], [[France]]", "Writer"),
    "Zoe Abel": ("1985", "[[Chicago]], [[Illinois]], U.S.", "[[Actor]], writer"),
    "Ada Zorn": ("June 1985", "[[Dayton, Ohio]]", "Étoile"),
    "Łukasz Straße": ("4 July 1950", "[[United States]]", "[[Zoologist]], actor"),
    "İpek Ōno": ("9 May 1950", "[[São Paulo]], [[Brazil]]", "singer"),
    "Οδυσσέας ΚΑΣ": ("520 BC", "[[Athens]], [[Greece]]", "Writer"),
    "Old Marcus": ("15 March 44 BC", "[[Rome]], [[Italy]]", "Writer"),
}
TOWNS = {
    "Fernby": (250_000, "2500/km2", "41.5|N|87.5|W"),
    "Ashby": (120_000, "1200/km2", "41.51|N|87.52|W"),
    "Tarn": (900, "22.4/km2", "48.1|N|2.3|E"),
}
PAGES = {
    title: box("Infobox person", birth_date=born, birth_place=place, occupation=work, spouse="[[Kim Vale]]")
    + f"'''{title}''' is a person."
    for title, (born, place, work) in PEOPLE.items()
} | {
    title: box("Infobox settlement", population_total=people, population_density=density,
               coordinates=f"{{{{coord|{point}}}}}")
    for title, (people, density, point) in TOWNS.items()
}  # fmt: skip
BY_NAME = [
    "Ada Zorn", "Björk Lind", "Émile Roy", "İpek Ōno", "Kim Vale", "Łukasz Straße", "Old Marcus",
    "Zoe Abel", "Οδυσσέας ΚΑΣ",
]  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("lists"), PAGES)


@contextmanager
def serving(graph, backend="oxigraph"):
    with (
        kgbuild.serve(graph.folder.root, port=0, backend=backend) as server,
        httpx.Client(base_url=server.url, timeout=30, follow_redirects=True) as client,
    ):
        yield client


@pytest.fixture(scope="module", params=["oxigraph", "fuseki"])
def wiki(request, graph):
    with serving(graph, request.param) as client:
        yield client


def document(wiki, path):
    response = wiki.get(path)
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text)


def names(wiki, selection):
    return document(wiki, f"/browse?{selection}").xpath("//tbody/tr/th/a/text()")


def texts(elements):
    return [" ".join(element.text_content().split()) for element in elements]


CHOICES = {
    "class": ["Person", "Place", "Settlement"],
    "q": ["o", "É", "strass", "ipek", "κας", "σεασ", "a n"],
    "described": ["yes"],
    "area": ["41.5,-90,50,3", "0,-87.52,41.51,-87.5"],
    "has.birthPlace": ["United States", "Europe", "Illinois", "Paris", "Nowhere"],
    "has.occupation": ["Actor", "Writer", "Étoile"],
    "min.birthDate": ["1985", "44 BC", "-600"],
    "max.birthDate": ["1950", "500 BC"],
    "min.populationDensity": ["1200 per km²", "0.0000224"],
}
SORTS = ["", "birthDate", "birthPlace", "occupation", "populationDensity"]
choices = st.sampled_from([(key, value) for key, values in CHOICES.items() for value in values])


@settings(max_examples=60)
@given(st.lists(choices, max_size=3), st.sampled_from(["", "-"]), st.sampled_from(SORTS))
def test_the_shown_sparql_gives_any_list_in_its_order(wiki, pairs, direction, sort):
    selection = urlencode([*pairs, ("sort", direction + sort)])
    shown = document(wiki, f"/browse?{selection}")
    answer = wiki.post("/sparql", data={"query": shown.findtext(".//pre")}).raise_for_status()
    iris = [row["x"]["value"] for row in answer.json()["results"]["bindings"]]
    rows = csv.DictReader(io.StringIO(wiki.get(f"/browse.csv?{selection}").text))
    assert iris == [row["iri"] for row in rows]
    assert len(iris) == int(shown.get_element_by_id("total").text)


@given(
    st.text(st.characters(min_codepoint=0x20, max_codepoint=0x24F, categories=["L"]), max_size=80)
)
def test_sparql_folds_any_name_as_python_does(name):
    lines = folded_in_sparql(t"{name}", name, "name")
    [solution] = pyoxigraph.Store().query(sparql(t"SELECT ?name {{ {lines} }}"))
    assert solution["name"].value == folded(name)


@pytest.mark.parametrize("typed", ["Chicago, Illinois", "United_States", "united States"])
def test_another_spelling_of_a_value_leads_to_its_list(tmp_path, typed):
    pages = {"Al": box("Infobox person", birth_place="[[Chicago, Illinois]]"),
             "Bo": box("Infobox person", birth_place="[[Chicago]], [[Illinois]]")}  # fmt: skip
    with serving(build(tmp_path, pages)) as client:
        shown = document(client, f"/browse?{urlencode({'has.birthPlace': typed})}")
    assert shown.get_element_by_id("total").text == "2"


def test_only_values_within_the_filter_rank_a_row(tmp_path):
    years = {"Early": "1990<br>May 2000", "Late": "March 2000<br>2010"}
    pages = {title: box("Infobox film", released=dates) for title, dates in years.items()}
    with serving(build(tmp_path, pages)) as client:
        selection = "min.releaseDate=2000&max.releaseDate=2000&sort=releaseDate"
        assert names(client, selection) == ["Late", "Early"]
        cells = texts(document(client, f"/browse?{selection}").xpath("//tbody/tr/td[last()]"))
    assert cells[1].startswith("May 2000")


def test_a_thing_that_only_a_list_describes_shows_its_class_and_that_source(tmp_path):
    pages = {"List of rivers": "* [[Wend]]\n* [[Dunn]]\n* [[Tarn Beck]]"} | PAGES
    graph = build(tmp_path, pages, extract="infobox,list_page")
    with serving(graph) as client:
        shown = document(client, "/resource/Wend")
    assert {"/ontology/River", "/resource/List_of_rivers"} <= set(shown.xpath("//table//a/@href"))


def test_a_mistyped_class_offers_links(wiki):
    assert (
        'href="/browse?class=Person"'
        in wiki.get("/browse?class=Persno", headers={"Accept": "text/html"}).text
    )


def test_the_tables_hold_the_stores_instances_and_links(demo):
    browser, vocabulary = Browser(demo.folder), demo.folder.vocabulary

    def rows(query):
        return [[term.value for term in row] for row in demo.query(query).table.rows]

    counted = (
        "SELECT ?class (COUNT(*) AS ?n) { ?class kgb:instances [] . ?x a ?class } GROUP BY ?class"
    )
    sizes = rows(counted)
    for iri, size in sizes:
        name = iri.removeprefix(vocabulary.ontology)
        with browser.listing(Selection.of([("class", name)])) as listing:
            assert listing.total == int(size), name
    links = {}
    for source, predicate, target in rows("SELECT ?s ?p ?o { ?s ?p ?o FILTER isIRI(?o) }"):
        if (title := vocabulary.title(target)) and vocabulary.title(source) and "#" not in target:
            links.setdefault(title, {}).setdefault(predicate, []).append(vocabulary.title(source))
    in_records = "SELECT DISTINCT ?s ?o { ?s kgb:record [ ?p ?o ] FILTER isIRI(?o) }"
    for source, target in rows(in_records):
        by_property = links.setdefault(vocabulary.title(target), {})
        by_property.setdefault(vocabulary.term("kgb:record"), []).append(vocabulary.title(source))
    assert sizes and rows(in_records)
    for title, expected in links.items():
        found = incoming_links(browser, vocabulary, title)
        assert {link.property: (link.titles, link.total) for link in found} == {
            name: (sorted(titles)[:SHOWN_LINKS], len(titles)) for name, titles in expected.items()
        }
        assert len(rows(found[0].sparql)) == found[0].total
    browser.close()


def test_a_place_includes_those_inside_it_as_in_a_question(wiki, graph):
    asked = sorted(answer.title for answer in graph.ask("people born in the United States"))
    assert sorted(names(wiki, "class=Person&has.birthPlace=United States")) == asked
    assert len(asked) == 3


def test_places_are_a_tree_and_a_smaller_one_replaces_the_larger(wiki):
    shown = document(wiki, "/browse?class=Person&has.birthPlace=United States")
    [chicago] = shown.xpath("//*[@id='values-birthPlace']//a[span='Chicago']")
    path = chicago.xpath("ancestor::li/a/span[1]/text()")
    assert path == ["North America", "United States", "Illinois", "Chicago"]
    assert chicago.get("href") == "/browse?class=Person&has.birthPlace=Chicago"


def test_accents_do_not_matter(wiki):
    assert [name for name in BY_NAME if name in PEOPLE] == names(wiki, "class=Person&described=yes")
    assert names(wiki, "q=bjork") == ["Björk Lind"]
    assert names(wiki, "q=LUKASZ strasse") == ["Łukasz Straße"]
    found = document(wiki, "/browse?class=Person&find.birthPlace=sao paulo")
    assert "São Paulo" in found.xpath("//*[@id='values-birthPlace']//a/span[1]/text()")


def test_dates_sort_whole_and_may_be_before_christ(wiki):
    in_1985 = "class=Person&min.birthDate=1985&max.birthDate=1985&sort=birthDate"
    assert names(wiki, in_1985) == ["Zoe Abel", "Émile Roy", "Ada Zorn", "Björk Lind"]
    assert names(wiki, "class=Person&max.birthDate=500 BC") == ["Οδυσσέας ΚΑΣ"]


@pytest.mark.parametrize(
    ("sort", "first"), [("occupation", "Actor; Zoologist"), ("-occupation", "Zoologist; Actor")]
)
def test_the_value_that_ranked_a_row_comes_first(wiki, sort, first):
    shown = document(wiki, f"/browse?class=Person&q=lukasz&sort={sort}")
    assert texts(shown.xpath("//td[@data-label='occupation']")) == [first]


def test_whatever_is_filtered_or_added_is_a_sortable_column(wiki):
    shown = document(
        wiki, "/browse?has.occupation=Actor&min.birthDate=1&facet=spouse&facet=population"
    )
    headings = {a.text: a.get("href") for a in shown.xpath("//thead//a")}
    assert headings.keys() == {"name", "occupation", "birth date", "spouse", "population"}
    assert "sort=spouse" in headings["spouse"]


def test_a_page_counts_unasked_facets_only_within_its_budget(graph, monkeypatch):
    monkeypatch.setattr(browsing, "_STATEMENT_BUDGET", len(PEOPLE))
    browser = Browser(graph.folder)
    with browser.listing(Selection.of([("class", "Person"), ("facet", "birthPlace")])) as listing:
        assert len(listing.panels) == 2 and "birthPlace" in listing.panels
    browser.close()


def test_turtle_comes_in_parts_that_make_one_document(wiki, monkeypatch):
    whole = rdflib.Graph().parse(data=wiki.get("/browse.ttl?class=Person").text, format="turtle")
    monkeypatch.setattr(list_downloads, "_TURTLE_BATCH", 2)
    response = wiki.get("/browse.ttl?class=Person")
    assert response.headers["transfer-encoding"] == "chunked"
    assert set(rdflib.Graph().parse(data=response.text, format="turtle")) == set(whole) != set()
    assert wiki.get("/browse.ttl?min.birthDate=soon").status_code == 400


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("bjork", "/resource/Bj%C3%B6rk_Lind"),
        ("roy emi", "/resource/%C3%89mile_Roy"),
        ("Old Marcsu", "/resource/Old_Marcus"),
        ("sao paulo", "/resource/S%C3%A3o_Paulo"),
        ("settlements", "/browse?class=Settlement&described=yes"),
        ("setlement", "/browse?class=Settlement&described=yes"),
        ("birth place", "/ontology/birthPlace"),
        ("birthPlace", "/ontology/birthPlace"),
    ],
)
def test_search_leads_with_what_was_meant_and_keeps_its_text(wiki, text, path):
    shown = document(wiki, f"/search?q={text}")
    assert shown.xpath("//main//a/@href")[0] == path
    assert shown.get_element_by_id("search").get("value") == text
    assert wiki.get("/complete", params={"q": text}).json()[0]["url"] == path
    assert wiki.get(path).status_code == 200


def test_a_box_a_chip_and_an_axis_share_an_everyday_unit(wiki, page):
    page.goto(f"{wiki.base_url}/browse?class=Settlement")
    page.get_by_label("population density from").fill("1000")
    page.keyboard.press("Enter")
    expect(page.locator("tbody th a")).to_have_text(["Ashby", "Fernby"])
    expect(page.locator(".removes")).to_have_text("population density from 1,000 per km²")
    expect(page.get_by_label("population density from")).to_have_value("1000")
    axis = page.locator("#facet-populationDensity .axis span")
    expect(axis).to_have_text(["22.4 per km²", "2,500 per km²"])
    page.go_back()
    expect(page.get_by_label("population density from")).to_have_value("")


def test_a_map_of_countries_filters_by_the_one_clicked(wiki, page):
    page.goto(f"{wiki.base_url}/browse?class=Person")
    page.get_by_role("link", name="Map").click()
    expect(page.locator(".map title").first).to_have_text("United States: 3")
    page.locator(".map a:has(title:text-matches('^Brazil')) path").click()
    expect(page.locator("tbody th a")).to_have_text(["İpek Ōno"])


def test_a_map_of_coordinates_zooms_into_a_cluster(wiki, page):
    page.goto(f"{wiki.base_url}/browse?class=Settlement&view=map")
    expect(page.locator(".map title")).to_have_text(["Ashby and 1 more", "Tarn"])
    page.locator(".map circle").first.click()
    expect(page.locator(".map title")).to_have_text(["Ashby", "Fernby"])
    page.locator(".map circle").last.click()
    expect(page.locator("h1")).to_contain_text("Fernby")


def test_a_timeline_runs_in_order_and_narrows_to_a_period(wiki, page):
    page.goto(f"{wiki.base_url}/browse?class=Person&view=timeline")
    events = page.locator(".periods ul li")
    expect(events.first).to_have_text("520 BC Οδυσσέας ΚΑΣ")
    expect(events.last).to_have_text("21 November 1985 Björk Lind")
    page.locator(".periods > li > a").last.click()
    expect(page.locator("#total")).to_have_text("6")
    expect(events.first).to_have_text("9 May 1950 İpek Ōno")
