"""Small pieces of array work for the compiled loops. There is no BP in this file."""

from typing import Any

import numpy as np
from numba import carray
from numpy.typing import NDArray

from bpkit._support.inputs import Array
from bpkit.compiled.jit import inlined, viewer
from bpkit.compiled.vectors import LANES, address, load, store, zeros

LINE = 8  # numbers in one line of the cache
U = np.uint64  # Numba need not test such an index for being negative


def aligned(*sizes: int) -> tuple[Array, ...]:
    """Arrays of zeros. Each starts at a line of the cache, and has a spare line after it."""
    rooms = [size // LINE * LINE + 2 * LINE for size in sizes]
    space = np.zeros(sum(rooms) + LINE)
    at, arrays = -space.ctypes.data // space.itemsize % LINE, []
    for size, room in zip(sizes, rooms, strict=True):
        arrays.append(space[at : at + size])
        at += room
    return tuple(arrays)


@viewer
def view(array: NDArray[Any], at: int, shape: Any) -> NDArray[Any]:
    """``array.ravel()[at:]`` as an array of this shape, without the checks of a slice."""
    return carray(address(array, at), shape)


@inlined
def copy_row(table: Array, row: int, into: Array, place: int) -> None:
    """into[place] = table[row]. The rows of ``into`` may be longer."""
    length = table.shape[1]
    for i in range(0, length - LANES + 1, LANES):
        store(into, place * into.shape[1] + i, load(table, row * length + i))
    for i in range(length // LANES * LANES, length):
        into[U(place), U(i)] = table[U(row), U(i)]


@inlined
def clear(array: Array) -> None:
    for at in range(0, array.size, LANES):
        store(array, at, zeros(1))


@inlined
def add_to(array: Array, more: Array) -> None:
    for at in range(0, array.size, LANES):
        store(array, at, load(array, at) + load(more, at))
