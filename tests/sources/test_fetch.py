import io
import json
import threading
import time
from email.utils import formatdate

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import free_port, mediawiki, running, serving
from wikis import box, command, facts, failure, page_xml, run, titles, write_dump

import kgbuild
from kgbuild.sources import dump_writer, web
from kgbuild.sources.action_api import find_api
from kgbuild.sources.dump import Dump
from kgbuild.sources.mediawiki_xml import read_xml
from kgbuild.sources.page import Page, Site

BROOKS = {f"Brook {n}": f"{'A brook. ' * 40}[[Category:Brooks]]" for n in range(55)}
PAGES = BROOKS | {
    "Ada Fenn": box("Player", name="Ada", birth_place="[[Old Quay]]", spouse="[[Nobody]]")
    + "Ada is an actress who likes [[Cheese]]. [[Category:Actors]]",
    "Émile & Co": box("Infobox actor", birth_place="[[Marsh]]") + "[[Category:Mimes]]",
    "Deep": "[[Category:Silent mimes]]",
    "A. Fenn": "#REDIRECT [[Ada Fenn]]",
    "Old Quay": "#REDIRECT [[Quay]]",
    "Quay": box("Infobox settlement", subdivision_type="Country", subdivision_name="[[Marsh]]"),
    "Marsh": box("Infobox country", capital="[[Reed]]"),
    "Reed": "A town.",
    "Cheese": "A food.",
    "Lore:Old tale": box("Infobox tale", hero="[[lore:the miller]]") + "[[Category:Tales]]",
    "Lore:The miller": "A man.",
    "Lore:Yarn": "#REDIRECT [[Lore:Old tale]]",
    "Talk:Reed": "[[Category:Tales]]",
    "Template:Player": "#REDIRECT [[Template:Infobox actor]]",
    "Template:Infobox actor": '<table class="infobox">{{Row|{{{name}}}}}</table>',
    "Template:Row": "{{{1}}}",
    "Template:Unused": "Nothing",
    "Category:Actors": "[[Category:Silent mimes]]",
    "Category:Mimes": "[[Category:Actors]]",
    "Category:Silent mimes": "[[Category:Mimes]]",
}
SETTINGS = """$wgExtraNamespaces[3000] = 'Lore'; $wgContentNamespaces = [0, 3000, NS_FILE];
$wgMainPageIsDomainRoot = true;"""


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mediawiki")
    old = [page_xml("Ada Fenn", f"Draft {n}", n, f"201{n}-01-01T00:00:00Z") for n in (1, 2)]
    lore = {"namespaces": {3000: "Lore"}}
    pages = [page_xml(*page, **lore) for page in sorted(PAGES.items(), reverse=True)]
    with mediawiki(
        folder, write_dump(folder / "pages.xml", old + pages, **lore), SETTINGS
    ) as address:
        yield address


def texts(path):
    return {page.title: page.text for page in Dump(str(path))}


def relay(wiki, request):
    reply = httpx.get(wiki + request.path)
    return reply.status_code, {}, reply.content


def test_from_a_category_to_a_first_answer(wiki, tmp_path):
    dump = tmp_path / "actors.xml.bz2"
    done = run("fetch", "--wiki", wiki, "--category", "actors", "--depth", 1, "-o", dump)
    assert "2 articles, 3 templates, 2 redirects, 2 linked articles" in done.stderr
    assert dump.read_bytes().startswith(b"BZh") and list(tmp_path.iterdir()) == [dump]
    wanted = ["Ada Fenn", "Émile & Co", "A. Fenn", "Old Quay", "Quay", "Marsh"]
    wanted += ["Template:Player", "Template:Infobox actor", "Template:Row"]
    assert texts(dump) == {title: PAGES[title] for title in wanted}
    graph = kgbuild.build(dump, tmp_path / "graph", extract="infobox")
    assert titles(graph.ask("actors born in Marsh")) == ["Ada Fenn", "Émile & Co"]
    assert facts(graph, subject="Ada Fenn", value="Quay")[0]["template"] == "Infobox actor"


@pytest.mark.parametrize(("depth", "articles"), [(0, 1), (1, 2), (50, 3)])
def test_depth_bounds_a_category_tree_and_a_cycle_ends(wiki, tmp_path, depth, articles):
    options = {"category": "Category:Actors", "depth": depth, "links": 0}
    assert kgbuild.fetch(wiki, tmp_path / "d.xml", **options).counts["articles"] == articles


def test_results_that_come_in_parts_are_whole(wiki, tmp_path):
    assert texts(kgbuild.fetch(wiki, tmp_path / "d.xml", category="Brooks").path) == BROOKS


def test_titles_are_followed_and_the_missing_ones_named(wiki, tmp_path):
    (tmp_path / "titles.txt").write_bytes(b"\xef\xbb\xbf# mine\r\nold_Quay \r\n\r\nAtlantis\r\n")
    fetched = kgbuild.fetch(wiki, tmp_path / "d.xml", titles=tmp_path / "titles.txt", links=2)
    assert set(texts(fetched.path)) == {"Old Quay", "Quay", "Marsh", "Reed"}
    assert fetched.missing == ["Atlantis"]


def test_more_titles_than_fit_in_a_url(wiki, tmp_path):
    absent = [f"{'Ж' * 15} {n}" for n in range(60)]
    fetched = kgbuild.fetch(wiki, tmp_path / "d.xml", titles=["Reed", *absent])
    assert (fetched.counts, fetched.missing) == ({"articles": 1}, sorted(absent))


def test_history_is_the_latest_revisions_in_order(wiki, tmp_path):
    options = {"titles": ["Ada Fenn"], "history": True, "max_revisions": 2}
    dump = Dump(str(kgbuild.fetch(wiki, tmp_path / "d.xml", **options).path), every_revision=True)
    assert [p.text for p in dump if p.title == "Ada Fenn"] == ["Draft 2", PAGES["Ada Fenn"]]


@pytest.mark.parametrize("path", ["/index.php?title=Reed", "/index.php/None", "/api.php?x=1"])
def test_the_api_is_found_from_any_address(wiki, path):
    with httpx.Client(follow_redirects=True) as client:
        assert find_api(client, wiki + path) == f"{wiki}/api.php"


def test_content_namespaces_are_fetched_and_named_for_the_build(wiki, tmp_path):
    done = run("fetch", "--wiki", wiki, "--category", "Tales", "-o", tmp_path / "d.xml")
    assert set(texts(tmp_path / "d.xml")) == {"Lore:Old tale", "Lore:The miller", "Lore:Yarn"}
    assert done.stderr.endswith("-o graph --namespace Lore\n")


def test_pages_have_their_address_when_the_main_page_is_the_root(wiki, tmp_path):
    [page] = Dump(str(kgbuild.fetch(wiki, tmp_path / "d.xml", titles=["Reed"]).path))
    [exported] = read_xml([httpx.get(f"{wiki}/index.php/Special:Export/Reed").content], False)
    assert page.site.identity == exported.site.identity
    for site in (page.site, exported.site):
        assert "A town." in httpx.get(site.url + "Reed", follow_redirects=True).text


def test_each_of_the_wikis_on_a_host_has_its_own_api():
    def answer(request):
        folder, api, _ = request.path.partition("/api.php")
        if not api or folder not in ("", "/de"):
            return 403, {}, b"No robots"
        general = {"articlepath": f"{folder}/wiki/$1", "script": f"{folder}/index.php"}
        return 200, {}, json.dumps({"query": {"general": general}}).encode()

    with serving(answer) as host, httpx.Client() as client:
        for path in ("/de", "/de/", "/de/wiki/X", "/de/wiki/AC/DC", "/de/index.php?title=X"):
            assert find_api(client, host + path) == f"{host}/de/api.php"
        for path in ("", "/wiki/X"):
            assert find_api(client, host + path) == f"{host}/api.php"
        with pytest.raises(kgbuild.KgbuildError, match=r"api\.php"):
            find_api(client, f"{host}/fr/wiki/X")


def test_a_missing_contact_is_named_for_wikimedia_and_on_a_429(monkeypatch, caplog):
    monkeypatch.delenv("KGBUILD_CONTACT", raising=False)
    for address, contact in [("wikipedia.org.example", None), ("de.wikipedia.org", "me")]:
        web.client(address, contact).close()
    assert not caplog.text
    web.client("https://de.wikipedia.org/wiki/X").close()
    assert "--contact" in caplog.text
    with (
        serving(lambda request: (429, {"Retry-After": 3600}, b"")) as address,
        pytest.raises(kgbuild.KgbuildError, match=r"429.*--contact"),
    ):
        find_api(web.client(address), address)


def test_mistakes_are_named_and_an_earlier_dump_stays(wiki, tmp_path):
    (dump := tmp_path / "d.xml").write_text("mine")
    with serving(lambda request: (200, {}, b"<html>A shop</html>")) as shop:
        for address, options, message in [
            (wiki, {"category": "Actros"}, "no article in the category 'Actros'"),
            (wiki, {"titles": ["Atlantis"]}, "none of the titles"),
            (wiki, {"titles": ["Reed", "A|B"]}, "line 2"),
            (wiki, {}, "Say what to fetch"),
            (shop, {"category": "Actors"}, "did not answer as a MediaWiki API"),
            ("ftp://127.0.0.1/", {"category": "Actors"}, "not a wiki's address"),
        ]:
            with pytest.raises(kgbuild.KgbuildError, match=message):
                kgbuild.fetch(address, dump, **options)
    closed = f"http://127.0.0.1:{free_port()}"
    assert "Cannot reach" in failure("fetch", "--wiki", closed, "--category", "A", "-o", dump)
    assert list(tmp_path.iterdir()) == [dump] and dump.read_text() == "mine"


def test_a_busy_wiki_is_given_the_time_that_it_asks_for(wiki, tmp_path, monkeypatch):
    lag = json.dumps({"error": {"code": "maxlag", "info": "Waiting: 9 seconds lagged."}}).encode()
    refusals = [
        (200, {"Retry-After": 7}, lag),
        (429, {"Retry-After": formatdate(time.time() + 100, usegmt=True)}, b""),
        (503, {}, b""),
    ]
    requests, pauses = [], []
    monkeypatch.setattr(time, "sleep", pauses.append)

    def answer(request):
        requests.append(request)
        return refusals.pop(0) if refusals else relay(wiki, request)

    with serving(answer) as address:
        options = {"titles": ["Reed"], "contact": "me@wiki.example"}
        assert kgbuild.fetch(f"{address}/api.php", tmp_path / "d.xml", **options).counts
        assert pauses == [7, pytest.approx(100, abs=10), 4]
        refusals.append((429, {"Retry-After": 3600}, b""))
        with pytest.raises(kgbuild.KgbuildError, match="in 60 minutes"):
            kgbuild.fetch(f"{address}/api.php", tmp_path / "d.xml", **options)
    for request in requests:
        assert "maxlag=5" in request.path and "&continue=" in request.path
        assert request.headers["User-Agent"].startswith("kgbuild/")
        assert "me@wiki.example" in request.headers["User-Agent"]


def test_a_killed_fetch_asks_for_nothing_twice(wiki, tmp_path):
    asked, midway, killed = [], threading.Event(), threading.Event()

    def answer(request):
        asked.append(request.path)
        if len(asked) == 8:
            midway.set()
            killed.wait(60)
        return relay(wiki, request)

    with serving(answer) as address:
        dump = tmp_path / "d.xml"
        arguments = ["fetch", "--wiki", f"{address}/api.php", "--category", "Actors", "-o", dump]
        with running(command(*arguments)):
            assert midway.wait(60)
            assert "Another kgbuild" in failure(*arguments)
        killed.set()
        assert not dump.exists() and run(*arguments).returncode == 0
    assert set(asked[1:7]).isdisjoint(asked[8:])
    whole = kgbuild.fetch(wiki, tmp_path / "whole.xml", category="Actors").path
    assert dump.read_bytes() == whole.read_bytes()
    assert sorted(tmp_path.iterdir()) == [dump, whole]


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\r\n\t<&]>"))
)
def test_any_text_comes_back_from_a_written_dump(text):
    site, file = Site(name="A & B"), io.BytesIO()
    dump_writer.write_dump(file, site, "", [[Page(site, "Q&A", 0, 7, "", text)]])
    file.seek(0)
    assert [(page.title, page.text) for page in read_xml(file, False)] == [("Q&A", text)]
