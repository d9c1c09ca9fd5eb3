"""``check_gradient``: compare a student's gradient with the slopes of their own loss."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

from bpkit._support.words import Words
from bpkit.marking.display import listed
from bpkit.marking.gradient.arrays import SECTION, Parameter, Unusable, narrow, paired
from bpkit.marking.gradient.faults import advice, is_excused, is_right, sharpened
from bpkit.marking.gradient.slopes import Gauge
from bpkit.marking.report import Remark, Report
from bpkit.marking.running import probe, quietly

__all__ = ["check_gradient"]

_BUDGET = 160  # entries to measure in all; up to this many parameters, that is every one

_UNDECIDED = Words(
    "no mistake was found, but not every array could be checked.",
    "没有发现错误，但有的数组未能检验。",
)
_UNMEASURED = Words(
    "The slopes for {names} could not be measured here: they are zero, lost in rounding, or at a "
    "corner such as ReLU's. Check again in float64, from random values and with no bias at 0. "
    "Pass the very arrays that your loss reads.",
    "{names} 的偏导数在这一点测不出来：它们或者为零，或者淹没在舍入误差中，或者正处在 ReLU 那样的"
    "折点上。请把参数（包括偏置）都取成随机数，用 float64 再检验一次，"
    "并传入损失函数实际读取的数组。",
)


def check_gradient(loss: Callable[[], Any], parameters: Any, gradients: Any) -> Report:
    """Check the gradient of any network that you wrote, by central differences.

    Parameters
    ----------
    loss : function
        Takes nothing, and returns one number computed from your own arrays, such as
        ``lambda: net.loss(X, Y)``.
    parameters : list or dict
        Those very arrays, not copies, nested as you like. Lists of floats serve too. They are
        nudged in place, and put back exactly.
    gradients : list or dict
        What your backward pass gives for them, laid out alike. ``"W1"`` may have the key ``"dW1"``.

    The report marks each array, and says how a wrong one is wrong. It is true only on a pass,
    and is false if float32 or a corner kept an array from being judged.
    Up to 160 parameters, each is measured. Beyond that, a sample is, and every array is also
    nudged as a whole. A slope must agree to about 1 part in 10,000, or in float32 1 part in 100.
    """
    if not callable(loss):
        raise TypeError("Pass the loss as a function: bp.check_gradient(lambda: ..., ...).")
    with quietly():
        report = _check(loss, parameters, gradients, share=1e-4)
        if report or not (places := list(narrow(parameters))):
            return report
        # If the loss reads the very list or dict that we were given, it can run in float64.
        with ExitStack() as undo:
            undo.callback(probe, loss)
            for holder, key in places:
                undo.callback(holder.__setitem__, key, holder[key])
                holder[key] = holder[key].astype(float)
            wide = _check(loss, parameters, gradients, share=1e-2)
        was_read = any(wide.passed.values()) or (wide.mistakes and not report.mistakes)
        return wide if was_read and "not read" not in wide.mistakes else report


def _check(loss: Callable[[], Any], parameters: Any, gradients: Any, share: float) -> Report:
    try:
        arrays = paired(parameters, gradients)
        with Gauge(loss, arrays, share) as gauge:
            return _report(gauge, arrays)
    except Unusable as problem:
        cannot = Words("the gradient could not be checked.", "无法检验梯度。")
        return Report("fail", cannot, remarks=[problem.remark], exception=problem.__cause__)


def _report(gauge: Gauge, arrays: list[Parameter]) -> Report:
    rng, total = np.random.default_rng(0), sum(array.start.size for array in arrays)
    most = total if total <= _BUDGET else int(np.clip(_BUDGET // len(arrays), 4, 16))
    slopes = {array.name: gauge.survey(array, most, rng) for array in arrays}
    passed = {a.name: is_right(a, slopes[a.name]) or is_excused(a, slopes) for a in arrays}
    sharp = {a.name: sharpened(a, slopes[a.name]) for a in arrays}
    cornered = [a for a in arrays if not is_right(a, sharp[a.name])]
    flat = [a for a in arrays if not any(slope.telling for slope in sharp[a.name])]
    blind = [name for name in passed if passed[name] and name in {a.name for a in cornered + flat}]
    marks = {name: passed[name] for name in passed if name not in blind}
    notes = [Remark(_UNMEASURED.fill(names=listed(blind)), SECTION)] if blind else []
    k, n = sum(marks.values()), len(arrays)
    if not all(passed.values()):
        wrong = Words(
            "{k} of your {n} arrays of slopes are right.", "{n} 个梯度数组中，有 {k} 个正确。"
        )
        remarks = advice(arrays, slopes, passed) + notes
        return Report("fail", wrong.fill(k=k, n=n), marks, remarks, credit=k / n)
    if cornered or not marks or (flat and gauge.hides(flat)):
        return Report("fail", _UNDECIDED, marks, notes, credit=k / n)
    right = Words(
        "your gradient agrees with the slopes of your loss.", "你的梯度与损失函数的数值导数一致。"
    )
    if blind:
        right = Words(
            "your gradient agrees wherever it could be measured.",
            "凡是测得出的地方，你的梯度都与数值导数一致。",
        )
    return Report("pass", right, marks, notes)
