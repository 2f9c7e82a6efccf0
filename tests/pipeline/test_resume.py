import os
import resource
import shutil
import signal
import subprocess
import threading
from contextlib import suppress

import psutil
import pytest
from servers import running, wait_for
from wikis import command, failure

import kgbuild
from kgbuild.engine import checkpoints
from kgbuild.graph.database import Database


@pytest.fixture
def root(tmp_path):
    return tmp_path / "graph"


@pytest.fixture
def arguments(dumps, root):
    return ["build", dumps, "-o", root, "--extract", "infobox", "--jobs"]


@pytest.fixture
def continues(dumps, root, is_complete, monkeypatch):
    """Runs the build again, and gives the number of checkpoints that it did not redo."""

    def again():
        finished = {*root.glob("work-*/*.overviews"), *root.glob("work-*/*.done")}
        saved, save = set(), checkpoints.save
        monkeypatch.setattr(checkpoints, "save", lambda p, value: (saved.add(p), save(p, value)))
        kgbuild.build(dumps, root, extract="infobox", jobs=1)
        assert is_complete(root) and saved and saved.isdisjoint(finished)
        return len(finished)

    return again


def is_over(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("file", "finished"),
    [
        ("0000-000000-000001.overviews", 1),
        ("wiki.msgpack", 4),
        ("0001-000000-000000.*claim_files", 6),
        ("data-*", 12),
        ("kgbuild.json", 12),
    ],
)
def test_a_killed_build_continues(arguments, pause, continues, file, finished):
    with running(command(*arguments, 1), env=pause.at(file)):
        pause.process()
    assert continues() == finished


@pytest.mark.parametrize("ending", ["SIGKILL", "Ctrl+C", "dead worker"])
def test_no_worker_outlives_its_build(arguments, pause, continues, ending):
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with running(
        command(*arguments, 2), env=pause.at("0002-000000-000000.*.done"), **options
    ) as build:
        worker, children = pause.process(), psutil.Process(build.pid).children(recursive=True)
        assert worker in [child.pid for child in children]
        if ending == "Ctrl+C":
            os.killpg(build.pid, signal.SIGINT)
        else:
            os.kill(build.pid if ending == "SIGKILL" else worker, signal.SIGKILL)
        wait_for(lambda: all(map(is_over, children)), seconds=20)
        message = build.stderr.read()
        assert build.wait() != 0 and "Traceback" not in message
    assert ("Run the same command again" in message) == (ending == "dead worker")
    assert continues() >= 4


@pytest.mark.parametrize(("room", "finished"), [(500, 0), (30_000, 8)])
def test_a_build_continues_after_a_full_disk(arguments, continues, room, finished):
    def fill_disk():  # writes fail part of the way, as on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert "run it again to continue" in failure(*arguments, 1, preexec_fn=fill_disk)
    assert continues() >= finished


def test_the_result_does_not_depend_on_jobs(dumps, root, is_complete):
    kgbuild.build(dumps, root, extract="infobox", jobs=3)
    assert is_complete(root)


def test_shards_of_other_settings_are_not_used(arguments, pause, dumps, root, is_complete):
    with running(command(*arguments, 1, "--template", "Unknown 1"), env=pause.at("data-*")):
        pause.process()
    kgbuild.build(dumps, root, extract="infobox", jobs=1)
    assert is_complete(root)


def test_checkpoints_are_out_of_reach_before_the_first_is_removed(tmp_path, monkeypatch):
    (work := tmp_path / "work-0123456789ab").mkdir()
    monkeypatch.setattr(shutil, "rmtree", lambda folder: None)  # as if killed here
    checkpoints.discard(work)
    assert not work.exists() and len(list(tmp_path.glob("work-" + "[0-9a-f]" * 12))) == 1


def test_ctrl_c_during_a_join_is_an_interrupt_like_any_other():
    with pytest.raises(KeyboardInterrupt), Database(1) as db:
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        db.run("SELECT sum(hash(n)) FROM range(100_000_000_000) numbers(n)")


def test_outlines_are_deleted_once_they_are_read(arguments, pause, root):
    with running(command(*arguments, 1), env=pause.at("data-*")):
        pause.process()
    assert list(root.glob("work-*/*.claim_files")) and not list(root.glob("work-*/*.outlines"))


@pytest.mark.parametrize(("free", "warns"), [(100, True), (10**9, False)])
def test_a_build_says_if_it_may_not_fit(dumps, root, monkeypatch, caplog, free, warns):
    usage = shutil.disk_usage(root.parent)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    kgbuild.build(dumps, root, extract="infobox", jobs=1)
    assert ("GB of disk" in caplog.text) == warns
