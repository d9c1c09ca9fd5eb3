"""Standard BP when the first layer's weights v are many.

*Delayed updates.* Example j adds a multiple of x_j e_j to v. That changes the weighted sums of a
later example k by the same multiple of (x_k · x_j) e_j, which is far less work than changing v.
So v is read once and changed once for a whole group of examples, and the result is the same.

The penalty and momentum fit in too. At any time v is a mixture of the products x_j e_j, its OLD
value before the group, and its LAST change before the group. We keep the *recipe*: how much of
each. The usual update, made to the recipe in place of v, gives the next recipe.
"""

from functools import cache
from typing import Any

import numpy as np

from bpkit import equations as eq
from bpkit._support.inputs import Array
from bpkit._support.plan import Orders
from bpkit.compiled.arrays import aligned, copy_row, view
from bpkit.compiled.jit import entry, inlined, pasted
from bpkit.compiled.layout import Job, Net, Room, State, layer, padded, write_down
from bpkit.compiled.products import dots, narrow_product, weighted_sums
from bpkit.compiled.sparse import add_sparse_product, list_nonzero, sparse_product
from bpkit.compiled.standard import move, step
from bpkit.compiled.vectors import LANES, load, store

GROUP = 12  # examples
OLD, LAST, PARTS = GROUP, GROUP + 1, padded(GROUP + 2)  # places in a recipe, and its length
Notes = tuple[Array, ...]


def pays(d: int, q: int) -> bool:
    """Whether to delay the updates of a first layer with d inputs and q units."""
    return d >= 16 and q > 1 and d * padded(q) > 1500 and is_linear()


@cache
def is_linear() -> bool:
    """Whether a change is a mixture of its causes. An edit to the equations may have ended that."""

    def change(product: Array, p: Array, previous: Array) -> Array:
        delta = eq.delta_weight(0.3, product) + eq.delta_penalty(0.3, 0.2, p)
        return np.asarray(eq.with_momentum(delta, 0.7, previous))

    causes = np.random.default_rng(0).normal(size=(3, 61)) * np.logspace(-30, 30, 61)
    with np.errstate(all="ignore"):
        return np.allclose(change(*causes), change(*np.eye(3)) @ causes, rtol=1e-9, atol=0)


def make_notes(d: int, width: int) -> Notes:
    """Room for x, e, from_v and from_last, and for four arrays like a recipe."""
    return aligned(GROUP * padded(d), *[GROUP * width] * 3, *[PARTS] * 4)


@entry
def delayed_epochs(settings: Any, state: State, room: Room, job: Job, notes: Notes) -> None:
    """An epoch for each order."""
    net, (X, Y, orders, etas, trail) = Net(*settings), job
    m = orders.shape[1]
    for epoch in range(len(orders)):
        for start in range(0, m, GROUP):
            rows = view(orders, epoch * m + start, (min(GROUP, m - start),))
            group(net, state, room, notes, X, Y, rows, etas[epoch])
        write_down(net, state[0], trail, epoch)


@pasted
def group(
    net: Net, state: State, room: Room, notes: Notes, X: Array, Y: Array, rows: Orders, eta: float
) -> None:
    """Learn the examples in ``rows``, one after another."""
    values, terms, _, _, _, lists, _ = room
    recipe, last_recipe, shares, newest = notes[4:]
    v, last_v = layer(net, state[0], 0)[0], layer(net, state[1], 0)[0]
    n, width = len(rows), v.shape[1]
    x, e = view(notes[0], 0, (n, len(notes[0]) // GROUP)), view(notes[1], 0, (n, width))
    from_v, from_last = view(notes[2], 0, (n, width)), view(notes[3], 0, (n, width))

    # Read v, once.
    for k in range(n):
        copy_row(X, rows[k], x, k)
    list_nonzero(x, lists)
    multiply(x, lists, v, from_v)
    if net.mu:
        multiply(x, lists, last_v, from_last)
    for at in range(PARTS):
        recipe[at], last_recipe[at] = at == OLD, at == LAST

    for k in range(n):
        # The weighted sums that v would give by now.
        dots(x, x[k], shares, k)
        for j in range(k):
            shares[j] *= recipe[j]
        weighted_sums(shares, e, values, None, k)
        for h in range(0, width, LANES):
            at = k * width + h
            before = recipe[OLD] * load(from_v, at) + recipe[LAST] * load(from_last, at)
            store(values, h, load(values, h) + before)

        step(net, state, room, X, Y, rows[k], eta, True)

        # Line 7, for the recipe. The product of term and input is 1 × x_k e_k.
        copy_row(view(terms, 0, (1, width)), 0, e, k)
        newest[k] = 1.0
        for at in range(0, PARTS, LANES):
            move(net, recipe, last_recipe, at, eq.delta_weight(eta, load(newest, at)), eta)
        newest[k] = 0.0

    # Change v, once. from_v is free to work in.
    a, b, c, d = recipe[OLD], recipe[LAST], last_recipe[OLD], last_recipe[LAST]
    if net.mu:
        for at in range(0, v.size, LANES):
            old, last = load(v, at), load(last_v, at)
            store(v, at, a * old + b * last)
            store(last_v, at, c * old + d * last)
        add_products(x, lists, e, last_recipe, from_v, last_v)
    elif a != 1:
        for at in range(0, v.size, LANES):
            store(v, at, a * load(v, at))
    add_products(x, lists, e, recipe, from_v, v)


@inlined
def multiply(x: Array, lists: Orders, v: Array, out: Array) -> None:
    """out = x @ v."""
    if len(lists):
        sparse_product(x, lists, v, out)
    else:
        narrow_product(x, v, out, False)


@inlined
def add_products(x: Array, lists: Orders, e: Array, recipe: Array, spare: Array, v: Array) -> None:
    """Add each x_j e_j to v, as much as the recipe says."""
    for j in range(len(x)):
        for at in range(j * e.shape[1], (j + 1) * e.shape[1], LANES):
            store(spare, at, recipe[j] * load(e, at))
    if len(lists):
        add_sparse_product(x, lists, spare, v)
    else:
        narrow_product(x.T, spare, v, True)
