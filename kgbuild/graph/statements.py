"""Statements about statements: where each fact is from, and what sentences say in their own words."""

from kgbuild.graph.database import literal
from kgbuild.graph.folder import Folder
from kgbuild.graph.terms import name_term, page_term
from kgbuild.graph.vocabulary import Vocabulary


def provenance_triples(folder: Folder) -> str:
    """Each source of each fact as a reified statement."""
    vocabulary, url = folder.vocabulary, folder.manifest.site.url
    objects = {
        "rdf:type": name_term(vocabulary, "rdf:Statement"),
        "rdf:subject": "node(entity)",
        "rdf:predicate": "predicate(property)",
        "rdf:object": "term(kind, value)",
        "prov:wasDerivedFrom": page_term(url, "page") if url else "node(page)",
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
    statement = f"{literal(f'<{vocabulary.base}fact/')} || md5(chosen::VARCHAR) || '>'"
    predicates = ", ".join(name_term(vocabulary, name) for name in objects)
    return f"""
        FROM (SELECT {statement}, unnest([{predicates}]), unnest([{", ".join(objects.values())}]) AS o FROM chosen)
        WHERE o IS NOT NULL
    """


def open_quads(vocabulary: Vocabulary) -> str:
    """The open triples as lines of N-Quads, in the named graph kgb:open."""
    objects = {
        "subject": "coalesce(node(subject_entity), quoted(subject))",
        "relation": "quoted(relation)",
        "object": "coalesce(node(object_entity), quoted(arguments[1]))",
        "arguments": "quoted(nullif(array_to_string(arguments[2:], '; '), ''))",
        "marks": "quoted(nullif(array_to_string(marks, ' '), ''))",
        "confidence": "typed(round(confidence, 3)::DECIMAL(4, 3), 'decimal')",
        "evidence": "quoted(sentence)",
        "page": "node(page)",
    }
    triple = f"{literal(f'<{vocabulary.base}open/')} || md5(open_triples::VARCHAR) || '>'"
    predicates = ", ".join(name_term(vocabulary, f"kgb:{name}") for name in objects)
    return f"""
        SELECT concat_ws(' ', s, p, o, {name_term(vocabulary, "kgb:open")}, '.') FROM (
            SELECT {triple} AS s, unnest([{predicates}]) AS p, unnest([{", ".join(objects.values())}]) AS o
            FROM open_triples
        ) WHERE o IS NOT NULL
    """
