"""What a list and the class tree keep between pages, on the demo wiki."""

import pytest
from playwright.sync_api import expect

PHONE, SHORT_SCREEN = {"width": 360, "height": 740}, {"width": 1200, "height": 400}


@pytest.fixture(autouse=True)
def no_errors_and_nothing_from_outside(page, server):
    problems = []
    page.on("pageerror", problems.append)
    page.on("request", lambda sent: sent.url.startswith(server.url) or problems.append(sent.url))
    yield
    assert problems == []


@pytest.mark.parametrize("screen", [PHONE, SHORT_SCREEN])
def test_a_choice_leaves_its_facet_open_and_in_place(page, server, screen):
    page.set_viewport_size(screen)
    page.goto(f"{server.url}/browse?class=Person")
    if screen is PHONE:
        page.get_by_text("Filters").click()
    facet = page.get_by_role("region", name="birth place")
    facet.evaluate("section => section.scrollIntoView()")
    assert page.evaluate("scrollY") > 0
    facet.get_by_role("link", name="United States").click()
    expect(page.locator(".removes")).to_have_text("birth place is United States")
    expect(facet).to_be_focused()
    assert facet.bounding_box()["y"] == pytest.approx(0, abs=2)


def test_back_finds_the_class_tree_as_it_was_left(page, server):
    page.goto(f"{server.url}/ontology")
    page.locator("[data-source$='/Person'] > summary").press("Enter")
    page.locator("[data-source$='/Entertainer'] > summary").press("Enter")
    performer = page.get_by_role("link", name="performer", exact=True)
    performer.click()
    expect(page.locator("h1")).to_contain_text("performer")
    page.go_back()
    expect(performer).to_be_visible()


def test_a_branch_that_fails_says_so_and_can_be_tried_again(page, server):
    page.goto(f"{server.url}/ontology")
    page.route("**/subclasses/*", lambda route: route.abort(), times=1)
    page.locator("[data-source$='/Person'] > summary").press("Enter")
    page.get_by_role("alert").get_by_role("button", name="Try again").click()
    expect(page.get_by_role("link", name="entertainer", exact=True)).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("view", ["", "map", "timeline"])
def test_a_list_of_many_columns_fits_a_phone(page, server, view):
    page.set_viewport_size(PHONE)
    added = "&".join(
        f"facet={name}" for name in ("birthDate", "birthPlace", "deathDate", "occupation")
    )
    assert page.goto(f"{server.url}/browse?class=Person&{added}&view={view}").ok
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator(".scrolls").evaluate("table => table.scrollWidth <= table.clientWidth")
