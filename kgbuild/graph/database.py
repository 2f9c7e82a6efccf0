"""DuckDB, which does every join and count that is as large as the wiki."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from kgbuild.graph.rows import write_rows

MEMORY_PER_THREAD_MB = 400
_ROW_GROUP = 30_000


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def file_list(paths: Iterable[Path]) -> str:
    """Paths for DuckDB's readers, which would take `[`, `*` and `?` in them for wildcards."""
    escaped = (str(path).translate({ord(mark): f"[{mark}]" for mark in "[*?"}) for path in paths)
    return f"[{', '.join(map(literal, escaped))}]"


class Database:
    def __init__(self, threads: int | None = None, scratch: Path | None = None) -> None:
        import duckdb  # here, so that worker processes never load it

        self._scratch = tempfile.TemporaryDirectory(prefix="kgbuild-", dir=scratch)
        self.scratch = Path(self._scratch.name)
        self.connection = duckdb.connect(config={"temp_directory": str(self.scratch)})
        self.run("SET preserve_insertion_order = false")
        # In a notebook without ipywidgets the bar is off, and DuckDB refuses even to set it so.
        if self.one("SELECT current_setting('enable_progress_bar')"):
            self.run("SET enable_progress_bar = false")
        if threads:
            memory = MEMORY_PER_THREAD_MB * (threads + 1)
            self.run(f"SET threads = {threads}; SET memory_limit = '{memory}MB'")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        # DuckDB turns Ctrl+C into this error, and would still finish the query before closing.
        interrupted = kind is RuntimeError and str(error) == "Query interrupted"
        if interrupted:
            self.connection.interrupt()
        self.connection.close()
        self._scratch.cleanup()
        if interrupted:
            raise KeyboardInterrupt from None

    def run(self, sql: str) -> None:
        self.connection.execute(sql)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.connection.execute(sql, parameters or None).fetchall()

    def one(self, sql: str) -> Any:
        return self.rows(sql)[0][0]

    def stream(self, sql: str) -> Iterator[Any]:
        self.connection.execute(sql)
        while batch := self.connection.fetchmany(4096):
            yield from batch

    def read_json(self, paths: Sequence[Path], columns: dict[str, str]) -> str:
        """A table expression for files that `write_rows` wrote."""
        types = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in columns.items())
        options = f"format = 'newline_delimited', columns = {{{types}}}"
        return f"read_json({file_list(paths)}, {options})"

    def create(self, name: str, columns: dict[str, str], rows: Iterable[Sequence[Any]]) -> None:
        path = self.scratch / f"{name}.json"
        write_rows(path, (dict(zip(columns, row, strict=True)) for row in rows))
        self.run(f"CREATE OR REPLACE TABLE {name} AS FROM {self.read_json([path], columns)}")

    def save(self, query: str, path: Path) -> None:
        options = f"COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE {_ROW_GROUP}"
        self.run(f"COPY ({query}) TO {literal(path)} (FORMAT parquet, {options})")

    def save_lines(self, query: str, path: Path) -> None:
        """A one-column query as the lines of a file."""
        self.run(
            f"COPY ({query}) TO {literal(path)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01')"
        )
