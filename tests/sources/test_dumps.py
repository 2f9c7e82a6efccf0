import bz2
import gzip
import io
import json
import lzma
import subprocess
import tarfile
import zipfile

import py7zr
import pytest
from wikis import box, command, dump_xml, facts, failure, page_xml, write_dump

import kgbuild
from kgbuild.sources.dump import Dump

PAGES = {f"River {n}": box("Infobox river", name=f"Rivière {n}") for n in range(3)}
XML = dump_xml(PAGES).encode()


def archive(kind):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as file:
            file.writestr("__MACOSX/._dump.xml", "litter")
            file.writestr("dump.xml", XML)
    elif kind == "7z":
        with py7zr.SevenZipFile(buffer, "w") as file:
            file.writestr(XML, "dump.xml")
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as file:
            entry = tarfile.TarInfo("dump.xml")
            entry.size = len(XML)
            file.addfile(entry, io.BytesIO(XML))
    return buffer.getvalue()


FORMS = {
    "bz2": bz2.compress(XML),
    "multistream": bz2.compress(XML[:300]) + bz2.compress(XML[300:]),
    "gz": gzip.compress(XML),
    "xz": lzma.compress(XML),
    "utf-16": XML.decode().encode("utf-16"),
    "bom and crlf": b"\xef\xbb\xbf" + XML.replace(b"\n", b"\r\n"),
    **{kind: archive(kind) for kind in ("zip", "7z", "tar")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pages(tmp_path, form):
    (tmp_path / "dump").write_bytes(FORMS[form])
    assert {page.title: page.text for page in Dump(str(tmp_path / "dump"))} == PAGES


@pytest.mark.parametrize("form", ["bz2", "gz", "xz", "zip", "7z", "tar"])
def test_a_cut_off_archive_is_refused(tmp_path, form):
    (tmp_path / "dump").write_bytes(FORMS[form][: len(FORMS[form]) // 2])
    assert "cut off or damaged" in failure("build", tmp_path / "dump", "-o", tmp_path / "graph")
    assert not (tmp_path / "graph").exists()


def test_a_cut_off_dump_is_refused_with_its_place_and_a_way_on(tmp_path):
    (tmp_path / "dump.xml").write_bytes(XML[:-60])
    with pytest.raises(
        kgbuild.KgbuildError, match=r"after page 2, 'River 1'.*line \d+.*--allow-partial"
    ):
        kgbuild.build(tmp_path / "dump.xml", tmp_path / "graph")
    graph = kgbuild.build(
        tmp_path / "dump.xml", tmp_path / "graph", allow_partial=True, extract="infobox"
    )
    assert graph.summary.counts["articles"] == 2
    assert "cut off" in graph.summary.notes[0]


@pytest.mark.parametrize(
    "content", [b"", b"plain text", b"<html><page/></html>", b'{"a": 1}', b"\x89PNG\x00\xff"]
)
def test_other_files_are_no_dumps(tmp_path, content):
    (tmp_path / "dump.xml").write_bytes(content)
    with pytest.raises(kgbuild.KgbuildError, match="not a MediaWiki dump"):
        list(Dump(str(tmp_path / "dump.xml")))


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    entities = f'<!DOCTYPE m [<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    (tmp_path / "dump.xml").write_text(entities + XML.decode().replace("Rivière", "&a;"))
    with pytest.raises(kgbuild.KgbuildError, match="DOCTYPE"):
        list(Dump(str(tmp_path / "dump.xml")))


def test_a_missing_file_is_named(tmp_path):
    assert "nope.xml does not exist" in failure("build", "nope.xml", "-o", tmp_path / "graph")


def test_standard_input(tmp_path):
    arguments = command("build", "-", "-o", tmp_path / "graph", "--extract", "infobox")
    subprocess.run(arguments, input=FORMS["bz2"], check=True)
    assert kgbuild.open(tmp_path / "graph").summary.counts["articles"] == 3


def test_the_newest_revision_gives_the_facts_within_and_across_files(tmp_path):
    def version(year):
        return page_xml(
            "Wend", box("Infobox river", name=f"Of {year}"), year, f"{year}-01-01T00:00:00Z"
        )

    history = version(2021).replace("</page>", version(2019).partition("</ns>")[2])
    dumps = [
        write_dump(tmp_path / "a.xml", [history]),
        write_dump(tmp_path / "b.xml", [version(2020)]),
    ]
    graph = kgbuild.build(dumps, tmp_path / "graph", extract="infobox")
    assert [(f["value"], f["revision"]) for f in facts(graph, attribute="name")] == [
        ("Of 2021", 2021)
    ]


def test_dumps_of_two_wikis_are_not_mixed(tmp_path):
    dumps = [
        write_dump(tmp_path / f"{n}.xml", PAGES, base=f"https://{n}.example/wiki/M") for n in "ab"
    ]
    with pytest.raises(kgbuild.KgbuildError, match="one wiki"):
        kgbuild.build(dumps, tmp_path / "graph")


def test_enterprise_lines(tmp_path):
    article = {
        "name": "Wend", "is_part_of": {"url": "https://wiki.example"}, "version": {"identifier": 7},
        "article_body": {"wikitext": PAGES["River 0"]}, "redirects": [{"name": "The Wend"}],
    }  # fmt: skip
    (tmp_path / "a.ndjson").write_text(json.dumps(article) + "\n\n")
    assert (
        kgbuild.build(tmp_path, tmp_path / "graph", extract="infobox").show("The Wend").revision
        == 7
    )


def test_real_exports_of_every_schema_are_read(real_data):
    files = [*(real_data / "formats").iterdir(), *(real_data / "history").iterdir()]
    dumps = [
        f for f in files if not any(part in f.name for part in ("SOURCES", "index", "truncated"))
    ]
    assert all(list(Dump(str(dump))) for dump in dumps)


def test_a_real_fan_wiki_needs_no_configuration(real_data, tmp_path):
    dump = next((real_data / "formats").glob("wikia-friends*"))
    graph = kgbuild.build(
        dump, tmp_path / "graph", extract="infobox", wiki_url="https://fans.example"
    )
    classes = graph.folder.ontology.template_classes
    assert len({classes[f"Episode Season {n}"].id for n in range(1, 11)}) == 1
    assert [classes[name].id for name in ("Character", "Actor", "Crew")] == [
        "Character",
        "Actor",
        "Crew",
    ]
    assert not [
        name for name in classes if any(w in name.lower() for w in ("quote", "nav", "cite"))
    ]
    assert graph.show("The Pilot").url == "https://fans.example/wiki/The_Pilot"
