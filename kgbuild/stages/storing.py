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
from kgbuild.graph.tables import save_table
from kgbuild.kog.model import Ontology
from kgbuild.kog.typer import save_typer
from kgbuild.stages.classifying import WikiTyper
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.settings import ProseSettings, Settings
from kgbuild.stages.wiki import Wiki
from kgbuild.store.oxigraph import (
    OxigraphStore,
    copy_with_changes,
    load_store,
    store_name,
    store_path,
)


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


def write_draft(
    facts: Facts, conflicts: Conflicts, open_triples: OpenTriples, pages: Pages, versions: Versions,
    redirects: Redirects, categories: CategoryPages, expectations: Expectations, places: Places,
    spellings: Spellings, containment: Containment, ontology: Ontology, summary: Summary, wiki: Wiki, typer: WikiTyper,
    models: ModelFolder, settings: Settings, earlier: Earlier, work: Work, db: Database, workers: Workers,
    roles: KeyRoles, report: Report,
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
    with workers.step("Writing facts"):
        for table in (
            facts, conflicts, open_triples, pages, versions, redirects, categories, expectations,
            roles, places, spellings, containment,
        ):  # fmt: skip
            save_table(db, table, draft.path_of(table))
    (draft.data / ONTOLOGY_FILE).write_bytes(msgspec.json.encode(ontology))
    with (draft.data / "ontology.ttl").open("wb") as output:
        lines = "".join(ontology_lines(ontology, draft.vocabulary)).encode()
        convert(lines, output, "turtle", draft.vocabulary)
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
    save_typer(typer.load(), draft.data)
    if models.path.exists():
        shutil.copytree(models.path, draft.data / MODELS)
    return draft


def fill_store(draft: Folder, earlier: Earlier, work: Work, workers: Workers) -> Generation:
    """A build loads a new store. An update patches a copy of the earlier one."""
    old, name = earlier.folder, store_name(Contents())
    with workers.step("Updating the store" if old else "Loading the store"):
        if not old:
            draft.derived(name, lambda target: load_store(draft, target, workers.jobs, work.folder))
            return Generation(draft, None)
        changed = changes(old, draft, OxigraphStore(old).marker(), work.folder)
        draft.derived(name, lambda target: copy_with_changes(store_path(old), target, *changed))
        return Generation(draft, changed)
