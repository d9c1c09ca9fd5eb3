"""How Numba is to compile the loops, and the equations that they call."""

from collections.abc import Callable
from inspect import isfunction, unwrap
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import overload

from bpkit import equations
from bpkit.compiled import DIGEST, arithmetic, exponential  # noqa: F401 (it teaches Numba)
from bpkit.compiled.vectors import Vector

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be added in any order, so that the processor can add several terms at once.
# Full fastmath would also assume that there is no NaN, and hide a run that diverges.
# The loops make no arrays of their own, so they need not count references (_nrt).
OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
INNER: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True}


def entry(function: F) -> F:
    """A loop that Python calls. It is kept on disk, if there is anywhere to write."""
    function.__qualname__ += f"_{DIGEST}"  # Numba names its cache files by this
    try:
        return njit(cache=True, nogil=True, **OPTIONS)(function)
    except RuntimeError:
        return njit(nogil=True, **OPTIONS)(function)


def called(function: F, **options: Any) -> F:
    """A function that only compiled loops call."""
    options = INNER | options
    return cast(F, njit(**options)(function))


def inlined(function: F) -> F:
    """The same for one that is copied into its caller, so that the call costs nothing."""
    return called(function, forceinline=True)


def pasted(function: F) -> F:
    """The same for a long one with few callers. It is not compiled alone, which saves seconds."""
    return called(function, inline="always")


def viewer(function: F) -> F:
    """The same for one that returns part of an array, which Numba allows only with _nrt."""
    return called(function, forceinline=True, _nrt=True)


def _for_vectors(function: Any, ours: Any) -> None:
    # exp depends on the order of its own additions, so it gets no "reassoc".
    options: Any = INNER | {"fastmath": {"contract"}, "forceinline": True}
    overload(function, strict=False, jit_options=options)(
        lambda z: ours if isinstance(z, Vector) else None
    )


def _compile(equation: Any) -> None:
    options: Any = INNER | {"forceinline": True}
    overload(equation, strict=False, jit_options=options)(lambda *args, **kwargs: unwrap(equation))


_for_vectors(np.exp, exponential.exp)
_for_vectors(np.tanh, exponential.tanh)
for _equation in filter(isfunction, vars(equations).values()):
    _compile(_equation)
