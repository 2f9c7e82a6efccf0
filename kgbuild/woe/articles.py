"""An article's triples tied to the graph: linked open triples, and statements about its subject."""

from kgbuild.fact import LinkedTriple
from kgbuild.matching.documents import Document
from kgbuild.matching.mentions import Lexicon
from kgbuild.matching.subject import Subject
from kgbuild.woe.linking import Linker
from kgbuild.woe.statements import Statement, StatementFinder
from kgbuild.woe.triples import Triple

_READABLE, _WORTH_KEEPING = 0.35, 0.6
"""A statement is checked again by the phrase table, so it may start from a weaker triple."""


def read_article(
    document: Document, subject: Subject, triples: dict[int, list[Triple]], lexicon: Lexicon
) -> tuple[list[LinkedTriple], list[Statement]]:
    """The triples that have an entity at one end, and the statements about the subject.

    `triples` are by the position of their sentence, in order.
    """
    linker, finder = Linker(document, subject, lexicon), StatementFinder(document)
    rows, statements = [], []
    for position, every in triples.items():
        sentence = document.sentences[position]
        found = [triple for triple in every if triple.confidence >= _READABLE]
        parts = linker.about_subject(found)
        if sentence.mentions and any(part is not None for part in parts):
            statements += finder.find(position, found, parts)
        for triple, part in zip(found, parts, strict=True):
            if triple.confidence < _WORTH_KEEPING:
                continue
            source = document.title if part == "" else linker.entity(triple.subject, sentence)
            target = linker.entity(triple.arguments[0], sentence)
            if source or target:
                rows.append(
                    LinkedTriple(
                        document.title, triple.subject.text, triple.relation.text,
                        [argument.text for argument in triple.arguments], source, target,
                        [*triple.marks], triple.confidence, sentence.text,
                    )
                )  # fmt: skip
    return rows, statements
