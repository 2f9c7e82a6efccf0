import bz2
import re
from itertools import pairwise
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from wikis import box, dump_xml, facts, page_xml

import kgbuild
from kgbuild.engine.workers import Workers
from kgbuild.sources import pieces
from kgbuild.sources.pieces import pieces_of
from kgbuild.stages.sharding import Sharder

PAGES = [
    page_xml(f"River {n}", box("Infobox river", name=f"Rivière <page> {n}", length=f"{n + 1} km"))
    for n in range(12)
]
XML = dump_xml(PAGES).encode()
ODD_PAGES = [
    "<!-- <page> -->",
    page_xml("Quoting", "?").replace("?", "<![CDATA[<page><title>No</title></page>]]>"),
    page_xml("Long", "A river.\n" * 40_000),
]
seeded = settings(derandomize=True, deadline=None, max_examples=150, phases=[Phase.generate])


def multistream(xml, cuts):
    ends = pairwise(sorted({0, *(cut % len(xml) for cut in cuts), len(xml)}))
    return b"".join(bz2.compress(xml[start:end]) for start, end in ends)


def scanned(folder, content, size, allow_partial=True):
    """The pages and the damage that are found in pieces of this size."""
    (path := folder / "dump").write_bytes(content)
    shards = {}
    sharder = Sharder(
        Path(mkdtemp(dir=folder)), lambda shard, pages: shards.update({shard.name: pages}),
        allow_partial=allow_partial,
    )  # fmt: skip
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_BYTES", size)
        try:
            [scan] = sharder.scan([str(path)], Workers(1), "Reading")
        except kgbuild.KgbuildError as refusal:
            return [], str(refusal)
    assert scan.shards == sorted(scan.shards)
    pages = [page for name in scan.shards for page in shards[name]]
    return sorted(pages, key=lambda page: page.site.language), scan.damage  # a shard has one site


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pieces")


exports = st.builds(
    dump_xml,
    st.lists(st.sampled_from(PAGES + ODD_PAGES), max_size=8),
    st.sampled_from(["en", "de"]),
)
streams = st.none() | st.lists(st.integers(0, 4000) | st.integers(0, 400_000), max_size=30)


@seeded
@given(st.lists(exports, min_size=1, max_size=3), streams, st.integers(1, 3000))
def test_any_split_gives_the_same_pages(folder, exports, cuts, size):
    xml = "".join(exports).encode()
    content = xml if cuts is None else multistream(xml, cuts)
    assert scanned(folder, content, size) == scanned(folder, xml, len(xml) * 10)


def test_a_page_tag_may_straddle_any_two_streams(folder):
    tags = [found.start() for found in re.finditer(b"<page>", XML)]
    for shift in range(-1, 8):
        content = multistream(XML, [tags[0] + 20, *(tag + shift for tag in tags[1:])])
        assert scanned(folder, content, 1) == scanned(folder, XML, 10**6)
        assert len(pieces_of(folder / "dump", 1)) > len(PAGES)


@seeded
@given(st.booleans(), st.booleans(), st.integers(0, 10**6), st.integers(1, 2000))
def test_damage_is_reported_as_in_a_file_read_whole(folder, is_packed, is_cut_off, at, size):
    tags = [found.start() for found in re.finditer(b"<page>", XML)]
    content = multistream(XML, tags[2::2]) if is_packed else XML
    at = len(content) // 3 + at % (len(content) * 2 // 3 - 2)
    content = content[:at] if is_cut_off else content[:at] + b"\0" + content[at + 1 :]
    (pages, damage), (whole, expected) = (scanned(folder, content, n) for n in (size, 10**6))
    assert bool(damage) == bool(expected)
    # How many pages come before bz2 fails depends on its buffers.
    assert [page.title for page in pages] == [f"River {n}" for n in range(len(pages))]
    assert not damage or not pages or f"after page {len(pages)}, {pages[-1].title!r}" in damage
    if not is_packed:
        assert (pages, damage) == (whole, expected)


def test_damage_in_a_piece_stops_a_build(folder):
    _, refusal = scanned(folder, XML[:-60], 500, allow_partial=False)
    assert re.search(r"after page 11, 'River 10'.*--allow-partial", refusal)


@pytest.mark.parametrize("content", [bz2.compress(XML), XML.decode().encode("utf-16"), b"-" * 99])
def test_other_files_are_one_piece(tmp_path, content):
    (tmp_path / "dump").write_bytes(content)
    assert [piece.is_whole for piece in pieces_of(tmp_path / "dump", 10)] == [True]


def test_workers_that_share_a_file_give_the_same_facts(tmp_path, monkeypatch):
    (dump := tmp_path / "dump.bz2").write_bytes(multistream(XML, range(400, len(XML), 400)))
    whole = kgbuild.build(dump, tmp_path / "whole", extract="infobox")
    monkeypatch.setattr(pieces, "PIECE_BYTES", 2000)
    assert len(pieces_of(dump)) > 2
    shared = kgbuild.build(dump, tmp_path / "shared", extract="infobox", jobs=2)
    assert facts(shared) == facts(whole) and shared.summary == whole.summary
