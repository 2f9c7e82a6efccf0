"""Where a sentence names the article's own subject (5.2.2)."""

import re
from collections import Counter

from kgbuild.lexicon import wordnet
from kgbuild.matching.documents import Document
from kgbuild.wikitext.titles import unqualified

_PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|[Ii]t|[Tt]hey)\b")
_OPENING_NAME = re.compile(r"(?:The )?([A-Z][^(),]{2,60}?)(?= \(|,| (?:is|was|are|were) )")
_POSSESSIVES = {"he": "his", "she": "her", "they": "their"}
_PRONOUN_SENTENCES = 30


class Subject:
    """The subject's names: full, synonym, partial, "the <type>", and its commonest pronoun."""

    def __init__(self, document: Document) -> None:
        name = unqualified(document.title)
        is_person = any(wordnet.PERSON in wordnet.lineage(synset) for synset in document.synsets)
        opening = _OPENING_NAME.match(document.sentences[0].text) if document.sentences else None
        self.names = [name, *(unqualified(synonym) for synonym in document.synonyms)]
        if opening and not set(opening[1].split()).isdisjoint(name.split()):
            self.names.append(opening[1])
        words = name.partition(",")[0].split()
        partial = [" ".join(words[:size]) for size in range(1, len(words) + 1)]
        if "," not in name or is_person:  # `Amherst, Mass` is not `Mass`
            partial += [" ".join(words[start:]) for start in range(1, len(words))]
        partial = [part for part in partial if len(part) > 3 and part[0].isupper()]
        partial = [part for part in partial if part.rpartition(" ")[2][0].isupper()]
        lemmas = (lemma for synset in document.synsets for lemma in wordnet.lemmas(synset))
        types = {lemma.rpartition(" ")[2] for lemma in lemmas}
        phrases = [] if is_person else [f"{the} {noun}" for noun in types for the in ("the", "The")]
        text = " ".join(sentence.text for sentence in document.sentences[:_PRONOUN_SENTENCES])
        counts = Counter(map(str.lower, _PRONOUN.findall(text)))
        pronoun = max(counts, key=counts.__getitem__, default=None)
        if pronoun == "it":  # too often a dummy, but not as the first word of a sentence
            phrases += [] if is_person else ["It"]
        elif pronoun and is_person == (pronoun != "they"):
            pronouns = (pronoun, _POSSESSIVES[pronoun])
            phrases += [*pronouns, *map(str.capitalize, pronouns)]
        # Plain searches, since compiling a pattern for each article would cost more than using it.
        forms = {*self.names, *partial, *phrases} - {""}
        self._forms = sorted(forms, key=lambda form: (-len(form), form))
        self._partial = set(partial) - set(self.names)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where a text names the subject, in order and without overlaps. Possessives count."""
        found: list[tuple[int, int]] = []
        for form in [form for form in self._forms if form in text]:
            start = text.find(form)
            while start >= 0:
                end = start + len(form)
                neighbours = text[max(start - 1, 0) : start], text[end : end + 1]
                is_free = not any(a < end and start < b for a, b in found)
                is_other = form in self._partial and _in_longer_name(text, start, end)
                if is_free and not is_other and not any(map(str.isalnum, neighbours)):
                    found.append((start, end))
                start = text.find(form, end)
        return sorted(found)

    def is_named_before(self, offset: int, text: str) -> bool:
        return any(start < offset for start, _ in self.spans(text))


def _in_longer_name(text: str, start: int, end: int) -> bool:
    """`Anna Finch` and `Finch Street` are not the subject Finch."""
    before = text[:start].split()[-1:] if text[start - 1 : start] == " " else []
    follows_name = any(w.istitle() and w.isalpha() and start > len(w) + 1 for w in before)
    return follows_name or (text[end : end + 1] == " " and text[end + 1 : end + 2].isupper())
