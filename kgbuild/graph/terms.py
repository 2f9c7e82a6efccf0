"""RDF terms as SQL expressions."""

from kgbuild.graph.database import Database, literal
from kgbuild.graph.vocabulary import Vocabulary, local_name


def name_term(vocabulary: Vocabulary, prefixed: str) -> str:
    return literal(f"<{vocabulary.expand(prefixed)}>")


def define_terms(db: Database, vocabulary: Vocabulary) -> None:
    xsd = literal(vocabulary.prefixes["xsd"])
    db.run(f"""
        CREATE OR REPLACE MACRO node(title) AS '<' || entity_iri(title) || '>';
        CREATE OR REPLACE MACRO predicate(name) AS '<' || property_iri(name) || '>';
        CREATE OR REPLACE MACRO class_node(id) AS '<' || {literal(vocabulary.ontology)} || id || '>';
        CREATE OR REPLACE MACRO quoted(text) AS '"' || replace(replace(replace(replace(
            text, '\\', '\\\\'), '"', '\\"'), chr(10), '\\n'), chr(13), '\\r') || '"';
        CREATE OR REPLACE MACRO typed(text, type) AS '"' || text || '"^^<' || {xsd} || type || '>';
        CREATE OR REPLACE MACRO wkt(point) AS '"POINT(' || split_part(point, ' ', 2) || ' '
            || split_part(point, ' ', 1) || ')"^^' || {name_term(vocabulary, "geo:wktLiteral")};
        CREATE OR REPLACE MACRO term(kind, value) AS CASE kind
            WHEN 'entity' THEN node(value)
            WHEN 'class' THEN class_node(value)
            WHEN 'text' THEN quoted(value)
            WHEN 'url' THEN quoted(value) || '^^' || {name_term(vocabulary, "xsd:anyURI")}
            WHEN 'coordinate' THEN wkt(value)
            WHEN 'date' THEN typed(value, CASE length(ltrim(value, '-'))
                WHEN 10 THEN 'date' WHEN 7 THEN 'gYearMonth' ELSE 'gYear' END)
            -- Oxigraph's decimals hold 18 digits on either side of the point.
            ELSE typed(value, CASE WHEN length(value) > 19 OR length(split_part(value, '.', 1)) > 18
                THEN 'double' WHEN contains(value, '.') THEN 'decimal' ELSE 'integer' END)
        END;
    """)


def page_term(url: str, title: str) -> str:
    """The address of a page, as a term."""
    start, question, query = url.partition("?")
    safe = local_name(start).replace("%25", "%") + question + query
    encoded = f"url_encode(replace({title}, ' ', '_'))" if question else f"local_name({title})"
    return f"{literal('<' + safe)} || {encoded} || '>'"
