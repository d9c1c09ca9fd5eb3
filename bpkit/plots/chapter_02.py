"""Chapter 2: how the error slopes, and the paths along which a change reaches it."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bpkit import checked
from bpkit._support.notation import number, symbol
from bpkit.network import Network
from bpkit.plots.diagrams import HIDDEN, INPUT, MARK, OUTPUT, PLAIN, Entry, graph, sheet
from bpkit.plots.lettering import typeset
from bpkit.plots.style import BLUE, GREY, INK, RED, axes, logarithmic, styled


@styled
def error_slice(
    net: Network, x: ArrayLike, y: ArrayLike, parameter: Entry, ax: Axes | None = None
) -> Axes:
    """E_k as one parameter, such as ``("w", 0, 0)``, moves; its tangent; and the way down."""
    name, at = parameter[0], tuple(parameter[1:])
    now, E = getattr(net, name)[at], checked.error(net, x, y)
    slope = getattr(checked.gradient(net, x, y), name)[at]
    trial, offsets, errors = net.replace(), np.linspace(-7, 7, 141), []
    for offset in offsets:
        getattr(trial, name)[at] = now + offset
        errors.append(checked.error(trial, x, y))
    ax = axes(ax, 3.0)
    ax.plot(now + offsets, errors, color=BLUE, label="error")
    reach = np.array([-2.5, 2.5])
    label = f"tangent, slope {number(slope, '.4f')}"
    ax.plot(now + reach, E + slope * reach, "--", color=RED, label=label)
    ax.plot(now, E, "o", color=INK, label="now")
    way = -np.sign(slope)
    arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 6}
    ax.annotate("", (now + 2.5 * way, E), (now, E), arrowprops=arrow)
    ax.annotate("downhill", (now + 1.6 * way, E), (0, 7), "data", "offset points", ha="center")
    ax.set(xlabel=typeset(symbol(*parameter)), ylabel=typeset("error Eₖ"))
    ax.legend()
    return ax


@styled
def difference_gaps(
    epsilons: ArrayLike, gaps: dict[str, ArrayLike], ax: Axes | None = None
) -> Axes:
    """How far each named estimate of a derivative is from the true one, by the perturbation ε."""
    ax = axes(ax, 3.0)
    for n, (name, gap) in enumerate(gaps.items()):
        ax.plot(epsilons, gap, ["s--", "o-"][n % 2], markersize=5, label=name)
    logarithmic(ax, "both")
    ax.set(xlabel="perturbation ε", ylabel="|estimate − BP|")
    ax.legend()
    return ax


@styled
def two_paths(ax: Axes | None = None) -> Axes:
    """t reaches u = rs through r = t² and through s = 3t. Each arrow carries its derivative."""
    boxes = [("t", 35, 0, MARK), ("r=t^2", 170, 45, INPUT), ("s=3t", 170, -45, INPUT)]
    boxes += [(r"u=r\,s", 300, 0, PLAIN)]
    arrows = [(0, 1, "2t"), (0, 2, "3"), (1, 3, "s"), (2, 3, "r")]
    return graph(sheet(ax, 1.9), boxes, arrows)


@styled
def output_path(ax: Axes | None = None) -> Axes:
    """The one path from w_hj to the error. Each arrow carries its derivative."""
    boxes = [("w_{hj}", 22, 18, MARK), (r"\beta_j", 92, 18, OUTPUT)]
    boxes += [(r"\hat y_j", 225, 18, OUTPUT), ("E_k", 323, 18, PLAIN)]
    arrows = [(0, 1, "b_h"), (1, 2, r"f\,'(\beta_j-\theta_j)"), (2, 3, r"\hat y_j-y_j")]
    ax = graph(sheet(ax, 1.3), boxes, arrows)
    _span(ax, 92, 323, -14, "$-g_j$")
    return ax


@styled
def hidden_paths(ax: Axes | None = None) -> Axes:
    """The paths from v_ih to the error, with two outputs. Each arrow carries its derivative."""
    boxes = [("v_{ih}", 18, 0, MARK), (r"\alpha_h", 74, 0, HIDDEN), ("b_h", 188, 0, HIDDEN)]
    boxes += [(r"\beta_1", 258, 42, OUTPUT), (r"\beta_2", 258, -42, OUTPUT)]
    boxes += [("E_k", 328, 0, PLAIN)]
    arrows = [(0, 1, "x_i"), (1, 2, r"f\,'(\alpha_h-\gamma_h)"), (2, 3, "w_{h1}"), (2, 4, "w_{h2}")]
    ax = graph(sheet(ax, 2.3), boxes, [*arrows, (3, 5, "-g_1"), (4, 5, "-g_2")])
    _span(ax, 74, 328, -68, "$-e_h$")
    ax.set_ylim(*(limit - 16 for limit in ax.get_ylim()))
    return ax


def _span(ax: Axes, left: float, right: float, y: float, formula: str) -> None:
    """A bracket under part of a graph, and what that part multiplies out to."""
    ax.plot([left, left, right, right], [y + 6, y, y, y + 6], color=GREY, linewidth=1)
    ax.text((left + right) / 2, y - 13, formula, ha="center", va="center", size=14)
