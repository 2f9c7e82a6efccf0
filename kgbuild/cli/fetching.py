"""The command that saves a part of a live wiki."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import kgbuild
from kgbuild.cli.app import app, counted, say
from kgbuild.cli.building import Categories, Contact, Depth, TitlesFile

_MISSING_SHOWN = 10


@app.command()
def fetch(
    wiki: Annotated[
        str, Option(metavar="URL", help="The address of the wiki, a page of it, or its api.php.")
    ],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", help="The dump: .xml, or .xml.gz, .bz2 or .xz."),
    ],
    category: Categories = None,
    titles: TitlesFile = None,
    depth: Depth = 2,
    links: Annotated[int, Option(help="How many steps to follow the links in infoboxes.")] = 1,
    history: Annotated[
        bool, Option("--history", help="Also save the chosen articles' earlier revisions.")
    ] = False,
    max_revisions: Annotated[int, Option(help="The most revisions of an article to save.")] = 500,
    contact: Contact = None,
) -> None:
    """Save a slice of a live wiki as a dump."""
    fetched = kgbuild.fetch(
        wiki, output, category=category or (), titles=titles, depth=depth, links=links,
        history=history, max_revisions=max_revisions, contact=contact, progress=True,
    )  # fmt: skip
    say(f"Saved {output}: " + ", ".join(counted(n, kind) for kind, n in fetched.counts.items()))
    if missing := fetched.missing:
        more = len(missing) - _MISSING_SHOWN
        rest = f"; and {more:,} more" if more > 0 else ""
        say(f"Not on the wiki: {'; '.join(missing[:_MISSING_SHOWN])}{rest}")
    options = [word for name in fetched.namespaces for word in ("--namespace", name)]
    options += ["--history", str(output)] if history else []
    say("Next: " + shlex.join(["kgbuild", "build", str(output), "-o", "graph", *options]))
