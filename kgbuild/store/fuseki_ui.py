"""Fuseki's own web UI, made to open on a graph."""

import json
import shutil
import zipfile
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode

from kgbuild.graph.folder import Folder
from kgbuild.graph.sparql import sparql
from kgbuild.resources import bundled

_PREFIXES = ("kg", "kgo", "kgp", "kgb", "rdf", "rdfs", "xsd", "skos", "schema")
# The editor asks another host for prefixes. The name stands in a template literal.
_PREFIX_SERVICE = b"`prefix.cc/popular/all.file.json`"
_OWN_PREFIXES = b"`${location.host}/prefixes.json`"
_SCRIPT = '<script type="module" src="./kgbuild.js"></script>'


def example_query(folder: Folder, browser_url: str | None) -> str:
    """With the graph's prefixes. It lists the largest class that has an infobox."""
    vocabulary = folder.vocabulary
    classes = [known for known in folder.ontology.classes.values() if known.instances]
    largest = max(classes, key=lambda c: (bool(c.templates), c.instances, c.id), default=None)
    sort = t"a {NamedNode(vocabulary.term(largest.id))} ; " if largest else t""
    lines = [f"PREFIX {name}: <{vocabulary.prefixes[name]}>" for name in _PREFIXES]
    lines.append(f"\n# To browse by facets: {browser_url}/browse" if browser_url else "")
    query = t"SELECT ?thing ?name WHERE {{\n  ?thing {sort}rdfs:label ?name .\n}}\nLIMIT 25"
    return "\n".join([*lines, sparql(query, vocabulary)])


def query_page(dataset_url: str, query: str) -> str:
    """The address at which any Fuseki's UI opens with a query."""
    server, _, name = dataset_url.rpartition("/")
    return f"{server}/#/dataset/{name}/query?query={quote(query, safe='')}"


def write_ui(jar: Path, base: Path, folder: Folder, browser_url: str | None) -> None:
    """Fuseki prefers a `webapp` in its base folder to the one in its jar."""
    with zipfile.ZipFile(jar) as archive:
        archive.extractall(base, [n for n in archive.namelist() if n.startswith("webapp/")])
    webapp = base / "webapp"
    if not (index := webapp / "index.html").exists():  # a user's own jar may have no UI
        return
    html = index.read_text(encoding="utf-8")
    index.write_text(html.replace("<title>", f"{_SCRIPT}<title>"), encoding="utf-8")
    for script in webapp.glob("static/Query-*.js"):
        script.write_bytes(script.read_bytes().replace(_PREFIX_SERVICE, _OWN_PREFIXES))
    shutil.copy(bundled("fuseki") / "kgbuild.js", webapp)
    vocabulary = folder.vocabulary
    graph = {"example": example_query(folder, browser_url), "browser": browser_url}
    graph["base"] = vocabulary.base
    (webapp / "graph.json").write_text(json.dumps(graph))
    (webapp / "prefixes.json").write_text(json.dumps(vocabulary.prefixes))
