"""The standard streams, which may be closed, full, or a pipe whose reader has gone."""

import io
import os
import sys


class Output(io.TextIOWrapper):
    """UTF-8 text, written at once. A write that fails sets `error`, and raises it if essential."""

    def __init__(self, descriptor: int, essential: bool = False) -> None:
        super().__init__(open(descriptor, "wb", closefd=False), "utf-8", "replace")  # noqa: SIM115
        self.essential = essential
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except OSError as error:
            # Python flushes again at exit, so what is left in the buffer needs somewhere to go.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            self.error = error
            if self.essential:
                raise
        return len(text)


def watch_streams() -> tuple[Output, Output]:
    """Replace stdout and stderr. Without stderr, a command can still do its work."""
    # The next file to be opened would take a closed descriptor. This one refuses writes too.
    while (null := os.open(os.devnull, os.O_RDONLY)) <= 2:
        os.set_inheritable(null, True)
    os.close(null)
    sys.stdin = sys.stdin or open(0, closefd=False)  # noqa: SIM115
    sys.stdout, sys.stderr = streams = Output(1, essential=True), Output(2)
    return streams
