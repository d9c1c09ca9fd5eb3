"""*Skipping zeros.* An input of 0 adds nothing to a sum, and nothing to its weights.

Row k of ``lists`` has the places of example k's other inputs and, at its end, their count.
``lists`` is empty where too few inputs are 0 for skipping to pay.
"""

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.plan import Orders
from bpkit.compiled.arrays import U
from bpkit.compiled.jit import called
from bpkit.compiled.products import weighted_sums
from bpkit.compiled.vectors import LANES, load, store


def pays(X: Array, q: int) -> bool:
    """Whether to skip, in a first layer of q units. Listing costs as much as a few units."""
    sample = X[:: len(X) // 32 + 1]
    return X.shape[1] >= 32 and int(np.count_nonzero(sample)) < (0.3 - 2 / q) * sample.size


@called
def list_nonzero(x: Array, lists: Orders) -> None:
    for k in range(min(len(x), len(lists))):
        count = 0
        for i in range(x.shape[1]):
            lists[k, U(count)] = i
            count += x[k, i] != 0
        lists[k, -1] = count


@called
def sparse_product(x: Array, lists: Orders, v: Array, out: Array) -> None:
    """out = x @ v."""
    for k in range(len(x)):
        weighted_sums(x[k], v, out[k], lists[k], lists[k, -1])


@called
def add_sparse_product(x: Array, lists: Orders, e: Array, out: Array) -> None:
    """out += x.T @ e."""
    width = out.shape[1]
    for k in range(len(x)):
        for r in range(lists[k, -1]):
            at, x_i = lists[k, r] * width, x[k, U(lists[k, r])]
            for h in range(0, width, LANES):
                store(out, at + h, load(out, at + h) + x_i * load(e, k * width + h))
