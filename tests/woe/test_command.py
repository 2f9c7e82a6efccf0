import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild import KgbuildError
from kgbuild.api.openie import openie
from kgbuild.woe.reading import sentences

MAIN = "import kgbuild.cli.openie; from kgbuild.cli import main; main()"
COMMAND = [sys.executable, "-c", MAIN, "openie", "--mode", "pos"]
TEXT = "Dr. Holt was born\nin Leeds. Ada ate it.\n\nA heading\n\nTom lives in York"


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8", **options)


def split(blocks):
    return [sentence for batch in sentences(blocks) for sentence in batch]


def test_wrapped_short_and_unfinished_sentences_are_read():
    assert [text for _, text in split([TEXT])] == [
        "Dr. Holt was born\nin Leeds.",
        "Ada ate it.",
        "A heading",
        "Tom lives in York",
    ]


@given(st.text(alphabet='Aab ."\n', max_size=60), st.integers(1, 9))
def test_no_text_is_lost_however_it_arrives(text, size):
    found = split(text[start : start + size] for start in range(0, len(text), size))
    assert found == split([text])
    assert "".join("".join(sentence for _, sentence in found).split()) == "".join(text.split())


def test_text_without_an_end_is_cut():
    assert max(len(text) for _, text in split(["word " * 5000, "x" * 5000])) <= 2000


def test_every_kind_of_input_gives_the_same_triples(tmp_path):
    windows = TEXT.replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "a.txt").write_bytes(windows)
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\0")
    inputs = TEXT, [TEXT], io.StringIO(TEXT), io.BytesIO(windows), tmp_path / "a.txt", tmp_path
    for text in inputs:
        assert [str(triple) for triple in openie(text, "pos")] == [
            "(Dr. Holt; was born in; Leeds)",
            "(Ada; ate; it)",
            "(Tom; lives in; York)",
        ]


def test_a_pipe_is_answered_before_it_ends():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Ada lives in Leeds.\n")
        process.stdin.flush()
        triple = json.loads(process.stdout.readline())
    assert triple["arguments"] == [{"text": "Leeds", "start": 13, "end": 18, "role": "object"}]


def test_the_carb_format_keeps_the_tokens():
    line = "Ada 's son does n't live in St. Ives ."
    sentence, confidence, *parts = run("--format", "carb", input=line).stdout[:-1].split("\t")
    assert (sentence, parts) == (line, ["does n't live in", "Ada 's son", "St. Ives"])
    assert 0 < float(confidence) <= 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"caf\xe9 au lait", "not UTF-8"),
        ("Ada".encode("utf-16-le"), "not UTF-8"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_file_gets_one_message(tmp_path, content, message):
    if content:
        (tmp_path / "a.txt").write_bytes(content)
    done = run(tmp_path / "a.txt")
    assert done.returncode == 1
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_bad_arguments_are_refused(tmp_path):
    for text, options, message in [
        ("Ada ate it.", {"mode": "deep"}, "no mode"),
        ("Ada ate it.", {"models": tmp_path}, "folder of WOE's models"),
        (tmp_path, {}, "holds no"),
        (b"Ada ate it.", {}, "Cannot read text"),
    ]:
        with pytest.raises(KgbuildError, match=message):
            list(openie(text, **options))
