"""Rows of names and values as RDF terms."""

from string.templatelib import Template

from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import iri, iri_by_kind
from kgbuild.graph.vocabulary import Vocabulary

STATEMENT_COLUMNS = t"subject_kind, subject, property, kind, value"


def as_terms(folder: Folder, statements: Template) -> Template:
    """A query for the distinct triples of some statements, as the N-Triples terms `s`, `p` and `o`.

    A statement is the kind and name of a subject, a property, and the kind and value of an object.
    """
    return t"""
        SELECT '<' || {iri_by_kind(folder, t"subject_kind", t"subject")} || '>' AS s,
            '<' || {iri(folder, "term", t"property")} || '>' AS p,
            coalesce('<' || {iri_by_kind(folder, t"kind", t"value")} || '>', {_literal(folder.vocabulary)}) AS o
        FROM (SELECT DISTINCT * FROM ({statements}) given({STATEMENT_COLUMNS})
            WHERE subject NOTNULL AND value NOTNULL)
    """


def _literal(vocabulary: Vocabulary) -> Template:
    text = t"""if(kind = 'coordinate',
        'POINT(' || split_part(value, ' ', 2) || ' ' || split_part(value, ' ', 1) || ')',
        replace(replace(replace(replace(value, '\\', '\\\\'), '"', '\\"'), chr(10), '\\n'), chr(13), '\\r'))"""
    # Oxigraph's decimals hold 18 digits on either side of the point.
    datatype = t"""CASE kind
        WHEN 'url' THEN 'anyURI'
        WHEN 'date' THEN CASE length(ltrim(value, '-'))
            WHEN 10 THEN 'date' WHEN 7 THEN 'gYearMonth' ELSE 'gYear' END
        ELSE CASE WHEN length(value) > 19 OR length(split_part(value, '.', 1)) > 18 THEN 'double'
            WHEN contains(value, '.') THEN 'decimal' ELSE 'integer' END
    END"""
    return t"""'"' || {text} || CASE kind WHEN 'text' THEN '"'
        WHEN 'coordinate' THEN '"^^<' || {vocabulary.expand("geo:wktLiteral")} || '>'
        ELSE '"^^<' || {vocabulary.prefixes["xsd"]} || {datatype} || '>' END"""
