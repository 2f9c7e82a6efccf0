import json

import pytest
from wikis import box, build, failure, run

from kgbuild.query.named import example_queries

PERFORMERS = "SELECT ?p { ?p a kgo:Performer ; kgo:birthPlace kg:Chicago }"


def column(results):
    return sorted(row[0] for row in results.shown())


@pytest.mark.parametrize("name", example_queries())
def test_each_example_has_a_comment_and_rows(demo, name):
    assert example_queries()[name].startswith("# ")
    assert len(demo.query(name)) > 0


def test_expansion_covers_subclasses_keys_and_spellings(demo):
    assert {"Ilse Varga", "Juniper Okafor-Lund", "Marlowe Tibbs", "Odessa Finch"} <= set(
        column(demo.query(PERFORMERS))
    )
    assert not demo.query(PERFORMERS, expand=False)
    assert column(demo.query(PERFORMERS.replace("Performer", "Actor"), expand=False)) == [
        "Odessa Finch"
    ]


def test_a_subproperty_counts_for_its_parent(demo):
    query = "ASK { kg:Mika_Sandoval kgo:birthPlace kg:Chicago }"
    assert demo.query(query) and not demo.query(query, expand=False)


def test_aliases_and_redirects_are_resolved(demo):
    aliased = demo.query("SELECT ?p { ?p a kgo:PerformingArtist ; kgo:born kg:Windy_City }")
    assert column(aliased) == column(demo.query(PERFORMERS))
    assert "kgo:PerformingArtist means kgo:Performer." in aliased.notes


def test_names_in_strings_and_under_other_prefixes_are_left_alone(demo):
    [row] = demo.query('PREFIX kgo: <urn:x:> SELECT ("kgo:born" AS ?text) (kgo:born AS ?iri) {}')
    assert row == {"text": "kgo:born", "iri": "urn:x:born"}


def test_an_unknown_name_gets_a_suggestion(demo):
    assert "Did you mean kgo:Performer" in demo.query("ASK { ?p a kgo:Preformer }").notes[0]


def test_a_query_may_be_text_a_file_or_standard_input(demo, tmp_path):
    (tmp_path / "q.rq").write_bytes(b"\xef\xbb\xbf" + PERFORMERS.encode() + b"\r\n")
    outputs = [
        json.loads(
            run("query", demo.folder.root, source, "--format", "json", input=PERFORMERS).stdout
        )
        for source in (PERFORMERS, tmp_path / "q.rq", "-")
    ]
    assert outputs[0] == outputs[1] == outputs[2]
    assert outputs[0]["results"]["bindings"][0]["p"]["type"] == "uri"


def test_bad_sparql_is_reported_with_its_place(demo):
    assert "line 2, column 14" in failure("query", demo.folder.root, "SELECT * {\n ?s kgo:name }")
    assert "line 1, column 24" in failure("query", demo.folder.root, "SELECT * { ?s kgo:name }")
    assert "longest-rivers" in failure("query", demo.folder.root, "longest-river")


def test_wiki_text_stays_text_in_spreadsheets_and_notebooks(tmp_path):
    graph = build(tmp_path, {"A": box("Infobox a", name="=1+1 &lt;b&gt;", depth="-3 m")})
    results = graph.query("SELECT ?n ?d { ?x kgo:name ?n ; kgo:depth ?d }")
    assert results.to_csv().splitlines()[1] == "'=1+1 <b>,-3"
    assert results.to_tsv().splitlines()[1].startswith("\"'=1+1")
    assert "<b>" not in results._repr_html_()


def test_results_become_typed_columns(demo):
    frame = demo.query("longest-rivers").to_pandas()
    assert frame["metres"].tolist() == [341180.928, 31000]
