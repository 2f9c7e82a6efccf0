"""Write the extractors that ship with kgbuild, from a graph that was built with Kylin.

Usage: kgbuild build DUMP... -o GRAPH --extract infobox,kylin --no-base-ontology
       python scripts/make_extractors.py GRAPH
"""

import sys

from kgbuild.graph.folder import MODELS, Folder
from kgbuild.kog.base import base_ontology
from kgbuild.kylin.library import SHIPPED, load_models, save_models
from kgbuild.matching.mentions import Lexicon

LEAST_ARTICLES = 5

models = load_models(Folder.open(sys.argv[1]).data / MODELS)
base = base_ontology()
models.groups = {
    group: [e for e in extractors if e.articles >= LEAST_ARTICLES and e.property in base.properties]
    for group, extractors in models.groups.items()
}
served = {extractor.property for group in models.groups.values() for extractor in group}
for profile in models.profiles.values():
    profile.usage = {name: share for name, share in profile.usage.items() if name in served}
# Only the names of common values: the rest of a lexicon is of use to its own wiki alone.
words = models.lexicon.words
models.lexicon = Lexicon(
    {key: title for key, title in models.lexicon.entities.items() if key in words}, words
)
save_models(models, SHIPPED)
