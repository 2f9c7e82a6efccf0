"""A graph folder: a manifest that names one generation of data, switched in whole."""

import hashlib
import os
import shutil
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kgbuild.downloads import cache_folder
from kgbuild.errors import KgbuildError
from kgbuild.graph.rows import Table
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.kog.model import Ontology
from kgbuild.sources.page import Site

FORMAT = 2
MANIFEST = "kgbuild.json"
MODELS = "models"
OVERRIDES = "overrides.toml"
ONTOLOGY_FILE, SETTINGS_FILE, WIKI_FILE = "ontology.json", "settings.json", "wiki.msgpack"
SKIPPED_FILE = "skipped.log"


class Summary(Struct):
    """What a build found."""

    counts: dict[str, int] = {}
    facts: dict[str, int] = {}
    """By extractor."""
    skipped: dict[str, int] = {}
    unrendered_templates: dict[str, int] = {}
    notes: list[str] = []


class Manifest(Struct):
    format: int
    data: str
    """The subfolder with the current generation."""
    base: str
    site: Site
    summary: Summary
    complete_until: str = ""
    """The graph has every change that its wiki made before this time. Empty if that is unknown."""


class _Format(Struct):
    format: int


def stored_format(root: Path) -> int:
    return msgspec.json.decode((root / MANIFEST).read_bytes(), type=_Format).format


class Folder:
    """One generation of a graph. Its files never change; stores are derived from them on demand."""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        self.root, self.manifest = root, manifest
        self.data = root / manifest.data
        self.vocabulary = Vocabulary(manifest.base)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Folder:
        root = Path(path).absolute()
        if not (root / MANIFEST).is_file():
            state = "holds no finished graph" if root.exists() else "does not exist"
            raise KgbuildError(f"{path} {state}. Make one with: kgbuild build DUMP -o {path}")
        try:
            if (version := stored_format(root)) > FORMAT:
                raise KgbuildError(
                    f"{path} has format {version}, and this kgbuild reads up to {FORMAT}. Upgrade kgbuild."
                )
            folder = cls(root, msgspec.json.decode((root / MANIFEST).read_bytes(), type=Manifest))
        except msgspec.DecodeError as error:
            raise KgbuildError(
                f"{root / MANIFEST} is damaged ({error}). Build the graph again."
            ) from None
        if not folder.data.is_dir():
            raise KgbuildError(
                f"{folder.data} is missing. Copy the whole graph folder, or build it again."
            )
        if folder.manifest.format < FORMAT:
            from kgbuild.graph.migration import migrate

            # Derived like a store, so that the stored files are never touched.
            folder.data = folder.derived(f"format-{FORMAT}", partial(migrate, folder.data))
        return folder

    def path_of(self, table: Table[Any]) -> Path:
        return self.data / f"{table.label}.parquet"

    @cached_property
    def ontology(self) -> Ontology:
        return msgspec.json.decode((self.data / ONTOLOGY_FILE).read_bytes(), type=Ontology)

    def derived(self, name: str, make: Callable[[Path], None]) -> Path:
        """A folder made from the tables at first use. `make` fills the folder that it is given."""
        target = self.data / "stores" / name
        if not target.exists() and not os.access(self.data, os.W_OK):
            owner = hashlib.sha256(bytes(self.data)).hexdigest()[:16]
            target = cache_folder() / "read-only-graphs" / owner / name
            target.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not target.exists():
            from filelock import FileLock

            target.parent.mkdir(exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not target.exists():
                    draft = target.with_name(f"{name}.partial")
                    shutil.rmtree(draft, ignore_errors=True)
                    draft.mkdir()
                    make(draft)
                    draft.rename(target)
        return target

    def publish(self) -> None:
        """Make this generation the graph, in one step, and drop the others."""
        draft = self.root / f"{MANIFEST}.partial"
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(self.manifest)) + b"\n")
        # After a power cut, the manifest must not name files that never reached the disk.
        for path in (draft, *filter(Path.is_file, self.data.rglob("*"))):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        draft.replace(self.root / MANIFEST)
        for old in self.root.glob("data-" + "[0-9a-f]" * 12):
            if old != self.data:
                shutil.rmtree(old, ignore_errors=True)
