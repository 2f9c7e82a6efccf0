"""The spans of a sentence that could be values: links, figures, names and known words."""

import re
from collections.abc import Iterator

from msgspec import Struct

from kgbuild.matching.agreement import name_key
from kgbuild.matching.documents import Document, Known, Mention, Sentence, link_targets
from kgbuild.values.figures import FigureReader
from kgbuild.values.language import Language
from kgbuild.values.model import Hint
from kgbuild.values.regions import are_peers, regions
from kgbuild.wikitext.titles import unqualified

_WORD = r"[A-ZÀ-Þ][\w&'’-]*+(?:(?<=\b[A-Z])\.|(?<=\b[JS][rt])\.)?"
_NAME = re.compile(
    rf"""["“](?P<quoted>[A-Z0-9][^"“”]{{1,60}}?)[,.]?["”](?! [A-Z])"""
    rf"""|(?<![\w'’]){_WORD}(?:(?: (?:of|de|von|van|der|la|du|the|of the|&|"\w+"))? ?{_WORD})*+"""
)
_NICKNAME = re.compile(r' "\w+"(?= )')
_LOWER_WORD = re.compile(r"[a-z][a-z&]+")
_OPENERS = re.compile(
    r"(?:The|An?|In|On|At|As|By|For|From|To|With|After|Before|During|Since|When|While|Although|However|He|She"
    r"|It|They|His|Her|Its|Their|This|That|These|There|But|And|Born|Following|People)\b ?"
)
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?<![\d,.$£€])(?:1\d|20)\d\d(?![\d,]\d)")
_ANY = Hint("duration")


class Lexicon(Struct):
    """Names that the wiki has taught."""

    entities: dict[str, str] = {}
    """Titles by the key of a redirect, of a usual anchor text, or of the title itself."""
    words: set[str] = set()
    """The keys of common infobox values, which count as mentions even in lower case."""
    redirects: dict[str, str] = {}


class MentionFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._first_words = {key.partition(" ")[0] for key in lexicon.words}
        self._figures = FigureReader(Language("en"), {})

    def annotate(self, document: Document, sentences: list[Sentence]) -> None:
        """Fill in the mentions of these sentences of the document, where they are missing."""
        if waiting := [sentence for sentence in sentences if sentence.mentions is None]:
            anchors = link_targets(document.sentences)
            for sentence in waiting:
                is_opening = sentence is document.sentences[0]
                name = unqualified(document.title) if is_opening else ""
                sentence.mentions = self.find(sentence, anchors, name)

    def annotate_categories(self, categories: list[Sentence], sentences: list[Sentence]) -> None:
        """Names of categories have no links, so they borrow the article's."""
        anchors = link_targets(sentences)
        for category in categories:
            category.mentions = self.find(category, anchors)

    def find(self, sentence: Sentence, anchors: dict[str, str], subject: str = "") -> list[Mention]:
        """A sentence's mentions, in order and without overlaps. The `subject` is kept whole."""
        text = sentence.text
        found = list(self._figure_mentions(sentence)) if _DIGIT.search(text) else []
        taken = bytearray(len(text))
        for mention in found:
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)

        def add(start: int, end: int, source: str, target: str | None) -> None:
            if start < end and taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                found.append(self._name(text[start:end], start, source, target))

        for link in sentence.links:
            add(link.start, link.end, "link", link.target)
        if subject and (at := f" {text}".find(f" {subject}")) >= 0:
            end = at + len(subject)
            add(at, at if text[end : end + 1].isalnum() else end, "name", None)
        free = "".join(_blanked(text, found))
        for name in _NAME.finditer(free):
            start, end = name.span("quoted") if name["quoted"] else name.span()
            if not name["quoted"] and (opener := _OPENERS.match(text, start, end)):
                start = opener.end()
            if text.endswith(("'s", "’s"), start, end):
                end -= len("'s")
            add(start, end, "name", anchors.get(text[start:end]))
        words = list(_LOWER_WORD.finditer(free))
        for position, word in enumerate(words):
            if word[0] in self._first_words and not free[word.start() - 1 : word.start()].isalnum():
                for last in reversed(words[position : position + 3]):
                    if free[word.start() : last.end()].replace("-", " ") in self._lexicon.words:
                        add(word.start(), last.end(), "lexicon", None)
                        break
        found.sort(key=lambda mention: mention.start)
        _add_addresses(found, text)
        return found

    def _name(self, label: str, start: int, source: str, target: str | None) -> Mention:
        key = name_key(label)
        lexicon = self._lexicon
        written = target or label
        target = lexicon.redirects.get(target, target) if target else lexicon.entities.get(key)
        value = Known("entity", target) if target else Known("text", _NICKNAME.sub("", label))
        if target and lexicon.redirects.get(written) == target:
            value.link = written
        keys = (name_key(target), key) if target and name_key(target) != key else (key,)
        return Mention(start, start + len(label), value, source, keys)

    def _figure_mentions(self, sentence: Sentence) -> Iterator[Mention]:
        text = sentence.text
        for start, end, values in self._figures.find(text, _ANY):
            # A figure inside a link is part of a name, as in "1998 World Cup".
            overlapping = (link for link in sentence.links if link.start < end and start < link.end)
            if any(link.start < start or end < link.end for link in overlapping):
                continue
            if values[0].kind == "number" and _YEAR.match(text, start):
                values, end = self._figures.dates.read(text, start, True) or (values, end)
            elif values[0].kind == "coordinate":
                continue
            middle = (start + end) // 2
            if len(values) == 2 and (dash := self._figures.dates.dash.search(text[start:end])):
                spans = [(start, start + dash.start()), (start + dash.end(), end)]
            else:
                spans = [(start, end)] if len(values) == 1 else [(start, middle), (middle, end)]
            for (first, last), value in zip(spans, values, strict=True):
                yield Mention(first, last, Known(value.kind, value.value, value.unit), "figure")


def _blanked(text: str, mentions: list[Mention]) -> Iterator[str]:
    position = 0
    for mention in sorted(mentions, key=lambda mention: mention.start):
        yield text[position : mention.start] + "\0" * (mention.end - mention.start)
        position = mention.end
    yield text[position:]


def _add_addresses(mentions: list[Mention], text: str) -> None:
    """In "Dayton, Ohio", the first name lies in the second."""
    for position in range(len(mentions) - 2, -1, -1):
        place, larger = mentions[position : position + 2]
        if place.keys and larger.keys and text[place.end : larger.start] == ", ":
            region = regions().get(larger.value.value)
            is_place = region or larger.value.within
            if is_place and not are_peers(place.value.value, larger.value.value):
                place.value.within = (larger.value.value, *larger.value.within)
                if place.source != "link" and region and region.country:
                    # The lexicon's Paris is not the one in Texas.
                    name = f"{text[place.start : place.end]}, {region.name}"
                    place.value = Known("text", name, None, place.value.within)
