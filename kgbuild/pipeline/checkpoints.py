"""Files that exist whole or not at all, so that a killed build can trust what it finds."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A name to write to, which becomes `path` if all goes well."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, value: object) -> None:
    with whole(path) as partial:
        partial.write_bytes(msgspec.msgpack.encode(value))


def load(path: Path, form: type[T]) -> T:
    return msgspec.msgpack.decode(path.read_bytes(), type=form)


def once(path: Path, form: type[T], make: Callable[[], T]) -> T:
    """What `make` gives, unless an earlier run has already saved that."""
    if path.exists():
        return load(path, form)
    value = make()
    save(path, value)
    return value
