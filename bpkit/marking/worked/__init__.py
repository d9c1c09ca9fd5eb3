"""``worked_step``: one whole step of BP, each formula with its numbers filled in."""

import re
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bpkit._support import inputs
from bpkit._support.inputs import Array
from bpkit._support.words import Words
from bpkit._support.words import language as readers_language
from bpkit.marking.display import Place, Shown, joined
from bpkit.marking.worked.lines import Working
from bpkit.marking.worked.typeset import Line
from bpkit.network import Network

__all__ = ["WorkedStep", "worked_step"]

MOST_UNITS, MOST_LAYERS, MOST_PARAMETERS = 8, 4, 100

_NOTES = {
    "sigmoid": Words(
        "$f(z) = 1 / (1 + e^{-z})$ is the sigmoid.", "$f(z) = 1 / (1 + e^{-z})$ 是 Sigmoid 函数。"
    ),
    "relu": Words(
        "ReLU's slope, $[b > 0]$, is 1 if the unit is on, and otherwise 0.",
        "ReLU 的导数记作 $[b > 0]$：神经元被激活时为 1，否则为 0。",
    ),
    "biases": Words("A bias is written $c$.", "偏置记作 $c$。"),
    "layers": Words("A bracketed superscript counts layers.", "括号中的上标是层号。"),
    "rounding": Words(
        "Numbers are rounded for print only. A prime marks a new value.",
        "数值只在显示时舍入。带撇号的是更新后的值。",
    ),
    "unreachable": Words(
        "A target lies beyond what this output can reach. The step is right all the same, but no "
        "amount of training will bring the error to 0.",
        "有目标值超出了输出层的取值范围。这一步的计算仍然正确，但无论怎样训练，误差都不会降到 0。",
    ),
}


class Section(NamedTuple):
    title: Words
    lines: list[Line]

    def rows(self) -> str:
        return " \\\\[1ex]\n".join(" \\\\\n".join(line.rows()) for line in self.lines)


@dataclass(frozen=True, repr=False)
class WorkedStep(Shown):
    """One step, set out. ``network`` is the network after it, and ``latex`` is the text to copy."""

    network: Network
    notes: list[Words]
    sections: list[Section]

    @property
    def latex(self) -> str:
        """LaTeX for a document that loads amsmath (and, in Chinese, ctex)."""
        return self.to_latex(readers_language())

    def to_latex(self, language: str) -> str:
        form = "\\noindent\\textbf{{{}}}\n\\begin{{align*}}\n{}\n\\end{{align*}}"
        blocks = [form.format(s.title.say(language), s.rows()) for s in self.sections]
        return "\n\n".join(["\\allowdisplaybreaks", self._preface(language), *blocks])

    def _preface(self, language: str) -> str:
        return joined(self.notes).say(language)

    def text(self, language: str) -> str:
        """The results alone."""
        blocks = []
        for title, lines in self.sections:
            results = (f"{line.result.name}={line.result.printed}" for line in lines)
            wrapped = textwrap.fill(
                "  ".join(results), 72, initial_indent="  ", subsequent_indent="  "
            )
            blocks += [title.say(language), wrapped]
        return "\n".join(blocks)

    def html(self, language: str, place: Place = "notebook") -> str:
        preface = re.sub(r"\$(.*?)\$", r"\\(\1\\)", escape(self._preface(language)))
        form = (
            '<p><b>{}</b></p><div class="math" style="overflow-x:auto;display:block">'
            "\\[\\begin{{aligned}}\n{}\n\\end{{aligned}}\\]</div>"
        )
        blocks = [form.format(s.title.say(language), escape(s.rows())) for s in self.sections]
        return f'<div class="bp-worked mathjax_process"><p>{preface}</p>{"".join(blocks)}</div>'

    def _repr_html_(self) -> Any:
        return None  # not every notebook typesets the maths in HTML, but all do in Markdown

    def _repr_markdown_(self) -> str:
        form, language = (
            "**{}**\n\n$$\n\\begin{{aligned}}\n{}\n\\end{{aligned}}\n$$",
            readers_language(),
        )
        blocks = [form.format(s.title.say(language), s.rows()) for s in self.sections]
        return "\n\n".join([self._preface(language), *blocks])


def worked_step(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    eta: float,
    loss: str | None = None,
    *,
    offsets: str = "thresholds",
) -> WorkedStep:
    """Set out one step of standard BP on the example x (d,), y (l,). ``net`` does not change.

    A notebook shows the result as maths. Its ``latex`` is the same, to copy into a report, and its
    ``network`` is the network after the step. The limit is 8 units a layer, 4 layers of weights
    and 100 parameters in all.

    Parameters
    ----------
    loss : "squared" or "cross_entropy"
        None is the cross-entropy under softmax, and otherwise the squared error.
    offsets : "thresholds", "biases" or "none"
        ``net`` always holds thresholds, so build it with minus your biases. "biases" then shows
        them as biases, which are added. "none" is for an assignment that has neither: the
        thresholds must be 0, and the step leaves them so.
    """
    if not isinstance(net, Network):
        raise TypeError("The first argument is a network: bp.Network(v, gamma, w, theta).")
    X, _ = inputs.examples(x, net.d, "x")
    Y, loss = inputs.targets(y, len(X), net.l, "y"), inputs.loss(loss, net.output)
    eta = inputs.number("eta", eta, "above 0", lambda value: value > 0)
    inputs.choice("offsets", offsets, "thresholds", "biases", "none")
    _refuse_unfit(net, X, Y, loss, offsets)
    try:
        with np.errstate(over="raise", invalid="raise", under="ignore"):
            working = Working(net, X[0], Y[0], eta, loss, offsets)
            sections = _sections(working)
    except (ArithmeticError, ValueError) as cause:
        raise _refusal(
            "These numbers are too large to work with.", "这些数太大，无法计算。"
        ) from cause
    if any(
        piece.numbers().endswith((r"\ln(0)", r"\ln(1 - 1)")) for piece in working.error()[0].formula
    ):
        raise _refusal(
            "An output rounds to 0 or 1, so its logarithm cannot be shown. Use smaller numbers.",
            "有输出被舍入成 0 或 1，无法写出它的对数。请换用小一些的数。",
        )
    low, high = {"linear": (-np.inf, np.inf), "relu": (0, np.inf), "tanh": (-1, 1)}.get(
        net.output, (0, 1)
    )
    topics = {*net.activations, offsets, "rounding"}
    topics |= {"layers"} if len(net.layers) > 2 or offsets == "biases" else set()
    topics |= {"unreachable"} if Y.min() < low or Y.max() > high else set()
    return WorkedStep(working.stepped, [_NOTES[key] for key in _NOTES if key in topics], sections)


def _refusal(english: str, chinese: str) -> ValueError:
    return ValueError(Words(english, chinese).say(readers_language()))


def _refuse_unfit(net: Network, X: Array, Y: Array, loss: str, offsets: str) -> None:
    size = net.size - (sum(net.shape[1:]) if offsets == "none" else 0)
    if max(net.shape) > MOST_UNITS or len(net.layers) > MOST_LAYERS or size > MOST_PARAMETERS:
        raise _refusal(
            f"This network is too large to set out. The limit is {MOST_UNITS} units a layer, "
            f"{MOST_LAYERS} layers of weights and {MOST_PARAMETERS} parameters.",
            f"网络太大，无法逐行列出。每层最多 {MOST_UNITS} 个神经元，最多 {MOST_LAYERS} 层连接权，"
            f"参数总共不超过 {MOST_PARAMETERS} 个。",
        )
    if len(X) > 1:
        raise _refusal("Give one example, not several.", "请只给一个样例。")
    if offsets == "none" and any(theta.any() for _, theta in net.layers):
        raise _refusal(
            'With offsets="none", every threshold must be 0.',
            'offsets="none" 时，所有阈值都必须是 0。',
        )
    if loss == "cross_entropy" and (Y.min() < 0 or Y.max() > 1):
        raise _refusal(
            "The cross-entropy needs targets from 0 to 1. For others, use the squared error.",
            "交叉熵要求目标值在 0 到 1 之间，否则请使用均方误差。",
        )
    if loss == "cross_entropy" and net.output == "softmax" and abs(Y.sum() - 1) > 1e-6:
        raise _refusal(
            "With softmax and the cross-entropy, the targets must add up to 1, as 0, 1, 0 do.",
            "softmax 配合交叉熵时，各目标值之和必须为 1，例如 0, 1, 0。",
        )


def _sections(working: Working) -> list[Section]:
    def title(n: int, english: str, chinese: str) -> Words:
        layer = (
            Words("output layer", "输出层") if n == working.last else Words("hidden layer", "隐层")
        )
        if n < working.last > 1:
            layer = Words(f"hidden layer {n + 1}", f"第 {n + 1} 个隐层")
        return Words(english + ": {layer}", chinese + "：{layer}").fill(layer=layer)

    layers = range(working.last + 1)
    return [
        *(Section(title(n, "Forward pass", "前向计算"), working.forward(n)) for n in layers),
        Section(Words("Error", "误差"), working.error()),
        *(Section(title(n, "Terms", "梯度项"), working.backward(n)) for n in layers[::-1]),
        *(Section(title(n, "Update", "更新"), working.update(n)) for n in layers[::-1]),
        Section(Words("After the step", "更新之后"), working.afterwards()),
    ]
