"""A question as words, and the forms that each word can take."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from kgbuild.lexicon import lookup, wordnet
from kgbuild.query.folding import UNDECOMPOSED
from kgbuild.resources import table

WORDING = table("questions/wording")


def listed(name: str, section: str = "words") -> frozenset[str]:
    """One of the lists of `wording.toml`."""
    return frozenset(WORDING[section][name].split())


DETERMINERS, AUXILIARIES = listed("determiners"), listed("auxiliaries")
PREPOSITIONS, NEGATIONS = listed("prepositions"), listed("negations")
FILLERS = DETERMINERS | AUXILIARIES | listed("connectives")
FUNCTION_WORDS = FILLERS | PREPOSITIONS
POSSESSIVE = "'s"
INSIDE_NAMES = frozenset(["of", "the", "de", "von", "van"])
_BEFORE_NOUNS = DETERMINERS | {POSSESSIVE, "what", "which", "many", "whose", "with", "of"}
_BEFORE_VERBS = frozenset(["who", "that", "not", "to"])
_DO = frozenset(["do", "does", "did"])
_TOKEN = re.compile(r"n't\b|'s\b|(?<=s)'(?= )|(?:(?!n't\b|'s\b|(?<=s)' )[^\s?!\"“”()])+")
_AMERICAN = re.compile(r"(?<=\w{3})our(?=s?$)")
_HYPHENATED = re.compile(r"(?<=[a-z])-(in|of)-(?=[a-z])")  # editor-in-chief
_CLITICS = {"n't": "not", "'": POSSESSIVE}
_COMPARISON_SIGN = re.compile(r"[<>]=?|=")
_NOT_IN_KEYS = re.compile(r"[^\w+#]|_")
_PLAIN_LETTERS = str.maketrans(UNDECOMPOSED | {"&": "and"})


class Word(NamedTuple):
    text: str
    """As it was written."""
    lower: str
    position: int
    is_verb: bool = False

    @property
    def is_capitalised(self) -> bool:
        return self.text[:1].isupper()


type Span = tuple[Word, ...]


def name_key(text: str) -> str:
    """What all spellings of a name share: its letters and digits, without case or accents."""
    folded = text.casefold().translate(_PLAIN_LETTERS)
    return _NOT_IN_KEYS.sub("", unicodedata.normalize("NFKD", folded))


def split_question(question: str) -> Span:
    text = _HYPHENATED.sub(r" \1 ", question.replace("’", "'")).strip()
    text = text if re.search(r"\.\w\.$", text) else text.rstrip(".")
    tokens = [
        token
        for token in _TOKEN.findall(text)
        if name_key(token) or token == "'" or _COMPARISON_SIGN.fullmatch(token)
    ]
    lowers = [_CLITICS.get(token) or token.lower().strip(",;:") for token in tokens]
    return tuple(
        Word(token, lowers[position], position, _is_verb(lowers, position))
        for position, token in enumerate(tokens)
    )


def _is_verb(words: list[str], position: int) -> bool:
    word = words[position]
    before, after = ["", *words][position], [*words, ""][position + 1]
    if not wordnet.verb_bases(word):
        return False
    if is_past(word):
        return before not in DETERMINERS
    if before in _BEFORE_NOUNS or after in AUXILIARIES:
        return False
    if before in _BEFORE_VERBS or not _DO.isdisjoint(words[:position]):
        return True
    return word.endswith(("s", "ing")) and after not in ("of", "") and position > 0


def is_past(word: str) -> bool:
    return not word.endswith(("s", "ing")) and bool(wordnet.verb_bases(word) - {word})


def written(span: Span) -> str:
    return " ".join(word.text for word in span).replace(" '", "'").strip(",;:")


def lowered(span: Span) -> str:
    return " ".join(word.lower for word in span)


def content(span: Span) -> Span:
    return tuple(word for word in span if word.lower not in FUNCTION_WORDS)


def after_any(span: Span, skipped: frozenset[str]) -> Span:
    """The span without those of the words that it starts with."""
    while span and span[0].lower in skipped:
        span = span[1:]
    return span


def splits(span: Span) -> list[tuple[Span, Span]]:
    """Each way to cut the span into two that are not empty."""
    return [(span[:cut], span[cut:]) for cut in range(1, len(span))]


def cuts_a_name(first: Span, rest: Span) -> bool:
    """Whether a run of capitalised words goes on from the first span into the rest."""
    following = after_any(rest, INSIDE_NAMES)
    if not (first and following) or first[-1].text.endswith(","):
        return False
    return first[-1].is_capitalised and following[0].is_capitalised


def around(span: Span, *separators: str) -> list[tuple[Span, Span]]:
    """What stands before and after each use of a separator inside the span."""
    return [(a, b[1:]) for a, b in splits(span) if b[0].lower in separators and b[1:]]


@lru_cache(maxsize=1 << 14)
def stems(word: str) -> frozenset[str]:
    """The word and its dictionary forms, as a noun and as a verb."""
    forms = {word, wordnet.singular(word), *wordnet.verb_bases(word)}
    return frozenset(forms | {_AMERICAN.sub("or", form) for form in forms})


@lru_cache(maxsize=1 << 12)
def synonyms(noun: str) -> frozenset[str]:
    """The nouns that have the same commonest sense."""
    return frozenset(
        lemma.lower()
        for sense in wordnet.senses(wordnet.singular(noun))[:1]
        for lemma in wordnet.lemmas(sense)
        if wordnet.senses(lemma.lower())[:1] == [sense]
    )


def is_english(word: str) -> bool:
    tables = ("senses", "derived", "modifiers")
    return word in FUNCTION_WORDS or any(s in lookup(name) for s in stems(word) for name in tables)


def adjective_base(word: str, ending: str) -> str | None:
    """`taller` gives tall, and `biggest` big."""
    stem = word.removesuffix(ending)
    if stem == word or not stem:
        return None
    forms = (stem, stem + "e", stem[:-1] + "y" * stem.endswith("i"))
    return next((form for form in forms if form in _adjectives()), None)


@cache
def _adjectives() -> frozenset[str]:
    # Some, such as "light" and "late", are more often another part of speech.
    return frozenset(lookup("modifiers")).union(*map(listed, ("lesser", "earlier", "later")))
