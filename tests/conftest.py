import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

import kgbuild

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")
# A shell starts background jobs deaf to Ctrl+C, which some tests press.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return kgbuild.demo(tmp_path_factory.mktemp("demo") / "graph")


@pytest.fixture(scope="session")
def real_data():
    """Real dumps and labels, which are not part of the project."""
    if not (folder := os.environ.get("KGBUILD_DATA")):
        pytest.skip("KGBUILD_DATA does not name a folder of real dumps")
    return Path(folder)


@pytest.fixture(scope="session")
def sample(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "graph"
    return kgbuild.build(real_data / "enwiki", folder, extract="infobox", base_ontology=False)
