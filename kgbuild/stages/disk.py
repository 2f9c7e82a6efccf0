"""The disk that a build needs: estimated before it starts, and given back as it goes."""

import logging
import shutil
from pathlib import Path

from kgbuild.engine.shards import Corpus
from kgbuild.sources.archives import SIGNATURES
from kgbuild.stages.gathering import Gathered
from kgbuild.stages.scanning import Dumps, Outlines

_PACKING = 3.5  # bytes of XML in each compressed byte
# A build's peak, for each byte of XML, as measured on English Wikipedia.
_DISK_FOR_INFOBOXES, _DISK_FOR_TEXT = 1, 3.5
_GIGABYTE = 1e9


class Freed:
    """The largest work files are gone."""


def free_disk(gathered: Gathered, outlines: Outlines, corpus: Corpus) -> Freed:
    """Once the facts are gathered, every task that reads outlines is saved as done."""
    corpus.workers.release()  # and the joins to come need their memory
    for shard in corpus.shards:
        outlines.path(shard).unlink(missing_ok=True)
    return Freed()


def warn_of_short_disk(dumps: Dumps, work: Path) -> None:
    """It is no refusal: a dump with old revisions, or a selection from one, needs far less."""
    files = [path for path in map(Path, dumps.files) if path.is_file()]
    needed = sum(map(_unpacked_size, files))
    needed *= _DISK_FOR_TEXT if dumps.keep_text else _DISK_FOR_INFOBOXES
    # What an earlier try has written is part of the need.
    free = shutil.disk_usage(work).free + sum(path.stat().st_size for path in work.iterdir())
    if needed > free:
        logging.getLogger("kgbuild").warning(
            "This build may need %.1f GB of disk, and %s has %.1f GB free. If the disk fills, "
            "make room and run the build again to continue.",
            needed / _GIGABYTE, work.parent, free / _GIGABYTE,
        )  # fmt: skip


def _unpacked_size(path: Path) -> float:
    with path.open("rb") as file:
        return path.stat().st_size * (_PACKING if file.peek().startswith(SIGNATURES) else 1)
