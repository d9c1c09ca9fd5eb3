"""``bp.train`` beside the peers, under each of its options, and as the data grows."""

import subprocess
import sys
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np

import bpkit as bp
from benchmarks import peers
from benchmarks.mnist import read_digits
from benchmarks.report import Table
from benchmarks.timing import race
from bpkit._support.inputs import Array


class Case(NamedTuple):
    name: str
    net: bp.Network
    X: Array
    Y: Array
    epochs: int


def made_up(m: int, d: int, l: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    return rng.normal(size=(m, d)), rng.random((m, l))


def cases(mnist: Path | None) -> list[Case]:
    """Problems from the book, then awkward shapes with dense random data.

    The last four are held out: never tune the loops to them.
    """
    wide, images = "random", made_up(5000, 784, 10)
    if mnist:
        X, labels = read_digits(mnist, "train", 5000)
        wide, images = "MNIST", (X, np.eye(10)[labels])
    problems = [
        ("XOR", 2, bp.datasets.xor(), 10_000),
        ("XOR", 4, bp.datasets.xor(), 10_000),
        ("watermelon", 10, bp.datasets.watermelon(), 1000),
        ("digits", 30, bp.datasets.digits(), 10),
        (wide, 30, images, 4),
        (wide, 100, images, 4),
        ("random", 8, made_up(40, 1, 1), 1000),
        ("random", 200, made_up(100, 1, 1), 150),
        ("random", 13, made_up(333, 37, 7), 50),
        ("random", 47, made_up(1000, 5, 23), 15),
        ("random", 51, made_up(2000, 500, 3), 8),
        ("held out", 6, made_up(150, 3, 2), 300),
        ("held out", 25, made_up(700, 11, 1), 50),
        ("held out", 18, made_up(900, 120, 5), 20),
        ("held out", 70, made_up(1500, 260, 26), 10),
    ]
    nets = [bp.Network.random(X.shape[1], q, Y.shape[1]) for _, q, (X, Y), _ in problems]
    return [
        Case(f"{net.d}-{net.q}-{net.l}, {data}, {len(X):,} rows", net, X, Y, epochs)
        for net, (data, _, (X, Y), epochs) in zip(nets, problems, strict=True)
    ]


def against_peers(cases: list[Case], method: str, rivals: dict[str, Any]) -> Table:
    """µs for each example, and the fastest peer's time over ours."""
    table = Table(["Network, data", "bpkit", *rivals, "Lead"])
    for name, net, X, Y, epochs in cases:
        size = 1 if method == "standard" else len(X)
        if size > 1:  # enough updates that our two records of the error are a small part
            epochs = max(epochs, 40)
        calls = {}
        for peer, prepare in {"bpkit": peers.bpkit, **rivals}.items():
            try:
                calls[peer] = prepare(net, X, Y, size, epochs)
            except ImportError:
                continue
        if "JAX" in calls:
            ends = zip(calls["bpkit"]().network.parameters, calls["JAX"](), strict=True)
            for ours, theirs in ends:
                np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9, err_msg=name)
        cost = {peer: 1e6 * time / (epochs * len(X)) for peer, time in race(calls).items()}
        ours = cost.pop("bpkit")
        theirs = (cost.get(peer, "missing") for peer in rivals)
        table.add(name, ours, *theirs, min(cost.values()) / ours)
    return table


def summary(standard: Table, accumulated: Table) -> Table:
    """Our time and our lead from each of those two tables, with the fastest peer's name."""

    def best(table: Table, row: tuple[Any, ...]) -> tuple[float, str]:
        theirs = zip(row[2:-1], table.titles[2:-1], strict=True)
        return row[1], f"{row[-1]:.2f} {min(p for p in theirs if p[0] != 'missing')[1]}"

    table = Table(["Network, data", "Standard, µs", "Lead", "Accumulated, µs", "Lead"])
    for one, all_ in zip(standard.rows, accumulated.rows, strict=True):
        table.add(one[0], *best(standard, one), *best(accumulated, all_))
    means = [geometric_mean(row[-1] for row in each.rows) for each in (standard, accumulated)]
    table.add("Geometric mean", "", f"{means[0]:.1f}", "", f"{means[1]:.1f}")
    return table


def options(cases: list[Case]) -> Table:
    """µs for each example of the calls that students really make."""
    table = Table(["Call", *(case.name.split(",")[0] for case in cases)])
    calls: dict[str, dict[str, Any]] = {
        "default": {},
        "`validation` of the same size": {"validation": ...},
        "`l2=1e-4`": {"l2": 1e-4},
        '`"accumulated"`': {"method": "accumulated"},
        '`"accumulated"`, `batch_size=10`': {"method": "accumulated", "batch_size": 10},
    }
    for title, settings in calls.items():
        runs = {}
        for name, net, X, Y, epochs in cases:
            given = settings | {"validation": (X, Y)} if "validation" in settings else settings
            runs[name] = partial(bp.train, net, X, Y, epochs=epochs, **given)
        times = race(runs, pause=0)
        table.add(title, *(1e6 * times[c.name] / (c.epochs * len(c.X)) for c in cases))
    return table


def momentum(cases: list[Case]) -> Table:
    """µs for each example of standard BP, without and with momentum."""
    table = Table(["Network, data", "Plain", "With momentum", "Ratio"])
    for name, net, X, Y, epochs in cases:
        run = partial(bp.train, net, X, Y, eta=peers.ETA, epochs=epochs, record_every=epochs)
        plain, carried = race({mu: partial(run, momentum=mu) for mu in (0, 0.5)}, pause=0).values()
        table.add(name, *(1e6 * t / (epochs * len(X)) for t in (plain, carried)), carried / plain)
    return table


def peak_memory(call: Callable[[], object]) -> int:
    """The most bytes that ``call`` holds at once. NumPy and Numba both report to tracemalloc."""
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth() -> Table:
    """The default call on a 64-30-10 network, as the rows grow tenfold."""
    table = Table(
        ["Method", "Rows", "Time, ms", "Ten times the rows", "Ratio", "Extra memory ÷ data"]
    )
    net = bp.Network.random(64, 30, 10)
    for method in "standard", "accumulated":
        for m in 2_000, 50_000:
            data = {n: made_up(n, 64, 10) for n in (m, 10 * m)}
            runs = {n: partial(bp.train, net, *data[n], method, epochs=3) for n in data}
            small, large = race(runs).values()
            memory = peak_memory(runs[10 * m]) / sum(part.nbytes for part in data[10 * m])
            table.add(method, f"{m:,}", 1e3 * small, 1e3 * large, large / small, memory)
    return table


def busy() -> Table:
    """Fits on the digits, alone and beside two processes that never rest."""
    X, Y = bp.datasets.digits()
    wide, names = bp.Network.random(64, 300, 10), Y.argmax(axis=1)
    fits: dict[str, Callable[[], object]] = {
        "standard": partial(bp.train, wide, X, Y, epochs=30),
        "accumulated": partial(bp.train, wide, X, Y, "accumulated", epochs=60),
        "batches of 128": partial(bp.train, wide, X, Y, "accumulated", epochs=60, batch_size=128),
        "`BPClassifier`": partial(bp.BPClassifier().fit, X, names),
    }
    alone = race(fits)
    neighbours = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        crowded = race(fits)
    finally:
        for process in neighbours:
            process.kill()
            process.wait()
    table = Table(["Fit", "Alone, ms", "Beside two, ms", "Ratio"])
    for name in fits:
        table.add(name, 1e3 * alone[name], 1e3 * crowded[name], crowded[name] / alone[name])
    return table
