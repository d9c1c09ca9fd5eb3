"""The algorithm one line at a time, with the numbers that each line writes."""

from collections.abc import Iterable

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bpkit._support import inputs
from bpkit._support.inputs import Array
from bpkit._support.notation import factor, number, symbol
from bpkit._support.words import Words
from bpkit.checked import backward, error, forward
from bpkit.datasets import running_example
from bpkit.network import Network
from bpkit.plots.diagrams import network
from bpkit.plots.style import WIDTH
from bpkit.sliders.text import Text, mark, say
from bpkit.training import train

MAX_UNITS = 3  # in a layer: more columns of numbers would not fit
SHORT = ".4g"  # the format of a number inside a formula

# Each line, and how far it is indented.
LINES = [
    (0, say("choose v, γ, w and θ")),
    (0, say("repeat")),
    (1, say("for each example (x, y)")),
    (2, say("compute b and ŷ")),
    (2, say("compute g")),
    (2, say("compute e")),
    (2, say("update w, θ, v, γ")),
    (1, say("end for")),
    (0, say("until it is time to stop")),
]
# The lines that write each quantity.
WRITTEN = {
    **dict.fromkeys(["x", "y"], (3,)),
    **dict.fromkeys(["v", "gamma", "w", "theta"], (1, 7)),
    **dict.fromkeys(["alpha", "b", "beta", "y_hat"], (4,)),
    **{"g": (5,), "e": (6,)},
}

_NET, _X, _Y = running_example()


def step_through(
    fig: Figure,
    line: int = 4,
    epoch: int = 1,
    v: ArrayLike = _NET.v,
    gamma: ArrayLike = _NET.gamma,
    w: ArrayLike = _NET.w,
    theta: ArrayLike = _NET.theta,
    x: ArrayLike = _X,
    y: ArrayLike = _Y,
    eta: float = 0.5,
) -> Text:
    """The state just after one line of the algorithm, in one epoch on the lone example (x, y)."""
    if line not in range(1, len(LINES) + 1):
        raise ValueError(f"The algorithm has lines 1 to {len(LINES)}, and no line {line!r}.")
    start = Network(_rows("v", v), _typed("gamma", gamma), _rows("w", w), _typed("theta", theta))
    if max(start.shape) > MAX_UNITS:
        raise ValueError(f"There is room for {MAX_UNITS} units a layer, but this is {start!r}.")
    x, y = _vector("x", x, start.d), _vector("y", y, start.l)
    old = train(start, [x], [y], eta=eta, epochs=inputs.count("epoch", epoch) - 1).network
    new = train(old, [x], [y], eta=eta, epochs=1).network
    computed = [rows[0] for rows in (*forward(old, [x]), *backward(old, [x], [y]))]
    now = new if line >= 7 else old
    values = dict(zip(WRITTEN, [x, y, *now.parameters, *computed], strict=True))

    written = [name for name, lines in WRITTEN.items() if line in lines]
    fig.set_size_inches(WIDTH, 0.7 + 0.55 * max(start.shape))
    network(start.shape, marked=written, ax=fig.add_axes((0.06, 0, 0.88, 1)))
    listing = [
        [mark(say("{start}{words}", start=f"{n}  " + "  " * depth, words=words), n == line)]
        for n, (depth, words) in enumerate(LINES, start=1)
    ]
    heading = say("Epoch {epoch:,}, after line {line}.", epoch=epoch, line=line)
    return [heading, listing, _table(values, line), *working(line, epoch, old, new, values, eta)]


def _typed(name: str, given: ArrayLike) -> Array:
    """Numbers as they are written by hand, where a lone number has no brackets."""
    try:
        return np.atleast_1d(inputs.floats(name, given))
    except ValueError:  # its advice is about tables of data
        raise ValueError(f"{name} must hold numbers, in rows of equal length.") from None


def _rows(name: str, given: ArrayLike) -> Array:
    """A matrix of weights. In a flat list, each number is a row."""
    matrix = _typed(name, given)
    return matrix[:, None] if matrix.ndim == 1 else matrix


def _vector(name: str, given: ArrayLike, size: int) -> Array:
    vector = _typed(name, given)
    if vector.shape != (size,):
        raise ValueError(f"For these weights {name} needs the shape ({size},), not {vector.shape}.")
    return vector


def _table(values: dict[str, Array], line: int) -> list[list[object]]:
    """Every quantity, as it is laid out in the code. Those that this line wrote are marked."""
    rows: list[list[object]] = []
    for name, value in values.items():
        fresh, known = line in WRITTEN[name], line >= min(WRITTEN[name])
        for n, row in enumerate(np.atleast_2d(value)):
            cells = [mark(_cell(entry) if known else "?", fresh) for entry in row]
            rows.append(["" if n else symbol(name), *cells])
    return rows


def _cell(value: float) -> str:
    return number(value, ".6f" if value == 0 or 1e-4 <= abs(value) < 1000 else ".2e")


def working(
    line: int, epoch: int, old: Network, new: Network, values: dict[str, Array], eta: float
) -> list[str | Words]:
    """What a line does, with the live numbers in its formula, for the first unit of a layer."""
    x, y, *_, alpha, b, beta, y_hat, g, e = values.values()
    before, after = error(old, [x], [y]), error(new, [x], [y])
    sum_wg = old.w[0] @ g

    def update(name: str, p: float, sign: str, factors: list[float], result: float) -> str:
        change = _product([eta, *factors])
        return f"{name} ← {number(p, '.6g')} {sign} {change} ≈ {number(result, '.6g')}"

    def unit(name: str, total: float, threshold: float, result: float) -> str:
        excess = f"{number(total, SHORT)} − {factor(threshold, SHORT)}"
        return f"{name} = f({excess}) ≈ {number(result, SHORT)}"

    lines: dict[int, list[str | Words]] = {
        1: [
            say("Line 1 runs once, before the first epoch."),
            say("The starting values are given here, and not drawn at random.")
            if epoch == 1
            else say("These are the parameters as epoch {last:,} left them.", last=epoch - 1),
        ],
        2: [say("An epoch begins: one pass over the training set.")],
        3: [say("Take the next example. This training set has only one.")],
        4: [
            "bₕ = f(Σᵢ vᵢₕ xᵢ − γₕ),   ŷⱼ = f(Σₕ wₕⱼ bₕ − θⱼ)",
            f"α₁ = {_dot(old.v[:, 0], x)}",
            unit("b₁", alpha[0], old.gamma[0], b[0]),
            f"β₁ = {_dot(old.w[:, 0], b)}",
            unit("ŷ₁", beta[0], old.theta[0], y_hat[0]),
        ],
        5: [
            "gⱼ = ŷⱼ (1 − ŷⱼ)(yⱼ − ŷⱼ)",
            *(
                f"{symbol('g', j)} = {_product([out, 1 - out, y[j] - out])} ≈ {number(g[j], SHORT)}"
                for j, out in enumerate(y_hat)
            ),
        ],
        6: [
            say("eₕ = bₕ (1 − bₕ) Σⱼ wₕⱼ gⱼ, with w as it was in line 4."),
            f"Σⱼ w₁ⱼ gⱼ = {_dot(old.w[0], g)}",
            f"e₁ = {_product([b[0], 1 - b[0], sum_wg])} ≈ {number(e[0], SHORT)}",
        ],
        7: [
            "Δwₕⱼ = η gⱼ bₕ,   Δθⱼ = −η gⱼ\nΔvᵢₕ = η eₕ xᵢ,   Δγₕ = −η eₕ",
            update("w₁₁", old.w[0, 0], "+", [g[0], b[0]], new.w[0, 0]),
            update("θ₁", old.theta[0], "−", [g[0]], new.theta[0]),
            update("v₁₁", old.v[0, 0], "+", [e[0], x[0]], new.v[0, 0]),
            update("γ₁", old.gamma[0], "−", [e[0]], new.gamma[0]),
        ],
        8: [say("No example is left, so the epoch is over.")],
        9: [
            say("The error was {E} before this epoch.", E=number(before, ".6g")),
            say("With the new parameters it is {E}.", E=number(after, ".6g")),
            say("If that is not yet good enough, go back to line 2."),
        ],
    }
    return lines[line]


def _product(factors: Iterable[float]) -> str:
    return " × ".join(factor(value, SHORT) for value in factors)


def _dot(weights: Array, values: Array) -> str:
    return " + ".join(map(_product, zip(weights, values, strict=True)))
