"""The IRI of each thing that a graph names, as an SQL expression of its kind and name."""

from string.templatelib import Template
from urllib.parse import quote

from kgbuild.graph.folder import Folder
from kgbuild.graph.sql import joined
from kgbuild.graph.vocabulary import UNSAFE, local_name

NAMED_KINDS = ("entity", "class", "term", "record", "point", "page", "dbpedia", "fact", "open")


def page_address(site_url: str, title: str) -> str:
    name = quote(title.replace(" ", "_"), safe="") if "?" in site_url else local_name(title)
    return _before_title(site_url) + name


def iri(folder: Folder, kind: str, name: Template) -> Template:
    """`kind` is one of `NAMED_KINDS`."""
    vocabulary, local = folder.vocabulary, _local_name(name)
    match kind:
        case "entity":
            return t"{vocabulary.entities} || {local}"
        case "point":
            return t"{vocabulary.entities} || {local} || '#point'"
        case "dbpedia":
            return t"{vocabulary.prefixes['dbr']} || {local}"
        case "page":
            site_url = folder.manifest.site.url or ""
            title = t"url_encode(replace({name}, ' ', '_'))" if "?" in site_url else local
            return t"{_before_title(site_url)} || {title}"
        case "class" | "term":
            prefixed = (
                t"WHEN starts_with({name}, {prefix + ':'}) THEN {start} || {name}[{len(prefix) + 2}:]"
                for prefix, start in vocabulary.prefixes.items()
            )
            return t"""CASE WHEN NOT contains({name}, ':') THEN {vocabulary.ontology} || {local}
                {joined(" ", prefixed)} END"""
    return t"{vocabulary.base + kind + '/'} || {local}"


def iri_by_kind(folder: Folder, kind: Template, name: Template) -> Template:
    """Null for a literal."""
    cases = (t"WHEN {named} THEN {iri(folder, named, name)}" for named in NAMED_KINDS)
    return t"CASE {kind} {joined(' ', cases)} END"


def _before_title(site_url: str) -> str:
    start, question, query = site_url.partition("?")
    return local_name(start).replace("%25", "%") + question + query


def _local_name(title: Template) -> Template:
    """`local_name` in SQL, since Python would have to see each of a wiki's names."""
    escaped = t"""array_to_string(list_transform(string_split({title}, ''),
        lambda sign: if(regexp_matches(sign, {UNSAFE}), url_encode(sign), sign)), '')"""
    return t"replace(if(regexp_matches({title}, {UNSAFE}), {escaped}, {title}), ' ', '_')"
