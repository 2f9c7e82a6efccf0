"""The data files that ship with kgbuild."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    """`ontology`, `queries` or `fuseki`: inside the package in a wheel, beside it in a checkout."""
    installed = PACKAGE / "bundled" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


@cache
def table(name: str) -> dict[str, Any]:
    """A TOML table of the package, by its path there without the ending."""
    return tomllib.loads((PACKAGE / f"{name}.toml").read_text(encoding="utf-8"))
