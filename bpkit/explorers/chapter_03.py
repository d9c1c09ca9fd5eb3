"""One sigmoid unit: how its weight and threshold shape it, and how it learns when saturated."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from bpkit import equations
from bpkit._support.inputs import Array
from bpkit._support.notation import number
from bpkit.checked import sigmoid, sigmoid_derivative
from bpkit.plots.style import BLUE, GREY, INK, PALE, RED, fixed_panels
from bpkit.sliders.text import Text, say


def unit_slope(fig: Figure, v: float = 1.0, gamma: float = 0.0, x: float = 1.0) -> Text:
    """A unit's output f(vx − γ) with its tangent at the input x, and f′ beside it."""
    left, right = fixed_panels(fig, 2)
    inputs = np.linspace(-4, 4, 241)
    z = v * x - gamma
    b, slope = sigmoid(z), sigmoid_derivative(z)
    left.plot(inputs, sigmoid(v * inputs - gamma), color=BLUE)
    left.axline((x, float(b)), slope=v * slope, color=INK, linewidth=1)
    left.plot(x, b, "o", color=INK)
    left.set(title="b = f(vx − γ)", ylim=(-0.05, 1.05), yticks=[0, 0.5, 1])
    right.axhline(0.25, color=GREY, linestyle=":", linewidth=1)
    right.plot(inputs, sigmoid_derivative(v * inputs - gamma), color=RED)
    right.plot(x, slope, "o", color=INK)
    right.set(title="f′(vx − γ)", ylim=(-0.0135, 0.27))
    right.set_yticks([0, 0.25], ["0", "¼"])
    for ax in (left, right):
        ax.set(xlabel="input x", xlim=(-4, 4), xticks=[-4, -2, 0, 2, 4])
    fig.subplots_adjust(left=0.09, wspace=0.25)
    return f"z = {number(z)},   b = {b:.3f},   f′ = b(1 − b) = {slope:.4f}"


@lru_cache(32)
def _descent(z: float, updates: int) -> Array:
    """z = w − θ of a lone unit with input 1, target 0 and η = 1: at the start and each update."""
    path = [z]
    for _ in range(updates):
        g = equations.output_term(equations.sigmoid(z), 0)
        z += equations.delta_weight(1, g) - equations.delta_threshold(1, g)
        path.append(z)
    return np.array(path)


def saturated_unit(fig: Figure, start: float = 5, update: int = 60) -> Text:
    """Two units learn to output 0. One starts at z = 1, and the other at z = ``start``."""
    left, right = fixed_panels(fig, 2)
    last = max(240, update)
    z = np.linspace(-5, 7, 121)
    left.plot(z, sigmoid(z), color=GREY, linewidth=1.5)
    for first, colour, marker, dash in ((1, BLUE, "o", "-"), (start, RED, "s", "--")):
        path = _descent(first, last)
        y_hat = sigmoid(path)
        left.plot(first, y_hat[0], marker, color=colour, markerfacecolor="white", markersize=9)
        left.plot(path[update], y_hat[update], marker, color=colour, markersize=9)
        E = equations.output_error(y_hat, 0)
        right.plot(E, dash, color=PALE)
        right.plot(E[: update + 1], dash, color=colour)
        right.plot(update, E[update], marker, color=colour, markersize=7)
    left.set(xlabel="z = w − θ", title="output ŷ", yticks=[0, 0.5, 1], xticks=[-4, 0, 4])
    left.set(xlim=(-5, 7), ylim=(-0.05, 1.05))
    right.set(xlabel="update", title="error", ylim=(-0.025, 0.525), yticks=[0, 0.25, 0.5])
    right.set(xticks=[0, last // 2, last])
    fig.subplots_adjust(left=0.09, wspace=0.32)
    near, far = (sigmoid(_descent(first, last)[update]) for first in (1, start))
    outputs = "The target is 0. At update {n}, ŷ is {near:.3f} (circle) and {far:.3f} (square)."
    return say(outputs, n=update, near=near, far=far)
