"""The graph as N-Triples, made by SQL from its tables."""

import shutil
import zlib
from pathlib import Path

from kgbuild.graph.closure import make_unit_properties
from kgbuild.graph.contents import Contents
from kgbuild.graph.database import Database, literal
from kgbuild.graph.facts import PLACE_KEY
from kgbuild.graph.folder import Folder
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.statements import open_quads, provenance_triples
from kgbuild.graph.terms import define_terms, name_term, page_term
from kgbuild.graph.vocabulary import DATASET, KGB, Vocabulary, string
from kgbuild.sources.page import PART

NOT_FROM_PROSE = "mention IS NULL AND extractor <> 'kylin'"
TRIPLES_PER_FILE = 500_000


def make_triples(db: Database, folder: Folder, contents: Contents) -> None:
    """Make the table `triples`, of distinct N-Triples terms."""
    vocabulary = folder.vocabulary
    make_unit_properties(db, folder.ontology)
    define_terms(db, vocabulary)
    db.run(
        f"CREATE OR REPLACE VIEW chosen AS FROM facts WHERE {'true' if contents.prose else NOT_FROM_PROSE}"
    )
    # A value that a sibling key repeats in other units would count twice.
    db.run(
        """CREATE OR REPLACE VIEW stated AS FROM chosen WHERE coalesce(qualifiers, '') NOT LIKE '{"repeats"%'"""
    )
    parts = _statements(vocabulary, contents) + _descriptions(folder, contents)
    if contents.provenance:
        parts.append(provenance_triples(folder))
    union = " UNION ALL ".join(f"({part})" for part in parts)
    db.run(f"CREATE OR REPLACE TABLE triples AS SELECT DISTINCT * FROM ({union}) t(s, p, o)")


def schema_lines(db: Database, folder: Folder, contents: Contents) -> list[str]:
    """The ontology, and the triples by which a store shows what it holds. Needs `triples`."""
    vocabulary = folder.vocabulary
    count, digest = db.rows("SELECT count(*), bit_xor(hash(s, p, o)) FROM triples")[0]
    lines = list(ontology_lines(folder.ontology, vocabulary)) if contents.ontology else []
    digest ^= zlib.crc32("".join(lines).encode())
    lines.append(f"<{DATASET}> <{KGB}base> {string(vocabulary.base)} .\n")
    lines.append(f'<{DATASET}> <{KGB}checksum> "{digest:x}" .\n')
    total = f'"{count + len(lines) + 1}"^^<{vocabulary.expand("xsd:integer")}>'
    return [*lines, f"<{DATASET}> <{KGB}triples> {total} .\n"]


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
    with files[0].open("a", encoding="utf-8", newline="") as first:
        first.writelines(schema_lines(db, folder, contents))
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
            f"SELECT node(place), {name_term(vocabulary, 'kgb:within')}, node(larger) FROM containment"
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
        UNION SELECT value FROM chosen WHERE kind = 'entity' AND property <> 'dct:subject'"""
    aliases = "SELECT target, title FROM redirects"
    if contents.inferred:
        titles += " UNION SELECT place FROM places UNION SELECT larger FROM containment"
        aliases += " UNION ALL SELECT place, name FROM spellings"
    points = """(SELECT entity, min(value) AS point FROM chosen
        WHERE kind = 'coordinate' AND property[5:] IN ('coordinates', 'location') GROUP BY ALL)"""
    geometry = "'<' || entity_iri(entity) || '#point>'"
    parts = [
        f"SELECT node(title), {name('rdfs:label')}, quoted(string_split(title, {literal(PART)})[-1]) FROM ({titles})",
        f"SELECT node(target), {name('skos:altLabel')}, quoted(title) FROM ({aliases})",
        f"SELECT node(title), {name('rdfs:comment')}, quoted(sentence) FROM pages WHERE sentence <> ''",
        f"SELECT node(entity), {name('kgb:describedWith')}, node(page) FROM chosen WHERE entity <> page",
        f"SELECT node(entity), {name('geo:hasGeometry')}, {geometry} FROM {points}",
        f"SELECT {geometry}, {name('geo:asWKT')}, wkt(point) FROM {points}",
        f"SELECT node(entity), {name('wgs:lat')}, term('number', split_part(point, ' ', 1)) FROM {points}",
        f"SELECT node(entity), {name('wgs:long')}, term('number', split_part(point, ' ', 2)) FROM {points}",
    ]
    if site.url:
        parts.append(
            f"SELECT node(title), {name('foaf:isPrimaryTopicOf')}, {page_term(site.url, 'title')} FROM pages"
        )
    if site.identity == "en.wikipedia.org":
        dbpedia = literal("<" + vocabulary.prefixes["dbr"])
        parts.append(
            f"SELECT node(title), {name('owl:sameAs')}, {dbpedia} || local_name(title) || '>' FROM pages"
        )
    return parts
