"""Commands for a wiki's editors."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import kgbuild
from kgbuild.cli.app import GraphFolder, app, write
from kgbuild.user_files import read_text


@app.command()
def suggest(
    folder: GraphFolder,
    name: Annotated[str, Argument(help="The new class.")],
    parent: Annotated[str, Option(metavar="CLASS", help="The class that it is a kind of.")],
) -> None:
    """Suggest an infobox template for a new class."""
    write(kgbuild.open(folder).suggest_template(name, parent))


@app.command()
def migrate(
    folder: GraphFolder,
    file: Annotated[Path, Argument(help="Wikitext with an infobox, or - for standard input.")],
    to: Annotated[str, Option(metavar="CLASS", help="The class, or template, to move it to.")],
) -> None:
    """Rewrite an infobox for another class."""
    write(
        kgbuild.open(folder).migrate(sys.stdin.read() if file == Path("-") else read_text(file), to)
    )
