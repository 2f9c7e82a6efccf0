import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from servers import free_port, is_listening, running, wait_for
from wikis import command

import kgbuild

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def cluster(workers, folder, env=None):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        scheduler = stack.enter_context(running([*DASK, "scheduler", "--port", port, *LOOPBACK]))
        worker = [*DASK, "worker", address, "--no-nanny", "--nthreads", 2, *LOOPBACK]
        for _ in range(workers):
            stack.enter_context(running([*worker, "--local-directory", folder], env=env, cwd="/"))
        wait_for(lambda: is_listening(port))
        if workers:
            with distributed.Client(address) as client:
                client.wait_for_workers(workers, timeout=60)
        yield address, scheduler


def build_on(address, dumps, root):
    arguments = ["build", dumps.name, "-o", root, "--extract", "infobox", "--scheduler", address]
    return running(command(*arguments), cwd=dumps.parent, stderr=subprocess.PIPE, text=True)


def test_a_cluster_gives_the_same_graph_though_a_worker_dies(dumps, tmp_path, pause, is_complete):
    with (
        cluster(2, tmp_path, pause.at("0001-000000-000000.*claim_files")) as (address, _),
        build_on(address, dumps, tmp_path / "graph") as build,
    ):
        os.kill(pause.process(), signal.SIGKILL)
        assert build.wait(60) == 0, build.stderr.read()
    assert is_complete(tmp_path / "graph")


def test_a_lost_scheduler_costs_no_finished_shard(dumps, tmp_path, pause, is_complete):
    root = tmp_path / "graph"
    with (
        cluster(1, tmp_path, pause.at("0001-000000-000000.*claim_files")) as (address, scheduler),
        build_on(address, dumps, root) as build,
    ):
        pause.process()
        scheduler.kill()
        assert build.wait(60) == 1
        message = build.stderr.read()
    assert "Lost the Dask scheduler" in message and "Traceback" not in message
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.5s"}),
        pytest.raises(kgbuild.KgbuildError, match="Cannot reach a Dask scheduler"),
    ):
        kgbuild.build(dumps, root, extract="infobox", scheduler=address)
    assert len(list(root.glob("work-*/*.overviews"))) == 4
    kgbuild.build(dumps, root, extract="infobox", jobs=1)
    assert is_complete(root)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that differs between processes")
def test_storage_that_is_not_shared_is_named(dumps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.xml").write_text("<mediawiki/>")
    with cluster(1, tmp_path) as (address, _):
        with pytest.raises(kgbuild.KgbuildError, match="cannot write to /proc/self/cwd/graph"):
            kgbuild.build(dumps, "/proc/self/cwd/graph", extract="infobox", scheduler=address)
        with pytest.raises(kgbuild.KgbuildError, match="cannot read /proc/self/cwd/mine"):
            kgbuild.build("/proc/self/cwd/mine.xml", "graph", extract="infobox", scheduler=address)


def test_a_cluster_without_workers_is_named(dumps, tmp_path):
    with (
        cluster(0, tmp_path) as (address, _),
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        pytest.raises(kgbuild.KgbuildError, match="has no worker"),
    ):
        kgbuild.build(dumps, tmp_path / "graph", extract="infobox", scheduler=address)


def test_without_dask_the_extra_is_named(dumps, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(kgbuild.KgbuildError, match=r"pip install '\.\[dask\]'"):
        kgbuild.build(dumps, tmp_path / "graph", scheduler="tcp://127.0.0.1:1")
