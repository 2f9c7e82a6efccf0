"""Uniform draws, made inside the database."""

from string.templatelib import Template
from typing import Any

from msgspec import Struct

from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.iris import page_address


class Sampler(Struct):
    """An opened graph that has the table `triples`."""

    db: Database
    folder: Folder
    seed: int

    def draw(self, population: Template, size: int) -> list[Any]:
        """Ordered by a hash, which unlike `USING SAMPLE` does not depend on threads or row order."""
        return self.db.rows(t"""
            FROM ({population}) member
            ORDER BY md5({f"{self.seed}:"} || concat_ws(chr(31), *COLUMNS(*))) LIMIT {min(size, 2**62)}
        """)

    def term(self, name: str) -> str:
        """A class or property as `triples` writes it."""
        return f"<{self.folder.vocabulary.term(name)}>"

    def entity(self, title: str) -> str:
        return f"<{self.folder.vocabulary.entity(title)}>"

    def address(self, title: str) -> str:
        url = self.folder.manifest.site.url
        return page_address(url, title) if url else title
