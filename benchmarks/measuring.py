"""Time and memory of a command, counting every process that it starts."""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

KGBUILD = [sys.executable, "-m", "kgbuild"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of the processes' resident memory, summed."""

    def __str__(self) -> str:
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.megabytes:6.0f} MB"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(*command: object) -> Cost:
    cpu, start, peak = children_cpu(), time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(min(0.2, (time.perf_counter() - start) / 50))
    if process.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, children_cpu() - cpu, peak / 1e6)
