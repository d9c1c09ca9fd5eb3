"""The record of a run, and the rules that stop it."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bpkit._support import inputs
from bpkit._support.inputs import Array
from bpkit._support.parts import with_parameters
from bpkit._support.plan import Data
from bpkit.network import Network

BLOWN_UP = 1e6  # times the natural size. No run that is learning comes near it.
MOST_KEPT = 2 * 10**9  # bytes of networks, for keep_networks


class Record:
    """The errors so far, and the rules for stopping.

    Epochs are run many at a time, to spare Python's overhead. So each rule is tried on a whole
    array of epochs, and whatever follows the first that meets one is thrown away.
    """

    def __init__(
        self,
        net: Network,
        sets: list[Data],
        epochs: int,
        every: int,
        target: float | None,
        patience: int | None,
        keep: bool,
    ) -> None:
        if patience is not None and len(sets) == 1:
            raise ValueError("patience watches the validation error. Pass validation=(X, Y) too.")
        self.net, self.sets, self.keep = net, sets, keep
        self.limit = inputs.count("epochs", epochs, least=0)
        self.every = inputs.count("record_every", every)
        self.target = -math.inf if target is None else inputs.not_negative("target_error", target)
        self.patience = math.inf if patience is None else inputs.count("patience", patience)
        self.epochs: list[NDArray[np.int64]] = []
        self.errors: list[Array] = []  # each (sets, recorded epochs)
        self.networks: list[Network] = []
        self.epoch, self.stop_reason = -1, ""
        self.best, self.best_epoch, self.lowest = net.parameters.flat(), 0, math.inf
        if keep and target is None and patience is None:
            self._make_room(1 + -(-self.limit // self.every))

    def next_epochs(self) -> range:
        """The epochs to run now: a few milliseconds' worth, but not far past a likely stop."""
        m = len(self.sets[0][0])
        count = min(2**16 // m, 2**26 // (max(m, 512) * self.net.size))
        count = int(min(count, self.best_epoch + self.patience - self.epoch))
        if self.target >= 0:
            count = min(count, max(1024 // m, self.epoch // 4))
        return range(self.epoch, min(self.epoch + max(count, 1), self.limit))

    def add(self, trail: Array, measure: Callable[[Array, Array, Array], Array]) -> None:
        """Take the parameters after each further epoch. The first call brings the start."""
        epochs = np.arange(self.epoch + 1, self.epoch + 1 + len(trail))
        self.epoch += len(trail)
        if self.every > 1:
            due = (epochs % self.every == 0) | (epochs == self.limit) | ~np.isfinite(trail[:, -1])
            if not due.any():
                return
            epochs, trail = epochs[due], trail[due]
        errors = np.array([measure(trail, X, Y) for X, Y in self.sets])
        E, squares = errors[0], np.einsum("ij,ij->i", trail, trail) / self.net.size
        if epochs[0] == 0:
            Y = self.sets[0][1]
            natural = 1 + np.einsum("ij,ij", Y, Y) / Y.size
            self.ceilings = BLOWN_UP * (natural + E[0]), BLOWN_UP**2 * (natural + squares[0])

        if len(self.sets) == 1:
            best_epochs = epochs  # with nothing to choose by, the latest is the best
        else:
            lowest = np.fmin.accumulate(np.append(self.lowest, errors[1]))
            best_epochs = np.maximum.accumulate(
                np.where(errors[1] < lowest[:-1], epochs, self.best_epoch)
            )
            self.lowest = lowest[-1]
        rules = {
            "diverged": ~((self.ceilings[0] > E) & (self.ceilings[1] > squares)),
            "target_error": self.target >= E,
            "patience": epochs - best_epochs >= self.patience,
            "epochs": epochs == self.limit,
        }
        last = len(epochs) - 1
        for reason, met in reversed(rules.items()):  # on a tie, the first in the list is given
            if met[at := met.argmax()] and at <= last:
                last, self.epoch, self.stop_reason = int(at), int(epochs[at]), reason

        self.epochs.append(epochs[: last + 1])
        self.errors.append(errors[:, : last + 1])
        if best_epochs[last] > self.best_epoch:
            self.best_epoch = int(best_epochs[last])
            self.best = trail[epochs.searchsorted(self.best_epoch)]
        if self.keep and self.stop_reason != "diverged":
            self._make_room(len(self.networks) + last + 1)
            self.networks += [with_parameters(self.net, p) for p in trail[: last + 1]]

    def _make_room(self, networks: int) -> None:
        needed = networks * (8 * self.net.size + 400 * len(self.net.shape))  # with Python's share
        if needed > MOST_KEPT:
            raise ValueError(
                f"keep_networks would hold {networks:,} networks in {needed / 1e9:,.1f} GB, and "
                f"the limit is {MOST_KEPT / 1e9:g} GB. Raise record_every, or lower epochs."
            )
