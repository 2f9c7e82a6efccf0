"""Text from a wiki or an address stays text."""

import csv
import io

import httpx
import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wikis import box, build

import kgbuild
from kgbuild.web.display import is_web_address, marked, resource_path

TITLE = "=1+1 \"Wend\" & 'co'? 100%/\\u0022"
MOUTH = '@SUM(A1) "} \\u0022 <script>alert(1)</script>'
pieces = [
    '"',
    "'",
    "\\",
    "\\u0022",
    "<script>",
    "}",
    ">",
    "\n",
    "\r",
    "\0",
    "%",
    "#",
    "/",
    "_",
    " ",
    "é",
    "a",
]
hostile = st.lists(st.sampled_from(pieces), min_size=1, max_size=8).map("".join).filter(str.strip)


@pytest.fixture(scope="module", params=["oxigraph", "fuseki"])
def hostile_wiki(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    mouth = MOUTH.replace("<", "&lt;").replace(">", "&gt;")
    text = box("Infobox river", mouth=mouth, length="5 km") + f"It is a river {mouth}."
    build(folder, {TITLE: text}, site={"base": "javascript:alert(1)//wiki/Main"})
    with (
        kgbuild.serve(folder / "graph", port=0, backend=request.param) as server,
        httpx.Client(base_url=server.url) as client,
    ):
        yield client


def inert(response):
    document = lxml.html.fromstring(response.text)
    assert not document.xpath("//body//script")
    links = document.xpath("//body//@href")
    assert all(link.startswith(("/", "?", "#", "http://", "https://")) for link in links)
    assert "default-src 'none'" in response.headers["content-security-policy"]
    return document


def test_a_wikis_text_stays_text_in_pages(hostile_wiki):
    listing = inert(hostile_wiki.get("/browse?class=River"))
    [entity] = listing.xpath("//tbody/tr/th/a/@href")
    assert inert(hostile_wiki.get(entity)).findtext(".//h1") == TITLE
    [value] = listing.xpath("//a[@class='tick'][contains(., '<script>')]/@href")
    assert inert(hostile_wiki.get(value)).xpath("//tbody/tr/th/a/text()") == [TITLE]


def test_a_wikis_text_is_no_formula_in_csv(hostile_wiki):
    [row] = csv.DictReader(io.StringIO(hostile_wiki.get("/browse.csv?class=River").text))
    assert row["title"] == f"'{TITLE}"
    assert any(cell.startswith("'@SUM") for cell in row.values())


@settings(max_examples=25)
@given(text=hostile)
def test_any_text_is_a_value_that_matches_nothing(client, text):
    response = client.get("/browse", params={"has.birthPlace": text, "q": text})
    assert response.status_code == 200
    sparql = inert(response).findtext(".//pre")
    assert client.post("/sparql", data={"query": sparql}).json()["results"]["bindings"] == []


@settings(max_examples=15)
@given(text=hostile)
def test_no_text_breaks_a_page(client, text):
    for path in (resource_path(text), "/search", "/ask", "/query"):
        parameters = dict.fromkeys(["q", "question", "query", "extractor", "page"], text)
        response = client.get(path, params=parameters, headers={"Accept": "text/html"})
        assert response.status_code in (200, 400, 404, 422)
        inert(response)


@given(hostile, hostile)
def test_marking_adds_nothing_but_the_mark(before, mention):
    html = marked(before + mention, mention)
    assert html.count("<") == 2
    assert html.unescape().replace("<mark>", "").replace("</mark>", "") == before + mention


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " http://a", "data:,http://a", "//a", "ftp://a"]
)
def test_only_http_addresses_become_links(url):
    assert not is_web_address(url)
