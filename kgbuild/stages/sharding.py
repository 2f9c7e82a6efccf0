"""Dumps shared out among the workers in pieces, and their pages cut into shards."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from kgbuild.engine import checkpoints
from kgbuild.engine.shards import Shard
from kgbuild.engine.workers import Workers
from kgbuild.sources.dump import BadPiece, Dump, Reached
from kgbuild.sources.files import STDIN
from kgbuild.sources.page import Page, Site
from kgbuild.sources.pieces import Piece, pieces_of

SHARD_CHARACTERS = 4_000_000
SHARD_PAGES = 20_000


class Scan(Struct):
    """What was read of a dump, or of one piece."""

    source: str
    shards: list[str] = []
    characters: dict[str, int] = field(default_factory=dict)
    """By wiki: one file of Wikimedia Enterprise's may hold several."""
    damage: str | None = None
    reached: Reached = Reached()

    def extend(self, later: Scan) -> None:
        self.shards += later.shards
        for wiki, size in later.characters.items():
            self.characters[wiki] = self.characters.get(wiki, 0) + size
        self.source, self.damage = later.source, later.damage or self.damage
        self.reached += later.reached


class _Task(NamedTuple):
    name: str
    """Names sort as the pages stand in the dumps."""
    source: str
    piece: Piece
    before: Reached | None = None

    @property
    def size(self) -> int:
        return (self.piece.end or Path(self.source).stat().st_size) - self.piece.start


@dataclass(frozen=True)
class Sharder:
    """Calls `write` with the pages of each shard. What a killed run has finished is not read again."""

    folder: Path
    write: Callable[[Shard, list[Page]], None]
    prefix: str = ""
    allow_partial: bool = False
    every_revision: bool = False

    def scan(self, files: list[str], workers: Workers, description: str) -> list[Scan]:
        """One for each file."""
        plans = {
            file: [
                _Task(f"{self.prefix}{number:04}-{at:06}", file, piece)
                for at, piece in enumerate([Piece()] if file == STDIN else pieces_of(Path(file)))
            ]
            for number, file in enumerate(files)
        }
        on_disk = [task for file, tasks in plans.items() if file != STDIN for task in tasks]
        with self._progress(on_disk, workers, description) as done:
            results = workers.results(self._scan_once, on_disk)
            return [
                self._joined(tasks, map(self._scan_once, tasks) if file == STDIN else results, done)
                for file, tasks in plans.items()
            ]

    def _joined(
        self, tasks: list[_Task], results: Iterator[Scan | None], done: dict[str, int]
    ) -> Scan:
        whole, is_complete = Scan(tasks[0].source), False
        for task, scan in zip(tasks, islice(results, len(tasks)), strict=True):
            if task.source != STDIN:
                done[task.name] = task.size
            if is_complete:
                continue
            if not scan:
                # Only reading on from the last good cut tells damage from a bad cut, and its place.
                rest = replace(task.piece, end=None)
                scan = self._scan_once(_Task(f"{task.name}on", task.source, rest, whole.reached))
                assert scan
                is_complete = True
            whole.extend(scan)
        return whole

    def _scan_once(self, task: _Task) -> Scan | None:
        """None for a piece that cannot be read alone."""
        try:
            path = self.folder / f"{task.name}.scan"
            return checkpoints.once(path, Scan, lambda: self._scan(task))
        except BadPiece:
            return None

    def _scan(self, task: _Task) -> Scan:
        dump = Dump(
            task.source, allow_partial=self.allow_partial, every_revision=self.every_revision,
            piece=task.piece, before=task.before,
        )  # fmt: skip
        names: list[str] = []
        characters: Counter[str] = Counter()
        for pages in _batches(dump):
            names.append(f"{task.name}-{len(names):06}")
            self.write(Shard(self.folder, names[-1]), pages)
            characters[pages[0].site.identity] += sum(len(page.text) for page in pages)
            if task.piece.is_whole:
                self._position_file(task).write_text(str(dump.position()))
        return Scan(dump.name, names, characters, dump.damage, dump.reached)

    def _position_file(self, task: _Task) -> Path:
        return self.folder / f"{task.name}.position"

    @contextmanager
    def _progress(
        self, tasks: list[_Task], workers: Workers, description: str
    ) -> Iterator[dict[str, int]]:
        """Gives the bytes read by task. A file that is one piece tells its own, as it may take hours."""
        done, finished = dict.fromkeys((task.name for task in tasks), 0), threading.Event()
        uncut = [task for task in tasks if task.piece.is_whole]
        with workers.step(description, sum(task.size for task in tasks) or None) as bar:

            def follow() -> None:
                while not finished.wait(0.25):
                    for task in uncut:
                        with suppress(OSError, ValueError):
                            position = int(self._position_file(task).read_text())
                            done[task.name] = max(done[task.name], position)
                    workers.progress.update(bar, completed=sum(done.values()))

            threading.Thread(target=follow, daemon=True).start()
            try:
                yield done
            finally:
                finished.set()


def _batches(dump: Dump) -> Iterator[list[Page]]:
    waiting: dict[Site, list[Page]] = {}
    size, site, pages = 0, None, []
    for page in dump:
        if page.site is not site:
            site, pages = page.site, waiting.setdefault(page.site, [])
        pages.append(page)
        size += len(page.text)
        if size >= SHARD_CHARACTERS or len(pages) >= SHARD_PAGES:
            yield from waiting.values()
            waiting, size, site = {}, 0, None
    yield from waiting.values()
