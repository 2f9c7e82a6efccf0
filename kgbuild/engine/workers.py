"""The processes that run a stage's tasks, and the progress bar over them."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager
from types import TracebackType
from typing import Any, Self

from kgbuild.errors import KgbuildError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Workers keep caches between tasks, which loky would take for a leak.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}


def core_count() -> int:
    return os.process_cpu_count() or 1


class Workers:
    """With one job, tasks run in this process."""

    def __init__(self, jobs: int, show_progress: bool = False) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        self.jobs = jobs
        console = Console(stderr=True)
        self.progress = Progress(
            "{task.description:<26}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn(),
            console=console, disable=not show_progress, refresh_per_second=4,
        )  # fmt: skip
        self._executor: Executor | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(self.progress)
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.release()
        self._cleanup.close()

    def release(self) -> None:
        """Kill the processes, which would take seconds to free their caches. The next `map` starts new ones."""
        if self._executor:
            self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]
            self._executor = None

    @contextmanager
    def step(self, description: str, total: int | None = None) -> Iterator[Any]:
        bar = self.progress.add_task(description, total=total)
        yield bar
        self.progress.update(bar, total=total or 1, completed=total or 1)

    def map[T, R](
        self, description: str, function: Callable[[T], R], tasks: Sequence[T]
    ) -> list[R]:
        with self.step(description, len(tasks)) as bar:
            results = []
            for result in self.results(function, tasks):
                results.append(result)
                self.progress.advance(bar)
            return results

    def results[T, R](self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        """In the order of the tasks, so that nothing depends on which worker was quicker."""
        if self.jobs == 1 or len(tasks) == 1:
            yield from (run_task(function, task) for task in tasks)
            return
        try:
            futures: list[Future[R]] = [
                self._pool().submit(run_task, function, task) for task in tasks
            ]
            while futures:
                yield futures.pop(0).result()
        except BrokenExecutor:
            raise Interrupted(
                "A worker process died, perhaps for lack of memory. "
                "Run the same command again to continue, with fewer --jobs if it recurs."
            ) from None

    def _pool(self) -> Any:
        if not self._executor:
            # Unlike multiprocessing, loky neither forks threads nor reruns the user's script.
            from loky import ProcessPoolExecutor

            self._executor = ProcessPoolExecutor(
                self.jobs, env=_ENVIRONMENT, initializer=_follow_parent, initargs=(os.getpid(),)
            )
        return self._executor


class Interrupted(KgbuildError):
    """A build stopped for a passing reason; its finished work is kept."""


def _follow_parent(parent: int) -> None:
    """A worker whose build was killed must not go on writing into the folder.

    The build names itself, since it may be gone before the worker has started.
    """
    import signal

    from kgbuild.processes import end_with_parent

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent(parent)


def run_task[T, R](function: Callable[[T], R], task: T) -> R:
    with collector_paused():
        return function(task)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Tasks make millions of acyclic objects, which Python's collector would scan in vain."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
