"""How a build grows: varied copies of the dumps, against a tenth as many.

Usage: python benchmarks/scale.py DUMP... -o GRAPH [--copies 100] [--extract infobox]
GRAPH keeps the large build.
"""

import argparse
import tempfile
from pathlib import Path

from copies import write_copies
from measuring import KGBUILD, measure

from kgbuild.sources.files import find_dumps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+")
    parser.add_argument("-o", "--output", required=True)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--extract", default="infobox")
    arguments = parser.parse_args()
    options = ["-o", arguments.output, "--extract", arguments.extract, "--jobs", 2]
    with tempfile.TemporaryDirectory() as name:
        write_copies(find_dumps(arguments.dumps), Path(name), arguments.copies)
        files = sorted(Path(name).iterdir())
        tenth = measure(*KGBUILD, "build", *files[: len(files) // 10], *options)
        whole = measure(*KGBUILD, "build", *files, *options)
    size = sum(path.stat().st_size for path in Path(arguments.output).rglob("*")) / 1e6
    print(f"A tenth   {tenth}\nThe whole {whole}, {size:.0f} MB on disk")
    print(
        f"{whole.wall / tenth.wall:.1f} times the time, {whole.megabytes / tenth.megabytes:.1f} times the memory"
    )


if __name__ == "__main__":
    main()
