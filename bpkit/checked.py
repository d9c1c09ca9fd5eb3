"""``bp.forward``, ``bp.gradient`` and the like: check the arguments, and call ``algorithm.py``."""

from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from bpkit import equations as eq
from bpkit._support import inputs
from bpkit._support.arrays import blocks
from bpkit._support.inputs import Array
from bpkit._support.parts import Backward, Forward, Parameters
from bpkit.algorithm import backward_pass, changes, forward_pass, mean_error, output_terms
from bpkit.network import Network


def sigmoid(z: ArrayLike) -> Array:
    """f(z) = 1 / (1 + exp(−z)), for z of any shape and size."""
    return eq.sigmoid(inputs.floats("z", z))


def sigmoid_derivative(z: ArrayLike) -> Array:
    """f′(z), for z of any shape. Pass z, not f(z)."""
    # f' is even, and on the left of 0 no digits are lost in 1 - f.
    return eq.sigmoid_slope(eq.sigmoid(-np.abs(inputs.floats("z", z))))


def forward(net: Network, X: ArrayLike) -> Forward:
    """``alpha, b, beta, y_hat``, with a row for each example. One example gives flat vectors."""
    X, lone = inputs.examples(X, net.d)
    sums, values = forward_pass(net, X[0] if lone else X)
    return Forward(*chain(*zip(sums, values[1:], strict=True)))


def backward(net: Network, X: ArrayLike, Y: ArrayLike, loss: str | None = None) -> Backward:
    """``g, e``, with a row for each example. One example gives flat vectors."""
    X, lone = inputs.examples(X, net.d)
    Y, loss = inputs.targets(Y, len(X), net.l), inputs.loss(loss, net.output)
    _, values = forward_pass(net, X)
    terms = backward_pass(net, values, output_terms(net, values[-1], Y, loss))
    return Backward(*(e[0] if lone else e for e in reversed(terms)))


def error(
    net: Network, X: ArrayLike, Y: ArrayLike, l2: float = 0.0, loss: str | None = None
) -> float:
    """The mean loss over X (m, d) and Y (m, l), plus ``l2`` × Σ (weight or threshold)²."""
    return mean_error(net, *_checked(net, X, Y, loss, l2))


def gradient(
    net: Network, X: ArrayLike, Y: ArrayLike, l2: float = 0.0, loss: str | None = None
) -> Parameters:
    """The gradient of :func:`error`, by back-propagation. Its parts have the network's shapes."""
    X, Y, loss, l2 = _checked(net, X, Y, loss, l2)
    total = [0 * p for p in net.parameters]
    for rows in blocks(len(X), net.shape):
        for n, part in enumerate(changes(net, X[rows], Y[rows], -1.0, loss, l2)):
            total[n] += part * (len(X[rows]) / len(X))
    return Parameters(*total)


def numerical_gradient(
    net: Network, X: ArrayLike, Y: ArrayLike, l2: float = 0.0, loss: str | None = None
) -> Parameters:
    """The gradient of :func:`error`, by central differences: two forward passes a parameter."""
    problem = _checked(net, X, Y, loss, l2)
    epsilon = 1e-5  # near the best trade between the formula's error and rounding
    trial, slopes = net.replace(), net.replace().parameters
    for part, slope in zip(trial.parameters, slopes, strict=True):
        for at, p in np.ndenumerate(part):
            part[at] = p + epsilon
            above = mean_error(trial, *problem)
            part[at] = p - epsilon
            below = mean_error(trial, *problem)
            part[at] = p
            slope[at] = (above - below) / (2 * epsilon)
    return slopes


def _checked(
    net: Network, X: ArrayLike, Y: ArrayLike, loss: str | None, l2: float
) -> tuple[Array, Array, str, float]:
    X, _ = inputs.examples(X, net.d)
    Y = inputs.targets(Y, len(X), net.l)
    return X, Y, inputs.loss(loss, net.output), inputs.not_negative("l2", l2)
