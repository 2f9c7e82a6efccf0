"""A graph's Parquet tables, saved from a build's database and opened again as views."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from kgbuild.graph.closure import make_closure
from kgbuild.graph.database import Database, file_list, literal
from kgbuild.graph.folder import Folder
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.serialising import convert
from kgbuild.graph.vocabulary import UNSAFE, Vocabulary
from kgbuild.kog.model import Ontology

# In order, so that one page's rows are read from one row group.
_TABLES = {
    "facts": "FROM facts ORDER BY page",
    "open_triples": "FROM open_triples ORDER BY page",
    "pages": "SELECT title, revision, timestamp, sentence FROM pages ORDER BY title",
    **{
        name: f"FROM {name} ORDER BY ALL"
        for name in ("redirects", "places", "containment", "spellings", "expectations", "conflicts")
    },
}


def save_tables(db: Database, folder: Folder, ontology: Ontology) -> None:
    for name, query in _TABLES.items():
        db.save(query, folder.table(name))
    (folder.data / "ontology.json").write_bytes(msgspec.json.encode(ontology))
    with (folder.data / "ontology.ttl").open("wb") as output:
        lines = "".join(ontology_lines(ontology, folder.vocabulary)).encode()
        convert(lines, output, "turtle", folder.vocabulary)


@contextmanager
def opened(folder: Folder, closure: bool = False) -> Iterator[Database]:
    with Database() as db:
        for name in _TABLES:
            db.run(f"CREATE VIEW {name} AS FROM read_parquet({file_list([folder.table(name)])})")
        define_iris(db, folder.vocabulary)
        if closure:
            make_closure(db, folder.ontology)
        yield db


def define_iris(db: Database, vocabulary: Vocabulary) -> None:
    """SQL's twins of `local_name`, `Vocabulary.entity` and `Vocabulary.expand`."""
    unsafe = literal(UNSAFE)
    prefixes = ("kgo", "kgp", "rdf", "dct")
    namespaces = " ".join(f"WHEN '{p}' THEN {literal(vocabulary.prefixes[p])}" for p in prefixes)
    db.run(f"""
        CREATE MACRO local_name(title) AS replace(
            CASE WHEN regexp_matches(title, {unsafe}) THEN array_to_string(
                [if(regexp_matches(c, {unsafe}), url_encode(c), c) FOR c IN string_split(title, '')], '')
            ELSE title END, ' ', '_');
        CREATE MACRO entity_iri(title) AS {literal(vocabulary.entities)} || local_name(title);
        CREATE MACRO property_iri(name) AS (CASE name[:3] {namespaces} END) || name[5:]
    """)
