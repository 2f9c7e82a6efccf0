"""The graph as N-Triples, made by SQL from its tables."""

import shutil
from pathlib import Path

from kgbuild.graph.closure import make_unit_properties
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database, literal
from kgbuild.graph.facts import PLACE_KEY
from kgbuild.graph.folder import Folder
from kgbuild.graph.marker import Marker
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.statements import open_quads, provenance_triples
from kgbuild.graph.terms import define_terms, name_term, page_term
from kgbuild.graph.vocabulary import Vocabulary
from kgbuild.sources.page import PART

NOT_FROM_PROSE = "mention IS NULL AND extractor <> 'kylin'"
TRIPLES_PER_FILE = 500_000


def make_triples(db: Database, folder: Folder, contents: Contents, only: str | None = None) -> None:
    """Make the table `triples`, of distinct N-Triples terms. `only` is a query for the titles of
    the subjects that are wanted."""
    vocabulary = folder.vocabulary
    make_unit_properties(db, folder.ontology)
    define_terms(db, vocabulary)
    db.run(f"""
        CREATE OR REPLACE MACRO wanted(subject) AS {f"subject IN ({only})" if only else "true"};
        CREATE OR REPLACE VIEW allowed AS FROM facts WHERE {"true" if contents.prose else NOT_FROM_PROSE};
        CREATE OR REPLACE VIEW chosen AS FROM allowed WHERE wanted(entity);
        -- A value that a sibling key repeats in other units would count twice.
        CREATE OR REPLACE VIEW stated AS FROM chosen WHERE coalesce(qualifiers, '') NOT LIKE '{{"repeats"%'
    """)
    parts = _statements(vocabulary, contents) + _descriptions(folder, contents)
    if contents.provenance:
        parts.append(provenance_triples(folder))
    union = " UNION ALL ".join(f"({part})" for part in parts)
    db.run(f"CREATE OR REPLACE TABLE triples AS SELECT DISTINCT * FROM ({union}) t(s, p, o)")


def write_triples(
    db: Database, folder: Folder, contents: Contents, least_files: int = 1, ordered: bool = False
) -> list[Path]:
    """Files of distinct triples in the database's scratch folder; each subject's are in one."""
    make_triples(db, folder, contents)
    count = db.one("SELECT count(*) FROM triples")
    file_count = max(least_files, 1 + count // TRIPLES_PER_FILE)
    file_count += -file_count % least_files
    files = [db.scratch / f"triples-{number}.nt" for number in range(file_count)]
    for number, path in enumerate(files):
        db.save_lines(
            f"SELECT concat_ws(' ', s, p, o, '.') FROM triples "
            f"WHERE hash(s) % {file_count} = {number} {'ORDER BY s, p, o' if ordered else ''}",
            path,
        )
    schema = list(ontology_lines(folder.ontology, folder.vocabulary)) if contents.ontology else []
    with files[0].open("a", encoding="utf-8", newline="") as first:
        first.writelines(schema + Marker.of(db, schema).lines(folder.vocabulary))
    db.run("DROP TABLE triples")
    if contents.open_triples:
        files.append(db.scratch / "open.nq")
        db.save_lines(open_quads(folder.vocabulary), files[-1])
    return files


def join_files(files: list[Path]) -> Path:
    with files[0].open("ab") as whole:
        for path in files[1:]:
            with path.open("rb") as part:
                shutil.copyfileobj(part, whole)
            path.unlink()
    return files[0]


def _statements(vocabulary: Vocabulary, contents: Contents) -> list[str]:
    """The facts themselves."""
    values = "SELECT entity, property, kind, value, unit FROM stated"
    stated_type = name_term(vocabulary, "kgb:statedType")
    parts = [
        f"SELECT node(entity), {stated_type}, class_node(value) FROM chosen WHERE kind = 'class'"
    ]
    if contents.inferred:
        values = f"""
            SELECT entity, coalesce(s.above, f.property) AS property, kind, value, unit
            FROM (
                SELECT entity, class, property, kind, value, unit FROM stated UNION ALL
                SELECT entity, class, property, 'entity', place, NULL
                FROM stated JOIN places ON spelling = {PLACE_KEY} WHERE is_place OR within IS NOT NULL
            ) f LEFT JOIN superproperties s ON s.class = coalesce(f.class, '') AND s.property = f.property
            WHERE kind <> 'class'
            UNION ALL
            SELECT DISTINCT entity, property, kind, above, NULL
            FROM chosen JOIN superclasses s ON s.class = value WHERE kind = 'class'
        """
        parts.append(
            f"SELECT node(place), {name_term(vocabulary, 'kgb:within')}, node(larger) "
            "FROM containment WHERE wanted(place)"
        )
    parts.append(f"""
        SELECT node(entity), predicate(unnest(if(specific IS NULL, [property], [property, specific]))),
            term(kind, value)
        FROM ({values}) LEFT JOIN unit_properties USING (property, unit)
    """)
    return parts


def _descriptions(folder: Folder, contents: Contents) -> list[str]:
    """Labels, first sentences, geometries, and links to the wiki and to DBpedia."""
    vocabulary, site = folder.vocabulary, folder.manifest.site

    def name(prefixed: str) -> str:
        return name_term(vocabulary, prefixed)

    titles = """SELECT title FROM pages UNION SELECT entity FROM chosen
        UNION SELECT value FROM allowed WHERE kind = 'entity' AND property <> 'dct:subject'"""
    aliases = "SELECT target, title FROM redirects"
    if contents.inferred:
        titles += " UNION SELECT place FROM places UNION SELECT larger FROM containment"
        aliases += " UNION ALL SELECT place, name FROM spellings"
    titles = f"(FROM ({titles}) WHERE wanted(title))"
    pages = "(FROM pages WHERE wanted(title))"
    points = """(SELECT entity, min(value) AS point FROM chosen
        WHERE kind = 'coordinate' AND property[5:] IN ('coordinates', 'location') GROUP BY ALL)"""
    geometry = "'<' || entity_iri(entity) || '#point>'"
    parts = [
        f"SELECT node(title), {name('rdfs:label')}, quoted(string_split(title, {literal(PART)})[-1]) FROM {titles}",
        f"SELECT node(target), {name('skos:altLabel')}, quoted(title) FROM ({aliases}) WHERE wanted(target)",
        f"SELECT node(title), {name('rdfs:comment')}, quoted(sentence) FROM {pages} WHERE sentence <> ''",
        f"SELECT node(entity), {name('kgb:describedWith')}, node(page) FROM chosen WHERE entity <> page",
        f"SELECT node(entity), {name('geo:hasGeometry')}, {geometry} FROM {points}",
        f"SELECT {geometry}, {name('geo:asWKT')}, wkt(point) FROM {points}",
        f"SELECT node(entity), {name('wgs:lat')}, term('number', split_part(point, ' ', 1)) FROM {points}",
        f"SELECT node(entity), {name('wgs:long')}, term('number', split_part(point, ' ', 2)) FROM {points}",
    ]
    if site.url:
        parts.append(
            f"SELECT node(title), {name('foaf:isPrimaryTopicOf')}, {page_term(site.url, 'title')} FROM {pages}"
        )
    if site.identity == "en.wikipedia.org":
        dbpedia = literal("<" + vocabulary.prefixes["dbr"])
        parts.append(
            f"SELECT node(title), {name('owl:sameAs')}, {dbpedia} || local_name(title) || '>' FROM {pages}"
        )
    return parts
