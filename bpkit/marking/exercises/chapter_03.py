"""The checks of Chapter 3: the derivative of the sigmoid."""

from typing import Any

import numpy as np

from bpkit._support.inputs import Array
from bpkit.checked import sigmoid_derivative
from bpkit.equations import sigmoid as f
from bpkit.marking import ByHand, Function, Mistake

TERMS = "03-sigmoid-derivative#sec-final-terms"
SIGN = (
    "The sign is wrong. Our terms have target minus output; many books' delta has the opposite.",
    "符号反了。本书的梯度项用目标值减输出，许多书里的 delta 则相反。",
)
TWICE = (
    "That applies the sigmoid twice. You are given the unit's output, so f' is output times "
    "(1 - output).",
    "这样就把 Sigmoid 函数用了两次。给你的已经是输出，所以 f' 等于输出乘以（1 - 输出）。",
)


def one_layer(v: Array, gamma: Array, w: Array, theta: Array) -> tuple[Array, Array]:
    return v @ w, gamma @ w + theta


def cross_entropy_term(y_hat: Array, y: Array) -> Array:
    return y - y_hat


def learn(z: Array, y: float, updates: int) -> Array:
    for _ in range(updates):
        y_hat = f(z)
        g = y_hat * (1 - y_hat) * (y - y_hat)
        z = z + 2 * g
    return z


def lessons(rng: np.random.Generator) -> list[dict[str, Any]]:
    return [
        {"z": rng.uniform(-2, 2), "y": y, "updates": updates}
        for y, updates in [(1.0, 1), (0.0, 2), (0.9, 5), (1.0, 20)]
    ]


def output_terms(y_hat: Array, y: Array) -> Array:
    return y_hat * (1 - y_hat) * (y - y_hat)


def hidden_terms(b: Array, w: Array, g: Array) -> Array:
    return b * (1 - b) * (w @ g)


EXERCISES = [
    ByHand(
        "ex-largest-output-term",
        section="03-sigmoid-derivative#sec-confidently-wrong",
        hint=(
            "Put y = 0 into g. Its size is then a cubic in the output. Where is that cubic flat?",
            "把 y = 0 代入 g，它的绝对值是输出的三次函数。这个函数的导数在哪里为零？",
        ),
        lines={"y_hat": 2 / 3, "size": lambda y_hat: y_hat**2 * (1 - y_hat)},
        mistakes=[
            Mistake(
                {"y_hat": 0.5},
                "The derivative is largest there, but g also has the residual, which still grows.",
                "导数在这里最大，但 g 还含有残差，而残差仍在增大。",
            ),
            Mistake(
                {"y_hat": 1.0},
                "The residual is largest there, but the unit is saturated, and g is 0.",
                "残差在这里最大，但神经元已经饱和，g 等于 0。",
            ),
            Mistake(
                {"y_hat": 1 / 3},
                "That is the answer for a target of 1. Here the target is 0.",
                "这是目标值为 1 时的答案，而本题的目标值是 0。",
            ),
            Mistake(
                {"size": lambda y_hat: y_hat * (1 - y_hat)},
                "That is only the derivative. Multiply it by the size of the residual.",
                "这只是导数，还要乘以残差的绝对值。",
            ),
        ],
    ),
    Function(
        "ex-linear-activation",
        section="01-notation#sec-forward-in-code",
        hint=(
            "Write the forward pass in matrix form with no f, and multiply out. "
            "Collect what has no x in it.",
            "写出不带 f 的矩阵形式的前向传播，把括号展开，再合并不含 x 的项。",
        ),
        solution=one_layer,
        returns=("weights", "thresholds"),
        mistakes=[
            Mistake(
                {"gamma @ w + theta": "theta - gamma @ w"},
                "Both gamma and theta are subtracted, so their shares have the same sign.",
                "gamma 和 theta 都是被减去的，所以两部分同号。",
            ),
            Mistake(
                {"gamma @ w + theta": "-gamma @ w - theta"},
                "That is the layer's bias. Its threshold has the opposite sign.",
                "这是这一层的偏置，阈值的符号与它相反。",
                section="01-notation#sec-thresholds",
            ),
            Mistake(
                {"gamma @ w + theta": "theta"},
                "The hidden thresholds reach the output too, through w.",
                "隐层的阈值也会经过 w 影响输出。",
            ),
        ],
    ),
    Function(
        "ex-logistic-regression",
        section="03-sigmoid-derivative#sec-slope-proof",
        hint=(
            "Differentiate the loss with respect to the output, and multiply by f'. "
            "Then put everything over one denominator.",
            "先求损失对输出的导数，再乘以 f'，然后通分。",
        ),
        solution=cross_entropy_term,
        mistakes=[
            Mistake({"y - y_hat": "y_hat - y"}, *SIGN),
            Mistake(
                {"y - y_hat": "y_hat * (1 - y_hat) * (y - y_hat)"},
                "That is the term of the squared error. This loss has another derivative.",
                "这是均方误差的梯度项。换了损失函数，导数也就变了。",
            ),
            Mistake(
                {"y - y_hat": "y / y_hat - (1 - y) / (1 - y_hat)"},
                "That goes back only as far as the output. One more step, f', takes you to z.",
                "这只求到了对输出的导数。再乘以 f'，才是对 z 的导数。",
            ),
        ],
    ),
    ByHand(
        "ex-sigmoid-twice",
        section=TERMS,
        hint=(
            "The right derivative is f'(z). What number does the student give to f' in place of z?",
            "正确的导数是 f'(z)。这位同学代入 f' 的不是 z，而是什么？",
        ),
        lines={
            "_z": np.array([0.3775, 6.0]),
            "right": lambda _z: sigmoid_derivative(_z),
            "wrong": lambda _z: sigmoid_derivative(f(_z)),
            "ratio": lambda right, wrong: wrong / right,
        },
        tolerance=0.005,
        mistakes=[
            Mistake(
                {"right": lambda _z: _z * (1 - _z)},
                "f(1 - f) takes the output, f(z), and not z itself.",
                "f(1 - f) 中要代入输出 f(z)，而不是 z 本身。",
            ),
            Mistake(
                {"wrong": lambda _z: sigmoid_derivative(_z)},
                "That is b(1 - b), which is right. bp.sigmoid_derivative(b) is f(b)(1 - f(b)).",
                "这是正确的 b(1 - b)。bp.sigmoid_derivative(b) 算的是 f(b)(1 - f(b))。",
            ),
            Mistake(
                {"ratio": lambda right, wrong: right / wrong},
                "That is upside down. Divide the student's value by the right one.",
                "分子分母颠倒了。应该用这位同学的值除以正确值。",
            ),
        ],
    ),
    Function(
        "ex-soft-targets",
        section="03-sigmoid-derivative#sec-confidently-wrong",
        hint=(
            "The input is 1, so z = w - theta. How does one update change each of the two?",
            "输入为 1，所以 z = w - theta。一次更新使两者各改变多少？",
        ),
        solution=learn,
        cases=lessons,
        mistakes=[
            Mistake(
                {"2 * g": "g"},
                "The threshold learns too, and its change also moves z.",
                "阈值也在学习，它的改变同样会影响 z。",
            ),
            Mistake(
                {"2 * g": "g - g"},
                "Your z does not move. The threshold changes by -g, and z subtracts it.",
                "你的 z 没有变化。阈值的改变量是 -g，而 z 还要减去阈值。",
            ),
            Mistake({"z + 2": "z - 2"}, *SIGN),
            Mistake(
                {"for _ in range(updates)": "for _ in range(1)", "2 * g": "2 * g * updates"},
                "Work out the output and g afresh for each update.",
                "每次更新都要重新计算输出和 g。",
            ),
        ],
    ),
    Function(
        "ex-ladder-g",
        section=TERMS,
        hint=(
            "A term is the unit's derivative, times the direction in which its output should "
            "move. Both can be written with y_hat.",
            "梯度项等于激活函数的导数，乘以输出应当移动的方向。两者都能用 y_hat 写出来。",
        ),
        solution=output_terms,
        mistakes=[
            Mistake({"(y - y_hat)": "(y_hat - y)"}, *SIGN),
            Mistake(
                {"y_hat * (1 - y_hat) * ": ""},
                "That is only the residual. The sigmoid's derivative is missing.",
                "这只是残差，漏掉了 Sigmoid 函数的导数。",
            ),
            Mistake({"y_hat * (1 - y_hat)": "sigmoid_derivative(y_hat)"}, *TWICE),
            Mistake(
                {"y_hat * (1 - y_hat)": "y * (1 - y)"},
                "The derivative comes from the output y_hat, and not from the target y.",
                "导数要用输出 y_hat 来算，而不是目标值 y。",
            ),
            Mistake(
                {"return ": "return 2 * "},
                "The half in E_k cancels the 2 that comes from the square.",
                "平方求导产生的 2，已经与 E_k 中的 1/2 抵消了。",
                section="02-chain-rule#sec-output-term",
            ),
        ],
    ),
    Function(
        "ex-ladder-e",
        section=TERMS,
        hint=(
            "Row h of w holds the weights that leave hidden unit h. "
            "Use the shapes: you need one number for each hidden unit.",
            "w 的第 h 行是从隐层神经元 h 连出的连接权。可以用形状核对：每个隐层神经元得到一个数。",
        ),
        solution=hidden_terms,
        mistakes=[
            Mistake(
                {"w @ g": "g @ w"},
                "Going backward, the sum runs over j, the second subscript of w.",
                "反向传播时要对 j 求和，它是 w 的第二个下标。",
                section="02-chain-rule#sec-matrix-form",
            ),
            Mistake(
                {"b * (1 - b) * ": ""},
                "The hidden unit's own derivative is missing.",
                "漏掉了隐层神经元自己的导数。",
            ),
            Mistake({"b * (1 - b)": "sigmoid_derivative(b)"}, *TWICE),
            Mistake(
                {"return b": "return -b"},
                "g already holds the minus sign, so e needs no other.",
                "负号已经包含在 g 里，e 不必再加负号。",
            ),
            Mistake(
                {"w @ g": "w.sum(axis=1) * g.sum()"},
                "Multiply each g[j] by its own weight w[h, j] before you add.",
                "每个 g[j] 应先乘以自己的连接权 w[h, j]，然后再相加。",
            ),
            Mistake(
                {"w @ g": "w[:, -1] * g[-1]"},
                "Only the last output counts. Add over all of them: did you write = for +=?",
                "只算了最后一个输出。应对所有输出求和：是不是把 += 写成了 =？",
                section="02-chain-rule#sec-hidden-term",
            ),
            Mistake(
                {"w @ g": "np.sum(w * g)"},
                "Each hidden unit has a sum of its own, over j only. Give np.sum an axis.",
                "每个隐层神经元各有一个和，只对 j 求和。请给 np.sum 指定 axis。",
            ),
        ],
    ),
]
