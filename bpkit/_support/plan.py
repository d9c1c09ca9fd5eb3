"""The arguments of ``train``, checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bpkit._support import inputs
from bpkit._support.inputs import Array

Data: TypeAlias = tuple[Array, Array]  # X (m, d) and Y (m, l)
Orders: TypeAlias = NDArray[np.int64]  # (epochs, m): the order of the examples in each epoch


@dataclass
class Rule:
    """How the parameters are updated."""

    batch_size: int
    loss: str
    l2: float
    mu: float
    optimizer: str

    def __post_init__(self) -> None:
        self.l2 = inputs.not_negative("l2", self.l2)
        self.mu = inputs.number("momentum", self.mu, "from 0 to below 1", lambda x: 0 <= x < 1)
        if inputs.choice("optimizer", self.optimizer, "sgd", "adam") == "adam" and self.mu:
            raise ValueError(
                'Adam has its own momentum. Leave momentum out, or use optimizer="sgd".'
            )

    @property
    def is_standard(self) -> bool:
        """Whether this is gradient descent on one example at a time."""
        return self.batch_size == 1 and self.optimizer == "sgd"


def batch_size(method: str, size: int | None, m: int) -> int:
    """How many of the m examples make one update."""
    if inputs.choice("method", method, "standard", "accumulated") == "accumulated":
        return m if size is None else min(m, inputs.count("batch_size", size))
    if size is not None:
        raise ValueError(
            'Standard BP takes one example at a time. For batch_size, pass method="accumulated".'
        )
    return 1


def rates(eta: Any) -> Callable[[range], Array]:
    """A function that gives the learning rate of each epoch in a range."""
    if callable(eta):
        return lambda epochs: np.array([inputs.not_negative(f"eta({n})", eta(n)) for n in epochs])
    eta = inputs.number("eta", eta, "above 0", lambda x: x > 0)
    return lambda epochs: np.full(len(epochs), eta)


def data_sets(X: Any, Y: Any, validation: Any, d: int, l: int, output: str) -> list[Data]:
    """The training set and then, if there is one, the validation set."""

    def checked(prefix: str, X: Any, Y: Any) -> Data:
        X, _ = inputs.examples(X, d, f"{prefix}X")
        Y = inputs.reachable(f"{prefix}Y", inputs.targets(Y, len(X), l, f"{prefix}Y"), output)
        # One memory layout, so that one compiled loop serves every caller.
        X, Y = (np.require(part, requirements=["C", "A", "W"]) for part in (X, Y))
        return X, Y

    if validation is None:
        return [checked("", X, Y)]
    if not (isinstance(validation, tuple | list) and len(validation) == 2):
        raise ValueError("validation must be a pair: validation=(X_validation, Y_validation).")
    return [checked("", X, Y), checked("validation ", *map(_like, "XY", validation, (X, Y)))]


def _like(name: str, table: Any, training: Any) -> Any:
    """``table`` with its columns in the order of ``training``'s, if both have named columns."""
    ours, theirs = (list(getattr(each, "columns", [])) for each in (training, table))
    if all(a == b or (a not in theirs and b not in ours) for a, b in zip(ours, theirs)):  # noqa: B905
        return table  # no name has moved
    if len(set(ours)) == len(theirs) and set(ours) == set(theirs):
        return table[ours]
    raise ValueError(
        f"validation {name} has the columns {theirs}, but {name} has {ours}. Give both the same."
    )
