"""Chapter 2: one parameter's paths to the error, and its derivative factor by factor."""

import math

import numpy as np
from matplotlib.figure import Figure

from bpkit import checked, datasets
from bpkit._support.inputs import Array, choice
from bpkit._support.notation import factor, number, symbol
from bpkit.explorers.chapter_01 import DIGITS, numbers
from bpkit.network import Network
from bpkit.plots.diagrams import Entry, network
from bpkit.plots.style import WIDTH
from bpkit.sliders.text import Text, mark, say

_ENTRIES = {
    symbol(name, *at): (name, *at)
    for name, part in datasets.running_example()[0].parameters._asdict().items()
    for at in np.ndindex(part.shape)
}
PARAMETERS = list(_ENTRIES)
_SLOPE = "f\N{THIN SPACE}′"  # without the space, the prime runs into the f


def path_factors(
    net: Network, x: Array, y: Array, parameter: Entry
) -> dict[int, list[tuple[str, float]]]:
    """For each output j that a parameter reaches: the derivatives on the way, with their names."""
    name, *at = parameter
    alpha, b, beta, y_hat = checked.forward(net, x)
    hidden = name in ("v", "gamma")
    if name in ("v", "w"):
        start = [(symbol("x" if hidden else "b", at[0]), float((x if hidden else b)[at[0]]))]
    else:
        start = [("(−1)", -1.0)]
    paths = {}
    for j in range(net.l) if hidden else at[-1:]:
        factors = list(start)
        if hidden:
            h = at[-1]
            slope = float(checked.sigmoid_derivative(alpha[h] - net.gamma[h]))
            factors += [(f"{_SLOPE}({symbol('alpha', h)} − {symbol('gamma', h)})", slope)]
            factors += [(symbol("w", h, j), net.w[h, j])]
        slope = float(checked.sigmoid_derivative(beta[j] - net.theta[j]))
        factors += [(f"{_SLOPE}({symbol('beta', j)} − {symbol('theta', j)})", slope)]
        paths[j] = [
            *factors,
            (f"({symbol('y_hat', j)} − {symbol('y', j)})", float(y_hat[j] - y[j])),
        ]
    return paths


def error_paths(fig: Figure, parameter: str = "v₁₁", x_1: float = 0.05, y_1: float = 0.01) -> Text:
    """The paths from one of ``PARAMETERS`` to the error of the running example, multiplied out."""
    entry = _ENTRIES[choice("parameter", parameter, *PARAMETERS)]
    net, x, y = datasets.running_example()
    x[0], y[0] = x_1, y_1
    shown = {name: a for name, a in numbers(net, x, y).items() if name not in ("alpha", "beta")}
    fig.set_size_inches(WIDTH, 3.05)
    network(net.shape, shown, paths_from=entry, digits=DIGITS, ax=fig.add_axes((0, 0, 1, 1)))

    paths, total = [], 0.0
    for j, factors in path_factors(net, x, y, entry).items():
        product = math.prod(value for _, value in factors)
        total += product
        names = " × ".join(name for name, _ in factors)
        values = " × ".join(factor(value, ".4f") for _, value in factors)
        working = f"{names}\n= {values} ≈ {number(product, '.6f')}"
        paths.append(say("Through {unit}: {working}", unit=symbol("y_hat", j), working=working))
    measured = getattr(checked.numerical_gradient(net, x, y), entry[0])[entry[1:]]
    derivative = f"∂Eₖ/∂{parameter} = {number(total, '.6f')}"
    return [
        *paths,
        mark(say("Sum over the paths: {derivative}", derivative=derivative)),
        say("Numerical derivative: {measured}", measured=number(measured, ".6f")),
    ]
