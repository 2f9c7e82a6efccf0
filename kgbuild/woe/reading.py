"""Text of any length as batches of sentences, each handed on as soon as it is whole."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kgbuild.errors import KgbuildError
from kgbuild.matching.documents import MAX_SENTENCE
from kgbuild.wikitext.prose import ABBREVIATION

Located = tuple[int, str]
"""A sentence, after the number of characters before it."""
BLOCK = 1 << 16
_TEXT_FILES = (".txt", ".text", ".md")
_LINE_END = re.compile("\n")
_SENTENCE_END = re.compile(
    rf"(?=[.!?]){ABBREVIATION}[.!?][\"”’')]*+(?=[^\S\n]*+\n|\s++[\"“‘'(]?[A-ZÀ-Þ0-9])|\n[^\S\n]*+\n"
)


def text_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(p for p in path.rglob("*") if p.suffix.lower() in _TEXT_FILES and p.is_file())
    if not found:
        raise KgbuildError(f"{path} holds no {', '.join(_TEXT_FILES)} file. Name a text file.")
    return found


def file_blocks(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as file:
            yield from stream_blocks(file, str(path))
    except OSError as error:
        raise KgbuildError(f"Cannot read {path}: {error.strerror}.") from None


def stream_blocks(stream: io.BufferedIOBase, name: str) -> Iterator[str]:
    """Whatever has arrived, so that a slow pipe is answered line by line."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    try:
        while (block := stream.read1(BLOCK)) and b"\0" not in block:
            yield decoder.decode(block)
        if not block:
            yield decoder.decode(b"", final=True)
            return
    except UnicodeDecodeError:
        pass
    raise KgbuildError(f"{name} is not UTF-8 text. Save it as UTF-8.")


def string_blocks(text: str) -> Iterator[str]:
    return (text[start : start + BLOCK] for start in range(0, len(text), BLOCK))


def sentences(blocks: Iterable[str], one_a_line: bool = False) -> Iterator[list[Located]]:
    """Lines may be wrapped. A long run with no sentence end is cut, to bound the memory."""
    ending, pending, offset = _LINE_END if one_a_line else _SENTENCE_END, "", 0
    for block in blocks:
        pending += block
        batch, start = [], 0
        while end := _next_end(ending, pending, start):
            batch += _trimmed(pending[start:end], offset + start)
            start = end
        pending, offset = pending[start:], offset + start
        yield batch
    yield _trimmed(pending, offset)


def _next_end(ending: re.Pattern[str], text: str, start: int) -> int | None:
    limit = start + 2 * MAX_SENTENCE
    if match := ending.search(text, start, limit):
        return match.end()
    return None if len(text) < limit else text.rfind(" ", start + 1, limit) + 1 or limit


def _trimmed(text: str, offset: int) -> list[Located]:
    sentence = text.strip()
    return [(offset + text.index(sentence), sentence)] if sentence else []
