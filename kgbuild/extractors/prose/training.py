"""Kylin's models, trained in parallel on a capped sample of each class."""

import gc
import zlib
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

import msgspec
from msgspec import Struct

from kgbuild.engine import checkpoints
from kgbuild.engine.shards import Corpus, Work
from kgbuild.extractors.prose.documents import Openings, StatedCounts
from kgbuild.extractors.prose.examples import Examples
from kgbuild.extractors.prose.lessons import InfoboxValues, LentModels, Lessons, ProseOntology
from kgbuild.extractors.prose.lexicon import WikiNames
from kgbuild.graph.database import Database
from kgbuild.kylin.calibration import Trial, calibrate, pooled_judge
from kgbuild.kylin.document_classifier import train_classifier, training_views
from kgbuild.kylin.examples import TrainingArticle
from kgbuild.kylin.judge import Judge
from kgbuild.kylin.library import combined, save_models
from kgbuild.kylin.model import AttributeModel, ClassProfile, DocumentClassifier, Models
from kgbuild.kylin.needs import Needs
from kgbuild.kylin.shrinkage import branch, family
from kgbuild.kylin.training import MIN_ARTICLES, Target, Trainer
from kgbuild.matching.documents import Document
from kgbuild.stages.reading import Articles
from kgbuild.stages.storing import ModelFolder
from kgbuild.stages.wiki import Wiki

_ARTICLES_PER_CLASS = 700
_ARTICLES_PER_FAMILY = 5000
_ARTICLES = 50_000
_TARGETS_PER_TASK = 200
_LEAST_USAGE = 0.02
_LEAST_LACKING = 100


class KylinModels(Struct):
    """The wiki's own, filled out with the lent ones. They are in the model folder too."""

    models: Models


class Course(Struct):
    """The models that one task trains for a group, and the classes that they learn from."""

    group: str
    weights: dict[str, float]
    """The share of each class's articles to use."""
    targets: list[Target]
    branches: dict[str, list[str]]
    """The levels of the tree at which each class's articles count."""
    examples: Examples
    names: WikiNames
    checkpoint: Path


class Training:
    def __init__(
        self, corpus: Corpus, _: Openings, articles: Articles, infobox: InfoboxValues, lessons: Lessons,
        stated: StatedCounts, shared: ProseOntology, names: WikiNames, work: Work, db: Database,
    ) -> None:  # fmt: skip
        self._ontology, self._names = shared.load(), names
        self._workers, self._work = corpus.workers, work.folder
        members = t"""(SELECT page, min(owner) AS class FROM {infobox}
            WHERE entity = page AND owner NOTNULL GROUP BY ALL)"""
        self.sizes: dict[str, int] = dict(
            db.rows(t"SELECT class, count(*) FROM {members} GROUP BY ALL ORDER BY ALL")
        )
        self.usage: dict[str, dict[str, float]] = defaultdict(dict)
        for owner, name, count in db.rows(t"""
            SELECT class, property, count(DISTINCT page) FROM {lessons} JOIN {members} USING (page)
            GROUP BY ALL ORDER BY ALL
        """):
            if count >= _LEAST_USAGE * self.sizes[owner]:
                self.usage[owner][name] = round(count / self.sizes[owner], 3)
        self._stating: dict[str, Counter[str]] = defaultdict(Counter)
        for owner, name, count in db.rows(t"FROM {stated}"):
            self._stating[name][owner] = count
        self._quota = fair_quota(list(self.sizes.values()), _ARTICLES)
        chosen: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for shard, owner, titles in db.rows(t"""
            SELECT shard, class, list(page ORDER BY page) FROM (
                FROM {members} QUALIFY row_number() OVER (PARTITION BY class ORDER BY md5(page)) <= {self._quota}
            ) JOIN {articles} ON title = page GROUP BY ALL
        """):
            chosen[shard][owner] = titles
        self._chosen = [(shard, chosen[shard.name]) for shard in corpus.shards]
        self._examples = Examples(work.folder)

    def _profiles(self, groups: dict[str, str]) -> dict[str, ClassProfile]:
        ontology = self._ontology
        synsets = {name: synset for synset, name in ontology.synset_classes.items()}
        return {
            name: ClassProfile(
                group,
                ontology.classes[name].name.lower(),
                synsets.get(name),
                sorted(ontology.lineage(name)),
                self.usage[name],
            )
            for name, group in groups.items()
        }

    def courses(
        self, group: str, weights: dict[str, float], along_tree: bool = True, needs: Needs | None = None
    ) -> list[Course]:  # fmt: skip
        """Without the tree, a class learns only from its own articles and from all the group's."""
        having: dict[str, float] = defaultdict(float)
        for name, weight in weights.items():
            for property_id, share in self.usage[name].items():
                having[property_id] += self._drawn(name, weight * share * self.sizes[name])
        wanted = [p for p in sorted(having) if round(having[p]) >= MIN_ARTICLES]
        if needs:
            wanted = [
                p for p in wanted if needs.extractor(group, p, having[p], self._stated(p, weights))
            ]
            weights = {n: w for n, w in weights.items() if self.usage[n].keys() & wanted}
        ontology = self._ontology
        properties = (ontology.properties[name] for name in wanted)
        targets = [Target(p.id, p.name, sorted(ontology.superproperties(p.id))) for p in properties]
        branches = {
            name: branch(name, ontology.lineage(name) if along_tree else (), group)
            for name in weights
        }
        parts = 1 + len(targets) // _TARGETS_PER_TASK
        courses = []
        for part in (targets[start::parts] for start in range(parts) if targets):
            digest = zlib.crc32(msgspec.json.encode([group, weights, part, branches]))
            checkpoint = self._work / f"{digest:08x}.extractors"
            courses.append(
                Course(group, weights, part, branches, self._examples, self._names, checkpoint)
            )
        return courses

    def _drawn(self, owner: str, articles: float) -> float:
        """How many of so many articles of a class are among its examples."""
        return articles * min(1.0, self._quota / self.sizes[owner])

    def _stated(self, name: str, weights: dict[str, float]) -> Counter[str]:
        """By class, the examples that state a property."""
        stating = self._stating[name]
        return Counter({n: round(self._drawn(n, weights[n] * stating[n])) for n in weights})

    def run(self, courses: list[Course], groups: dict[str, str], judge: Judge | None) -> Models:
        """`groups` has each class's. Without a judge, one is trained."""

        def size(course: Course) -> float:
            return len(course.targets) * sum(
                weight * self.sizes[name] for name, weight in course.weights.items()
            )

        courses = sorted(courses, key=size, reverse=True)
        if courses:
            classes = {name for course in courses for name in course.weights}
            self._examples.gather(self._chosen, classes, self._workers)
            self._workers.release()  # training needs the memory that earlier stages' caches hold
            self._workers.map("Training extractors", _train_once, courses)
            self._workers.release()
        models = self._workers.map("Calibrating", _calibrate, [(courses, judge)])[0]
        models.profiles = self._profiles(groups)
        models.lexicon = self._names.load()
        return models

    def _classifier(self, profiles: dict[str, ClassProfile]) -> DocumentClassifier:
        names = {profile.name: name for name, profile in profiles.items()}
        self._examples.gather(self._chosen, names.values(), self._workers)
        task = (self._examples, names, self._work / "classifier")
        return self._workers.map("Training the classifier", _classifier_once, [task])[0]

    def shared_models(
        self, judge: Judge | None, along_tree: bool = True, needs: Needs | None = None
    ) -> Models:
        """One model for each property in each family of classes; or only those that a wiki `needs`."""
        groups = {name: family(self._ontology.classes[name]) for name in self.sizes}
        courses = []
        for group in sorted(set(groups.values())):
            drawn = {n: min(self.sizes[n], self._quota) for n in groups if groups[n] == group}
            quota = fair_quota(list(drawn.values()), _ARTICLES_PER_FAMILY)
            weights = {name: min(1.0, quota / size) for name, size in drawn.items()}
            courses += self.courses(group, weights, along_tree, needs)
        models = self.run(courses, groups, judge)
        if not needs or needs.classifier():
            models.classifiers = [self._classifier(models.profiles)]
        return models


def train_kylin(
    training: Training, lent: LentModels, folder: ModelFolder, wiki: Wiki
) -> KylinModels:
    if lent.are_final:
        return KylinModels(lent.models)
    judge = lent.models.judge if lent.models.judge.output else None
    is_wikipedia = ".wikipedia.org/" in (wiki.load().site.url or "")
    needs = Needs(lent.models, training.sizes, is_wikipedia) if lent.models.groups else None
    models = combined(training.shared_models(judge, needs=needs), lent.models)
    save_models(models, folder.path)
    return KylinModels(models)


def fair_quota(sizes: list[int], total: int) -> int:
    """The most articles to take of any one class, so that all of them give at most `total`."""
    quotas = range(1, _ARTICLES_PER_CLASS + 1)
    return max(1, bisect(quotas, total, key=lambda quota: sum(min(quota, size) for size in sizes)))


def _train_once(course: Course) -> None:
    if not course.checkpoint.exists():
        # Articles and their lines form cycles, which would outlast the next task.
        gc.freeze()  # so that only they are searched
        try:
            checkpoints.save(course.checkpoint, _train(course))
            gc.collect()
        finally:
            gc.unfreeze()


def _train(course: Course) -> list[tuple[AttributeModel, Trial]]:
    finder = course.names.finder()
    pages = _useful(list(course.examples.drawn(course.weights)), course.targets)
    articles = [TrainingArticle(page, finder, course.branches[page.classes[0]]) for page in pages]
    return list(filter(None, map(Trainer(articles).train, course.targets)))


def _useful(pages: list[Document], targets: list[Target]) -> list[Document]:
    """Those with a target's property, and at most as many without. Preparing each one is costly."""
    names = {target.property for target in targets}
    having = [page for page in pages if not names.isdisjoint(page.facts)]
    lacking = [page for page in pages if names.isdisjoint(page.facts)]
    lacking.sort(key=lambda page: zlib.crc32(page.title.encode()))
    return having + lacking[: max(len(having), _LEAST_LACKING)]


def _calibrate(task: tuple[list[Course], Judge | None]) -> Models:
    courses, judge = task
    trained = [
        (course.group, model, trial)
        for course in courses
        for model, trial in checkpoints.load(course.checkpoint, list[tuple[AttributeModel, Trial]])
    ]
    trained.sort(key=lambda row: (row[0], row[1].property))
    models = Models(judge=judge or pooled_judge([trial for _, _, trial in trained]))
    for group, model, trial in trained:
        if calibrate(model, trial, models.judge):
            models.groups.setdefault(group, []).append(model)
    return models


def _classifier_once(task: tuple[Examples, dict[str, str], Path]) -> DocumentClassifier:
    examples, names, checkpoint = task

    def train() -> DocumentClassifier:
        everything = dict.fromkeys(names.values(), 1.0)
        return train_classifier(list(training_views(examples.drawn(everything), names)))

    return checkpoints.once(checkpoint, DocumentClassifier, train)
