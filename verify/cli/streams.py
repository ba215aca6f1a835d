"""The standard streams, which may be closed, full, or a pipe whose reader has gone."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

UNWRITABLE = 2
BROKEN_PIPE = 141  # what a shell reports of a process that SIGPIPE ends


class Output(io.TextIOWrapper):
    """UTF-8 text, written at once. A write that fails sets `status`, and ends an essential one."""

    def __init__(self, descriptor: int, essential: bool) -> None:
        super().__init__(open(descriptor, "wb", closefd=False), "utf-8", "replace")  # noqa: SIM115
        self.essential, self.status = essential, 0

    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except OSError as error:
            # Python flushes again at exit, so what is left in the buffer needs somewhere to go.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            self.status = BROKEN_PIPE if isinstance(error, BrokenPipeError) else UNWRITABLE
            if self.essential:
                if self.status == UNWRITABLE:
                    sys.stderr.write(f"Error: cannot write to stdout: {error.strerror}\n")
                sys.exit(self.status)
        return len(text)


@contextmanager
def checked_streams() -> Iterator[None]:
    """Let the exit status tell of lost output. Without stderr, the command still does its work."""
    # The null device takes each closed descriptor, or else the next file to be opened would.
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(null, True)
    os.close(null)
    sys.stdin = sys.stdin or open(0, closefd=False)  # noqa: SIM115
    # Python gives None for a closed stream. A read-only descriptor refuses writes as it would.
    out = Output(1 if sys.stdout else os.open(os.devnull, os.O_RDONLY), essential=True)
    err = Output(2 if sys.stderr else os.open(os.devnull, os.O_RDONLY), essential=False)
    sys.stdout, sys.stderr = out, err
    try:
        yield
    finally:
        if status := out.status or err.status:
            sys.exit(status)
