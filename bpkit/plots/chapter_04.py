"""Ways in which training goes wrong: a bad step size, an unlucky start, saturated units."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bpkit.checked import forward
from bpkit.network import Network
from bpkit.plots.style import BLUE, GREY, RED, axes, styled
from bpkit.training import Run


@styled
def bowl_steps(eta: float, ax: Axes | None = None, steps: int = 6) -> Axes:
    """Gradient descent on the bowl E = p² / 2, from p = 1."""
    ax = axes(ax)
    path = (1 - eta) ** np.arange(steps + 1)
    p = np.linspace(-1.15, 1.15, 101) * abs(path).max()
    ax.plot(p, p**2 / 2, color=GREY, linewidth=1.5)
    ax.plot(path, path**2 / 2, "o-", color=BLUE, linewidth=1, markersize=5)
    ax.annotate("start", (1, 0.5), (7, -12), textcoords="offset points")
    ax.margins(x=0.22)
    ax.set(xlabel="p", ylabel="error E", title=f"η = {eta:g}")
    return ax


@styled
def many_starts(runs: Sequence[Run], solved: Sequence[bool], ax: Axes | None = None) -> Axes:
    """The error curves of many runs. Those that are not ``solved`` stand out."""
    ax = axes(ax)
    for outcome, name, style in (
        (True, "solved", {"color": BLUE, "linewidth": 0.6, "alpha": 0.3}),
        (False, "stuck", {"color": RED, "linewidth": 1.2, "linestyle": "--"}),
    ):
        group = [run for run, ok in zip(runs, solved, strict=True) if ok == outcome]
        for n, run in enumerate(group):
            label = None if n else f"{len(group)} {name}"
            ax.plot(run.epochs, run.train_error, label=label)[0].set(**style)
    ax.set(xlabel="epoch", ylabel="error E", ylim=(0, 1.05 * ax.get_ylim()[1]))
    ax.legend(loc="upper right", borderaxespad=0)
    return ax


@styled
def hidden_histogram(net: Network, X: ArrayLike, title: str = "", ax: Axes | None = None) -> Axes:
    """Where the hidden outputs lie in their range, over all the units and all of X (m, d)."""
    ax = axes(ax)
    b = np.concatenate([layer.ravel() for layer in forward(net, X).values[:-1]])
    ends = {"sigmoid": (0, 1), "tanh": (-1, 1)}.get(net.activation)  # ReLU has no upper one
    shares = np.full(b.size, 100 / b.size)
    ax.hist(b, bins=20, range=ends, weights=shares, color=BLUE, rwidth=0.9)
    ax.set(xlabel="hidden output b", ylabel="share (%)", title=title)
    return ax
