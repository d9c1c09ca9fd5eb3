"""The compiled counterpart of ``training.Learner``: it holds the arrays, and calls the loops.

No call lasts long, so Python soon sees an interrupt.
"""

import threading
from typing import Any, Self

import numpy as np
import scipy.linalg.cython_blas  # noqa: F401 (the BLAS that Numba calls, for threads.team to find)

from bpkit._support import threads
from bpkit._support.inputs import Array
from bpkit._support.plan import Orders, Rule
from bpkit.compiled import batches, delayed, sparse, standard
from bpkit.compiled.arrays import aligned
from bpkit.compiled.layout import KINDS, Room, lay_out, padded
from bpkit.compiled.vectors import LANES
from bpkit.network import Network

WORK_A_CALL = 2**27  # visits to a parameter
A_UNIT = 30  # its activation costs about as much as this many weights
WORTH_SHARING, LARGEST_PIECE = 2**21, 2**26  # multiplications in a forward pass


def count_pieces(examples: int, work_each: int) -> int:
    """How to cut up a batch. It ignores the number of cores, so that the result does too."""
    work = examples * work_each
    if work < WORTH_SHARING or examples < 64:
        return 1
    return 2 * max(1, min(work // (2 * LARGEST_PIECE), examples // 1024, 32))


def cut(length: int, pieces: int) -> list[slice]:
    return [slice(length * n // pieces, length * (n + 1) // pieces) for n in range(pieces)]


class CompiledLearner:
    def __init__(self, net: Network, rule: Rule, X: Array, loop: str = "") -> None:
        self.rule, self.d, self.updates = rule, net.d, 0
        self.widths = [padded(units) for units in net.shape[1:]]
        places, self.real = lay_out(net.shape)
        self.size = padded(int(self.real[-1]) + 1)
        self.cost = self.size + A_UNIT * sum(net.shape[1:])  # of one example
        self.skips = sparse.pays(X, net.shape[1])
        pieces = count_pieces(rule.batch_size, self.cost)
        if rule.is_standard:
            self.loop = loop or ("delayed" if delayed.pays(*net.shape[:2]) else "standard")
        else:
            self.loop = loop or ("shared" if pieces > 1 else "batches")

        # The fields of a Net. Numba takes a plain tuple much faster than a named one.
        kinds = KINDS.index(net.activation), KINDS.index(net.output)
        how = *kinds, rule.loss == "squared", rule.l2, rule.mu, rule.optimizer == "adam"
        self.settings = places, self.real, *how

        *state, sums = aligned(self.size, self.size, self.size, pieces * self.size)
        self.state, self.sums = tuple(state), sums.reshape(pieces, -1)
        self.state[0][self.real] = net.parameters.flat()
        self.rooms: dict[int, Room] = {}

    def __enter__(self) -> Self:
        self.team = threads.team()
        self.share = self.team.__enter__()
        return self

    def __exit__(self, *exception: Any) -> None:
        self.team.__exit__(*exception)

    def _room(self) -> Room:
        """This thread's room to work in."""
        if (thread := threading.get_ident()) not in self.rooms:
            units, d, block = sum(self.widths), padded(self.d), batches.BLOCK
            widths = units, units, self.widths[-1], d, d
            *rooms, turned, spare = aligned(*(width * block for width in widths), self.size)
            lists = np.empty((block * self.skips, d + 1), np.int64)
            room: Any = *rooms, spare, lists, turned
            self.rooms[thread] = room
        return self.rooms[thread]

    def learn(self, X: Array, Y: Array, orders: Orders, etas: Array) -> Array:
        """Run an epoch for each order. Return the parameters after each: (epochs, net.size)."""
        trail, size = np.empty((len(orders), len(self.real))), self.rule.batch_size
        if self.loop == "shared":
            for order, eta, p in zip(orders, etas, trail, strict=True):
                for first in range(0, len(X), size):
                    self._shared_step(X, Y, order[first : first + size], eta)
                p[:] = self.state[0][self.real]
        elif orders.size * self.size <= WORK_A_CALL:
            self._epochs(X, Y, orders, etas, trail)
        else:
            rows = size * max(1, WORK_A_CALL // (size * self.size))
            for n in range(len(orders)):
                for first in range(0, len(X), rows):
                    part = orders[n, first : first + rows][None]
                    self._epochs(X, Y, part, etas[n:], trail[n:])
        return trail

    def _epochs(self, X: Array, Y: Array, orders: Orders, etas: Array, trail: Array) -> None:
        job, size = (X, Y, orders, etas, trail), self.rule.batch_size
        arguments = self.settings, self.state, self._room(), job
        if self.loop == "delayed":
            delayed.delayed_epochs(*arguments, delayed.make_notes(self.d, self.widths[0]))
        elif self.loop == "standard":
            standard.standard_epochs(*arguments)
        else:
            batches.batch_epochs(*arguments, self.sums[0], size, self.updates)
        self.updates += len(orders) * -(-orders.shape[1] // size)

    def _shared_step(self, X: Array, Y: Array, rows: Orders, eta: float) -> None:
        pieces = cut(len(rows), min(len(rows), len(self.sums)))
        sums = self.sums[: len(pieces)]
        self.updates += 1

        def gather(n: int) -> None:
            own = rows[pieces[n]], self._room(), sums[n]
            batches.share_of_sums(self.settings, self.state[0], X, Y, *own)

        def update(part: slice) -> None:
            how = 1 / len(rows), eta, self.updates, part.start * LANES, part.stop * LANES
            batches.shared_update(self.settings, self.state, sums, *how)

        self.share(gather, range(len(pieces)))
        self.share(update, cut(self.size // LANES, 2 if self.size > 2**15 else 1))

    def errors(self, trail: Array, X: Array, Y: Array) -> Array:
        """E for each row of parameters."""
        pieces = cut(len(X), count_pieces(len(X), self.cost))
        totals = np.empty((len(pieces), len(trail)))

        def measure(n: int) -> None:
            rows = np.arange(pieces[n].start, pieces[n].stop)
            batches.total_losses(self.settings, trail, X, Y, rows, self._room(), totals[n])

        self.share(measure, range(len(pieces)))
        return totals.sum(axis=0) / len(X)


def prepare(loop: str) -> bool:
    """Compile or load one kind of loop, by running it. This raises if Numba cannot.

    False means that an edited equation, such as Adam's without its epsilon, cannot take the idle
    units' zeros.
    """
    net, X, orders = Network.random(1, 2, 1), np.ones((2, 1)), np.array([[0, 1]])
    seen: list[Array] = []
    for optimizer in "sgd", "adam":
        with CompiledLearner(net, Rule(2, "squared", 0, 0, optimizer), X, loop) as learner:
            seen += learner.errors(learner.learn(X, X, orders, np.ones(1)), X, X), learner.state[0]
    return bool(np.isfinite(np.concatenate(seen)).all())
