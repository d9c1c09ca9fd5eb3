"""Where the compiled loops keep a network: all its parameters in one flat array p.

*Padding.* Each layer is filled up with idle units, to a width that is a whole number of vectors.
Their values and terms are held at 0, so they change no result.

*The lone unit.* A layer of one unit would fill only one lane of each vector. So its weights are
kept as one column, and the vectors run down that.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bpkit._support.inputs import Array
from bpkit._support.plan import Orders
from bpkit.compiled.arrays import U, view
from bpkit.compiled.jit import inlined, viewer
from bpkit.compiled.vectors import LANES

KINDS = ["sigmoid", "tanh", "relu", "linear", "softmax"]
SIGMOID, TANH, RELU, LINEAR, SOFTMAX = range(5)
# What is known of each layer: its units, its width with the idle ones, the shape of its W,
# its start in p, and its start among all the units.
_FACTS = "units", "width", "rows", "columns", "in_p", "in_units"
PLACE = np.dtype([(name, np.int64) for name in _FACTS])

State = tuple[Array, ...]  # p, and the optimiser's memory
# To work in: values, terms, targets, inputs, an array like p, sparse.py's lists, sideways inputs.
Room = tuple[Array, Array, Array, Array, Array, Orders, Array]
# X and Y; each epoch's order and rate; and the trail, which gets the parameters after each.
Job = tuple[Array, Array, Orders, Array, Array]


class Net(NamedTuple):
    """A network and its rule of learning, as the compiled loops see them."""

    places: NDArray[Any]  # a PLACE for each layer
    real: Orders  # where in p each entry of net.parameters.flat() lies
    hidden: int  # one of the KINDS
    output: int
    squared: bool  # or else the cross-entropy
    l2: float
    mu: float
    adam: bool


def padded(count: int) -> int:
    return count + -count % LANES


@lru_cache(maxsize=4)
def lay_out(shape: tuple[int, ...]) -> tuple[NDArray[Any], Orders]:
    """``places`` and ``real`` for a network with these numbers of units."""
    places, real, at, earlier = [], [], 0, 0
    rows = padded(shape[0]) if shape[1] == 1 else shape[0]
    for n, count in enumerate(shape[1:]):
        width = padded(count)
        columns = 1 if count == 1 else width
        places.append((count, width, rows, columns, at, earlier))
        starts = at + columns * np.append(np.arange(shape[n]), rows)  # of each row, then of theta
        real.append(np.add.outer(starts, np.arange(count)).ravel())
        rows, at, earlier = width, at + rows * columns + width, earlier + width
    return np.array(places, PLACE), np.concatenate(real)


@viewer
def layer(net: Net, p: Array, n: int) -> tuple[Array, Array]:
    """W and theta of layer n, counting from 0."""
    at, rows, columns = net.places[U(n)].in_p, net.places[U(n)].rows, net.places[U(n)].columns
    return view(p, at, (rows, columns)), view(p, at + rows * columns, (net.places[U(n)].width,))


@viewer
def units(net: Net, work: Array, n: int, examples: int) -> Array:
    """The part of ``work`` that has a number for each unit of layer n: (examples, width)."""
    return view(work, net.places[U(n)].in_units * examples, (examples, net.places[U(n)].width))


@inlined
def write_down(net: Net, p: Array, trail: Array, row: int) -> None:
    """Put the parameters, without the padding, in a row of ``trail``."""
    for at in range(len(net.real)):
        trail[row, at] = p[U(net.real[at])]
