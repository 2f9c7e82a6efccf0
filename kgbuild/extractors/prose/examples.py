"""The articles that Kylin learns from, gathered from all shards into a file for each class."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from kgbuild.engine import checkpoints
from kgbuild.engine.shards import Shard
from kgbuild.engine.workers import Workers
from kgbuild.extractors.prose.documents import Openings
from kgbuild.matching.documents import Document

_DRAW_STEPS = 997
_SIZE_BYTES = 4
type Chosen = list[tuple[Shard, dict[str, list[str]]]]
"""Each shard's titles, by class."""


class Examples(Struct):
    folder: Path

    def gather(self, chosen: Chosen, classes: Collection[str], workers: Workers) -> None:
        """Make the files that these classes lack. It reads each shard at most once."""
        missing = {name for name in classes if not self._path(name).exists()}
        tasks = [
            (shard, wanted)
            for shard, titles in chosen
            if (wanted := {name: titles[name] for name in missing & titles.keys()})
        ]
        with ExitStack() as files:
            drafts = {n: files.enter_context(checkpoints.whole(self._path(n))) for n in missing}
            for draft in drafts.values():
                draft.touch()
            for by_class in workers.results(_packed, tasks) if tasks else ():
                for name, packed in by_class.items():
                    with drafts[name].open("ab") as file:
                        file.write(len(packed).to_bytes(_SIZE_BYTES) + packed)

    def drawn(self, weights: dict[str, float]) -> Iterator[Document]:
        """`weights` has the share of each class's articles to take."""
        for name, weight in weights.items():
            for title, article in self._articles(name):
                if zlib.adler32(title.encode()) % _DRAW_STEPS < weight * _DRAW_STEPS:
                    yield msgpack.decode(article, type=Document)

    def _articles(self, name: str) -> Iterator[tuple[str, Raw]]:
        with self._path(name).open("rb") as file:
            while size := int.from_bytes(file.read(_SIZE_BYTES)):
                yield from msgpack.decode(file.read(size), type=dict[str, Raw]).items()

    def _path(self, name: str) -> Path:
        # With a checksum, since some file systems take `Road` and `ROAD` for one name.
        return self.folder / f"{zlib.crc32(name.encode()):08x}-{name[:40]}.examples"


def _packed(task: tuple[Shard, dict[str, list[str]]]) -> dict[str, bytes]:
    shard, wanted = task
    articles = Openings().load(shard)
    return {
        name: msgpack.encode({title: articles[title] for title in titles if title in articles})
        for name, titles in wanted.items()
    }
