"""Tables typed by their rows, and rows as JSON lines, the quickest way from Python into DuckDB."""

import re
from collections.abc import Iterable
from compression import zstd
from functools import cache
from itertools import batched
from pathlib import Path
from types import get_original_bases
from typing import Any, ClassVar, get_args

import msgspec
from msgspec import Struct, inspect

WORK_COMPRESSION = 1
"""The level of zstd for work files: a low one, since they are short-lived and speed matters more."""
_BATCH = 10_000
_SQL_TYPES: dict[type, str] = {
    inspect.StrType: "VARCHAR",
    inspect.LiteralType: "VARCHAR",
    inspect.IntType: "BIGINT",
    inspect.FloatType: "DOUBLE",
    inspect.BoolType: "BOOLEAN",
    inspect.DictType: "JSON",
}


class Handle[Content]:
    """Stands for data that is kept elsewhere. A subclass says what the data is, and names it."""

    label: ClassVar[str]
    """The subclass's name in snake case."""
    content: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        cls.label = re.sub("(?<!^)(?=[A-Z])", "_", cls.__name__.lstrip("_")).lower()
        if arguments := get_args(get_original_bases(cls)[0]):
            cls.content = arguments[0]


class Table[Row: Struct](Handle[Row]):
    """A table of a database. Its columns are the fields of `Row`."""


@cache
def columns(row: type[Struct]) -> dict[str, str]:
    """The SQL type of each field."""
    return {
        field.name: _sql_type(inspect.type_info(field.type))
        for field in msgspec.structs.fields(row)
    }


def _sql_type(field: inspect.Type) -> str:
    match field:
        case inspect.UnionType(types=types):
            return _sql_type(next(one for one in types if not isinstance(one, inspect.NoneType)))
        case inspect.CollectionType(item_type=item):
            return f"{_sql_type(item)}[]"
    return _SQL_TYPES[type(field)]


def write_rows(path: Path, rows: Iterable[Struct]) -> None:
    encoder = msgspec.json.Encoder()
    with zstd.open(path, "wb", level=WORK_COMPRESSION) as file:
        file.write(b"")  # with no write at all, the file would be no zstd
        file.writelines(map(encoder.encode_lines, batched(rows, _BATCH, strict=False)))
