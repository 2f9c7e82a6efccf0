"""Facts about an article's subject from other texts, and how far to trust them (4.3)."""

import re
from collections.abc import Iterator
from itertools import product

import msgspec
import numpy as np
from msgspec import Struct

from kgbuild.kylin.features import Prepared, worth_reading
from kgbuild.kylin.reader import Reader
from kgbuild.lexicon import lookup, wordnet
from kgbuild.matching.agreement import agrees
from kgbuild.matching.documents import Document, Extraction, Sentence
from kgbuild.matching.mentions import MentionFinder
from kgbuild.matching.subject import Subject

MAX_DISTANCE = 3
_MAX_RANK = 8
_WORD = re.compile(r"[^\W\d_]{3,}|\d{4}")
_COMMON_WORD = 2500  # articles of the 20,000 behind the word counts
_MIN_SHARED_CLUES = 2
_MIN_JUDGED = 50


class Text(Struct):
    address: str
    sentences: list[Sentence]
    rank: int = 0
    title: str = ""
    is_linked: bool = False
    """Whether a link shows that it means the subject, and no namesake."""


class Sighting(Struct):
    extraction: Extraction
    threshold: float
    distance: int
    """Sentences from one that names the subject, plus one; zero on a page about the subject."""
    rank: int
    is_right: bool | None
    """By the subject's infobox, where that has the property."""


class Weights(Struct):
    """The least that distance and rank can scale a confidence to, and the exponent λ."""

    distance: float = 0.3
    rank: float = 0.9
    boost: float = 1.0

    def score(self, confidence: float, distance: int, rank: int) -> float:
        nearness = 1 - (1 - self.distance) * (distance / (MAX_DISTANCE + 1)) ** 0.5
        return float(
            1 - (1 - confidence * nearness * (1 - (1 - self.rank) * rank / _MAX_RANK)) ** self.boost
        )


def tuned_weights(judged: list[Sighting]) -> Weights:
    """Those under which scores best predict agreement with known infobox values."""
    if len(judged) < _MIN_JUDGED:
        return Weights()
    truths = np.array([each.is_right for each in judged])

    def loss(weights: Weights) -> float:
        scores = [
            weights.score(each.extraction.confidence, each.distance, each.rank) for each in judged
        ]
        return float(np.square(np.array(scores) - truths).sum())

    grid = product((0.0, 0.15, 0.3, 0.5, 0.7, 0.9), (0.7, 0.9, 1.0), (0.6, 0.8, 1.0, 1.2))
    return min((Weights(*values) for values in grid), key=loss)


def sightings(
    document: Document,
    own: list[Extraction],
    text: Text,
    reader: Reader,
    finder: MentionFinder,
    precision: float,
) -> Iterator[Sighting]:
    """`own` is what the article itself gave."""
    distances = _distances(document, text)
    if not distances or not (text.is_linked or _shares_clues(document, text)):
        return
    # The article's opening goes first, so that positions mean what they did in training.
    kept = [text.sentences[position] for position in distances]
    joined = msgspec.structs.replace(document, sentences=[*document.sentences[:1], *kept])
    distance_of = {
        id(text.sentences[position]): distance for position, distance in distances.items()
    }
    joined.sentences = worth_reading(joined)
    found, differs = [], not text.is_linked and _gives_other_life(document, own, kept, finder)
    for finding in (
        () if differs else reader.read(Prepared(joined, finder), reader.likely_classes(document))
    ):
        threshold = finding.extractor.calibration.threshold(precision)
        distance = distance_of.get(id(finding.candidate.line.sentence))
        if threshold is not None and distance is not None and finding.confidence >= 0.5:
            extraction = finding.extraction(document.title)
            extraction.extractor, extraction.document = "web", text.address
            facts = document.facts.get(extraction.property)
            found.append(
                Sighting(
                    extraction,
                    threshold,
                    distance,
                    text.rank,
                    agrees(extraction.value, facts) if facts else None,
                )
            )
    yield from found


def _distances(document: Document, text: Text) -> dict[int, int]:
    """By position, the sentences that may be about the subject."""
    subject = Subject(document)
    names = [name.casefold() for name in subject.names]
    headings = [
        re.sub(r" \(.*|^the ", "", part.casefold().strip())
        for part in re.split(r" [|–—-] |: ", text.title)
    ]
    if any(name.removeprefix("the ") in headings for name in names):
        return dict.fromkeys(range(len(text.sentences)), 0)
    distances, since = {}, MAX_DISTANCE
    for position, sentence in enumerate(text.sentences):
        opening = sentence.text.casefold().removeprefix("the ")
        if text.is_linked or opening.startswith(tuple(name.removeprefix("the ") for name in names)):
            since = 0
        elif re.match(r"(?:He|She|It|They|His|Her) ", sentence.text) or any(
            a == 0 for a, _ in subject.spans(sentence.text)
        ):
            since += 1
        else:
            since = MAX_DISTANCE  # the text has turned to something else
        if since < MAX_DISTANCE:
            distances[position] = since + 1
    return distances


def _shares_clues(document: Document, text: Text) -> bool:
    """A namesake shares the name, but hardly the trade, the places and the years."""
    known = [s.text for s in document.sentences[:5]] + document.categories
    known += [fact.value for facts in document.facts.values() for fact in facts]
    known += [lemma for synset in document.synsets for lemma in wordnet.lemmas(synset)]
    name = set(_WORD.findall(" ".join(Subject(document).names).lower()))
    counts = lookup("word_counts")
    clues = {
        w for w in _WORD.findall(" ".join(known).lower()) if int(counts.get(w, 0)) < _COMMON_WORD
    } - name
    found = clues.intersection(_WORD.findall(" ".join(s.text for s in text.sentences).lower()))
    return len(found) >= _MIN_SHARED_CLUES


def _gives_other_life(
    document: Document, own: list[Extraction], sentences: list[Sentence], finder: MentionFinder
) -> bool:
    """Whether the text's subject was born in another year than ours."""
    births = document.facts.get("birthDate", []) + [
        each.value for each in own if each.property == "birthDate"
    ]
    for sentence in sentences[:5] if births else ():
        if born := re.search(
            r"^(?:[A-Z][\w.'-]* ){1,5}(?:\((?:born |b\. )?|was born )", sentence.text
        ):
            dates = (
                m.value
                for m in finder.find(sentence, {})
                if m.value.kind == "date" and m.start >= born.end()
            )
            first = next(dates, None)
            if first and not any(first.value[:4] == birth.value[:4] for birth in births):
                return True
    return False
