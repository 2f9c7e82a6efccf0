"""The graph as N-Triples, made by SQL from its tables."""

import shutil
from pathlib import Path

from msgspec import Struct

from kgbuild.graph.closure import make_unit_properties
from kgbuild.graph.database import Database, literal
from kgbuild.graph.facts import PLACE_KEY
from kgbuild.graph.folder import Folder
from kgbuild.graph.owl import ontology_lines
from kgbuild.graph.vocabulary import DATASET, KGB, Vocabulary, local_name, string
from kgbuild.sources.page import PART

TRIPLES_PER_FILE = 500_000


class Contents(Struct, frozen=True):
    ontology: bool = True
    inferred: bool = True
    provenance: bool = False


def write_triples(
    db: Database, folder: Folder, contents: Contents, least_files: int = 1, ordered: bool = False
) -> list[Path]:
    """Files of distinct triples in the database's scratch folder; each subject's are in one."""
    vocabulary = folder.vocabulary
    make_unit_properties(db, folder.ontology)
    _define_terms(db, vocabulary)
    parts = _statements(vocabulary, contents) + _descriptions(folder, contents)
    if contents.provenance:
        parts.append(_provenance(folder))
    union = " UNION ALL ".join(f"({part})" for part in parts)
    db.run(f"CREATE OR REPLACE TABLE triples AS SELECT DISTINCT * FROM ({union}) t(s, p, o)")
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
    db.run("DROP TABLE triples")
    lines = list(ontology_lines(folder.ontology, vocabulary)) if contents.ontology else []
    lines.append(f"<{DATASET}> <{KGB}base> {string(vocabulary.base)} .\n")
    total = f'"{count + len(lines) + 1}"^^<{vocabulary.expand("xsd:integer")}>'
    lines.append(f"<{DATASET}> <{KGB}triples> {total} .\n")
    with files[0].open("a", encoding="utf-8", newline="") as first:
        first.writelines(lines)
    return files


def join_files(files: list[Path]) -> Path:
    with files[0].open("ab") as whole:
        for path in files[1:]:
            with path.open("rb") as part:
                shutil.copyfileobj(part, whole)
            path.unlink()
    return files[0]


def _name(vocabulary: Vocabulary, prefixed: str) -> str:
    return literal(f"<{vocabulary.expand(prefixed)}>")


def _define_terms(db: Database, vocabulary: Vocabulary) -> None:
    xsd = literal(vocabulary.prefixes["xsd"])
    db.run(f"""
        CREATE OR REPLACE MACRO node(title) AS '<' || entity_iri(title) || '>';
        CREATE OR REPLACE MACRO predicate(name) AS '<' || property_iri(name) || '>';
        CREATE OR REPLACE MACRO class_node(id) AS '<' || {literal(vocabulary.ontology)} || id || '>';
        CREATE OR REPLACE MACRO quoted(text) AS '"' || replace(replace(replace(replace(
            text, '\\', '\\\\'), '"', '\\"'), chr(10), '\\n'), chr(13), '\\r') || '"';
        CREATE OR REPLACE MACRO typed(text, type) AS '"' || text || '"^^<' || {xsd} || type || '>';
        CREATE OR REPLACE MACRO wkt(point) AS '"POINT(' || split_part(point, ' ', 2) || ' '
            || split_part(point, ' ', 1) || ')"^^' || {_name(vocabulary, "geo:wktLiteral")};
        CREATE OR REPLACE MACRO term(kind, value) AS CASE kind
            WHEN 'entity' THEN node(value)
            WHEN 'class' THEN class_node(value)
            WHEN 'text' THEN quoted(value)
            WHEN 'url' THEN quoted(value) || '^^' || {_name(vocabulary, "xsd:anyURI")}
            WHEN 'coordinate' THEN wkt(value)
            WHEN 'date' THEN typed(value, CASE length(ltrim(value, '-'))
                WHEN 10 THEN 'date' WHEN 7 THEN 'gYearMonth' ELSE 'gYear' END)
            -- Oxigraph's decimals hold 18 digits on either side of the point.
            ELSE typed(value, CASE WHEN length(value) > 19 OR length(split_part(value, '.', 1)) > 18
                THEN 'double' WHEN contains(value, '.') THEN 'decimal' ELSE 'integer' END)
        END;
        -- A value that a sibling key repeats in other units would count twice.
        CREATE OR REPLACE VIEW stated AS FROM facts
        WHERE qualifiers IS NULL OR qualifiers NOT LIKE '{{"repeats"%'
    """)


def _statements(vocabulary: Vocabulary, contents: Contents) -> list[str]:
    """The facts themselves."""
    values = "SELECT entity, property, kind, value, unit FROM stated"
    parts = [
        f"SELECT node(entity), {_name(vocabulary, 'kgb:statedType')}, class_node(value) FROM facts WHERE kind = 'class'"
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
            FROM facts JOIN superclasses s ON s.class = value WHERE kind = 'class'
        """
        parts.append(
            f"SELECT node(place), {_name(vocabulary, 'kgb:within')}, node(larger) FROM containment"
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
        return _name(vocabulary, prefixed)

    titles = """SELECT title FROM pages UNION SELECT entity FROM facts
        UNION SELECT value FROM facts WHERE kind = 'entity' AND property <> 'dct:subject'"""
    aliases = "SELECT target, title FROM redirects"
    if contents.inferred:
        titles += " UNION SELECT place FROM places UNION SELECT larger FROM containment"
        aliases += " UNION ALL SELECT place, name FROM spellings"
    points = """(SELECT entity, min(value) AS point FROM facts
        WHERE kind = 'coordinate' AND property[5:] IN ('coordinates', 'location') GROUP BY ALL)"""
    geometry = "'<' || entity_iri(entity) || '#point>'"
    parts = [
        f"SELECT node(title), {name('rdfs:label')}, quoted(string_split(title, {literal(PART)})[-1]) FROM ({titles})",
        f"SELECT node(target), {name('skos:altLabel')}, quoted(title) FROM ({aliases})",
        f"SELECT node(title), {name('rdfs:comment')}, quoted(sentence) FROM pages WHERE sentence <> ''",
        f"SELECT node(entity), {name('kgb:describedWith')}, node(page) FROM facts WHERE entity <> page",
        f"SELECT node(entity), {name('geo:hasGeometry')}, {geometry} FROM {points}",
        f"SELECT {geometry}, {name('geo:asWKT')}, wkt(point) FROM {points}",
        f"SELECT node(entity), {name('wgs:lat')}, term('number', split_part(point, ' ', 1)) FROM {points}",
        f"SELECT node(entity), {name('wgs:long')}, term('number', split_part(point, ' ', 2)) FROM {points}",
    ]
    if site.url:
        parts.append(
            f"SELECT node(title), {name('foaf:isPrimaryTopicOf')}, {_page(site.url, 'title')} FROM pages"
        )
    if site.identity == "en.wikipedia.org":
        dbpedia = literal("<" + vocabulary.prefixes["dbr"])
        parts.append(
            f"SELECT node(title), {name('owl:sameAs')}, {dbpedia} || local_name(title) || '>' FROM pages"
        )
    return parts


def _page(url: str, title: str) -> str:
    """The address of a page, as a term."""
    start, question, query = url.partition("?")
    safe = local_name(start).replace("%25", "%") + question + query
    encoded = f"url_encode(replace({title}, ' ', '_'))" if question else f"local_name({title})"
    return f"{literal('<' + safe)} || {encoded} || '>'"


def _provenance(folder: Folder) -> str:
    """Each source of each fact as a reified statement."""
    vocabulary, url = folder.vocabulary, folder.manifest.site.url
    objects = {
        "rdf:type": _name(vocabulary, "rdf:Statement"),
        "rdf:subject": "node(entity)",
        "rdf:predicate": "predicate(property)",
        "rdf:object": "term(kind, value)",
        "prov:wasDerivedFrom": _page(url, "page") if url else "node(page)",
        "kgb:revision": "typed(revision, 'integer')",
        "kgb:confidence": "typed(round(confidence, 3)::DECIMAL(4, 3), 'decimal')",
        "kgb:group": "typed(grp, 'integer')",
        **{
            f"kgb:{column}": f"quoted({column})"
            for column in (
                "extractor",
                "evidence",
                "template",
                "unit",
                "qualifiers",
                "flag",
                "document",
            )
        },
        "kgb:key": "quoted(attribute)",
    }
    statement = f"{literal(f'<{vocabulary.base}fact/')} || md5(facts::VARCHAR) || '>'"
    predicates = ", ".join(_name(vocabulary, name) for name in objects)
    return f"""
        FROM (SELECT {statement}, unnest([{predicates}]), unnest([{", ".join(objects.values())}]) AS o FROM facts)
        WHERE o IS NOT NULL
    """
