"""Say how a wrong gradient is wrong, by finding the change that would make it right."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.words import Words
from bpkit.marking.display import joined
from bpkit.marking.gradient.arrays import SECTION, Parameter
from bpkit.marking.gradient.slopes import Slope
from bpkit.marking.report import Remark
from bpkit.marking.running import fitted

_ADVICE = {
    "not finite": Words(
        "The gradient holds NaN or infinity. Look for a log of 0, a division by 0 or an overflow.",
        "梯度中有 NaN 或无穷大。请检查是否对 0 取了对数、除以了 0，或发生了溢出。",
    ),
    "not read": Words(
        "Your loss does not change when this array does. Pass the very array that the loss reads, "
        "not a copy, and let the loss run the forward pass afresh, with no rounding.",
        "改动这个数组时，损失没有变化。请传入损失函数实际读取的数组，而不是副本，"
        "并让损失函数重新做前向计算，且不要舍入。",
    ),
    "zero": Words(
        "The gradient is all zeros, but the loss does depend on this array. Is it ever filled in, "
        "or is it cleared before the check?",
        "梯度全为零，但损失确实依赖于这个数组。是没有算它，还是在检验之前被清零了？",
    ),
    "sign": Words(
        "The sign is wrong. The gradient points uphill: it is built from y_hat - y, and the "
        "update subtracts it. A threshold's slope has the opposite sign to a bias's.",
        "符号错了。梯度指向损失增大的方向：它由 y_hat - y 得出，更新时要减去它。"
        "对阈值的偏导数与对偏置的偏导数符号相反。",
    ),
    "factor": Words(
        "The gradient is {size} times what it should be. {why}", "梯度是正确值的 {size} 倍。{why}"
    ),
    "transposed": Words(
        "The gradient is transposed. It must be laid out like its array: swap the two factors of "
        "the outer product.",
        "梯度被转置了。它的排列要与对应的数组一致：请交换外积的两个因子。",
    ),
    "not summed": Words(
        "The gradient has an axis too many, with an entry for each example. Add over that axis.",
        "梯度多了一个轴，每个样例各占一项。请沿这个轴求和。",
    ),
    "order": Words(
        "The right gradient is there, but in another array's place. List the gradients in the "
        "order of the parameters.",
        "正确的梯度已经算出，却放在了别的数组的位置上。请按参数的顺序列出梯度。",
    ),
    "penalty": Words(
        "The gradient needs {size} times the array itself added to it. The loss and the gradient "
        "disagree about weight decay: a penalty λ Σ w² has the slope 2 λ w.",
        "梯度还要加上数组本身的 {size} 倍。损失和梯度中的正则化项不一致：λ Σ w² 的导数是 2 λ w。",
    ),
    "shape": Words(
        "The gradient has shape {given}, not {shape}.", "梯度的形状是 {given}，应为 {shape}。"
    ),
    "inexact": Words(
        "The gradient is close, but not exact. Look for rounding, a small constant in a log, or "
        "a weight that was updated before the backward pass had used it.",
        "梯度很接近，但不精确。请检查是否做了舍入、是否在对数里加了小常数，"
        "或者某个连接权是否在逆向传播用到它之前就被更新了。",
    ),
    "unknown": Words(
        "For {entry} you give {yours}, but the measured slope is {slope}.",
        "对 {entry}，你给出的偏导数是 {yours}，测得的却是 {slope}。",
    ),
    "some entries": Words(
        "Some entries of {name} are wrong, though the few that were measured one by one are right.",
        "{name} 中有一些元素的梯度不对，尽管逐个抽查的几个是对的。",
    ),
    "layer": Words(
        "The gradient is right from {right} on. BP runs backwards, so look at the step that "
        "reaches {wrong}: the slope of that layer's activation, and the sum over every path, or "
        "every use of a shared weight.",
        "从 {right} 起，梯度都是对的。BP 是从后往前算的，所以请检查传到 {wrong} 的那一步："
        "该层激活函数的导数，以及是否对所有路径（或共享权重的每一次使用）求了和。",
    ),
}
_TWO = Words(
    "A square has the slope 2 × (y_hat - y), unless the loss has a 1/2 in front.",
    "平方的导数是 2 × (y_hat - y)，除非损失前面乘了 1/2。",
)
_SUMMED = Words(
    "If {n} is the batch size, or a count of outputs, your loss takes a mean where your gradient "
    "takes a sum.",
    "如果 {n} 是批量大小或输出的个数，那么你的损失取了平均，而梯度是求和。",
)
_AVERAGED = Words(
    "If {n} is the batch size, or a count of outputs, your gradient takes a mean where your loss "
    "takes a sum. If it is 1/eta, you passed an update.",
    "如果 {n} 是批量大小或输出的个数，那么你的梯度取了平均，而损失是求和；"
    "如果它是 1/eta，那么你传入的是更新量。",
)
_STRAY = Words("Look for a stray factor, such as eta.", "请查找多余的因子，例如 eta。")

Finding = tuple[str, Words]


def _found(key: str, **values: object) -> Finding:
    return key, _ADVICE[key].fill(**values)


def _fits(gradient: Array | None, slopes: list[Slope]) -> bool:
    if gradient is None or not np.isfinite(gradient).all():
        return False
    return all(slope.allows(gradient) for slope in slopes)


def is_right(array: Parameter, slopes: list[Slope]) -> bool:
    return _fits(array.gradient, slopes) or _fits(array.shared, slopes)


def sharpened(array: Parameter, slopes: list[Slope]) -> list[Slope]:
    """The slopes, with each corner's doubt taken out. Zeros are what put units on corners."""
    if array.gradient is None or array.start.all():
        return slopes
    return [s.side_nearest(array.gradient) for s in slopes]


def is_excused(array: Parameter, slopes: dict[str, list[Slope]]) -> bool:
    """Might corners alone explain the disagreement?

    Biases of 0 can put one corner behind another. A right gradient may then lie outside the
    slopes on both sides, so there we blame only a large or a clear fault.
    """
    own = slopes[array.name]
    felt = own if array.start.all() else chain(*slopes.values())
    leeway = 3 * max(slope.gap for slope in felt)
    if not _fits(array.gradient, [slope._replace(doubt=slope.doubt + leeway) for slope in own]):
        return False
    vague = {"unknown", "some entries", "inexact", "not read"}
    if not array.start.any() and any(slope.gap for slope in own):
        vague.add("factor")  # a slope on one side of a corner can look like a multiple of the mean
    return {key for key, _ in _faults(array, own, [])} <= vague


def advice(
    arrays: list[Parameter], slopes: dict[str, list[Slope]], passed: dict[str, bool]
) -> list[Remark]:
    """One remark for each fault, naming all the arrays that have it."""
    wrong = [array for array in arrays if not passed[array.name]]
    findings = {array.name: _faults(array, slopes[array.name], wrong) for array in wrong}
    seen: dict[Finding, list[str]] = {}
    vague = [name for name in findings if findings[name][0][0] in ("unknown", "some entries")]
    if vague:  # one example is enough, from the array nearest the output
        findings |= dict.fromkeys(vague, findings[vague[-1]])
    if (border := _border(passed)) and (vague or len({*map(tuple, findings.values())}) > 1):
        seen[_found("layer", wrong=border[0], right=border[1])] = list(findings)
    for name, faults in findings.items():
        for fault in faults:
            seen.setdefault(fault, []).append(name)
    return [Remark(words, SECTION, key, tuple(names)) for (key, words), names in seen.items()]


def _faults(array: Parameter, slopes: list[Slope], wrong: list[Parameter]) -> list[Finding]:
    if not np.isfinite(array.given).all():
        return [_found("not finite")]
    if not array.given.any():
        return [_found("zero")]
    if array.gradient is not None and not any(slope.value for slope in slopes):
        return [_found("not read")]
    for findings, gradient in _rearrangements(array, wrong):
        if findings and _fits(gradient, slopes):
            return findings
        # With one slope, any number is a factor of any other.
        factor = _multiple(gradient, 0 * gradient, slopes)
        if factor and _fits(factor * gradient, slopes):
            scale = _scale(1 / factor, slopes, gradient)
            if sum(slope.telling for slope in slopes) > 1 or _is_round(1 / factor):
                return findings + scale
    if array.gradient is None:
        return [_found("shape", given=array.given.shape, shape=array.start.shape)]
    decay = _multiple(array.start, array.gradient, slopes)
    if len(slopes) > 2 and _fits(array.gradient + decay * array.start, slopes):
        return [_found("penalty", size=f"{decay:.2g}")]
    gradient = array.gradient
    if all(
        s._replace(tolerance=max(s.tolerance, 0.02 * abs(s.value))).allows(gradient) for s in slopes
    ):
        return [_found("inexact")]
    entries = [s for s in slopes if len(s.direction) == 1 and not s.allows(gradient)]
    if not entries:
        return [_found("some entries", name=array.name)]
    worst = max(entries, key=lambda s: abs(s.of(gradient) - s.value))
    at = [int(k) for k in np.unravel_index(worst.at[0], gradient.shape)]
    entry = f"{array.name}{at or ''}"
    return [
        _found(
            "unknown", entry=entry, yours=f"{worst.of(gradient):.4g}", slope=f"{worst.value:.4g}"
        )
    ]


def _rearrangements(
    array: Parameter, wrong: list[Parameter]
) -> Iterator[tuple[list[Finding], Array]]:
    """What the student may have meant, and the fault that each reading would show."""
    given, shape = array.given, array.start.shape
    readings: list[tuple[list[Finding], Array]] = [([], given), ([_found("transposed")], given.T)]
    readings += [([_found("not summed")], given.sum(axis)) for axis in range(given.ndim)]
    readings += [([_found("order")], other.given) for other in wrong if other is not array]
    for findings, reading in readings:
        if (gradient := fitted(reading, shape)) is not None:
            yield findings, gradient


def _multiple(extra: Array, base: Array, slopes: list[Slope]) -> float:
    """The c for which base + c × extra comes closest to the slopes, by weighted least squares."""
    a = np.array([s.of(extra) / (s.doubt + s.tolerance) for s in slopes])
    b = np.array([(s.value - s.of(base)) / (s.doubt + s.tolerance) for s in slopes])
    return float(a @ b / (a @ a)) if a.any() else 0.0


def _is_round(size: float) -> bool:
    n = max(abs(size), 1 / abs(size))
    return abs(n - round(n)) < 0.01


def _scale(ratio: float, slopes: list[Slope], gradient: Array) -> list[Finding]:
    """The faults in a gradient that is `ratio` times the true one."""
    findings = [_found("sign")] * (ratio < 0)
    large = abs(ratio) > 1
    n = round(abs(ratio) if large else 1 / abs(ratio))
    if not _fits(gradient * np.sign(ratio) * (1 / n if large else n), slopes):
        return [*findings, _found("factor", size=f"{abs(ratio):.4g}", why=_STRAY)]
    if n == 1:
        return findings
    why = (_SUMMED if large else _AVERAGED).fill(n=n)
    why = joined([_TWO, why]) if n == 2 else why
    return [*findings, _found("factor", size=n if large else f"1/{n}", why=why)]


def _border(passed: dict[str, bool]) -> tuple[str, str] | None:
    """The last wrong array and the first right one, if the layers divide so."""
    names = list(passed)
    numbered = [int(found[0]) if (found := re.search(r"\d+", name)) else 0 for name in names]
    half = max(len(names) // 2, 1)  # for all the weights, followed by all the biases
    for layers in numbered, range(len(names)), [k % half for k in range(len(names))]:
        ordered = sorted(names, key=dict(zip(names, layers, strict=True)).__getitem__)
        marks = [passed[name] for name in ordered]
        if marks == sorted(marks) and marks[-1]:
            return ordered[marks.index(True) - 1], ordered[marks.index(True)]
    return None
