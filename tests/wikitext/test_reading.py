import contextlib

import mwparserfromhell
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wikis import GERMAN, box, build, facts, write_dump

import kgbuild
from kgbuild.errors import PageRefused
from kgbuild.sources.page import Page, Site
from kgbuild.wikitext.article import ArticleReader
from kgbuild.wikitext.calls import MAX_NESTING, MAX_PAGE_CHARACTERS, by_name, split_call
from kgbuild.wikitext.catalogue import Catalogue
from kgbuild.wikitext.outline import Outliner
from kgbuild.wikitext.rules import Rules

READER = ArticleReader(Site(), Catalogue(), Rules())
PIECES = [
    *"{{ }} [[ ]] | = {| |} <ref> </ref> <!-- --> <br> <small> </small> <nowiki> </nowiki> '' "
    "( ) [ ] , ; : * # – / . ° &amp; &#1; é 年 $ %".split(),
    *"convert coord frac dts height marriage url #if: #switch: 1950 3 0 12.5 1e99 May BC km "
    "ft c. million File: http://a.b x Paris USA".split(),
    " ", "\n", "\n==", "birth date", "|born=", "|height_ft=", "|latd=", "|date=", "|location=", "{{Infobox a|",
]  # fmt: skip
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
words = st.text("ab c", min_size=1, max_size=4).filter(str.strip)
nested = st.recursive(
    words,
    lambda inner: st.one_of(
        st.tuples(words, inner).map(lambda p: f"{{{{{p[0]}|k={p[1]}}}}}"),
        st.tuples(words, words).map(lambda p: f"[[{p[0]}|{p[1]}]]"),
        st.lists(inner, min_size=2, max_size=3).map(" ".join),
    ),
)


def read(text):
    outline = Outliner(READER.titles).outline(Page(Site(), "T", 0, 1, "", text), keep_body=True)
    article = READER.read(outline)
    article.sections = READER.sections(outline)
    return article


@given(st.dictionaries(st.sampled_from("pqrs"), nested))
def test_the_brace_scanner_agrees_with_mwparserfromhell(fields):
    call = box("Infobox x", **fields)[:-1]
    reference = mwparserfromhell.parse(call).nodes[0]
    expected = {p.name.strip(): p.value.strip() for p in reference.params}
    assert by_name(split_call(call)[1]) == expected


@given(soup, soup)
def test_any_markup_is_read_or_refused(field, prose):
    with contextlib.suppress(PageRefused):
        article = read("{{Infobox a|k=" + field + "}}" + prose)
        for section in article.sections:
            assert all(0 <= link.start < link.end <= len(section.text) for link in section.links)
        values = [v for each in article.infoboxes for f in each.fields for v in f.values]
        assert all(value.value and max(value.value) < "\U000f0000" for value in values)


def test_prose_has_sections_and_link_spans():
    lead, history = read(
        "{{Use dmy dates}}\n'''Wend''' ({{IPA|vend}}) is a [[river]] in\n[[Norway|the north]]."
        "\n== History ==\n* [[Mill]]s stood here.<ref>{{cite web|url=x}}</ref>"
    ).sections
    assert lead.text == "Wend is a river in the north."
    assert [(lead.text[s.start : s.end], s.target) for s in lead.links] == [
        ("river", "River"),
        ("the north", "Norway"),
    ]
    assert (history.heading, history.text, history.links[0].end) == (
        "History",
        "Mills stood here.",
        5,
    )


def test_the_first_sentence_runs_past_abbreviations():
    text = "{{About|x}}\n[[File:A.jpg|thumb|A. B.]]\nDr. J. Ames (b. 1950) is a vet in the U.S. Army. She rows."
    assert read(text).first_sentence == "Dr. J. Ames (b. 1950) is a vet in the U.S. Army."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x" * (MAX_PAGE_CHARACTERS + 1), "longer than"),
        ("{{a|" * (MAX_NESTING + 1) + "}}" * (MAX_NESTING + 1), "nested more than"),
    ],
    ids=["size", "nesting"],
)
def test_a_page_past_a_limit_is_logged_and_skipped(tmp_path, text, reason):
    graph = build(tmp_path, {"Bad": text, "Good": box("Infobox river", name="Wend")})
    assert graph.summary.skipped["pages past a limit"] == 1
    assert f"Bad: {reason}" in (graph.folder.data / "skipped.log").read_text().replace(
        "templates ", ""
    )
    assert facts(graph, subject="Good", attribute="name")


def test_templates_that_multiply_their_text_are_refused(tmp_path):
    pages = {
        "Template:Ten": "{{{1}}}" * 10,
        "Bomb": box("Infobox a", name="{{ten|" * 12 + "x" + "}}" * 12),
    }
    graph = build(
        tmp_path, pages | {"Loop": box("Infobox a", name="{{loop}}"), "Template:Loop": "a{{loop}}"}
    )
    assert graph.summary.skipped["pages past a limit"] == 1
    assert [fact["value"] for fact in facts(graph, attribute="name")] == ["a"]


def test_a_german_wiki_is_read_by_its_own_conventions(tmp_path):
    text = box(
        "Infobox Ort",
        Einwohner="1.234",
        Höhe="12,5 m",
        Gründung="3. März 1901",
        Kreis="[[wendland]]",
        Umsatz="2 Mio. €",
    )
    text += "[[Datei:A.png|mini|Bild]] '''Au''' ist ein Dorf am Fluss. [[Kategorie:Dorf]] [[en:Au]]"
    graph = build(tmp_path, {"Au": text}, site={"language": "de", "namespaces": GERMAN})
    assert {fact["attribute"]: fact["value"] for fact in facts(graph) if not fact["template"] or fact["attribute"]} == {
        "Einwohner": 1234, "Höhe": 12.5, "Gründung": "1901-03-03", "Kreis": "Wendland", "Umsatz": 2_000_000,
        None: "Kategorie:Dorf",
    }  # fmt: skip
    assert graph.show("Au").sentence == "Au ist ein Dorf am Fluss."


def test_a_users_rules_add_templates_units_and_infoboxes(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(
        '\ufeff[families]\nlist = ["roster"]\n[text]\nguild = "[[{{{1}}} Guild]]"\n'
        '[units]\nleagues = "3*mile"\n[infoboxes]\nCard = true\n', encoding="utf-8"
    )  # fmt: skip
    page = "Some words of prose come first here.\n{{Card|crew={{roster|Al|Bo}}|owner={{guild|Dyers}}|range=2 leagues}}"
    graph = build(tmp_path, {"Tern": page}, rules=rules)
    assert {f["value"] for f in facts(graph) if f["attribute"]} == {
        "Al",
        "Bo",
        "Dyers Guild",
        9656.064,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[families]\nlisst = []", "no family"),
        ("[units]\nx = 'blorp'", "Pint"),
        ("[text", "line 1|end of"),
        ("[txet]", "txet"),
    ],
)
def test_a_mistake_in_the_rules_is_named(tmp_path, text, message):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(kgbuild.KgbuildError, match=message):
        build(tmp_path, {"A": "b"}, rules=tmp_path / "rules.toml")


def test_an_infobox_is_known_by_its_template_page(tmp_path):
    pages = {
        "Template:Beast": '<infobox><data source="diet"/></infobox>',
        "Template:Trail": "{| class=navbox\n|{{{prev}}}|{{{next}}}|{{{a}}}|{{{b}}}\n|}",
        "Fox": "The fox is a small and clever animal.\n{{Beast|diet=Mice}}\n{{Trail|prev=A|next=B|a=1|b=2}}",
    }
    [article] = kgbuild.articles(write_dump(tmp_path / "dump.xml", pages))
    assert [each.template for each in article.infoboxes] == ["Beast"]
