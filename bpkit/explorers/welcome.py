"""A 2-q-1 network as it learns: every hidden unit, every weight, the output and the error."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bpkit import datasets
from bpkit._support import inputs
from bpkit._support.inputs import Array
from bpkit._support.notation import number
from bpkit.checked import forward
from bpkit.network import Network
from bpkit.plots.results import decision_boundary
from bpkit.plots.style import BLUE, DIVERGING, GREY, INK, ORANGE, PALE, WIDTH
from bpkit.sliders.text import Text, say
from bpkit.training import Run, train

HEIGHT = 3.8
BOTTOM, SIDE, LEFT = 1.3, 2.2, 2.52  # of the output's picture, in inches
EPOCHS = 1000


def _xor_clouds() -> tuple[Array, Array]:
    """25 noisy copies of each XOR example, centred on the origin like the other data sets."""
    X, Y = (np.tile(part, (25, 1)) for part in datasets.xor())
    return np.random.default_rng(0).normal(1.2 * (X - 0.5), 0.17), Y


DATA = {"circles": datasets.circles, "moons": datasets.moons, "XOR": _xor_clouds}


@lru_cache(32)
def _film(data: str, q: int, eta: float, epochs: int) -> tuple[Array, Array, Run]:
    X, Y = DATA[inputs.choice("data", data, *DATA)]()
    return X, Y, train(Network.random(2, q, 1), X, Y, eta=eta, epochs=epochs, keep_networks=True)


def playground(
    fig: Figure, data: str = "circles", q: int = 3, eta: float = 1.0, epoch: int = 40
) -> Text:
    """Standard BP on "circles", "moons" or "XOR", after ``epoch`` epochs."""
    X, Y, run = _film(data, q, eta, max(EPOCHS, inputs.count("epoch", epoch, least=0)))
    assert run.networks is not None
    net = run.networks[epoch]
    fig.set_size_inches(WIDTH, HEIGHT)

    output = decision_boundary(net, X, Y, _place(fig, LEFT, BOTTOM, SIDE, SIDE))
    for examples in output.lines:
        examples.set(markersize=4, markeredgewidth=0.5)
    right = ((net.predict(X) > 0.5) == Y).sum()
    output.set_title("output ŷ", y=1)
    output.set_axis_off()
    _hidden_layer(_place(fig, 0, BOTTOM, LEFT, SIDE), net, output)

    curve = _place(fig, 0.88, 0.45, WIDTH - 1.15, 0.75)
    # Logarithmic axes are slow to draw, so the logarithms are plotted on plain ones.
    when, E = np.log10(run.epochs + 1), np.log10(np.maximum(run.train_error, 1e-5))
    curve.plot(when, E, color=PALE, linewidth=1.5)
    curve.plot(when[: epoch + 1], E[: epoch + 1], color=INK, linewidth=1.5)
    curve.plot(when[epoch], E[epoch], "o", color=INK, clip_on=False)
    curve.set_xticks(np.log10([1, 11, 101, 1001]), ["0", "10", "100", "1,000"])
    curve.set_yticks([-5, -3, -1], ["≤10⁻⁵", "10⁻³", "10⁻¹"], size=12)
    curve.set(xlim=(0, when[-1]), ylim=(-5.2, -0.3), xlabel="epoch")
    curve.set_ylabel("E", rotation=0, va="center")
    outcome = "{right} of {m} examples are classified correctly, and E = {E}."
    return say(outcome, right=right, m=len(X), E=number(run.train_error[epoch], ".2g"))


def _place(fig: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    return fig.add_axes((left / WIDTH, bottom / HEIGHT, width / WIDTH, height / HEIGHT))


def _hidden_layer(ax: Axes, net: Network, output: Axes) -> None:
    """Each b_h over the same plane as the output, wired to the inputs and to the output."""
    (left, right), (low, high) = output.get_xlim(), output.get_ylim()
    plane = np.meshgrid(np.linspace(left, right, 40), np.linspace(low, high, 40))
    b = forward(net, np.stack(plane, axis=-1).reshape(-1, 2)).b.reshape(40, 40, net.q)
    middle, half = 1.3, min(0.32, 0.45 * SIDE / net.q)
    heights = SIDE * (1 - (np.arange(net.q) + 0.5) / net.q)
    sources = [(0.24, 0.67 * SIDE), (0.24, 0.33 * SIDE)]
    for h, y in enumerate(heights):
        extent = (middle - half, middle + half, y - half, y + half)
        shades = DIVERGING(0.15 + 0.7 * b[..., h], bytes=True)
        ax.imshow(shades, extent=extent, origin="lower", interpolation="bilinear", zorder=2)
        ax.add_artist(Rectangle(extent[::2], 2 * half, 2 * half, fill=False, color=GREY, zorder=3))

    ends = [(source, (middle - half, y)) for source in sources for y in heights]
    ends += [((middle + half, y), (LEFT, SIDE / 2 + (y - SIDE / 2) / 4)) for y in heights]
    weights = np.concatenate([net.v.ravel(), net.w.ravel()])
    wires = LineCollection(
        [_bend(*pair) for pair in ends],
        linewidths=0.3 + 5 * np.tanh(abs(weights) / 12),
        colors=[BLUE if weight >= 0 else ORANGE for weight in weights],
        linestyles=["-" if weight >= 0 else (0, (2.5, 0.7)) for weight in weights],
        zorder=1,
    )
    ax.add_collection(wires)
    ring = {"boxstyle": "circle", "facecolor": "white", "edgecolor": GREY}
    for name, source in zip(("$x_1$", "$x_2$"), sources, strict=True):
        ax.text(*source, name, ha="center", va="center", size=12, bbox=ring)
    ax.text(middle, SIDE + 0.083, "hidden units $b_h$", ha="center", size=12)
    ax.set(xlim=(0, LEFT), ylim=(0, SIDE))
    ax.set_axis_off()


def _bend(start: tuple[float, float], end: tuple[float, float]) -> Array:
    """A smooth wire that leaves and arrives level."""
    t = np.linspace(0, 1, 24)
    shares = np.column_stack([t, t * t * (3 - 2 * t)])
    return np.add(start, shares * np.subtract(end, start))
