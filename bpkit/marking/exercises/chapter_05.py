"""The checks of Chapter 5: accumulated BP."""

from functools import partial
from typing import Any

import numpy as np

from bpkit._support.inputs import Array
from bpkit.checked import gradient
from bpkit.equations import sigmoid as f
from bpkit.marking import ByHand, Function, Mistake, networks
from bpkit.network import Network

GRADIENT = "05-accumulated-bp#sec-accumulated-gradient"
SUMMED = (
    "You added the examples' updates. Take their mean: divide by the number of examples.",
    "你把各样例的改变量加起来了。应取平均，即再除以样例的个数。",
)
THRESHOLD_SIGN = (
    "A threshold moves against its term, so its update has a minus sign.",
    "阈值的改变量与梯度项反号，前面有一个负号。",
)
AVERAGED_FIRST = (
    "You averaged before multiplying. Each term must meet the value from its own example.",
    "你先求平均再相乘了。每个梯度项必须与同一样例的值相乘。",
)


def mini_batches(
    v: Array, gamma: Array, w: Array, theta: Array, X: Array, Y: Array, eta: float, n: int
) -> tuple[Array, ...]:
    now = [v, gamma, w, theta]
    for first in range(0, len(X), n):
        rows = slice(first, first + n)
        mean = gradient(Network(now[0], now[1], now[2], now[3]), X[rows], Y[rows])
        now = [p - eta * dE for p, dE in zip(now, mean, strict=True)]
    return tuple(now)


def batches(rng: np.random.Generator) -> list[dict[str, Any]]:
    """Batches that divide the examples, that leave some over, and that hold them all."""
    return [case | {"n": n} for case, n in zip(networks(rng), [2, 3, 1, 8, 4, 20, 3], strict=True)]


def accumulated_step(
    v: Array, gamma: Array, w: Array, theta: Array, X: Array, Y: Array, eta: float
) -> tuple[Array, ...]:
    B = f(X @ v - gamma)
    Y_hat = f(B @ w - theta)
    G = Y_hat * (1 - Y_hat) * (Y - Y_hat)
    H = B * (1 - B) * (G @ w.T)
    rate = eta / len(X)
    return (
        v + rate * X.T @ H,
        gamma - rate * H.sum(axis=0),
        w + rate * B.T @ G,
        theta - rate * G.sum(axis=0),
    )


EXERCISES = [
    ByHand(
        "ex-accumulated-by-hand",
        section="05-accumulated-bp#sec-accumulated-by-hand",
        hint=(
            "A row is an example and a column is a unit. "
            "Find what each example would ask for on its own.",
            "每一行是一个样例，每一列是一个神经元。先算出每个样例单独要求的改变量。",
        ),
        lines={
            "_g": [0.0381, -0.1301],
            "_b": [0.5969, 0.6932],
            "_rate": 0.5 / 2,
            "delta_theta_2": lambda _rate, _g: -_rate * _g.sum(),
            "delta_w_22": lambda _rate, _g, _b: _rate * _g @ _b,
            "averaged_first": lambda _g, _b: 0.5 * _g.mean() * _b.mean(),
        },
        tolerance=0.003,
        mistakes=[
            Mistake({"_rate": 0.5}, *SUMMED),
            Mistake({"delta_theta_2": lambda _rate, _g: _rate * _g.sum()}, *THRESHOLD_SIGN),
            Mistake({"delta_w_22": lambda _g, _b: 0.5 * _g.mean() * _b.mean()}, *AVERAGED_FIRST),
            Mistake(
                {"_g": [0.0408, -0.1301]},
                "That is the second row of g. Output 2 is the second column.",
                "你用的是 g 的第二行。第 2 个输出对应的是第二列。",
            ),
        ],
    ),
    ByHand(
        "ex-three-copies",
        section=GRADIENT,
        hint=(
            "What happens to the sum of the gradients, and to m? "
            "And which examples does standard BP meet, in what order?",
            "梯度之和怎样变？m 怎样变？标准 BP 又会按什么顺序遇到哪些样例？",
        ),
        lines={"accumulated": 1, "standard": 3, "if_summed": 3},
        mistakes=[
            Mistake(
                {"accumulated": 3},
                "The work triples, but does the step? The sum is divided by m.",
                "计算量是三倍，改变量也是吗？梯度之和还要除以 m。",
            ),
            Mistake(
                {"standard": 1},
                "Standard BP updates after every example, and does not know that one is a copy.",
                "标准 BP 每见一个样例就更新一次，并不知道它是不是重复的。",
            ),
            Mistake(
                {"if_summed": 1},
                "With a sum there is no 1/m to make up for the copies.",
                "改为求和以后，就没有 1/m 来抵消重复的样例了。",
            ),
        ],
    ),
    ByHand(
        "ex-standard-against-accumulated",
        section="05-accumulated-bp#sec-race-rules",
        hint=(
            "At a small rate, one epoch of standard BP is worth how many accumulated updates?",
            "学习率很小时，标准 BP 的一轮相当于多少次累积更新？",
        ),
        lines={"epochs": 17.0, "updates": 1.0},
        tolerance=0.1,
        mistakes=[
            Mistake(
                {"epochs": 1.0},
                "An epoch costs both the same work, but accumulated BP takes only one step in it.",
                "两者一轮的计算量相同，但累积 BP 一轮只走一步。",
            ),
            Mistake(
                {"epochs": 1 / 17},
                "That is upside down. Divide accumulated BP's count by standard BP's.",
                "分子分母颠倒了。应该用累积 BP 的次数除以标准 BP 的次数。",
            ),
            Mistake(
                {"updates": 1 / 17},
                "That would hold for equal numbers of epochs, but accumulated BP needs more.",
                "轮数相同时才是这样，而累积 BP 需要的轮数更多。",
            ),
        ],
    ),
    Function(
        "ex-own-mini-batches",
        section="05-accumulated-bp#sec-mini-batches",
        hint=(
            "range takes a step size, and a slice that runs past the end is just shorter. "
            "Each batch must see the parameters that the last one left.",
            "range 可以指定步长；切片超出末尾时只会变短。每一批都要用上一批更新后的参数。",
        ),
        solution=mini_batches,
        cases=batches,
        returns=("v", "gamma", "w", "theta"),
        mistakes=[
            Mistake(
                {"len(X), n)": "len(X) - n + 1, n)"},
                "The examples left over at the end are never used. They make a short last batch.",
                "末尾剩下的样例没有用上。它们应组成较小的最后一批。",
            ),
            Mistake(
                {"eta * dE": "eta * dE * len(X[rows]) / n"},
                "A short last batch is averaged over the examples that it has, and not over n.",
                "最后一批不足 n 个时，应按实际的个数求平均，而不是除以 n。",
            ),
            Mistake({"eta * dE": "eta * dE * len(X[rows])"}, *SUMMED),
            Mistake(
                {"eta * dE": "eta * dE / n"},
                "bp.gradient already gives the mean. Do not divide by n again.",
                "bp.gradient 返回的已经是平均值，不要再除以 n。",
            ),
            Mistake(
                {"p - eta": "p + eta"},
                "That goes uphill. Unlike g and e, the gradient must be subtracted.",
                "这是在上坡。与 g、e 不同，梯度是要减去的。",
                section="02-chain-rule#sec-step-downhill",
            ),
            Mistake(
                {"now[0], now[1], now[2], now[3]": "v, gamma, w, theta"},
                "Every gradient is taken at the first parameters. Use the updated ones.",
                "每一批的梯度都是在最初的参数上算的。应使用更新后的参数。",
            ),
        ],
    ),
    ByHand(
        "ex-batch-noise",
        section="05-accumulated-bp#sec-mini-batches",
        hint=(
            "A batch's gradient is a mean of independent draws. "
            "How does the standard deviation of a mean depend on their number?",
            "一批样例的梯度是若干次独立抽样的平均。平均值的标准差与抽样次数是什么关系？",
        ),
        lines={"distance_factor": 0.5, "batch_factor": 100.0},
        tolerance=0.1,
        mistakes=[
            Mistake(
                {"distance_factor": 0.25, "batch_factor": 10.0},
                "That holds for the squared distance, the variance. The distance is its root.",
                "距离的平方（方差）才是这样变化的，距离是它的平方根。",
            ),
            Mistake(
                {"distance_factor": 2.0},
                "That is upside down. Divide the larger batch's distance by the smaller batch's.",
                "分子分母颠倒了。应该用大批量的距离除以小批量的距离。",
            ),
        ],
    ),
    Function(
        "ex-ladder-accumulated",
        section="05-accumulated-bp#sec-accumulated-matrices",
        hint=(
            "Keep a row for each example in every array. Which product of B and G has the shape "
            "of w? It adds over the examples for you.",
            "每个数组都是一个样例占一行。B 和 G 怎样相乘才与 w 同形状？这个乘积已经对样例求了和。",
        ),
        solution=accumulated_step,
        returns=("v", "gamma", "w", "theta"),
        mistakes=[
            Mistake({"eta / len(X)": "eta"}, *SUMMED, section=GRADIENT),
            Mistake(
                {"rate * X.T": "eta * X.T", "rate * B.T": "eta * B.T"},
                "The matrix products add over the examples. Divide the weights' changes by m too.",
                "矩阵乘法得到的是对样例的和。连接权的改变量也要除以 m。",
            ),
            Mistake(
                {"H.sum": "H.mean", "G.sum": "G.mean"},
                "The thresholds' changes are divided by m twice: a mean has done it already.",
                "阈值的改变量除了两次 m：求平均时已经除过了。",
            ),
            Mistake(
                {
                    "rate * H.sum(axis=0)": "eta * H.mean()",
                    "rate * G.sum(axis=0)": "eta * G.mean()",
                },
                "Each threshold needs the mean of its own column. Pass axis=0.",
                "每个阈值只用自己那一列的平均值，请指定 axis=0。",
            ),
            Mistake(
                {
                    "rate * X.T @ H": "eta * np.outer(X.mean(0), H.mean(0))",
                    "rate * B.T @ G": "eta * np.outer(B.mean(0), G.mean(0))",
                },
                *AVERAGED_FIRST,
            ),
            Mistake({"gamma - ": "gamma + ", "theta - ": "theta + "}, *THRESHOLD_SIGN),
            Mistake(
                {"G @ w.T": "G @ (w + eta / len(X) * B.T @ G).T"},
                "The hidden terms use the updated w. They need the w of the forward pass.",
                "隐层梯度项用了更新后的 w。这里要用前向传播时的 w。",
                section="04-algorithm-listing#sec-slips",
            ),
            Mistake(
                partial(mini_batches, n=1),
                "That is an epoch of standard BP. Change nothing until every example is heard.",
                "这是标准 BP 的一轮。算完所有样例之前，不要改动任何参数。",
                section=GRADIENT,
            ),
        ],
    ),
]
