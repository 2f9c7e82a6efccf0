"""Each class's closest WordNet synset, with its sense chosen from the instances (3.4.2)."""

import re

from kgbuild.kog.drafts import Draft, Mapping
from kgbuild.kog.nouns import (
    PREFERRED,
    TOO_GENERAL,
    before_modifiers,
    head_lemma,
    is_person_synset,
    names_of,
    senses_of,
)
from kgbuild.lexicon import wordnet

# These end a template's name without saying what its subject is.
EMPTY_HEADS = frozenset(
    [
        "biography",
        "bio",
        "person",
        "info",
        "overview",
        "details",
        "profile",
        "data",
        "entry",
        "report",
    ]
)
_FOR_ANYTHING = ("infobox", "geo", "geobox")
_IMAGINARY = "imaginary_being.n.01"
_CONSENSUS = 0.5
_STRONG = 0.7
_SUPPORTED = 0.2
_RELATED = 0.7


def map_to_wordnet(draft: Draft) -> Mapping | None:
    words = before_modifiers(draft.name.lower()).split()
    if not words or draft.name.lower() in _FOR_ANYTHING:
        return None
    has_empty_head = len(words) > 1 and words[-1] in EMPTY_HEADS
    while len(words) > 1 and words[-1] in EMPTY_HEADS:
        words.pop()
    is_biography = has_empty_head and draft.words[-1] in ("biography", "bio", "person")
    head = None if is_biography else head_lemma(words)
    consensus = _consensus(draft)
    if head:
        sense = max(senses_of(head), key=lambda sense: _fit(sense, head, draft, consensus))
        coverage = draft.coverage.get(sense, 0.0)
        is_name = len(head.split()) == len(draft.words)
        names_synset = (
            is_name and sense not in TOO_GENERAL and head in map(str.lower, names_of(sense))
        )
        if not consensus:
            return Mapping(sense, _type(head, is_name, ""), names_synset, coverage)
        if _head_holds(draft, head, sense, consensus, is_name):
            return Mapping(sense, _type(head, is_name, "AfterYago"), names_synset, coverage)
    if consensus:
        # `baseball biography` is the class of baseball players.
        starts = {name.lower().partition(" ")[0] for name in names_of(consensus) if " " in name}
        return Mapping(
            consensus, "HeadYago", is_biography and words[-1] in starts, draft.coverage[consensus]
        )
    return Mapping(wordnet.PERSON, "ShortHead", False, 0.0) if is_biography else None


def _head_holds(draft: Draft, head: str, sense: str, consensus: str, is_name: bool) -> bool:
    """Whether the instances are what the name's head says, and nothing much narrower."""
    coverage, agreed = draft.coverage.get(sense, 0.0), draft.coverage[consensus]
    if _IMAGINARY in wordnet.lineage(sense) and is_person_synset(consensus):
        return True  # a fan wiki files its characters as it would people
    if is_person_synset(sense) != is_person_synset(consensus) and agreed >= _CONSENSUS:
        return False
    if (
        not is_name
        and coverage < _SUPPORTED
        and is_person_synset(sense)
        and consensus != wordnet.PERSON
    ):
        return False  # a martial artist is no artist
    named = sum(head in instance.sentence.lower() for instance in draft.instances)
    if " " in head and coverage == 0 and not is_name and agreed >= _STRONG:
        return False
    if " " in head or (is_name and len(senses_of(head)) == 1 and named >= len(draft.instances) / 2):
        return True
    if (
        not is_name
        and consensus not in wordnet.lineage(sense)
        and agreed >= max(_STRONG, 0.9 * coverage)
    ):
        refines = sense in wordnet.lineage(consensus)
        if refines or coverage >= _SUPPORTED or similarity(sense, consensus) >= _RELATED:
            return False  # `MLB player`
    if coverage >= _SUPPORTED or similarity(sense, consensus) >= _RELATED or agreed < _CONSENSUS:
        return True
    as_head = re.compile(
        rf"\b{re.escape(head)}(?:[,.]| (?:of|in|is|was|for|that|which|at)\b)", re.IGNORECASE
    )
    mentions = sum(bool(as_head.search(instance.sentence)) for instance in draft.instances)
    return mentions >= 0.3 * len(draft.instances) or (is_name and is_person_synset(sense))


def _type(head: str, is_name: bool, after: str) -> str:
    part = "Name" if is_name else "Head"
    return f"Long{part}" if " " in head else f"Short{part}{after}"


def _consensus(draft: Draft) -> str | None:
    """The most specific synset over most instances. Few instances, or a majority that is slim,
    may be an accident of the sample, unless the class's name points the same way."""
    typed = sum(bool(instance.synsets) for instance in draft.instances)
    needed = min(0.95, _STRONG + 1 / max(typed, 1))
    words = {word[:6] for word in draft.words} - {"person"}

    def is_named(synset: str) -> bool:
        return any(word[:6] in words for name in names_of(synset) for word in name.lower().split())

    shares = {
        s: share for s, share in draft.coverage.items() if s not in TOO_GENERAL and share >= 0.3
    }
    agreed = [s for s, share in shares.items() if share >= (_CONSENSUS if is_named(s) else needed)]
    if wordnet.PERSON in agreed:
        agreed = list(filter(is_person_synset, agreed))
    candidates = agreed or [s for s in shares if shares[s] >= _CONSENSUS] or list(shares)
    leaves = [
        s for s in candidates if not any(s != t and s in wordnet.lineage(t) for t in candidates)
    ]
    return max(
        leaves, key=lambda s: (shares[s] + 0.3 * is_named(s), len(wordnet.lineage(s))), default=None
    )


def _fit(sense: str, head: str, draft: Draft, consensus: str | None) -> float:
    prior = 0.3 / (1 + senses_of(head).index(sense))
    kinship = similarity(sense, consensus) if consensus else 0.0
    return (
        draft.coverage.get(sense, 0.0) + kinship / 2 + prior + 0.3 * (PREFERRED.get(head) == sense)
    )


def similarity(first: str, second: str) -> float:
    """Wu and Palmer's measure, over all of the ancestors."""
    a, b = wordnet.lineage(first), wordnet.lineage(second)
    return 2 * len(a & b) / (len(a) + len(b))
