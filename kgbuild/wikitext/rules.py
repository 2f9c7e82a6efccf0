"""What a user adds to kgbuild's knowledge of templates and units."""

import os

from msgspec import Struct

from kgbuild.errors import KgbuildError
from kgbuild.user_files import read_toml
from kgbuild.values.units import conversion
from kgbuild.wikitext.families import FAMILIES


class Rules(Struct, forbid_unknown_fields=True):
    families: dict[str, list[str]] = {}
    """Template names by the family that renders them."""
    text: dict[str, str] = {}
    """Wikitext with {{{parameters}}}, by template name."""
    units: dict[str, str] = {}
    """Pint units by spelling."""
    infoboxes: dict[str, bool] = {}
    """Templates that are, or are not, infoboxes."""


def read_rules(path: str | os.PathLike[str]) -> Rules:
    rules = read_toml(path, Rules)
    if unknown := sorted(rules.families.keys() - FAMILIES.keys()):
        raise KgbuildError(
            f"{path}: there is no family {unknown[0]!r}. Use one of: {', '.join(FAMILIES)}."
        )
    for unit in rules.units.values():
        conversion(unit)
    return rules
