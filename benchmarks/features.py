"""Everything else that a reader waits for, each through the call that they make."""

import os
import shutil
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes, load_digits, load_iris
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bpkit as bp
from benchmarks.report import Table
from benchmarks.timing import race, seconds
from benchmarks.training import made_up
from bpkit._support.inputs import Array
from tools import execute, pages

XOR = "import bpkit as bp; bp.train(bp.Network.random(2, 4, 1), *bp.datasets.xor())"


def start_up() -> Table:
    """Seconds in a new process, Python's own start included."""

    def python(code: str, **env: str) -> None:
        subprocess.run([sys.executable, "-c", code], env=os.environ | env, check=True)

    def cold() -> None:
        with TemporaryDirectory() as empty:
            python(XOR, NUMBA_CACHE_DIR=empty)

    table = Table(["In a new process", "Seconds"])
    calls = {
        "`import bpkit`": lambda: python("import bpkit"),
        "XOR trained, with Numba's cache warm": lambda: python(XOR),
        "XOR trained, the first time ever": cold,
    }
    for name, time in race(calls).items():
        table.add(name, time)
    return table


def by_hand(net: bp.Network, X: Array, Y: Array | None = None) -> Any:
    """The prediction, or with Y the gradient, in plain NumPy with no check of the input."""
    b = 1 / (1 + np.exp(net.gamma - X @ net.v))
    y_hat = 1 / (1 + np.exp(net.theta - b @ net.w))
    if Y is None:
        return y_hat
    g = y_hat * (1 - y_hat) * (Y - y_hat) / len(X)
    e = b * (1 - b) * (g @ net.w.T)
    return -X.T @ e, e.sum(axis=0), -b.T @ g, g.sum(axis=0)


def right_step(
    v: Array, gamma: Array, w: Array, theta: Array, x: Array, y: Array, eta: float
) -> Any:
    net = bp.Network(v, gamma, w, theta)
    return [p - eta * d for p, d in zip(net.parameters, bp.gradient(net, [x], [y]), strict=True)]


def wrong_step(*arguments: Any) -> Any:
    return [-part for part in right_step(*arguments)]


def calls() -> Table:
    table = Table(["Call", "Input", "bpkit, ms", "Peer", "Peer, ms", "Lead"])

    def row(name: str, size: str, ours: Any, peer: str = "", theirs: Any = None) -> None:
        with warnings.catch_warnings(action="ignore"):  # scikit-learn's, of max_iter
            times = race({"ours": ours, "theirs": theirs} if peer else {"ours": ours})
        rival = (1e3 * times["theirs"], times["theirs"] / times["ours"]) if peer else ("", "")
        table.add(f"`{name}`", size, 1e3 * times["ours"], peer, *rival)

    for m, d, q, l in (4, 2, 4, 1), (100_000, 2, 4, 1), (100_000, 64, 30, 10):
        net, (X, Y) = bp.Network.random(d, q, l), made_up(m, d, l)
        size, plain = f"{d}-{q}-{l}, {m:,} rows", partial(by_hand, net, X)
        row("predict", size, partial(net.predict, X), "NumPy", plain)
        row("gradient", size, partial(bp.gradient, net, X, Y), "NumPy", partial(plain, Y))
    row("check_step", "a right step", lambda: bp.check_step(right_step))
    row("check_step", "a step that fits no known mistake", lambda: bp.check_step(wrong_step))

    x = np.linspace(-2 * np.pi, 2 * np.pi, 200)
    classifiers, regressors = (bp.BPClassifier(), MLPClassifier), (bp.BPRegressor(), MLPRegressor)
    for (ours, mlp), tables in {
        classifiers: {"iris": load_iris(return_X_y=True), "digits": load_digits(return_X_y=True)},
        regressors: {"a sine": (x[:, None], np.sin(x)), "diabetes": load_diabetes(return_X_y=True)},
    }.items():
        for name, (X, y) in tables.items():
            theirs = make_pipeline(StandardScaler(), mlp(random_state=0))
            for method, arguments in ("fit", (X, y)), ("predict", (X,)):
                mine, rival = (partial(getattr(e, method), *arguments) for e in (ours, theirs))
                row(f"{type(ours).__name__}.{method}", name, mine, mlp.__name__, rival)

    rng = np.random.default_rng(0)
    melons = bp.datasets.watermelon_table("zh")
    files = {
        "17 melons": melons,
        "100,000 melons": melons.sample(100_000, replace=True, random_state=rng),
        "100,000 × 12 numbers": pd.DataFrame(rng.random((100_000, 12)).round(4)).add_prefix("x"),
    }
    with TemporaryDirectory() as folder:
        for name, frame in files.items():
            frame.to_csv(path := Path(folder, "table.csv"), index=False)
            row(
                "read_table",
                name,
                partial(bp.read_table, path),
                "pandas",
                partial(pd.read_csv, path),
            )
    return table


def chapters() -> Table:
    """Seconds to start a kernel and run every cell, solutions included, once."""
    table = Table(["Page", "Seconds"])
    for path in pages.with_code():
        table.add(pages.title(path), seconds(partial(execute.run, pages.read(path), frames=False)))
    return table


def build() -> Table:
    """`make book`, with both editions and every frame. It starts by deleting ``_build``."""
    make = partial(
        subprocess.run, [sys.executable, "-m", "tools.book"], check=True, stdout=subprocess.DEVNULL
    )
    table = Table(["`make book`", "Measured"])
    shutil.rmtree(pages.BUILD, ignore_errors=True)
    with TemporaryDirectory() as empty:
        cold = os.environ | {"NUMBA_CACHE_DIR": empty}
        table.add("from clean, with nothing compiled", f"{seconds(partial(make, env=cold)):.0f} s")
    for folder in pages.editions().values():
        pages.find("04-algorithm-listing", folder).touch()
    table.add("after a chapter's prose is saved, in both editions", f"{seconds(make):.0f} s")
    size = sum(path.stat().st_size for path in pages.SITE.rglob("*") if path.is_file())
    table.add("size of the site", f"{size / 1e6:.0f} MB")
    return table
