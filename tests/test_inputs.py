"""Input that must just work, and input that must get a clear error."""

import pickle
import warnings

import mpmath
import numpy as np
import pandas as pd
import pytest

import bpkit as bp

X, Y = bp.datasets.xor()
NET = bp.Network.random(2, 3, 1)


def changed(array, at, value):
    array = array.copy()
    array[at] = value
    return array


@pytest.mark.parametrize(
    ("X_", "Y_"),
    [
        (X.tolist(), Y.tolist()),
        (X.astype(int), Y.ravel().astype(bool)),
        (X.astype(np.float32), Y.astype(">f8")),
        (pd.DataFrame(X), pd.Series(Y.ravel())),
        (pd.DataFrame(X).astype("Int64"), pd.DataFrame(Y)),
        (np.broadcast_to(X, X.shape), np.broadcast_to(Y, Y.shape)),
        (np.repeat(X, 2, axis=1)[:, ::2], Y[::-1].copy()[::-1]),
        (np.asfortranarray(X), Y),
    ],
)
def test_forms_of_data(X_, Y_):
    assert bp.train(NET, X_, Y_, epochs=3).network == bp.train(NET, X, Y, epochs=3).network
    assert bp.error(NET, X_, Y_) == pytest.approx(bp.error(NET, X, Y))
    np.testing.assert_allclose(NET.predict(X_), NET.predict(X))


def test_flat_inputs():
    one_input = bp.Network.random(1, 3, 2)
    assert NET.predict([0, 1]).shape == (1,)
    assert one_input.predict([0, 1, 2]).shape == (3, 2)
    assert one_input.predict([0]).shape == (1, 2)
    assert one_input.predict(0.5).shape == (2,)
    assert [part.shape for part in bp.backward(NET, [0, 1], 1)] == [(1,), (3,)]


@pytest.mark.parametrize(
    "call", [bp.train, bp.error, bp.gradient, bp.backward, bp.numerical_gradient]
)
@pytest.mark.parametrize(
    ("X_", "Y_", "message"),
    [
        (changed(X, (2, 1), np.nan), Y, "X has NaN at row 2, column 1"),
        (X, changed(Y, 3, -np.inf), "Y has infinity at row 3, column 0"),
        (pd.DataFrame([[0, 1], [pd.NA, 1]], dtype="Int64"), [0, 1], "NaN at row 1, column 0"),
        (np.ma.masked_equal(X, 1), Y, "NaN at row 1, column 1"),
        (X, Y[:3], "4 examples, but Y has 3 rows"),
        (np.ones((4, 5)), Y, "5 values for each example, but the network has 2 inputs"),
        (X, np.ones((4, 3)), "3 values for each example, but the network has 1 outputs"),
        (np.ones((4, 2, 2)), Y, "reshape"),
        ([], [], "no examples"),
        (X[:0], Y[:0], "no examples"),
        ([["a", "b"]], [1], "real numbers"),
        ([[1, 2], [3]], [1, 0], "equal length"),
        (X + 1j, Y, "complex"),
    ],
)
def test_bad_data(call, X_, Y_, message):
    with pytest.raises(ValueError, match=message):
        call(NET, X_, Y_)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"eta": eta}, "eta must") for eta in [0, -1, np.nan, np.inf, "0.5", True]),
        *(({"l2": l2}, "l2 must") for l2 in [-1, np.nan, None]),
        ({"method": "batch"}, '"standard" or "accumulated", not \'batch\''),
        ({"optimizer": "rmsprop"}, "optimizer must"),
        ({"optimizer": "adam", "momentum": 0.9}, "its own momentum"),
        ({"loss": "mse"}, "loss must"),
        ({"eta": lambda epoch: 1 - epoch / 3}, r"eta\(4\) must"),
        ({"momentum": 1}, "momentum must"),
        ({"epochs": 2.5}, "epochs must"),
        ({"record_every": 0}, "record_every must"),
        ({"target_error": -1}, "target_error must"),
        ({"batch_size": 2}, 'method="accumulated"'),
        ({"batch_size": 0, "method": "accumulated"}, "batch_size must"),
        ({"patience": 5}, "Pass validation"),
        ({"patience": 0, "validation": (X, Y)}, "patience must"),
        ({"validation": X}, "must be a pair"),
        ({"validation": (X, Y[:2])}, "validation Y has 2 rows"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        bp.train(NET, X, Y, **options)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"v": NET.v.T}, r"they have \(3, 2\), \(3,\)"),
        ({"theta": 0.5}, "must have the shapes"),
        ({"gamma": [0, np.nan, 0]}, "gamma has NaN at position 1"),
        ({"v": np.ones((0, 3))}, "needs a unit"),
        ({"output": "step"}, "output must"),
        ({"activation": "softmax"}, "activation must"),
        ({"output": "softmax"}, "over one output"),
        ({"layers": [NET.v, NET.gamma]}, "a pair"),
        ({"layers": []}, "a pair"),
    ],
)
def test_bad_networks(changes, message):
    with pytest.raises(ValueError, match=message):
        NET.replace(**changes)
    edited = NET.replace()
    for name, value in changes.items():
        setattr(edited, name, value)
    with pytest.raises(ValueError, match=message):
        bp.train(edited, X, Y)


@pytest.mark.parametrize(
    ("output", "target", "message"),
    [
        ("sigmoid", [-0.07, 1], r'-0.07 at row 0.*Rescale.*output="linear"'),
        ("tanh", [-1, 1.5], "1.5 at row 0, column 1"),
        ("relu", [9, -1], "-1.0 at row 0, column 1"),
        ("softmax", [1, 1], "row 0 of Y .* adds up to 2"),
    ],
)
def test_only_training_refuses_a_target_out_of_reach(output, target, message):
    net, x = bp.Network.random(2, 3, 2, output=output), [0.3, 0.8]
    measured = bp.numerical_gradient(net, x, target)
    np.testing.assert_allclose(bp.gradient(net, x, target).flat(), measured.flat(), atol=1e-8)
    np.testing.assert_allclose(bp.backward(net, x, target).g, measured.theta, atol=1e-8)
    with pytest.raises(ValueError, match=message):
        bp.train(net, x, target)


@pytest.mark.parametrize("call", [bp.train, bp.error, bp.gradient, bp.backward])
@pytest.mark.parametrize("output", ["linear", "tanh", "relu"])
def test_cross_entropy_needs_probabilities(call, output):
    with pytest.raises(ValueError, match="compares probabilities"):
        call(NET.replace(output=output), X, Y, loss="cross_entropy")


@pytest.mark.parametrize("names", [["a", "b"], [0, 1]])
def test_validation_columns_are_matched_by_name(names):
    net, inputs = bp.Network.random(2, 3, 2), pd.DataFrame(X, columns=names)
    targets = pd.DataFrame(X * [0.9, 0.2], columns=names)
    for held_out in (inputs[names[::-1]], targets), (inputs, targets[names[::-1]]):
        run = bp.train(net, inputs, targets, epochs=20, validation=held_out)
        np.testing.assert_allclose(run.validation_error, run.train_error)
    with pytest.raises(ValueError, match="validation X has the columns"):
        bp.train(net, inputs, targets, validation=(inputs.set_axis([names[1], "c"], axis=1), X))


def test_a_start_for_relu_keeps_the_size_of_the_values():
    inputs = np.random.default_rng(0).normal(size=(200, 300))
    net = bp.Network.random(300, [300] * 10, 1, activation="relu")
    first, *_, last, _ = (np.mean(b**2) for b in bp.forward(net, inputs).values)
    assert 0.25 < last / first < 4  # Xavier's range would halve it at each layer


def test_the_names_at_other_depths():
    net = bp.Network.random(2, [5, 4], 1)
    assert (net.shape, net.q, net.size) == ((2, 5, 4, 1), [5, 4], 44)
    assert list(net.parameters._asdict()) == ["W1", "theta1", "W2", "theta2", "W3", "theta3"]
    assert bp.forward(net, X).b2.shape == bp.backward(net, X, Y).e2.shape == (4, 4)
    assert net.replace(theta3=[7]).layers[2][1] == 7
    with pytest.raises(AttributeError, match="no 'v'.*W1, theta1"):
        _ = net.v
    assert bp.Network.random(2, [3], 1) == NET == bp.Network.from_layers(NET.layers)
    assert pickle.loads(pickle.dumps(net.parameters)).W2.shape == (5, 4)


def test_random_starts():
    scaled, unit = bp.Network.random(50, 100, 200), bp.Network.random(50, 100, 200, init="unit")
    for part, r in zip(scaled.parameters, np.sqrt([0.04, 0.04, 0.02, 0.02]), strict=True):
        assert -r < part.min() < -0.9 * r and 0.9 * r < part.max() < r
    assert 0 < unit.parameters.flat().min() < 0.01 < 0.99 < unit.parameters.flat().max() < 1
    assert scaled.size == (50 + 200 + 1) * 100 + 200
    assert scaled == bp.Network.random(50, 100, 200) != bp.Network.random(50, 100, 200, seed=1)


@pytest.mark.parametrize("z", [-1e308, -800, -700, -40, -1, 0, 1e-9, 3, 40, 700, 1e308])
def test_sigmoid_in_both_tails(z):
    with warnings.catch_warnings(action="error"), mpmath.workdps(50):
        t = mpmath.exp(-mpmath.mpf(z))
        assert bp.sigmoid(z) == pytest.approx(float(1 / (1 + t)), rel=1e-15, abs=0)
        assert bp.sigmoid_derivative(z) == pytest.approx(float(t / (1 + t) ** 2), rel=1e-15, abs=0)


def test_sigmoid_at_infinity_and_nan():
    np.testing.assert_equal(bp.sigmoid([-np.inf, np.inf, np.nan]), [0, 1, np.nan])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("bad", "name"), [(np.nan, "NaN"), (-np.inf, "infinity")])
@pytest.mark.parametrize("q", [1, 4, 30])
@pytest.mark.parametrize("row", [0, 119_999])
def test_predict_names_a_bad_input_even_where_its_weights_are_0(bad, name, q, row):
    net, inputs = bp.Network.random(3, q, 1), changed(np.ones((120_000, 3)), (row, 2), bad)
    for _ in range(2):
        with pytest.raises(ValueError, match=f"X has {name} at row {row}, column 2"):
            net.predict(inputs)
        net.v[2] = 0


@pytest.mark.parametrize("name", ["activation", "output"])
def test_a_mistyped_activation_is_named_wherever_it_is_used(name):
    net = NET.replace()
    setattr(net, name, "sigmod")
    for use in net.predict, lambda X: bp.forward(net, X), lambda X: bp.gradient(net, X, Y):
        with pytest.raises(ValueError, match=f"{name} must be .* not 'sigmod'"):
            use(X)
