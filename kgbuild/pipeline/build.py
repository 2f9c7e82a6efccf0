"""The stages of a build, in order."""

import hashlib
import secrets
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import duckdb
import msgspec

from kgbuild.errors import KgbuildError
from kgbuild.graph.closure import add_usage, make_closure
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.facts import make_facts, make_places
from kgbuild.graph.folder import FORMAT, MODELS, Folder, Manifest, Summary, writing
from kgbuild.graph.prose_facts import add_prose_facts
from kgbuild.graph.readings import learn_expectations, settle
from kgbuild.graph.surveying import make_survey
from kgbuild.graph.tables import define_iris, save_tables
from kgbuild.graph.triples import write_triples
from kgbuild.kog.base import base_ontology
from kgbuild.kog.induction import Induced, induce
from kgbuild.kog.model import Ontology
from kgbuild.kog.survey import Survey
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.corpus import WIKI_FILE, Corpus, join_shards
from kgbuild.pipeline.histories import mine_history
from kgbuild.pipeline.reading import read_articles
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.scanning import scan
from kgbuild.pipeline.settings import Settings
from kgbuild.pipeline.workers import Interrupted, Workers, collector_paused
from kgbuild.sources.files import STDIN
from kgbuild.store.oxigraph import bulk_load, store_name

SETTINGS_FILE = "settings.json"
_WORK = "work-"
_REPORTED_TEMPLATES = 20


def build(sources: list[str], root: Path, settings: Settings, workers: Workers) -> Folder:
    with writing(root), working(root, sources, settings, workers) as (work, db):
        folder = _run(sources, root, work, settings, workers, db)
        folder.publish()
        return folder


@contextmanager
def working(
    root: Path, sources: list[str], settings: Settings, workers: Workers
) -> Iterator[tuple[Path, Database]]:
    """A work folder and a database. The folder outlives a failure that a second try could get past."""
    work = _work_folder(root, sources, settings)
    try:
        with workers, collector_paused(), Database(workers.jobs, work) as db:
            yield work, db
    except (OSError, duckdb.IOException, duckdb.OutOfMemoryException) as error:
        reason = str(error).splitlines()[0]
        raise Interrupted(
            f"The build stopped: {reason}. Mend that, and run it again to continue."
        ) from None
    except KgbuildError as error:
        if not isinstance(error, Interrupted):
            checkpoints.discard(work)
        raise
    checkpoints.discard(work)


def _work_folder(root: Path, sources: list[str], settings: Settings) -> Path:
    """Named after the input, so that the same command finds its finished shards."""
    files = [
        secrets.token_hex()
        if name == STDIN
        else (str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns)
        for name in (*sources, *settings.history, *(path for path, _ in settings.documents))
        for path in [Path(name)]
    ]
    digest = hashlib.sha256(msgspec.json.encode([version("kgbuild"), files, settings])).hexdigest()
    work = root / f"{_WORK}{digest[:12]}"
    for stale in [*root.glob(_WORK + "[0-9a-f]" * 12), *work.glob("kgbuild-*"), *work.glob("data")]:
        if stale != work:
            (checkpoints.discard if stale.parent == root else shutil.rmtree)(stale)
    work.mkdir(exist_ok=True)
    return work


def survey_corpus(
    sources: list[str],
    work: Path,
    settings: Settings,
    workers: Workers,
    db: Database,
    report: Report,
) -> tuple[Corpus, Survey]:
    """Everything up to the ontology. Leaves the tables `pages`, `claims` and `redirects`."""
    scans = scan(sources, work, settings, workers)
    corpus = join_shards(scans, work, settings, db, report)
    corpus.notes += [
        f"{each.damage}; the pages before that were read." for each in scans if each.damage
    ]
    read_articles(corpus.shards, db, workers, report)
    history = (
        mine_history(settings.history, corpus.shards, db, workers) if settings.history else None
    )
    workers.release()  # idle workers would keep their memory through the joins
    with workers.step("Counting attributes"):
        learn_expectations(db)
        settle(db)
        db.run("DROP TABLE raw_claims")
        survey = make_survey(db, corpus.wiki.site.is_english)
    survey.hearst, survey.history = corpus.hearst, history or survey.history
    for use in survey.templates:
        use.categories = corpus.wiki.catalogue.categories.get(use.name, [])
    return corpus, survey


def _run(
    sources: list[str], root: Path, work: Path, settings: Settings, workers: Workers, db: Database
) -> Folder:
    report = Report()
    corpus, survey = survey_corpus(sources, work, settings, workers, db, report)
    site = corpus.wiki.site
    with workers.step("Inducing the ontology"):
        lends = settings.base_ontology and site.is_english
        induced = induce(survey, base_ontology() if lends else Ontology(), settings.overrides)
        make_facts(db, induced.ontology, site)
        db.run("DROP TABLE claims")
    if settings.reads_prose and not site.is_english:
        corpus.notes.append(
            f"Kylin and WOE read only English, and this wiki is in {site.language!r}, so they stepped aside."
        )
    read_prose(corpus, db, induced.ontology, settings, workers, report)
    summary = _summary(db, report, induced, corpus)
    draft = new_draft(
        root, work, Manifest(FORMAT, "", settings.base, site, summary), settings, report
    )
    write_tables(db, draft, induced.ontology, workers)
    with workers.step("Loading the store"):
        files = write_triples(db, draft, Contents(), workers.jobs)
        db.connection.close()  # its memory is the loader's now
        draft.derived(store_name(Contents()), lambda target: bulk_load(files, target, workers.jobs))
    return as_generation(draft)


def read_prose(
    corpus: Corpus,
    db: Database,
    ontology: Ontology,
    settings: Settings,
    workers: Workers,
    report: Report,
) -> None:
    if (
        settings.reads_prose
        and corpus.wiki.site.is_english
        and db.one("SELECT count(*) FROM pages")
    ):
        from kgbuild.pipeline.prose_stages import (
            add_prose,  # an infobox build needs none of its imports
        )

        add_prose(corpus.shards, db, ontology, settings, workers, report)
    else:
        add_prose_facts(db, [], [], ontology)
    workers.release()


def new_draft(
    root: Path, work: Path, manifest: Manifest, settings: Settings, report: Report
) -> Folder:
    """A generation inside the work folder, with all but its tables and stores."""
    draft = Folder(root, msgspec.structs.replace(manifest, data=f"{work.name}/data"))
    draft.data.mkdir()
    (draft.data / "skipped.log").write_text(
        "".join(f"{line}\n" for line in report.log), encoding="utf-8"
    )
    lasting = msgspec.structs.replace(settings, models=None, documents=[], searxng=None, history=[])
    (draft.data / SETTINGS_FILE).write_bytes(msgspec.json.encode(lasting))
    shutil.copy(work / WIKI_FILE, draft.data)
    if (work / MODELS).exists():
        shutil.copytree(work / MODELS, draft.data / MODELS)
    return draft


def write_tables(db: Database, draft: Folder, ontology: Ontology, workers: Workers) -> None:
    with workers.step("Writing facts"):
        make_places(db)
        make_closure(db, ontology)
        add_usage(db, ontology)
        save_tables(db, draft, ontology)
        draft.ontology = ontology
        define_iris(db, draft.vocabulary)


def as_generation(draft: Folder) -> Folder:
    """The draft moved out of the work folder, ready to publish."""
    manifest = msgspec.structs.replace(draft.manifest, data=f"data-{secrets.token_hex(6)}")
    draft.data.rename(draft.root / manifest.data)
    return Folder(draft.root, manifest)


def count_facts(db: Database, summary: Summary) -> None:
    summary.facts = dict(
        db.rows("SELECT extractor, count(*) FROM facts GROUP BY ALL ORDER BY 2 DESC")
    )
    summary.counts |= {
        "articles": db.one("SELECT count(*) FROM pages"),
        "redirects": db.one("SELECT count(*) FROM redirects"),
        "facts": sum(summary.facts.values()),
        "flagged facts": db.one("SELECT count(flag) FROM facts"),
        "open triples": db.one("SELECT count(*) FROM open_triples"),
        "conflicts": db.one("SELECT count(*) FROM conflicts"),
    }


def _summary(db: Database, report: Report, induced: Induced, corpus: Corpus) -> Summary:
    summary = Summary(dict(report.counts))
    count_facts(db, summary)
    skipped = {reason: n for reason, n in Counter(report.skipped).most_common() if n}
    if not summary.facts:
        articles = report.counts.get("articles", 0)
        why = "no article has an infobox or a category" if articles else "there is no article"
        details = "".join(f"; {n:,} {reason}" for reason, n in skipped.items())
        raise KgbuildError(
            f"Found no facts: {why} (read {report.counts['pages']:,} pages: {articles:,} articles; "
            f"{report.counts['redirects']:,} redirects{details}). "
            "Use a dump with articles, or name the wiki's infoboxes in a --rules file."
        )
    ontology, notes = induced.ontology, list(corpus.notes)
    if not corpus.wiki.site.url:
        notes.append(
            "The dump gives no usable address for its wiki; --wiki-url adds links to the pages."
        )
    if "infobox" not in summary.facts:
        notes.append("No infobox was found. If the wiki has some, name them in a --rules file.")
    if induced.unused_overrides:
        notes.append(f"These overrides match no class: {', '.join(induced.unused_overrides)}.")
    counts = summary.counts | {
        "classes": len(ontology.classes),
        "template classes": sum(bool(each.templates) for each in ontology.classes.values()),
        "properties": len(ontology.properties),
    }
    unrendered = sorted(report.unrendered.items(), key=lambda item: (-item[1], item[0]))
    return Summary(counts, summary.facts, skipped, dict(unrendered[:_REPORTED_TEMPLATES]), notes)
