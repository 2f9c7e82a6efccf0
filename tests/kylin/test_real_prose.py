"""A guard against a drop in quality. It is no measurement: the shipped models know these articles."""

from itertools import islice

import msgspec

import kgbuild
from kgbuild.evaluation.cutting import save_pages
from kgbuild.evaluation.held_out import cut_infoboxes, tally
from kgbuild.extractors.prose.reconciling import IS_STATED
from kgbuild.fact import Fact
from kgbuild.graph.database import Database
from kgbuild.graph.schema import Facts
from kgbuild.graph.tables import stored_rows
from kgbuild.sources.dump import Dump
from kgbuild.sources.page import Site

ARTICLES, CUT_SHARE = 300, 0.8


def test_the_default_graph_restores_cut_infoboxes_precisely(real_data, tmp_path):
    [part] = (real_data / "enwiki").glob("*multistream7.xml.bz2")
    dump = save_pages(tmp_path / "slice.xml", Site(), islice(Dump(str(part)), ARTICLES))
    (cut := tmp_path / "cut").mkdir()
    truths = cut_infoboxes([str(dump)], cut, CUT_SHARE, jobs=1)
    graph = kgbuild.build(cut, tmp_path / "graph", extract="infobox,kylin,woe", jobs=1)
    with Database() as db:
        rows = db.column(t"""
            SELECT to_json(f) FROM {stored_rows(graph.folder, Facts())} f
            WHERE {IS_STATED} AND flag IS NULL
        """)
    found = [msgspec.json.decode(row, type=Fact) for row in rows]
    score = tally(truths, found, lambda *_: "all")["all"]
    assert score.precision >= 0.9
    assert score.right >= 1.8 * len(truths)
