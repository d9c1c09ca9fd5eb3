"""Lines 2, 3 and 9 of the listing: repeat the epochs, keep a record, and decide when to stop."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bpkit import algorithm, compiled
from bpkit._support import inputs, plan, summaries
from bpkit._support.inputs import Array
from bpkit._support.parts import with_parameters
from bpkit._support.plan import Orders, Rule
from bpkit._support.progress import progress
from bpkit._support.record import Record
from bpkit.network import Network, Seed


class DivergenceError(ValueError):
    """Training blew up. ``epoch`` says when it was seen, and ``eta`` is the learning rate."""

    def __init__(self, epoch: int, eta: float) -> None:
        super().__init__(epoch, eta)
        self.epoch, self.eta = epoch, eta

    def __str__(self) -> str:
        return (
            f"Training diverged by epoch {self.epoch} with eta = {self.eta:g}. "
            "Use a smaller eta (or l2, or momentum), and scale the data to a size near 1."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The result of training, with a record of how it went."""

    network: Network
    """The last network or, with validation, the recorded one of lowest validation error."""
    epochs: NDArray[np.int64]
    """The n recorded epochs, always with 0 (the start) and the last."""
    train_error: Array
    """(n,) The mean loss E at each recorded epoch, without the penalty."""
    validation_error: Array | None
    """(n,) The same on the validation set, if there is one."""
    networks: list[Network] | None
    """The network at each recorded epoch, with ``keep_networks=True``."""
    best_epoch: int | None
    """The first recorded epoch of lowest validation error, if there is a validation set."""
    updates: int
    """How many times the parameters were changed."""
    stop_reason: str
    """Why it ended, which is ``"epochs"``, ``"target_error"`` or ``"patience"``."""

    def _facts(self) -> dict[str, str]:
        facts = {
            "network": summaries.shape(self.network.shape),
            "epochs": f"{self.epochs[-1]:,}",
            "updates": f"{self.updates:,}",
            "stopped by": self.stop_reason,
            "training error": f"{self.train_error[0]:.4g} → {self.train_error[-1]:.4g}",
        }
        if self.validation_error is not None:
            best = f"{self.validation_error.min():.4g} at epoch {self.best_epoch:,}"
            facts["best validation error"] = best
        return facts

    def __repr__(self) -> str:
        return "<Run: " + "; ".join(map(" ".join, self._facts().items())) + ">"

    def _repr_html_(self) -> str:
        return summaries.table("Run", self._facts())


def train(
    net: Network,
    X: ArrayLike,
    Y: ArrayLike,
    method: str = "standard",
    eta: float | Callable[[int], float] | None = None,
    epochs: int = 1000,
    l2: float = 0.0,
    momentum: float = 0.0,
    batch_size: int | None = None,
    shuffle: bool = True,
    seed: Seed = 0,
    target_error: float | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    patience: int | None = None,
    record_every: int = 1,
    keep_networks: bool = False,
    loss: str | None = None,
    optimizer: str = "sgd",
) -> Run:
    """Train a copy of ``net`` by back-propagation. The trained one is ``run.network``.

    Parameters
    ----------
    net : Network
        Where training starts. It is not changed.
    X, Y : (m, d) and (m, l)
        The examples, and targets that the outputs can reach. Y may be flat when l = 1.
    method : "standard" or "accumulated"
        One update for each example, or one for each batch, with the mean of its gradients.
    eta : number above 0, or a function of the epoch (0, 1, ...)
        The learning rate. None is 0.5 for sigmoid units under the squared error, and 0.001 for
        Adam. Elsewhere 0.5 would make wide networks diverge, so it is 1 / (n + 1), where n counts
        the hidden units and, unless those are sigmoid, the inputs too.
    epochs : int
        The most passes to make over the examples.
    l2 : number
        λ. Every update descends its error plus λ × Σ (weight or threshold)².
    momentum : number in [0, 1)
        μ. Each change gains μ times the change before it.
    batch_size : int
        For "accumulated" only: examples for each update. None is all of them.
        A short last batch is averaged over its own size.
    shuffle : bool
        Visit the examples in a new order each epoch. False is the listing's fixed order.
    seed : int or numpy.random.Generator
        Each epoch's order is the next ``permutation(m)`` of this generator.
    target_error : number
        Stop when the training error is this or less.
    validation : (X, Y)
        Examples to measure but not to train on. The best recorded network is returned.
        The columns of DataFrames are matched by name.
    patience : int
        Stop when the validation error has had no new low for this many epochs.
    record_every : int
        Measure the errors, and decide whether to stop, every this many epochs.
    keep_networks : bool
        Keep the network of each recorded epoch in ``run.networks``, up to 2 GB of them.
    loss : "squared" or "cross_entropy"
        None is the cross-entropy for a softmax output, and the squared error for any other.
    optimizer : "sgd" or "adam"
        Gradient descent, or Adam with its usual constants 0.9, 0.999 and 10⁻⁸.

    Raises
    ------
    DivergenceError
        If the error or the parameters grow to over a million times their natural size.
    """
    if not isinstance(net, Network):
        raise TypeError(f"net must be a bp.Network, such as bp.Network.random(2, 4, 1): {net!r}")
    net = net.replace()  # checks again arrays that the user may have edited
    sets = plan.data_sets(X, Y, validation, net.d, net.l, net.output)
    m = len(sets[0][0])
    size, loss = plan.batch_size(method, batch_size, m), inputs.loss(loss, net.output)
    rule = Rule(size, loss, l2, momentum, optimizer)
    rates = plan.rates(_default_eta(net, rule) if eta is None else eta)
    record = Record(net, sets, epochs, record_every, target_error, patience, keep_networks)
    rng = np.random.default_rng(seed) if shuffle and size < m else None

    with (
        compiled.learner(net, rule, sets[0][0]) or nullcontext(Learner(net, rule)) as learner,
        progress(record.limit, m * net.size) as show,
        np.errstate(over="ignore", invalid="ignore"),  # the record notices a run that diverges
    ):
        record.add(net.parameters.flat()[None], learner.errors)
        while not record.stop_reason:  # line 9
            show(record.epoch)
            ahead = record.next_epochs()
            orders = np.tile(np.arange(m), (len(ahead), 1))
            if rng is not None:
                rng.permuted(orders, axis=1, out=orders)
            record.add(learner.learn(*sets[0], orders, rates(ahead)), learner.errors)
    if record.stop_reason == "diverged":
        raise DivergenceError(record.epoch, float(rates(range(max(record.epoch, 1))[-1:])[0]))
    epochs_seen, errors = np.concatenate(record.epochs), np.hstack(record.errors)
    watched = validation is not None
    return Run(
        network=with_parameters(net, record.best),
        epochs=epochs_seen,
        train_error=errors[0],
        validation_error=errors[1] if watched else None,
        networks=record.networks if keep_networks else None,
        best_epoch=record.best_epoch if watched else None,
        updates=record.epoch * -(-m // size),
        stop_reason=record.stop_reason,
    )


def _default_eta(net: Network, rule: Rule) -> float:
    if rule.optimizer == "adam":
        return 0.001
    if set(net.activations) == {"sigmoid"} and rule.loss == "squared":
        return 0.5
    behind_sigmoids = net.activation == "sigmoid" and len(net.layers) > 1
    return 1 / (sum(net.shape[1:-1] if behind_sigmoids else net.shape[:-1]) + 1)


class Learner:
    """Epochs of the NumPy step. ``bpkit.compiled`` does the same, much faster."""

    def __init__(self, net: Network, rule: Rule) -> None:
        self.net, self.rule = net.replace(), rule
        self.optimizer = (
            algorithm.Adam(self.net, rule.loss, rule.l2)
            if rule.optimizer == "adam"
            else algorithm.Descent(self.net, rule.loss, rule.l2, rule.mu)
        )

    def learn(self, X: Array, Y: Array, orders: Orders, etas: Array) -> Array:
        """Run an epoch for each order. Return the parameters after each: (epochs, net.size)."""
        trail, size = [], self.rule.batch_size
        for order, eta in zip(orders, etas, strict=True):  # line 2
            for first in range(0, len(X), size):  # line 3
                rows = order[first : first + size]
                self.optimizer.step(X[rows], Y[rows], eta)  # lines 4 to 7
            trail.append(self.net.parameters.flat())
        return np.array(trail)

    def errors(self, trail: Array, X: Array, Y: Array) -> Array:
        """E for each row of parameters."""
        networks = (with_parameters(self.net, p) for p in trail)
        return np.array([algorithm.mean_error(net, X, Y, self.rule.loss) for net in networks])
