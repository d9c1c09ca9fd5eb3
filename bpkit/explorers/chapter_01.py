"""Chapter 1: the shape of a network, and a forward pass through the running example."""

import numpy as np
from matplotlib.figure import Figure

from bpkit import checked, datasets
from bpkit._support.inputs import Array
from bpkit._support.notation import factor, number
from bpkit.network import Network
from bpkit.plots.diagrams import network
from bpkit.plots.style import WIDTH
from bpkit.sliders.text import Text, mark, say


def network_size(fig: Figure, d: int = 3, q: int = 4, l: int = 2) -> Text:
    """A d-q-l network, and its parameters counted kind by kind."""
    fig.set_size_inches(WIDTH, 2.7)
    network((d, q, l), ax=fig.add_axes((0.06, 0, 0.88, 1)))
    net = Network.random(d, q, l)
    counts: list[list[object]] = [
        [say("weights v"), f"{d} × {q} = {net.v.size}"],
        [say("thresholds γ"), net.gamma.size],
        [say("weights w"), f"{q} × {l} = {net.w.size}"],
        [say("thresholds θ"), net.theta.size],
        [say("parameters in all"), mark(net.size)],
    ]
    return [counts]


def numbers(net: Network, x: Array, y: Array) -> dict[str, Array]:
    """Everything that a forward pass reads or works out, by name."""
    given = {"x": x, "y": y, "E": np.array([checked.error(net, x, y)])}
    return given | net.parameters._asdict() | checked.forward(net, x)._asdict()


# The running example's own numbers have two decimals.
DIGITS = dict.fromkeys(["x", "y", "v", "gamma", "w", "theta"], 2) | {"alpha": 4}


def forward_pass(fig: Figure, x_1: float = 0.05, w_11: float = 0.4, theta_1: float = -0.6) -> Text:
    """The running example with three numbers set free. Whatever they change is marked."""
    net, x, y = datasets.running_example()
    before = numbers(net.replace(), x.copy(), y)
    x[0], net.w[0, 0], net.theta[0] = x_1, w_11, theta_1
    now = numbers(net, x, y)
    changed = [(name, *at) for name in now for at in np.argwhere(now[name] != before[name])]
    fig.set_size_inches(WIDTH, 3.5)
    network(net.shape, now, changed, digits=DIGITS, ax=fig.add_axes((0, 0, 1, 1)))

    products = [f"{number(w, '.2f')} × {b:.3f}" for w, b in zip(net.w[:, 0], now["b"], strict=True)]
    beta = number(now["beta"][0], ".3f")
    theta = factor(theta_1, ".2f")
    return [
        f"β₁ = w₁₁b₁ + w₂₁b₂ = {' + '.join(products)} ≈ {beta}",
        f"ŷ₁ = f(β₁ − θ₁) = f({beta} − {theta}) ≈ {now['y_hat'][0]:.3f}",
    ]
