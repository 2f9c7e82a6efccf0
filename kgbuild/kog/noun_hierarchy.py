"""Senses and parents for the nouns that are classes. WordNet proposes them; the instances decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from kgbuild.kog.heads import endings, is_kind_of_its_head
from kgbuild.kog.model import Class, class_id
from kgbuild.kog.noun_classes import NounOfKind, NounUse
from kgbuild.kog.taxonomy import ancestors, link
from kgbuild.kog.top import PERSON, fixed_senses, kind_of, senses_of, senses_within, top_classes
from kgbuild.lexicon import wordnet

_LEAST_LIFT, _CONTRARY_LIFT = 3.0, 0.3
"""How much likelier than others of their kind a class's members must be to state its parent too;
and how much less likely, to refute an edge to a class of the fixed top."""
_LEAST_STATING = 0.06
"""Scholars are intellectuals, but if hardly one is called so, nobody will ask for them by that."""
_LEAST_SURE_SHARE = 0.6
_LEAST_WITNESSES = 3
_SAME_SPELLING = 0.85
_PRIOR_PAGES = 1.5
_LATER_SENSE_COST = 0.5
_LEAST_SIBLING_SHARE = 0.6


class NounHierarchy:
    """Adds classes for `nouns` to `classes`, which hold the fixed top and those that are lent."""

    def __init__(
        self, classes: dict[str, Class], named: dict[NounOfKind, str], uses: dict[NounOfKind, NounUse],
        kind_sizes: Counter[str | None],
    ) -> None:  # fmt: skip
        self.classes, self.named = classes, named
        """The class of each noun."""
        self._uses, self._kind_sizes = uses, kind_sizes
        self._fixed = top_classes().keys()

    def add(self, nouns: list[NounOfKind]) -> None:
        new = [key for key in nouns if key not in self.named]
        if not new:
            return
        # A first guess at each sense shows which ancestors there are to choose senses by.
        stated = self._stated_by_synset({key: next(iter(senses_within(*key)), None) for key in new})
        senses = {key: self._best_sense(key, stated) for key in new}
        by_synset = {known.wordnet: name for name, known in self.classes.items() if known.wordnet}
        added = []
        for (noun, kind), sense in senses.items():
            rivals = [
                self.classes[by_synset[s]] for s in senses_within(noun, kind) if s in by_synset
            ]
            if same := next((c for c in rivals if _is_synonym(noun, kind, sense, c)), None):
                self.named[noun, kind] = same.id
                same.aliases.append(noun)
                continue
            known = self._new_class(noun, kind, None if sense in by_synset else sense)
            by_synset.setdefault(sense, known.id) if sense else None
            added.append((known, noun, sense))
        members = self._members()
        below = self._members_below(members)
        for known, _, sense in added:
            self._link(known, list(self._wordnet_parents(known, sense, by_synset, members, below)))
        for known, noun, sense in added:
            self._link(known, self._heads(known, noun))
            self._link(known, [] if sense else self._siblings_parents(known, noun, members))
            self._link(known, [] if known.parents else self._fixed_above_head(known, noun))
            self._link(known, [known.kind or ""])

    def _link(self, child: Class, parents: list[str]) -> None:
        for name in parents:
            link(self.classes, child, self.classes[name])

    def _new_class(self, noun: str, kind: str, sense: str | None) -> Class:
        """A noun's plain id belongs to the kind of its first sense, whatever dump is built."""
        usual = next(filter(None, map(kind_of, senses_of(noun))), kind)
        uses = self._uses[noun, kind]
        rival = self._uses.get((noun, usual), NounUse())
        name = (
            next((n for n in wordnet.lemmas(sense) if n.lower() == noun), noun) if sense else noun
        )
        is_plain = usual == kind or len(rival.pages) < len(uses.pages)
        if class_id(name) in self.classes or not is_plain:
            name = f"{name} ({self.classes[kind].name})"
        known = Class(
            class_id(name), name, kind, wordnet=sense, aliases=[noun] * (name.lower() != noun)
        )
        self.named[noun, kind] = known.id
        return self.classes.setdefault(known.id, known)

    def _stated_by_synset(self, guesses: dict[NounOfKind, str | None]) -> dict[str, set[int]]:
        stated: dict[str, set[int]] = defaultdict(set)
        for key, sense in (
            {key: self.classes[c].wordnet for key, c in self.named.items()} | guesses
        ).items():
            if sense and key in self._uses:
                stated[sense] |= self._uses[key].pages
        return stated

    def _best_sense(self, key: NounOfKind, stated: dict[str, set[int]]) -> str | None:
        """The first of its kind, unless the members also state what another sense is a kind of."""
        pages, senses = self._uses[key].pages, senses_within(*key)
        if len(senses) < 2:
            return next(iter(senses), None)
        common, size = (
            frozenset.intersection(*map(wordnet.lineage, senses)),
            self._kind_sizes[key[1]],
        )
        if wordnet.lineage(senses[0]) - common == {senses[0]}:
            return senses[0]  # the others only narrow it: a comedian may be an actor

        def support(sense: str) -> float:
            telling = (wordnet.lineage(sense) - common - {sense}) & stated.keys()
            lift = max((_lift(pages, stated[above], size) for above in telling), default=1.0)
            return lift * (_LATER_SENSE_COST ** (1 + rank) if (rank := senses.index(sense)) else 1)

        return max(senses, key=support)

    def _members(self) -> dict[str, set[int]]:
        """The pages that state each class themselves."""
        members: dict[str, set[int]] = defaultdict(set)
        for key, name in self.named.items():
            members[name] |= self._uses.get(key, NounUse()).pages
        return members

    def _members_below(self, members: dict[str, set[int]]) -> dict[str, set[int]]:
        """By synset, the pages that state it, or a narrower one by a noun with no other sense."""
        below: dict[str, set[int]] = defaultdict(set)
        for name, known in self.classes.items():
            for above in wordnet.lineage(known.wordnet) if known.wordnet and members[name] else ():
                if above == known.wordnet or _surely_under(known.name, known.kind or "", above):
                    below[above] |= members[name]
        return below

    def _wordnet_parents(
        self, known: Class, sense: str | None, by_synset: dict[str, str], members: dict[str, set[int]],
        below: dict[str, set[int]],
    ) -> Iterator[str]:  # fmt: skip
        own, kind = members[known.id], known.kind or ""
        # Two hypernyms may mean one or the other: a goalkeeper plays football or hockey.
        is_either = sense is not None and len(wordnet.hypernyms(sense)) > 1
        for above in sorted(wordnet.lineage(sense) & by_synset.keys() if sense else ()):
            parent = self.classes[by_synset[above]]
            if parent is known or parent.kind != kind or parent.id == kind:
                continue
            stating = members[parent.id]
            is_sure = _surely_under(known.name, kind, above)
            if self._is_borne_out(own, stating, parent, is_either) and (
                is_sure or self._are_among(own, above, below)
            ):
                both = len(own & stating)
                witnesses = (
                    f", and {both} of its {len(own)} instances are called both" if both else ""
                )
                known.evidence.append(f"is a kind of {parent.name}: WordNet says so{witnesses}")
                yield parent.id

    def _is_borne_out(
        self, own: set[int], stating: set[int], parent: Class, is_either: bool
    ) -> bool:
        """`own` are a class's members, and `stating` those who call themselves by the parent's name."""
        both, lift = len(own & stating), _lift(own, stating, self._kind_sizes[parent.kind])
        if parent.id in self._fixed:
            return lift >= _CONTRARY_LIFT or parent.kind != PERSON
        # WordNet's edge is to the synset's first name: a director makes films, but is no producer.
        is_meant = wordnet.lemmas(parent.wordnet or "")[0] == parent.name and not is_either
        return both > len(own) / 2 or (
            is_meant
            and both >= max(_LEAST_STATING * len(own), _LEAST_WITNESSES)
            and lift >= _LEAST_LIFT
        )

    def _are_among(self, own: set[int], synset: str, below: dict[str, set[int]]) -> bool:
        """Whether a noun is meant in its sense under `synset`. A `minister` may serve a church or a state.

        Other nouns must put most of its members there, or far more than under any other fixed class.
        """
        fixed = {self.classes[name].wordnet or "" for name in self._fixed} - {""}
        rivals = (
            s
            for s in fixed
            if s not in wordnet.lineage(synset) and synset not in wordnet.lineage(s)
        )
        most_elsewhere = max((len(own & below[rival]) for rival in rivals), default=0)
        among = len(own & below[synset])
        if synset in fixed and kind_of(synset) != PERSON:  # things are seldom called by two nouns
            return most_elsewhere < max(among + _LEAST_WITNESSES, _LEAST_SURE_SHARE * len(own))
        is_ahead = synset in fixed and among >= max(_LEAST_WITNESSES, 2 * most_elsewhere)
        return is_ahead or among >= _LEAST_SURE_SHARE * len(own)

    def _heads(self, known: Class, noun: str) -> list[str]:
        shorter = endings(noun)[1:] if all(map(is_kind_of_its_head, endings(noun))) else ()
        named = (self.named.get((ending, known.kind or "")) for ending in shorter)
        heads = [self.classes[name] for name in named if name and name != known.id]
        fitting = [head for head in heads if self._may_narrow(known, head)]
        known.evidence += [
            f"is a kind of {head.name}: its name ends in that" for head in fitting[:1]
        ]
        return [head.id for head in fitting]

    def _may_narrow(self, compound: Class, head: Class) -> bool:
        """A `police officer` is no officer, where those are military people."""
        if not compound.wordnet:
            return True
        implied = (
            self.classes[name].wordnet for name in ancestors(self.classes, head) & self._fixed
        )
        return all(not synset or synset in wordnet.lineage(compound.wordnet) for synset in implied)

    def _fixed_above_head(self, known: Class, noun: str) -> list[str]:
        """A `club` is too many things to be a class, but a `football club` is a team."""
        if known.wordnet or known.kind == PERSON:
            return []
        senses = senses_within(endings(noun)[-1], known.kind or "")[:1]
        lineage = frozenset().union(*map(wordnet.lineage, senses))
        above = (self.classes[name] for name in self._fixed)
        return [c.id for c in above if c.wordnet in lineage and c.kind == known.kind]

    def _siblings_parents(self, known: Class, noun: str, members: dict[str, set[int]]) -> list[str]:
        """A `rugby union player` is an athlete, as most other players are."""
        head = f" {noun.rpartition(' ')[2]}"
        siblings = [
            other for other in self.classes.values()
            if other.name.endswith(head) and other.wordnet and other.kind == known.kind
        ]  # fmt: skip
        votes = Counter(parent for other in siblings for parent in other.parents)
        size = self._kind_sizes[known.kind]
        parents = [
            parent for parent, count in votes.items()
            if count >= max(2, _LEAST_SIBLING_SHARE * len(siblings)) and parent != known.id
            and _lift(members[known.id], members[parent], size, _LEAST_LIFT) >= 1
        ]  # fmt: skip
        known.evidence += [
            f"is a kind of {self.classes[p].name}: so are most others that end in{head}"
            for p in parents
        ]
        return parents


def _is_synonym(noun: str, kind: str, sense: str | None, known: Class) -> bool:
    """Two nouns with a sense in common are one class only if that is beyond doubt."""
    if SequenceMatcher(None, noun, known.name.lower()).ratio() >= _SAME_SPELLING:
        return known.kind == kind
    # Of `manager` and `director`, each means something that the other does not.
    own, theirs = (senses_within(name, kind) for name in (noun, known.name.lower()))
    is_first = [sense] in (own, senses_of(noun)[:1]) and [sense] == senses_of(known.name.lower())[
        :1
    ]
    is_plain = 1 in (len(own), len(theirs)) or known.name in fixed_senses()
    return is_first and is_plain and known.kind == kind


def _surely_under(noun: str, kind: str, synset: str) -> bool:
    senses = senses_within(noun.lower(), kind)[: 1 if noun in fixed_senses() else None]
    return all(synset in wordnet.lineage(sense) for sense in senses)


def _lift(pages: set[int], others: set[int], kind_size: int, prior: float = 1.0) -> float:
    """How many times likelier `pages` are among `others` than by chance. Few pages give `prior`."""
    expected = len(pages) * len(others) / max(kind_size, 1)
    return (len(pages & others) + _PRIOR_PAGES * prior) / (expected + _PRIOR_PAGES)
