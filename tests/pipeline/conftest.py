import os
from pathlib import Path

import pytest
from servers import wait_for
from wikis import box, facts, write_dump

import kgbuild
from kgbuild.stages.sharding import SHARD_CHARACTERS


@pytest.fixture(scope="package")
def dumps(tmp_path_factory):
    """Three files, the first of two shards, whose pages depend on one another's."""
    folder = tmp_path_factory.mktemp("dumps")
    for part in range(3):
        pages = {"Long": "==A==\n" + "-" * SHARD_CHARACTERS} if part == 0 else {}
        pages |= {
            f"River {part}.{n}": box(
                "Stream" if n % 2 else "Infobox river",
                length=f"{n + 1} km {{{{unknown {n % 3}}}}}",
                mouth=f"[[Old sea {(part + 1) % 3}]]",
            )
            for n in range(12)
        }
        pages[f"Old sea {part}"] = f"#REDIRECT [[Sea {part}]]"
        pages["Twice"] = box("Infobox river", length=f"{part + 1} m")
        if part == 2:
            pages["Template:Stream"] = "#REDIRECT [[Template:Infobox river]]"
        write_dump(folder / f"{part}.xml", pages)
    return folder


@pytest.fixture(scope="package")
def is_complete(dumps, tmp_path_factory):
    """Asserts that a folder holds what one job gives when nothing stops it, and no more."""

    def contents(root):
        graph = kgbuild.open(root)
        return sorted(map(str, facts(graph))), graph.folder.ontology, graph.summary

    whole = tmp_path_factory.mktemp("whole")
    kgbuild.build(dumps, whole, extract="infobox", jobs=1)
    expected = contents(whole)

    def check(root):
        assert contents(root) == expected
        assert len([entry for entry in root.iterdir() if entry.is_dir()]) == 1
        return True

    return check


class Pause:
    """Holds a process just before it finishes a file; see pausing/sitecustomize.py."""

    def __init__(self, folder):
        self._mark = folder / "paused"

    def at(self, name):
        """The environment that does it."""
        path = [str(Path(__file__).parent / "pausing"), os.environ.get("PYTHONPATH")]
        return os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, path)),
            "PAUSE_AT": name,
            "PAUSE_MARK": str(self._mark),
        }

    def process(self):
        wait_for(self._mark.is_symlink)
        return int(self._mark.readlink().name)


@pytest.fixture
def pause(tmp_path):
    return Pause(tmp_path)
