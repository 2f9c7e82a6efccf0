"""The one list of stages, and a run of it in a work folder that a second try can continue."""

import hashlib
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import duckdb
import msgspec

from kgbuild.engine import checkpoints
from kgbuild.engine.plan import Plan, Stage
from kgbuild.engine.report import Report
from kgbuild.engine.shards import Work
from kgbuild.engine.workers import Interrupted, Workers, collector_paused
from kgbuild.errors import KgbuildError
from kgbuild.extractors.registry import extractors_named, stages_of
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.locking import writing
from kgbuild.sources.files import STDIN
from kgbuild.stages import (
    ambiguity,
    checking,
    classifying,
    disk,
    finishing,
    gathering,
    histories,
    inducing,
    key_roles,
    linking,
    naming,
    placing,
    reading,
    records,
    scanning,
    storing,
    summarising,
    surveying,
    versions,
    wiki,
)
from kgbuild.stages.earlier import Earlier
from kgbuild.stages.settings import Settings
from kgbuild.values.language import Language

STAGES: tuple[Callable[..., object], ...] = (
    scanning.scan_dumps,
    wiki.identify_wiki,
    versions.choose_versions,
    versions.follow_redirects,
    versions.choose_pages,
    reading.read_articles,
    ambiguity.learn_expectations,
    ambiguity.settle_claims,
    key_roles.learn_key_roles,
    records.make_records,
    classifying.learn_typer,
    classifying.type_pages,
    histories.mine_history,
    surveying.list_boxes,
    surveying.survey_corpus,
    inducing.induce_ontology,
    storing.copy_models,
    # The extractors' stages come here.
    gathering.gather_pages,
    gathering.gather_facts,
    gathering.gather_open_triples,
    disk.free_disk,
    naming.list_names,
    placing.resolve_places,
    linking.link_texts,
    linking.link_values,
    checking.check_facts,
    finishing.finish_ontology,
    summarising.summarise,
    storing.write_draft,
    storing.fill_store,
)
_WORK = "work-"


def build(dumps: list[str], root: Path, settings: Settings, workers: Workers) -> Folder:
    with writing(root), planned(root, dumps, settings, workers, Earlier()) as plan:
        plan.make(disk.Freed, storing.Generation)
        return published(plan.get(storing.Generation).folder)


@contextmanager
def planned(
    root: Path, dumps: list[str], settings: Settings, workers: Workers, earlier: Earlier, *given: object
) -> Iterator[Plan]:  # fmt: skip
    """The stages, ready to run. Their work outlives a failure that a second try could get past."""
    extractors, report = extractors_named(settings.extract), Report()
    work = _work_folder(root, dumps, settings, earlier)
    # An update refuses damage in its own words, once it knows of it.
    allow_partial = settings.reading.allow_partial or bool(earlier.folder)
    sources = scanning.Dumps(dumps, any(e.reads_text for e in extractors), allow_partial)
    disk.warn_of_short_disk(sources, work)
    try:
        with workers, collector_paused(), Database(workers.jobs, work) as db:
            groups = (settings, settings.reading, settings.ontology, settings.prose)
            plan = Plan(
                map(Stage.of, STAGES),
                [sources, Work(work), earlier, db, report, workers, *groups, *given],
            )
            language = plan.get(Language)
            if unable := [
                extractor.name for extractor in extractors if not extractor.reads(language)
            ]:
                report.notes.append(
                    f"This wiki is in {language.code!r}, which {' and '.join(unable)} cannot read, "
                    "so they stepped aside."
                )
            # With no page to read, an update need not load the models that read text.
            able = [e for e in extractors if e.reads(language) and (dumps or not e.reads_text)]
            plan.add(stages_of(able))
            yield plan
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


def published(draft: Folder) -> Folder:
    """The draft moved out of the work folder, and made the graph."""
    manifest = msgspec.structs.replace(draft.manifest, data=f"data-{secrets.token_hex(6)}")
    draft.data.rename(draft.root / manifest.data)
    folder = Folder(draft.root, manifest)
    folder.publish()
    return folder


def _work_folder(root: Path, dumps: list[str], settings: Settings, earlier: Earlier) -> Path:
    """Named after the input, so that the same command finds its finished shards."""
    names = [*dumps, *settings.ontology.history, *(path for path, _ in settings.prose.documents)]
    start = [earlier.folder and earlier.folder.manifest.data, earlier.deleted, earlier.whole]
    identity = [version("kgbuild"), list(map(_fingerprint, names)), settings, start]
    work = root / f"{_WORK}{hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:12]}"
    for stale in [*root.glob(_WORK + "[0-9a-f]" * 12), *work.glob("kgbuild-*"), *work.glob("data")]:
        if stale != work:
            (checkpoints.discard if stale.parent == root else shutil.rmtree)(stale)
    work.mkdir(exist_ok=True)
    return work


def _fingerprint(file: str) -> object:
    if file == STDIN:
        return secrets.token_hex()  # a pipe may hold anything the next time
    status = Path(file).stat()
    return str(Path(file).resolve()), status.st_size, status.st_mtime_ns
