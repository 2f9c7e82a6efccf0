"""A sentence as the classifier and the CRFs see it, with the features of table 2.1.

A CRF labels a sentence's mentions and not its tokens. The words between them are features, so
every extraction is already a typed value, and sequences are a fifth as long.
"""

import math
import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from sys import intern

from kgbuild.kylin.overview import CATEGORY, Overview, mention_key
from kgbuild.lexicon import wordnet
from kgbuild.matching.agreement import NAME_KINDS
from kgbuild.matching.documents import Known, Mention, Sentence
from kgbuild.matching.splitting import word_parts
from kgbuild.values.regions import regions

_WINDOW = 5
_BY_CLASS = ("head=", "-1=", "at=", "c=", "from=", "country=", "last=", "title=", "sense=")
_STEM = 4
_SIZE_RESOLUTION = 8  # an eighth is the smallest size that is told from zero
_BIAS = "<bias>"
_STOP_WORDS = frozenset(
    'a an the of in on at to and or is was by for with as from , . ( ) "'.split()
)
_JOINERS = frozenset('the and or , "'.split())
_PLACEHOLDERS = {"entity": "<name>", "text": "<name>"}
Features = tuple[str, ...]


def value_type(value: Known) -> str:
    return "name" if value.kind in NAME_KINDS else f"{value.kind} {value.unit or ''}".strip()


def keywords(name: str) -> list[str]:
    """The stems of an attribute's name."""
    return [word[:_STEM] for word in name.lower().split() if word not in _STOP_WORDS]


def step(number: float) -> int:
    """The number's bucket, among buckets that double in width away from zero."""
    return int(math.copysign(math.log2(abs(number) + 1), number))


@lru_cache(maxsize=1 << 16)
def _shape(text: str) -> str:
    """The text with capitals as A, small letters as a and digits as 1, with long runs cut."""
    shape = re.sub(r"\d", "1", re.sub(r"[^\W\dA]", "a", re.sub(r"[A-Z]", "A", text[:30])))
    return re.sub(r"(1{4})1+|([Aa])\2+", r"\1\2", shape)[:12]


@lru_cache(maxsize=1 << 16)
def _sense(noun: str) -> int | None:
    """The broad kind of thing that a name's last word is, as in `Tualatin River`."""
    senses = wordnet.senses(wordnet.singular(noun))
    return wordnet.lexicographer_file(senses[0]) if senses else None


def _governor(tokens: list[str], at: int) -> tuple[str, str]:
    """The nearest word of content before a token, and the last preposition or bracket since."""
    link = ""
    for word in reversed(tokens[:at]):
        if word in _STOP_WORDS:
            link = link or (word if word not in _JOINERS else "")
        elif not word.startswith("<"):
            return word, link
    return "^", link


@lru_cache(maxsize=1 << 16)
def _for_classes(classes: tuple[str, ...], feature: str) -> Features:
    return tuple(intern(f"{level}:{feature}") for level in classes)


class Line:
    """A sentence, or the name of a category."""

    def __init__(self, sentence: Sentence, position: int, overview: Overview) -> None:
        self.sentence, self.position, self.overview = sentence, position, overview
        self.mentions: list[Mention] = sentence.mentions or []
        self.by_type: dict[str, list[int]] = {}
        for index, mention in enumerate(self.mentions):
            self.by_type.setdefault(value_type(mention.value), []).append(index)
        self._features: dict[int, tuple[Features, Features]] = {}

    @property
    def is_category(self) -> bool:
        return self.sentence.section == CATEGORY

    def words(self) -> list[str]:
        """The sentence classifier's features."""
        words = word_parts(self.sentence.text.lower())
        if self.is_category:
            return [*(f"c:{word}" for word in dict.fromkeys(words)), "<category>", _BIAS]
        words += [f"<{name}>" for name in self.by_type]
        words += [f"<at {step(self.position)}>", f"<in {self.sentence.section.lower()[:20]}>"]
        return [*dict.fromkeys(words), _BIAS]

    def names(self, keywords: list[str]) -> bool:
        """Whether it has the last word of an attribute's name, or a verb like it."""
        return bool(keywords) and f" {keywords[-1]}" in self._lower

    @cached_property
    def _lower(self) -> str:
        return f" {self.sentence.text.lower()}"

    @cached_property
    def _subject_starts(self) -> list[int]:
        spans = [] if self.is_category else self.overview.subject.spans(self.sentence.text)
        return [start for start, _ in spans]

    @cached_property
    def about(self) -> str:
        """Where the sentence names the subject."""
        starts = self._subject_starts
        return "no" if not starts else "first" if starts[0] < 5 else "later"

    @cached_property
    def _tokens(self) -> tuple[list[str], list[int]]:
        """The sentence's tokens, with each mention as one; and the positions of the mentions."""
        text, tokens, places, position = self.sentence.text, [], [], 0
        starts = self._subject_starts
        for mention in self.mentions:
            tokens += word_parts(text[position : mention.start].lower())
            places.append(len(tokens))
            found = bisect_left(starts, mention.start)
            if found < len(starts) and starts[found] < mention.end:
                tokens.append("<subject>")
            elif mention.source == "lexicon":
                tokens.append(text[mention.start : mention.end])
            else:
                tokens.append(_PLACEHOLDERS.get(mention.value.kind) or f"<{mention.value.kind}>")
            position = mention.end
        return list(map(intern, tokens + word_parts(text[position:].lower()))), places

    def features(self, index: int) -> tuple[Features, Features]:
        """The features of what surrounds a mention, and those of the mention itself."""
        if index not in self._features:
            context, own = self._context(index), self._own(index)
            self._features[index] = self._with_class(context), self._with_class(own)
        return self._features[index]

    def _with_class(self, features: list[str]) -> Features:
        """Classes share each weight, and some have more by which a branch of the tree may differ."""
        classes = self.overview.classes
        if self.overview.is_kept:
            features = list(map(intern, features))
        for feature in [name for name in features if name.startswith(_BY_CLASS)]:
            features += _for_classes(classes, feature)
        return tuple(features)

    def wordings(self, index: int) -> tuple[str, str]:
        """The words that lead to a mention, as "directed by"; and those on its two sides."""
        tokens, places = self._tokens
        at, kind = places[index], value_type(self.mentions[index].value)
        before, after = tokens[at - 1] if at else "^", "".join(tokens[at + 1 : at + 2])
        source = f"{kind} in a category" if self.is_category else kind
        leading = " ".join(_governor(tokens, at))
        if self.is_category and not at:
            leading = f"_ {tokens[-1]}"
        return intern(f"{leading}|{source}"), intern(f"{before} _ {after}|{source}")

    def nearness(self, index: int, keywords: list[str]) -> tuple[float, float, float]:
        """How close before and after a mention a keyword is, and the share of them that occur."""
        if not any(stem in self._lower for stem in keywords):
            return 0.0, 0.0, 0.0
        tokens, places = self._tokens
        found = [(at, word[:_STEM]) for at, word in enumerate(tokens) if word[:_STEM] in keywords]
        gaps, stems = [places[index] - at for at, _ in found], {stem for _, stem in found}
        return (
            max((1 / gap for gap in gaps if gap > 0), default=0.0),
            max((-1 / gap for gap in gaps if gap < 0), default=0.0),
            sum(stem in stems for stem in keywords) / max(len(keywords), 1),
        )

    def _context(self, index: int) -> list[str]:
        tokens, places = self._tokens
        at = places[index]
        before = (["^"] * 3 + tokens[max(0, at - 3) : at])[-3:]
        after = (tokens[at + 1 : at + 3] + ["$"] * 2)[:2]
        if self.is_category:
            return [
                f"c-1={before[2]}", f"c-2={before[1]} {before[2]}", f"c+1={after[0]}", f"c$={tokens[-1]}",
                f"c={' '.join([*tokens[max(0, at - 3) : at], '_', *tokens[at + 1 : at + 4]])}", "category",
            ]  # fmt: skip
        governor, _ = _governor(tokens, at)
        rank = self.by_type[value_type(self.mentions[index].value)].index(index)
        where = f"at={step(self.position)}"
        features = [
            f"-1={before[2]}", f"-2={before[1]}", f"-2-1={before[1]} {before[2]}", f"-3..={' '.join(before)}",
            f"+1={after[0]}", f"+1+2={after[0]} {after[1]}", f"-1+1={before[2]} {after[0]}",
            f"head={governor}", f"head-1={governor} {before[2]}", where, f"{where} rank={min(rank, 4)}",
            f"{where} -1={before[2]}", f"half={2 * at // len(tokens)}", f"about={self.about}",
            f"about={self.about} head={governor}", f"in={self.sentence.section.lower()[:20]}",
            f"bracket={tokens[:at].count('(') > tokens[:at].count(')')}", f"token={tokens[at]}",
        ]  # fmt: skip
        features += [f"<{t}" for t in tokens[max(0, at - 2 * _WINDOW) : at] if t not in _STOP_WORDS]
        features += [f">{t}" for t in tokens[at + 1 : at + 1 + _WINDOW] if t not in _STOP_WORDS]
        return features

    def _own(self, index: int) -> list[str]:
        mention, overview = self.mentions[index], self.overview
        value, text = mention.value, self.sentence.text[mention.start : mention.end]
        key = mention_key(mention)
        features = [
            f"from={mention.source} {value.kind}", f"shape={_shape(text)}",
            f"times={step(overview.counts.get(key, 0))}", f"categories={min(overview.category_counts.get(key, 0), 3)}",
            f"new={overview.first_places.get(key) == self.position}",
        ]  # fmt: skip
        if mention.keys:
            words = key.split() or [key]
            features += [f"first={words[0]}", f"last={words[-1]}", f"words={min(len(words), 5)}"]
            name, shared = value.value, overview.title_words.intersection(words)
            features += [f"region={name in regions()} {min(len(value.within), 2)} {', ' in name}"]
            features += [f"kind={name.rpartition(' ')[2]}"] if name.endswith(")") else []
            features.append(f"title={len(shared) * 2 // len(words)}")
            features += ["is the title"] * (overview.title_key in mention.keys)
            features.append(f"sense={_sense(words[-1])}")
            if region := regions().get(value.value):
                features.append(f"country={not region.country}")
        elif value.kind == "date":
            year = int(value.year)
            since, until = step(year - overview.opening_year), step(overview.latest_year - year)
            features += [f"precision={len(value.value)}", f"since={since}", f"until={until}"]
        else:
            features.append(f"size={step(float(value.value) * _SIZE_RESOLUTION)}")
        return features + overview.kinds
