"""Faceted browsing: the entities that a selection gives, and the counts for narrowing it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from threading import Lock

from kgbuild.errors import KgbuildError
from kgbuild.graph.database import Database
from kgbuild.graph.folder import Folder
from kgbuild.graph.vocabulary import short_title
from kgbuild.kog.model import Class
from kgbuild.query.criteria import Criteria
from kgbuild.query.facet_counts import ValuePanel, value_panels
from kgbuild.query.facet_index import FacetIndex
from kgbuild.query.facet_ranges import RangePanel, range_panels
from kgbuild.query.facet_rows import Cell
from kgbuild.query.facet_sparql import FacetSparql
from kgbuild.query.facet_sql import Matches, is_among
from kgbuild.query.facets import Facet, facet_of, facets_of
from kgbuild.query.selection import Selection
from kgbuild.query.tabulating.members import class_called
from kgbuild.values.dates import show_date

_SHOWN_FACETS = 7
_TRIED_FACETS = 12
_SHOWN_COLUMNS = 3
_STATEMENT_BUDGET = 6_000_000  # a page reads no more for facets that nobody has asked for

type Panel = ValuePanel | RangePanel


class Browser:
    def __init__(self, folder: Folder) -> None:
        self.folder, ontology = folder, folder.ontology
        self.facets = lru_cache(256)(lambda name: facets_of(ontology, ontology.classes.get(name)))
        self._index: FacetIndex | None = None
        self._opening = Lock()

    @property
    def index(self) -> FacetIndex:
        """Derived at first use."""
        with self._opening:
            self._index = self._index or FacetIndex(self.folder)
            return self._index

    @contextmanager
    def listing(self, selection: Selection) -> Iterator[Listing]:
        with self.index.session() as db:
            yield Listing(self, db, selection)

    def close(self) -> None:
        if self._index:
            self._index.close()


class Listing:
    """The entities that one selection gives, with their facets and subclasses."""

    def __init__(self, browser: Browser, db: Database, selection: Selection) -> None:
        self._folder, ontology = browser.folder, browser.folder.ontology
        self.owner: Class | None = None
        if name := selection.get("class"):
            self.owner = class_called(ontology, name)
            selection = Selection.of([*selection.pairs, ("class", self.owner.id)])
        self.selection = selection
        self.facets: dict[str, Facet] = dict(browser.facets(selection.get("class")))
        for name in selection.properties:
            if name not in ontology.properties:
                raise KgbuildError(f"The ontology has no property called {name!r}.")
            self.facets.setdefault(name, facet_of(ontology.properties[name]))
        self.criteria = Criteria.of(selection, self.facets)
        self.matches = Matches(browser.index, db, self.criteria)
        self.total, self.described = db.rows(t"""
            SELECT count(*), count(*) FILTER (is_described) FROM {self.matches.entities}
        """)[0]

    @property
    def sparql(self) -> str:
        return FacetSparql(self._folder.vocabulary, self.matches.index).select(self.criteria)

    @cached_property
    def panels(self) -> dict[str, Panel]:
        """The facets that divide the selection best, and all that it names, by their ids."""
        named, usual = self.selection.properties, list(self._affordable())
        facets = [self.facets[name] for name in named if self.facets[name] not in usual] + usual
        counted = {panel.facet.id: panel for panel in self._count(facets)}
        useful = [facet.id for facet in usual if counted[facet.id].divides][:_SHOWN_FACETS]
        return {facet.id: counted[facet.id] for facet in facets if facet.id in (*useful, *named)}

    @property
    def columns(self) -> list[Facet]:
        """Whatever the selection filters, adds or sorts by, and the best facets besides."""
        named = {*self.criteria.filters, *self.selection.all("facet")}
        named.add(self.selection.get("sort").removeprefix("-"))
        room = max(0, _SHOWN_COLUMNS - len(named & self.panels.keys()))
        others = [name for name in self.panels if name not in named][:room]
        return [self.facets[name] for name in self.panels if name in (*named, *others)]

    def show(self, cell: Cell, facet: Facet) -> str:
        """An amount is in the unit of its facet's boxes and axis, so that a column compares."""
        panel = self.panels[facet.id]
        if facet.kind == "number" and isinstance(panel, RangePanel):
            return panel.scale.show(float(cell.text))
        return show_date(cell.text) if facet.kind == "date" else short_title(cell.text)

    def subclasses(self) -> list[tuple[Class, int]]:
        """Those that have some of the entities, the largest first."""
        codes = self.matches.index.classes
        children = self._folder.ontology.children.get(self.owner.id if self.owner else None, [])
        by_code = {codes[child.id]: child for child in children}
        counts = self.matches.db.rows(t"""SELECT class, count(*) AS n FROM members
            WHERE {is_among(t"class", by_code)} AND {self.matches.condition()}
            GROUP BY class ORDER BY n DESC, class""")
        return [(by_code[code], count) for code, count in counts]

    def _affordable(self) -> Iterator[Facet]:
        left = _STATEMENT_BUDGET
        for facet in islice(self.facets.values(), _TRIED_FACETS):
            if (size := self.matches.index.column(facet).size) <= left:
                left -= size
                yield facet

    def _count(self, facets: list[Facet]) -> Iterator[Panel]:
        def given(verb: str) -> dict[str, str]:
            texts = {f.id: self.selection.get(f"{verb}.{f.id}").strip() for f in facets}
            return {name: text for name, text in texts.items() if text}

        listed = [facet for facet in facets if facet.kind == "values"]
        yield from value_panels(self.matches, listed, given("find"))
        if ranges := [facet for facet in facets if facet.kind != "values"]:
            statements = self.matches.statements(ranges)
            yield from range_panels(self.matches, ranges, given("unit"), statements)
