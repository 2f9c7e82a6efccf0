"""An Apache Jena Fuseki that kgbuild fetches, loads, starts and stops."""

import hashlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from kgbuild.downloads import cached, conda_package
from kgbuild.errors import KgbuildError
from kgbuild.graph.contents import Contents
from kgbuild.graph.folder import Folder
from kgbuild.graph.tables import opened
from kgbuild.graph.triple_files import triple_files
from kgbuild.graph.vocabulary import string
from kgbuild.java import java, program
from kgbuild.processes import supervised
from kgbuild.resources import bundled
from kgbuild.store.fuseki_ui import write_ui

VERSION = "6.2.0"
_ARTIFACT = f"org.apache.jena:jena-fuseki-server:{VERSION}"
_SHA256 = "2c92c598e65ab69d99820052e05f4277ed1d77980a8845f87545ad35b71a76ee"
_JAR = f"jena-fuseki-server-{VERSION}.jar"
_FETCHED_MAVEN = "3.9"  # the newest that conda-forge has; an installed one is preferred
_START_SECONDS = 90


def fuseki_jar() -> Path:
    if own := os.environ.get("KGBUILD_FUSEKI_JAR"):
        return Path(own).absolute()
    return cached(f"fuseki-{VERSION}", f"Fuseki {VERSION} (57 MB)", _fetch) / _JAR


def _fetch(target: Path) -> None:
    """Through Maven, so that the user's mirrors and proxies apply."""
    maven = shutil.which("mvn") or program(conda_package("maven", _FETCHED_MAVEN), "mvn")
    goal = ["dependency:copy", f"-Dartifact={_ARTIFACT}", f"-DoutputDirectory={target}"]
    failure = f"Maven could not fetch {_ARTIFACT}; KGBUILD_FUSEKI_JAR can name a copy"
    _run([str(maven), "-B", "-q", *goal], failure, target)
    if hashlib.sha256((target / _JAR).read_bytes()).hexdigest() != _SHA256:
        raise KgbuildError(
            f"The fetched {_JAR} has the wrong checksum. Check Maven's mirror settings."
        )


def _run(command: list[str], failure: str, folder: Path) -> None:
    """Run a Java tool in `folder`. If it fails, report `failure` and its first error."""
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"JAVA_HOME": str(java().parent.parent)},
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
    )  # fmt: skip
    if done.returncode:
        lines = done.stdout.splitlines() or [""]
        first_error = next((line for line in lines if "ERROR" in line), lines[0])
        raise KgbuildError(f"{failure}: {first_error[:400]}")


def _load(folder: Folder, target: Path) -> None:
    with opened(folder) as db:
        files = list(triple_files(db, folder, Contents(open_triples=True)))
        loader = [str(java()), "-cp", str(fuseki_jar()), "tdb2.tdbloader", f"--loc={target}"]
        _run([*loader, *map(str, files)], "Fuseki's loader failed", db.scratch)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(folder: Folder, timeout: float, browser_url: str | None) -> Iterator[str]:
    """Serve a graph read-only on loopback. Gives the server's address; its dataset is `/kg`."""
    database = folder.derived(f"tdb2-{VERSION}-open", lambda target: _load(folder, target))
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="kgbuild-fuseki-") as name:
        base = Path(name)
        config = Template((bundled("fuseki") / "config.ttl").read_text(encoding="utf-8"))
        settings = config.substitute(location=string(str(database)), timeout=int(timeout * 1000))
        (base / "service.ttl").write_text(settings, encoding="utf-8")
        shutil.copy(bundled("fuseki") / "shiro.ini", base)
        write_ui(fuseki_jar(), base, folder, browser_url)
        options = ["--localhost", "--no-cors", "--quiet", f"--port={port}", "--config=service.ttl"]
        with started(options, base, port):
            yield f"http://localhost:{port}"


@contextmanager
def started(arguments: list[str], base: Path, port: int) -> Iterator[None]:
    """Run Fuseki in `base`. It ends with kgbuild, so that nothing keeps the database locked."""
    log = base / "fuseki.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            supervised([str(java()), "-jar", str(fuseki_jar()), *arguments]),
            cwd=base, env=os.environ | {"FUSEKI_BASE": str(base)}, start_new_session=True,
            stdin=subprocess.PIPE, stdout=output, stderr=output,
        )  # fmt: skip
    try:
        _wait_until_up(server, port, log)
        yield
    finally:
        server.communicate(b"stop")


def _wait_until_up(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    import httpx

    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False, timeout=2) as client:
        while server.poll() is None and time.monotonic() < deadline:
            try:
                client.get(f"http://localhost:{port}/$/ping")
                return
            except httpx.TransportError:
                time.sleep(0.1)
    said = log.read_text(errors="replace")
    if "lock" in said.lower():
        raise KgbuildError(
            "Another Fuseki is already serving this graph. Use it, or stop it first."
        )
    raise KgbuildError(f"Fuseki did not start: {' '.join(said.split())[:400]}")
