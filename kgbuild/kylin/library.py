"""Models saved, loaded, and filled out with those that ship with kgbuild."""

import gzip
from pathlib import Path

import msgspec

from kgbuild.kylin.model import Models
from kgbuild.resources import PACKAGE

FILE_NAME = "kylin.msgpack.gz"
SHIPPED = PACKAGE / "kylin"
ENOUGH_ARTICLES = 100
"""So many of a wiki's own examples teach better than any number of another's."""


def save_models(models: Models, folder: Path) -> None:
    packed = msgspec.msgpack.encode(models, order="deterministic")
    (folder / FILE_NAME).write_bytes(gzip.compress(packed, 6, mtime=0))


def load_models(folder: Path) -> Models:
    return msgspec.msgpack.decode(gzip.decompress((folder / FILE_NAME).read_bytes()), type=Models)


def combined(own: Models, lent: Models) -> Models:
    """Both sets as one. A lent model stands in where the dump gave too few examples for a good one."""
    profiles = lent.profiles | own.profiles
    for name in own.profiles.keys() & lent.profiles.keys():
        profiles[name].usage = lent.profiles[name].usage | own.profiles[name].usage
    for name, profile in own.profiles.items():  # a class that is new here follows its ancestors
        if name not in lent.profiles and (
            above := [lent.profiles[a] for a in profile.lineage if a in lent.profiles]
        ):
            profile.usage = max(above, key=lambda parent: len(parent.lineage)).usage | profile.usage
    groups = {}
    for group in sorted(own.groups.keys() | lent.groups.keys()):
        chosen = {model.property: model for model in lent.groups.get(group, ())}
        for model in own.groups.get(group, ()):
            rival = chosen.get(model.property)
            if not rival or model.articles >= min(ENOUGH_ARTICLES, rival.articles):
                chosen[model.property] = model
        groups[group] = [chosen[name] for name in sorted(chosen)]
    classifiers = own.classifiers + lent.classifiers
    classifiers.sort(key=lambda classifier: -min(classifier.articles, 3000))
    return Models(classifiers, profiles, groups, own.lexicon, own.judge)
