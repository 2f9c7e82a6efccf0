"""Facts with the columns that the manual documents. A suggestion is no fact."""

from string.templatelib import Template

from kgbuild.fact import SUGGESTION
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import iri, iri_by_kind
from kgbuild.graph.schema import RECORD_NAME
from kgbuild.graph.sql import pairs

_IS_NUMBER = t"f.kind IN ('number', 'quantity', 'money')"


def fact_rows(folder: Folder, prose: bool = True, as_json: bool = False) -> Template:
    """A query on an opened graph. In JSON, numbers and coordinates are not text."""
    labels = pairs({name: known.name for name, known in folder.ontology.classes.items()})
    value = (
        t"coalesce(label, value) AS value, CASE WHEN {_IS_NUMBER} THEN value::DOUBLE END AS number"
    )
    if as_json:
        value = t"""CASE WHEN {_IS_NUMBER} THEN value::JSON
            WHEN f.kind = 'coordinate' THEN ('[' || replace(value, ' ', ',') || ']')::JSON
            ELSE to_json(coalesce(label, value)) END AS value"""
    return t"""
        SELECT page AS subject, revision, {iri(folder, "entity", t"entity")} AS subject_iri,
            coalesce(qualifiers, '{{}}')::JSON AS qualifiers, group_number AS "group",
            {iri(folder, "record", t"({RECORD_NAME})")} AS record, {iri(folder, "term", t"f.property")} AS property,
            template, attribute, if(f.kind = 'class', 'entity', f.kind) AS kind, {value}, unit,
            {iri_by_kind(folder, t"f.kind", t"f.value")} AS value_iri,
            extractor, origin, confidence, evidence, flag, document, mention
        FROM facts f
        LEFT JOIN {labels} classes(id, label) ON id = if(f.kind = 'class', value, NULL)
        WHERE ({prose} OR origin <> 'prose') AND flag IS DISTINCT FROM {SUGGESTION}
        ORDER BY subject, subject_iri, extractor, template, group_number, f.record,
            property, f.value, attribute, evidence, f.qualifiers
    """
