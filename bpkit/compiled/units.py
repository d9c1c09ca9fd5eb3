"""What a layer's units do, a vector at a time. The arrays are (examples, width)."""

import math

import numpy as np

from bpkit import equations as eq
from bpkit._support.inputs import Array
from bpkit.compiled.jit import called, inlined
from bpkit.compiled.layout import LINEAR, RELU, SIGMOID, SOFTMAX, TANH, Net
from bpkit.compiled.vectors import LANES, first, largest, load, store, total, zeros
from bpkit.equations import Numbers

NET_INPUT = -1  # in place of an activation: stop before it


@inlined
def activate(kind: int, sums: Array, theta: Array, count: int) -> None:
    """Line 4: turn the weighted sums of ``count`` units into their outputs."""
    for k in range(len(sums)):
        row = k * sums.shape[1]
        for h in range(0, count, LANES):
            z = eq.excess(load(sums, row + h), load(theta, h))
            store(sums, row + h, first(f(kind, z), count - h, 0.0))
    if kind == SOFTMAX:
        softmax(sums, count)


@inlined
def f(kind: int, z: Numbers) -> Numbers:
    if kind == SIGMOID:
        return eq.sigmoid(z)
    if kind == TANH:
        return eq.tanh(z)
    if kind == RELU:
        return eq.relu(z)
    return eq.linear(z) if kind == LINEAR else z


@called
def softmax(z: Array, count: int) -> None:
    for k in range(len(z)):
        row = k * z.shape[1]
        log = log_total(z, row, count)
        for j in range(0, count, LANES):
            store(z, row + j, first(eq.softmax(load(z, row + j), log), count - j, 0.0))


@inlined
def log_total(z: Array, row: int, count: int) -> float:
    """ln Σ exp(z) over one example's outputs. With the largest taken out, none overflows."""
    top, sums = -math.inf, zeros(1)
    for j in range(0, count, LANES):
        top = max(top, largest(first(load(z, row + j), count - j, -math.inf)))
    for j in range(0, count, LANES):
        sums += first(np.exp(load(z, row + j) - top), count - j, 0.0)
    return top + math.log(total(sums))


@inlined
def output_terms(net: Net, outputs: Array, targets: Array, g: Array, count: int) -> None:
    """Line 5."""
    for k in range(len(g)):
        row = k * g.shape[1]
        whole = 0.0  # the sum that a softmax needs
        for at in range(row, row + count if net.output == SOFTMAX else 0, LANES):
            y_hat, y = load(outputs, at), load(targets, at)
            whole += total(y_hat * (y - y_hat) if net.squared else y)
        for j in range(0, count, LANES):
            term = output_term(net, load(outputs, row + j), load(targets, row + j), whole)
            store(g, row + j, first(term, count - j, 0.0))


@inlined
def output_term(net: Net, y_hat: Numbers, y: Numbers, whole: float) -> Numbers:
    if net.output == SIGMOID and net.squared:
        return eq.output_term(y_hat, y, eq.sigmoid_slope)
    if net.output == SIGMOID:
        return eq.cross_entropy_term(y_hat, y)
    if net.output == TANH:
        return eq.output_term(y_hat, y, eq.tanh_slope)
    if net.output == RELU:
        return eq.output_term(y_hat, y, eq.relu_slope)
    if net.output == LINEAR:
        return eq.output_term(y_hat, y, eq.linear_slope)
    if net.squared:
        return eq.softmax_squared_term(y_hat, y, whole)
    return eq.softmax_term(y_hat, y, whole)


@inlined
def hidden_terms(kind: int, values: Array, sums: Array, count: int) -> None:
    """Line 6: turn each sum over j of w_hj g_j into e_h."""
    for k in range(len(sums)):
        row = k * sums.shape[1]
        for h in range(0, count, LANES):
            b, sum_wg = load(values, row + h), load(sums, row + h)
            if kind == SIGMOID:
                e = eq.hidden_term(b, sum_wg, eq.sigmoid_slope)
            elif kind == TANH:
                e = eq.hidden_term(b, sum_wg, eq.tanh_slope)
            else:
                e = eq.hidden_term(b, sum_wg, eq.relu_slope)
            store(sums, row + h, first(e, count - h, 0.0))


@inlined
def total_loss(net: Net, outputs: Array, targets: Array, count: int) -> float:
    """The sum of the examples' losses. The cross-entropy takes the outputs' net inputs."""
    sums, by_softmax = zeros(1), net.output == SOFTMAX and not net.squared
    for k in range(len(outputs)):
        row = k * outputs.shape[1]
        log = log_total(outputs, row, count) if by_softmax else 0.0
        for j in range(0, count, LANES):
            out, y = load(outputs, row + j), load(targets, row + j)
            if net.squared:
                loss = eq.output_error(out, y)
            elif by_softmax:
                loss = eq.softmax_cross_entropy(out, log, y)
            else:
                loss = eq.cross_entropy(out, y)
            sums += first(loss, count - j, 0.0)
    return total(sums)
