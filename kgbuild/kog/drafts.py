"""Templates grouped into draft classes: duplicates and the parts of stacked boxes merge (3.3.1)."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from kgbuild.kog.attribute_names import signature
from kgbuild.kog.survey import Instance, Survey, TemplateUse
from kgbuild.kog.template_names import template_words

_VERSION_WORDS = frozenset(["new", "old", "small", "begin", "short", "automatic", "template", "v"])
_MIN_SERIES = 3
_MIN_TRANSFERS = 5


@dataclass(eq=False)
class Draft:
    name: str
    uses: list[TemplateUse]
    evidence: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)

    @cached_property
    def subjects(self) -> int:
        """Stacked parts share their subjects, so those are counted once."""
        total, seen = 0, set[str]()
        for use in self.uses:
            total += use.subjects - max((use.companions.get(name, 0) for name in seen), default=0)
            seen.add(use.name)
        return total

    @cached_property
    def instances(self) -> list[Instance]:
        return [instance for use in self.uses for instance in use.instances]

    @cached_property
    def kind(self) -> str | None:
        """That of most of its instances."""
        counts = Counter(instance.kind for instance in self.instances)
        return max(counts, key=lambda kind: (counts[kind], kind or ""), default=None)

    @property
    def purity(self) -> float:
        return sum(instance.kind == self.kind for instance in self.instances) / len(self.instances)

    @property
    def main_share(self) -> float:
        """The share of its subjects that have no other infobox before it."""
        return sum(use.first for use in self.uses) / self.subjects

    @cached_property
    def described(self) -> list[list[str]]:
        """The classes of each instance of its kind whose own text gives it any."""
        of_kind = (instance.classes for instance in self.instances if instance.kind == self.kind)
        return [classes for classes in of_kind if classes != [self.kind]]

    @cached_property
    def coverage(self) -> dict[str, float]:
        """The share of the `described` instances that is in each class."""
        own = self.described or [[self.kind] if self.kind else []]
        counts = Counter(name for classes in own for name in classes)
        return {name: count / len(own) for name, count in sorted(counts.items())}

    @cached_property
    def words(self) -> list[str]:
        return self.name.lower().split()

    @cached_property
    def _texts(self) -> list[str]:
        return [" ".join([i.sentence, *i.categories]).lower() for i in self.instances]

    def share_saying(self, words: list[str]) -> float:
        """The share of its instances whose first sentence and categories have all these words."""
        return sum(all(word in text for word in words) for text in self._texts) / len(self._texts)

    def is_said_of_instances(self, word: str) -> bool:
        """Whether a word of the template's name fits its instances: it is an acronym, or most say it."""
        return word.isupper() or self.share_saying([word.lower()]) >= 1 / 2

    def key_prefixes(self) -> list[str]:
        """A word of its name that most of its keys start with, as in `Ship beam`."""
        starts = [key.name.partition(" ")[0] for use in self.uses for key in use.keys]
        return [word for word in self.words if starts.count(word) > len(starts) / 2]


def make_drafts(survey: Survey) -> list[Draft]:
    words = {use.name: template_words(use.name, survey.language) for use in survey.templates}
    series = Counter(tuple(w[:-1]) for w in words.values() if w and w[-1].isdecimal())
    groups: dict[str, list[tuple[str, TemplateUse]]] = defaultdict(list)
    for use in sorted(survey.templates, key=lambda use: (-use.subjects, use.name)):
        own = words[use.name]
        if len(own) > 2 and series[tuple(own[:-1])] >= _MIN_SERIES:
            own = own[:-2]  # `Episode Season 4`: the word before the number only counts
        own = _shared_start(use, own, words)
        kept = [w for w in own if not w.isdecimal() and w.lower() not in _VERSION_WORDS]
        name = " ".join(own if own[:1] == ["New"] else kept or own) or use.name
        groups[signature(name.lower().replace(".", ""))].append((name, use))
    drafts = [Draft(group[0][0], [use for _, use in group]) for group in groups.values()]
    for draft in drafts:
        if len(draft.uses) > 1:
            draft.evidence.append(
                "its templates have much the same name, or are parts of one infobox"
            )
    return _merge_replaced(drafts, survey)


def _shared_start(use: TemplateUse, own: list[str], words: dict[str, list[str]]) -> list[str]:
    """`ship career` nearly always comes with `ship characteristics`: both are `ship`."""
    named = (
        sum(f" {own[-1].lower()}" in instance.sentence for instance in use.instances) if own else 0
    )
    # `aircraft engine` is stacked on an aircraft's box, but says what its subject is.
    if len(own) > 1 and named >= len(use.instances) / 2 > 0:
        return own
    for other, shared in use.companions.items():
        theirs = [word.lower() for word in words[other]]
        if (
            own
            and theirs[:1] == [own[0].lower()]
            and shared >= max(_MIN_SERIES, 0.7 * use.subjects)
        ):
            return own[:1] if theirs[1:2] != [w.lower() for w in own[1:2]] else own[:2]
    return own


def _merge_replaced(drafts: list[Draft], survey: Survey) -> list[Draft]:
    """A template that editors replace, nearly always by one other and never back, duplicates it."""
    owner = {use.name: draft for draft in drafts for use in draft.uses}
    moves = survey.history.templates
    departures, arrivals = Counter[str](), Counter[str]()
    for (old, new), count in moves.items():
        departures[old] += count
        arrivals[new] += count
    for (old, new), count in sorted(moves.items()):
        source, target = owner.get(old), owner.get(new)
        if not source or not target or source is target or arrivals[old]:
            continue
        is_sole = count >= max(_MIN_TRANSFERS, 0.9 * departures[old], 0.9 * arrivals[new])
        if is_sole and count > sum(use.subjects for use in source.uses):
            target.uses += source.uses
            target.evidence.append(f"editors replaced {old} by {new} on {count} pages")
            owner.update({use.name: target for use in source.uses})
            drafts.remove(source)
    return drafts
