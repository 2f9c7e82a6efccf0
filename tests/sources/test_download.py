import gzip
import time

import pytest
from servers import serving
from wikis import box, dump_xml, facts, failure

import kgbuild
from kgbuild.sources.download import download

DATE = "Wed, 01 Jan 2020 00:00:00 GMT"


class Host:
    """Serves one file, and breaks off after `limit` bytes of each reply."""

    def __init__(self, content, validators=None, limit=None, replies=100):
        self.content, self.limit, self.replies, self.starts = content, limit, replies, []
        self.validators = {"ETag": '"1"'} if validators is None else validators

    def __call__(self, request):
        if len(self.starts) >= self.replies:
            return 503, {}, b""
        start, size, headers = 0, len(self.content), dict(self.validators)
        if request.headers["If-Range"] in self.validators.values():
            start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        self.starts.append(start)
        headers["Content-Length"] = size - start
        return 206 if start else 200, headers, self.content[start:][: self.limit]


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


def fetched(address, folder):
    return download(f"{address}/dump.xml", folder, lambda done, total: None).read_bytes()


@pytest.mark.parametrize("validators", [{"ETag": '"1"'}, {"ETag": 'W/"1"', "Last-Modified": DATE}])
def test_a_download_continues_however_often_it_breaks_off(tmp_path, validators):
    host, seen = Host(bytes(range(200)), validators, limit=20), []
    with serving(host) as address:
        copy = download(address, tmp_path, lambda *progress: seen.append(progress))
    assert copy.read_bytes() == host.content
    assert host.starts == list(range(0, 200, 20)) and seen[-1] == (200, 200)


@pytest.mark.parametrize(
    ("before", "after", "start"),
    [({"ETag": '"1"'}, {"ETag": '"1"'}, 4), ({"ETag": '"1"'}, {"ETag": '"2"'}, 0), ({}, {}, 0)],
)
def test_a_second_run_continues_only_what_is_surely_the_same_file(tmp_path, before, after, start):
    host = Host(b"0123456789", before, limit=4, replies=1)
    with serving(host) as address:
        with pytest.raises(kgbuild.KgbuildError, match="same command later"):
            fetched(address, tmp_path)
        host.validators, host.limit, host.replies = after, None, 2
        host.content = host.content if start else b"abcdefghij"
        assert fetched(address, tmp_path) == host.content
    assert host.starts == [0, start]


def test_a_build_from_a_url_downloads_again_only_after_a_change(tmp_path):
    def dump(length):
        return gzip.compress(dump_xml({"Wend": box("Infobox river", length=length)}).encode())

    with serving(host := Host(dump("5 km"))) as address:

        def length():
            graph = kgbuild.build(f"{address}/d.xml.gz?x=1", tmp_path, extract="infobox")
            return facts(graph, attribute="length")[0]["value"]

        assert length() == 5000
        host.limit = 0
        assert length() == 5000
        host.content, host.validators, host.limit = dump("6 km"), {"ETag": '"2"'}, None
        assert length() == 6000


def test_a_wrong_url_is_named_and_leaves_no_folder(tmp_path):
    with serving(lambda request: (404, {}, b"")) as address:
        assert "HTTP 404" in failure("build", f"{address}/d.xml", "-o", tmp_path / "graph")
    assert not (tmp_path / "graph").exists()
