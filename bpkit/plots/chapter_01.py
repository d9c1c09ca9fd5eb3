"""Chapter 1: one unit, and the map of the notation."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes

from bpkit import checked
from bpkit._support.notation import number
from bpkit.plots.diagrams import FILLS, HIDDEN, INPUT, graph, sheet
from bpkit.plots.style import BLUE, GREEN, GREY, INK, PALE, axes, styled

_ROWS = [104, 24, -56]  # the first unit of a layer, a typical one, and the last
_COLUMNS = [17, 113, 231, 290, 329]  # inputs, hidden units, outputs, targets, the error
_REACH = 26  # from the middle of an opened-up unit to its side


@styled
def notation(ax: Axes | None = None) -> Axes:
    """A d-q-l network with hidden unit h and output unit j opened up."""
    ax = sheet(ax, 4.0)
    middle = _ROWS[1]

    def write(x: float, y: float, text: str, size: int = 12, **style: object) -> None:
        ax.text(x, y, text, {"ha": "center", "va": "center", "size": size, "color": INK, **style})

    def port(column: int, y: float, side: int) -> float:
        return _COLUMNS[column] + side * _REACH * (column > 0 and y == middle)

    for column, (weight, sources, unit, colour) in enumerate(
        [("v", "1id", "h", BLUE), ("w", "1hq", "j", GREEN)]
    ):
        for (source, start), end in product(zip(sources, _ROWS, strict=True), _ROWS):
            left, right = port(column, start, 1), port(column + 1, end, -1)
            if end != middle:
                ax.plot([left, right], [start, end], color=PALE, linewidth=1, zorder=1)
                continue
            ax.plot([left, right], [start, end], color=colour, linewidth=2)
            label = f"${weight}_{{{source}{unit}}}$"
            box = {"fc": "white", "ec": "none", "pad": 1}
            write((left + right) / 2, (start + end) / 2, label, 13, bbox=box)

    layers = [("x", "1id", "input"), ("b", "1hq", "hidden"), (r"\hat y", "1jl", "output")]
    for x, fill, (letter, indices, name) in zip(_COLUMNS, FILLS, layers, strict=False):
        write(x + 3 * (name == "input"), 134, name, 11)
        for y, index in zip(_ROWS, indices, strict=True):
            if y != middle or name == "input":
                ax.plot(x, y, "o", markersize=28, color=fill, markeredgecolor=GREY)
                write(x, y, f"${letter}_{index}$", 13)
        for y in (middle + 47, middle - 47) if name != "input" else (middle + 40, middle - 40):
            write(x, y, "⋮")

    for column, colour, (total, threshold, value) in [
        (1, BLUE, (r"\alpha_h", r"\gamma_h", "b_h")),
        (2, GREEN, (r"\beta_j", r"\theta_j", r"\hat y_j")),
    ]:
        box = {"boxstyle": "round,pad=0.35", "fc": FILLS[column], "ec": colour, "lw": 2}
        lines = f"${total}-{threshold}$\n$\\downarrow f$\n${value}$"
        write(_COLUMNS[column], middle, lines, 13, bbox=box, linespacing=1.2)

    _, _, outputs, targets, error = _COLUMNS
    write(targets - 6, 134, "target", 11)
    write(error, 134, "error", 11)
    for y, index in zip(_ROWS, "1jl", strict=True):
        ax.plot([outputs, targets, error], [y, y, middle], ":", color=GREY, linewidth=1.2, zorder=1)
        ax.plot(targets, y, "s", markersize=24, color="white", markeredgecolor=GREY)
        write(targets, y, f"$y_{index}$", 13)
    ax.plot(error, middle, "o", markersize=28, color="white", markeredgecolor=GREY)
    write(error, middle, "$E_k$", 13)

    write(84, -94, r"$\alpha_h=v_{1h}x_1+\cdots+v_{dh}x_d$", 13)
    write(84, -118, r"$b_h=f(\alpha_h-\gamma_h)$", 13)
    write(260, -94, r"$\beta_j=w_{1j}b_1+\cdots+w_{qj}b_q$", 13)
    write(260, -118, r"$\hat y_j=f(\beta_j-\theta_j)$", 13)
    ax.set_ylim(*(limit + 6 for limit in ax.get_ylim()))
    return ax


@styled
def one_unit(ax: Axes | None = None) -> Axes:
    """A unit with three inputs: weigh and add, subtract the threshold, apply f."""
    boxes = [(f"x_{i + 1}", 18, 56 - 56 * i, INPUT) for i in range(3)]
    boxes += [(r"\alpha", 125, 0, HIDDEN), (r"\alpha-\gamma", 232, 0, HIDDEN)]
    boxes += [("b", 325, 0, HIDDEN)]
    arrows = [(i, 3, rf"\times\,v_{i + 1}") for i in range(3)]
    ax = graph(sheet(ax, 2.05), boxes, [*arrows, (3, 4, r"-\,\gamma"), (4, 5, "f")])
    for x, step in [(125, "weighted\nsum"), (232, "net input"), (321, "output")]:
        ax.text(x, -24, step, ha="center", va="top", size=11, color=INK)
    return ax


@styled
def step_and_sigmoid(ax: Axes | None = None) -> Axes:
    """The hard switch, and the sigmoid that smooths it."""
    ax = axes(ax, 2.2)
    z = np.linspace(-6, 6, 200)
    ax.plot([-6, 0, 0, 6], [0, 0, 1, 1], "--", color=GREY, label="step")
    ax.plot(z, checked.sigmoid(z), color=BLUE, label="sigmoid f(z)")
    ax.set(xlabel="z = α − γ", ylabel="output", yticks=[0, 0.5, 1])
    ax.legend(loc="upper left")
    return ax


@styled
def unit_curves(units: Sequence[tuple[float, float]], ax: Axes | None = None) -> Axes:
    """The output f(vx − γ) of a unit with one input, for each pair (v, γ)."""
    ax = axes(ax)
    x = np.linspace(-2, 2, 200)
    ax.axvline(0, color=PALE, linewidth=1)
    for n, (v, gamma) in enumerate(units):
        label = f"v = {number(v)}, γ = {number(gamma)}"
        (line,) = ax.plot(x, checked.sigmoid(v * x - gamma), ["-", "--", ":"][n % 3], label=label)
        if v:
            ax.plot(gamma / v, 0.5, "o", color=line.get_color())
    ax.set(xlabel="input x", ylabel="output b", xlim=(-2, 2), yticks=[0, 0.5, 1])
    ax.label_outer()
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax
