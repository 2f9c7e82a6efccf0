"""The prose extractors, in order: documents, WOE, Kylin, outside texts, and their merger."""

import shutil
from pathlib import Path

from kgbuild.graph.closure import make_closure
from kgbuild.graph.database import Database
from kgbuild.graph.folder import MODELS
from kgbuild.graph.prose_facts import add_prose_facts
from kgbuild.kog.base import base_ontology, borrow_property
from kgbuild.kog.model import Ontology
from kgbuild.kog.properties import add_names
from kgbuild.kylin.library import FILE_NAME, SHIPPED, combined, load_models, save_models
from kgbuild.kylin.model import Models
from kgbuild.kylin.outside import Weights
from kgbuild.kylin.reader import stored_reader
from kgbuild.pipeline.corpus import ShardRef
from kgbuild.pipeline.extracting import Job, extract, merge, share_ontology
from kgbuild.pipeline.indexing import make_index
from kgbuild.pipeline.learning import Training
from kgbuild.pipeline.prose import make_documents
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.settings import Settings
from kgbuild.pipeline.workers import Workers

_ALIASES = 3
_AUXILIARIES = ("be ", "is ", "was ", "were ", "are ", "has ", "have ", "had ")


def add_prose(
    shards: list[ShardRef],
    db: Database,
    ontology: Ontology,
    settings: Settings,
    workers: Workers,
    report: Report,
) -> dict[str, list[str]]:
    """Adds to `facts` and to the ontology, and leaves the models in the work folder.

    Gives the relation phrases that WOE learned, by property.
    """
    folder = shards[0].work / MODELS
    folder.mkdir(exist_ok=True)
    if settings.models and Path(settings.models).exists():
        shutil.copytree(settings.models, folder, dirs_exist_ok=True)
    reuses = bool(settings.models) and (folder / FILE_NAME).exists()
    lent = stored_reader(folder).models if reuses else _shipped(settings)
    make_closure(db, ontology)
    make_documents(shards, db, workers, report, lent.lexicon, learn=not reuses)
    induced = set(ontology.properties)
    for each in (extractor for group in lent.groups.values() for extractor in group):
        borrow_property(each.property, base_ontology(), ontology)
    phrases: dict[str, list[str]] = {}
    if "woe" in settings.extract:
        from kgbuild.pipeline.open_extraction import extract_open

        found = extract_open(
            shards,
            ontology,
            workers,
            report,
            folder,
            parse_all=settings.parse_all,
            learn=not settings.models,
        )
        phrases = {
            name: list(map(bare_phrase, each))
            for name, each in found.items()
            if name in ontology.properties
        }
    for name, each_phrases in phrases.items():
        add_names(
            ontology.properties[name].aliases,
            each_phrases[:_ALIASES],
            ontology.properties[name].name,
        )
    share_ontology(shards[0].work, ontology)
    models, weights = lent, Weights()
    if "kylin" in settings.extract and not reuses:
        judge = lent.judge if lent.judge.output else None
        own = Training(shards, db, ontology, workers).shared_models(judge)
        save_models(models := combined(own, lent), folder)
    single = _single_valued(ontology, models)
    if "kylin" in settings.extract:
        trained = sorted(
            (e for group in models.groups.values() for e in group), key=lambda e: -e.articles
        )
        report.counts["extractors"] = sum(
            e.calibration.threshold(settings.precision) is not None for e in trained
        )
        properties = (
            ontology.properties[e.property] for e in trained if e.property in ontology.properties
        )
        refinements = {each.id: [each.name, *phrases.get(each.id, [])[:1]] for each in properties}
        index: Path | None = None
        if settings.documents or settings.searxng:
            index = make_index(
                settings.documents, settings.searxng, shards, refinements, workers, report
            )
        jobs = [Job(s, folder, settings.precision, single, index, refinements) for s in shards]
        weights = extract(jobs, workers)
    files = merge(shards, single, weights, workers)
    add_prose_facts(
        db, files, [s.file("open") for s in shards if "woe" in settings.extract], ontology
    )
    used = {
        name[4:] for (name,) in db.rows("SELECT DISTINCT property FROM prose_rows")
    } & ontology.properties.keys()
    needed = induced.union(used, *map(ontology.superproperties, used))
    ontology.properties = {name: ontology.properties[name] for name in sorted(needed)}
    return phrases


def _shipped(settings: Settings) -> Models:
    return load_models(SHIPPED) if settings.base_ontology else Models()


def bare_phrase(phrase: str) -> str:
    while phrase.startswith(_AUXILIARIES):
        phrase = phrase.partition(" ")[2]
    return phrase


def _single_valued(ontology: Ontology, models: Models) -> set[str]:
    extractors = [each for group in models.groups.values() for each in group]
    balance = dict.fromkeys(ontology.properties, 0)
    for attribute in (
        attribute for each in ontology.classes.values() for attribute in each.attributes
    ):
        balance[attribute.property] += -attribute.uses if attribute.multiple else attribute.uses
    single = {name for name, votes in balance.items() if votes > 0} | {
        e.property for e in extractors
    }
    return single - {each.property for each in extractors if each.multiple}
