import pytest
from playwright.sync_api import expect

PATHS = [
    "/", "/browse?class=Person", "/resource/Odessa_Finch", "/ontology", "/ontology/Person",
    "/ontology/birthPlace", "/search?q=river", "/ask?question=performers born in Chicago",
    "/query?query=DESCRIBE kg:Chicago",
]  # fmt: skip
PHONE = {"width": 360, "height": 740}


@pytest.fixture(autouse=True)
def no_errors_and_nothing_from_outside(page, server):
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda sent: sent.url.startswith(server.url) or problems.append(sent.url))
    yield
    assert problems == []


def test_every_page_fits_a_phone(page, server):
    page.set_viewport_size(PHONE)
    for path in PATHS:
        assert page.goto(server.url + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def test_filters_are_folded_on_a_phone(page, server):
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}/browse?class=Person")
    expect(page.get_by_role("region", name="birth place")).to_be_hidden()
    page.get_by_text("Filters").click()
    expect(page.get_by_role("region", name="birth place")).to_be_visible()


def test_search_completes_by_keyboard(page, server):
    page.goto(server.url)
    page.keyboard.type("/odes")
    expect(page.get_by_role("option")).to_have_text(["Odessa Finch"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Odessa Finch")


def test_facets_narrow_by_keyboard_and_the_back_button_widens(page, server):
    page.goto(f"{server.url}/browse?class=Person")
    everyone = page.locator("#total").inner_text()
    page.get_by_label("Find a value of birth place").fill("chicag")
    expect(page.locator("#values-birthPlace a:not(:has-text('Chicago'))")).to_have_count(0)
    count = page.locator("#values-birthPlace .count").first.inner_text()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#total")).to_have_text(count)
    page.get_by_label("birth date to").fill("1931")
    page.keyboard.press("Enter")
    expect(page.locator(".removes")).to_have_text(["birth place is Chicago", "birth date to 1931"])
    page.go_back()
    page.go_back()
    expect(page.locator("#total")).to_have_text(everyone)


def test_the_class_tree_opens_branch_by_branch(page, server):
    page.goto(f"{server.url}/ontology")
    page.locator("[data-source$='/Person'] > summary").press("Enter")
    page.locator("[data-source$='/Entertainer'] > summary").press("Enter")
    page.get_by_role("link", name="performer", exact=True).click()
    expect(page.locator("h1")).to_contain_text("performer")


def test_the_editor_runs_by_keyboard(page, server):
    page.goto(f"{server.url}/query")
    page.get_by_label("Query").fill("SELECT ?x { ?x a kgo:River } ORDER BY ?x")
    page.keyboard.press("Control+Enter")
    expect(page.locator("tbody a")).to_have_text(["Brindle River", "Little Ael"])
