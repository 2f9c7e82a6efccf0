"""A Java runtime, for Fuseki and the OWL reasoner."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from kgbuild.downloads import conda_package

LEAST_VERSION = 17


@cache
def java() -> Path:
    """The user's, if it is recent enough; else one that is fetched."""
    home = os.environ.get("JAVA_HOME")
    for found in (home and shutil.which("java", path=Path(home) / "bin"), shutil.which("java")):
        if found:
            banner = subprocess.run([found, "-version"], capture_output=True, text=True).stderr
            version = re.search(r'version "(\d+)', banner)
            if version and int(version[1]) >= LEAST_VERSION:
                return Path(found).resolve()
    return program(conda_package("openjdk", "21"), "java").resolve()


def program(prefix: Path, name: str) -> Path:
    folders = os.pathsep.join(
        str(prefix / folder) for folder in ("bin", "Library/bin", "Library/lib/jvm/bin")
    )
    return Path(shutil.which(name, path=folders) or name)
