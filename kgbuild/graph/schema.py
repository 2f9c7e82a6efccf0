"""The tables that a graph folder stores, each as a Parquet file of its name."""

from typing import Any

from msgspec import Struct

from kgbuild.fact import Fact, LinkedTriple
from kgbuild.graph.rows import Table
from kgbuild.sources.page import PART


class Facts(Table[Fact]):
    """A row for each source of each fact."""


class Conflicts(Table[Fact]):
    """Values in prose that the page's infobox contradicts."""


class OpenTriples(Table[LinkedTriple]):
    """What sentences say in their own words. Their entities are as linked, before redirects."""


class PageRow(Struct):
    title: str
    revision: int
    timestamp: str
    sentence: str


class Pages(Table[PageRow]):
    """The articles, each with its first sentence."""


class VersionRow(Struct):
    title: str
    timestamp: str
    revision: int
    target: str | None
    """For a redirect, the title that it names."""
    is_deleted: bool


class Versions(Table[VersionRow]):
    """The newest version seen of each title, whether or not it gave facts."""


class RedirectRow(Struct):
    title: str
    target: str


class Redirects(Table[RedirectRow]):
    """Each redirect with the end of its chain."""


class CategoryRow(Struct):
    title: str
    categories: list[str]


class CategoryPages(Table[CategoryRow]):
    """The parents of each category, where a build selects its articles by category."""


class ExpectationRow(Struct):
    template: str
    name: str
    expect: str | None


class Expectations(Table[ExpectationRow]):
    """The reading that each template's keys favour, where a value could have several."""


class KeyRoleRow(Struct):
    template: str
    name: str
    role: str | None = None
    """In a family: `main`, `head`, `member`, `detail`, `start`, `end` or `period`. Else `layout`."""
    family: str | None = None
    """The name of one of the keys that make records together."""
    takes_unnumbered: bool = False
    """Whether the key without a number is a row too, as `office` is beside `office2`."""
    is_lined: bool = False
    """Whether each of its lines is a row."""
    is_tally: bool = False
    """Whether its numbers count what their notes name, as in "8 boilers"."""


class KeyRoles(Table[KeyRoleRow]):
    """The part that each template's keys play in records."""


class NameRow(Struct):
    name: str
    place: str


class PlaceRow(NameRow):
    level: str | None = None
    """The id of its class."""


class Places(Table[PlaceRow]):
    """The places that are in the background geography, by their codes there.

    In a migrated graph: the place that a value means, by the value's `PLACE_KEY`.
    """


class Spellings(Table[NameRow]):
    """The other names of places."""


class ContainmentRow(Struct):
    place: str
    larger: str


class Containment(Table[ContainmentRow]):
    """Each place with every place that holds it."""


PLACE_KEY = t"concat_ws('|', kind, value, nullif(array_to_string(within, '|'), ''))"
RECORD_NAME = t"entity || '/' || record"
NAMESAKE = t"page || {PART} || page || ' (namesake)'"
"""The entity of a `page` whose title the wiki uses for a place, as of a musical called Chicago."""
IN_ROW = t"(record NOTNULL AND NOT stands_alone AND template IS NULL)"
"""Whether a fact is a cell of a table or list. It says nothing of the page's subject itself."""
BY_PAGE: list[Table[Any]] = [Facts(), Conflicts(), OpenTriples(), Pages(), Versions()]
"""The tables whose first column is the title of the page that a row is from."""
STORED: list[Table[Any]] = [
    *BY_PAGE, Redirects(), CategoryPages(), Expectations(), KeyRoles(), Places(), Spellings(), Containment(),
]  # fmt: skip
