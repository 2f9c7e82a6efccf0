"""Against a real Fuseki that the user runs."""

import os

import httpx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from wikis import box, build, failure, page_xml, run, write_dump

import kgbuild
from kgbuild.graph.sparql import sparql
from kgbuild.query.named import example_queries
from kgbuild.store.fuseki import free_port, started

COUNT = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"
EVERYTHING = (
    "SELECT * { { GRAPH <urn:x-arq:DefaultGraph> { ?s ?p ?o } } UNION { GRAPH ?g { ?s ?p ?o } } }"
)
CONFIG = """
PREFIX : <http://jena.apache.org/fuseki#>
PREFIX tdb2: <http://jena.apache.org/2016/tdb#>
[] a :Service ; :name "ds" ;
    :endpoint [ :operation :query ], [ :operation :query ; :name "sparql" ],
        [ :operation :update ], [ :operation :gsp-rw ] ;
    :dataset [ a tdb2:DatasetTDB2 ; tdb2:location "ds" ; tdb2:unionDefaultGraph false ] .
[] a :Service ; :name "union" ;
    :endpoint [ :operation :query ], [ :operation :update ], [ :operation :gsp-rw ; :name "data" ] ;
    :dataset [ a tdb2:DatasetTDB2 ; tdb2:location "union" ; tdb2:unionDefaultGraph true ] .
"""
SIGNED_IN = {"env": os.environ | {"KGBUILD_PASSWORD": "s3cret"}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    base, port = tmp_path_factory.mktemp("fuseki"), free_port()
    (base / "shiro.ini").write_text("[urls]\n/** = anon\n")
    (base / "users").write_text("ann: s3cret\n")
    arguments = ["--localhost", f"--port={port}", "--passwd=users", "--auth=basic"]
    (base / "service.ttl").write_text(CONFIG)
    with started([*arguments, "--config=service.ttl"], base, port):
        yield f"http://localhost:{port}/ds"


@pytest.fixture
def url(server):
    update(server, "DROP ALL")
    return server


@pytest.fixture(params=["ds", "union"])
def any_url(server, request):
    """A dataset whose default graph is its own, and one where it is the union of the others."""
    address = server.removesuffix("ds") + request.param
    update(address, "DROP ALL")
    return address


@pytest.fixture(params=[None, "urn:graph:wiki"])
def target(any_url, request):
    return endpoint(any_url, graph=request.param)


def held(url):
    return set(endpoint(url).query(EVERYTHING).table.rows)


def triples(source, **options):
    return set(source.query("SELECT ?s ?p ?o { ?s ?p ?o }", **options).table.rows)


def swap(url, predicate, new):
    """Put another triple in place of Wend's, or the marker's, wherever it is stored."""
    for graph in ("<urn:x-arq:DefaultGraph>", "?g"):
        old = f"GRAPH {graph} {{ ?s ?p ?o }}"
        chosen = f"FILTER (STRENDS(STR(?p), '{predicate}') && REGEX(STR(?s), 'Wend|dataset'))"
        update(
            url,
            f"DELETE {{ {old} }} INSERT {{ GRAPH {graph} {{ {new} }} }} WHERE {{ {old} {chosen} }}",
        )


def river(km):
    return box("Infobox river", length=f"{km} km", mouth="[[Chicago]]")


def lengthen(folder, km, **options):
    changed = write_dump(folder / "new.xml", [page_xml("Wend", river(km), km)])
    kgbuild.update(folder / "graph", changed, **options)
    return kgbuild.open(folder / "graph")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return build(tmp_path_factory.mktemp("small"), {"Wend": river(1)})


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


@pytest.mark.parametrize(
    ("predicate", "mine"),
    [
        ("#label", "<urn:my:s> <urn:my:p> 1"),
        ("#label", "?s ?p 'Wend '"),
        ("/length", "?s ?p 1001"),
        ("#base", "?s <urn:my:p> ?o"),
    ],
)
def test_an_edit_that_keeps_the_count_is_never_replaced(small, any_url, target, predicate, mine):
    small.load(target)
    loaded = held(any_url)
    swap(any_url, predicate, mine)
    edited = held(any_url)
    assert edited != loaded and len(edited) == len(loaded)
    with pytest.raises(kgbuild.KgbuildError, match="did not load"):
        small.load(target)
    assert held(any_url) == edited


def test_an_update_keeps_an_edit_that_keeps_the_count(url, tmp_path):
    build(tmp_path, {"Wend": river(1)}).load(endpoint(url))
    swap(url, "#label", "<urn:my:s> <urn:my:p> 1")
    lengthen(tmp_path, 2, endpoint=endpoint(url))
    lengthen(tmp_path, 3)
    with pytest.raises(kgbuild.KgbuildError, match="did not load"):
        lengthen(tmp_path, 4, endpoint=endpoint(url))
    assert endpoint(url).query("ASK { <urn:my:s> ?p 1 . kg:Wend kgo:length 2000 }")


def test_a_named_graph_is_loaded_beside_the_users_own(small, any_url):
    update(any_url, "INSERT DATA { GRAPH <urn:my:graph> { <urn:my:s> <urn:my:p> 1 } }")
    for graph in (None, "urn:my:graph"):
        with pytest.raises(kgbuild.KgbuildError, match="did not load"):
            small.load(endpoint(any_url, graph=graph))
    named = endpoint(any_url, graph="urn:graph:wiki")
    assert small.load(named) == small.load(named) == len(held(any_url)) - 1


def test_a_default_graph_that_a_union_hides_is_never_replaced(small, any_url):
    update(any_url, "INSERT DATA { <urn:my:s> <urn:my:p> 1 }")
    with pytest.raises(kgbuild.KgbuildError, match="did not load"):
        small.load(endpoint(any_url))
    assert len(held(any_url)) == 1


def test_an_earlier_releases_load_is_refused_with_a_step_that_works(small, any_url, target):
    small.load(target)
    swap(any_url, "#checksum", "?s ?p '9f3c1e5a7b2d4c60'")
    with pytest.raises(kgbuild.KgbuildError, match="earlier release") as refusal:
        small.load(target)
    update(any_url, str(refusal.value).split("`")[1])
    assert small.load(target) == len(held(any_url))


def test_literals_that_the_store_respells_are_not_taken_for_edits(target, tmp_path):
    lengths = ["1" + "0" * 20, "0." + "0" * 22 + "123", "1.50", "-0.0"]
    pages = {f"R{n}": river(km) for n, km in enumerate(lengths)}
    pages["Ö \ufffd 😀"] = river(1) + "'''Ö''' is a \"river\" \\t \\u0041 \ufffd \x7f \u2028 😀."
    graph = build(tmp_path, pages)
    assert graph.load(target) == graph.load(target)
    assert target.query("ASK { ?s ?p ?o FILTER (STR(?o) = '1.0E23') }")


def test_a_loaded_fuseki_follows_updates_even_after_missing_one(
    any_url, target, tmp_path, monkeypatch
):
    build(tmp_path, {"Wend": river(1)}).load(target)
    with monkeypatch.context() as patch:
        patch.delattr(type(target.store), "replace")  # the changes alone must do
        assert triples(lengthen(tmp_path, 2, endpoint=target)) == triples(target)
    lengthen(tmp_path, 3)
    assert triples(lengthen(tmp_path, 4, endpoint=target)) == triples(target)
    assert len(held(any_url)) == len(triples(target))


def test_an_update_adds_no_inferred_triples_to_a_load_without_them(url, tmp_path):
    follower = endpoint(url)
    assert build(tmp_path, {"Wend": river(1)}).load(follower, inferred=False) == len(held(url))
    for km in (2, 3):
        graph = lengthen(tmp_path, km, endpoint=follower)
        assert triples(follower) & triples(graph) < triples(graph)
        [(subject, _, _)] = triples(follower) ^ triples(graph, expand=False)
        assert subject.value == "urn:kgbuild:dataset"
    graph.load(follower)
    assert triples(lengthen(tmp_path, 4, endpoint=follower)) == triples(follower)


@given(st.text() | st.lists(st.sampled_from([*"\\\"'\n\r{}#", "u0022", "\\u0022"])).map("".join))
@example('" } DROP ALL #')
def test_any_text_comes_back_from_either_store_unchanged(server, demo, text):
    query = sparql(t"SELECT ?x {{ {t'VALUES ?x {{ {[text]} }}'} }}")
    for source in (endpoint(server), demo):
        assert list(source.query(query)) == [{"x": text}]


def test_the_browser_stands_in_front_of_a_loaded_fuseki(demo, url):
    root, target = demo.folder.root, endpoint(url, graph="urn:graph:wiki")
    with pytest.raises(kgbuild.KgbuildError, match=r"holds no graph.*kgbuild load"):
        kgbuild.serve(root, port=0, endpoint=target)
    demo.load(target)
    update(url, "INSERT DATA { GRAPH <urn:private> { <urn:a> <urn:b> 1 } }")
    with (
        kgbuild.serve(root, port=0, endpoint=target) as front,
        httpx.Client(base_url=front.url, timeout=30) as client,
    ):
        assert "Marlowe Tibbs" in client.get("/ask?question=performers born in Chicago").text
        assert "Marlowe Tibbs" in client.get("/browse?class=Performer").text
        assert front.addresses["Fuseki UI"].startswith(
            f"{url[:-3]}/#/dataset/ds/query?query=PREFIX"
        )
        for query in (
            "ASK FROM <urn:private> { <urn:a> ?p ?o }",
            "ASK { GRAPH ?g { <urn:a> ?p ?o } }",
        ):
            assert client.get("/sparql", params={"query": query}).json()["boolean"] is False
        assert client.post("/sparql", data={"query": "DROP ALL"}).status_code == 403


def test_the_browser_refuses_a_fuseki_with_another_graph(demo, url, tmp_path):
    build(tmp_path, {"Wend": box("Infobox river", length="5 km")}).load(endpoint(url))
    arguments = ["--endpoint", url, "--user", "ann", "--port", 0]
    assert "holds another graph" in failure("serve", demo.folder.root, *arguments, **SIGNED_IN)
