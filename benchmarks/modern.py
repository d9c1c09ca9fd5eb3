"""ReLU, softmax and Adam in mini-batches, beside JAX and PyTorch: float64, and in a fixed order."""

from functools import partial
from typing import Any

import numpy as np

import bpkit as bp
from benchmarks.peers import Call
from benchmarks.report import Table
from benchmarks.timing import race
from bpkit._support.inputs import Array

ETA = 0.001
# The shape, the batch size, the batches in an epoch, and the epochs.
# The last three are held out: never tune the loops to them.
CASES = [
    ((4, 16, 16, 3), 16, 10, 400),
    ((13, 24, 5), 8, 25, 150),
    ((9, 20, 12, 7, 2), 24, 12, 200),
    ((30, 40, 20, 4), 20, 25, 60),
    ((64, 64, 32, 10), 32, 50, 20),
    ((784, 128, 64, 10), 64, 50, 20),
    ((784, 128, 64, 10), 64, 50, 4),  # so short that our two records of the error count
    ((6, 10, 3), 12, 15, 400),
    ((21, 32, 16, 6), 16, 20, 100),
    ((3, 28, 28, 2), 32, 10, 150),
]


def bpkit(net: bp.Network, X: Array, Y: Array, size: int, epochs: int) -> Call:
    options: dict[str, Any] = {"batch_size": size, "shuffle": False, "record_every": epochs}
    return partial(bp.train, net, X, Y, "accumulated", ETA, epochs, optimizer="adam", **options)


def jax(net: bp.Network, X: Array, Y: Array, size: int, epochs: int) -> Call:
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    each = jax.tree.map

    def loss(layers: Any, x: Any, y: Any) -> Any:
        for W, theta in layers[:-1]:
            x = jax.nn.relu(x @ W - theta)
        return -(y * jax.nn.log_softmax(x @ layers[-1][0] - layers[-1][1])).sum() / size

    def update(state: Any, batch: Any) -> Any:
        p, u, s, t = state
        G = jax.grad(loss)(p, *batch)
        u = each(lambda u, G: 0.9 * u + 0.1 * G, u, G)
        s = each(lambda s, G: 0.999 * s + 0.001 * G**2, s, G)
        a, b = 1 / (1 - 0.9**t), 1 / (1 - 0.999**t)
        p = each(lambda p, u, s: p - ETA * a * u / (jnp.sqrt(b * s) + 1e-8), p, u, s)
        return (p, u, s, t + 1), None

    @jax.jit
    def train(p: Any, data: Any) -> Any:
        zero = each(jnp.zeros_like, p)
        state = p, zero, zero, 1.0
        return jax.lax.scan(lambda s, _: jax.lax.scan(update, s, data), state, length=epochs)[0][0]

    batches = X.reshape(-1, size, net.d), Y.reshape(-1, size, net.l)
    arguments = jax.device_put((net.layers, batches))
    return lambda: jax.block_until_ready(train(*arguments))


def pytorch(net: bp.Network, X: Array, Y: Array, size: int, epochs: int) -> Call:
    import torch

    labels = torch.tensor(Y.argmax(axis=1))
    batches = list(zip(torch.tensor(X).split(size), labels.split(size), strict=True))

    def train() -> None:
        layers = [[torch.tensor(a, requires_grad=True) for a in (W, -t)] for W, t in net.layers]
        adam = torch.optim.Adam([a for layer in layers for a in layer], lr=ETA, fused=True)
        for x, y in batches * epochs:
            adam.zero_grad()
            for W, bias in layers[:-1]:
                x = torch.addmm(bias, x, W).relu()
            W, bias = layers[-1]
            torch.nn.functional.cross_entropy(torch.addmm(bias, x, W), y).backward()
            adam.step()

    return train


def against_peers() -> Table:
    """µs for each update, and the fastest peer's time over ours."""
    rivals = {"JAX": jax, "PyTorch": pytorch}
    table = Table(["Network", "Batch", "Epochs", "bpkit", *rivals, "Lead"])
    for (d, *q, l), size, batches, epochs in CASES:
        rng = np.random.default_rng(0)
        X, Y = rng.normal(size=(size * batches, d)), np.eye(l)[rng.choice(l, size * batches)]
        net = bp.Network.random(d, q, l, activation="relu", output="softmax")
        ours = bpkit(net, X, Y, size, 1)().network.layers
        for (W, _), (theirs, _) in zip(ours, jax(net, X, Y, size, 1)(), strict=True):
            np.testing.assert_allclose(W, theirs, rtol=0, atol=1e-8)
        calls = {n: call(net, X, Y, size, epochs) for n, call in ({"": bpkit} | rivals).items()}
        own, *others = (1e6 * time / (epochs * batches) for time in race(calls).values())
        table.add("-".join(map(str, net.shape)), size, epochs, own, *others, min(others) / own)
    return table
