"""Texts that a sentence gives under their property's name: "Its motto is Ever onward."

Such a value need be no mention, so no model could label it.
"""

import re
from collections.abc import Iterator

from kgbuild.fact import Fact
from kgbuild.kog.model import Ontology
from kgbuild.matching.documents import Document, Known
from kgbuild.matching.subject import Subject

_NAMED = re.compile(
    r"(?:(?P<owner>[^,]{2,50}?)['’]s|Its|His|Her|Their) (?:official )?(?P<name>(?:[a-z]+ ){1,2}?)(?:is|was),?:? "
    r"""(?:["“](?P<quoted>[^"”]{2,80}?)[.,]?["”]|(?:the )?(?P<bare>[A-Z][^,;:("“]{1,60}?)(?=[,;]| \(|\.$))"""
)
_CONFIDENCE = 0.9
_TITLE = "name"


class NamedValues:
    def __init__(self, ontology: Ontology) -> None:
        texts = (p for p in ontology.properties.values() if p.type == "text" and p.name != _TITLE)
        self._by_name = {p.name: p.id for p in sorted(texts, key=lambda p: p.uses)}

    def read(self, document: Document) -> Iterator[Fact]:
        for sentence in document.sentences:
            found = _NAMED.match(sentence.text)
            if found and (name := self._by_name.get(found["name"].strip())):
                owner, words = found["owner"], found["quoted"] or found["bare"]
                if not owner or Subject(document).spans(owner) == [(0, len(owner))]:
                    value = Known("text", words)
                    yield value.stated(document.title, name, words, sentence.text, _CONFIDENCE)
