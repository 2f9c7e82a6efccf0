"""The part of a field's wikitext that states each of its values."""

import re
import string
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from kgbuild.values.model import Value
from kgbuild.wikitext.alignment import cells

MAX_EVIDENCE = 2000
_MARKS = re.compile(r"\[\[|\]\]|\{\{|\}\}|\||\n|</?br[^<>]{0,20}>", re.IGNORECASE)
_LIST_CALL = re.compile(r"\{\{[^{}|]{0,30}(?:list|ubl)[^{}|]{0,30}\|", re.IGNORECASE)
_NOTE = re.compile(r" ?(?:\(|<small|\{\{small)")
"""On a line of its own, it still belongs to the item above."""
_COMMA = re.compile(r"(?P<comma>[,;] | [•·] )\W{0,6}$")
_FOLDED = str.maketrans(string.ascii_uppercase + "_", string.ascii_lowercase + " ")
_LOOK_AHEAD, _REACH = 8, 4 * MAX_EVIDENCE
"""The items and the characters that a value is sought in, so that a long list takes linear time."""


class _Spot(NamedTuple):
    item: int
    start: int
    end: int
    is_later: bool
    """Whether an earlier value is in the same item."""


def evidence_of(values: list[Value], wikitext: str, lines: list[int] | None = None) -> list[str]:
    """For each value, its item of the list; or the field, if no item shows it.

    >>> evidence_of([Value("entity", "Oslo"), Value("text", "Bergen")], "[[Oslo]] (1990)<br>Bergen")
    ['[[Oslo]] (1990)', 'Bergen']
    """
    if len(values) == 1 and len(wikitext) <= MAX_EVIDENCE:
        return [wikitext]
    if lines and not wikitext.startswith("{{") and lines[-1] < len(written := cells(wikitext)):
        return [written[line][:MAX_EVIDENCE] or wikitext[:MAX_EVIDENCE] for line in lines]
    items = _items(wikitext)
    spots = list(_spots(values, items))
    found = []
    start = seen = 0
    for number, (spot, following) in enumerate(pairwise([*spots, None])):
        if not spot:
            # Only a field that is too long to give whole is cut, at the last value seen.
            is_long = len(wikitext) > MAX_EVIDENCE
            found.append(_from(items, seen, start) if is_long else wikitext)
            continue
        item, seen = items[spot.item], spot.item
        start = max(start if spot.is_later else 0, min(spot.start, spot.end - MAX_EVIDENCE // 2))
        end = next_start = None
        # A figure is found by a part of it, and the comma before that part may be its own.
        if (
            following
            and following.is_later
            and values[number + 1].kind in ("entity", "text")
            and (comma := _COMMA.search(item, spot.end, following.start))
        ):
            end, next_start = comma.span("comma")
        found.append(item[start : min(end or len(item), start + MAX_EVIDENCE)])
        start = next_start or start
    return found


def _spots(values: list[Value], items: list[str]) -> Iterator[_Spot | None]:
    """Where each value is written, sought from the value before it."""
    folded = [item.translate(_FOLDED) for item in items]
    last = _Spot(0, 0, 0, False)
    is_lost = False
    for value in values:
        if is_lost and value.qualifiers.get("range") == "end":
            yield None
            continue
        is_lost, sought = False, _trace(value).translate(_FOLDED)
        for number in range(last.item, min(last.item + _LOOK_AHEAD, len(items))):
            offset = last.end if number == last.item else 0
            # The end of "1990–95" is not written out, and is where its start is.
            if value.qualifiers.get("range") == "end" and last.end:
                yield last._replace(is_later=True)
                break
            at = folded[number].find(sought, offset, offset + _REACH + len(sought))
            if at >= 0:
                yield (last := _Spot(number, at, at + len(sought), offset > 0))
                break
        else:
            is_lost = True
            yield None


def _from(items: list[str], number: int, start: int) -> str:
    following = (item[:MAX_EVIDENCE] for item in items[number + 1 : number + _LOOK_AHEAD])
    return "\n".join([items[number][start : start + MAX_EVIDENCE], *following])[:MAX_EVIDENCE]


def _trace(value: Value) -> str:
    """What the wikitext of a value is likely to hold."""
    if value.kind == "date":
        return value.value.lstrip("-0").partition("-")[0]
    if value.kind == "number" and value.value.isdecimal() and len(value.value) > len("2000"):
        return f"{int(value.value):,}"
    return value.value


def _items(wikitext: str) -> list[str]:
    """The field cut at its breaks, outside links and outside any template but a list."""
    if "\n" not in wikitext and "<" not in wikitext and not wikitext.startswith("{{"):
        return [wikitext]
    spans: list[tuple[int, int]] = []
    lists: list[bool] = []  # for each open bracket, whether it is a list's
    start = inside = 0
    for mark in _MARKS.finditer(wikitext):
        if mark[0] in ("[[", "{{"):
            lists.append(is_list := bool(_LIST_CALL.match(wikitext, mark.start())))
            inside += not is_list
        elif mark[0] in ("]]", "}}") and not (lists and lists.pop()):
            inside = max(0, inside - 1)
        elif not inside and (lists or mark[0] != "|") and not _NOTE.match(wikitext, mark.end()):
            spans.append((start, mark.start()))
            start = mark.end()
    items = (wikitext[first:last].strip(" *\n") for first, last in (*spans, (start, len(wikitext))))
    return list(filter(None, items)) or [wikitext]
