"""Against a real Fuseki that the user runs."""

import os

import httpx
import pytest
from wikis import box, build, failure, page_xml, run, write_dump

import kgbuild
from kgbuild.query.named import example_queries
from kgbuild.store.fuseki import free_port, started

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
SIGNED_IN = {"env": os.environ | {"KGBUILD_PASSWORD": "s3cret"}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    base, port = tmp_path_factory.mktemp("fuseki"), free_port()
    (base / "shiro.ini").write_text("[urls]\n/** = anon\n")
    (base / "users").write_text("ann: s3cret\n")
    arguments = ["--localhost", f"--port={port}", "--passwd=users", "--auth=basic"]
    with started([*arguments, "--memTDB", "--update", "/ds"], base, port):
        yield f"http://localhost:{port}/ds"


@pytest.fixture
def url(server):
    update(server, "DROP ALL")
    return server


def update(url, text):
    httpx.post(url, data={"update": text}, auth=("ann", "s3cret")).raise_for_status()


def endpoint(url, **options):
    return kgbuild.Endpoint(url, user="ann", password="s3cret", **options)


def test_a_loaded_graph_gives_the_same_rows(demo, url):
    assert (
        run("load", demo.folder.root, "--endpoint", url, "--user", "ann", **SIGNED_IN).returncode
        == 0
    )
    for query in [*example_queries(), COUNT, "SELECT ?p { ?p a kgo:PerformingArtist } ORDER BY ?p"]:
        assert endpoint(url).query(query).table == demo.query(query).table
    done = run(
        "query", "--endpoint", url.replace("//", "//ann:s3cret@") + "/sparql", "longest-rivers"
    )
    assert "Brindle River" in done.stdout
    assert len(endpoint(url).query("DESCRIBE kg:Little_Ael")) > 3


def test_a_second_load_replaces_the_first(demo, url, tmp_path):
    demo.load(endpoint(url))
    count = build(tmp_path, {"Wend": box("Infobox river", length="5 km")}, base="urn:b:").load(
        endpoint(url)
    )
    assert list(endpoint(url).query(COUNT)) == [{"n": count}]
    assert endpoint(url).query("longest-rivers").shown() == [["Wend", "5000"]]


@pytest.mark.parametrize("loaded_before", [False, True])
def test_other_data_is_never_replaced(demo, url, loaded_before):
    if loaded_before:
        demo.load(endpoint(url))
    update(url, "INSERT DATA { <urn:a> <urn:b> <urn:c> }")
    with pytest.raises(kgbuild.KgbuildError, match="did not load"):
        demo.load(endpoint(url))
    named = endpoint(url, graph="urn:graph:wiki")
    assert demo.load(named) == demo.load(named)
    assert named.query("longest-rivers") and endpoint(url).query("ASK { <urn:a> ?p ?o }")


def test_failures_are_explained_without_the_password(demo, url):
    assert "KGBUILD_PASSWORD" in failure("load", demo.folder.root, "--endpoint", url)
    assert "line 1" in failure(
        "query", "--endpoint", url, "--user", "ann", "SELECT { }", **SIGNED_IN
    )
    message = failure("query", "--endpoint", f"http://ann:s3cret@localhost:{free_port()}/ds", COUNT)
    assert "Cannot reach" in message and "s3cret" not in message


@pytest.mark.parametrize("graph_iri", [None, "urn:graph:wiki"])
def test_a_loaded_fuseki_follows_updates_even_after_missing_one(url, tmp_path, graph_iri):
    def change(km, **options):
        page = page_xml("Wend", box("Infobox river", length=f"{km} km"), km)
        kgbuild.update(tmp_path / "graph", write_dump(tmp_path / "new.xml", [page]), **options)

    follower = endpoint(url, graph=graph_iri)
    build(tmp_path, {"Wend": box("Infobox river", length="1 km")}).load(follower)
    for km, options in ((2, {"endpoint": follower}), (3, {}), (4, {"endpoint": follower})):
        change(km, **options)
        if options:
            everything = "SELECT ?s ?p ?o { ?s ?p ?o }"
            local = kgbuild.open(tmp_path / "graph").query(everything)
            assert set(follower.query(everything).table.rows) == set(local.table.rows)
