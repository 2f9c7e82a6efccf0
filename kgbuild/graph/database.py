"""DuckDB, which does every join and count that is as large as the wiki."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from string.templatelib import Template
from types import TracebackType
from typing import Any, Self

from msgspec import Struct

from kgbuild.graph.rows import Table, write_rows
from kgbuild.graph.sql import Sql, json_rows, no_rows, rendered

MEMORY_PER_THREAD_MB = 400
_ROW_GROUP = 30_000


class Database:
    def __init__(self, threads: int | None = None, scratch: Path | None = None) -> None:
        import duckdb  # here, so that worker processes never load it

        self._scratch = tempfile.TemporaryDirectory(prefix="kgbuild-", dir=scratch)
        self.scratch = Path(self._scratch.name)
        self.connection = duckdb.connect(config={"temp_directory": str(self.scratch)})
        self.run("SET preserve_insertion_order = false; SET parquet_metadata_cache = true")
        # In a notebook without ipywidgets the bar is off, and DuckDB refuses even to set it so.
        if self.one("SELECT current_setting('enable_progress_bar')"):
            self.run("SET enable_progress_bar = false")
        if threads:
            memory = f"{MEMORY_PER_THREAD_MB * (threads + 1)}MB"
            self.run(t"SET threads = {threads}; SET memory_limit = {memory}")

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

    @contextmanager
    def session(self) -> Iterator[Self]:
        """The same database for another thread, with variables and temporary tables of its own."""
        own = copy(self)
        with self.connection.cursor() as own.connection:
            yield own

    def run(self, sql: Sql) -> Any:
        return self.connection.execute(rendered(sql))

    def rows(self, sql: Sql) -> list[Any]:
        return list(self.run(sql).fetchall())

    def column(self, sql: Sql) -> list[Any]:
        return [row[0] for row in self.rows(sql)]

    def one(self, sql: Sql) -> Any:
        return self.column(sql)[0]

    def stream(self, sql: Sql) -> Iterator[Any]:
        result = self.run(sql)
        while batch := result.fetchmany(4096):
            yield from batch

    def make[T: Table[Any]](self, table: T, content: Template | Iterable[Struct]) -> T:
        """Fill a table from Python's rows, or from a query that gives some of its columns."""
        if not isinstance(content, Template):
            path = self.scratch / f"{table.label}.json"
            write_rows(path, content)
            content = t"FROM {json_rows([path], table.content)}"
        self.run(t"""
            CREATE OR REPLACE TABLE {table} AS FROM {no_rows(table.content)};
            INSERT INTO {table} BY NAME {content}
        """)
        return table

    def view[T: Table[Any]](self, table: T, query: Template) -> T:
        """Like `make`, but nothing is copied. The query gives every column, in order."""
        self.run(t"CREATE OR REPLACE VIEW {table} AS {query}")
        return table

    def save(self, query: Template, path: Path) -> None:
        options = t"COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE {_ROW_GROUP}"
        self.run(t"COPY ({query}) TO {path} (FORMAT parquet, {options})")

    def save_lines(self, query: Template, path: Path) -> None:
        """Write a one-column query as the lines of a file."""
        unquoted = t"HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01'"
        self.run(t"COPY ({query}) TO {path} (FORMAT csv, {unquoted})")
