"""The noun at the head of a phrase, and the WordNet sense that it has on a wiki."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from kgbuild.lexicon import lookup, wordnet
from kgbuild.resources import table

SYNONYMS: dict[str, str] = table("kog/senses")["synonyms"]
PREFERRED: dict[str, str] = table("kog/senses")["preferred"] | SYNONYMS
IGNORED_HEADS = frozenset(table("kog/senses")["ignored"]["heads"])
TOO_GENERAL = frozenset(table("kog/senses")["ignored"]["classes"])

# WordNet's files of acts, animals, artifacts, works, events, food, groups, places, natural
# objects, phenomena, plants, bodies and substances: what articles are about.
_THING_FILES = frozenset([3, 4, 5, 6, 8, 10, 11, 13, 14, 15, 17, 19, 20, 27])
_END_OF_HEAD = re.compile(
    r" (?:of|in|from|by|at|on|for|to|with|who|whose|which|that|as|about|under|during|between|near"
    r"|within|along|since|when|where|best|most|currently|now|born|known|written|built|made|set|held"
    r"|shot|sunk|won|found|using|featuring|involving|serving|playing|living|containing|starring"
    r"|based|located|situated|composed|consisting|lying|regarding|alongside|through|over|against"
    r"|(?!building|painting|meeting|crossing|recording|bombing|shooting|king|wing|ring)[a-z]{2,}(?:ed|ing)"
    r"(?= (?:in|by|at|on|from|to|for|as|with|after|into|near|during|between|an?|the)\b))\b| \("
)
_COLLECTIVES = ("people", "personnel", "series", "clergy", "nobility")


class Noun(NamedTuple):
    lemma: str
    person_senses: tuple[str, ...]
    thing_sense: str | None
    prefers_person: bool


def is_person_synset(synset: str) -> bool:
    return wordnet.PERSON in wordnet.lineage(synset)


@cache
def kinds(synset: str) -> frozenset[str]:
    """Its lineage as the ontology has it: nobody who asks for organisms means people."""
    above = wordnet.lineage(wordnet.PERSON) - {wordnet.PERSON} if is_person_synset(synset) else ()
    return wordnet.lineage(synset).difference(above, TOO_GENERAL)


def before_modifiers(phrase: str) -> str:
    """A noun phrase without what follows its head: `Rivers of Ohio` gives `Rivers`."""
    end = _END_OF_HEAD.search(phrase)
    return phrase[: end.start()] if end else phrase


def senses_of(lemma: str) -> list[str]:
    preferred = PREFERRED.get(lemma)
    senses = wordnet.senses(lemma)
    return [preferred, *(s for s in senses if s != preferred)] if preferred else senses


def names_of(synset: str) -> list[str]:
    own, *others = wordnet.lemmas(synset)
    others = [name for name in others if SYNONYMS.get(name, synset) == synset]
    return [own, *others, *(name for name, meant in SYNONYMS.items() if meant == synset)]


def head_lemma(words: list[str]) -> str | None:
    """The longest known noun that ends a phrase of lower-case words."""
    endings = dict.fromkeys([wordnet.singular(words[-1]), words[-1]]) if words else ()
    for start in range(max(0, len(words) - 3), len(words)):
        for ending in endings:
            form = " ".join([*words[start:-1], ending])
            if form in PREFERRED or form.replace(" ", "_") in lookup("senses"):
                return form
    last = words[-1].rpartition("-")[2] if words else ""
    return head_lemma([last]) if words and last != words[-1] else None


def head_noun(phrase: str, plural: bool = False) -> Noun | None:
    """With `plural`, only a plural head counts: `Operas` holds operas, `Opera` is a topic."""
    *modifiers, last = phrase.rsplit(" ", 3)[-3:]
    if plural and not (last.islower() or (not modifiers and last.istitle())):
        return None  # `Chicago Bears` is a name
    # Names make no compound nouns, and leaving them out lets most phrases share an answer.
    words = [word.lower() for word in modifiers[-2:] if word.lower() in lookup("word_counts")]
    return _head_noun((*words, last.lower()), plural)


@lru_cache(maxsize=1 << 16)
def _head_noun(words: tuple[str, ...], plural: bool) -> Noun | None:
    if plural and wordnet.singular(words[-1]) == words[-1] and not words[-1].endswith(_COLLECTIVES):
        return None
    lemma = head_lemma(list(words))
    return _noun(lemma) if lemma and lemma not in IGNORED_HEADS else None


@lru_cache(maxsize=1 << 14)
def _noun(lemma: str) -> Noun:
    senses = senses_of(lemma)
    people = [sense for sense in senses[:6] if is_person_synset(sense)]
    things = [
        sense
        for sense in senses[:3]
        if sense not in people
        and (wordnet.lexicographer_file(sense) in _THING_FILES or sense == PREFERRED.get(lemma))
    ]
    prefers_person = bool(people) and people[0] == senses[0]
    thing = (
        things[0]
        if things
        and not prefers_person
        and things[0] in senses[:2]
        and things[0] not in TOO_GENERAL
        else None
    )
    return Noun(lemma, tuple(people[:1] if lemma in PREFERRED else people), thing, prefers_person)
