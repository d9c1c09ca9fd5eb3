"""Turn what a user passes into clean float64 arrays and numbers, or say what is wrong."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]

_RANGES = {
    "sigmoid": (0, 1),
    "tanh": (-1, 1),
    "relu": (0, math.inf),
    "linear": (-math.inf, math.inf),
    "softmax": (0, 1),
}


def floats(name: str, values: ArrayLike) -> Array:
    """``values`` as a float64 array of any shape. A masked or missing entry becomes NaN."""
    try:
        if hasattr(values, "to_numpy"):  # pandas, whose own missing value is no float
            values = values.astype(float).to_numpy()  # type: ignore[union-attr]
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as cause:
        raise ValueError(
            f"{name} must hold real numbers, in rows of equal length ({cause}). "
            "For a table with text or gaps, use bp.BPClassifier or bp.BPRegressor."
        ) from cause
    if type(values).__name__ == "MaskedArray":  # by name, since numpy.ma is slow to load
        array = np.where(values.mask, np.nan, array)  # type: ignore[union-attr]
    return array


def finite(name: str, array: Array) -> Array:
    """``array`` itself, (n,) or (rows, columns), if it holds no NaN and no infinity."""
    good = np.isfinite(array)
    if good.all():
        return array
    what = "NaN" if np.isnan(array[~good][0]) else "infinity"
    raise ValueError(f"{name} has {what} at {_first(~good)}. Replace that value, or leave it out.")


def _first(bad: NDArray[np.bool_]) -> str:
    at = np.argwhere(bad)[0]
    place = f"row {at[0]}, column {at[1]}" if len(at) == 2 else f"position {at[0]}"
    return f"{place} (counting from 0)"


def _table(name: str, array: Array, width: int, units: str) -> Array:
    if array.ndim != 2:
        raise ValueError(
            f"{name} has shape {array.shape}. Give it one row for each example, "
            f"for instance with {name}.reshape(len({name}), -1)."
        )
    if array.shape[1] != width:
        raise ValueError(
            f"{name} has {array.shape[1]} values for each example, but the network has {width} "
            f"{units}. Give {name} the shape (m, {width}), or build a network that fits it."
        )
    return array


def examples(X: ArrayLike, d: int, name: str = "X") -> tuple[Array, bool]:
    """X as a finite (m, d) array, and whether it was given as one lone example."""
    X, lone = rows(X, d, name)
    return finite(name, X), lone


def rows(X: ArrayLike, d: int, name: str = "X") -> tuple[Array, bool]:
    """The same, without looking for NaN or infinity."""
    X = floats(name, X)
    if X.size == 0:
        raise ValueError(f"{name} has no examples. Give it at least one row.")
    lone = X.ndim == 0 or (X.ndim == 1 and d > 1)
    if X.ndim < 2:
        X = X.reshape((1, -1) if lone else (-1, 1))
    return _table(name, X, d, "inputs"), lone


def targets(Y: ArrayLike, m: int, l: int, name: str = "Y") -> Array:
    """Y as an (m, l) array."""
    Y = floats(name, Y)
    if Y.ndim < 2:
        Y = Y.reshape((1, -1) if m == 1 and l > 1 else (-1, 1))
    if len(Y) != m:
        raise ValueError(
            f"There are {m} examples, but {name} has {len(Y)} rows. Give one row to each example."
        )
    return finite(name, _table(name, Y, l, "outputs"))


def reachable(name: str, Y: Array, output: str) -> Array:
    """Y (m, l) itself, if this kind of output can come near every row of it."""
    low, high = _RANGES[output]
    if Y.min() < low or Y.max() > high:
        outside = (low > Y) | (high < Y)
        raise ValueError(
            f"{name} has {Y[outside][0]} at {_first(outside)}, but a {output} output stays in "
            f'[{low}, {high}]. Rescale the targets, or build the network with output="linear".'
        )
    # The margin lets through probabilities that were typed as 0.33, 0.33, 0.33.
    if output == "softmax" and (off := abs(Y.sum(axis=1) - 1) > 0.02).any():
        raise ValueError(
            f"Softmax outputs add up to 1, but row {off.argmax()} of {name} (counting from 0) adds "
            f"up to {Y[off][0].sum():g}. Give each row a single 1, as np.eye(l)[labels] does. "
            'If an example can be in several classes, use output="sigmoid".'
        )
    return Y


def kinds(activation: Any, output: Any, l: int) -> tuple[str, str]:
    """The names of the hidden units' activation and of the outputs', if that suits l outputs."""
    choice("activation", activation, "sigmoid", "tanh", "relu")
    if choice("output", output, *_RANGES) == "softmax" and l == 1:
        raise ValueError(
            'A softmax over one output is always 1. Use output="sigmoid", or one for each class.'
        )
    return activation, output


def loss(value: Any, output: str) -> str:
    """The name of the loss, if it suits the output. None stands for the usual one."""
    if value is None:
        return "cross_entropy" if output == "softmax" else "squared"
    choice("loss", value, "squared", "cross_entropy")
    if value == "cross_entropy" and output not in ("sigmoid", "softmax"):
        raise ValueError(
            f"The cross-entropy compares probabilities, and a {output} output is not one. "
            'Use loss="squared", or build the network with output="sigmoid" or "softmax".'
        )
    return value


def shape(d: Any, q: Any, l: Any) -> tuple[int, ...]:
    """The number of units in each layer. q is one number, or one for each hidden layer."""
    hidden = q if np.iterable(q) and not isinstance(q, str) else [q]
    return count("d", d), *(count("q", units) for units in hidden), count("l", l)


def number(name: str, value: Any, rule: str, holds: Callable[[float], bool]) -> float:
    """``value`` as a float, if it is finite and ``holds``. ``rule`` says that in words."""
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and math.isfinite(value) and holds(value)):
        raise ValueError(f"{name} must be a finite number {rule}, not {value!r}.")
    return float(value)


def not_negative(name: str, value: Any) -> float:
    """``value`` as a float, if it is 0 or more."""
    return number(name, value, "that is 0 or more", lambda x: x >= 0)


def count(name: str, value: Any, least: int = 1) -> int:
    """``value`` as an int, if it is a whole number (1e4 will do) and at least ``least``."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def choice(name: str, value: Any, *allowed: str) -> str:
    """``value``, if it is one of ``allowed``."""
    if not (isinstance(value, str) and value in allowed):
        options = " or ".join(f'"{option}"' for option in allowed)
        raise ValueError(f"{name} must be {options}, not {value!r}.")
    return value
