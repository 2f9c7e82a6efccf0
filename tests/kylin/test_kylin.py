import json
import re

import pytest
from wikis import GERMAN, box, build, facts, failure, run, titles

import kgbuild
from kgbuild.extractors.prose.reconciling import Reconciler
from kgbuild.extractors.prose.training import fair_quota
from kgbuild.kog.model import Ontology
from kgbuild.kog.property_model import Property
from kgbuild.kylin.document_classifier import classify, heuristic_classes, train_classifier
from kgbuild.kylin.model import KnownValues
from kgbuild.kylin.presence import train_presence
from kgbuild.matching.documents import Document, Known, Mention


def from_prose(graph, title):
    found = facts(graph, subject=title, extractor="kylin")
    return {f["property"].rpartition("/")[2]: f for f in found if f["mention"]}


def test_extractors_are_learned_from_the_wikis_own_infoboxes(mills, make_mill):
    found = from_prose(mills, make_mill(60)[0])
    assert (found["raised"]["kind"], found["raised"]["value"]) == ("date", "1880-05-04")
    assert (found["stream"]["kind"], found["stream"]["value"]) == ("entity", "River Dunn")
    assert found["raised"]["evidence"] == "Its wheel was raised on 4 May 1880 by local men."
    assert found["raised"]["property"] == facts(mills, attribute="raised")[0]["property"]
    assert "mood" not in found


def test_an_attribute_that_holds_years_gets_a_year():
    day = Mention(0, 10, Known("date", "1880-05-04"), "figure")
    assert KnownValues(only_years=True).value(day, "4 May 1880").value == "1880"
    assert KnownValues().value(day, "4 May 1880").value == "1880-05-04"


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("Wend College taught her.", "Wend College, Ael"),
        ("Wend College, Eske did.", "Wend College"),
    ],
)
def test_a_name_takes_its_usual_form_unless_the_sentence_says_another(sentence, value):
    known = KnownValues({"wend college": 5}, {"wend college": Known("entity", "Wend College, Ael")})
    mention = Mention(0, 12, Known("text", "Wend College"), "name", ("wend college",))
    assert known.value(mention, sentence).value == value


def test_prose_never_replaces_the_infobox_and_check_lists_the_conflict(mills, make_mill):
    title = make_mill(61)[0]
    assert "raised" not in from_prose(mills, title)
    [conflict] = json.loads(run("check", mills.folder.root, "--format", "json").stdout)
    assert (conflict["page"], conflict["infobox"], conflict["prose"]) == (
        title,
        "4 May 1600",
        "4 May 1883",
    )
    assert mills.show(title).conflicts == mills.check()


def test_complete_proposes_an_infobox_with_its_evidence(mills, make_mill):
    wikitext = run("complete", mills.folder.root, make_mill(60)[0]).stdout
    assert wikitext.startswith("{{Infobox gristmill\n")
    assert re.search(
        r"\| stream = \[\[River Dunn]] <!-- (0.9.|1.00): It draws water from", wikitext
    )
    assert "no value" in failure("complete", mills.folder.root, make_mill(1)[0])


def test_complete_reads_a_text_file(demo, tmp_path):
    (tmp_path / "a.txt").write_text(
        "Ada Roe (born May 3, 1950) is an American\njazz singer. She was born in Dayton, Ohio."
    )
    wikitext = run("complete", demo.folder.root, "Ada Roe", "--text", tmp_path / "a.txt").stdout
    assert "= 3 May 1950" in wikitext and "= Dayton, Ohio" in wikitext


def test_models_can_be_reused_on_another_dump(mills, make_mill, tmp_path):
    wiki = dict([make_mill(1), make_mill(70, infobox=False)])
    graph = build(tmp_path, wiki, extract="infobox,kylin", models=mills.folder.root)
    assert from_prose(graph, make_mill(70)[0])["raised"]["value"] == "1910-05-04"


def test_the_shipped_extractors_serve_a_tiny_wiki_and_a_query_can_leave_them_out(demo):
    assert "Corwin Adeyemi" in titles(demo.ask("performers born in Chicago"))
    assert "Corwin Adeyemi" not in titles(demo.ask("performers born in Chicago", prose=False))
    assert not demo.query("ASK { kg:Corwin_Adeyemi kgo:birthPlace ?place }", prose=False)


def test_an_unsure_value_is_a_suggestion_until_the_precision_lets_it_in(mills, make_mill, tmp_path):
    title, text = make_mill(70, infobox=False)
    wiki, question = dict([make_mill(1), (title, text)]), "ASK { ?mill kgo:stream kg:River_Wend }"
    options = {"extract": "infobox,kylin", "models": mills.folder.root}
    strict = build(tmp_path, wiki, precision=0.9999, **options)
    assert not strict.query(question) and not from_prose(strict, title)
    assert strict.summary.counts["suggestions"] == 2
    proposal = strict.complete(title)
    assert [field.is_suggestion for field in proposal.fields] == [True, True]
    assert "only a suggestion" in proposal.wikitext
    assert build(tmp_path, wiki, precision=0.5, **options).query(question)


def test_a_title_is_no_fact():
    found = Known("text", "Wend").stated("Wend (river)", "name", "Wend", "Wend is a river.", 0.99)
    ontology = Ontology(properties={"name": Property("name", "name", "text")})
    assert list(Reconciler(ontology, set()).judged([found], {})) == []


def test_a_term_in_prose_is_a_record(tmp_path):
    text = (
        "'''Ada Roe''' (May 3, 1950 – June 2, 2011) was an American politician. "
        "She attended [[Tarn University]] from 1968 to 1972.\n[[Category:American politicians]]"
    )
    graph = build(tmp_path, {"Ada Roe": text}, extract="infobox,kylin", precision=0.5)
    term = '?term ?p kg:Tarn_University ; kgb:start "1968"^^xsd:gYear ; kgb:end "1972"^^xsd:gYear'
    assert graph.query(f"ASK {{ kg:Ada_Roe kgb:record ?term . {term} }}")


def test_the_document_classifiers():
    names = {"watermill": "Watermill", "river": "River"}
    document = Document(
        "A", [], ["Watermills in Kent", "Rivers of Kent"], lists=["List of watermills"]
    )
    assert heuristic_classes(document, names) == ["Watermill"]
    classifier = train_classifier(
        [([[word, f"noise {n % 7}"]], word.title()) for n in range(40) for word in "abc"]
    )
    assert classify(classifier, ["b", "noise 1"])["B"] > 0.9


def test_prose_extractors_step_aside_on_a_wiki_in_another_language(tmp_path):
    wiki = {"Au": box("Infobox Ort", Name="Au") + "Au ist ein Dorf am Fluss."}
    graph = build(tmp_path, wiki, site={"language": "de", "namespaces": GERMAN}, extract=None)
    assert "stepped aside" in graph.summary.notes[0]


@pytest.mark.parametrize(
    "options", [{"precision": 90}, {"extract": "kylin"}, {"extract": "infobox,kyln"}]
)
def test_bad_options_are_refused(tmp_path, options):
    with pytest.raises(kgbuild.KgbuildError):
        build(tmp_path, {"A": box("Infobox a", name="b")}, **options)


def test_a_value_that_agrees_with_nothing_is_still_merged():
    found = Known("text", "?!").stated("A", "motto", "?!", "It says ?!", 0.9)
    ontology = Ontology(properties={"motto": Property("motto", "motto", "text")})
    assert list(Reconciler(ontology, {"motto"}).judged([found], {})) == [(found, False)]


def test_large_classes_give_way_when_the_training_sample_is_full():
    assert fair_quota([10, 5000, 9000], 410) == 200
    assert fair_quota([10, 20], 410) >= 20


def test_an_attribute_is_not_read_for_subjects_that_never_have_it():
    dead = [["c:deaths", "singer", f"town {n % 9}"] for n in range(60)]
    living = [["c:living", "singer", f"town {n % 9}"] for n in range(60)]
    presence = train_presence(dead, living)
    assert presence.allows(dead[0]) and not presence.allows(living[0])
    assert train_presence(dead, dead).allows(living[0])


def test_a_death_is_read_however_late_it_is_told(tmp_path):
    filler = " ".join(f"She gave lecture number {n} to the guild." for n in range(60))
    text = (
        f"'''Ada Roe''' (4 May 1801 – 9 June 1870) was an English writer. {filler}\n== Later life ==\n"
        "She kept bees in her old age.\n\nRoe died in [[Leeds]], [[England]], on 9 June 1870.\n"
        "[[Category:1801 births]][[Category:1870 deaths]][[Category:English writers]]"
    )
    graph = build(tmp_path, {"Ada Roe": text}, extract="infobox,kylin", precision=0.5)
    assert any("Roe died in Leeds" in fact.evidence for fact in graph.show("Ada Roe").facts)
    assert graph.folder.manifest.summary.counts["sentences"] == 62
