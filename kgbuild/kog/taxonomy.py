"""The class hierarchy: drafts placed under WordNet and under each other, without cycles (3.4.5)."""

from kgbuild.kog.drafts import Draft
from kgbuild.kog.model import Class, Ontology, class_id
from kgbuild.kog.nouns import TOO_GENERAL, kinds, names_of, senses_of
from kgbuild.lexicon import lookup, wordnet


class Taxonomy:
    def __init__(self, reserved: Ontology) -> None:
        """`reserved` pins the ids of synsets, so that they are the same in every graph."""
        self.classes: dict[str, Class] = {}
        self.synset_classes: dict[str, str] = {}
        self._reserved = reserved

    def add_draft(self, draft: Draft) -> Class:
        mapping = draft.mapping
        if mapping and mapping.names_synset:
            name = wordnet.singular(draft.name)
            added = self.synset(
                mapping.synset, name if name in wordnet.lemmas(mapping.synset) else None
            )
        else:
            added = self.named(draft.name, mapping.synset if mapping else None)
        if mapping and not added.templates:
            added.mapping_type = mapping.type
        added.templates += [use.name for use in draft.uses]
        added.instances += draft.subjects
        added.evidence += draft.evidence
        self.add_aliases(added, [draft.name, *draft.aliases])
        return added

    def named(self, name: str, synset: str | None) -> Class:
        """A class of templates that is narrower than its synset, if it has one."""
        parent = self.synset(synset) if synset and synset not in TOO_GENERAL else None
        identifier = class_id(name)
        taken = self.classes.get(identifier) or self._reserved.classes.get(identifier)
        if taken and taken.wordnet != synset:
            identifier = class_id(f"{name} {parent.name if parent else 'class'}")
        if identifier not in self.classes:
            self.classes[identifier] = Class(
                identifier, name, wordnet=synset, parents=[parent.id] if parent else []
            )
        return self.classes[identifier]

    def synset(self, synset: str, name: str | None = None) -> Class:
        if synset not in self.synset_classes:
            pinned = self._reserved.classes.get(self._reserved.synset_classes.get(synset, ""))
            identifier, name = (pinned.id, pinned.name) if pinned else self._new_id(synset, name)
            while identifier in self.classes:
                identifier += "_"
            added = self.classes[identifier] = Class(identifier, name, wordnet=synset)
            self.synset_classes[synset] = identifier
            self.add_aliases(added, names_of(synset))
            added.parents = [self.synset(parent).id for parent in _useful_hypernyms(synset)]
        return self.classes[self.synset_classes[synset]]

    def _new_id(self, synset: str, name: str | None) -> tuple[str, str]:
        own = [lemma for lemma in wordnet.lemmas(synset) if senses_of(lemma.lower())[0] == synset]
        counts = lookup("word_counts")
        # Of the lemmas that mean this first, the best known; a phrase is rarely in the counts.
        own.sort(key=lambda lemma: -int(counts.get(lemma, 40 if " " in lemma else 0)))
        for candidate in [name] if name else own:
            identifier = class_id(candidate)
            if identifier not in self.classes and identifier not in self._reserved.classes:
                return identifier, candidate
        name = name or wordnet.lemmas(synset)[0]
        parent = next(iter(wordnet.hypernyms(synset)), None)
        return f"{class_id(name)}_{class_id(wordnet.lemmas(parent)[0]) if parent else 'Root'}", name

    @staticmethod
    def add_aliases(owner: Class, names: list[str]) -> None:
        known = {name.lower() for name in (owner.name, *owner.aliases)}
        owner.aliases += [name for name in dict.fromkeys(names) if name.lower() not in known]

    def ancestors(self, start: Class) -> set[str]:
        found, waiting = set[str](), list(start.parents)
        while waiting:
            if (current := waiting.pop()) not in found:
                found.add(current)
                waiting += self.classes[current].parents
        return found

    def link(self, child: Class, parent: Class) -> bool:
        """Add an edge, unless it would close a cycle."""
        if child is parent or child.id in self.ancestors(parent):
            return False
        if parent.id not in child.parents:
            child.parents.append(parent.id)
        return True

    def keep_closest_parents(self) -> None:
        for each in self.classes.values():
            if len(each.parents) > 1:
                further = set().union(*(self.ancestors(self.classes[p]) for p in each.parents))
                each.parents = sorted(set(each.parents) - further)


def _useful_hypernyms(synset: str) -> list[str]:
    found = []
    for parent in wordnet.hypernyms(synset):
        found += _useful_hypernyms(parent) if parent in TOO_GENERAL else [parent]
    return [parent for parent in dict.fromkeys(found) if parent in kinds(synset)]
