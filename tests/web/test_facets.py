import csv
import io
from urllib.parse import parse_qsl

import httpx
import lxml.html
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from wikis import box, build

import kgbuild
from kgbuild.query.facets import Facet
from kgbuild.query.histograms import MAX_BINS, QUANTILES, Spread, spans
from kgbuild.query.scales import Scale
from kgbuild.query.selection import Selection
from kgbuild.web.responses import PAGE_SIZE

SELECTIONS = [
    "",
    "class=Person",
    "class=performing artist&sort=-",
    "class=Person&has.birthPlace=Chicago&sort=-birthDate",
    "class=Person&min.birthDate=1925&max.birthDate=1960&sort=deathDate",
    "class=Person&q=FINCH od",
    "class=River&min.length=1 km&sort=-length",
]
keys = st.sampled_from(
    ["class", "q", "sort", "page", "facet", "has.a", "min.a", "find.b", "x", "has."]
)
selections = st.lists(st.tuples(keys, st.text())).map(Selection.of)


def total(document):
    return int(document.get_element_by_id("total").text.replace(",", ""))


def csv_rows(client, selection):
    text = client.get(f"/browse.csv?{selection}").raise_for_status().text
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("selection", SELECTIONS)
def test_the_shown_sparql_gives_the_list_in_its_order(client, visit, selection):
    document = visit(f"/browse?{selection}")
    answer = client.post("/sparql", data={"query": document.findtext(".//pre")}).json()
    iris = [row["x"]["value"] for row in answer["results"]["bindings"]]
    assert iris == [row["iri"] for row in csv_rows(client, selection)]
    assert len(iris) == total(document) > 0


@pytest.mark.parametrize(
    "selection", ["", "class=River", "class=Person&q=a", "class=Person&has.birthPlace=Illinois"]
)
def test_every_count_is_what_choosing_it_gives(visit, selection):
    document = visit(f"/browse?{selection}")
    links = document.xpath("//ul[@class='choices']//a[not(@aria-current)]")
    # A second value of one facet widens the list, unless one lies in the other.
    choices = [(a, a[-1].text) for a in links if a.get("href").count("has.birthPlace") < 2]
    bars = [
        (a, a.get("title").rpartition(": ")[2]) for a in document.xpath("//*[@class='histogram']/a")
    ]
    assert choices and bars
    for link, count in choices + bars:
        assert total(visit(link.get("href"))) == int(count), link.get("href")


def test_values_of_one_facet_widen_and_facets_narrow(client, visit):
    def found(selection):
        return {row["title"] for row in csv_rows(client, f"class=Person&{selection}")}

    places = visit("/browse?class=Person").xpath("//*[@id='values-birthPlace']//a/span[1]/text()")
    anywhere = found("&".join(f"has.birthPlace={place}" for place in places))
    chicago, early = found("has.birthPlace=Chicago"), found("max.birthDate=1940")
    assert anywhere == set().union(*(found(f"has.birthPlace={p}") for p in places)) > chicago
    assert found("has.birthPlace=Chicago&max.birthDate=1940") == chicago & early < chicago


def test_a_wordnet_class_has_the_facets_of_its_template_classes(visit, demo):
    assert not demo.folder.ontology.classes["Performer"].attributes
    assert visit("/browse?class=Performer").xpath("//section[@aria-label='birth place']")


def test_turtle_describes_the_selection(client):
    graph = rdflib.Graph().parse(data=client.get("/browse.ttl?class=River").text, format="turtle")
    assert set(map(str, graph.subjects())) == {
        row["iri"] for row in csv_rows(client, "class=River")
    }


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ("has.nothing=1", "no property called"),
        ("min.birthDate=soon", "as a year"),
        ("class=River&min.length=5 kg", "in m or a unit like it"),
        ("min.birthPlace=1", "with has.birthPlace"),
        ("class=River&min.length=5&unit.length=kg", "has no unit 'kg'"),
        ("area=1,2,nan,4", "south,west,north,east"),
        ("view=globe", "Use map or timeline"),
        ("view=map&by=birthDate", "goes by a place"),
        ("view=timeline&by=birthPlace", "goes by a date"),
    ],
)
def test_a_filter_that_cannot_apply_is_refused_and_not_dropped(visit, selection, message):
    assert message in visit(f"/browse?{selection}", 400).text_content()


def test_pages_cover_the_list_once(tmp_path):
    rivers = {f"Wend {n}": box("Infobox river", length=f"{n} km") for n in range(1, PAGE_SIZE + 6)}
    build(tmp_path, rivers)
    with kgbuild.serve(tmp_path / "graph", port=0) as server:
        following, seen = ["?class=River&sort=length"], []
        while following:
            document = lxml.html.fromstring(httpx.get(f"{server.url}/browse{following[0]}").text)
            seen += document.xpath("//tbody/tr/th/a/text()")
            following = document.xpath("//a[@rel='next']/@href")
    assert seen == list(rivers)


@given(selections)
def test_a_selection_survives_its_address(selection):
    assert Selection.of(parse_qsl(str(selection))) == selection


@given(selections, st.text().filter(str.strip))
def test_toggling_twice_only_returns_to_the_first_page(selection, value):
    assert selection.toggle("has.a", value).toggle("has.a", value) == selection.without("page")


def spread(magnitudes):
    ordered = sorted(magnitudes)
    return Spread(*(ordered[round(share * (len(ordered) - 1))] for share in QUANTILES))


@given(st.lists(st.integers(-5000, 3000), min_size=1))
def test_bins_of_years_hold_each_year_once(years):
    scale = Scale.named(Facet("born", "born", "date", "born"), "")
    bins = spans(spread(years), scale)
    assert all(sum(low <= year <= high for low, high in bins) == 1 for year in years)
    assert all(scale.read(scale.text(end)) == end for ends in bins for end in ends)
    assert len(bins) <= MAX_BINS


@given(
    st.lists(st.floats(-1e24, 1e24).map(lambda x: float(f"{round(x, 12):.12g}")), min_size=1),
    st.sampled_from([None, "m", "s", "m/s", "1/m2"]),
)
def test_bins_of_amounts_leave_none_out_and_survive_their_boxes(amounts, unit):
    scale = Scale.suiting(Facet("size", "size", "number", "size", unit), spread(amounts).median)
    bins = spans(spread(amounts), scale)
    assert all(any(low <= amount <= high for low, high in bins) for amount in amounts)
    assert all(scale.read(scale.text(end)) == end for ends in bins for end in ends)
    assert len(bins) <= MAX_BINS
