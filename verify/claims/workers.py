"""Jobs in worker processes, so that one that hangs or dies takes nothing else with it."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple, TypeVar

from flint import ctx

from verify.kernel.balls import CONTEXT_LOCK
from verify.streams import Output

Job = TypeVar("Job")
Reply = TypeVar("Reply")

# Forking saves each worker the imports, and is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
DEFAULT_PROCESSES = min(4, os.cpu_count() or 1)


class Lost(NamedTuple):
    """Why a job gave no reply."""

    reason: str
    seconds: float


class _Worker:
    def __init__(self, work: Callable[[Any], object], from_the_back: bool) -> None:
        self.from_the_back = from_the_back
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, theirs))
        self.process.start()
        theirs.close()

    def start(self, job: Any, limit: float) -> None:
        with suppress(EOFError, OSError):  # if it died in starting, `reply` says so
            self.pipe.recv()  # it is ready: starting up is not counted against the job
            self.pipe.send(job)
        self.job, self.limit, self.started = job, limit, time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def reply(self) -> Any:
        """The reply of a job that has ended or is overdue; `Lost` if there is none."""
        if not self.pipe.poll():
            return Lost(f"stopped at the time limit of {self.limit:g} s", self.elapsed)
        try:
            reply, unprinted = self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(1)
            return Lost(f"its process died with exit code {self.process.exitcode}", self.elapsed)
        if unprinted and isinstance(sys.stderr, Output):
            sys.stderr.error = unprinted
        return reply

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(work: Callable[[Any], object], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # A fork copies flint's context and its lock, but not the thread that would put them back.
    if not CONTEXT_LOCK.acquire(blocking=False):
        ctx.default()
    CONTEXT_LOCK._at_fork_reinit()  # type: ignore[attr-defined]
    # What a job prints must not get into the JSON on stdout, nor fail the job if it is lost.
    os.dup2(2, 1)
    sys.stdout = sys.stderr = output = Output(1)
    # sympy makes many small objects and few cycles, so looking for garbage seldom pays.
    gc.freeze()
    gc.set_threshold(50_000)
    while True:
        pipe.send("ready")
        pipe.send((work(pipe.recv()), output.error))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def in_workers(
    work: Callable[[Job], Reply],
    jobs: deque[Job],
    limit: Callable[[Job], float],
    processes: int | None,
) -> Iterator[tuple[Job, Reply | Lost]]:
    """Yield each job with its reply as it ends. Jobs may be added to the queue meanwhile."""
    idle: list[_Worker] = []
    busy: list[_Worker] = []
    try:
        while jobs or busy:
            while jobs and len(busy) < (processes or DEFAULT_PROCESSES):
                # Neighbouring jobs share much that is cached, so workers start from both ends.
                busy.append(idle.pop() if idle else _Worker(work, len(busy) % 2 == 1))
                job = jobs.pop() if busy[-1].from_the_back else jobs.popleft()
                busy[-1].start(job, limit(job))
            patience = min(60, *(worker.limit - worker.elapsed for worker in busy))
            ended = wait([worker.pipe for worker in busy], max(0, patience))
            for worker in [w for w in busy if w.pipe in ended or w.elapsed >= w.limit]:
                if isinstance(reply := worker.reply(), Lost):
                    worker.stop()
                else:
                    idle.append(worker)
                busy.remove(worker)
                yield worker.job, reply
    finally:
        for worker in idle + busy:
            worker.stop()
