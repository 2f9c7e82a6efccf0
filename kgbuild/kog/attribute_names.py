"""The names of attributes, cleaned so that the spellings of one attribute coincide."""

import tomllib
from functools import cache, lru_cache

from msgspec import Struct, convert

from kgbuild.lexicon import wordnet
from kgbuild.resources import bundled
from kgbuild.values.model import Value


class CoreAttribute(Struct):
    kind: str | None = None
    of: str | None = None
    not_of: str | None = None
    same: list[str] = []
    """A name may end in @synset, to hold only for the classes under that synset."""
    narrower: list[str] = []
    aliases: list[str] = []


class Core(Struct):
    words: dict[str, str]
    events: dict[str, str]
    attributes: dict[str, CoreAttribute]


@cache
def core() -> Core:
    text = (bundled("ontology") / "core.toml").read_text(encoding="utf-8")
    return convert(tomllib.loads(text), Core)


def name_for_value(name: str, value: Value) -> str:
    """`born` holds a birth date and a birth place; each value goes to its own attribute."""
    event = core().events.get(name)
    if event and value.kind == "date":
        return f"{event} date"
    if event and (value.kind == "entity" or value.within):
        return f"{event} place"
    return name


@lru_cache(maxsize=1 << 16)
def clean_name(name: str, class_words: frozenset[str] = frozenset()) -> str:
    """`ship date of launch`, in the class ship, gives `launch date`."""
    spelled = core().words
    words = " ".join(spelled.get(word, word) for word in name.split()).split()
    if words[-1:] == ["s"] and len(words) > 1:  # spouse(s)
        words.pop()
    if len(words) > 1 and words[0] in class_words and words[1] not in ("of", "number"):
        words.pop(0)
    if len(words) > 1 and words[0] == "number" and wordnet.singular(words[-1]) != words[-1]:
        words = words[2:] if words[1] == "of" else words[1:]
    if len(words) == 3 and words[1] == "of":
        words = [words[2], words[0]]
    return " ".join(words) or name


@lru_cache(maxsize=1 << 16)
def signature(name: str) -> str:
    """Equal for names that differ only in spaces and plurals."""
    return "".join(map(wordnet.singular, name.split()))


@cache
def _core_names() -> dict[str, list[tuple[str, str]]]:
    found: dict[str, list[tuple[str, str]]] = {}
    for name, attribute in core().attributes.items():
        for spelling in (name, *attribute.same):
            spelling, _, scope = spelling.partition("@")
            found.setdefault(signature(spelling), []).append((name, scope))
    return found


def core_name(name: str, value_type: str, lineage: frozenset[str]) -> str:
    """The core vocabulary's name for an attribute, if it has one that fits; else `name`."""
    for known, scope in _core_names().get(signature(name), ()):
        kind = core().attributes[known].kind
        fits = (
            kind in (None, value_type)
            or signature(known) == signature(name)
            or value_type == "text"
        )
        if fits and (not scope or scope in lineage):
            return known
    return name


def core_parents(name: str, value_type: str, lineage: frozenset[str]) -> list[str]:
    """The core attributes that `name` is narrower than, in a class with this WordNet lineage."""
    found = []
    for parent in _core_narrower().get(signature(name), ()):
        attribute = core().attributes[parent]
        in_scope = (not attribute.of or attribute.of in lineage) and attribute.not_of not in lineage
        is_name = attribute.kind == "place" and value_type in ("entity", "text")
        if in_scope and (attribute.kind in (None, value_type) or is_name):
            found.append(parent)
    return found


@cache
def _core_narrower() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, attribute in core().attributes.items():
        for narrower in attribute.narrower:
            found.setdefault(signature(narrower), []).append(name)
    return found
