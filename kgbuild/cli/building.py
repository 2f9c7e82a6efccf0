"""Commands that make a graph."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import kgbuild
from kgbuild.cli.app import GraphFolder, Jobs, NamedGraph, User, app, counted, say, write
from kgbuild.cli.querying import connect, write_answers
from kgbuild.graph.folder import SKIPPED_FILE
from kgbuild.graph.vocabulary import DEFAULT_BASE

if TYPE_CHECKING:
    from kgbuild import Graph

Categories = Annotated[
    list[str] | None, Option(metavar="NAME", help="Take a category's articles. May be repeated.")
]
Contact = Annotated[
    str | None,
    Option(envvar="KGBUILD_CONTACT", help="Your email or user page, for the wiki's operators."),
]
Depth = Annotated[int, Option(help="How many levels of subcategories --category takes in.")]
TitlesFile = Annotated[
    Path | None, Option(metavar="FILE", help="Take the articles that a file lists, one a line.")
]

_PROSE_COUNTS = (
    "sentences",
    "sentences parsed",
    "sentences read in pos mode",
    "documents",
    "extractors",
    "suggestions",
    "open triples",
    "conflicts",
)


@app.command()
def demo(
    output: Annotated[Path, Option("--output", "-o", help="Where to build it.")] = Path(
        "kgbuild-demo"
    ),
) -> None:
    """Build the bundled sample wiki and ask it a question."""
    graph = kgbuild.demo(output)
    summarise(graph)
    question = "performers born in Chicago"
    say(f"\n> {question}")
    write_answers(graph.ask(question))
    for fact in graph.show("Corwin Adeyemi").facts:
        if fact.name == "birth place" and fact.mention:
            write(
                f"\nCorwin Adeyemi has no infobox. His birth place comes from prose: {fact.evidence}"
            )
            break
    folder = shlex.quote(str(output))
    write(f"""
Try next:
  kgbuild ask {folder} "{question}" --no-expand
  kgbuild ask {folder} "rivers longer than 100 km"
  kgbuild show {folder} "Odessa Finch"
  kgbuild ontology {folder}
  kgbuild serve {folder}
  kgbuild build YOUR-DUMP.xml.bz2 -o graph""")


@app.command()
def build(
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...", help="Dump files, folders of them, URLs, or - for standard input."
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The graph folder to write.")
    ],
    extract: Annotated[
        str | None, Option(help="Extractors, separated by commas. Default: all.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the stages on this Dask cluster.")
    ] = None,
    namespace: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="Read this namespace's pages as articles too. May be repeated."
        ),
    ] = None,
    template: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Take the articles that use a template. May be repeated."),
    ] = None,
    category: Categories = None,
    depth: Depth = 2,
    titles: TitlesFile = None,
    wiki_url: Annotated[
        str | None, Option(help="The wiki's address, where the dump's is wrong.")
    ] = None,
    base: Annotated[str, Option(help="The start of the graph's IRIs.")] = DEFAULT_BASE,
    documents: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="HTML, text or WARC files to read too. May be repeated."),
    ] = None,
    searxng: Annotated[
        str | None, Option(metavar="URL", help="A SearXNG server to find more documents with.")
    ] = None,
    precision: Annotated[
        float,
        Option(help="The confidence that a fact from prose needs; lower it to let suggestions in."),
    ] = 0.85,
    parse_all: Annotated[
        bool, Option("--parse-all", help="Have WOE parse every sentence.")
    ] = False,
    models: Annotated[
        Path | None, Option(metavar="DIR", help="Reuse this graph's models instead of training.")
    ] = None,
    rules: Annotated[Path | None, Option(help="A TOML file of template and unit rules.")] = None,
    overrides: Annotated[
        Path | None, Option(help="A TOML file of corrections to the ontology.")
    ] = None,
    history: Annotated[
        list[str] | None, Option(help="A history dump or an older snapshot. May be repeated.")
    ] = None,
    base_ontology: Annotated[
        bool, Option(help="Let rare classes borrow from the bundled ontology.")
    ] = True,
    allow_partial: Annotated[
        bool, Option("--allow-partial", help="Read a cut-off dump as far as it is whole.")
    ] = False,
) -> None:
    """Build a graph from MediaWiki dumps."""
    graph = kgbuild.build(
        sources, output, extract=extract, jobs=jobs, wiki_url=wiki_url, base=base, rules=rules,
        overrides=overrides, history=history or (), base_ontology=base_ontology,
        namespace=namespace or (), template=template or (), category=category or (), depth=depth, titles=titles,
        documents=documents or (), searxng=searxng, precision=precision, parse_all=parse_all,
        models=models, scheduler=scheduler, allow_partial=allow_partial, progress=True,
    )  # fmt: skip
    summarise(graph)


@app.command()
def update(
    folder: GraphFolder,
    sources: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Dumps with the new, changed and moved pages."),
    ] = None,
    deleted: Annotated[
        Path | None, Option(metavar="FILE", help="The titles of deleted pages, one a line.")
    ] = None,
    whole: Annotated[
        bool,
        Option("--whole", help="The dumps hold the whole wiki: remove the pages that they lack."),
    ] = False,
    wiki: Annotated[
        str | None, Option(metavar="URL", help="Take what this live wiki has changed since.")
    ] = None,
    new_pages: Annotated[
        bool | None, Option(help="With --wiki: whether to take pages that the graph lacks.")
    ] = None,
    contact: Contact = None,
    jobs: Jobs = None,
    endpoint: Annotated[
        str | None, Option(metavar="URL", help="A loaded Fuseki dataset that should follow.")
    ] = None,
    user: User = None,
    graph: NamedGraph = None,
) -> None:
    """Apply new, changed and removed pages, with the existing ontology and models."""
    follower = connect(endpoint, user, graph) if endpoint else None
    changes = kgbuild.update(
        folder,
        sources or (),
        deleted=deleted,
        whole=whole,
        wiki=wiki,
        new_pages=new_pages,
        contact=contact,
        jobs=jobs,
        endpoint=follower,
        progress=True,
    )
    say(", ".join(counted(count, name) for name, count in changes.items()))


def summarise(graph: Graph) -> None:
    summary = graph.summary

    def listed(counts: dict[str, int], names: tuple[str, ...] | None = None) -> str:
        return ", ".join(
            counted(counts[name], name) for name in names or counts if counts.get(name)
        )

    say(f"Built {graph.folder.root}")
    say(
        f"  Read      {listed(summary.counts, ('pages', 'articles', 'redirects', 'infoboxes', 'tables', 'lists'))}"
    )
    say(f"  Facts     {summary.counts['facts']:,} facts ({listed(summary.facts)})")
    say(
        f"  Ontology  {listed(summary.counts, ('classes', 'template classes', 'properties', 'flagged facts'))}"
    )
    if prose := listed(summary.counts, _PROSE_COUNTS):
        say(f"  Prose     {prose}")
    for reason, count in summary.skipped.items():
        say(f"  Skipped   {count:,} {reason}")
    log = graph.folder.data / SKIPPED_FILE
    if lines := log.read_text(encoding="utf-8").splitlines():
        say(
            "".join(f"            {line[:150]}\n" for line in lines[:3])
            + f"            (all in {log})"
        )
    if commonest := list(summary.unrendered_templates.items())[:8]:
        say(
            "  No rule   "
            + ", ".join(f"{{{{{name}}}}} {count:,}×" for name, count in commonest)
            + " (add some with --rules)"
        )
    for note in summary.notes:
        say(f"  Note      {note}")
