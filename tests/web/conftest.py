import os
import shutil

import httpx
import lxml.html
import pytest
from playwright.sync_api import sync_playwright

import kgbuild


@pytest.fixture(scope="session", params=["oxigraph", "fuseki"])
def server(request, tmp_path_factory, demo):
    folder = shutil.copytree(demo.folder.root, tmp_path_factory.mktemp("served") / "graph")
    with kgbuild.serve(folder, port=0, backend=request.param, timeout=3) as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server.url, timeout=30) as opened:
        yield opened


@pytest.fixture(scope="session")
def visit(client):
    """Gives the parsed page at a path."""

    def parsed(path, status=200):
        response = client.get(path, headers={"Accept": "text/html"})
        assert response.status_code == status, response.text
        return lxml.html.fromstring(response.text)

    return parsed


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("KGBUILD_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, names)), None)
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def page(browser):
    with browser.new_page() as opened:
        yield opened
