"""A wiki's pages in shards, the files that stages keep for each, and tasks that resume."""

from collections.abc import Callable, Iterable
from compression import zstd
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from string.templatelib import Template
from typing import Any, Self, cast

import msgspec
from msgspec import Struct

from kgbuild.engine import checkpoints
from kgbuild.engine.report import Report
from kgbuild.engine.workers import Workers
from kgbuild.graph.rows import WORK_COMPRESSION, Handle, write_rows
from kgbuild.graph.sql import json_rows


class Work(Struct):
    """The folder of an unfinished build. Its name is unique to the input and the settings."""

    folder: Path


class Shard(Struct):
    folder: Path
    name: str
    superseded: list[int] = []
    """The positions of older copies, and of articles that a selection leaves out."""


class _ForEachShard[Content](Handle[Content]):
    def path(self, shard: Shard) -> Path:
        return shard.folder / f"{shard.name}.{self.label}"


class ShardFiles[Content](_ForEachShard[Content]):
    """A compressed MessagePack file for each shard."""

    def save(self, shard: Shard, content: Content) -> None:
        with checkpoints.whole(self.path(shard)) as path:
            path.write_bytes(zstd.compress(msgspec.msgpack.encode(content), WORK_COMPRESSION))

    def load(self, shard: Shard) -> Content:
        packed = zstd.decompress(self.path(shard).read_bytes())
        return cast(Content, msgspec.msgpack.decode(packed, type=self.content))


class ShardRows[Row: Struct](_ForEachShard[Row]):
    """A file of rows for each shard, which DuckDB reads."""

    def save(self, shard: Shard, rows: Iterable[Row]) -> None:
        with checkpoints.whole(self.path(shard)) as path:
            write_rows(path, rows)

    def load(self, shard: Shard) -> list[Row]:
        lines = zstd.decompress(self.path(shard).read_bytes())
        return cast(list[Row], msgspec.json.Decoder(self.content).decode_lines(lines))

    def of(self, shards: Iterable[Shard]) -> Template:
        return json_rows([self.path(shard) for shard in shards], self.content)


class Shared[Content](Handle[Content]):
    """One file for all tasks. A worker decodes it once."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"{self.label}.msgpack"

    def saved(self, content: Content) -> Self:
        checkpoints.save(self.path, content)
        return self

    def load(self) -> Content:
        return cast(Content, _decoded(self.path, self.content))


_decoded = lru_cache(maxsize=4)(checkpoints.load)


@dataclass
class Corpus:
    """The shards that a build or an update reads."""

    shards: list[Shard]
    workers: Workers
    report: Report

    def run[*Inputs](
        self, description: str, task: Callable[[Shard, Report, *Inputs], None], *shared: *Inputs
    ) -> None:
        """Call `task(shard, report, *shared)` for each shard that a killed run has not finished."""
        once = partial(_once, description, task, shared)
        for report in self.workers.map(description, once, self.shards) if self.shards else ():
            self.report.merge(report)


def _once(
    description: str, task: Callable[..., None], shared: tuple[Any, ...], shard: Shard
) -> Report:
    def run() -> Report:
        task(shard, report := Report(), *shared)
        return report

    # A task's report is saved after its files, so it shows that they are whole.
    return checkpoints.once(shard.folder / f"{shard.name}.{description}.done", Report, run)
