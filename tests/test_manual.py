"""The examples in the README and in docs/, run against the demo wiki."""

import ast
import bz2
import inspect
import re
import shlex
import shutil
import socket
from annotationlib import Format
from pathlib import Path
from textwrap import dedent
from unittest.mock import create_autospec

import pytest
import typer
from typer.testing import CliRunner

import kgbuild
from kgbuild.api.demo import DEMO_DUMP
from kgbuild.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PLACEHOLDERS = {
    "DIR": "graph",
    "GRAPH": "graph",
    "DUMP": "dump.xml",
    "SOURCE": "dump.xml",
    "TITLE": "Corwin Adeyemi",
    "parts": "dump.xml",
    "CLASS": "Performer",
    # What Wikipedia has and the demo wiki lacks.
    "mountain": "river",
    "officeholder": "scientist",
    "What scientists born before 1920 won the Nobel prize?": "What scientists were born before 1990?",
}
FILES = {
    "notes/a.txt": "Ada was born in Leeds.",
    "page.wiki": "{{Infobox person\n| name = Ada Roe\n| birth_place = [[Chicago]]\n}}",
}
GRAPHS = ["graph", "kgbuild-demo"]
DUMP_NAME = re.compile(r"(?<![\w/.-])[\w-]+\.xml(?:\.bz2)?\b")
# These need another wiki, a server, a cluster, Java or labelled data, or they never end.
ONLY_CHECKED = {
    "fetch",
    "load",
    "serve",
    "mcp",
    "evaluate",
    "--endpoint",
    "--wiki",
    "--scheduler",
    "--namespace",
    "--reason",
}
ADDRESS = re.compile(r"(?:^|[\s\"'=])\w+://")
OPTIONAL = re.compile(r" \[(--?\w[^\[\]]*)\]")


def blocks(page, *languages):
    fenced = re.findall(r"^ *```(\w*)\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [dedent(code) for language, code in fenced if language in languages]


def command_lines():
    """Each distinct line that calls kgbuild, without its prompt and comment."""
    lines = []
    for page in PAGES:
        for code in blocks(page, "sh", "bash", "console"):
            joined = re.sub(r"\s*\\\n\s*", " ", code)
            lines += re.findall(r"^\$ (.*)", joined, re.M) or joined.splitlines()
    bare = (re.sub(r"(?:^|\s+)#(?: .*)?$", "", line) for line in lines)
    return [line for line in dict.fromkeys(bare) if re.search(r"(?:^|[|&;] )kgbuild ", line)]


def invocations(line):
    """The arguments of each call of kgbuild in a line, and what `echo` pipes into it."""
    commands = [[]]
    for word in shlex.split(line):
        if word in ("|", "&&", ";", ">"):
            commands.append([])
        else:
            commands[-1].append(word)
    piped = ""
    for program, *arguments in commands:
        if program == "kgbuild":
            yield arguments, piped
        piped = " ".join(arguments) if program == "echo" else ""


def filled(word):
    """A placeholder's value, or the first of several choices."""
    if re.fullmatch(r"\w+(?:\|\w+)+", word):
        return word.partition("|")[0]
    return PLACEHOLDERS.get(word.strip("[.]"), word)


def write_dumps(example):
    demo = Path(DEMO_DUMP).read_bytes()
    for name in {"dump.xml", *DUMP_NAME.findall(example)}:
        Path(name).write_bytes(bz2.compress(demo) if name.endswith(".bz2") else demo)


@pytest.fixture
def workspace(demo, tmp_path, monkeypatch):
    """A current folder with what the examples take for granted, and no way to another host."""
    monkeypatch.chdir(tmp_path)
    for name in GRAPHS:
        shutil.copytree(demo.folder.root, name)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    resolve = socket.getaddrinfo

    def resolve_locally(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost"), f"an example would reach {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_locally)
    monkeypatch.setattr(kgbuild, "fetch", create_autospec(kgbuild.fetch, return_value="dump.xml"))


@pytest.mark.parametrize("line", command_lines())
def test_a_command_line_names_real_commands_and_options(line):
    with_optional = OPTIONAL.sub(r" \1", line)
    for arguments, _ in invocations(with_optional):
        command = typer.main.get_command(app)
        while hasattr(command, "commands") and not arguments[0].startswith("-"):
            assert arguments[0] in command.commands
            command = command.commands[arguments.pop(0)]
        known = {name for option in command.params for name in option.opts + option.secondary_opts}
        named = {found[0] for word in arguments if (found := re.match(r"--?[a-z][\w-]*", word))}
        assert named <= known | {"--help"}


def runnable_lines():
    required = dict.fromkeys(OPTIONAL.sub("", line) for line in command_lines())
    local = (line for line in required if not ADDRESS.search(line))
    return [line for line in local if ONLY_CHECKED.isdisjoint(re.split("[ =]", line))]


@pytest.mark.parametrize("line", runnable_lines())
def test_a_command_line_runs(line, workspace):
    write_dumps(line)
    for arguments, piped in invocations(line):
        done = CliRunner().invoke(app, list(map(filled, arguments)), piped, catch_exceptions=False)
        assert done.exit_code == 0, done.output


def check_calls(code):
    """Each call of `kgbuild.something` must fit that function's signature."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("kgbuild"), name), arguments, keywords):
                signature = inspect.signature(
                    getattr(kgbuild, name), annotation_format=Format.STRING
                )
                signature.bind(*arguments, **{keyword.arg: keyword for keyword in keywords})


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_examples_of_a_page_run_in_order(page, workspace):
    names = {"__name__": "__main__", "kgbuild": kgbuild}
    for code in blocks(page, "python"):
        check_calls(code)
        if not ADDRESS.search(code):
            write_dumps(code)
            exec(compile(code, page.name, "exec"), names)


def test_the_examples_are_found():
    assert any(line.startswith("kgbuild query") for line in runnable_lines())
    assert any("fetch" in line for line in command_lines())
    assert not any("fetch" in line or "dumps.wikimedia" in line for line in runnable_lines())
