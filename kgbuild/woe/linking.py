"""A triple's phrases as entities: the article's own subject, and what it links to."""

import re

from kgbuild.matching.agreement import name_key
from kgbuild.matching.documents import Document, Sentence, link_targets
from kgbuild.matching.mentions import Lexicon
from kgbuild.matching.subject import Subject
from kgbuild.woe.triples import Phrase, Triple

_COPULAS = frozenset(["is", "was", "are", "were"])
_POSSESSIVES = frozenset(["his", "her", "their"])
_ARTICLES = ("", "the ", "a ", "an ")
_AFTER_NAME = re.compile(r"$|, | \(")
_DESCRIPTION = re.compile(
    r"""(?:(?!(?:of|in|on|at|by|for|from|to|with|and|or|as|that) )[\w-]+ ){0,4}["“]?"""
)
_NAME = re.compile(r'(?:(?:[Tt]he|[Aa]n?) )?["“]?([^,("”]*)["”]?(?:$|, | \()')


class Linker:
    """Resolves the phrases of one article's triples."""

    def __init__(self, document: Document, subject: Subject, lexicon: Lexicon) -> None:
        self._subject = subject
        self._lexicon = lexicon
        self._anchors = link_targets(document.sentences)

    def about_subject(self, triples: list[Triple]) -> list[str | None]:
        """For each triple of a sentence, what its subject is to the article's.

        Empty for the subject itself, `wife` for `his wife`, and None for anything else.
        """
        found = [self._part(triple.subject.text) for triple in triples]
        # In "Heat is a film directed by Mann", the film is Heat.
        described = {
            triple.arguments[0].start
            for triple, part in zip(triples, found, strict=True)
            if part == "" and triple.relation.text in _COPULAS and not triple.marks
        }
        pairs = zip(triples, found, strict=True)
        return ["" if triple.subject.start in described else part for triple, part in pairs]

    def _part(self, text: str) -> str | None:
        for start, end in self._subject.spans(text)[:1]:
            if text[:start].lower().strip('"“') not in _ARTICLES:
                return None
            rest = text[end:].lstrip('"”')
            if rest.startswith(("'s ", "’s ")) or text[start:end].lower() in _POSSESSIVES:
                return rest.partition(" ")[2].partition(",")[0].lower() or None
            if _AFTER_NAME.match(rest):
                return ""
        return None

    def entity(self, phrase: Phrase, sentence: Sentence) -> str | None:
        """The title that a phrase names as a whole: `Chicago, Illinois` does, `a Chicago judge` not."""
        text, target = sentence.text, None
        for link in sentence.links:
            if phrase.start <= link.start and link.end <= phrase.end:
                # Only a description may come first, as in "the composer Berg".
                before = text[phrase.start : link.start]
                after = text[link.end : phrase.end].lstrip('"”')
                if _DESCRIPTION.fullmatch(before) and _AFTER_NAME.match(after):
                    target = link.target
                    break
        if not target and (name := _NAME.match(phrase.text)):
            label = name[1].rstrip()
            target = self._anchors.get(label)
            if not target and " " in label and label[0].isupper():
                target = self._lexicon.entities.get(name_key(label))
        return target
