"""SQL written as t-strings, so that all quoting is done here."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from string.templatelib import Interpolation, Template

from msgspec import Struct

from kgbuild.graph.rows import Table, columns

type Sql = Template | str
"""A plain string must be a constant."""


class Identifier(str):
    """The name of a column."""


def rendered(sql: Sql) -> str:
    """A value becomes a literal, a table its name, and a template itself. `{text:sql}` is trusted.

    >>> rendered(t"FROM pages WHERE title IN {["Ann's"]} {t"LIMIT {5}"}")
    "FROM pages WHERE title IN ['Ann''s'] LIMIT 5"
    """
    return "".join(
        part if isinstance(part, str) else part.value if part.format_spec else _quoted(part.value)
        for part in ([sql] if isinstance(sql, str) else sql)
    )


def _quoted(value: object) -> str:
    match value:
        case Template():
            return rendered(value)
        case Table():
            return f'"{value.label}"'
        case Identifier():
            return '"' + value.replace('"', '""') + '"'
        case str() | Path():
            return "'" + str(value).replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
        case None:
            return "NULL"
        case int() | float():
            return str(value)
        case dict():
            return "{" + ", ".join(f"{_quoted(k)}: {_quoted(v)}" for k, v in value.items()) + "}"
        case Iterable():
            return f"[{', '.join(map(_quoted, value))}]"
    raise TypeError(f"{value!r} has no form in SQL")


def joined(separator: str, parts: Iterable[Template]) -> Template:
    return Template(*[piece for part in parts for piece in (separator, Interpolation(part))][1:])


def no_rows(row: type[Struct]) -> Template:
    fields = ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in columns(row).items())
    return t"(SELECT {fields:sql} LIMIT 0)"


def json_rows(paths: Sequence[Path], row: type[Struct]) -> Template:
    """The rows of files that `write_rows` wrote."""
    options = t"format = 'newline_delimited', compression = 'zstd', columns = {columns(row)}"
    return t"read_json({_files(paths)}, {options})" if paths else no_rows(row)


def parquet_rows(*paths: Path) -> Template:
    return t"read_parquet({_files(paths)})"


def _files(paths: Iterable[Path]) -> Template:
    """DuckDB would take `[`, `*` and `?` in a path for wildcards, and `a=b/` for a column."""
    escaped = [str(path).translate({ord(mark): f"[{mark}]" for mark in "[*?"}) for path in paths]
    return t"{escaped}, hive_partitioning = false"


def pairs(mapping: Mapping[str, str]) -> Template:
    """A small dictionary as a table of two columns."""
    return (
        t"(SELECT unnest({list(mapping)}::VARCHAR[]), unnest({list(mapping.values())}::VARCHAR[]))"
    )
