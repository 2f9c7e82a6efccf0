"""The axioms as an extractor: learned by a build, and kept for its updates."""

from string.templatelib import Template

from kgbuild.engine.workers import Workers
from kgbuild.extractors.axioms.applying import AxiomReader
from kgbuild.extractors.axioms.learning import learn_axioms
from kgbuild.extractors.axioms.members import Members, list_members, read_members
from kgbuild.extractors.axioms.model import Axioms
from kgbuild.extractors.base import Extractor
from kgbuild.extractors.own_models import OwnModels
from kgbuild.fact import Fact
from kgbuild.graph.database import Database
from kgbuild.graph.rows import write_rows
from kgbuild.graph.sql import json_rows
from kgbuild.stages.inducing import Induced
from kgbuild.stages.wiki import Wiki
from kgbuild.values.language import Language

_MOST_TEACHING_PAGES = 50_000  # they take 13 KB each


def find_axioms(
    members: Members, induced: Induced, language: Language, models: OwnModels, db: Database, workers: Workers
) -> Axioms:  # fmt: skip
    if earlier := models.earlier(Axioms):
        return earlier
    sample = t"FROM {members} WHERE box NOTNULL ORDER BY md5(title) LIMIT {_MOST_TEACHING_PAGES}"
    with workers.step("Learning what categories mean"):
        teachers = list(read_members(sample, db))
        return models.keep(learn_axioms(teachers, induced.ontology, language))


class AxiomExtractor(Extractor):
    name = "axiom"
    stages = (OwnModels, list_members, find_axioms)

    def extract(
        self, members: Members, axioms: Axioms, induced: Induced, wiki: Wiki, db: Database
    ) -> Template:  # fmt: skip
        reader = AxiomReader(axioms, induced.ontology, wiki.load().site.category_prefix)
        path = db.scratch / "axiom_facts.json"
        pages = read_members(t"FROM {members}", db)
        write_rows(path, (fact for member in pages for fact in reader.facts(member)))
        return t"FROM {json_rows([path], Fact)}"
