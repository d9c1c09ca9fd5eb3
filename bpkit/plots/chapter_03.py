"""The sigmoid's slope, and what it does to learning."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bpkit import equations
from bpkit.checked import sigmoid, sigmoid_derivative
from bpkit.plots.style import BLUE, GREY, INK, RED, axes, styled


@styled
def sigmoid_tangents(at: ArrayLike, ax: Axes | None = None) -> Axes:
    """f and f′, with a tangent to f at each z in ``at``."""
    ax = axes(ax)
    z = np.linspace(-7, 7, 281)
    ax.plot(z, sigmoid(z), color=BLUE)
    ax.plot(z, sigmoid_derivative(z), "--", color=RED)
    reach = np.array([-1.2, 1.2])
    for point in np.atleast_1d(at):
        f, slope = float(sigmoid(point)), float(sigmoid_derivative(point))
        ax.plot(point + reach, f + slope * reach, color=INK, linewidth=1)
        ax.plot(point, f, "o", color=INK)
        ax.text(point - 0.1, f + 0.05, f"slope {slope:.3f}", ha="right", size=10)
    ax.text(7, 0.9, "f(z)", color=BLUE, ha="right")
    ax.text(7, 0.05, "f′(z)", color=RED, ha="right")
    ax.set(xlabel="z", ylim=(-0.05, 1.12), yticks=[0, 0.25, 0.5, 0.75, 1])
    return ax


@styled
def output_term_size(y: float, ax: Axes | None = None) -> Axes:
    """The size of g against the output ŷ for the target y, beside its two factors."""
    ax = axes(ax)
    y_hat = np.linspace(0, 1, 201)
    ax.plot(y_hat, abs(y - y_hat), ":", color=GREY, label="residual |y − ŷ|")
    ax.plot(y_hat, equations.sigmoid_slope(y_hat), "--", color=RED, label="derivative ŷ(1 − ŷ)")
    size = abs(equations.output_term(y_hat, y))
    ax.plot(y_hat, size, color=BLUE, label="product |g|")
    ax.set(xlabel=f"output ŷ (target y = {y:g})", xlim=(0, 1), ylim=(0, 1))
    ax.legend()
    return ax
