"""Share large pieces of work among the processor's cores.

BLAS's own threads spin while they wait for each other, which is ruinous on a busy machine. So
BLAS is held to one thread, and we start as many of our own as it would have used.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

Share = Callable[[Callable[[Any], Any], Sequence[Any]], None]


@cache
def _blas(with_scipy: bool) -> list[Any]:
    """The BLAS libraries in use. SciPy brings one of its own, so we look again once it is here."""
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def team() -> Iterator[Share]:
    """Yield a function that calls another on each of some items, side by side."""
    libraries = _blas("scipy.linalg.cython_blas" in sys.modules)
    allowed = [library.num_threads for library in libraries]
    helpers = max(allowed, default=1) - 1
    pool = ThreadPoolExecutor(max(helpers, 1))

    def share(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
        waiting = iter(items)

        def work() -> None:
            for item in waiting:
                function(item)

        jobs = [pool.submit(work) for _ in range(min(helpers, len(items) - 1))]
        try:
            work()
        finally:
            list(waiting)  # after an interrupt, nobody begins another piece
        for job in jobs:
            if not job.cancel():  # on a busy machine, a helper may not even have begun
                job.result()

    try:
        for library in libraries:
            library.set_num_threads(1)
        yield share
    finally:
        pool.shutdown(cancel_futures=True)
        for library, threads in zip(libraries, allowed, strict=True):
            if threads > 1:  # a 1 may be the doing of a run in another thread
                library.set_num_threads(threads)
