"""New, changed, moved and deleted pages applied to a graph, by its own ontology and models."""

import shutil
from collections.abc import Callable
from pathlib import Path

import msgspec

from kgbuild.errors import KgbuildError
from kgbuild.graph.changes import Changes, changes
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database, file_list
from kgbuild.graph.facts import make_facts
from kgbuild.graph.folder import MODELS, Folder, writing
from kgbuild.graph.readings import settle
from kgbuild.graph.rows import columns
from kgbuild.kog.model import Ontology
from kgbuild.pipeline import checkpoints
from kgbuild.pipeline.build import (
    SETTINGS_FILE,
    as_generation,
    count_facts,
    new_draft,
    read_prose,
    working,
    write_tables,
)
from kgbuild.pipeline.corpus import (
    WIKI_FILE,
    Corpus,
    follow_redirect_chains,
    join_shards,
    stored_wiki,
)
from kgbuild.pipeline.reading import read_articles
from kgbuild.pipeline.report import Report
from kgbuild.pipeline.scanning import TITLE_COLUMNS, scan
from kgbuild.pipeline.settings import Settings
from kgbuild.pipeline.workers import Workers
from kgbuild.store.oxigraph import OxigraphStore, copy_with_changes, store_name, store_path
from kgbuild.wikitext.titles import Titles

_PAGE_TABLES = {"pages": "title", "facts": "page", "conflicts": "page", "open_triples": "page"}


def update(
    root: Path,
    sources: list[str],
    deleted: list[str],
    whole: bool,
    workers: Workers,
    follow: Callable[[Folder, Changes], None],
) -> dict[str, int]:
    """`follow` gets the published graph and its changes. Gives the counts of pages."""
    Folder.open(root)
    with writing(root):
        old = Folder.open(root)
        settings = msgspec.json.decode((old.data / SETTINGS_FILE).read_bytes(), type=Settings)
        # Naming the generation also keeps this work folder apart from any build's.
        settings.models = str(old.data / MODELS)
        with working(root, sources, settings, workers) as (work, db):
            copies = {name: f"old_{name}" for name in (*_PAGE_TABLES, "redirects")}
            for name, copy in (copies | {"expectations": "expectations"}).items():
                db.run(f"CREATE TABLE {copy} AS FROM read_parquet({file_list([old.table(name)])})")
            titles = Titles(old.manifest.site)
            db.create("deleted", columns("title"), ([titles.normal(title)] for title in deleted))
            ontology = msgspec.json.decode((old.data / "ontology.json").read_bytes(), type=Ontology)
            report = Report()
            corpus = _changed_pages(old, sources, whole, work, settings, workers, db, report)
            counts = _counts(db)
            _extract(corpus, db, ontology, settings, workers, report)
            _join_with_old(db)
            manifest = msgspec.convert(msgspec.to_builtins(old.manifest), type(old.manifest))
            count_facts(db, manifest.summary)
            if (old.data / MODELS).exists():
                shutil.copytree(old.data / MODELS, work / MODELS, dirs_exist_ok=True)
            draft = new_draft(root, work, manifest, settings, report)
            write_tables(db, draft, ontology, workers)
            with workers.step("Updating the store"):
                changed = changes(db, old, draft, OxigraphStore(old).marker())
                draft.derived(
                    store_name(Contents()),
                    lambda target: copy_with_changes(store_path(old), target, *changed),
                )
            new = as_generation(draft)
            new.publish()
            follow(new, changed)
            return counts


def _changed_pages(
    old: Folder,
    sources: list[str],
    whole: bool,
    work: Path,
    settings: Settings,
    workers: Workers,
    db: Database,
    report: Report,
) -> Corpus:
    """Makes `fresh` (pages and redirects to take), `gone` (titles to drop) and `redirects`."""
    wiki = stored_wiki(old.data)
    corpus = Corpus(wiki, [], {})
    db.create("seen", TITLE_COLUMNS, [])
    if sources:
        scans = scan(sources, work, settings, workers)
        found = {name for each in scans for name in each.characters}
        if found and not settings.wiki_url and wiki.site.identity not in found:
            raise KgbuildError(
                f"The graph is of {wiki.site.identity}, but the update is from {min(found)}."
            )
        corpus = join_shards(scans, work, settings, db, report)
        wiki.catalogue.merge(corpus.wiki.catalogue)
        corpus.wiki = wiki
        db.run(
            f"INSERT INTO seen FROM {db.read_json([s.file('titles') for s in corpus.shards], TITLE_COLUMNS)}"
        )
    checkpoints.save(work / WIKI_FILE, wiki)
    db.run(f"""
        CREATE TABLE fresh AS SELECT seen.* FROM seen LEFT JOIN old_pages old USING (title)
        WHERE title NOT IN (FROM deleted) AND (old.title IS NULL OR seen.revision = 0
            OR (seen.timestamp, seen.revision) > (old.timestamp, old.revision))
        QUALIFY row_number() OVER (
            PARTITION BY title ORDER BY seen.timestamp DESC, seen.revision DESC, shard DESC, position DESC) = 1;
        CREATE TABLE gone AS SELECT title FROM fresh UNION FROM deleted UNION
        SELECT title FROM (SELECT title FROM old_pages UNION SELECT title FROM old_redirects)
        WHERE {whole} AND title NOT IN (SELECT title FROM seen)
    """)
    db.run("""
        CREATE OR REPLACE TABLE redirects AS SELECT title, target FROM fresh WHERE target <> title
        UNION ALL FROM old_redirects WHERE title NOT IN (FROM gone)
    """)
    follow_redirect_chains(db)
    stale = dict(db.rows("""
        SELECT shard, list(position) FROM seen ANTI JOIN fresh USING (shard, position)
        WHERE position IS NOT NULL GROUP BY ALL
    """))  # fmt: skip
    for shard in corpus.shards:
        shard.superseded += stale.get(shard.name, [])
    return corpus


def _counts(db: Database) -> dict[str, int]:
    articles = "SELECT title FROM fresh WHERE position IS NOT NULL"
    queries = {
        "pages added": f"{articles} EXCEPT SELECT title FROM old_pages",
        "changed": f"{articles} INTERSECT SELECT title FROM old_pages",
        "removed": f"(FROM gone INTERSECT SELECT title FROM old_pages) EXCEPT {articles}",
    }
    return {name: db.one(f"SELECT count(*) FROM ({query})") for name, query in queries.items()}


def _extract(
    corpus: Corpus,
    db: Database,
    ontology: Ontology,
    settings: Settings,
    workers: Workers,
    report: Report,
) -> None:
    for name, key in _PAGE_TABLES.items():
        # Another text's fact about a changed page stays, until the page's infobox gives its own.
        spared = (
            "AND NOT (extractor = 'web' AND page IN (SELECT title FROM fresh WHERE position >= 0))"
        )
        db.run(
            f"DELETE FROM old_{name} WHERE {key} IN (FROM gone) {spared if name == 'facts' else ''}"
        )
    if not corpus.shards:
        db.run(";".join(f"CREATE TABLE {name} AS FROM old_{name} LIMIT 0" for name in _PAGE_TABLES))
        return
    read_articles(corpus.shards, db, workers, report)
    settle(db)
    make_facts(db, ontology, corpus.wiki.site, "old_facts")
    read_prose(corpus, db, ontology, settings, workers, report)


def _join_with_old(db: Database) -> None:
    db.run("""
        DELETE FROM old_facts WHERE extractor = 'web' AND (document IN (FROM gone)
            OR (page, property) IN (SELECT (page, property) FROM facts WHERE extractor IN ('infobox', 'web')));
        UPDATE old_facts SET value = target FROM redirects WHERE kind = 'entity' AND value = title;
    """)
    db.run(";".join(f"INSERT INTO {name} BY NAME FROM old_{name}" for name in _PAGE_TABLES))
