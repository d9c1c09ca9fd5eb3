"""A network: a list of layers, each with its weights and thresholds."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bpkit import equations as eq
from bpkit._support import inputs, storage, summaries
from bpkit._support.arrays import in_blocks, log_total, product
from bpkit._support.inputs import Array
from bpkit._support.parts import Layers, Parameters, checked_layers

Seed: TypeAlias = "int | np.random.Generator | None"


def activate(name: str, z: Array) -> Array:
    """A layer's outputs from its net inputs z, (m, units)."""
    return eq.softmax(z, log_total(z)) if name == "softmax" else eq.activation(name)[0](z)


def _zhou(name: str) -> Any:
    """A property for one of Zhou's four arrays."""

    def put(net: "Network", array: Array) -> None:
        net.layers = net.parameters._replace(**{name: array}).layers

    return property(lambda net: getattr(net.parameters, name), put)


class Network:
    """Zhou's network: d inputs, q hidden units and l outputs. It copies the arrays it is given.

    For any other depth, use :meth:`random` or :meth:`from_layers`.

    Parameters
    ----------
    v, gamma : (d, q) and (q,)
        ``v[i, h]`` joins input i to hidden unit h. A threshold is subtracted: it is minus a bias.
    w, theta : (q, l) and (l,)
        ``w[h, j]`` joins hidden unit h to output j.
    output : "sigmoid", "tanh", "relu", "linear" or "softmax"
        The activation of the outputs.
    activation : "sigmoid", "tanh" or "relu"
        That of the hidden units.
    """

    layers: Layers
    """A pair (W, theta) for each layer. W is (fan in, fan out)."""
    v, gamma, w, theta = map(_zhou, ["v", "gamma", "w", "theta"])

    def __init__(
        self,
        v: ArrayLike,
        gamma: ArrayLike,
        w: ArrayLike,
        theta: ArrayLike,
        output: str = "sigmoid",
        activation: str = "sigmoid",
    ) -> None:
        self._fill([(v, gamma), (w, theta)], activation, output)

    @classmethod
    def from_layers(
        cls, layers: Iterable[Any], activation: str = "sigmoid", output: str = "sigmoid"
    ) -> "Network":
        """A network of any depth, from a pair (W, theta) for each layer."""
        net = cls.__new__(cls)
        net._fill(layers, activation, output)
        return net

    def _fill(self, layers: Iterable[Any], activation: str, output: str) -> None:
        self.layers = checked_layers(layers)
        self.activation, self.output = inputs.kinds(activation, output, self.l)

    @classmethod
    def random(
        cls,
        d: int,
        q: int | Sequence[int],
        l: int,
        seed: Seed = 0,
        init: str = "scaled",
        output: str = "sigmoid",
        activation: str = "sigmoid",
    ) -> "Network":
        """A network with random parameters. ``q=[30, 20]`` makes two hidden layers.

        ``init="scaled"`` draws each layer from ±√(6 / (fan in + fan out)), which is Xavier's
        range, or a hidden ReLU layer from ±√(6 / fan in), which is He's. ``init="unit"`` draws
        from (0, 1) as Zhou's listing does, which saturates the units when there are many inputs.
        """
        shape = inputs.shape(d, q, l)
        scaled = inputs.choice("init", init, "scaled", "unit") == "scaled"
        rng, layers = np.random.default_rng(seed), []
        for n, (fan_in, fan_out) in enumerate(pairwise(shape), start=1):
            he = activation == "relu" and n < len(shape) - 1
            r = np.sqrt(6 / (fan_in if he else fan_in + fan_out))
            low, high = (-r, r) if scaled else (0, 1)
            W = rng.uniform(low, high, (fan_in, fan_out))
            layers.append((W, rng.uniform(low, high, fan_out)))
        return cls.from_layers(layers, activation, output)

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of units in each layer, inputs first: (d, q, l)."""
        return self.d, *(len(theta) for _, theta in self.layers)

    @property
    def d(self) -> int:
        """The number of inputs."""
        return len(self.layers[0][0])

    @property
    def q(self) -> Any:
        """The number of hidden units or, unless there is just one hidden layer, a list of them."""
        return self.shape[1] if len(self.layers) == 2 else list(self.shape[1:-1])

    @property
    def l(self) -> int:  # noqa: E743
        """The number of outputs."""
        return len(self.layers[-1][1])

    @property
    def activations(self) -> list[str]:
        """The name of each layer's activation."""
        hidden, output = inputs.kinds(self.activation, self.output, self.l)
        return [hidden] * (len(self.layers) - 1) + [output]

    @property
    def parameters(self) -> Parameters:
        """(v, gamma, w, theta), or at another depth (W1, theta1, W2, ...). They are not copied."""
        return Parameters(*chain(*self.layers))

    @property
    def size(self) -> int:
        """The number of weights and thresholds."""
        return sum(W.size + theta.size for W, theta in self.layers)

    def replace(self, **changes: Any) -> "Network":
        """A copy, with new ``layers``, ``activation``, ``output`` or named ``parameters``."""
        kinds = [changes.pop(name, getattr(self, name)) for name in ("activation", "output")]
        net = self.from_layers(changes.pop("layers", self.layers), *kinds)
        return (
            self.from_layers(net.parameters._replace(**changes).layers, *kinds) if changes else net
        )

    def predict(self, X: ArrayLike) -> Array:
        """The outputs: (m, d) gives (m, l), and one example (d,) gives (l,).

        When d = 1, a flat X is m examples.
        """
        X, lone = inputs.rows(X, self.d)
        y_hat = np.empty((len(X), self.l))

        def predict_rows(rows: slice) -> None:
            b = X[rows]
            for n, ((W, theta), f) in enumerate(zip(self.layers, self.activations, strict=True)):
                sums = product(b, W)
                if n == 0 and not np.isfinite(sums).all():  # quicker than to search all of X
                    inputs.finite("X", X[: rows.stop])
                b = activate(f, eq.excess(sums, theta))
            y_hat[rows] = b

        in_blocks(predict_rows, len(X), self.shape)
        return y_hat[0] if lone else y_hat

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the network to exactly this path, as a NumPy ``.npz`` archive."""
        storage.write(path, self.replace().layers, self.activation, self.output)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Network":
        """Read a network that :meth:`save` wrote. No code in the file is ever run."""
        return storage.read(path, cls.from_layers)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        same = map(np.array_equal, self.parameters, other.parameters)
        return self.activations == other.activations and all(same)

    def __repr__(self) -> str:
        hidden = "" if self.activation == "sigmoid" else f"{self.activation} units, "
        shape = summaries.shape(self.shape)
        return f"<Network {shape}, {hidden}{self.output} output, {self.size} parameters>"

    def _repr_html_(self) -> str:
        return summaries.arrays(repr(self).strip("<>"), self.parameters._asdict())
