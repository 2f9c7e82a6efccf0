"""Articles with all their sentences, of which a build reads only the likeliest."""

from collections.abc import Container, Iterator

from kgbuild.engine.shards import Shard
from kgbuild.extractors.prose.documents import Openings
from kgbuild.extractors.prose.sentences import read_prose
from kgbuild.matching.documents import Document
from kgbuild.stages.scanning import Outlines
from kgbuild.stages.wiki import Wiki


def whole_articles(
    shard: Shard, wiki: Wiki, titles: Container[str] | None = None
) -> Iterator[tuple[Document, Document]]:
    """For each article, or each of these `titles`, the document that the build read, and the whole text."""
    read = {document.title: document for document in Openings().documents(shard)}
    for outline in Outlines().current(shard):
        if outline.title in read and (titles is None or outline.title in titles):
            _, sentences = read_prose(outline, wiki.reader(), is_whole=True)
            yield read[outline.title], Document(outline.title, sentences)
