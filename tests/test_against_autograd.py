"""Gradients and whole runs, on random shapes, against automatic differentiation."""

from itertools import product

import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

import bpkit as bp
from bpkit import compiled
from bpkit._support.plan import Rule
from bpkit.compiled import delayed, driver, sideways

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=8)
widths = st.integers(1, 6) | st.sampled_from([9, 17, 40])
shapes = st.tuples(widths, st.lists(widths, max_size=3), widths, st.integers(1, 9))

F = {
    "sigmoid": lambda z: 1 / (1 + anp.exp(-z)),
    "tanh": anp.tanh,
    "relu": lambda z: anp.where(z > 0, z, 0),
    "linear": lambda z: z,
    "softmax": lambda z: anp.exp(z) / anp.sum(anp.exp(z), axis=1, keepdims=True),
}
PAIRINGS = [*product(F, ["squared"]), ("sigmoid", "cross_entropy"), ("softmax", "cross_entropy")]
KINDS = pytest.mark.parametrize(
    "kind", [(f, *pair) for f in ["sigmoid", "tanh", "relu"] for pair in PAIRINGS], ids="-".join
)
ZHOU = "sigmoid", "sigmoid", "squared"


def objective(p, X, Y, kind, l2):
    hidden, output, loss = kind
    for n in range(0, len(p), 2):
        X = F[output if n == len(p) - 2 else hidden](X @ p[n] - p[n + 1])
    if loss == "squared":
        losses = (X - Y) ** 2 / 2
    else:
        losses = -Y * anp.log(X) - ((1 - Y) * anp.log(1 - X) if output == "sigmoid" else 0)
    return anp.sum(losses) / len(X) + l2 * sum(anp.sum(part**2) for part in p)


slopes = autograd.grad(objective)


def problem(d, q, l, m, kind):
    rng, (hidden, output, _) = np.random.default_rng([d, l, m]), kind
    l += output == "softmax"
    X = rng.normal(size=(m, d)) * (rng.random((m, d)) < 0.7)
    Y = rng.dirichlet(np.ones(l), m) if output == "softmax" else rng.random((m, l))
    return bp.Network.random(d, q, l, rng, output=output, activation=hidden), X, Y


def momentum(p, mu):
    changes = [0] * len(p)

    def step(gradient, eta):
        for n, part in enumerate(p):
            changes[n] = mu * changes[n] - eta * gradient[n]
            part += changes[n]

    return step


def adam(p):
    """scikit-learn's. It adds its epsilon before the correction, so we scale that to match."""
    theirs = AdamOptimizer(p)

    def step(gradient, eta):
        theirs.learning_rate_init = eta
        theirs.epsilon = 1e-8 * np.sqrt(1 - 0.999 ** (theirs.t + 1))
        theirs.update_params(p, gradient)

    return step


def assert_run_is_the_listing(net, X, Y, kind, size, l2=0, mu=0, shuffle=True, record_every=1):
    """Train three epochs with one autograd call an update, and in both of bpkit's ways."""
    options = {"method": "accumulated", "batch_size": size} if size != 1 else {}
    options |= {"optimizer": "adam"} if mu == "adam" else {"momentum": mu}
    options |= {"l2": l2, "loss": kind[2], "shuffle": shuffle, "record_every": record_every}
    etas, rng, size = [0.01, 0.005, 0.002], np.random.default_rng(7), size or len(X)

    p = list(net.replace().parameters)
    step = adam(p) if mu == "adam" else momentum(p, mu)
    errors, updates = [objective(p, X, Y, kind, 0)], 0
    for eta in etas:
        order = rng.permutation(len(X)) if shuffle else np.arange(len(X))
        for rows in np.split(order, range(size, len(X), size)):
            step(slopes(p, X[rows], Y[rows], kind, l2), eta)
            updates += 1
        errors.append(objective(p, X, Y, kind, 0))

    for learner in compiled.learner, lambda *_: None:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(compiled, "learner", learner)
            run = bp.train(net, X, Y, eta=etas.__getitem__, epochs=3, seed=7, **options)
        for ours, theirs in zip(run.network.parameters, p, strict=True):
            assert_allclose(ours, theirs, rtol=0, atol=1e-9 if mu == "adam" else 1e-11)
        assert_allclose(run.train_error, np.array(errors)[run.epochs], rtol=1e-8)
        assert run.updates == updates


@KINDS
@seeded
@given(shapes, st.sampled_from([0, 0.03]))
def test_error_and_gradient(kind, shape, l2):
    net, X, Y = problem(*shape, kind)
    arguments, ours = (list(net.parameters), X, Y, kind, l2), (net, X, Y, l2, kind[2])
    assert bp.error(*ours) == pytest.approx(objective(*arguments), rel=1e-11)
    for part, theirs in zip(bp.gradient(*ours), slopes(*arguments), strict=True):
        assert_allclose(part, theirs, atol=1e-12)
    assert_allclose(net.predict(X), bp.forward(net, X).y_hat)


@KINDS
def test_numerical_gradient(kind):
    arguments = *problem(3, [4, 3], 2, 5, kind), 0.03, kind[2]
    assert_allclose(
        bp.numerical_gradient(*arguments).flat(), bp.gradient(*arguments).flat(), atol=1e-8
    )


@KINDS
@pytest.mark.parametrize("mu", [0, 0.9, "adam"])
@settings(seeded, max_examples=4)
@given(shapes, st.sampled_from([2, 4, 50, None]), st.sampled_from([0, 0.03]), st.booleans())
def test_every_kind_of_run(kind, mu, shape, size, l2, shuffle):
    for each in 1, size:
        assert_run_is_the_listing(*problem(*shape, kind), kind, each, l2, mu, shuffle)


@settings(seeded, max_examples=60)
@given(shapes, st.sampled_from([0, 0.03]), st.sampled_from([0, 0.9]), st.sampled_from([1, 2, 5]))
def test_standard_bp(shape, l2, mu, record_every):
    assert_run_is_the_listing(*problem(*shape, ZHOU), ZHOU, 1, l2, mu, True, record_every)


@pytest.mark.parametrize(("l2", "mu"), [(0, 0), (0.03, 0), (0, 0.9), (0.03, 0.5)])
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    ("d", "q", "l"), [(61, 30, 1), (131, [37, 5], 3), (90, [], 22), (33, 1100, 3)]
)
def test_delayed_updates(d, q, l, sparse, l2, mu):
    """Two whole groups, and a short one."""
    net, X, Y = problem(d, q, l, 2 * delayed.GROUP + 3, ZHOU)
    if sparse:
        X[X < 1] = X[4] = 0
    learner = compiled.learner(net, Rule(1, "squared", l2, mu, "sgd"), X)
    assert (learner.loop, learner.skips) == ("delayed", sparse)
    assert_run_is_the_listing(net, X, Y, ZHOU, 1, l2, mu)


@KINDS
@pytest.mark.parametrize(("d", "q", "l"), [(3, 1, 1), (2, [5, 3], 2), (6, [], 5)])
def test_tiny_networks_taken_sideways(kind, d, q, l):
    """Each epoch ends in a batch too short for that, and the two ways share their room."""
    net, X, Y = problem(d, q, l, 16, kind)
    assert net.size <= sideways.TINY
    for size, mu in (1, 0), (7, "adam"), (13, 0.5):
        assert_run_is_the_listing(net, X, Y, kind, size, 0.01, mu)


@pytest.mark.parametrize("size", [1, 7, None])
@pytest.mark.parametrize("q", [1, 21, [150, 3]])
def test_mostly_zero_inputs(q, size):
    net, X, Y = problem(41, q, 3, 135, ZHOU)
    X[X < 1] = X[4] = 0
    assert_run_is_the_listing(net, X, Y, ZHOU, size, 0.01, "adam" if size == 7 else 0)


@pytest.mark.parametrize("size", [1, 40, None])
def test_layers_too_large_for_the_cache_and_wide_enough_for_blas(size):
    net, X, Y = problem(33, [258, 261], 2, 5 if size == 1 else 340, ZHOU)
    assert_run_is_the_listing(net, X, Y, ZHOU, size, 0.01, 0.5)


@pytest.mark.parametrize("mu", [0.5, "adam"])
def test_an_update_that_threads_share(mu):
    """The last batch has fewer examples than there are threads."""
    assert_run_is_the_listing(*problem(300, [150, 9], 3, 129, ZHOU), ZHOU, 64, 0.01, mu)


@pytest.mark.parametrize("size", [None, 700, 1200])
@pytest.mark.parametrize("shape", [(3, 2, 1), (20, 90, 3), (200, [90, 9], 3)])
def test_more_rows_than_one_block_or_one_thread(shape, size):
    net, X, Y = problem(*shape, 1501, ZHOU)
    assert_run_is_the_listing(net, X, Y, ZHOU, size, 0.01, 0.5)
    theirs = slopes(list(net.parameters), X, Y, ZHOU, 0.01)[0]
    assert_allclose(bp.gradient(net, X, Y, 0.01)[0], theirs)
    assert_allclose(net.predict(X), bp.forward(net, X).y_hat)


@pytest.mark.parametrize(("size", "mu"), [(1, 0), (1, 0.9), (3, "adam"), (None, 0)])
def test_an_epoch_that_is_cut_into_several_calls(size, mu, monkeypatch):
    monkeypatch.setattr(driver, "WORK_A_CALL", 200)
    assert_run_is_the_listing(*problem(3, 4, 2, 20, ZHOU), ZHOU, size, mu=mu)


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_cross_entropy_of_a_sure_and_wrong_answer_is_finite(output):
    net = bp.Network.from_layers([([[0, 0]], [1000, -1000])], output=output)
    run = bp.train(net, [[0]], [[1, 0]], epochs=0, loss="cross_entropy")
    assert run.train_error[0] == bp.error(net, [[0]], [[1, 0]], loss="cross_entropy") == 2000
