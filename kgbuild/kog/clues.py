"""All that an English article says of what its subject is."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from kgbuild.kog.heads import (
    before_modifiers,
    category_noun,
    defining_nouns,
    endings,
    is_common_noun,
    is_noun,
    known_ending,
    later_roles,
    listed_nouns,
    singular,
)
from kgbuild.kog.top import CONCEPT, EVENT, PERSON, PLACE, WORK, kind_of, senses_of
from kgbuild.wikitext.article import Article

type Source = Literal["sentence", "conjunct", "occupation", "title", "category"]
"""A conjunct may only modify the last noun of its definition: `a road and rail bridge` is no road."""

_LIFE_CATEGORY = re.compile(
    r"\d\S*(?: BCE?)? (?:births|deaths)$|Living people|Year of (?:birth|death)"
)
_LIFE_DATES = re.compile(r"^[^(]{3,80}\([^)]*(?:\bborn |\bdied |\d{3,4} ?[–—-] ?(?:\d\d? )?[A-Z])")
_HONOUR = re.compile(
    r".* of the (?:\w+ ){0,2}(?:Order|Legion|Légion)\b"
)  # its `Commanders` command nothing
_NO_SUBJECT = re.compile(r"Lists? of |.* (?:discography|filmography)$|.*\(disambiguation\)$")
_NO_DEFINITION = re.compile(
    r"\b(?:is (?:an?|the)(?: \w+)? (?:list|listing|timeline|discography)"
    r"|This (?:list|page|article)|(?:may|can)(?: also)? refer to)\b"
)
_FICTION = re.compile(r" (?:is|was|are|were) (?:\w+ ){0,4}fiction?al ")
_OCCUPATION_KEYS = frozenset(["occupation", "occupations", "occupation s", "profession"])
_QUALIFIER = re.compile(r" \(([^()]*)\)$")
_FIRST_VERB = re.compile(r" ((?:is|was|are|were|has|took) [a-z]+|[a-z]+ed|held|built|written)\b")
_WORD = re.compile(r"[a-z]{3,}")
_OPENING_WORDS = 12
LIFE_SIGNS = frozenset(["s:life category", "s:life dates", "k:birth date", "k:born", "v:was born"])
OFFICE_TITLE = "w:title is of an office"
PHRASE_TITLE = "w:title is a phrase in its sentence"
COMMON_TITLE = "w:title ends in a common word"


class NounClue(Struct, array_like=True, gc=False):
    noun: str
    source: Source
    evidence: str


class Clues(Struct, array_like=True, gc=False):
    title: str
    nouns: list[NounClue]
    features: list[str]
    """For the classifier of kinds. The letter before the colon names a feature's view."""
    is_generic: bool = False
    """Whether it is about a sort of thing, as `A bishop is ...` is, rather than one thing."""


def clues_of(article: Article) -> Clues:
    sentence, title = article.first_sentence, article.title
    if _NO_SUBJECT.match(title) or _NO_DEFINITION.search(sentence):
        return Clues(title, [], [])
    qualifier = _QUALIFIER.search(title)
    name = title[: qualifier.start()] if qualifier else title
    *conjuncts, defined = defining_nouns(sentence) or [""]
    shares_head = any(map(senses_of, defined.split()[:-1]))
    nouns = [
        NounClue(
            noun,
            "sentence" if is_noun(endings(noun)[-1]) and not shares_head else "conjunct",
            sentence,
        )
        for noun in conjuncts
    ]
    nouns += [NounClue(noun, "conjunct", sentence) for noun in later_roles(sentence)]
    features = []
    if defined:
        nouns.append(NounClue(defined, "sentence", sentence))
        features += _noun_features("d", defined)
    if verb := _FIRST_VERB.search(sentence, max(sentence.find(defined), 0)):
        features.append(f"v:{verb[1]}")
    for noun in (
        listed_nouns(qualifier[1])[-1:] if qualifier and qualifier[1][-3:].islower() else ()
    ):
        nouns.append(NounClue(noun, "title", title))
        features += _noun_features("d", noun)
    boxes = [box for box in article.infoboxes if box.subject == title]
    features += [f"t:{box.template}" for box in boxes[:1]]
    for field in (field for box in boxes for field in box.fields):
        if field.name in _OCCUPATION_KEYS:
            listed = (noun for value in field.values for noun in listed_nouns(value.value))
            nouns += [NounClue(noun, "occupation", field.wikitext) for noun in listed]
    features += [f"k:{field.name}" for box in boxes[:1] for field in box.fields]
    for category in article.categories:
        # `Bridges over the Rhine` has the Rhine as its topic, not as a member.
        if len(name) < 4 or name not in category:
            noun_or_none, more = _read_category(category)
            nouns += [NounClue(noun_or_none, "category", category)] if noun_or_none else []
            features += more
    features += ["s:life dates"] * bool(_LIFE_DATES.match(sentence))
    features += ["s:fictional"] * bool(_FICTION.search(sentence))
    features += [f"w:{word}" for word in _WORD.findall(sentence)[:_OPENING_WORDS]]
    features += _title_features(name)
    features += ["s:topic"] * (not boxes and not defined and _is_topic(name))
    # `The murder of Ann Roe` is filed under her year of death, and is no person.
    features += [PHRASE_TITLE] * (
        " of " in name and f"The {name[:1].lower()}{name[1:]}" in sentence
    )
    features += [OFFICE_TITLE] * _is_office(name)
    is_generic = _is_generic(name, sentence, bool(boxes)) or (not boxes and _is_located_topic(name))
    return Clues(title, nouns, list(dict.fromkeys(features)), is_generic)


def _is_generic(name: str, sentence: str, has_box: bool) -> bool:
    """Whether the sentence gives the title an indefinite article, or writes it as a common noun."""
    lower = name[:1].lower() + name[1:]
    if sentence.startswith((f"A {lower}", f"An {lower}", f"A {name}", f"An {name}")):
        return True
    is_common = lower != name and lower.islower() and f" {lower} " in sentence[: len(name) + 60]
    return is_common and not has_box


def _is_office(name: str) -> bool:
    """`Mayor of Leeds` is no one person."""
    holder, is_split, _ = name.partition(" of ")
    return bool(is_split) and _is_calling(holder.rpartition(" ")[2].lower())


def _is_calling(word: str) -> bool:
    noun = singular(word)
    return is_common_noun(noun) and kind_of(senses_of(noun)[0]) == PERSON


def _noun_features(view: str, noun: str) -> list[str]:
    """The noun that WordNet knows; and with its modifier, which often tells its sense."""
    known = known_ending(noun)
    return [f"{view}:{ending}" for ending in endings(noun)[-2:-1] if len(ending) > len(known)] + [
        f"{view}:{known}"
    ]


@lru_cache(maxsize=1 << 17)
def _read_category(category: str) -> tuple[str | None, list[str]]:
    if _LIFE_CATEGORY.match(category):
        return None, ["s:life category"]
    noun = None if _HONOUR.match(category) else category_noun(category)
    if category.startswith("Fictional ") and noun:
        return noun, ["s:fictional category"]
    if noun and " " not in category:
        # `Parties` means what its own wiki makes of it, whatever `Socialist parties` does elsewhere.
        return noun, [f"c:plain {noun}"]
    if noun:
        return noun, _noun_features("c", noun)
    return None, [f"w:category {category.rpartition(' ')[2].lower()}"]


def _is_topic(name: str) -> bool:
    """`History of Angola` and `Towns of Alberta` are not one thing, as `Battle of Hue` is."""
    subject = before_modifiers(name)
    head = subject.rpartition(" ")[2].lower()
    is_abstract = any(kind_of(sense) in (None, CONCEPT) for sense in senses_of(head)[:1])
    is_general = is_abstract or singular(head) != head
    return subject != name and subject[1:].islower() and is_general


def _is_located_topic(name: str) -> bool:
    """`Rock music in Ukraine` is one; `Massacre in Tarn` is an event."""
    subject, is_split, _ = name.partition(" in ")
    head = subject.rpartition(" ")[2].lower()
    if not (is_split and subject[1:].islower() and is_common_noun(singular(head))):
        return False
    return singular(head) != head or kind_of(senses_of(head)[0]) not in (EVENT, PLACE, WORK)


def _title_features(name: str) -> list[str]:
    words = name.partition(",")[0].split() or [name]
    head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
    features = [f"n:{head.lower()}"] * (len(words) > 1)
    if words[1:] and words[-1].islower():
        return [*features, COMMON_TITLE]
    if words[0].isdecimal():
        return [*features, "w:title starts with a number"]
    return [*features, f"w:title starts with {words[0]}" if words[1:] else "w:title is one word"]
