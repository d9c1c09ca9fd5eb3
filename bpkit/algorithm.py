"""Back-propagation in NumPy. Read it from the top, beside the listing in chapter 4.

X is (m, d) and Y is (m, l), with a row for each example. Standard BP takes one row at a time.
With one hidden layer, ``values`` is [x, b, y_hat] and ``terms`` is [e, g].
"""

from bpkit import equations as eq
from bpkit._support.arrays import blocks, log_total
from bpkit._support.inputs import Array
from bpkit.network import Network, activate


def forward_pass(net: Network, X: Array) -> tuple[list[Array], list[Array]]:
    """Line 4: each layer's weighted sums, and the values from X onwards."""
    sums, values = [], [X]
    for (W, theta), f in zip(net.layers, net.activations, strict=True):
        sums.append(values[-1] @ W)
        values.append(activate(f, eq.excess(sums[-1], theta)))
    return sums, values


def output_terms(net: Network, y_hat: Array, Y: Array, loss: str) -> Array:
    """Line 5: g. The first case is Zhou's."""
    if net.output != "softmax" and loss == "squared":
        _, slope = eq.activation(net.output)
        return eq.output_term(y_hat, Y, slope)
    if net.output == "sigmoid":
        return eq.cross_entropy_term(y_hat, Y)
    if loss == "cross_entropy":
        return eq.softmax_term(y_hat, Y, Y.sum(axis=1, keepdims=True))
    return eq.softmax_squared_term(y_hat, Y, (y_hat * (Y - y_hat)).sum(axis=1, keepdims=True))


def backward_pass(net: Network, values: list[Array], g: Array) -> list[Array]:
    """Line 6: each layer's terms e, from those of the layer after it."""
    _, slope = eq.activation(net.activation)
    terms = [g]
    for n in range(len(net.layers) - 1, 0, -1):
        W, _ = net.layers[n]
        terms.insert(0, eq.hidden_term(values[n], terms[0] @ W.T, slope))
    return terms


def changes(
    net: Network,
    X: Array,
    Y: Array,
    eta: float,
    loss: str,
    l2: float,
) -> list[Array]:
    """Lines 4 to 7: each array's change, as a mean over the examples."""
    _, values = forward_pass(net, X)
    g = output_terms(net, values[-1], Y, loss)
    terms = backward_pass(net, values, g)
    deltas = []
    for (W, theta), b, e in zip(net.layers, values[:-1], terms, strict=True):
        delta_W = eq.delta_weight(eta, b.T @ e / len(X))
        delta_theta = eq.delta_threshold(eta, e.sum(axis=0) / len(X))
        deltas.append(delta_W + eq.delta_penalty(eta, l2, W))
        deltas.append(delta_theta + eq.delta_penalty(eta, l2, theta))
    return deltas


class Descent:
    """Gradient descent, with momentum if mu > 0. Its steps change ``net`` itself."""

    def __init__(self, net: Network, loss: str, l2: float, mu: float) -> None:
        self.net, self.loss, self.l2, self.mu = net, loss, l2, mu
        self.previous = [0 * p for p in net.parameters]

    def step(self, X: Array, Y: Array, eta: float) -> None:
        """Line 7. Every change is known before any parameter moves."""
        deltas = changes(self.net, X, Y, eta, self.loss, self.l2)
        for n, p in enumerate(self.net.parameters):
            self.previous[n] = eq.with_momentum(deltas[n], self.mu, self.previous[n])
            p += self.previous[n]


class Adam:
    """Adam (chapter 11). Its steps change ``net`` itself."""

    def __init__(self, net: Network, loss: str, l2: float) -> None:
        self.net, self.loss, self.l2, self.t = net, loss, l2, 0
        self.averages = [(0 * p, 0 * p) for p in net.parameters]

    def step(self, X: Array, Y: Array, eta: float) -> None:
        # A change is -eta times the gradient, so the change for eta = -1 is the gradient.
        gradients = changes(self.net, X, Y, -1.0, self.loss, self.l2)
        self.t += 1
        for_mean, for_square = eq.adam_corrections(self.t)
        for n, p in enumerate(self.net.parameters):
            self.averages[n] = mean, square = eq.adam_averages(gradients[n], *self.averages[n])
            p += eq.delta_adam(eta, for_mean * mean, for_square * square)


def mean_error(net: Network, X: Array, Y: Array, loss: str, l2: float = 0.0) -> float:
    """E, which the steps descend (Zhou 5.16), and the penalty."""
    total = 0.0
    for rows in blocks(len(X), net.shape):
        sums, values = forward_pass(net, X[rows])
        z = eq.excess(sums[-1], net.layers[-1][1])
        if loss == "squared":
            total += eq.output_error(values[-1], Y[rows]).sum()
        elif net.output == "sigmoid":
            total += eq.cross_entropy(z, Y[rows]).sum()
        else:
            total += eq.softmax_cross_entropy(z, log_total(z), Y[rows]).sum()
    return float(total / len(X) + (eq.penalty(l2, net.parameters.flat()).sum() if l2 else 0))
