"""The weights in a model file of crfsuite.

The library gives them only by printing the model and parsing that, which takes as long as training.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = struct.Struct("<28x3I")
"""Of the file: where its features, its labels and its attributes are."""
_FEATURES_HEADER = struct.Struct("<8xI")
_FEATURE = struct.Struct("<3Id")
_NAMES_HEADER = struct.Struct("<16x2I")
_NAME_HEADER = struct.Struct("<4xI")


class Weight(NamedTuple):
    is_transition: bool
    source: str
    """A feature; or for a transition, the label before."""
    label: str
    weight: float


def read_weights(model: bytes) -> Iterator[Weight]:
    features_at, labels_at, attributes_at = _HEADER.unpack_from(model)
    labels, attributes = _names(model, labels_at), _names(model, attributes_at)
    [count] = _FEATURES_HEADER.unpack_from(model, features_at)
    start = features_at + _FEATURES_HEADER.size
    rows = _FEATURE.iter_unpack(model[start : start + count * _FEATURE.size])
    for is_transition, source, label, weight in rows:
        sources = labels if is_transition else attributes
        yield Weight(bool(is_transition), sources[source], labels[label], weight)


def _names(model: bytes, table: int) -> list[str]:
    """A table of strings, by their numbers. Each ends in a zero byte."""
    count, index = _NAMES_HEADER.unpack_from(model, table)
    names = []
    for offset in struct.unpack_from(f"<{count}I", model, table + index):
        [size] = _NAME_HEADER.unpack_from(model, table + offset)
        start = table + offset + _NAME_HEADER.size
        names.append(model[start : start + size - 1].decode())
    return names
