import gzip
import io
import subprocess
from compression import zstd

import duckdb
import pyoxigraph
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from wikis import box, build, facts, failure, run

import kgbuild
from kgbuild.graph import triple_files
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.iris import iri
from kgbuild.graph.tables import opened
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.java import java
from kgbuild.query.named import example_queries
from kgbuild.store.fuseki import fuseki_jar

ODD_TITLES = ['"Go" 100%', "A`b^c\\d", "AC/DC?", "Ends in a dot.", "Ünï 北京 😀", "(x), y's; z&w=1"]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    text = 'say "hi" \\ > . <x> ; # \' }'
    pages = {
        t: box(
            "Infobox thing",
            **{"area°total": text, "友": f"[[{t}]]", "2nd": "44 BC", "mass": "2e30 kg"},
        )
        for t in ODD_TITLES
    }
    return build(tmp_path_factory.mktemp("odd [*]'"), pages, base="urn:test:")


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="_\0"), min_size=1))
def test_any_title_gives_one_valid_iri_that_leads_back_to_it(title):
    iri = Vocabulary().entity(title)
    assert pyoxigraph.NamedNode(iri).value == iri
    assert Vocabulary().title(iri) == title


@pytest.mark.parametrize("name", ["demo", "odd"])
def test_rdflib_and_jena_read_the_same_triples(request, name, tmp_path):
    graph = request.getfixturevalue(name)
    graph.export(tmp_path / "graph.ttl")
    riot = [
        java(),
        "-cp",
        fuseki_jar(),
        "riotcmd.riot",
        "--check",
        "--output=nt",
        tmp_path / "graph.ttl",
    ]
    jena = subprocess.run(riot, capture_output=True, check=True)
    assert not jena.stderr
    [stored] = graph.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")
    assert (
        len(rdflib.Graph().parse(tmp_path / "graph.ttl"))
        == len(jena.stdout.splitlines())
        == stored["n"]
    )


def test_an_export_answers_the_same_queries_elsewhere(demo, tmp_path):
    demo.export(tmp_path / "graph.nt.gz")
    elsewhere = rdflib.Graph().parse(
        data=gzip.decompress((tmp_path / "graph.nt.gz").read_bytes()), format="nt"
    )
    for expand in (True, False):
        answers = demo.ask("actors born in Chicago", expand=expand)
        assert [str(row[0]) for row in elsewhere.query(answers.sparql)] == [a.iri for a in answers]
    rows = elsewhere.query(example_queries()["performers-born-in-chicago"])
    assert len(rows) == len(demo.query("performers-born-in-chicago")) >= 4


def test_options_leave_out_and_add(demo):
    def exported(**options):
        output = io.BytesIO()
        demo.export(output, "nquads", **options)
        return output.getvalue().decode()

    performer = "#type> <https://kgbuild.example/ontology/Performer>"
    assert performer in exported() and performer not in exported(inferred=False)
    assert "owl#Class" in exported() and "owl#Class" not in exported(ontology=False)
    store = pyoxigraph.Store()
    store.load(exported(provenance=True), pyoxigraph.RdfFormat.N_QUADS)
    query = """SELECT ?evidence { ?s rdf:subject kg:Marlowe_Tibbs ; rdf:predicate kgo:birthPlace ;
               kgb:evidence ?evidence ; kgb:revision 103 ; prov:wasDerivedFrom ?page }"""
    [(evidence,)] = store.query(query, prefixes=demo.folder.vocabulary.prefixes)
    assert "[[Chicago, Illinois]]" in evidence.value


def test_every_fact_has_its_source(demo):
    lines = facts(demo)
    assert len(lines) == demo.summary.counts["facts"] == len(demo.facts())
    assert all(
        f["revision"] and f["evidence"] and f["extractor"] and 0 < f["confidence"] <= 1
        for f in lines
    )
    [fact] = facts(demo, subject="Juniper Okafor-Lund", attribute="birth_place")
    assert (fact["template"], fact["kind"], fact["value"], fact["evidence"]) == (
        "Infobox musical artist",
        "entity",
        "Chicago",
        "Chicago, IL",
    )


def test_parquet(demo, tmp_path):
    assert (
        run(
            "export", demo.folder.root, "--format", "parquet", "-o", tmp_path / "f.parquet"
        ).returncode
        == 0
    )
    query = f"SELECT number, unit FROM '{tmp_path / 'f.parquet'}' WHERE attribute = 'area_km2'"
    assert duckdb.sql(query).fetchall() == [(12_500_000, "m2")]


def test_a_base_can_be_set_and_named_queries_follow_it(odd):
    assert odd.show("AC/DC?").iri == "urn:test:resource/AC/DC%3F"
    assert "<urn:test:ontology/>" in example_queries(odd.folder.vocabulary)["longest-rivers"]
    with pytest.raises(kgbuild.KgbuildError, match="base IRI"):
        kgbuild.build(odd.folder.root.parent / "dump.xml", "unused", base="no scheme")


def test_only_english_wikipedia_links_to_dbpedia(tmp_path, demo):
    graph = build(
        tmp_path,
        {"Wend": box("Infobox river", name="W")},
        site={"base": "https://en.wikipedia.org/wiki/M"},
    )
    assert graph.query(
        "ASK { kg:Wend owl:sameAs dbr:Wend ; foaf:isPrimaryTopicOf <https://en.wikipedia.org/wiki/Wend> }"
    )
    assert not demo.query("ASK { ?x owl:sameAs ?y }")


def test_coordinates_are_geosparql(demo):
    [row] = demo.query("SELECT ?point { kg:Chicago geo:hasGeometry/geo:asWKT ?point }")
    assert row["point"] == "POINT(-87.6333333 41.8833333)"


@pytest.fixture(scope="module")
def database():
    with Database() as db:
        yield db


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_any_text_in_sql_stays_text(database, text):
    assert database.rows(t"SELECT {text}, {[text]}, {{'a': {text}}}.a") == [(text, [text], text)]


def test_a_file_keeps_its_permissions_and_its_symlink(demo, tmp_path):
    (private := tmp_path / "private.nt").touch(0o600)
    (link := tmp_path / "latest.nt").symlink_to(private)
    demo.export(link)
    assert link.is_symlink() and private.stat().st_size and private.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "opener"), [("G.NT.GZ", gzip.open), ("g.ttl.nt.zst", zstd.open)])
def test_endings_count_in_any_case(demo, tmp_path, name, opener):
    demo.export(tmp_path / name)
    with opener(tmp_path / name) as file:
        assert list(pyoxigraph.parse(file, pyoxigraph.RdfFormat.N_TRIPLES))


@pytest.mark.parametrize("name", ["g.csv", "g.nt.zip"])
def test_an_ending_that_would_mislead_is_refused(demo, tmp_path, name):
    assert "--format" in failure("export", demo.folder.root, "-o", tmp_path / name)
    assert not list(tmp_path.iterdir())


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_sql_and_python_give_a_title_one_iri(demo, title):
    with Database() as db:
        made = db.one(
            t"SELECT {iri(demo.folder, 'entity', t'title')} FROM (SELECT {title} AS title)"
        )
    assert made == demo.folder.vocabulary.entity(title)


def test_the_triples_are_the_same_in_any_number_of_files(demo, monkeypatch):
    def lines():
        with opened(demo.folder) as db:
            files = list(triple_files.triple_files(db, demo.folder, Contents()))
            return len(files), sorted(
                line for path in files for line in path.read_bytes().splitlines()
            )

    few, whole = lines()
    monkeypatch.setattr(triple_files, "FACTS_PER_FILE", 50)
    many, parted = lines()
    assert many > few and parted == whole
