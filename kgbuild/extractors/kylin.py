"""Kylin's models applied to every article, and to the other texts that mention it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from string.templatelib import Template

from msgspec import Struct

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Corpus, Shard, ShardFiles
from kgbuild.extractors.base import FactFiles
from kgbuild.extractors.prose.base import PROSE_STAGES, ProseExtractor
from kgbuild.extractors.prose.documents import Openings
from kgbuild.extractors.prose.indexing import make_index
from kgbuild.extractors.prose.lessons import ProseOntology
from kgbuild.extractors.prose.named_values import NamedValues
from kgbuild.extractors.prose.reconciling import Reconciler, SingleValued
from kgbuild.extractors.prose.training import KylinModels, Training, train_kylin
from kgbuild.fact import TYPE, Fact
from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table
from kgbuild.kog.model import Class
from kgbuild.kog.top import are_disjoint
from kgbuild.kylin.calibration import LEAST_CONFIDENCE
from kgbuild.kylin.document_classifier import surest_class
from kgbuild.kylin.model import AttributeModel
from kgbuild.kylin.outside import Sighting, Text, sightings, tuned_weights
from kgbuild.kylin.prepared import for_new_facts
from kgbuild.kylin.reader import stored_reader
from kgbuild.matching.documents import Document, plain_sentences
from kgbuild.matching.subject import Subject
from kgbuild.sources.text_index import TextIndex
from kgbuild.stages.finishing import RelationPhrases
from kgbuild.stages.settings import ProseSettings
from kgbuild.stages.storing import ModelFolder

CLASS_CONFIDENCE = 0.9
_MOST_JUDGED = 5000
_USUAL_SHARE = 0.3


class KylinJob(Struct):
    models: Path
    ontology: ProseOntology
    single_valued: set[str]
    index: Path | None = None
    refinements: dict[str, list[str]] = {}
    """By property: its name and predicates, to narrow a search with."""


class Sightings(ShardFiles[list[Sighting]]):
    """Values in other texts than the subject's article, before they are weighed."""


class _FromOtherTexts(Table[Fact]): ...


class KylinExtractor(ProseExtractor):
    name = "kylin"
    stages = (*PROSE_STAGES, Training, train_kylin)

    def extract(
        self, corpus: Corpus, _: Openings, trained: KylinModels, folder: ModelFolder, shared: ProseOntology,
        single: SingleValued, phrases: RelationPhrases | None, settings: ProseSettings, db: Database,
    ) -> Template:  # fmt: skip
        models = [model for group in trained.models.groups.values() for model in group]
        corpus.report.counts["extractors"] = len(models)
        job, known = KylinJob(folder.path, shared, single), shared.load().properties
        if settings.documents or settings.searxng:
            job.refinements = {
                model.property: [
                    known[model.property].name,
                    *(phrases or RelationPhrases()).get(model.property, [])[:1],
                ]
                for model in sorted(models, key=lambda model: -model.articles)
                if model.property in known
            }
            job.index = make_index(settings.documents, settings.searxng, corpus, job.refinements)
        corpus.run("Extracting facts", read_shard, job)
        elsewhere = db.make(_FromOtherTexts(), weighed_sightings(corpus.shards))
        return t"FROM {FactFiles(KylinExtractor).of(corpus.shards)} UNION ALL FROM {elsewhere}"


def read_shard(shard: Shard, _: Report, job: KylinJob) -> None:
    reader, ontology = stored_reader(job.models), job.ontology.load()
    reconciler, profiles = Reconciler(ontology, job.single_valued), reader.models.profiles
    named = NamedValues(ontology)
    facts, sighted = list[Fact](), list[Sighting]()
    for document in Openings().documents(shard):

        def is_wanted(model: AttributeModel, document: Document = document) -> bool:
            return reconciler.is_wanted(model.property, model.value_type == "name", document.facts)

        likely = {
            name: probability
            for name, probability in reader.likely_classes(document).items()
            # A band has the infobox of a musician, though it is not of that class's kind.
            if document.classes
            or probability >= CLASS_CONFIDENCE
            or _is_of_kind(ontology.classes.get(name), document.kind)
        }
        name, confidence = surest_class(likely, profiles, CLASS_CONFIDENCE) or ("", 0.0)
        is_fitting = name in ontology.classes and _is_of_kind(ontology.classes[name], document.kind)
        if is_fitting and document.sentences and not document.classes:
            opening = document.sentences[0].text
            facts.append(
                Fact(
                    document.title,
                    TYPE,
                    "class",
                    name,
                    opening,
                    None,
                    round(confidence, 3),
                    "prose",
                )
            )
        findings = reader.read(for_new_facts(document), likely, is_wanted)
        own = [finding.fact(document.title) for finding in findings]
        facts += [*own, *named.read(document)]
        usual = {
            p: None
            for c in likely
            for p, share in profiles[c].usage.items()
            if share > _USUAL_SHARE
        }
        refinements = [words for p in usual for words in job.refinements.get(p, ())]
        for text in _other_texts(document, job.index, refinements):
            sighted += sightings(document, own, text, reader)
    FactFiles(KylinExtractor).save(shard, facts)
    Sightings().save(shard, sighted)


def _is_of_kind(guess: Class | None, kind: str | None) -> bool:
    """A guess at a page's class must not contradict its kind."""
    return not guess or not guess.kind or (bool(kind) and not are_disjoint(guess.kind, kind or ""))


def _other_texts(document: Document, index: Path | None, refinements: list[str]) -> Iterator[Text]:
    for page, sentence in document.elsewhere:
        yield Text(page, [sentence], is_linked=True)
    if index:
        with closing(TextIndex(index)) as pages:
            for rank, hit in pages.pages_about(Subject(document).names[0], refinements):
                yield Text(hit.address, plain_sentences(hit.text), rank, hit.title)


def weighed_sightings(shards: list[Shard]) -> Iterator[Fact]:
    """Those that are sure enough, by weights tuned on the subjects whose infobox is known."""
    judged: list[Sighting] = []
    for shard in shards:
        known = [sighting for sighting in Sightings().load(shard) if sighting.is_right is not None]
        judged += known[: 1 + _MOST_JUDGED // len(shards)]
    weights = tuned_weights(judged)
    for sighting in (sighting for shard in shards for sighting in Sightings().load(shard)):
        if (fact := weights.applied(sighting)).confidence >= LEAST_CONFIDENCE:
            yield fact
