"""The prose measure: values read from articles whose infoboxes were cut out before the build."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct

from kgbuild.engine.plan import Plan, Stage
from kgbuild.engine.shards import Corpus, Shard
from kgbuild.engine.workers import Workers
from kgbuild.evaluation.cutting import is_cut, write_cut_dump
from kgbuild.evaluation.laboratory import laboratory
from kgbuild.evaluation.whole_articles import whole_articles
from kgbuild.extractors.prose.documents import Openings
from kgbuild.extractors.prose.lessons import (
    KNOWN_VALUES,
    InfoboxValues,
    Lessons,
    collect_lessons,
    known_values,
)
from kgbuild.extractors.prose.lexicon import WikiNames
from kgbuild.fact import Fact
from kgbuild.graph.database import Database
from kgbuild.matching.agreement import is_right, repeats_title
from kgbuild.matching.documents import Document, Known
from kgbuild.matching.matcher import stated_properties
from kgbuild.stages.wiki import Wiki

HEAD_ARTICLES = 200
TAIL_ARTICLES = range(5, 100)


class Truth(Struct):
    """A cut infobox."""

    class_id: str
    class_size: int
    facts: dict[str, list[Known]]
    stated: set[str] = set()
    """The properties whose value the matcher finds anywhere in the article, but for its title."""
    document: Document | None = None

    @property
    def size(self) -> str | None:
        if self.class_size >= HEAD_ARTICLES:
            return "head"
        return "tail" if self.class_size in TAIL_ARTICLES else None


class Tally(Struct):
    right: int = 0
    judged: int = 0
    found: int = 0
    stated: int = 0

    @property
    def precision(self) -> float:
        return self.right / max(self.judged, 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.stated, 1)

    def __str__(self) -> str:
        return f"precision {self.precision:.3f} of {self.judged:,}, recall {self.recall:.3f} of {self.stated:,}"


Curves = dict[str, list[Tally]]


def cut_infoboxes(
    dumps: list[str], folder: Path, share: float, jobs: int | None
) -> dict[str, Truth]:
    """Write the cut dumps into `folder`, and give what was cut."""
    with laboratory(dumps, jobs=jobs) as lab:
        lab.add([Stage.of(collect_lessons)])
        lab.make(InfoboxValues, Lessons)
        db = lab.get(Database)
        owners = dict(db.rows(t"""
            SELECT page, min(owner) FROM {lab.get(InfoboxValues)} WHERE entity = page AND owner NOTNULL GROUP BY ALL
        """))  # fmt: skip
        sizes = Counter(owners.values())
        values = (
            t"SELECT page, {KNOWN_VALUES} FROM {lab.get(Lessons)} WHERE owner NOTNULL GROUP BY ALL"
        )
        truths = {
            page: Truth(owners[page], sizes[owners[page]], known_values(rows))
            for page, rows in db.stream(values)
            if is_cut(page, share)
        }
        tasks = [(dump, folder / f"{number:04}.xml") for number, dump in enumerate(dumps)]
        lab.get(Workers).map(
            "Cutting infoboxes", partial(write_cut_dump, lab.get(Wiki), share), tasks
        )
    return truths


def find_stated(lab: Plan, truths: dict[str, Truth]) -> None:
    """Fill in each truth's document, and which of its values that states."""
    lab.make(Openings)
    corpus, task = lab.get(Corpus), partial(_stated, truths, lab.get(Wiki), lab.get(WikiNames))
    for part in corpus.workers.map("Matching cut values", task, corpus.shards):
        for document, stated in part:
            truths[document.title].document, truths[document.title].stated = document, stated


def _stated(
    truths: dict[str, Truth], wiki: Wiki, names: WikiNames, shard: Shard
) -> list[tuple[Document, set[str]]]:
    found = []
    for document, whole in whole_articles(shard, wiki, truths):
        names.finder().annotate(whole, whole.sentences)
        stated = stated_properties(whole.title, whole.sentences, truths[whole.title].facts)
        found.append((document, stated))
    return found


def tally(
    truths: dict[str, Truth],
    found: Iterable[Fact],
    group: Callable[[Truth, str], str | None],
) -> dict[str, Tally]:
    """By the group that an article and a property fall in; None leaves them out."""
    tallies: dict[str | None, Tally] = defaultdict(Tally)
    verdicts = {
        (fact.page, fact.property, fact.value): is_right(fact, fact.mention or "", cut)
        for fact in found
        if fact.page in truths
        and (cut := truths[fact.page].facts.get(fact.property))
        and not repeats_title(fact, fact.page)
    }
    for (page, name, _), verdict in verdicts.items():
        tallies[group(truths[page], name)].judged += 1
        tallies[group(truths[page], name)].right += verdict
    agreeing = {(page, name) for (page, name, _), verdict in verdicts.items() if verdict}
    for page, truth in truths.items():
        for name in truth.stated:
            tallies[group(truth, name)].stated += 1
            tallies[group(truth, name)].found += (page, name) in agreeing
    return {name: counts for name, counts in tallies.items() if name is not None}


def curve(truths: dict[str, Truth], found: list[Fact]) -> list[Tally]:
    """From the surest extractions down."""
    steps = (
        [fact for fact in found if fact.confidence >= step / 100] for step in range(99, 49, -1)
    )
    tallies = (tally(truths, kept, lambda *_: "all").get("all", Tally()) for kept in steps)
    return [point for point in tallies if point.judged >= 10]
