import json
import os
import shutil

import pytest
from wikis import box, build, facts, failure, write_dump

import kgbuild
from kgbuild.graph.locking import writing

RIVER = {"Wend": box("Infobox river", length="5 km", mouth="[[Old sea]]")}


def test_a_folder_that_is_no_graph_is_left_alone(tmp_path):
    (tmp_path / "graph").mkdir()
    (tmp_path / "graph" / "thesis.txt").write_text("mine")
    with pytest.raises(kgbuild.KgbuildError, match="not a graph"):
        build(tmp_path, RIVER)
    assert [path.name for path in (tmp_path / "graph").iterdir()] == ["thesis.txt"]


def test_a_failed_build_leaves_the_graph_whole_and_a_good_one_keeps_the_users_files(tmp_path):
    before = facts(build(tmp_path, RIVER))
    (tmp_path / "graph" / "notes.txt").write_text("mine")
    (tmp_path / "bad.xml").write_text("<mediawiki><page>")
    failure("build", tmp_path / "bad.xml", "-o", tmp_path / "graph")
    assert facts(kgbuild.open(tmp_path / "graph")) == before
    build(tmp_path, RIVER)
    assert (tmp_path / "graph" / "notes.txt").exists()
    assert len(list((tmp_path / "graph").glob("data-*"))) == 1


def test_a_build_that_finds_nothing_says_why(tmp_path):
    dump = write_dump(tmp_path / "dump.xml", {"Talk:A": "Hello", "B": "#REDIRECT [[C]]"})
    message = failure("build", dump, "-o", tmp_path / "graph")
    assert "there is no article" in message and "1 pages outside the article namespace" in message


def test_two_builds_cannot_share_a_folder(tmp_path):
    dump = write_dump(tmp_path / "dump.xml", RIVER)
    with writing(tmp_path / "graph"):
        assert "Another kgbuild" in failure("build", dump, "-o", tmp_path / "graph")


def test_redirect_chains_are_followed_and_loops_end(tmp_path):
    redirects = {
        "Old sea": "#REDIRECT [[sea]]",
        "Sea": "#redirect [[Ocean#Top]]",
        "X": "#REDIRECT [[Y]]",
        "Y": "#REDIRECT [[X]]",
    }
    assert facts(build(tmp_path, RIVER | redirects), attribute="mouth")[0]["value"] == "Ocean"


def test_a_store_is_derived_again_from_the_tables(tmp_path):
    shutil.rmtree(build(tmp_path, RIVER).folder.data / "stores")
    assert len(kgbuild.open(tmp_path / "graph").ask("rivers longer than 1 km")) == 1


def test_a_newer_format_is_refused(tmp_path):
    manifest = build(tmp_path, RIVER).folder.root / "kgbuild.json"
    manifest.write_text(json.dumps({"format": 99}))
    assert "Upgrade kgbuild" in failure("show", tmp_path / "graph", "Wend")
    with pytest.raises(kgbuild.KgbuildError, match="newer kgbuild"):
        build(tmp_path, RIVER)


def test_a_path_that_looks_like_a_partition_is_only_a_path(tmp_path):
    (folder := tmp_path / "date=2026-01-01" / "page=x").mkdir(parents=True)
    graph = build(folder, RIVER)
    assert facts(graph, attribute="mouth")[0]["subject"] == graph.show("Wend").page == "Wend"
    assert kgbuild.update(graph.folder.root, deleted=["Wend"])["removed"] == 1


def test_thousands_of_places_in_one_field_are_a_list(tmp_path):
    places = ", ".join(f"[[Town {chr(0x4E00 + n)}]]" for n in range(5000))
    graph = build(tmp_path, {"Ann": box("Infobox person", birth_place=places)})
    assert len(facts(graph, attribute="birth_place")) == 5000


def test_a_read_only_graph_derives_its_stores_in_the_cache(tmp_path, monkeypatch):
    graph = build(tmp_path, RIVER)
    before = set(graph.folder.root.rglob("*"))
    monkeypatch.setenv("KGBUILD_CACHE", str(tmp_path / "cache"))
    # Permissions do not stop root, so the answer that others would get is given here.
    monkeypatch.setattr(os, "access", lambda path, mode: "cache" in str(path))
    assert len(graph.ask("rivers longer than 1 km", prose=False)) == 1
    assert set(graph.folder.root.rglob("*")) == before


def test_a_content_namespace_is_read_when_it_is_named(tmp_path):
    pages = RIVER | {"Lore:Old Wend": box("Infobox river", mouth="[[lore:the deep]]")}
    site = {"namespaces": {100: "Lore"}}
    graph = build(tmp_path, pages, site)
    assert "Lore has an infobox on 1 of its pages" in " ".join(graph.summary.notes) and not facts(
        graph, subject="Lore:Old Wend"
    )
    graph = build(tmp_path, pages, site, namespace="Lore")
    assert facts(graph, subject="Lore:Old Wend", attribute="mouth")[0]["value"] == "Lore:The deep"
    assert kgbuild.update(graph.folder.root, deleted=["lore:old Wend"])["removed"] == 1
