"""The class of each template, named for what its instances are (3.3.3, 3.4.2)."""

from typing import NamedTuple

from kgbuild.kog.drafts import Draft
from kgbuild.kog.heads import COLLECTIVES, before_modifiers, endings, singular
from kgbuild.kog.model import Class, class_id
from kgbuild.kog.noun_classes import NounOfKind
from kgbuild.kog.taxonomy import ancestors, link
from kgbuild.kog.top import CONCEPT, PERSON, fixed_senses, kind_of, senses_within, vague_nouns
from kgbuild.lexicon import lookup, wordnet

# These end a template's name without saying what its subject is.
_EMPTY_HEADS = frozenset("biography bio info overview details profile data entry report".split())
_LEAST_PURITY = 0.6
"""A template that translates names stands on pages of every kind."""
_LEAST_MAIN_SHARE = 0.5
"""One that shows a title's styles or a medal table stands under another box."""
_MISNOMER, _NAMED_COVERAGE, _COVERAGE = 0.2, 0.5, 0.9
"""The share of a template's instances that must state a class: for its name to be believed, for a
class that its name resembles to be theirs, and for any other."""
_FEW_INSTANCES = 5
_STEM = 4


class Placement(NamedTuple):
    owner: Class
    is_named: bool
    """Whether the class is the template's own. If not, the template's subjects only belong to it."""


class TemplatePlacer:
    """Adds a class to `classes` where no noun's class is the template's."""

    def __init__(self, classes: dict[str, Class], named: dict[NounOfKind, str]) -> None:
        self._classes, self._named = classes, named

    def place(self, draft: Draft, least_subjects: int) -> Placement | None:
        """A template with fewer subjects gets no class that no noun has."""
        unnarrowed = before_modifiers(draft.name)
        words, is_narrowed = unnarrowed.split(), unnarrowed != draft.name
        while words[1:] and words[-1].lower() in _EMPTY_HEADS:
            words.pop()
        noun = singular(" ".join(words).lower())
        if not draft.instances:  # it describes only the other things of a page
            name = next((name for (known, _), name in self._named.items() if known == noun), None)
            return Placement(self._classes[name], True) if name else None
        kind = draft.kind
        if draft.purity < _LEAST_PURITY:
            return None
        if not kind:  # a wiki's own sort of thing, such as a spell, still needs its class
            is_main = draft.subjects >= least_subjects and draft.main_share >= _LEAST_MAIN_SHARE
            return Placement(self.new_class(noun, CONCEPT, []), True) if is_main else None
        shared = self._shared_class(draft, kind, words)
        if (own := self._class_of(noun, kind)) and self._is_borne_out(draft, own):
            # `Infobox station` is for railway stations.
            is_narrower = (
                shared.name.endswith(f" {own.name}") and draft.coverage[shared.id] >= _COVERAGE
            )
            return Placement(shared if is_narrower else own, True)
        can_have_head = not (own or is_narrowed or noun in vague_nouns())
        if can_have_head and (head := self._head(draft, noun, kind, shared)):
            return self._under_head(draft, words, head, draft.subjects >= least_subjects)
        if draft.subjects < least_subjects or draft.main_share < _LEAST_MAIN_SHARE:
            return None
        proper = [word for word in words if not word.islower() and draft.is_said_of_instances(word)]
        if proper and shared.id != kind:
            label = " ".join([*proper, *(w for w in shared.name.split() if w not in proper)])
            return Placement(self.new_class(label, kind, [shared.id]), True)
        return Placement(shared, _resembles(words, shared) and not is_narrowed)

    def _under_head(
        self, draft: Draft, words: list[str], head: list[str], is_common: bool
    ) -> Placement:
        """`Infobox tide mill` gets a class under mill, if the wiki has enough such mills."""
        if not is_common or (head != [draft.kind] and _is_misnomer(draft, words[:-1])):
            return Placement(self._classes[head[0]], is_common)
        parents = [name for name, share in draft.coverage.items() if share >= _COVERAGE]
        label = " ".join([*words[:-1], singular(words[-1]) if words[-1].islower() else words[-1]])
        draft.evidence += [
            f"is a kind of {self._classes[name].name}: its name says so" for name in head
        ]
        return Placement(
            self.new_class(label, draft.kind, [*head, *self._safe(draft, parents)]), True
        )

    def new_class(self, name: str, kind: str | None, parents: list[str]) -> Class:
        if (taken := self._classes.get(class_id(name))) and taken.kind != kind and kind:
            name = f"{name} ({self._classes[kind].name})"
        senses = senses_within(name.lower(), kind) if kind else []
        sense = next(iter(senses), None)
        added = self._classes.setdefault(
            class_id(name), Class(class_id(name), name, kind, wordnet=sense)
        )
        fixed = {
            synset: self._class_of(noun, kind or "") for noun, synset in fixed_senses().items()
        }
        above = [fixed[s] for s in sorted(wordnet.lineage(sense)) if s in fixed] if sense else []
        for parent in [*map(self._classes.get, [*parents, kind or ""]), *above]:
            if parent and parent.kind == kind:
                link(self._classes, added, parent)
        return added

    def synset_class(self, synset: str) -> Class:
        known = next((c for c in self._classes.values() if c.wordnet == synset), None)
        if not known:
            known = self.new_class(wordnet.lemmas(synset)[0], kind_of(synset), [])
            known.wordnet = synset
        return known

    def _class_of(self, noun: str, kind: str) -> Class | None:
        return self._classes.get(self._named.get((noun, kind), ""))

    def _is_borne_out(self, draft: Draft, known: Class) -> bool:
        return len(draft.described) < _FEW_INSTANCES or draft.coverage.get(known.id, 0) >= _MISNOMER

    def _safe(self, draft: Draft, parents: list[str]) -> list[str]:
        """What a few instances share may be chance, unless the template's name points the same way."""
        is_enough = len(draft.described) >= _FEW_INSTANCES
        return [p for p in parents if is_enough or _resembles(draft.name.split(), self._classes[p])]

    def _head(self, draft: Draft, noun: str, kind: str, shared: Class) -> list[str] | None:
        """If the name is a noun of this kind, the classes that its head puts it under."""
        for ending in endings(noun):
            if head := self._class_of(ending, kind):
                if head.id == kind and shared.id != kind and draft.name.islower():
                    return None  # `football person` says less than its instances do
                return [head.id] if self._is_borne_out(draft, head) else [kind]
            if kind == PERSON and ending in COLLECTIVES:
                return [kind]
            if (senses := senses_within(ending, kind)) and ending not in lookup("modifiers"):
                # A name that neither WordNet nor the instances tie to them is only their topic.
                is_tied = shared.wordnet in wordnet.lineage(
                    senses[0]
                ) or draft.is_said_of_instances(ending)
                return [kind] if shared.id == kind or is_tied else None
        # WordNet lacks many a wiki's nouns, which its pages still use.
        is_own_noun = (
            shared.id == kind and noun.islower() and draft.share_saying([f" {noun}"]) > 1 / 2
        )
        return [kind] if is_own_noun else None

    def _shared_class(self, draft: Draft, kind: str, words: list[str]) -> Class:
        """The narrowest class of nearly all the instances; one that the name resembles goes first."""
        shares = draft.coverage
        resembled = [
            name for name, share in shares.items()
            if share >= _NAMED_COVERAGE and _resembles(words, self._classes[name])
        ]  # fmt: skip
        general = self._safe(draft, [name for name, share in shares.items() if share >= _COVERAGE])
        found = [
            name for name in resembled or general
            if self._classes[name].kind == kind and not _is_misnomer(draft, self._classes[name].name.split()[:-1])
        ]  # fmt: skip
        # Of a class and its subclass, the subclass is taken only if it loses hardly an
        # instance, and has a short name.
        best = max((shares[name] for name in found), default=0)
        close = (self._classes[name] for name in found if shares[name] >= _COVERAGE * best)
        return max(
            close,
            key=lambda c: (c.name.count(" ") < 2, len(ancestors(self._classes, c)), c.id),
            default=self._classes[kind],
        )


def _is_misnomer(draft: Draft, modifiers: list[str]) -> bool:
    """`Historic cricketer` tells editors which box to take, but nobody is called that."""
    is_plain = (
        bool(modifiers)
        and len(draft.described) >= _FEW_INSTANCES
        and all(word.islower() for word in modifiers)
    )
    return is_plain and all(draft.share_saying([word[:_STEM]]) < _MISNOMER for word in modifiers)


def _resembles(words: list[str], known: Class) -> bool:
    """`football biography` resembles `footballer`, and `taxobox` does `taxon`."""
    stems = {word.lower()[:_STEM] for word in words if len(word) >= _STEM}
    return any(word[:_STEM] in stems for word in known.name.lower().split())
