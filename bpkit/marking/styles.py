"""Other ways to lay out the same network. Code in any of them can be right."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from bpkit._support.words import Words
from bpkit.marking.display import listed
from bpkit.marking.report import Remark
from bpkit.marking.running import numbers

_THRESHOLDS = ("gamma", "theta")
_VECTORS = (*_THRESHOLDS, "x", "y", "b", "y_hat", "g", "e")

_BIASES = Words(
    "Your code adds biases where the book subtracts thresholds; to match the book, write -gamma "
    "and -theta for your biases, in the forward pass and in any update.",
    "你的代码加的是偏置，而本书减的是阈值；要与本书一致，请在前向计算和更新中都把偏置写成 "
    "-gamma 和 -theta。",
)
_TRANSPOSED = Words(
    "Your code stores {names} with a row for each receiving unit; to match the book, where v is "
    "(d, q) and w is (q, l), use the transpose.",
    "你的代码存放 {names} 时，每行对应一个接收信号的神经元；本书的 v 是 (d, q)，w 是 (q, l)，"
    "转置之后就与本书一致。",
)
_UPRIGHT = Words(
    "Your code takes its vectors as {kind}; the book's are flat, so reshape them at the top.",
    "你的代码把向量当作{kind}；本书的向量是一维数组，在函数开头 reshape 一下即可。",
)
_KINDS = {
    (1, -1): Words("rows, such as (1, q)", " (1, q) 这样的行向量"),
    (-1, 1): Words("columns, such as (q, 1)", " (q, 1) 这样的列向量"),
}


class Style(NamedTuple):
    """How a student holds the book's arrays. It knows them by the book's names."""

    transposed: tuple[str, ...] = ()
    reshaped: tuple[str, ...] = ()
    shape: tuple[int, int] = (1, -1)
    biases: bool = False

    def theirs(self, case: dict[str, Any]) -> list[Any]:
        """The book's arguments, as this student expects them."""
        turned = {name: self.turn(name, value) for name, value in case.items()}
        return [np.reshape(v, self.shape) if k in self.reshaped else v for k, v in turned.items()]

    def turn(self, name: str, value: Any) -> Any:
        """One array from the book's style to this one, or back: each change undoes itself."""
        flip = self.biases and name in _THRESHOLDS
        if not (flip or name in self.transposed) or (array := numbers(value)) is None:
            return value
        return -array if flip else array.T

    def remarks(self) -> list[Remark]:
        """A sentence for each way in which this is not the book's style."""
        matrices = "02-chain-rule#sec-matrix-form"
        remarks = [Remark(_BIASES, "01-notation#sec-thresholds")] if self.biases else []
        if self.transposed:
            remarks.append(Remark(_TRANSPOSED.fill(names=listed(self.transposed)), matrices))
        if self.reshaped:
            remarks.append(Remark(_UPRIGHT.fill(kind=_KINDS[self.shape]), matrices))
        return remarks


def layouts() -> Iterator[Style]:
    """Every layout that we know, the book's first. Each may also be used with biases."""
    yield from (Style(transposed) for transposed in [(), ("v", "w"), ("v",), ("w",)])
    for transposed, reshaped, shape in product([(), ("v", "w")], [_THRESHOLDS, _VECTORS], _KINDS):
        yield Style(transposed, reshaped, shape)
