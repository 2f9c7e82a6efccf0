"""Models saved, loaded, and filled out with those that ship with kgbuild."""

import gzip
from pathlib import Path

import msgspec

from kgbuild.kylin.model import Models
from kgbuild.resources import PACKAGE

FILE_NAME = "kylin.msgpack.gz"
SHIPPED = PACKAGE / "kylin"
_ENOUGH_ARTICLES = 100


def save_models(models: Models, folder: Path) -> None:
    (folder / FILE_NAME).write_bytes(
        gzip.compress(msgspec.msgpack.encode(models, order="deterministic"), 6, mtime=0)
    )


def load_models(folder: Path) -> Models:
    return msgspec.msgpack.decode(gzip.decompress((folder / FILE_NAME).read_bytes()), type=Models)


def combined(own: Models, lent: Models) -> Models:
    """A lent extractor stands in where the dump gave too few examples to train one as good."""
    profiles = lent.profiles | own.profiles
    for name in own.profiles.keys() & lent.profiles.keys():
        profiles[name].usage = lent.profiles[name].usage | own.profiles[name].usage
    for name, profile in own.profiles.items():  # a class that is new here follows its ancestors
        if name not in lent.profiles and (
            above := [lent.profiles[a] for a in profile.lineage if a in lent.profiles]
        ):
            profile.usage = max(above, key=lambda each: len(each.lineage)).usage | profile.usage
    groups = {}
    for group in sorted(own.groups.keys() | lent.groups.keys()):
        chosen = {each.property: each for each in lent.groups.get(group, ())}
        for each in own.groups.get(group, ()):
            if each.property not in chosen or each.articles >= min(
                _ENOUGH_ARTICLES, chosen[each.property].articles
            ):
                chosen[each.property] = each
        groups[group] = [chosen[name] for name in sorted(chosen)]
    classifiers = sorted(
        own.classifiers + lent.classifiers, key=lambda each: -min(each.articles, 3000)
    )
    return Models(classifiers, profiles, groups, own.lexicon, own.judge)
