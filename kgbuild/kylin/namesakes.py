"""Whether a text that has the subject's name is about the subject, or about a namesake."""

import math
import re
from statistics import median

from kgbuild.kylin.features import year_of
from kgbuild.lexicon import lookup, wordnet
from kgbuild.matching.documents import Document, Extraction, Sentence
from kgbuild.matching.mentions import MentionFinder
from kgbuild.matching.subject import Subject

_WORD = re.compile(r"[^\W\d_]{3,}|\d{4}")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_BIRTH = re.compile(r"^(?:[A-Z][\w.'-]* ){1,5}(?:\((?:born |b\. )?|was born )")
_COUNTED_ARTICLES, _WORDS_EACH = 20_000, 500  # behind the word counts
_YEAR_SHARE = 0.1
_REPEATED_CLUES = 12
_LEAST_LOG_ODDS = 2.0
_LIFETIME = range(-3, 100)


def is_about(
    document: Document,
    own: list[Extraction],
    page: list[Sentence],
    naming: list[Sentence],
    finder: MentionFinder,
) -> bool:
    """`own` is what the article itself gave, and `naming` the part of the page with its name."""
    births = [*document.facts.get("birthDate", ())]
    births += [each.value for each in own if each.property == "birthDate"]
    years = {year_of(each) for each in births if each.kind == "date"}
    is_other_life = bool(years) and _is_other_life(years, naming, finder)
    return not is_other_life and clue_odds(document, _text(page)) >= _LEAST_LOG_ODDS


def clue_odds(document: Document, text: str) -> float:
    """A namesake shares the name, but hardly the trade, the places and the years.

    Each word that the wiki uses of the subject is weighed by how much likelier a text about the
    subject is to have it, or to lack it, than any text of that length.
    """
    known = [s.text for s in document.sentences[:5]] + document.categories
    known += [fact.value for facts in document.facts.values() for fact in facts]
    known += [lemma for synset in document.synsets for lemma in wordnet.lemmas(synset)]
    clues, words = _words(" ".join(known)) - _words(" ".join(Subject(document).names)), _words(text)
    length, counts, odds = len(words) / _WORDS_EACH, lookup("word_counts"), 0.0
    repeats = (1 - 0.35**length**0.5) * _REPEATED_CLUES / max(len(clues), _REPEATED_CLUES)
    for clue in sorted(clues):
        share = (int(counts.get(clue, 0)) + 20) / _COUNTED_ARTICLES
        chance = 1 - (1 - (_YEAR_SHARE if clue.isdigit() else min(share, 0.99))) ** length
        odds += math.log(1 - repeats + (repeats / chance if clue in words else 0))
    return odds


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _text(sentences: list[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def _is_other_life(births: set[int], sentences: list[Sentence], finder: MentionFinder) -> bool:
    """By another year of birth, or by events that mostly fall outside the subject's life."""
    for sentence in sentences[:5]:
        if born := _BIRTH.search(sentence.text):
            mentions = (m for m in finder.find(sentence, {}) if m.start >= born.end())
            first = next((m.value for m in mentions if m.value.kind == "date"), None)
            if first:
                return year_of(first) not in births
    years = list(map(int, _YEAR.findall(_text(sentences))))
    return bool(years) and not any(int(median(years)) - birth in _LIFETIME for birth in births)
