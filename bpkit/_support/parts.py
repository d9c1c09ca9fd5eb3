"""Tuples of arrays whose parts have names: Zhou's, when there is one hidden layer."""

from collections.abc import Iterable
from copy import copy
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from bpkit._support import inputs
from bpkit._support.inputs import Array

if TYPE_CHECKING:
    from bpkit.network import Network

Layers = list[tuple[Array, Array]]  # for each layer, W (fan in, fan out) and theta (fan out,)


class _Named(tuple[Array, ...]):
    """Like a named tuple, but its length depends on the network."""

    def __new__(cls, *parts: Array) -> Self:
        return super().__new__(cls, parts)

    def __getnewargs__(self) -> tuple[Array, ...]:
        return tuple(self)

    @property
    def _fields(self) -> tuple[str, ...]:
        raise NotImplementedError

    def _asdict(self) -> dict[str, Array]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, **changes: Any) -> Self:
        if unknown := set(changes) - set(self._fields):
            raise TypeError(self._no_part(min(unknown)))
        return type(self)(*(self._asdict() | changes).values())

    def _no_part(self, name: str) -> str:
        return f"This network has no {name!r}. Here the names are {', '.join(self._fields)}."

    def __getattr__(self, name: str) -> Array:
        if name not in self._fields:
            raise AttributeError(self._no_part(name))
        return self[self._fields.index(name)]

    def __repr__(self) -> str:
        parts = (f"{name}={part!r}" for name, part in self._asdict().items())
        return f"{type(self).__name__}({', '.join(parts)})"


def _numbered(layers: int, *stems: str) -> tuple[str, ...]:
    return tuple(f"{stem}{n}" for n in range(1, layers + 1) for stem in stems)


class Parameters(_Named):
    """One number for each parameter: ``v, gamma, w, theta``, or ``W1, theta1, W2, ...``."""

    @property
    def _fields(self) -> tuple[str, ...]:
        zhou = "v", "gamma", "w", "theta"
        return zhou if len(self) == 4 else _numbered(len(self) // 2, "W", "theta")

    @property
    def layers(self) -> Layers:
        """The same arrays, in pairs (W, theta)."""
        return list(zip(self[::2], self[1::2], strict=True))

    def flat(self) -> Array:
        """All in one new vector: layer by layer, the weights and then the thresholds."""
        return np.concatenate([part.ravel() for part in self])


class Forward(_Named):
    """A forward pass: ``alpha, b, beta, y_hat``, or ``sum1, b1, sum2, ..., y_hat``."""

    @property
    def _fields(self) -> tuple[str, ...]:
        zhou = "alpha", "b", "beta"
        return *(zhou if len(self) == 4 else _numbered(len(self) // 2, "sum", "b")[:-1]), "y_hat"

    @property
    def sums(self) -> list[Array]:
        """The weighted sums of layers 1 to L, before the thresholds are subtracted."""
        return list(self[::2])

    @property
    def values(self) -> list[Array]:
        """The outputs of layers 1 to L."""
        return list(self[1::2])


class Backward(_Named):
    """The terms in the order that BP finds them: ``g, e``, or ``g, ..., e2, e1``."""

    @property
    def _fields(self) -> tuple[str, ...]:
        return ("g", "e") if len(self) == 2 else ("g", *_numbered(len(self) - 1, "e")[::-1])

    @property
    def terms(self) -> list[Array]:
        """The terms of layers 1 to L."""
        return list(self[::-1])


def with_parameters(net: "Network", p: Array) -> "Network":
    """A copy of ``net`` that holds the flat vector p. To check it would take four times as long."""
    net, p, shape = copy(net), p.copy(), net.shape
    net.layers, at = [], 0
    for fan_in, fan_out in pairwise(shape):
        block = p[at : at + (fan_in + 1) * fan_out].reshape(fan_in + 1, fan_out)
        net.layers.append((block[:-1], block[-1]))
        at += block.size
    return net


def checked_layers(layers: Iterable[Any]) -> Layers:
    """Float copies of the pairs (W, theta), if they fit together and are finite."""
    try:
        given = Parameters(*(part for W, theta in layers for part in (W, theta)))
    except (TypeError, ValueError):
        given = Parameters()
    if not given:
        raise ValueError("layers must be a list with a pair (W, theta) for each layer.")
    names = given._fields
    parts = Parameters(*(inputs.floats(*named).copy() for named in zip(names, given, strict=True)))
    shapes = [part.shape for part in parts]
    units = [shapes[0][:1], *shapes[1::2]]
    fitting = [shape for a, b in pairwise(units) for shape in (a + b, b)]
    if shapes != fitting or any(len(count) != 1 for count in units):
        wanted = (
            "(d, q), (q,), (q, l), (l,)" if len(parts) == 4 else "(d, q1), (q1,), (q1, q2), ..."
        )
        raise ValueError(
            f"{', '.join(names)} must have the shapes {wanted}, "
            f"but they have {', '.join(map(str, shapes))}."
        )
    if (0,) in units:
        raise ValueError(f"Every layer needs a unit, but the sizes are {sum(units, ())}.")
    for name, part in zip(names, parts, strict=True):
        inputs.finite(name, part)
    return parts.layers
