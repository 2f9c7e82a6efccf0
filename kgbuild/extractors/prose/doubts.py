"""Signs that a sentence does not say what was read from it. The words here are listed by hand."""

import re
from functools import lru_cache

from kgbuild.lexicon import wordnet
from kgbuild.values.geography import geography
from kgbuild.woe import marks

_WORD = re.compile(r"n['’]t|[a-z]+?(?=n['’]t)|[a-z]+")
_CLAUSE_START = re.compile(
    r"[;:()]|, (?=[a-z]|[A-Z]\w+ (?:was|is|had) )| (?:but|and|until|(?:al)?though) "
)
_DEFEATS = marks.FAILURES | marks.CONDITIONS | {"unsuccessfully"}
_OWNED = re.compile(
    r"(?:^|[;,] | (?:and|but|while) )(?:[Hh]is|[Hh]er|[Tt]heir|\w+['’]s)((?: [a-z-]+){1,2})"
)
_BACK_TO_SUBJECT = re.compile(r"\b(?:s?he|him|the family)\b")

_NOW = re.compile(r"\b(?:currently|now|is|are|plays|since)\b")
_NO_LONGER = re.compile(r"\b(?:former(?:ly)?|previously|retired)\b")
_PAST = re.compile(r"\b(?:former(?:ly)?|previously|was|were|had|spent|[a-z]+ed)\b")
_ENDING = re.compile(
    r"(?:\b(?:to|through|and)|[–-]) ?$|\b(?:until|till|end|last|final|retir|clos|ceas|died|abolish"
    r"|dis(?:solv|band|establish|continu)|(?:de|in)activ)"
)
_BOUND = re.compile(r"\b(?:after|before|between|or) $")
_ALTERNATIVE = re.compile(r" or \d")
_BEGINNING = re.compile(r"\b(?:began|begun|started|broke out|since)\b")
_ORDER = frozenset("first second third last final next previous".split())
_EMPTY = frozenset("date year time name entity".split())
_LAYOUT = frozenset("plain raw text custom manual".split())


def is_doubtful(name: str, words: str, sentence: str) -> bool:
    """Whether the `words` of a sentence may be no value of the property that has this `name`.

    >>> is_doubtful("party", "Whig", "He was not a Whig candidate.")
    True
    """
    before, name_words = sentence[: max(sentence.find(words), 0)], name.lower().split()
    after = sentence[len(before) :].removeprefix(words)
    return (
        _is_opaque(name_words)
        or _is_denied(before)
        or (_is_a_relatives(before) and not any(map(_is_relative, name_words)))
        or _lacks_its_time(set(name_words), before, sentence)
        or _is_inexact_date(name_words, before, after)
    )


def is_other_sort_of_place(name: str, words: str, value: str) -> bool:
    """A county is no country, and a Russian player need not have been born in Russia."""
    earth = geography("en")
    if name == "country":
        return words not in earth.nations and value not in earth.nations
    return name.endswith(" place") and words in earth.demonyms


def _is_inexact_date(name: list[str], before: str, after: str) -> bool:
    """Whether it is only a bound, one of two guesses, or the start of a thing that went on."""
    is_guess = bool(_BOUND.search(before) or _ALTERNATIVE.match(after))
    return "date" in name and (is_guess or (not name[1:] and bool(_BEGINNING.search(before))))


def _is_opaque(name: list[str]) -> bool:
    """`final date` does not say of what, and `position plain` names a way to show a field."""
    is_only_order = not _ORDER.isdisjoint(name) and set(name) <= _ORDER | _EMPTY
    return is_only_order or not _LAYOUT.isdisjoint(name[1:][-1:])


def _is_denied(before: str) -> bool:
    clause = _WORD.findall(_CLAUSE_START.split(before)[-1].lower().replace("no. ", ""))
    return marks.negates(clause) or not _DEFEATS.isdisjoint(clause)


def _is_a_relatives(before: str) -> bool:
    """Whether the clause is about someone else: "their eldest son died in Leeds"."""
    return any(
        any(map(_is_relative, owned[1].split()))
        and not _BACK_TO_SUBJECT.search(before, owned.end())
        for owned in _OWNED.finditer(before)
    )


@lru_cache(maxsize=1 << 12)
def _is_relative(noun: str) -> bool:
    senses = wordnet.senses(wordnet.singular(noun))[:2]
    return any("relative.n.01" in wordnet.lineage(sense) for sense in senses)


def _lacks_its_time(name: set[str], before: str, sentence: str) -> bool:
    """`current club`, `past teams` and `end date` say when, and so must their sentence."""
    if "current" in name:
        return not _NOW.search(sentence) or bool(_NO_LONGER.search(before))
    if name & {"past", "former"}:
        return bool(_NOW.search(before)) and not _PAST.search(sentence)
    return bool(name & {"end", "ended", "final", "last"}) and not _ENDING.search(before.lower())
