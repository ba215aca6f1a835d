"""Jobs in worker processes, so that one that hangs or dies takes nothing else with it."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

Job = TypeVar("Job")
Reply = TypeVar("Reply")

# Forking saves each worker the imports, and is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
DEFAULT_PROCESSES = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Lost:
    """Why a job gave no reply."""

    reason: str
    seconds: float


class _Worker(Generic[Job]):
    def __init__(self, work: Callable[[Job], object]) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, theirs))
        self.process.start()
        theirs.close()

    def start(self, job: Job, limit: float) -> None:
        self.pipe.recv()  # it is ready: starting up is not counted against the job
        self.pipe.send(job)
        self.job, self.limit, self.started = job, limit, time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def reply(self) -> Any:
        """The reply, `Lost` if there will be none, or None while the job is still running."""
        if not self.pipe.poll():
            overdue = self.elapsed >= self.limit
            return (
                Lost(f"stopped at the time limit of {self.limit:g} s", self.elapsed)
                if overdue
                else None
            )
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(1)
            return Lost(f"its process died with exit code {self.process.exitcode}", self.elapsed)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(work: Callable[[Any], object], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # What a job prints must not get into the JSON on stdout.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1, errors="replace", closefd=False)
    while True:
        pipe.send("ready")
        pipe.send(work(pipe.recv()))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def in_workers(
    work: Callable[[Job], Reply],
    jobs: deque[Job],
    limit: Callable[[Job], float],
    processes: int | None,
) -> Iterator[tuple[Job, Reply | Lost]]:
    """Yield each job with its reply as it ends. Jobs may be added to the queue meanwhile."""
    idle: list[_Worker[Job]] = []
    busy: list[_Worker[Job]] = []
    try:
        while jobs or busy:
            while jobs and len(busy) < (processes or DEFAULT_PROCESSES):
                busy.append(idle.pop() if idle else _Worker(work))
                job = jobs.popleft()
                busy[-1].start(job, limit(job))
            patience = min(60, *(worker.limit - worker.elapsed for worker in busy))
            wait([worker.pipe for worker in busy], max(0, patience))
            for worker in list(busy):
                if (reply := worker.reply()) is None:
                    continue
                busy.remove(worker)
                if isinstance(reply, Lost):
                    worker.stop()
                else:
                    idle.append(worker)
                yield worker.job, reply
    finally:
        for worker in idle + busy:
            worker.stop()
