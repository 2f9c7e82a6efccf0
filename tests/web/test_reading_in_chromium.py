"""Entities, the ontology, open triples and both editors, as a visitor meets them."""

import re

import pytest
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
INTERNAL_NAMES = re.compile(r"\b(?:kylin|woe|kgb:\w+|kgp:\w+)\b|\.n\.\d\d", re.IGNORECASE)


@pytest.fixture(autouse=True)
def no_errors_and_nothing_from_outside(page, server):
    own = tuple(address.partition("/#")[0] for address in server.addresses.values())
    problems = []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(own), refuse)
    page.on("pageerror", problems.append)
    yield
    assert problems == []


def test_a_career_is_a_timeline_and_a_table(page, server):
    page.goto(f"{server.url}/resource/Ada_Wren")
    years = [
        int(re.search(r"\d{4}", when)[0]) for when in page.locator("ol .when").all_inner_texts()
    ]
    assert len(years) >= 3 and years == sorted(years)
    offices = page.locator(".records")
    expect(offices.locator("thead th")).to_have_text(["When", "office", "predecessor", "Source"])
    offices.locator("summary").first.click()
    expect(offices.locator(".evidence").first).to_contain_text("office")


def test_amounts_are_in_everyday_units(page, server):
    page.goto(f"{server.url}/resource/The_Salt_Orchard")
    expect(page.get_by_role("row", name="runtime")).to_contain_text("104 min")


def test_another_spelling_of_a_place_leads_to_it(page, server):
    page.goto(f"{server.url}/resource/Chicago,_Illinois")
    expect(page).to_have_url(f"{server.url}/resource/Chicago")
    page.locator(".lead").get_by_role("link", name="Illinois").click()
    expect(page.locator(".lead")).to_have_text("A place in United States, North America.")


def test_no_page_overflows_a_phone_or_shows_an_internal_name(page, server):
    page.set_viewport_size(PHONE)
    overflowing = (
        "[...document.querySelectorAll('html, .scrolls')].some(e => e.scrollWidth > e.clientWidth)"
    )
    for path in (
        "/", "/resource/Ada_Wren", "/resource/The_Salt_Orchard", "/resource/Illinois", "/open-triples",
        "/resource/Corwin_Adeyemi", "/ontology", "/ontology/Person", "/ontology/birthPlace",
        "/ask?question=people born in Chicago", "/query?query=SELECT * { ?who kgo:birthDate ?when }",
    ):  # fmt: skip
        assert page.goto(server.url + path).ok
        assert not page.evaluate(overflowing), path
        assert not INTERNAL_NAMES.findall(page.locator("main").inner_text()), path


def test_a_reason_leads_to_its_source(page, server):
    page.goto(f"{server.url}/ask?question=rivers longer than 100 km")
    page.get_by_role("link", name="341.2 km").click()
    expect(page.locator("h1")).to_have_text("Brindle River")
    expect(page.locator(".facts tbody th")).to_have_text(["length"])
    expect(page.locator(".evidence").first).to_contain_text("212")


def test_properties_are_listed_and_found(page, server):
    page.goto(f"{server.url}/ontology")
    expect(page.locator("#properties").get_by_role("link", name="birth date")).to_be_visible()
    page.get_by_label("Find a property").fill("leng")
    page.keyboard.press("Enter")
    page.locator("#properties").get_by_role("link", name="length").click()
    expect(page).to_have_url(f"{server.url}/ontology/length")


def test_open_triples_are_searched_and_queried_apart_from_the_facts(page, server, client):
    page.goto(server.url)
    page.get_by_role("link", name="Open triples").click()
    page.get_by_label("Subject").fill("brindle")
    page.get_by_label("Object").fill("FARMLAND")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr:not(:has-text('farmland'))")).to_have_count(0)
    expect(page.locator("tbody tr").first).to_contain_text("Brindle River")
    page.get_by_role("link", name="Query them with SPARQL").click()
    expect(page.locator("tbody tr")).to_have_count(25)
    among_facts = client.get("/sparql", params={"query": "ASK { ?triple kgb:relation ?words }"})
    assert among_facts.json()["boolean"] is False


def test_the_editor_completes_classes_properties_and_entities(page, server):
    page.goto(f"{server.url}/query")
    editor = page.get_by_label("Query")
    editor.fill("")
    for typed, meant in (
        ("SELECT ?x {\n?x a kgo:Perf", "kgo:Performer"),
        ("; kgo:birthpl", "kgo:birthPlace"),
        ("kg:chic", "kg:Chicago"),
    ):
        editor.press_sequentially(typed)
        expect(page.get_by_role("option").first).to_contain_text(meant)
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
    editor.press_sequentially("}")
    expect(editor).to_have_value("SELECT ?x {\n?x a kgo:Performer ; kgo:birthPlace kg:Chicago }")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("link", name="Marlowe Tibbs")).to_be_visible()


@pytest.mark.parametrize(("kilobytes", "outcome"), [(150, "Yes"), (300, "up to 256 KB")])
def test_the_editor_takes_a_long_query(page, server, kilobytes, outcome):
    page.goto(f"{server.url}/query")
    query = "ASK {}" + f"\n#{'<' * 998}" * kilobytes
    page.get_by_label("Query").evaluate("(editor, query) => { editor.value = query }", query)
    page.get_by_role("button", name="Run").click()
    expect(page.locator("h2, .problem")).to_contain_text(outcome)


def test_fusekis_ui_opens_with_an_example_and_leads_back(page, server):
    if "Fuseki UI" not in server.addresses:
        pytest.skip("only Fuseki has pages of its own")
    page.goto(server.addresses["Fuseki UI"].partition("#")[0])
    expect(page.locator(".yasqe .CodeMirror-code")).to_contain_text("PREFIX kgo:", timeout=30_000)
    page.click(".yasqe_queryButton")
    first = page.locator(".yasr_results tbody a").first
    expect(first).to_have_attribute("href", re.compile(f"^{server.url}/resource/"))
    page.get_by_role("link", name="browse by facets").click()
    expect(page).to_have_url(f"{server.url}/browse")
