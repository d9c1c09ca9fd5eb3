"""Matrix products for narrow layers, where BLAS spends as long preparing as multiplying.

Each keeps several sums going at once, because one addition must wait for the one before it.
The rows that they write are padded to whole vectors. There is no BP in this file.
"""

from functools import partial
from typing import Any

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.plan import Orders
from bpkit.compiled.arrays import U, add_to, view
from bpkit.compiled.jit import called, inlined, pasted
from bpkit.compiled.vectors import LANES, load, store, total, zeros
from bpkit.equations import Numbers

WIDE = 256  # from this many columns on, BLAS is quicker
NEAR = 4096  # numbers that the processor's nearest cache holds
DEPTH = 64  # rows of B that stay in the processor's cache


@pasted
def in_strips(work: Any, width: int, arguments: Any) -> None:
    """Cut the columns into strips, and call ``work(zero, h, *arguments)`` on each.

    h is the strip's first column, and ``zero`` is a vector as wide as the strip.
    """
    h = 0
    while h < width:
        if width - h == LANES:
            work(zeros(1), h, *arguments)
            h += LANES
        elif width - h == 2 * LANES or width - h == 4 * LANES:
            work(zeros(2), h, *arguments)
            h += 2 * LANES
        else:
            work(zeros(3), h, *arguments)
            h += 3 * LANES


@inlined
def product(A: Array, B: Array, out: Array, add: bool, room: Array) -> None:
    """out = A @ B, or with ``add``, out += A @ B, for which BLAS needs ``room``."""
    if B.shape[1] < WIDE or len(out) < 32 or len(B) < 32:
        narrow_product(A, B, out, add)
    else:
        _blas_product(A, B, view(room, 0, out.shape) if add else out)
        if add:
            add_to(out, room)


@partial(called, _nrt=True)
def _blas_product(A: Array, B: Array, out: Array) -> None:
    np.dot(A, B, out)


@called
def narrow_product(A: Array, B: Array, out: Array, add: bool) -> None:
    for top in range(0, len(B), DEPTH):
        for i in range(0, len(out), 4):
            in_strips(_tile, B.shape[1], (A, B, out, i, top, add or top > 0))


@inlined
def _tile(
    zero: Numbers, h: int, A: Array, B: Array, out: Array, i: int, top: int, add: bool
) -> None:
    """Rows i, j, k and l of one strip. Past the last row, that row is worked out again."""
    width, end = B.shape[1], len(out) - 1
    j, k, l = min(i + 1, end), min(i + 2, end), min(i + 3, end)
    at_i, at_j, at_k, at_l = i * width + h, j * width + h, k * width + h, l * width + h
    for_i = for_j = for_k = for_l = zero
    if add:
        for_i, for_j = load(out, at_i, zero), load(out, at_j, zero)
        for_k, for_l = load(out, at_k, zero), load(out, at_l, zero)
    for n in range(top, min(top + DEPTH, len(B))):
        row = load(B, n * width + h, zero)
        for_i += A[U(i), U(n)] * row
        for_j += A[U(j), U(n)] * row
        for_k += A[U(k), U(n)] * row
        for_l += A[U(l), U(n)] * row
    store(out, at_i, for_i)
    store(out, at_j, for_j)
    store(out, at_k, for_k)
    store(out, at_l, for_l)


@pasted
def in_patches(work: Any, W: Array, count: int, arguments: Any) -> None:
    """The same for ``count`` rows of W, as ``work(zero, h, top, bottom, *arguments)``.

    Memory is quickest when it is read along the rows, so a large W of several strips is taken a
    few rows at a time.
    """
    if W.size <= NEAR or W.shape[1] <= 3 * LANES or count == 0:
        in_strips(work, W.shape[1], (0, count) + arguments)
    else:
        for top in range(0, count, 4):
            in_strips(work, W.shape[1], (top, min(top + 4, count)) + arguments)


@inlined
def weighted_sums(b: Array, W: Array, sums: Array, listed: Orders | None, count: int) -> None:
    """sums = b @ W, from the first ``count`` of the listed rows. None lists them all."""
    in_patches(_weighted_patch, W, count, (b, W, sums, listed))


@inlined
def _weighted_patch(
    zero: Numbers, h: int, top: int, bottom: int, b: Array, W: Array, sums: Array, listed: Any
) -> None:
    even, odd = load(sums, h, zero) if top else zero, zero
    if (bottom - top) % 2:
        odd = _weighted_row(zero, h, bottom - 1, b, W, listed)
    for r in range(top, bottom - 1, 2):
        even += _weighted_row(zero, h, r, b, W, listed)
        odd += _weighted_row(zero, h, r + 1, b, W, listed)
    store(sums, h, even + odd)


@inlined
def _weighted_row(zero: Numbers, h: int, r: int, b: Array, W: Array, listed: Any) -> Numbers:
    i = r if listed is None else listed[U(r)]
    return b[U(i)] * load(W, i * W.shape[1] + h, zero)


@inlined
def column_sums(zero: Numbers, h: int, A: Array, sums: Array, add: bool) -> None:
    """Add up one strip's rows."""
    so_far = load(sums, h, zero) if add else zero
    for k in range(len(A)):
        so_far += load(A, k * A.shape[1] + h, zero)
    store(sums, h, so_far)


@inlined
def dot(a: Array, b: Array, length: int) -> float:
    even, odd = zeros(1), zeros(1)
    if length % (2 * LANES):
        even = load(a, length - LANES) * load(b, length - LANES)
    for h in range(0, length - LANES, 2 * LANES):
        even += load(a, h) * load(b, h)
        odd += load(a, h + LANES) * load(b, h + LANES)
    return total(even + odd)


@inlined
def dots(W: Array, g: Array, sums: Array, count: int) -> None:
    """sums = W[:count] @ g. It takes four rows at once, so up to three more are worked out."""
    width = W.shape[1]
    for i in range(0, count, 4):
        one = two = three = four = zeros(1)
        for j in range(0, width, LANES):
            at, g_j = i * width + j, load(g, j)
            one += load(W, at) * g_j
            two += load(W, at + width) * g_j
            three += load(W, at + 2 * width) * g_j
            four += load(W, at + 3 * width) * g_j
        sums[U(i)], sums[U(i + 1)] = total(one), total(two)
        sums[U(i + 2)], sums[U(i + 3)] = total(three), total(four)
