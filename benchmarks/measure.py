"""What every benchmark shares: timing in process, timing a whole command, and a line per target."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

missed: list[str] = []


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(*args: str) -> tuple[float, float]:
    """Wall seconds of `verify ARGS`, and the peak megabytes of its largest process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "verify", *args], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"verify {' '.join(args)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def at_most(name: str, value: float, limit: float, unit: str) -> None:
    _line(name, f"{value:.3g} {unit}", f"at most {limit:g} {unit}", value <= limit)


def at_least(name: str, value: float, limit: float, unit: str) -> None:
    _line(name, f"{value:.3g} {unit}", f"at least {limit:g} {unit}", value >= limit)


def finish() -> None:
    """Exit 1 if a target was missed."""
    sys.exit(1 if missed else 0)


def _line(name: str, value: str, target: str, met: bool) -> None:
    print(f"| {name} | {value} | {target} | {'met' if met else 'MISSED'} |", flush=True)
    if not met:
        missed.append(name)
