"""Explorers for universal approximation."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from bpkit._support.notation import number
from bpkit.checked import forward
from bpkit.construction import Function, staircase
from bpkit.network import Network
from bpkit.plots.chapter_06 import approximation
from bpkit.plots.lettering import typeset
from bpkit.plots.style import BLUE, GREEN, ORANGE, fixed_panels
from bpkit.sliders.text import Text, say
from bpkit.training import DivergenceError, train

TARGETS: dict[str, Function] = {
    "wave": lambda x: x * np.sin(3 * np.pi * x),
    "corner": lambda x: 0.8 - 3 * np.abs(x - 0.5),
    "ripples": lambda x: 0.6 * np.sin(8 * np.pi * x),
    "jump": lambda x: np.where(x < 0.37, -0.6, 0.6),
}


def bump(fig: Figure, s: float = 40, width: float = 0.4, height: float = 1.0) -> Text:
    """Two hidden units of steepness s, ``width`` apart, and the bump that they make."""
    c = 0.5 + np.array([-width, width]) / 2
    net = Network([[s, s]], s * c, [[height], [-height]], [0], output="linear")
    x = np.linspace(0, 1, 400)
    values = forward(net, x)
    hidden, output = fixed_panels(fig, 2, height=2.6)
    hidden.plot(x, values.b[:, 0], color=GREEN, label=typeset("b₁"))
    hidden.plot(x, values.b[:, 1], "--", color=ORANGE, label=typeset("b₂"))
    hidden.set(title="hidden units", ylim=(-0.05, 1.35), yticks=[0, 0.5, 1])
    hidden.legend(
        loc="upper left",
        ncols=2,
        borderaxespad=0,
        fontsize=12,
        columnspacing=0.8,
        handlelength=1.4,
        handletextpad=0.4,
    )
    output.plot(x, values.y_hat, color=BLUE)
    output.fill_between(x, values.y_hat[:, 0], color=BLUE, alpha=0.15, linewidth=0)
    formula = f"ŷ = {number(height)} × (b₁ − b₂)"
    output.set_title(typeset(formula), size=12)
    output.set(ylim=(-1.1, 1.1), yticks=[-1, 0, 1])
    for ax in hidden, output:
        ax.set(xlabel="x", xlim=(0, 1), xticks=[0, 0.5, 1])
    return say("The steps are at {left:.2f} and {right:.2f}.", left=c[0], right=c[1])


def _max_error(predict: Function, F: Function) -> float:
    x = np.linspace(0, 1, 2001)[:, None]
    return np.abs(predict(x) - F(x)).max()


@lru_cache(256)
def _trained(target: str, q: int) -> Function:
    """The chapter's recipe from one start, at the best of its three rates."""
    X, F = np.linspace(0, 1, 50), TARGETS[target]
    start = Network.random(1, q, 1, output="linear")
    nets = []
    for eta in [0.03, 0.1, 0.2]:
        with suppress(DivergenceError):
            net = train(start, 8 * X - 4, F(X), eta=eta, epochs=5000, record_every=5000).network
            nets.append(net.replace(v=8 * net.v, gamma=net.gamma + 4 * net.v[0]))  # takes x itself
    return min((net.predict for net in nets), key=lambda predict: _max_error(predict, F))


def built_and_trained(fig: Figure, target: str = "wave", q: int = 6) -> Text:
    """A target ("wave", "corner", "ripples" or "jump") and two networks of q hidden units."""
    F = TARGETS[target]
    curves = {"built": staircase(F, q).predict, "trained": _trained(target, q)}
    for ax, (name, predict) in zip(fixed_panels(fig, 2), curves.items(), strict=True):
        approximation(predict, F, ax, legend=False)
        ax.set(title=name, ylim=(-1.2, 1.2), xticks=[0, 0.5, 1], yticks=[-1, 0, 1])
    errors = {name: _max_error(predict, F) for name, predict in curves.items()}
    return say("The maximum error is {built:.3f} built, and {trained:.3f} trained.", **errors)
