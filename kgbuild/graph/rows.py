"""Rows as JSON lines, the quickest way from a worker into DuckDB."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec


def write_rows(path: Path, rows: Iterable[Any]) -> None:
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))


def columns(text: str) -> dict[str, str]:
    """`"a, b INT"` as names and types; a column without a type is text."""
    parts = (part.strip().partition(" ") for part in text.split(","))
    return {name: kind or "VARCHAR" for name, _, kind in parts}
