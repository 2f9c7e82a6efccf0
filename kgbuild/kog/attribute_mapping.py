"""Which attribute of a parent class each attribute of a child corresponds to (3.5)."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from kgbuild.kog.attribute_names import signature
from kgbuild.kog.schemata import MIN_TRANSFERS, Slot
from kgbuild.kog.survey import History
from kgbuild.lexicon import wordnet

_NAME_KINDS = ("text", "entity", "place")
_ACCEPT = 1.0


class AttributeMapper:
    def __init__(self, history: History) -> None:
        self._moves = history.keys
        self._moves_anywhere: Counter[frozenset[str]] = Counter()
        for (_, old, _, new), count in history.keys.items():
            self._moves_anywhere[frozenset((old, new))] += count

    def map(
        self, child: list[Slot], parent: list[Slot], templates: list[tuple[str, str]]
    ) -> Iterator[tuple[Slot, Slot, str]]:
        """Pairs with different names, and why. Each child attribute maps to one at most."""
        own = {signature(slot.name): slot for slot in child}
        theirs = {signature(slot.name) for slot in parent}
        types = {slot: _type_group(slot) for slot in (*child, *parent)}
        usual = [
            0.15 * max((slot.subjects for slot in slots), default=0) for slots in (child, parent)
        ]
        twins = {other: own.get(signature(other.name)) for other in parent}
        for name, slot in own.items():
            if name in theirs:
                continue
            best = (0.0, "", None)
            for other in parent:
                # A class that fills both has two different things in them.
                if (twin := twins[other]) and twin.filled & slot.filled:
                    continue
                clues = list(self._history_clues(slot, other, templates)) if self._moves else []
                if types[slot] == types[other]:
                    clues += _likeness_clues(slot, other, types[slot] == "name")
                if not clues:
                    continue
                if not twin and slot.subjects >= usual[0] and other.subjects >= usual[1]:
                    clues.append(
                        (0.35, "each is usual in its class, and the child lacks the other")
                    )
                score = sum(weight for weight, _ in clues)
                if score > best[0]:
                    best = (score, "; ".join(why for _, why in clues), other)  # type: ignore[assignment]
            if best[0] >= _ACCEPT and best[2]:
                yield slot, best[2], best[1]

    def _history_clues(
        self, a: Slot, b: Slot, templates: list[tuple[str, str]]
    ) -> Iterator[tuple[float, str]]:
        keys = [(x, y) for x in a.key_names for y in b.key_names]
        if sum(self._moves_anywhere[frozenset(pair)] for pair in keys) >= MIN_TRANSFERS:
            moves = (
                move for s, t in templates for x, y in keys for move in ((s, x, t, y), (t, y, s, x))
            )
            is_direct = sum(self._moves.get(move, 0) for move in moves) >= MIN_TRANSFERS
            where = "these templates" if is_direct else "any templates"
            yield 1.5 + is_direct, f"editors moved values between the keys, in {where}"


def _type_group(slot: Slot) -> str:
    kind = slot.type
    return "name" if kind in _NAME_KINDS else kind


def _likeness_clues(a: Slot, b: Slot, are_names: bool) -> Iterator[tuple[float, str]]:
    if clue := _name_clue(a.name, b.name):
        yield clue
    if are_names and len(shared := a.values & b.values) >= 2:
        overlap = len(shared) / min(len(a.values), len(b.values))
        yield min(0.6, 2 * overlap), f"{len(shared)} sampled values in common"
    if a.cues and b.cues and (likeness := _cosine(a.cues, b.cues)) >= 0.8:
        yield 0.4 * likeness, "their values follow the same words in first sentences"


@lru_cache(maxsize=1 << 16)
def _words(name: str) -> tuple[str, ...]:
    return tuple(map(wordnet.singular, name.split()))


@lru_cache(maxsize=1 << 16)
def _concepts(word: str) -> frozenset[str]:
    """A word's main senses, and the nouns of its verb: `founded` meets `foundation`."""
    return frozenset(wordnet.senses(word)[:2]) | wordnet.derived_nouns(word) | {word}


@lru_cache(maxsize=1 << 16)
def _name_clue(first: str, second: str) -> tuple[float, str] | None:
    a, b = _words(first), _words(second)
    if not a or not b:
        return None
    if sorted(a) == sorted(b):
        return 1.0, "the same words"
    plain_a, plain_b = (tuple(w for w in words if w not in _FILLERS) or words for words in (a, b))
    if plain_a == plain_b:
        return 1.0, "the same words, but for a filler"
    if len(a) == len(b) and a[:-1] == b[:-1] and not _concepts(a[-1]).isdisjoint(_concepts(b[-1])):
        return 0.7, "synonyms in WordNet"
    if (
        len(a) == len(b)
        and all(x.startswith(y) or y.startswith(x) for x, y in zip(a, b, strict=True))
        and min(map(len, a + b)) > 2
    ):
        return 0.7, "one name abbreviates the other"
    if len(a) == len(b) > 1 and a[1:] == b[1:] and not _concepts(a[0]).isdisjoint(_concepts(b[0])):
        return 0.7, "synonyms in WordNet"
    if a[-len(b) :] == b or b[-len(a) :] == a:
        return 0.65, "one name ends in the other"
    return (0.4, "names share their first word") if a[0] == b[0] else None


_FILLERS = frozenset(
    ["official", "total", "main", "current", "date", "year", "name", "number", "full", "of", "by"]
)


def _cosine(a: Counter[str], b: Counter[str]) -> float:
    if a.total() < 3 or b.total() < 3:
        return 0.0
    return sum(count * b[word] for word, count in a.items()) / (
        math.hypot(*a.values()) * math.hypot(*b.values())
    )
