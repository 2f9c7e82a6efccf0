"""One meaning, domain and range for each property, and a graph that obeys them."""

import re
import subprocess
from collections import Counter

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from infoboxes import local, pages
from wikis import box, build, facts, page_xml, run, write_dump

import kgbuild
from kgbuild.graph.consistency import contradictions
from kgbuild.graph.contents import Contents
from kgbuild.graph.tables import opened
from kgbuild.graph.triples import make_triples
from kgbuild.java import java
from kgbuild.kog.domains import NO_KIND, subject_kinds
from kgbuild.kog.meanings import Meanings, family, split_name
from kgbuild.kog.model import Ontology
from kgbuild.kog.reasoner import inconsistencies
from kgbuild.store.fuseki import fuseki_jar

FARMER = "is an American farmer."
WIKI = (
    pages("Infobox river", 8, "is a river in Ohio.", "Wend", length="1{n} km")
    | pages("Infobox song", 8, "is a song.", "Tune", length="3:1{n}")
    | pages("Infobox person", 24, FARMER, "Bo", birth_date="2 May 19{n:02}", spouse="[[Bo 1{n}]]",
            birth_place="[[Dayton, Ohio]]", children="2")
    | pages("Infobox company", 10, "is a company.", "Firm", revenue="€{n}1 million",
            location="[[Dayton, Ohio]]", num_locations="{n}2", fate="Merged")
    | pages("Infobox company", 5, "is a company.", "Gone", fate="3 May 196{n}")
    | {
        "Cy": box("Infobox person", birth_date="Kaunas", spouse="Di Lund") + f"'''Cy''' {FARMER}",
        "Ed": box("Infobox person", birth_date="early 9th century", spouse="[[Tune 1]]",
                  children="[[Bo 2]]") + f"'''Ed''' {FARMER}",
        "Flo": box("Infobox person", spouse="[[Ohio]]", xq="7") + f"'''Flo''' {FARMER}",
        "Odd": box("Infobox river", length="4 May 1950") + "'''Odd''' is a river.",
        "Bare": box("Infobox river", length="17") + "'''Bare''' is a river.",
    }
)  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("properties"), WIKI, base_ontology=False)


def described(graph, name):
    return next(known for known in graph.ontology()["properties"] if known["name"] == name)


def broken_shapes(graph, folder, added=""):
    """The shapes that Jena finds broken in the export, with the `added` Turtle."""
    shapes, data = folder / "shapes.ttl", folder / "data.ttl"
    shapes.write_text(run("ontology", graph.folder.root, "--format", "shacl").stdout, "utf-8")
    graph.export(data)
    with data.open("a", encoding="utf-8") as file:
        prefixes = graph.folder.vocabulary.prefixes
        file.write(f"@prefix kg: <{prefixes['kg']}> . @prefix kgo: <{prefixes['kgo']}> . {added}")
    validate = [java(), "-cp", fuseki_jar(), "shacl.shacl", "validate"]
    output = subprocess.check_output([*validate, "--shapes", shapes, "--data", data])
    report = rdflib.Graph().parse(data=output, format="turtle")
    assert (None, rdflib.SH.conforms, None) in report
    return list(report.objects(None, rdflib.SH.focusNode))


def breaches(graph, *added):
    vocabulary = graph.folder.vocabulary
    with opened(graph.folder) as db:
        make_triples(db, graph.folder, Contents())
        for triple in added:
            s, p, o = (n if n[0] == '"' else f"<{vocabulary.expand(n)}>" for n in triple.split())
            db.run(t"INSERT INTO triples VALUES ({s}, {p}, {o})")
        return contradictions(db, graph.folder.ontology, vocabulary)


def test_a_name_with_two_meanings_gives_two_properties(graph):
    assert graph.query("ASK { kg:Wend_1 kgo:length 11000 . kg:Tune_1 kgo:duration 191 }")
    assert not graph.query("ASK { kg:Tune_1 kgo:length ?any }")
    assert local(described(graph, "length")["splits"]) == ["duration"]


def test_a_count_is_apart_from_what_it_counts(graph):
    assert graph.query("ASK { kg:Firm_1 kgo:numberOfLocations 12 ; kgo:location ?place }")
    assert graph.query("ASK { kg:Bo_1 kgo:numberOfChildren 2 . kg:Ed kgo:children kg:Bo_2 }")


def test_money_keeps_its_currency(graph):
    assert graph.query("ASK { kg:Firm_1 kgo:revenue_in_EUR 11000000 }")


def test_a_property_has_a_domain_a_range_and_its_term_in_schema_org(graph):
    spouse = described(graph, "spouse")
    assert local(spouse["domain"]) == local(spouse["range"]) == ["Person"]
    assert graph.query("ASK { kgo:spouse rdfs:range kgo:Person ; skos:closeMatch schema:spouse }")


def test_a_spouse_with_no_article_is_found_by_label(graph):
    assert graph.query('ASK { kg:Cy kgo:spouse/rdfs:label "Di Lund" }')
    assert facts(graph, subject="Cy", attribute="spouse")[0]["kind"] == "text"


def test_what_breaks_its_property_stays_in_the_tables_with_its_reason(graph):
    assert {(f["subject"], f["attribute"]): f["flag"] for f in facts(graph) if f["flag"]} == {
        ("Cy", "birth_date"): "expected a date",
        ("Ed", "spouse"): "expected a person",
        ("Flo", "spouse"): "expected a person",
        ("Flo", "xq"): "expected a readable name for its key",
        ("Odd", "length"): "expected an amount in m",
        ("Bare", "length"): "expected an amount in m",
    }
    assert not graph.query("ASK { { kg:Cy kgo:birthDate ?v } UNION { kg:Ed kgo:spouse ?v } }")


def test_a_true_value_of_another_type_moves_to_a_property_that_says_so(graph):
    assert graph.query('ASK { kg:Ed kgp:birthDateDescription "early 9th century" }')
    assert graph.query('ASK { kg:Gone_1 kgp:fateDate "1961-05-03"^^xsd:date }')


def test_an_update_checks_as_a_build_does(tmp_path):
    build(tmp_path, WIKI, base_ontology=False)
    changed = {
        "Gone 9": box("Infobox company", fate="4 May 1970") + "'''Gone 9''' is a company.",
        "Tune 1": box("Infobox person", children="1") + f"'''Tune 1''' {FARMER}",
    }
    newer = [page_xml(title, text, 2, "2021-01-01T00:00:00Z") for title, text in changed.items()]
    kgbuild.update(tmp_path / "graph", write_dump(tmp_path / "new.xml", newer))
    updated = kgbuild.open(tmp_path / "graph")
    assert updated.query("ASK { kg:Gone_9 kgp:fateDate ?date }")
    assert updated.query("ASK { kg:Ed kgo:spouse kg:Tune_1 }")
    assert not breaches(updated)


def test_the_export_passes_its_shapes_under_jena(graph, demo, tmp_path):
    assert broken_shapes(graph, tmp_path) == broken_shapes(demo, tmp_path) == []


def test_the_shapes_do_object_to_wrong_triples(graph, tmp_path):
    wrong = """kg:Cy kgo:birthDate "Kaunas" . kg:Ed kgo:spouse kg:Tune_1 .
        kg:Flo kgo:spouse "Al" . kg:Tune_2 kgo:spouse kg:Ed ."""
    assert sorted(set(local(broken_shapes(graph, tmp_path, wrong)))) == [
        "Cy",
        "Ed",
        "Flo",
        "Tune_2",
    ]


def test_hermit_finds_the_whole_export_consistent(graph, tmp_path):
    graph.export(tmp_path / "all.nt")
    # HermiT cannot read dates, which are not among OWL 2's datatypes.
    lines = (tmp_path / "all.nt").read_bytes().splitlines(keepends=True)
    triples = b"".join(line for line in lines if not re.search(rb"#(date|gYear)>", line))
    vocabulary = graph.folder.vocabulary
    assert inconsistencies(triples, vocabulary.ontology) == []
    wrong = " ".join(f"<{vocabulary.expand(n)}>" for n in ("kg:Ed", "kgo:spouse", "kg:Tune_1"))
    assert inconsistencies(triples + f"{wrong} .\n".encode(), vocabulary.ontology)


def test_reason_checks_the_facts_too(graph):
    done = run("ontology", graph.folder.root, "--reason")
    assert (done.returncode, done.stdout) == (0, "The ontology is consistent.\n")
    assert breaches(graph, 'kg:Cy kgo:birthDate "Kaunas"', "kg:Ed kgo:spouse kg:Tune_1") == [
        'kgo:birthDate has 1 values outside its range, such as "Kaunas".',
        "1 entities would be both CreativeWork and Person, such as kg:Tune_1.",
    ]


KEYS = ["spouse", "birth_date", "birth_place", "length", "owner", "members", "revenue", "website",
        "city", "children", "runtime"]  # fmt: skip
VALUES = ["[[Page 1]]", "[[Page 2]]", "[[France]]", "[[Nowhere]]", "Di Lund", "4 May 1950", "12",
          "5 km", "3:10", "$4 million", "the 1940s", "https://a.example/", "1.5e30"]  # fmt: skip
SUBJECTS = [
    ("person", FARMER),
    ("river", "is a river."),
    ("song", "is a song."),
    ("zorb", "rolls."),
]
PAGES = st.tuples(
    st.sampled_from(SUBJECTS),
    st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES), min_size=3),
)


@settings(max_examples=8)
@given(st.lists(PAGES, min_size=12, max_size=25))
def test_no_wiki_gives_a_triple_against_its_property(tmp_path_factory, drawn):
    wiki = {
        f"Page {n}": box(f"Infobox {noun}", **fields) + f"'''Page {n}''' {sentence}"
        for n, ((noun, sentence), fields) in enumerate(drawn)
    }
    assert breaches(build(tmp_path_factory.mktemp("drawn"), wiki)) == []


TYPES = st.dictionaries(
    st.sampled_from(["text", "entity", "date", "number", "quantity m", "quantity s", "money"]),
    st.integers(1, 30),
    min_size=1,
).map(Counter)


@given(
    st.sampled_from(["length", "fate", "members", "last"]),
    st.lists(TYPES, min_size=1),
    st.randoms(),
)
def test_a_meaning_does_not_depend_on_the_order_of_classes(name, uses, random):
    first = Meanings([(name, types) for types in uses], Ontology())
    second = Meanings([(name, types) for types in random.sample(uses, len(uses))], Ontology())
    assert all(first.name_for(name, name, t) == second.name_for(name, name, t) for t in uses)


@pytest.mark.parametrize("name", ["length", "fate", "members", "last", "ship length"])
def test_types_that_one_property_cannot_hold_never_share_a_name(name):
    types = ["entity", "date", "number", "quantity kg", "quantity s", "money", "url"]
    assert len({split_name(name, held) for held in types} - {name}) == len({*map(family, types)})
    assert split_name(name, "entity") != "last name"


@pytest.mark.parametrize(
    ("subjects", "domain"),
    [
        ({"a": {"Person": 99, "Event": 1}}, ["Person"]),
        ({"a": {"Person": 99, "Organization": 3}}, ["Organization", "Person"]),
        ({"a": {"Person": 99}, "b": {"Place": 1}}, ["Person", "Place"]),
        ({"a": {"Person": 99, "FictionalEntity": 1}}, ["FictionalEntity", "Person"]),
        ({"a": {"Person": 9, NO_KIND: 9}}, []),
        ({"a": dict.fromkeys(["Person", "Place", "Event", "Taxon", "Product"], 9)}, []),
    ],
)
def test_a_domain_has_the_kinds_that_templates_really_have(subjects, domain):
    assert subject_kinds({name: Counter(kinds) for name, kinds in subjects.items()}) == domain


def test_real_articles_obey_their_ontology(sample, tmp_path):
    assert sample.inconsistencies() == []
    assert broken_shapes(sample, tmp_path) == []
