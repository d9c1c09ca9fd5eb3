"""The checks of Chapter 2: the chain rule."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bpkit._support.inputs import Array
from bpkit.checked import backward, forward
from bpkit.datasets import running_example
from bpkit.marking import ByHand, Function, Mistake

NET, X, Y = running_example()
B, G = forward(NET, X).b, backward(NET, X, Y).g


def input_gradient(v: Array, e: Array) -> Array:
    return -(v @ e)


def sine_gradient(v: Array, gamma: Array, w: Array, theta: Array, x: Array, y: Array) -> Array:
    z_hidden = x @ v - gamma
    b = np.sin(z_hidden)
    z_output = b @ w - theta
    y_hat = np.sin(z_output)
    g = np.cos(z_output) * (y - y_hat)
    e = np.cos(z_hidden) * (w @ g)
    return -np.outer(x, e)


def predicted_fall(gradient: Array, eta: float) -> float:
    return float(eta * np.sum(gradient**2))


def central_difference(F: Callable[[float], float], p: float, epsilon: float) -> float:
    return (F(p + epsilon) - F(p - epsilon)) / (2 * epsilon)


def gradients(rng: np.random.Generator) -> list[dict[str, Any]]:
    return [{"gradient": rng.normal(size=P), "eta": rng.uniform(0.1, 0.9)} for P in (2, 5, 12)]


def curves(rng: np.random.Generator) -> list[dict[str, Any]]:
    """Large perturbations, so that other differences give other numbers."""
    return [
        {"F": F, "p": rng.uniform(0.5, 1.5), "epsilon": epsilon}
        for F, epsilon in [(np.exp, 0.4), (np.sin, 0.1), (np.log, 0.25)]
    ]


EXERCISES = [
    ByHand(
        "ex-two-paths",
        section="02-chain-rule#sec-many-paths",
        hint=(
            "On the arrow from r to u, treat s as a constant. r appears in u twice.",
            "求 u 对 r 的偏导数时，把 s 看作常数。注意 r 在 u 中出现了两次。",
        ),
        lines={
            "dr_dt": 2.0,
            "ds_dt": 6.0,
            "du_dr": 21.0,
            "du_ds": 6.0,
            "du_dt": lambda dr_dt, ds_dt, du_dr, du_ds: du_dr * dr_dt + du_ds * ds_dt,
        },
        mistakes=[
            Mistake(
                {"du_dr": 12.0},
                "The term r s depends on r too.",
                "r s 这一项也与 r 有关。",
            ),
            Mistake(
                {"du_dr": 39.0},
                "You let s move with r. A partial derivative holds s still.",
                "你让 s 随着 r 一起变了。求偏导数时 s 保持不变。",
                section="02-chain-rule#sec-partial-derivatives",
            ),
            Mistake(
                {"du_dt": lambda du_dr, dr_dt: du_dr * dr_dt},
                "That is the path through r alone. t also reaches u through s.",
                "这只是经过 r 的那条路径。t 还通过 s 影响 u。",
            ),
            Mistake(
                {"du_dt": lambda dr_dt, ds_dt, du_dr, du_ds: du_dr * dr_dt * du_ds * ds_dt},
                "Multiply along each path, but add over the paths.",
                "沿一条路径是相乘，各条路径之间是相加。",
            ),
        ],
    ),
    ByHand(
        "ex-derive-delta-v",
        section="02-chain-rule#sec-hidden-term",
        hint=(
            "v_21 carries x_2 into hidden unit 1. Each path has five factors, and the chapter "
            "has printed every f' and every residual that you need.",
            "v_21 把 x_2 送入隐层神经元 1。每条路径有五个因子，所需的 f' 和残差正文都打印过。",
        ),
        lines={
            "_x": X[1],
            "_f_prime": B[0] * (1 - B[0]),
            "_w": NET.w[0],
            "path_1": lambda _x, _f_prime, _w: -_x * _f_prime * _w[0] * G[0],
            "path_2": lambda _x, _f_prime, _w: -_x * _f_prime * _w[1] * G[1],
            "delta_v_21": lambda path_1, path_2: -0.5 * (path_1 + path_2),
        },
        tolerance=0.003,
        mistakes=[
            Mistake(
                {"_x": X[0]},
                "v_21 leads from input 2, so it carries x_2 and not x_1.",
                "v_21 从输入 2 出发，传递的是 x_2，不是 x_1。",
            ),
            Mistake(
                {"_f_prime": 1.0},
                "The step from alpha_1 to b_1 is missing. Its derivative is the hidden unit's f'.",
                "漏掉了从 alpha_1 到 b_1 的一步，它的导数是隐层神经元的 f'。",
            ),
            Mistake(
                {"_w": NET.w[:, 0]},
                "The path from hidden unit 1 to output 2 goes through w_12, not w_21.",
                "从隐层神经元 1 到输出 2，经过的是 w_12，不是 w_21。",
            ),
            Mistake(
                {"path_1": lambda _x, _f_prime, _w: _x * _f_prime * _w[0] * G[0]},
                "The derivative of E_k is output minus target. g has the opposite sign.",
                "E_k 对输出的偏导数是输出减目标值，g 的符号与它相反。",
            ),
            Mistake(
                {"delta_v_21": lambda path_1, path_2: 0.5 * (path_1 + path_2)},
                "That step goes uphill. Multiply the derivative by minus eta.",
                "这一步在上坡。应沿负梯度方向调整，即乘以 -eta。",
                section="02-chain-rule#sec-step-downhill",
            ),
        ],
    ),
    Function(
        "ex-input-gradient",
        section="02-chain-rule#sec-hidden-term",
        hint=(
            "x_i reaches the error through every alpha_h. "
            "What does e_h say about the rest of each path?",
            "x_i 通过每一个 alpha_h 影响误差。每条路径余下的部分与 e_h 是什么关系？",
        ),
        solution=input_gradient,
        mistakes=[
            Mistake(
                {"-(v @ e)": "v @ e"},
                "e_h is minus the derivative with respect to alpha_h, so a minus sign comes back.",
                "e_h 是误差对 alpha_h 的偏导数的相反数，所以结果要带负号。",
            ),
            Mistake(
                {"v @ e": "e @ v"},
                "Sum over h, which is the second subscript of v. That needs the transpose.",
                "应对 h 求和，它是 v 的第二个下标，所以要用转置。",
                section="02-chain-rule#sec-matrix-form",
            ),
            Mistake(
                {"v @ e": "v.sum(axis=1) * e.sum()"},
                "Multiply along each path first, v[i, h] by e[h], and only then add.",
                "应先沿每条路径相乘，即 v[i, h] 乘 e[h]，然后再相加。",
            ),
        ],
    ),
    Function(
        "ex-other-activation",
        section="02-chain-rule#sec-hidden-term",
        hint=(
            "Keep each layer's net input, because f' needs it. The update of v is minus eta "
            "times what you must return.",
            "把每一层的净输入保存下来，求 f' 时要用。v 的改变量等于 -eta 乘以本题要返回的结果。",
        ),
        solution=sine_gradient,
        mistakes=[
            Mistake(
                {"-np.outer": "np.outer"},
                "That is the direction of the update. The gradient points the other way.",
                "这是更新的方向，梯度的方向与它相反。",
            ),
            Mistake(
                {"np.cos(z_hidden) * ": ""},
                "The hidden term lacks its own f'.",
                "隐层梯度项漏掉了它自己的 f'。",
            ),
            Mistake(
                {"cos(z_hidden)": "cos(b)", "cos(z_output)": "cos(y_hat)"},
                "f' takes what went into the unit, its net input, and not what came out.",
                "f' 的自变量是神经元的净输入，而不是它的输出。",
            ),
            Mistake(
                {"np.cos(z_hidden)": "b * (1 - b)", "np.cos(z_output)": "y_hat * (1 - y_hat)"},
                "f(1 - f) is the derivative of the sigmoid only. Here f is the sine.",
                "f(1 - f) 只是 Sigmoid 函数的导数，而本题的 f 是正弦函数。",
            ),
        ],
    ),
    Function(
        "ex-predicted-fall",
        section="02-chain-rule#sec-step-downhill",
        hint=(
            "How far does one parameter move? And how much does each unit of that move change "
            "the error?",
            "一个参数改变了多少？它每改变一个单位，误差又改变多少？",
        ),
        solution=predicted_fall,
        cases=gradients,
        mistakes=[
            Mistake(
                {"eta * ": "-eta * "},
                "That is the change in the error. The fall is the same size, but positive.",
                "这是误差的改变量。下降量与它大小相同，但是正的。",
            ),
            Mistake(
                {"(gradient**2)": "(gradient) ** 2"},
                "Square each partial derivative before you add.",
                "应先把每个偏导数平方，再相加。",
            ),
            Mistake(
                {"np.sum(gradient**2)": "np.linalg.norm(gradient)"},
                "That is the length of the step. The fall needs the gradient's length squared.",
                "这是这一步的长度。下降量要用梯度长度的平方。",
            ),
        ],
    ),
    Function(
        "ex-size-of-nudge",
        section="02-chain-rule#sec-gradient-check",
        hint=(
            "You want the slope of a chord: its rise, over its width. How wide is it?",
            "要求的是割线的斜率，即两端的高度差除以宽度。宽度是多少？",
        ),
        solution=central_difference,
        cases=curves,
        mistakes=[
            Mistake(
                {"(2 * epsilon)": "epsilon"},
                "The two points are 2 * epsilon apart.",
                "两点相距 2 * epsilon。",
            ),
            Mistake(
                {"(2 * epsilon)": "2 * epsilon"},
                "Python reads / 2 * epsilon as 'halve, then multiply'. Put brackets round it.",
                "Python 把 / 2 * epsilon 理解为先除以 2，再乘 epsilon。请给分母加上括号。",
            ),
            Mistake(
                {"(F(p + epsilon) - F(p - epsilon))": "F(p + epsilon) - F(p - epsilon)"},
                "Only the second value is divided. Put brackets round the difference.",
                "只有第二个函数值被除了。请给分子加上括号。",
            ),
            Mistake(
                {"F(p - epsilon)": "F(p)", "(2 * epsilon)": "epsilon"},
                "That is the one-sided difference. The central one perturbs p both ways.",
                "这是单侧差分。中心差分要向两边各扰动一次。",
            ),
        ],
    ),
]
