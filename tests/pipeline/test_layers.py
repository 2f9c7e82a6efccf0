"""Small updates: patches of their own pages, and the layer that they are stored in."""

import shutil

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from servers import running
from wikis import box, build, command, facts, page_xml, write_dump

import kgbuild
from kgbuild.api.demo import DEMO_DUMP
from kgbuild.graph import tables
from kgbuild.graph.schema import STORED
from kgbuild.sources.dump import Dump
from kgbuild.stages import patching
from kgbuild.store.oxigraph import OxigraphStore

FIELDS = {
    "length": "9 km", "mouth": "[[Old Sea]]", "location": "Salem, Ohio", "toll": "$1", "opened": "1901",
    "keeper": "[[Ann]]", "keeper_years": "1970–1990", "keeper2": "Bo Lund", "keeper_years2": "1991–1999",
}  # fmt: skip
EDITS = st.fixed_dictionaries(
    {},
    optional={
        "length": st.sampled_from(["70 km", "3 mi", "1" * 20 + " km", "long"]),
        "mouth": st.sampled_from(["[[Sea]]", "Sea", "[[River 1]]"]),
        "toll": st.sampled_from(["$2", "£2"]),
        "opened": st.sampled_from(["May 1902", "3 kg", ""]),
        "keeper_years": st.just("1971–1980"),
    },
)


def river(number, revision=1, after="[[Category:Rivers]]", **fields):
    return page_xml(f"River {number}", box("Infobox river", **FIELDS | fields) + after, revision)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    # River 0 has values that the checks flag, and that linking resolves.
    pages = [river(0, opened="2 kg", keeper="Ann"), *map(river, range(1, 12))]
    pages += [
        page_xml("Old Sea", "#REDIRECT [[Sea]]"),
        page_xml("Ann", box("Infobox person", age="9")),
    ]
    return build(tmp_path_factory.mktemp("rivers"), pages).folder.root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "graph")


def apply(root, *pages):
    kgbuild.update(root, write_dump(root.with_suffix(".xml"), pages), jobs=1)
    return kgbuild.open(root).folder


@pytest.fixture
def patches(monkeypatch):
    """Gets an entry for each update that is a patch."""
    made, flag = [], patching._flag_as_twins
    monkeypatch.setattr(patching, "_flag_as_twins", lambda *given: made.append(flag(*given)))
    return made


def assert_quick_is_whole(built, folder, page):
    quick, whole = (shutil.copytree(built, folder / name) for name in ("quick", "whole"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "MOST_LAYERED_PAGES", 0)
        expected = contents(apply(whole, page))
    assert contents(apply(quick, page)) == expected


def contents(folder):
    with tables.opened(folder) as db:
        rows = [sorted(map(str, db.rows(t"FROM {table}"))) for table in STORED]
    triples = set(OxigraphStore(folder).query("SELECT * { ?s ?p ?o }").rows)
    return rows, triples, folder.ontology, folder.manifest.summary


@settings(max_examples=4, phases=[Phase.explicit, Phase.generate], derandomize=True)
@given(
    EDITS,
    st.sampled_from(["[[Category:Rivers]]", "It is long. [[Category:Rivers]][[Category:Zzyx]]"]),
)
@example({"length": "70 km", "opened": "3 kg", "keeper_years": "1971–1980"}, "[[Category:Rivers]]")
def test_an_edit_gives_what_weighing_and_writing_the_whole_graph_does(
    built, tmp_path_factory, edit, after
):
    page = river(0, 2, after, **{"opened": "2 kg", "keeper": "Ann"} | edit)
    assert_quick_is_whole(built, tmp_path_factory.mktemp("copies"), page)


def test_an_edit_of_prose_is_patched_with_its_open_triples(demo, tmp_path, patches):
    old = next(page for page in Dump(str(DEMO_DUMP)) if page.title == "Corwin Adeyemi")
    first, second = (
        page_xml(
            old.title, f"{old.text}\n\nAdeyemi painted {what}.", revision, "2099-01-01T00:00:00Z"
        )
        for revision, what in enumerate(["a barn", "a mill"], 1)
    )
    # Kylin's classes may differ between a build and an update, so the page is read once before.
    apply(root := shutil.copytree(demo.folder.root, tmp_path / "graph"), first)
    patches.clear()
    assert_quick_is_whole(root, tmp_path, second)
    assert len(patches) == 1


def test_only_an_edit_of_names_weighs_the_whole_graph(root, patches):
    apply(root, river(0, 2, length="70 km", opened="3 kg", keeper="Ann"))
    apply(root, river(1, 2, mouth="[[Ann]]"))
    assert len(patches) == 1
    [opened] = facts(kgbuild.open(root), subject="River 0", attribute="opened")
    assert opened["value"] == 3 and opened["flag"]


def test_layers_share_the_tables_until_they_are_folded(root, tmp_path, monkeypatch):
    def facts_file():
        return (kgbuild.open(root).folder.data / "facts.parquet").stat().st_ino

    monkeypatch.setattr(tables, "MOST_LAYERED_PAGES", 2)
    first, lengths = facts_file(), {f"River {n}": 9000 for n in range(12)}
    for revision, number in enumerate([1, 2, 1, 3], 2):
        assert facts_file() == first
        apply(root, river(number, revision, length=f"{revision} km"))
        lengths[f"River {number}"] = revision * 1000
        found = facts(kgbuild.open(root), attribute="length")
        assert sorted((fact["subject"], fact["value"]) for fact in found) == sorted(lengths.items())
    assert facts_file() != first
    reloaded = shutil.copytree(root, tmp_path / "copy", ignore=shutil.ignore_patterns("stores"))
    assert contents(kgbuild.open(reloaded).folder) == contents(kgbuild.open(root).folder)


@pytest.mark.parametrize("file", ["data-*", "kgbuild.json"])
def test_a_killed_update_leaves_the_graph_whole(root, pause, file):
    before = contents(kgbuild.open(root).folder)
    dump = write_dump(root.with_suffix(".xml"), [river(1, 2, length="70 km")])
    with running(command("update", root, dump), env=pause.at(file)):
        pause.process()
    assert contents(kgbuild.open(root).folder) == before
    assert kgbuild.update(root, dump)["changed"] == 1
    assert facts(kgbuild.open(root), subject="River 1", attribute="length")[0]["value"] == 70_000
