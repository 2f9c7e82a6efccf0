import httpx
import lxml.html
import pytest
from wikis import box, build

import kgbuild

FILMS = "\n".join(f"|-\n| {1950 + n} || ''[[Film {n}]]'' || Part {n}" for n in range(40))
PAGES = {
    "Tug": box("Infobox ship", armour="Deck: 1 in<br>[[Belt]]: 2–3 in<br>Bow: 4 in", zipcode="30760"),
    "Cleo": box(
        "Infobox officeholder", birth_date="69 BC", death_date="30 BC",
        spouse="[[Young]] (47 BC – 44 BC)<br>[[Old]] (51 BC – 47 BC)",
    ),
    "Kit": box(
        "Infobox player", years1="1996–1999", clubs1="[[Town]]", caps1="3",
        years2="1990–1994", clubs2="[[Rovers]]", caps2="40", years3="2000–2001", clubs3="[[City]]",
    ),
    "Ann": box("Infobox actor", name="Ann")
    + f'== Filmography ==\n{{| class="wikitable"\n! Year !! Film !! Role\n{FILMS}\n|}}',
}  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("layout"), PAGES, extract="infobox,table")


@pytest.fixture(scope="module")
def texts(graph):
    with kgbuild.serve(graph.folder.root, port=0) as server:

        def found(path, wanted):
            document = lxml.html.fromstring(httpx.get(f"{server.url}/resource/{path}").text)
            return [" ".join(node.text_content().split()) for node in document.xpath(wanted)]

        yield found


def test_a_range_is_one_value_under_its_label_in_the_pages_order(texts, graph):
    expected = ["Deck: 25.4 mm", "Belt: 51–76 mm", "Bow: 101.6 mm"]
    assert texts("Tug", "//tr[starts-with(normalize-space(th), 'armo')]/td[1]/div") == expected
    shown = {fact.shown for _, fact, _ in graph.show("Tug").outline()}
    assert {*expected, "30760"} <= shown


def test_years_before_the_era_run_forwards(texts):
    assert texts("Cleo", "//ol/li/span[1]") == ["69 BC", "51–47 BC", "47–44 BC", "30 BC"]


def test_a_record_without_figures_stays_with_the_others(texts):
    clubs = texts("Kit", "//table[contains(@class, 'records')]//td[2]")
    assert clubs == ["Rovers", "Town", "City"]


def test_a_long_table_is_cut_short_until_it_is_asked_for(texts):
    years = [str(year) for year in range(1950, 1990)]
    assert texts("Ann", "//td[@class='when']") == years[:15]
    assert texts("Ann", "//a[@href='?table=1#table-1']") == ["Show all 40 rows"]
    assert texts("Ann?table=1", "//td[@class='when']") == years
