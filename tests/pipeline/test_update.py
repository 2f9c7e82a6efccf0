import io
import random
import shutil

import pytest
from wikis import box, build, facts, failure, page_xml, run, titles, write_dump

import kgbuild

ALL = "SELECT * { ?s ?p ?o }"
RIVERS = ["Wend", "Ael", "Brindle", "Corve", "Dunn", "Eske", "Frome", "Glen"]


def river(title, km, revision=1, mouth="Sea"):
    text = box("Infobox river", length=f"{km} km", mouth=f"[[{mouth}]]") + "[[Category:Rivers]]"
    return page_xml(title, text, revision, f"202{revision}-01-01T00:00:00Z")


def later(title, text):
    return page_xml(title, text, 2, "2022-01-01T00:00:00Z")


@pytest.fixture
def graph(tmp_path):
    pages = [
        river("Wend", 5),
        river("Ael", 6, mouth="Wend"),
        river("Dunn", 7),
        river("Eske", 8),
        river("Frome", 9),
    ]
    return build(tmp_path, pages).folder.root


def test_new_changed_moved_and_deleted_pages_give_what_a_fresh_build_does(graph, tmp_path):
    changes = [
        river("Corve", 1, 2),
        river("Dunn", 70, 2),
        river("Great Wend", 5, 2),
        later("Wend", "#REDIRECT [[Great Wend]]"),
        later("Frome", ""),
    ]
    (tmp_path / "deleted.txt").write_text("eske\n")
    done = run(
        "update",
        graph,
        write_dump(tmp_path / "changes.xml", changes),
        "--deleted",
        tmp_path / "deleted.txt",
    )
    assert "2 pages added, 1 changed, 3 removed" in done.stderr
    (tmp_path / "fresh").mkdir()
    updated, fresh = (
        kgbuild.open(graph),
        build(tmp_path / "fresh", [river("Ael", 6, mouth="Wend"), *changes]),
    )
    assert facts(updated) == facts(fresh)
    assert titles(updated.ask("rivers longer than 6.5 km")) == ["Dunn"]


def random_page(rng, title, revision):
    other, town = rng.choice(RIVERS), rng.choice(["Dayton", "Paris", "Salem"])
    fields = {
        "length": f"{rng.randint(1, 3)} km",
        "mouth": f"[[{other}]]",
        "location": f"{rng.choice([town, f'[[{town}]]'])}, {rng.choice(['Ohio', '[[Texas]]'])}",
        "toll": rng.choice(["$5", "$7", "£4", "€3"]),
        "coordinates": f"{{{{coord|{rng.randint(1, 3)}|2}}}}",
    }
    text = box("Infobox river", **dict(rng.sample(sorted(fields.items()), 4)))
    text += f"{title} is a {rng.choice(['river', 'stream'])}."
    text = rng.choices([text, f"#REDIRECT [[{other}]]", ""], [6, 1, 1])[0]
    return page_xml(title, text, revision, f"20{revision:02}-01-01T00:00:00Z")


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_the_patched_store_is_what_the_tables_give(tmp_path, seed):
    rng = random.Random(seed)
    root = build(tmp_path, [random_page(rng, title, 1) for title in RIVERS]).folder.root
    for revision in range(2, 7):
        edits = [random_page(rng, title, revision) for title in rng.sample(RIVERS, 2)]
        kgbuild.update(root, write_dump(tmp_path / f"{revision}.xml", edits))
        copy = shutil.copytree(
            root, tmp_path / str(revision), ignore=shutil.ignore_patterns("stores")
        )
        patched, loaded = (set(kgbuild.open(each).query(ALL).table.rows) for each in (root, copy))
        assert patched == loaded


def test_an_older_revision_changes_nothing_and_a_whole_dump_removes_what_it_lacks(graph, tmp_path):
    dump = write_dump(tmp_path / "old.xml", [river("Wend", 99), river("Ael", 6)])
    assert kgbuild.update(graph, dump) == {"pages added": 0, "changed": 0, "removed": 0}
    assert kgbuild.update(graph, dump, whole=True)["removed"] == 3
    assert [fact["value"] for fact in facts(kgbuild.open(graph), attribute="length")] == [
        6000,
        5000,
    ]
    assert kgbuild.update(graph, deleted=["Ael"])["removed"] == 1


def test_another_wikis_pages_are_refused_and_the_graph_stays(graph, tmp_path):
    dump = write_dump(
        tmp_path / "other.xml", [river("Wend", 1, 2)], base="https://other.example/wiki/M"
    )
    assert "other.example" in failure("update", graph, dump)
    assert kgbuild.open(graph).summary.counts["articles"] == 5


def test_changed_prose_is_read_by_the_existing_models(demo, tmp_path):
    folder = shutil.copytree(demo.folder.root, tmp_path / "graph")
    text = "'''Ada Roe''' (born May 3, 1950) is an American jazz singer. Roe was born in [[Chicago]], [[Illinois]]."
    kgbuild.update(folder, write_dump(tmp_path / "new.xml", {"Ada Roe": text}))
    updated = kgbuild.open(folder)
    assert {"Ada Roe", "Corwin Adeyemi"} <= set(titles(updated.ask("performers born in Chicago")))
    assert [fact for fact in facts(updated) if fact["subject"] != "Ada Roe"] == facts(demo)
    output = io.BytesIO()
    updated.export(output, "nquads", open_triples=True)
    assert b"Ada_Roe> <https://kgbuild.example/vocabulary#open> ." in output.getvalue()
