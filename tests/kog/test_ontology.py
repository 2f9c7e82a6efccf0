import json
import re
from collections import Counter

import owlready2
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from wikis import box, build, facts, failure, run, titles

import kgbuild
from kgbuild.evaluation.ontology import score_subsumption
from kgbuild.kog.model import Class
from kgbuild.kog.reasoner import inconsistencies
from kgbuild.kog.taxonomy import ancestors, keep_closest_parents, link
from kgbuild.values.language import ENGLISH


def pages(template, count, sentence, stem="Thing", **fields):
    return {
        f"{stem} {n}": box(template, **{k: v.format(n=n) for k, v in fields.items()})
        + f"'''{stem} {n}''' {sentence}"
        for n in range(count)
    }


def described(graph):
    return {each["name"]: each for each in graph.ontology()["classes"]}


def attributes(owner):
    return {each["name"]: each for each in owner["attributes"]}


@pytest.fixture(scope="module")
def induced(tmp_path_factory):
    wiki = (
        pages(
            "Infobox pitcher",
            6,
            "is an American baseball pitcher.",
            "Al",
            dateofbirth="1 May 19{n}0",
            moniker="Al {n}",
        )
        | pages("Infobox crane", 6, "is a large wading bird.", "Grus", wingspan="{n}1 cm")
        | pages(
            "Infobox RRS", 6, "is a rural radio station in Ohio.", "Station", owner="[[Firm {n}]]"
        )
        | pages("Infobox mountain", 12, "is a mountain.", "Peak", elevation="1{n}00 m")
        | pages("Mountain_infobox 2", 2, "is a mountain.", "Top", elevation_m="900")
        | pages("Infobox Swiss mountain", 5, "is a mountain.", "Horn", elev="2000 m")
        | pages("Infobox person", 8, "is a farmer.", "Bo", name="Bo {n}", birth_date="2 May 19{n}1")
        | {"Odd peak": box("Infobox mountain", elevation="4 May 1950", legend="Trolls")}
    )
    return build(tmp_path_factory.mktemp("induced"), wiki, base_ontology=False)


@pytest.mark.parametrize("key", ["dateOfBirth", "dateofbirth", "Date_of-birth", "DATE OF BIRTH"])
def test_keys_split_into_words(key):
    assert ENGLISH.name_words(key) == ["date", "of", "birth"]


def test_duplicate_templates_and_keys_merge(induced):
    mountain = described(induced)["mountain"]
    assert mountain["templates"] == ["Infobox mountain", "Mountain infobox 2"]
    elevation = attributes(mountain)["elevation"]
    assert (elevation["keys"], elevation["type"], elevation["unit"]) == (
        ["elevation", "elevation_m"],
        "quantity",
        "m",
    )


def test_the_instances_choose_the_sense_and_spell_out_the_name(induced):
    classes = described(induced)
    assert classes["crane"]["wordnet"] == "crane.n.05"
    assert classes["rural radio station"]["templates"] == ["Infobox RRS"]


def test_subsumption_and_attribute_mapping(induced):
    classes = described(induced)
    assert classes["Swiss mountain"]["parents"] == [classes["mountain"]["iri"]]
    assert len(induced.ask("athletes born before 1935")) == 4
    assert attributes(classes["pitcher"])["moniker"]["maps_to"] == [
        attributes(classes["person"])["name"]["property"]
    ]
    assert "mountain: its name says so" in induced.explain("Swiss mountain")
    assert (
        "mostly the page's title"
        in run("ontology", induced.folder.root, "--explain", "Infobox pitcher").stdout
    )


def test_a_rare_attribute_leaves_the_ontology_but_not_the_graph(induced):
    assert "legend" not in attributes(described(induced)["mountain"])
    assert induced.query('ASK { kg:Odd_peak kgp:legend "Trolls" }')


def test_a_value_that_breaks_its_range_is_flagged(induced):
    assert [(f["subject"], f["flag"]) for f in facts(induced) if f["flag"]] == [
        ("Odd peak", "expected an amount in m")
    ]


def test_a_small_slice_borrows_from_the_base_ontology(tmp_path):
    graph = build(tmp_path, {"Al": box("Infobox NFLretired", birthplace="[[Dayton, Ohio]]")})
    assert titles(graph.ask("athletes born in Ohio")) == ["Al"]


def test_overrides_correct_the_ontology_and_survive_a_rebuild(tmp_path):
    wiki = pages("Infobox zorb", 3, "rolls.", rider="[[Al]]", sz="3 m")
    (tmp_path / "fixes.toml").write_text(
        '[classes."Infobox zorb"]\nname = "rolling ball"\nparents = ["vehicle"]\n'
        'attributes.sz = { name = "diameter" }\nattributes.rider = { maps_to = ["passenger"] }\n'
        "[classes.unicorn]\naliases = []\n"
    )
    build(tmp_path, wiki, overrides=tmp_path / "fixes.toml")
    graph = build(tmp_path, wiki)
    assert graph.query(
        "ASK { ?x a kgo:RollingBall, kgo:Vehicle ; kgo:diameter 3 ; kgo:passenger kg:Al }"
    )
    assert "overrides file" in graph.explain("rolling ball")
    assert "unicorn" in graph.summary.notes[0]


def test_a_mistake_in_the_overrides_is_named(tmp_path):
    (tmp_path / "fixes.toml").write_text('[classes.a]\nwordnet = "actor"')
    with pytest.raises(kgbuild.KgbuildError, match=r"like actor\.n\.01"):
        build(tmp_path, {"A": "b"}, overrides=tmp_path / "fixes.toml")


def test_a_template_is_suggested_from_its_parent(induced):
    done = run("suggest", induced.folder.root, "volcano", "--parent", "mountain")
    assert done.stdout == "{{Infobox volcano\n| elevation = <!-- quantity (m) -->\n}}\n"
    assert "Did you mean: mountain" in failure(
        "suggest", induced.folder.root, "x", "--parent", "montain"
    )


def test_a_migration_loses_nothing(induced):
    text = "Before {{Infobox pitcher|dateofbirth=[[1950]]|moniker=Al|arm=left}} after"
    assert induced.migrate(text, "person") == (
        "Before {{Infobox person\n| birth_date = [[1950]]\n| name       = Al\n}}\n"
        "<!-- No counterpart in Infobox person:\n| arm = left\n--> after"
    )


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=25))
def test_any_edges_give_a_hierarchy_without_cycles_or_short_cuts(edges):
    classes = {name: Class(name, name) for name in "abcdefg"}
    listed = list(classes.values())
    for child, parent in edges:
        link(classes, listed[child], listed[parent])
    before = [ancestors(classes, known) for known in listed]
    keep_closest_parents(classes)
    assert [ancestors(classes, known) for known in listed] == before
    for known in listed:
        assert known.id not in ancestors(classes, known)
        assert not any(
            ancestors(classes, classes[name]) & {*known.parents} for name in known.parents
        )


def test_it_opens_in_standard_tools_and_a_reasoner_finds_it_consistent(demo, tmp_path):
    (tmp_path / "o.owl").write_text(
        run("ontology", demo.folder.root, "--format", "rdfxml").stdout, encoding="utf-8"
    )
    loaded = owlready2.World().get_ontology((tmp_path / "o.owl").as_uri()).load()
    actor, performer = (loaded.search_one(iri=f"*/{name}") for name in ("Actor", "Performer"))
    assert performer in actor.ancestors()
    assert len(rdflib.Graph().parse(data=demo.ontology("turtle"))) == len(
        rdflib.Graph().parse(tmp_path / "o.owl")
    )
    assert (
        json.loads(run("ontology", demo.folder.root, "--format", "json").stdout) == demo.ontology()
    )
    assert run("ontology", demo.folder.root, "--reason").stdout == "The ontology is consistent.\n"


def test_the_reasoner_does_object_to_a_contradiction():
    turtle = "<urn:o#A> a owl:Class ; rdfs:subClassOf <urn:o#B> ; owl:disjointWith <urn:o#B> . <urn:o#B> a owl:Class ."
    prefixes = f"@prefix owl: <{rdflib.OWL}> . @prefix rdfs: <{rdflib.RDFS}> ."
    assert inconsistencies(
        rdflib.Graph().parse(data=prefixes + turtle).serialize(format="nt").encode(), "urn:o#"
    )


def test_the_ontology_of_real_articles(sample, real_data):
    assert not sample.inconsistencies()
    ontology = sample.folder.ontology
    labels = Counter(known.name.lower() for known in ontology.classes.values())
    assert [label for label, count in labels.items() if count > 1] == []
    assert len(ontology.children[None]) <= 15
    isa = score_subsumption(ontology, real_data / "labels")
    assert isa.precision > 0.8
    assert isa.recall > 0.68


def test_evidence_is_about_the_parents_that_are_shown(demo):
    ontology = demo.folder.ontology
    for known in ontology.classes.values():
        parents = {ontology.classes[parent].name for parent in known.parents}
        named = re.findall(r"Evidence: A kind of (.+?):", demo.explain(known.id))
        assert set(named) <= parents
    assert "Evidence: A kind of entertainer: WordNet says so" in demo.explain("Performer")
