"""Sums of many local terms at many points, in bounded memory and without the distant pairs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from verify.estimators.sample import Array, Indices

PAIRS = 1 << 16
FEWEST_POINTS = 16

_thread_pools = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """Blocks are too small to share out, and a busy machine stalls BLAS's threads."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def blocks(points: Array, left: Array, right: Array) -> Iterator[tuple[slice, Indices]]:
    """Runs of the increasing `points`, each with the terms whose [left, right] meets the run."""
    pending = [(0, len(points), np.arange(len(left)))] if len(points) else []
    while pending:
        start, stop, terms = pending.pop()
        terms = terms[(right[terms] >= points[start]) & (left[terms] <= points[stop - 1])]
        if (stop - start) * len(terms) <= PAIRS or stop - start <= FEWEST_POINTS:
            yield slice(start, stop), terms
        else:
            middle = (start + stop) // 2
            pending += [(middle, stop, terms), (start, middle, terms)]
