"""The bundled sample wiki."""

import os
from pathlib import Path

from kgbuild.api.building import build
from kgbuild.api.graph import Graph
from kgbuild.errors import KgbuildError
from kgbuild.graph.folder import MANIFEST, Folder

DEMO_DUMP = Path(__file__).with_name("demo.xml")


def demo(output: str | os.PathLike[str] = "kgbuild-demo") -> Graph:
    """Build a small invented wiki, which has the rival templates and drifting keys of a real one."""
    if (Path(output) / MANIFEST).exists() and Folder.open(output).manifest.site.name != "Demo wiki":
        raise KgbuildError(
            f"{output} holds another graph, which the demo would replace. Choose another -o."
        )
    return build(DEMO_DUMP, output)
