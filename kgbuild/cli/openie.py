"""Open extraction from text, with no graph."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kgbuild.cli.app import app, say, write_data


@app.command()
def openie(
    file: Annotated[
        Path, Argument(help="English text, a folder of it, or - for standard input.")
    ] = Path("-"),
    mode: Annotated[
        Literal["parse", "pos", "plain"],
        Option(help="parse is the best, pos the fastest, and plain the method of 2010."),
    ] = "parse",
    format: Annotated[
        Literal["jsonl", "carb"], Option(help="carb reads one tokenised sentence a line.")
    ] = "jsonl",
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Leave out less confident triples.")
    ] = 0.0,
    concrete: Annotated[
        bool, Option("--concrete", help="Only triples between names and dates.")
    ] = False,
    spread: Annotated[
        tuple[int, int, int] | None,
        Option(
            metavar="FACTS SUBJECTS OBJECTS",
            help="Only relations that the text uses this widely. Reads it all before writing.",
        ),
    ] = None,
    ordered: Annotated[bool, Option(help="In plain mode, the subject must come first.")] = True,
    pp_attachment: Annotated[
        bool, Option(help="In plain mode, follow prepositions from nouns too.")
    ] = False,
    models: Annotated[
        Path | None, Option(metavar="FOLDER", help="Models that a build learned.")
    ] = None,
) -> None:
    """Extract open triples from any English text."""
    import msgspec

    from kgbuild.api.openie import carb_line, openie

    is_piped = file == Path("-")
    if is_piped and sys.stdin.isatty():
        say("Type English sentences, and Ctrl-D to end.")
    triples = openie(
        sys.stdin.buffer if is_piped else file, mode, tokenised=format == "carb",
        min_confidence=min_confidence, concrete=concrete, spread=spread,
        ordered=ordered, pp_attachment=pp_attachment, models=models,
    )  # fmt: skip
    for triple in triples:
        line = carb_line(triple) if format == "carb" else msgspec.json.encode(triple).decode()
        write_data(line + "\n")
