"""Figures for universal approximation: a curve beside its target, and the steps that make it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from bpkit.checked import sigmoid
from bpkit.construction import Function, staircase
from bpkit.network import Network
from bpkit.plots.style import BLUE, DIVERGING, GREY, INK, ORANGE, PALE, axes, styled


@styled
def approximation(
    predict: Function,
    F: Function,
    ax: Axes | None = None,
    epsilon: float | None = None,
    margin: float = 0.0,
    legend: bool = True,
) -> Axes:
    """The curve ``predict`` beside its target F on [0, 1]. Both are given a column (n, 1).

    ``epsilon`` adds the band F ± ε, and ``margin`` goes on that far past each end.
    """
    x = np.linspace(-margin, 1 + margin, 600)[:, None]
    ax = axes(ax)
    ax.plot(x, predict(x), color=BLUE, label="network")
    ax.plot(x, F(x), "--", color=INK, linewidth=1.3, label="target F")
    if epsilon is not None:
        y = F(x)[:, 0]
        ax.fill_between(x[:, 0], y - epsilon, y + epsilon, color=PALE, label="F ± ε")
    if margin:
        ax.axvspan(0, 1, color=PALE, alpha=0.5, linewidth=0, label="0 ≤ x ≤ 1")
    ax.set(xlabel="x", ylabel="y", xlim=(x[0, 0], x[-1, 0]))
    if legend:
        ax.legend(loc="upper left")
    return ax


@styled
def steepening(c: float, steepnesses: Sequence[float], ax: Axes | None = None) -> Axes:
    """The hidden unit f(s(x − c)) on [0, 1], for up to four values of s."""
    x = np.linspace(0, 1, 600)
    ax = axes(ax, height=2.8)
    for s, dashes in zip(steepnesses, [":", "--", "-", "-."], strict=False):
        ax.plot(x, sigmoid(s * (x - c)), dashes, label=f"s = {s:g}")
    ax.set(xlabel="x", ylabel="b", yticks=[0, 0.5, 1])
    ax.set_xticks([0, c, 1], ["0", f"c = {c:g}", "1"])
    ax.legend(loc="lower right")
    return ax


@styled
def stairs(F: Function, q: int, ax: Axes | None = None) -> Axes:
    """The three curves of the proof: F, the staircase S of q sharp steps, and the network."""
    net = staircase(F, q)
    a, c = np.linspace(0, 1, q + 1), net.gamma / net.v[0]
    ax = approximation(net.predict, F, axes(ax, height=3.2), legend=False)
    ax.stairs(F(a), [0, *c, 1], baseline=None, color=ORANGE, linewidth=1.5, label="staircase S")
    ax.plot(a, F(a), "o", color=INK, markersize=5, clip_on=False)
    ax.set_xticks(a, [f"$a_{{{h}}}$" for h in range(q + 1)])
    ax.set_xticks(c, [f"$c_{{{h + 1}}}$" for h in range(q)], minor=True, color=GREY)
    ax.tick_params(axis="x", which="both", length=4, pad=3, labelsize=12)
    ax.legend(loc="upper left")
    return ax


@styled
def output_map(net: Network, title: str = "", ax: Axes | None = None) -> Axes:
    """The output of a 2-q-1 network over the unit square: −1 is orange, 0 white and 1 blue."""
    side = np.linspace(0, 1, 100)
    grid = np.stack(np.meshgrid(side, side), axis=-1)
    y_hat = net.predict(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    ax = axes(ax)
    ax.imshow(y_hat, extent=(0, 1, 0, 1), origin="lower", cmap=DIVERGING, vmin=-1, vmax=1)
    lines = ax.contour(side, side, y_hat, [0.1, 0.4, 0.7], colors=INK, linewidths=0.8)
    ax.clabel(lines, fontsize=10)
    ax.set(title=title, xticks=[0, 1], yticks=[0, 1])
    ax.set_xlabel("$x_1$", size=12, labelpad=-8)
    ax.set_ylabel("$x_2$", size=12, labelpad=-4)
    return ax
