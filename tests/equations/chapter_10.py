"""Worlds for deep networks. The terms and the updates come from the chapter's own cells."""

from functools import partial

import numpy as np
from scipy.special import softmax
from sklearn.metrics import log_loss

import bpkit as bp
from tests.equations import worlds
from tests.equations.cells import defined

SIZES = [4, 3, 5, 6, 2]


def chapter():
    """The names that the chapter defines, up to its exercises, with no figure or experiment."""
    wanted = ["def forward", "def backward", "def step", "def flat", "net, x, y =", "def start"]
    wanted += ["def measure", 'ACTIVATIONS["tanh"]', "def cross_entropy", "def train"]
    return defined("10-beyond-one-layer", *wanted)


def deep(s, layers, x, y, activation="sigmoid", term="squared"):
    """Every layer's symbols for one example, and one step with η = 0.5."""
    code, L, eta = chapter(), s.let("L", len(layers)), s.let(r"\eta", 0.5)
    f = s.let("f", code["ACTIVATIONS"][activation][0])
    s.let("q", [len(x), *(len(theta) for _, theta in layers)], first=0)
    b = s.let("b^(0)", x)
    for n, (W, theta) in enumerate(layers, start=1):
        W, theta = s.let(rf"w^({n}) | \mathbf{{W}}^({n})", W), s.let(rf"\theta^({n})", theta)
        z = s.let(rf"z^({n}) | \mathbf{{z}}^({n})", b @ W - theta)
        b = s.let(f"b^({n})" + r" | \hat y" * (n == L), f(z) if n < L else bp.sigmoid(z))
    s.let("y", y)
    s.ranges["j"] = range(1, s.let("l", len(y)) + 1)
    s.let("E_k", 0.5 * np.sum((b - y) ** 2))
    if term == "cross_entropy":
        # A target between 0 and 1 counts as a 1 and a 0 with those weights.
        shares = np.r_[y, 1 - y]
        truth = np.repeat([1, 0], len(y))
        s.let("C_k", log_loss(truth, np.tile(b, 2), sample_weight=shares, normalize=False))

    values = code["forward"](layers, x, activation)
    terms = code["backward"](layers, values, s.let("g", code[term](values[-1], y)), activation)
    after = code["step"](layers, x[None], y[None], eta, activation, code[term])
    for n, (e, old, new) in enumerate(zip(terms, layers, after, strict=True), start=1):
        s.let(rf"e^({n}) | \mathbf{{e}}^({n})", e)
        s.let(rf"\Delta w^({n})", new[0] - old[0])
        s.let(rf"\Delta \theta^({n})", new[1] - old[1])
    return terms


def random_case(s):
    layers = chapter()["start"](SIZES, s.rng)
    return layers, s.rng.normal(size=SIZES[0]), s.rng.uniform(size=SIZES[-1])


def in_layer(s, n, activation):
    deep(s, *random_case(s), activation)
    s.let("n", n)
    s.ranges |= {"i": range(1, SIZES[n - 1] + 1), "h": range(1, SIZES[n] + 1)}


def thin(s):
    """One unit a layer, with weights no larger than 1, so that no symbol needs a subscript."""
    layers = [(s.rng.choice([-1, 1]) * s.rng.uniform(0.8, 1, (1, 1)), [0.2]) for _ in range(4)]
    deep(s, [(W, np.array(theta)) for W, theta in layers], np.array([0.3]), np.array([1.0]))
    for n in range(1, len(layers) + 1):
        for letter in "wze":
            s.let(f"{letter}^({n})", s.values[f"{letter}^({n})"].item())


def deeper_example(s):
    net, x, y = bp.datasets.running_example()
    deep(s, [(net.v, net.gamma), (net.w, net.theta), (net.w, net.theta)], x, y)


def cross_entropy(s):
    deep(s, *random_case(s), term="cross_entropy")


def one_number(s, sign):
    s.let("z", sign * s.rng.uniform(0.2, 2))
    s.let("f", worlds.sigmoid)
    s.let(r"\operatorname{ReLU}", chapter()["ACTIVATIONS"]["ReLU"][0])


def any_calculation(s):
    u = s.let("u", s.rng.normal())
    t = s.let("t", np.array([np.sin(u), u**2, 3 - u]))
    s.let("R", len(t))
    s.let("E", t[0] * t[1] + np.exp(t[2] * t[0]))


class Counted(np.ndarray):
    """An array that tallies the multiplications in every @."""

    tally = 0

    def __matmul__(self, W):
        Counted.tally += self.size * W.shape[1]
        return super().__matmul__(W)


def cost(function, layers, *example, **options):
    Counted.tally = 0
    function(layers, *(a[None].view(Counted) for a in example), **options)
    return Counted.tally


def counted(s):
    code, (layers, x, y) = chapter(), random_case(s)
    deep(s, layers, x, y)
    s.let("M", cost(code["forward"], layers, x, activation="tanh"))


def softmax_output(s):
    s.ranges["j"] = range(1, s.let("l", 4) + 1)
    y = s.let("y", s.rng.dirichlet(np.ones(4)))
    y_hat = s.let(r"\hat y", softmax(s.let("z", s.rng.normal(size=4))))
    s.let("C_k", log_loss(range(4), [y_hat] * 4, sample_weight=y, normalize=False))


DEFAULT = [partial(in_layer, n=n, activation=f) for n in (1, 2, 3) for f in ("sigmoid", "tanh")]
WORLDS = {
    label: its_worlds
    for labels, its_worlds in {
        "eq-deep-example eq-deep-by-hand": [deeper_example],
        "eq-deep-product eq-deep-bound": [thin],
        "eq-tanh eq-relu eq-tanh-sigmoid eq-tanh-slope": [
            partial(one_number, sign=sign) for sign in (1, -1)
        ],
        "eq-cross-entropy eq-cross-entropy-slope eq-cross-entropy-term": [cross_entropy],
        "eq-reverse-mode": [any_calculation],
        "eq-forward-cost": [counted],
        "eq-softmax eq-softmax-error eq-softmax-term": [softmax_output],
    }.items()
    for label in labels.split()
}
