"""Penn tags at a small part of spaCy's cost, from a network that `scripts/make_tagger.py` distils.

A word is the sum of a few hashed vectors, and one hidden layer reads five words at a time.
"""

import re
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

WEIGHTS_FILE = Path(__file__).with_name("tagger.npz")
BUCKETS = 1 << 15
REACH = 2
"""How many words on each side the network sees."""
_BATCH = 256
_REPEATS = re.compile(r"(.)\1{2,}")
_SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "x" * 26 + "X" * 26 + "d" * 10
)


def tag(sentences: list[list[str]]) -> list[list[str]]:
    """A tag for each token. Give it many sentences at once.

    >>> tag([["She", "was", "born", "in", "Oslo", "."]])
    [['PRP', 'VBD', 'VBN', 'IN', 'NNP', '.']]
    """
    weights, tagged = _weights(), []
    for first in range(0, len(sentences), _BATCH):
        batch = sentences[first : first + _BATCH]
        rows, word_at, positions = encode(batch)
        vectors = weights["embeddings"][rows].sum(axis=1)
        windows = vectors[word_at[positions[:, None] + np.arange(-REACH, REACH + 1)]]
        hidden = windows.reshape(-1, len(weights["hidden"])) @ weights["hidden"]
        scores = np.maximum(hidden + weights["bias"], 0) @ weights["output"]
        tags, start = weights["tags"][scores.argmax(axis=1)].tolist(), 0
        for words in batch:
            tagged.append(tags[start : start + len(words)])
            start += len(words)
    return tagged


def encode(
    sentences: list[list[str]],
) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.intp]]:
    """Each distinct word's hashes; the padded text as word numbers; where its real words are."""
    padding = [""] * REACH
    text = padding.copy()
    for words in sentences:
        text += [word or " " for word in words] if "" in words else words
        text += padding
    numbers = {word: number for number, word in enumerate(dict.fromkeys(text))}
    rows = np.frombuffer(b"".join(map(_hashes, numbers)), np.int32).reshape(len(numbers), -1)
    word_at = np.fromiter(map(numbers.__getitem__, text), np.intp, len(text))
    return rows, word_at, np.flatnonzero(word_at)


@lru_cache(maxsize=1 << 17)
def _hashes(word: str) -> bytes:
    lower = word.lower()
    shape = _REPEATS.sub(r"\1\1", word.translate(_SHAPES))
    features = (lower, word, shape, lower[:3], lower[-2:] + shape[:1], lower[-3:], lower[-4:])
    hashes = [crc32(f.encode(errors="replace"), seed) % BUCKETS for seed, f in enumerate(features)]
    return np.array(hashes, np.int32).tobytes()


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS_FILE) as stored:
        weights = dict(stored)
    weights["embeddings"] = weights["embeddings"].astype(np.float32) * weights["scale"]
    weights["tags"] = weights["tags"].astype(object)
    return weights
