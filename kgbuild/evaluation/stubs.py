"""How much `--documents` recovers when articles are cut to a sentence, and the rest is web pages."""

import html
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from msgspec import Raw, msgpack

from kgbuild.engine.plan import Plan
from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, Work
from kgbuild.evaluation.held_out import Tally, Truth, tally
from kgbuild.evaluation.whole_articles import whole_articles
from kgbuild.extractors.base import FactFiles
from kgbuild.extractors.kylin import KylinExtractor, KylinJob, read_shard, weighed_sightings
from kgbuild.extractors.prose.documents import Openings
from kgbuild.extractors.prose.indexing import make_index
from kgbuild.extractors.prose.lessons import ProseOntology
from kgbuild.fact import Fact
from kgbuild.matching.agreement import is_right
from kgbuild.matching.plain import plain_document
from kgbuild.sources.outside import find_documents
from kgbuild.stages.settings import DEFAULT_PRECISION
from kgbuild.stages.storing import ModelFolder
from kgbuild.stages.wiki import Wiki

_SUBJECTS = 300
_OTHER_PAGES_EACH = 10


def recovery(lab: Plan, truths: dict[str, Truth], whole: list[Fact]) -> tuple[float, float, Tally]:
    """The share of the whole articles' facts that stubs give alone, and with the pages; and how
    the facts from the pages agree with the cut infoboxes."""
    titles = set(sorted({fact.page for fact in whole})[:: 1 + len(truths) // _SUBJECTS])
    corpus, shard = lab.get(Corpus), Shard(lab.get(Work).folder, "stubs")
    (folder := shard.folder / "pages").mkdir()
    stubs, others = {}, 0
    pages = (page for s in corpus.shards for _, page in whole_articles(s, lab.get(Wiki)))
    for number, page in enumerate(pages):
        if page.title in titles:
            stubs[page.title] = Raw(msgpack.encode(plain_document(page.title, page.sentences[:1])))
        elif (others := others + 1) > _OTHER_PAGES_EACH * len(titles):
            continue
        _write_page(
            folder / f"{number}.html", page.title, (s.text for s in islice(page.sentences, 1, 200))
        )
    Openings().save(shard, stubs)
    index = make_index(find_documents([folder]), None, replace(corpus, shards=[shard]), {})
    models, ontology = lab.get(ModelFolder).path, lab.get(ProseOntology)
    read_shard(shard, Report(), KylinJob(models, ontology, set(), index))
    own = FactFiles(KylinExtractor).load(shard)
    own = [fact for fact in own if fact.confidence >= DEFAULT_PRECISION]
    outside = [fact for fact in weighed_sightings([shard]) if fact.confidence >= DEFAULT_PRECISION]
    wanted = [fact for fact in whole if fact.page in titles]
    web = tally(
        {t: truths[t] for t in titles}, (f for f in outside if f.document), lambda *_: "all"
    )
    return _share(wanted, own), _share(wanted, own + outside), web.get("all", Tally())


def _share(wanted: list[Fact], found: list[Fact]) -> float:
    by_property: dict[tuple[str, str], list[Fact]] = {}
    for fact in found:
        by_property.setdefault((fact.page, fact.property), []).append(fact)
    recovered = (
        any(
            is_right(other, other.mention or "", [fact]) or other.mention == fact.mention
            for other in by_property.get((fact.page, fact.property), ())
        )
        for fact in wanted
    )
    return sum(recovered) / max(len(wanted), 1)


def _write_page(path: Path, title: str, sentences: Iterable[str]) -> None:
    name, body = html.escape(title), "".join(f"<p>{html.escape(text)}</p>" for text in sentences)
    article = f"<nav>Home</nav><article><h1>{name}</h1>{body}</article>"
    page = f"<html><head><title>{name}</title></head><body>{article}</body></html>"
    path.write_text(page, encoding="utf-8")
