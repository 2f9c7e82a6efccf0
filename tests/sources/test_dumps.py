import bz2
import gzip
import hashlib
import io
import json
import lzma
import subprocess
import tarfile
import zipfile
from compression import zstd
from itertools import batched

import py7zr
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wikis import box, command, dump_xml, facts, failure, page_xml, write_dump

import kgbuild
from kgbuild.sources.dump import Dump
from kgbuild.sources.files import find_dumps
from kgbuild.sources.mediawiki_xml import read_xml

PAGES = {f"River {n}": box("Infobox river", name=f"Rivière {n}") for n in range(3)}
XML = dump_xml(PAGES).encode()


OTHER_XML = dump_xml({"Wend": "A river."}).encode()
# As WikiTeam packs a wiki. The list of titles is more than a pipe holds.
MEMBERS = {
    "index.html": b"<!DOCTYPE html><html class=mediawiki>",
    "titles.txt": b"River\n" * 50_000,
    "errors.log": b"",
    "__MACOSX/._dump.xml": b"litter",
    "wiki-history": XML,
    "siteinfo.json": b'{\n "query": {}\n}',
}


def archive(kind, members=MEMBERS):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as file:
            for name, content in members.items():
                file.writestr(name, content)
    elif kind == "7z":
        with py7zr.SevenZipFile(buffer, "w") as file:
            for name, content in members.items():
                file.writestr(content, name)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as file:
            for name, content in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                file.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def long_zstd(content):
    """As `zstd --long=31` compresses a pipe: the frame asks for the whole window."""
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return compressor.compress(content) + compressor.flush()


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content)
    return list(Dump(str(path), **options))


FORMS = {
    "bz2": bz2.compress(XML),
    "multistream": bz2.compress(XML[:300]) + bz2.compress(XML[300:]),
    "gz": gzip.compress(XML),
    "xz": lzma.compress(XML),
    "zst": long_zstd(XML),
    "trailing comment": XML + b"<!-- served in 2 s -->\n",
    "utf-16": XML.decode().encode("utf-16"),
    "bom and crlf": b"\xef\xbb\xbf" + XML.replace(b"\n", b"\r\n"),
    **{kind: archive(kind) for kind in ("zip", "7z", "tar")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pages(tmp_path, form):
    (tmp_path / "dump").write_bytes(FORMS[form])
    [dump] = find_dumps([tmp_path])
    assert {page.title: page.text for page in Dump(dump)} == PAGES


@pytest.mark.parametrize("kind", ["zip", "7z", "tar"])
def test_an_archive_gives_each_of_its_dumps_and_names_the_rest(tmp_path, kind, caplog):
    pages = read(tmp_path / "a", archive(kind, MEMBERS | {"more.zst": long_zstd(OTHER_XML)}))
    assert [page.title for page in pages] == [*PAGES, "Wend"]
    assert "'titles.txt'" in caplog.text and "MACOSX" not in caplog.text
    with pytest.raises(kgbuild.KgbuildError, match="no file in the archive"):
        read(tmp_path / "a", archive(kind, {"notes.txt": b"None"}))
    with pytest.raises(kgbuild.KgbuildError, match="cut off"):
        read(tmp_path / "a", archive(kind, {"a.xml": XML, "b.xml": XML[:30], "c.xml": XML}))


@given(
    st.lists(st.sampled_from([b"", b"\xef\xbb\xbf", b'<?xml version="1.0"?>\n']), min_size=1, max_size=3),
    st.integers(1, 900),
)  # fmt: skip
def test_joined_exports_are_all_read_however_their_bytes_arrive(prologues, size):
    joined = map(
        bytes, batched(b"".join(prologue + XML for prologue in prologues), size, strict=False)
    )
    assert [page.title for page in read_xml(joined, False)] == [*PAGES] * len(prologues)


@pytest.mark.parametrize("rest", [XML[:-60], XML[:5], b"litter"], ids=["cut", "root", "litter"])
def test_damage_after_a_whole_export_is_refused(tmp_path, rest):
    with pytest.raises(kgbuild.KgbuildError, match="damaged after page"):
        read(tmp_path / "a", XML + rest)


def test_a_folders_dumps_are_told_by_content_and_the_rest_is_named(tmp_path, caplog):
    dumps = {"b.bz2": FORMS["bz2"], "b.xml (1).bz2": FORMS["bz2"], "wiki.txt": XML}
    others = {
        "images.zip": archive("zip", {"a.png": b"\x89PNG"}), "page.sql.gz": gzip.compress(b"-- SQL"),
        "siteinfo.json": b'{"query": {}}', "sitemap.xml": b"<urlset/>", "todo.txt": b"",
    }  # fmt: skip
    companions = {
        "b-multistream-index1.txt.bz2": bz2.compress(b"1:2:A"), "b-md5sums.txt": b"0  b.bz2",
        ".b.xml": XML, "_SUCCESS": b"", "SHA256SUMS": b"",
    }  # fmt: skip
    for name, content in (dumps | others | companions).items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "unread").mkdir()
    assert find_dumps([tmp_path]) == [str(tmp_path / name) for name in dumps]
    assert [record.args[0].name for record in caplog.records] == [*others, "unread"]


DAMAGED = {
    "empty.xml": b"", "error page.xml.bz2": b"<html>429</html>", "root": XML[:20],
    "line": b'{"name": "Wend", "abstr', "entities": b"<!DOCTYPE m>" + XML,
    **{form: FORMS[form][:40] for form in ("bz2", "gz", "xz", "zst", "zip", "7z")},
}  # fmt: skip


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_dump_in_a_folder_is_an_error(tmp_path, name):
    (tmp_path / name).write_bytes(DAMAGED[name])
    assert find_dumps([tmp_path]) == [str(tmp_path / name)]
    with pytest.raises(kgbuild.KgbuildError, match=name):
        read(tmp_path / name)


def test_parts_are_held_to_their_checksums(tmp_path, caplog):
    digest = hashlib.sha256(XML).hexdigest()
    (tmp_path / "SHA256SUMS").write_text(
        f"{digest}  a.xml\r\n{digest.upper()} *./b.xml\n{digest}  c.xml"
    )
    assert read(tmp_path / "a.xml", XML) and read(tmp_path / "unlisted.xml", OTHER_XML)
    with pytest.raises(kgbuild.KgbuildError, match=r"b\.xml does not match .* SHA256SUMS"):
        read(tmp_path / "b.xml", OTHER_XML)
    allowed = Dump(str(tmp_path / "b.xml"), allow_partial=True)
    assert list(allowed) and "checksum" in allowed.damage
    assert len(find_dumps([tmp_path])) == 3
    assert ["lacks c.xml" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("keyword", ["#पुनर्प्रेषित", "#পুনর্নির্দেশ", "#வழிமாற்று", "#เปลี่ยนทาง", "＃転送"])
@pytest.mark.parametrize("mark", ['<redirect title="Wend"/>', "<redirect/>"])
def test_a_marked_redirect_is_one_in_any_language(tmp_path, keyword, mark):
    moved = page_xml("Old", f"{keyword} [[Wend]]", 2).partition("</ns>")[2]
    page = page_xml("Old", "A river.").replace("</ns>", f"</ns>{mark}").replace("</page>", moved)
    assert read(tmp_path / "a", dump_xml([page]).encode())[0].redirect == "Wend"
    assert [page.redirect for page in read(tmp_path / "a", every_revision=True)] == [None, "Wend"]


@pytest.mark.parametrize("text", ['<text bytes="9" id="3"/>', '<text deleted="deleted"/>'])
def test_a_withheld_text_is_not_an_emptied_page(tmp_path, text):
    assert read(tmp_path / "a", dump_xml({"Wend": ""}).replace("<text/>", text).encode()) == []


@pytest.mark.parametrize("form", ["bz2", "gz", "xz", "zst", "zip", "7z", "tar"])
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


def test_enterprise_events(tmp_path):
    about = {
        "name": "Wend",
        "is_part_of": {"url": "https://a.example"},
        "date_modified": "2020-01-01T00:00:00Z",
    }
    edit = {"article_body": {"wikitext": "Fluss"}, "in_language": {"identifier": "de"}}
    lines = [
        about | edit | {"redirects": [{"name": "Die_Wend "}]},
        about | {"event": {"type": "visibility-change"}},
        about
        | {"event": {"type": "delete", "date_created": "2021-02-03T05:05:06.789123456+01:00"}},
    ]
    pages = read(tmp_path / "a", "\n".join(map(json.dumps, lines)).encode())
    assert [(page.title, page.timestamp, page.text, page.site.language) for page in pages] == [
        ("Wend", "2020-01-01T00:00:00Z", "Fluss", "de"),
        ("Die Wend", "2020-01-01T00:00:00Z", "", "de"),
        ("Wend", "2021-02-03T04:05:06Z", "", "de"),
    ]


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
        "FictionalCharacter",
        "Actor",
        "Crew",
    ]
    assert not [
        name for name in classes if any(w in name.lower() for w in ("quote", "nav", "cite"))
    ]
    assert graph.show("The Pilot").url == "https://fans.example/wiki/The_Pilot"
