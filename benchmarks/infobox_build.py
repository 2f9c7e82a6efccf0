"""The whole infobox build beside wtf_wikipedia only parsing the same pages.

Usage: python benchmarks/infobox_build.py DUMP...   (needs node and npm)
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import KGBUILD, measure

from kgbuild.sources.dump import Dump
from kgbuild.sources.files import find_dumps

HERE = Path(__file__).parent
RUNS = 3


def wtf_seconds(dumps: list[str], scratch: Path) -> float:
    subprocess.run(
        ["npm", "install", "--silent", "--no-package-lock", "--ignore-scripts"],
        cwd=HERE,
        check=True,
    )
    with (scratch / "pages.jsonl").open("w") as file:
        for page in (page for dump in dumps for page in Dump(dump)):
            if page.namespace == 0 and not page.redirect:
                print(json.dumps(page.text), file=file)
    return float(subprocess.check_output(["node", HERE / "wtf_parse.js", file.name]))


def main() -> None:
    dumps = find_dumps(sys.argv[1:])
    with tempfile.TemporaryDirectory() as name:
        rival = wtf_seconds(dumps, Path(name))
        print(f"wtf_wikipedia, parsing only {rival:21.2f} s CPU")
        costs = {}
        for jobs in (1, 2):
            command = [
                *KGBUILD,
                "build",
                *dumps,
                "-o",
                f"{name}/graph",
                "--extract",
                "infobox",
                "--jobs",
                jobs,
            ]
            cost = costs[jobs] = sorted(measure(*command) for _ in range(RUNS))[RUNS // 2]
            print(f"kgbuild build --jobs {jobs}      {cost}   {cost.cpu / rival:.2f} of its CPU")
        print(f"Two workers are {costs[1].wall / costs[2].wall:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
