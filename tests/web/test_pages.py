import msgspec
import pytest
import rdflib
from rdflib.compare import isomorphic

from kgbuild.query.described import Conflict, OpenTriple, ShownFact
from kgbuild.query.entities import describe
from kgbuild.query.named import example_queries

SENTENCE = "In Portland she saw <b>Port</b> and left for Port in 1930."


def texts(document, path):
    return [" ".join(each.text_content().split()) for each in document.xpath(path)]


@pytest.fixture
def with_prose(monkeypatch):
    """Entities that also have a fact, an open triple and a conflict from their prose."""

    def described(*arguments):
        entity = describe(*arguments)
        fact = ShownFact(
            "residence", "urn:residence", "text", "left for Port", None, {}, None, None, None,
            "kylin", 0.61, SENTENCE, None, None, "prose", None, mention="Port", shown="Port",
        )  # fmt: skip
        triple = OpenTriple(
            "she", "left for", ["Port", "in 1930"], "Port Ellery", ["reported"], 0.7, SENTENCE
        )
        return msgspec.structs.replace(
            entity,
            facts=[*entity.facts, fact],
            open_triples=[triple],
            conflicts=[Conflict(entity.page, "birth date", "12 April 1931", "1930", 0.8, SENTENCE)],
        )

    monkeypatch.setattr("kgbuild.web.pages.entity.describe", described)


def test_the_overview_counts_and_links_to_fuseki_only_on_fuseki(server, visit, demo):
    document = visit("/")
    assert f"articles{demo.summary.counts['articles']}" in texts(document, "//dl/div")
    link = document.xpath("//nav/a[.='Fuseki']/@href")
    assert link == [url for name, url in server.addresses.items() if name == "Fuseki UI"]


def test_a_fact_shows_its_source(visit):
    [row] = texts(visit("/resource/Odessa_Finch"), "//tr[th[contains(., 'birth date')]]")
    assert "12 April 1931 infobox 0." in row
    assert "birthdate = {{birth date|1931|4|12}}" in row


def test_prose_is_shown_with_its_value_marked(visit, with_prose):
    document = visit("/resource/Odessa_Finch")
    [quote] = document.xpath("//tr[th[contains(., 'residence')]]//q")
    assert (quote.text_content(), quote.text) == (SENTENCE, "In Portland she saw <b>")
    assert texts(document, "//table[contains(@class, 'conflicts')]//mark") == ["1930"]
    assert texts(document, "//table[contains(@class, 'triples')]//td")[:3] == [
        "she",
        "left for reported",
        "Port; in 1930",
    ]
    assert document.xpath("//table[contains(@class, 'triples')]//a/@href") == [
        "/resource/Port_Ellery"
    ]


def test_facts_are_filtered_by_extractor_and_confidence(visit, with_prose):
    def extractors(parameters):
        return set(
            texts(visit(f"/resource/Odessa_Finch?{parameters}"), "//*[@class='source']/span[1]")
        )

    assert extractors("extractor=kylin") == {"prose"}
    for least, is_shown in ((0.61, True), (0.62, False)):
        page = visit(f"/resource/Odessa_Finch?confidence={least}")
        assert bool(texts(page, "//tr[th[contains(., 'residence')]]")) == is_shown
    assert "from 0 to 1" in visit("/resource/Odessa_Finch?confidence=nan", 400).text_content()


def test_an_entity_with_no_page_shows_what_links_to_it(visit):
    document = visit("/resource/Lantern_Award")
    assert "Odessa Finch" in texts(document, "//table[contains(@class, 'incoming')]//td/a")


def test_other_spellings_redirect_and_unknown_ones_get_suggestions(client, visit):
    assert (
        client.get("/resource/odessa_finch?format=turtle").headers["location"]
        == "/resource/Odessa_Finch?format=turtle"
    )
    assert "Did you mean: Odessa Finch" in client.get("/resource/Odesa_Finch").text
    for path, meant in (("/resource/Odesa_Finch", "Odessa_Finch"), ("/ontology/Rivr", "River")):
        assert visit(path, 404).xpath("//a[@class='chip']/@href")[0].endswith(f"/{meant}")
    for path in ("/resource/Odessa_Finch__nothing", "/ontology/Nothing", "/nothing"):
        assert texts(visit(path, 404), "//h1") == ["Cannot show this"]


@pytest.mark.parametrize("path", ["/resource/Little_Ael", "/ontology/River"])
def test_an_address_gives_turtle_or_json_ld(client, path):
    turtle, json_ld = (
        rdflib.Graph().parse(data=client.get(path, headers={"Accept": each}).text, format=each)
        for each in ("text/turtle", "application/ld+json")
    )
    assert isomorphic(turtle, json_ld)
    assert set(map(str, turtle.subjects())) == {f"https://kgbuild.example{path}"}
    assert client.get(path, headers={"Accept": "image/png"}).status_code == 406


def test_ontology_pages_show_parents_aliases_and_keys(visit):
    fields = " ".join(texts(visit("/ontology/Performer"), "//dl"))
    assert "Parentsentertainer" in fields and "performing artist" in fields
    assert {"birthplace", "birth_place"} <= set(texts(visit("/ontology/birthPlace"), "//td/code"))


def test_search_finds_redirects_and_classes(client, visit):
    assert texts(visit("/search?q=windy"), "//tbody//a") == ["Chicago"]
    completions = client.get("/complete?q=river").json()
    assert completions[0]["url"] == "/browse?class=River&described=yes"
    assert "Brindle River" in [each["name"] for each in completions]


def test_ask_shows_its_reading_and_reasons(visit, demo):
    answers = demo.ask("performers born in Chicago")
    document = visit("/ask?question=performers born in Chicago")
    assert texts(document, "//p[contains(@class, 'reading')]/*[@class='chip']") == answers.reading
    rows = [texts(row, "*") for row in document.xpath("//tbody/tr")]
    assert rows == [[each.title, *each.why.values(), str(each.source)] for each in answers]
    assert "perfomer" in texts(visit("/ask?question=perfomers", 422), "//*[@role='alert']")[0]


@pytest.mark.parametrize("name", example_queries())
def test_the_editor_runs_its_examples(visit, demo, name):
    [link] = visit("/query").xpath("//a[.=$name]/@href", name=name.replace("-", " "))
    assert len(visit(link).xpath("//tbody/tr")) == len(demo.query(name))


def test_the_editor_shows_every_form_of_answer(client, visit):
    assert texts(visit("/query?query=ASK {}"), "//h2") == ["Yes"]
    assert "Little Ael" in texts(visit("/query?query=DESCRIBE kg:Little_Ael"), "//td/a")
    assert (
        "means kgo:Performer"
        in visit("/query?query=ASK { ?x a kgo:PerformingArtist }").text_content()
    )
    assert visit("/query?query=SELECT {", 400).findtext(".//textarea").strip() == "SELECT {"
    assert "read-only" in visit("/query?query=DROP ALL", 403).text_content()
    assert client.get("/query?query=SELECT (1 AS ?n) {}&format=csv").text == "n\r\n1\r\n"
