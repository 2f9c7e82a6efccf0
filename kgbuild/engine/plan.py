"""Stages, run in the order that their signatures imply.

A stage is a function. The type of each parameter is something that it takes, and its return type
is what it gives: a table, shard files, or a plain object. A tuple gives several, and a
class gives its instance. A parameter of
the type `X | None` gets None if no stage gives an X.
"""

from collections.abc import Callable, Iterable
from types import NoneType
from typing import Any, NamedTuple, Self, cast, get_args, get_origin, get_type_hints

from kgbuild.graph.database import Database
from kgbuild.graph.rows import Table


class Stage(NamedTuple):
    function: Callable[..., Any]
    takes: dict[str, type]
    """By parameter."""
    optional: set[type]
    gives: tuple[type, ...]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        is_class = isinstance(function, type)
        hints = get_type_hints(function.__init__ if is_class else function)
        result = function if (returned := hints.pop("return")) is NoneType else returned
        optional = {
            name: get_args(hint)[0] for name, hint in hints.items() if NoneType in get_args(hint)
        }
        gives = get_args(result) if get_origin(result) is tuple else (result,)
        return cls(function, hints | optional, set(optional.values()), gives)


class Plan:
    """Makes what is asked for, and only what that needs. No stage runs for what was given."""

    def __init__(self, stages: Iterable[Stage], given: Iterable[object]) -> None:
        self._made: dict[type, object] = {
            kind: product for product in given for kind in type(product).__mro__
        }
        self._makers: dict[type, Stage] = {}
        self.add(stages)

    def add(self, stages: Iterable[Stage]) -> None:
        self._makers |= {product: stage for stage in stages for product in stage.gives}

    def get[T](self, product: type[T]) -> T:
        self.make(product)
        return cast(T, self._made[product])

    def make(self, *wanted: type, keep: bool = False) -> None:
        """Unless told to `keep` them, the tables made on the way are dropped after their last use."""
        stages = self._ordered(wanted)
        on_the_way = {product for stage in stages for product in stage.gives} - set(wanted)
        while stages:
            stage = stages.pop(0)
            result = stage.function(**{name: self._made.get(t) for name, t in stage.takes.items()})
            self._made.update(
                zip(stage.gives, result if stage.gives[1:] else [result], strict=True)
            )
            still_taken = {product for later in stages for product in later.takes.values()}
            for product in (on_the_way - still_taken) & self._made.keys():
                if issubclass(product, Table) and not keep:
                    self.get(Database).run(t"DROP TABLE {self._made.pop(product)}")

    def _ordered(self, wanted: Iterable[type]) -> list[Stage]:
        """Each stage after those that it takes from."""
        stages: list[Stage] = []

        def need(product: type) -> None:
            if product not in self._made and (stage := self._makers[product]) not in stages:
                for taken in stage.takes.values():
                    if taken in self._makers or taken not in stage.optional:
                        need(taken)
                stages.append(stage)

        for product in wanted:
            need(product)
        return stages
