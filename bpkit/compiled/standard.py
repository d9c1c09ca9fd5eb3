"""Standard BP: lines 2 to 8 of the listing in chapter 4, as loops, in the page's order."""

from typing import Any

from bpkit import equations as eq
from bpkit._support.inputs import Array
from bpkit.compiled.arrays import U, copy_row, view
from bpkit.compiled.jit import entry, inlined, pasted
from bpkit.compiled.layout import Job, Net, Room, State, layer, units, write_down
from bpkit.compiled.products import dot, dots, in_patches, weighted_sums
from bpkit.compiled.units import activate, hidden_terms, output_terms
from bpkit.compiled.vectors import LANES, load, store, zeros
from bpkit.equations import Numbers


@entry
def standard_epochs(settings: Any, state: State, room: Room, job: Job) -> None:
    """An epoch for each order."""
    net, (X, Y, orders, etas, trail) = Net(*settings), job
    for epoch in range(len(orders)):  # line 2
        for n in range(orders.shape[1]):  # line 3
            step(net, state, room, X, Y, orders[epoch, n], etas[epoch], False)
        write_down(net, state[0], trail, epoch)


@pasted
def step(
    net: Net, state: State, room: Room, X: Array, Y: Array, k: int, eta: float, delayed: bool
) -> None:
    """Learn example k. If ``delayed``, the caller looks after the first layer's weights."""
    values, terms, targets, inputs = room[:4]
    p, last, x = state[0], len(net.places) - 1, view(X, k * X.shape[1], (X.shape[1],))
    y = view(targets, 0, (1, net.places[U(last)].width))
    copy_row(Y, k, y, 0)
    if net.places[0].rows > len(x):  # for a lone unit
        copy_row(X, k, view(inputs, 0, (1, len(x))), 0)
        x = inputs

    b = x
    for n in range(last + 1):  # line 4
        (W, theta), z = layer(net, p, n), units(net, values, n, 1)
        if W.shape[1] == 1:
            store(z, 0, zeros(1) + dot(b, W, len(W)))
        elif n > 0 or not delayed:
            weighted_sums(b, W, z, None, len(W))
        activate(net.hidden if n < last else net.output, z, theta, net.places[U(n)].units)
        b = view(z, 0, (z.size,))

    g = units(net, terms, last, 1)
    output_terms(net, units(net, values, last, 1), y, g, net.places[U(last)].units)  # line 5

    for n in range(last, 0, -1):  # line 6
        W, e = layer(net, p, n)[0], units(net, terms, n - 1, 1)
        if W.shape[1] == 1:
            for h in range(0, len(W), LANES):
                store(e, h, load(W, h) * g[0, 0])
        else:
            dots(W, g, view(e, 0, (e.size,)), len(W))
        hidden_terms(net.hidden, units(net, values, n - 1, 1), e, net.places[U(n - 1)].units)
        g = e

    b = x
    for n in range(last + 1):  # line 7
        (W, theta), (last_W, last_theta) = layer(net, p, n), layer(net, state[1], n)
        e = units(net, terms, n, 1)
        for h in range(0, len(theta), LANES):
            move(net, theta, last_theta, h, eq.delta_threshold(eta, load(e, h)), eta)
        if W.shape[1] == 1:
            for h in range(0, len(W), LANES):
                move(net, W, last_W, h, eq.delta_weight(eta, e[0, 0] * load(b, h)), eta)
        elif n > 0 or not delayed:
            in_patches(move_weights, W, len(W), (net, W, last_W, b, e, eta))
        b = view(units(net, values, n, 1), 0, (e.size,))


@inlined
def move_weights(
    zero: Numbers,
    h: int,
    top: int,
    bottom: int,
    net: Net,
    W: Array,
    last_W: Array,
    b: Array,
    e: Array,
    eta: float,
) -> None:
    """Change one patch of W, whose inputs are b and whose terms are e."""
    e_h = load(e, h, zero)
    for i in range(top, bottom):
        move(net, W, last_W, i * W.shape[1] + h, eq.delta_weight(eta, e_h * b[U(i)]), eta)


@inlined
def move(net: Net, p: Array, previous: Array, at: int, change: Numbers, eta: float) -> None:
    """Add the penalty and the momentum to a vector of changes, and make them."""
    old = load(p, at, change)
    change += eq.delta_penalty(eta, net.l2, old)
    if net.mu:
        change = eq.with_momentum(change, net.mu, load(previous, at, change))
        store(previous, at, change)
    store(p, at, old + change)
