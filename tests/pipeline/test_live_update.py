"""`update --wiki` against a real MediaWiki."""

import sqlite3
from contextlib import closing

import httpx
import pytest
from servers import mediawiki
from wikis import box, facts, failure, page_xml, run, write_dump

import kgbuild

SETTINGS = """foreach (['move', 'suppressredirect', 'delete', 'undelete'] as $right)
    $wgGroupPermissions['*'][$right] = true;
$wgRateLimits = []; $wgArticleCountMethod = 'any';"""


def river(km, mouth="Sea"):
    return box("Infobox river", length=f"{km} km", mouth=f"[[{mouth}]]") + "[[Category:Rivers]]"


PAGES = {name: river(5) for name in ("Wend", "Dunn", "Eske", "Frome", "Gade", "Hull")} | {
    "Ael": river(6, "Wend"),
    "Old Dunn": "#REDIRECT [[Dunn]]",
}


class Wiki:
    def __init__(self, address, folder):
        self.address, self.folder = address, folder

    def do(self, action, **parameters):
        form = {"action": action, "format": "json", "token": "+\\"} | parameters
        assert "error" not in httpx.post(f"{self.address}/api.php", data=form, timeout=60).json()

    def sql(self, statement):
        with closing(sqlite3.connect(self.folder / "my_wiki.sqlite")) as database, database:
            database.execute(statement)

    def build(self, root, **selection):
        dump = kgbuild.fetch(self.address, root.with_suffix(".xml"), **selection)
        return kgbuild.build(dump, root, extract="infobox").folder.root


@pytest.fixture
def wiki(tmp_path):
    (folder := tmp_path / "wiki").mkdir()
    with mediawiki(folder, write_dump(folder / "pages.xml", PAGES), SETTINGS) as address:
        yield Wiki(address, folder)


def lengths(root):
    return {f["subject"]: f["value"] for f in facts(kgbuild.open(root), attribute="length")}


def test_edits_moves_and_deletions_arrive_though_recent_changes_are_purged(wiki, tmp_path):
    root = wiki.build(tmp_path / "graph", titles=list(PAGES))
    wiki.do("edit", title="Dunn", text=river(70))
    wiki.do("edit", title="Corve", text=river(1))
    wiki.do("edit", title="Talk:Corve", text=river(2))
    wiki.do("move", **{"from": "Wend", "to": "Great Wend"})
    wiki.do("move", **{"from": "Frome", "to": "Talk:Frome", "noredirect": 1})
    wiki.do("delete", title="Eske")
    wiki.do("delete", title="Old Dunn")
    wiki.sql("DELETE FROM recentchanges")
    # A later page from elsewhere must not hide the changes before it.
    site = {"base": f"{wiki.address}/index.php/Main_Page"}
    later = [page_xml("Later", "", 99, "2099-01-01T00:00:00Z")]
    kgbuild.update(root, write_dump(tmp_path / "later.xml", later, **site))
    said = run("update", root, "--wiki", wiki.address).stderr
    assert "1 changed, 4 removed" in said and "not deleted" not in said
    now = ["Ael", "Corve", "Dunn", "Gade", "Great Wend", "Hull", "Wend", "Main Page"]
    fresh = wiki.build(tmp_path / "fresh", titles=now)
    assert facts(kgbuild.open(root)) == facts(kgbuild.open(fresh))
    assert not any(kgbuild.update(root, wiki=wiki.address).values())

    # Only the old revision comes back, so the wiki's page is older than the graph's.
    wiki.do("delete", title="Dunn")
    wiki.do("undelete", title="Dunn", timestamps="2020-01-01T00:00:00Z")
    wiki.do("undelete", title="Eske")
    assert kgbuild.update(root, wiki=wiki.address) == {"pages added": 1, "changed": 1, "removed": 0}
    assert lengths(root)["Dunn"] == lengths(root)["Eske"] == 5000


def test_a_graph_of_a_few_pages_keeps_to_them_and_to_its_own_wiki(wiki, tmp_path):
    root = wiki.build(tmp_path / "graph", titles=["Wend", "Gade"])
    wiki.sql("UPDATE site_stats SET ss_good_articles = 900")
    wiki.do("edit", title="Gade", text=river(7))
    wiki.do("edit", title="Hull", text=river(8))
    wiki.do("move", **{"from": "Wend", "to": "Great Wend", "noredirect": 1})
    assert "--no-new-pages" in failure("update", root, "--wiki", wiki.address)
    assert run("update", root, "--wiki", wiki.address, "--no-new-pages").returncode == 0
    assert lengths(root) == {"Gade": 7000, "Great Wend": 5000}

    other = kgbuild.build(tmp_path / "wiki/pages.xml", tmp_path / "other", extract="infobox")
    with pytest.raises(kgbuild.KgbuildError, match=r"is of wiki\.example"):
        kgbuild.update(other.folder.root, wiki=wiki.address)
    with pytest.raises(kgbuild.KgbuildError, match="finds the changes itself"):
        kgbuild.update(root, wiki=wiki.address, deleted=["Gade"])
