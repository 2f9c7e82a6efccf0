"""A new generation of the graph, written inside the work folder."""

import shutil
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kgbuild.engine.report import Report
from kgbuild.engine.shards import Work
from kgbuild.engine.workers import Workers
from kgbuild.graph.changes import Changes, changes
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database
from kgbuild.graph.folder import (
    FORMAT,
    MODELS,
    ONTOLOGY_FILE,
    SETTINGS_FILE,
    SKIPPED_FILE,
    Folder,
    Manifest,
    Summary,
)
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.schema import (
    CategoryPages,
    Conflicts,
    Containment,
    Expectations,
    Facts,
    KeyRoles,
    OpenTriples,
    Pages,
    Places,
    Redirects,
    Spellings,
    Versions,
)
from kgbuild.graph.serialising import convert
from kgbuild.graph.sql import joined
from kgbuild.graph.tables import Touched, few, save_layer, save_table, share_table
from kgbuild.kog.model import Ontology
from kgbuild.kog.typer import TYPER_FILE, save_typer
from kgbuild.output_files import link_or_copy
from kgbuild.stages.classifying import WikiTyper
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.settings import ProseSettings, Settings
from kgbuild.stages.versions import Replaced
from kgbuild.stages.wiki import Wiki
from kgbuild.store.oxigraph import (
    OxigraphStore,
    copy_with_changes,
    load_store,
    store_name,
    store_path,
)

_TURTLE_FILE = "ontology.ttl"


class ModelFolder(Struct):
    """Where the extractors keep the models that they learn. It becomes part of the graph."""

    path: Path
    is_given: bool
    """Whether it holds another graph's models, so that nothing is to be learned."""


class Generation(Struct):
    """A data folder that is ready to be published."""

    folder: Folder
    changes: Changes | None
    """The triples by which it differs from the earlier one."""


def copy_models(settings: ProseSettings, work: Work) -> ModelFolder:
    models = ModelFolder(work.folder / MODELS, bool(settings.models))
    if settings.models and Path(settings.models).exists():
        shutil.copytree(
            settings.models, models.path, dirs_exist_ok=True, copy_function=shutil.copyfile
        )
    return models


def find_touched(
    facts: Facts, conflicts: Conflicts, replaced: Replaced, earlier: Earlier, db: Database
) -> Touched:
    """Besides the pages that were replaced, those whose links or flags have changed with them."""
    if not earlier.folder or few(db, t"FROM {replaced}") is None:
        return Touched(None)
    differing = (
        t"""SELECT page FROM (
            SELECT page, hash(f)::HUGEINT AS sum FROM {table} f
            UNION ALL SELECT page, -hash(f)::HUGEINT FROM {earlier.rows(type(table))} f
        ) GROUP BY page HAVING sum(sum) <> 0"""
        for table in (facts, conflicts)
    )
    return Touched(few(db, joined(" UNION ALL ", [t"FROM {replaced}", *differing])))


def write_draft(
    facts: Facts, conflicts: Conflicts, open_triples: OpenTriples, pages: Pages, versions: Versions,
    redirects: Redirects, categories: CategoryPages, expectations: Expectations, places: Places,
    spellings: Spellings, containment: Containment, ontology: Ontology, summary: Summary, wiki: Wiki, typer: WikiTyper,
    models: ModelFolder, settings: Settings, earlier: Earlier, work: Work, db: Database, workers: Workers,
    roles: KeyRoles, touched: Touched, report: Report,
) -> Folder:  # fmt: skip
    """Everything but the triple store."""
    workers.release()
    manifest = Manifest(
        FORMAT, f"{work.folder.name}/data", settings.base, wiki.load().site, summary,
        earlier.complete_until(versions, db),
    )  # fmt: skip
    draft = Folder(work.folder.parent, manifest)
    draft.data.mkdir()
    draft.ontology = ontology
    old = earlier.folder
    with workers.step("Writing facts"):
        by_page = [facts, conflicts, open_triples, pages, versions]
        if old and touched.titles is not None and save_layer(db, old, draft, touched.titles):
            by_page = []
        for table in (
            *by_page,
            redirects,
            categories,
            expectations,
            roles,
            places,
            spellings,
            containment,
        ):
            if old and earlier.has_kept(table):
                share_table(table, old, draft)
            else:
                save_table(db, table, draft)
    _write_ontology(draft, old)
    log = (
        (earlier.folder.data / SKIPPED_FILE).read_text("utf-8").splitlines()
        if earlier.folder
        else []
    )
    lasting_log = "".join(f"{line}\n" for line in dict.fromkeys(log + report.log))
    (draft.data / SKIPPED_FILE).write_text(lasting_log, "utf-8")
    # The files that a build read may be gone by the time of an update.
    lasting = replace(
        settings,
        ontology=replace(settings.ontology, history=[]),
        prose=replace(settings.prose, models=None, documents=[], searxng=None),
    )
    (draft.data / SETTINGS_FILE).write_bytes(msgspec.json.encode(lasting))
    shutil.copy(wiki.path, draft.data)
    if old and (old.data / TYPER_FILE).exists():
        link_or_copy(old.data / TYPER_FILE, draft.data / TYPER_FILE)
    else:
        save_typer(typer.load(), draft.data)
    if models.path.exists():
        shutil.copytree(models.path, draft.data / MODELS, copy_function=link_or_copy)
    return draft


def _write_ontology(draft: Folder, old: Folder | None) -> None:
    if old and old.manifest.format == FORMAT and old.ontology == draft.ontology:
        for name in (ONTOLOGY_FILE, _TURTLE_FILE):
            link_or_copy(old.data / name, draft.data / name)
        return
    (draft.data / ONTOLOGY_FILE).write_bytes(msgspec.json.encode(draft.ontology))
    with (draft.data / _TURTLE_FILE).open("wb") as output:
        lines = "".join(ontology_lines(draft.ontology, draft.vocabulary)).encode()
        convert(lines, output, "turtle", draft.vocabulary)


def fill_store(
    draft: Folder, touched: Touched, earlier: Earlier, work: Work, workers: Workers
) -> Generation:
    """A build loads a new store. An update patches a copy of the earlier one."""
    old, name = earlier.folder, store_name(Contents())
    with workers.step("Updating the store" if old else "Loading the store"):
        if not old:
            draft.derived(name, lambda target: load_store(draft, target, workers.jobs, work.folder))
            return Generation(draft, None)
        changed = changes(old, draft, OxigraphStore(old).marker(), work.folder, touched)
        draft.derived(name, lambda target: copy_with_changes(store_path(old), target, *changed))
        return Generation(draft, changed)
