"""Accumulated BP and the error: the matrix form of chapter 2, a block of examples at a time."""

from typing import Any

from bpkit import equations as eq
from bpkit._support.inputs import Array
from bpkit._support.plan import Orders
from bpkit.compiled import sideways
from bpkit.compiled.arrays import U, add_to, clear, copy_row, view
from bpkit.compiled.jit import entry, inlined, pasted, viewer
from bpkit.compiled.layout import Job, Net, Room, State, layer, units, write_down
from bpkit.compiled.products import column_sums, dot, in_strips, product
from bpkit.compiled.sparse import add_sparse_product, list_nonzero, sparse_product
from bpkit.compiled.units import NET_INPUT, activate, hidden_terms, output_terms, total_loss
from bpkit.compiled.vectors import LANES, load, store, zeros

BLOCK = 128  # examples whose values stay in the processor's cache


@viewer
def fetch(net: Net, X: Array, Y: Array, rows: Orders, room: Room) -> tuple[Array, Array]:
    """X[rows] and Y[rows], with any padding. Inputs that lie ready are not copied."""
    x = view(room[3], 0, (len(rows), net.places[0].rows))
    y = view(room[2], 0, (len(rows), net.places[-1].width))
    ready = x.shape[1] == X.shape[1]
    for k in range(len(rows)):
        copy_row(Y, rows[k], y, k)
        ready &= rows[k] == rows[0] + k
    if ready:
        return view(X, rows[0] * X.shape[1], x.shape), y
    for k in range(len(rows)):
        copy_row(X, rows[k], x, k)
    return x, y


@inlined
def forward(net: Net, p: Array, x: Array, room: Room, output: int) -> None:
    """Line 4 for the examples x (m, d)."""
    values, _, _, _, spare, lists, _ = room
    b, last = x, len(net.places) - 1
    list_nonzero(x, lists)
    for n in range(last + 1):
        (W, theta), z = layer(net, p, n), units(net, values, n, len(x))
        if n == 0 and len(lists):
            sparse_product(x, lists, W, z)
        elif W.shape[1] == 1:
            for k in range(len(x)):
                store(z, k * LANES, zeros(1) + dot(b[k], W, len(W)))
        else:
            product(b, W, z, False, spare)
        activate(net.hidden if n < last else output, z, theta, net.places[U(n)].units)
        b = z


@pasted
def block_sums(net: Net, p: Array, x: Array, y: Array, room: Room, sums: Array, add: bool) -> None:
    """Lines 4 to 6. ``sums``, laid out as p is, gets Σ term × input and Σ term over the block."""
    values, terms, _, _, spare, lists, _ = room
    last, m = len(net.places) - 1, len(x)
    forward(net, p, x, room, net.output)
    g = units(net, terms, last, m)
    output_terms(net, units(net, values, last, m), y, g, net.places[U(last)].units)
    for n in range(last, -1, -1):
        b, e = units(net, values, n - 1, m) if n else x, units(net, terms, n, m)
        for_W, for_theta = layer(net, sums, n)
        if n == 0 and len(lists):
            if not add:
                clear(for_W)
            add_sparse_product(x, lists, e, for_W)
        elif for_W.shape[1] == 1:
            product(e.T, b, view(for_W, 0, (1, len(for_W))), add, spare)
        else:
            product(b.T, e, for_W, add, spare)
        in_strips(column_sums, len(for_theta), (e, for_theta, add))
        if n:
            W, before = layer(net, p, n)[0], units(net, terms, n - 1, m)
            W_T = view(spare, 0, (W.shape[1], len(W)))
            for j in range(W.shape[1]):
                for h in range(len(W)):
                    W_T[j, h] = W[h, j]
            product(e, W_T, before, False, spare)
            hidden_terms(net.hidden, b, before, net.places[U(n - 1)].units)


@pasted
def batch_sums(
    net: Net, p: Array, X: Array, Y: Array, rows: Orders, room: Room, sums: Array
) -> None:
    """The same over any number of ``rows``."""
    for start in range(0, len(rows), BLOCK):
        block = view(rows, start, (min(BLOCK, len(rows) - start),))
        if sideways.pays(net, len(block)):
            sideways.block_sums(net, p, X, Y, block, room, sums, start > 0)
        else:
            x, y = fetch(net, X, Y, block, room)
            block_sums(net, p, x, y, room, sums, start > 0)


@inlined
def update(
    net: Net, state: State, sums: Array, share: float, eta: float, t: int, low: int, high: int
) -> None:
    """Line 7 for p[low:high], as update t."""
    p, means, squares = state
    for_mean, for_square = eq.adam_corrections(float(t)) if net.adam else (1.0, 1.0)
    rate = -1.0 if net.adam else eta  # the change for eta = -1 is the gradient
    for n in range(len(net.places)):
        W, theta = layer(net, p, n)
        start, thresholds = net.places[U(n)].in_p, net.places[U(n)].in_p + W.size
        for at in range(max(start, low), min(thresholds + len(theta), high), LANES):
            old, mean = load(p, at), share * load(sums, at)
            if at < thresholds:
                change = eq.delta_weight(rate, mean)
            else:
                change = eq.delta_threshold(rate, mean)
            change += eq.delta_penalty(rate, net.l2, old)
            if net.adam:
                mean, square = eq.adam_averages(change, load(means, at), load(squares, at))
                store(means, at, mean)
                store(squares, at, square)
                change = eq.delta_adam(eta, for_mean * mean, for_square * square)
            elif net.mu:
                change = eq.with_momentum(change, net.mu, load(means, at))
                store(means, at, change)
            store(p, at, old + change)


@entry
def batch_epochs(
    settings: Any, state: State, room: Room, job: Job, sums: Array, size: int, t: int
) -> None:
    """Lines 2 and 3, after t earlier updates."""
    net, (X, Y, orders, etas, trail) = Net(*settings), job
    m = orders.shape[1]
    for epoch in range(len(orders)):
        for first in range(0, m, size):
            rows = view(orders, epoch * m + first, (min(size, m - first),))
            batch_sums(net, state[0], X, Y, rows, room, sums)
            t += 1
            update(net, state, sums, 1 / len(rows), etas[epoch], t, 0, len(sums))
        write_down(net, state[0], trail, epoch)


@entry
def share_of_sums(
    settings: Any, p: Array, X: Array, Y: Array, rows: Orders, room: Room, sums: Array
) -> None:
    """One thread's part of a large batch."""
    batch_sums(Net(*settings), p, X, Y, rows, room, sums)


@entry
def shared_update(
    settings: Any, state: State, parts: Array, share: float, eta: float, t: int, low: int, high: int
) -> None:
    """One thread's part of the update that follows. ``parts`` has a row of sums for each piece."""
    for piece in range(1, len(parts)):
        add_to(view(parts, low, (high - low,)), view(parts[piece], low, (high - low,)))
    update(Net(*settings), state, parts[0], share, eta, t, low, high)


@entry
def total_losses(
    settings: Any, trail: Array, X: Array, Y: Array, rows: Orders, room: Room, out: Array
) -> None:
    """For each row of parameters in ``trail``, the sum of the losses over ``rows`` of X and Y."""
    net, values, p = Net(*settings), room[0], room[4]
    last, output = len(net.places) - 1, net.output if net.squared else NET_INPUT
    clear(p)
    for n in range(len(trail)):
        for at in range(len(net.real)):
            p[U(net.real[at])] = trail[n, at]
        out[n] = 0.0
        for start in range(0, len(rows), BLOCK):
            block = view(rows, start, (min(BLOCK, len(rows) - start),))
            if sideways.pays(net, len(block)):
                _, y_hat, y = sideways.forward(net, p, X, Y, block, room, output)
                count = len(block)
            else:
                x, y = fetch(net, X, Y, block, room)
                forward(net, p, x, room, output)
                y_hat, count = units(net, values, last, len(x)), net.places[-1].units
            out[n] += total_loss(net, y_hat, y, count)
