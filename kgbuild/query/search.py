"""Classes and properties found by words in their names."""

from collections.abc import Iterable

from kgbuild.kog.model import Class, Ontology
from kgbuild.kog.property_model import Property
from kgbuild.lexicon import wordnet
from kgbuild.lexicon.words import split_words
from kgbuild.query.folding import folded
from kgbuild.query.spelling import near_spellings


def search_classes(ontology: Ontology, text: str, limit: int) -> list[Class]:
    """The classes with instances, where a word of the name or of an alias starts with the text.

    The text may be a plural or an id. Failing those, it may be a whole name with one slip.
    """
    return _by_name(((c, c.instances) for c in ontology.classes.values()), text)[:limit]


def search_properties(ontology: Ontology, text: str, limit: int) -> list[Property]:
    """As `search_classes`, for the properties that are used."""
    return _by_name(((p, p.uses) for p in ontology.properties.values()), text)[:limit]


def _by_name[T: Class | Property](sized: Iterable[tuple[T, int]], text: str) -> list[T]:
    if not (words := folded(text).split()):
        return []
    typed, singular = " ".join(words), " ".join([*words[:-1], wordnet.singular(words[-1])])
    forms = {typed, singular, folded(" ".join(split_words(text))) or typed}
    used = [(term, size, folded(term.name)) for term, size in sized if size]
    found = [
        (term, size, name)
        for term, size, name in used
        if _starts_a_word(forms, folded(" | ".join([term.name, term.id, *term.aliases])))
    ]
    if not found:
        near = near_spellings(typed) | near_spellings(singular)
        found = [(term, size, name) for term, size, name in used if name in near]
    found.sort(key=lambda f: (f[2] not in forms, not _starts_a_word(forms, f[2]), -f[1], f[0].id))
    return [term for term, _, _ in found]


def _starts_a_word(forms: set[str], names: str) -> bool:
    return any(f" {form}" in f" {names}" for form in forms)
