"""*Sideways.* A tiny layer leaves most of a vector idle, so here a vector holds several examples.

The arrays have a row for each unit and a column for each example. In the idle columns, which fill
up the last vector, the values and the terms are held at 0.
"""

from bpkit import equations as eq
from bpkit._support.inputs import Array
from bpkit._support.plan import Orders
from bpkit.compiled.arrays import U, clear, view
from bpkit.compiled.jit import inlined, pasted, viewer
from bpkit.compiled.layout import SOFTMAX, Net, Room, layer
from bpkit.compiled.products import dot
from bpkit.compiled.units import f, hidden_terms, output_terms
from bpkit.compiled.vectors import LANES, first, load, store, total, zeros
from bpkit.equations import Numbers

TINY = 64  # parameters. Beyond this, the usual way is as quick.


@inlined
def pays(net: Net, m: int) -> bool:
    """Whether to take m examples sideways. A softmax needs an example's outputs side by side."""
    return len(net.real) <= TINY and m >= 4 and net.output != SOFTMAX


@viewer
def turned(table: Array, rows: Orders, work: Array) -> Array:
    """table[rows].T, in ``work``."""
    out = view(work, 0, (table.shape[1], len(rows) + -len(rows) % LANES))
    for i in range(len(out)):
        for k in range(len(rows)):
            out[i, k] = table[U(rows[k]), i]
    return out


@viewer
def units(net: Net, work: Array, n: int, x: Array) -> Array:
    """The part of ``work`` that has a row for each unit of layer n."""
    place = net.places[U(n)]
    return view(work, place.in_units * x.shape[1], (place.units, x.shape[1]))


@inlined
def weighted_sum(W: Array, at: int, step: int, b: Array, k: int) -> Numbers:
    """Σ weight × b for a vector of examples from k on. The weights lie ``step`` apart in W."""
    so_far, weights = zeros(1), view(W, at, (W.size,))
    for i in range(len(b)):
        so_far += weights[U(i * step)] * load(b, i * b.shape[1] + k)
    return so_far


@viewer
def forward(
    net: Net, p: Array, X: Array, Y: Array, rows: Orders, room: Room, output: int
) -> tuple[Array, Array, Array]:
    """Line 4 for these rows. It returns their x, y_hat and y."""
    x, y = turned(X, rows, room[6]), turned(Y, rows, room[2])
    b, values, last, m = x, room[0], len(net.places) - 1, len(rows)
    for n in range(last + 1):
        (W, theta), out = layer(net, p, n), units(net, values, n, x)
        kind = net.hidden if n < last else output
        for h in range(len(out)):
            for k in range(0, m, LANES):
                z = eq.excess(weighted_sum(W, h, W.shape[1], b, k), theta[h])
                store(out, h * x.shape[1] + k, first(f(kind, z), m - k, 0.0))
        b = out
    return x, b, y


@pasted
def block_sums(
    net: Net, p: Array, X: Array, Y: Array, rows: Orders, room: Room, sums: Array, add: bool
) -> None:
    """Lines 4 to 6, as in ``batches.py``."""
    values, terms, last, m = room[0], room[1], len(net.places) - 1, len(rows)
    x, y_hat, y = forward(net, p, X, Y, rows, room, net.output)
    output_terms(net, y_hat, y, units(net, terms, last, x), m)
    if not add:
        clear(sums)
    for n in range(last, -1, -1):
        b, e = units(net, values, n - 1, x) if n else x, units(net, terms, n, x)
        for_W, for_theta = layer(net, sums, n)
        for h in range(len(e)):
            for i in range(len(b)):
                for_W[i, h] += dot(b[i], e[h], x.shape[1])
            so_far = zeros(1)
            for k in range(0, m, LANES):
                so_far += load(e[h], k)
            for_theta[h] += total(so_far)
        if n:
            W, before = layer(net, p, n)[0], units(net, terms, n - 1, x)
            for h in range(len(b)):
                for k in range(0, m, LANES):
                    store(before[h], k, weighted_sum(W, h * W.shape[1], 1, e, k))
            hidden_terms(net.hidden, b, before, m)
