"""Updates of one page, by the kind of edit. The target is 2 s, whatever the graph's size.

Usage: python benchmarks/updating.py GRAPH DUMP   (one of the dumps that the graph was built from)
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import KGBUILD, measure

from kgbuild.sources.dump import Dump
from kgbuild.sources.dump_writer import write_dump

YEAR = re.compile(r"(?<=\{\{Birth date and age\|)19\d\d")
PLACE = re.compile(r"(birth_place *= *\[\[)[^\]]+")
EDITS = {
    "A date": lambda text: YEAR.sub("1911", text),
    "The prose": lambda text: f"{text}\nThis was added.",
    "A link": lambda text: PLACE.sub(r"\1Reykjavík", text),
}


def main() -> None:
    graph, dump = sys.argv[1:]
    page = next(p for p in Dump(dump) if YEAR.search(p.text) and PLACE.search(p.text))
    with tempfile.TemporaryDirectory() as scratch:
        root, changes = shutil.copytree(graph, f"{scratch}/graph"), Path(scratch) / "changes.xml"
        for name, edit in EDITS.items():
            page.text, page.revision = edit(page.text), page.revision + 1
            with changes.open("wb") as file:
                write_dump(file, page.site, f"{page.site.url}Main_Page", [[page]])
            print(f"{name:10}", measure(*KGBUILD, "update", root, changes), flush=True)


if __name__ == "__main__":
    main()
