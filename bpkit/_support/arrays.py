"""Small pieces of array work."""

import sys
from collections.abc import Callable

import numpy as np

from bpkit._support.inputs import Array


def blocks(m: int, shape: tuple[int, ...]) -> list[slice]:
    """m rows, in blocks whose values stay in the processor's cache."""
    rows = max(128, 100_000 // max(shape[1:]))
    return [slice(start, start + rows) for start in range(0, m, rows)]


def in_blocks(work: Callable[[slice], None], m: int, shape: tuple[int, ...]) -> None:
    """Call ``work`` on each block. Many blocks are shared among threads, which a browser lacks."""
    parts = blocks(m, shape)
    if len(parts) < 4 or sys.platform == "emscripten":
        for rows in parts:
            work(rows)
        return
    from bpkit._support.threads import team

    with team() as share:
        share(work, parts)


@np.errstate(invalid="ignore")  # infinity times 0, which the caller looks for
def product(b: Array, W: Array) -> Array:
    """b @ W. With few units it is laid out unit by unit, so that NumPy's inner loops are long."""
    return (W.T @ b.T).T if W.shape[1] <= 8 else b @ W


def log_total(z: Array) -> Array:
    """ln Σ exp(z) for each row: (m, l) gives (m, 1). With the largest taken out, none overflows."""
    top = z.max(axis=-1, keepdims=True)
    return top + np.log(np.exp(z - top).sum(axis=-1, keepdims=True))
