"""One job against two on a wiki that comes as one file. The target is 1.8 times as fast.

Usage: python benchmarks/one_file.py DUMP...   (multistream or plain parts, which are joined)
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from measuring import KGBUILD, children_cpu, measure

from kgbuild.engine.workers import Workers
from kgbuild.pipeline.build import planned
from kgbuild.sources.files import find_dumps
from kgbuild.sources.pieces import pieces_of
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.settings import Settings


def read_only(dump: Path, jobs: int) -> float:
    """Prints the cost of the stages that read the dump, and gives their wall time."""
    with tempfile.TemporaryDirectory() as root:
        start, own, others = time.perf_counter(), time.process_time(), children_cpu()
        with planned(
            Path(root), [str(dump)], Settings(extract=["infobox"]), Workers(jobs), Earlier()
        ):
            wall = time.perf_counter() - start
        own, others = time.process_time() - own, children_cpu() - others
    share = f", {own / (own + others):.1%} of it serial" if others else ""
    print(f"Reading, {jobs} job(s) {wall:7.2f} s wall {own + others:7.2f} s CPU{share}")
    return wall


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        dump = Path(name) / "dump"
        with dump.open("wb") as joined:
            for part in find_dumps(sys.argv[1:]):
                with Path(part).open("rb") as file:
                    shutil.copyfileobj(file, joined)
        print(f"{len(pieces_of(dump))} pieces")
        print(f"Two read {read_only(dump, 1) / read_only(dump, 2):.2f} times as fast.", flush=True)
        build = [*KGBUILD, "build", dump, "-o", f"{name}/graph", "--extract", "infobox", "--jobs"]
        one, two = measure(*build, 1), measure(*build, 2)
        print(f"Building, 1 job(s) {one}\nBuilding, 2 job(s) {two}")
        print(f"Two build {one.wall / two.wall:.2f} times as fast.")


if __name__ == "__main__":
    main()
