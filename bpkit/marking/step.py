"""``check_step``: try a student's own step of BP on several networks, and mark it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from bpkit._support.words import Words
from bpkit.marking import mistakes
from bpkit.marking.display import joined
from bpkit.marking.exercise import Mistake
from bpkit.marking.functions import Case, Function, parts
from bpkit.marking.replay import Arrays, Trial, close, explain
from bpkit.marking.report import Remark, Report
from bpkit.marking.running import (
    Outcome,
    attempt,
    describe,
    fitted,
    numbers,
    probe,
    quietly,
    quote,
    unfinished,
)
from bpkit.marking.styles import Style, layouts

NAMES = "v", "gamma", "w", "theta"

# (d, q, l), eta and the size of x. Unequal sizes expose a transpose, and sizes of 1 a broadcast.
# Equal sizes let a transposed step run far enough to be recognised.
_NETWORKS = [
    ((3, 4, 2), 0.5, 1),
    ((2, 3, 5), 0.1, 1),
    ((4, 2, 1), 0.9, 1),
    ((1, 3, 2), 0.3, 1),
    ((3, 1, 2), 0.7, 1),
    ((1, 1, 1), 1.0, 1),
    ((2, 2, 2), 0.4, 1),
    ((3, 3, 3), 2.0, 1),
    ((12, 9, 7), 0.02, 1),
    ((5, 4, 3), 20.0, 50),  # large changes, which a step must not clip
]
_NO_CREDIT = {"untrained weight", "untrained threshold", "shape", "unknown"}

_SIZES = Words(
    "With d = {d}, q = {q} and l = {l}, {what}", "当 d = {d}、q = {q}、l = {l} 时，{what}"
)
_OVERFLOW = Words(
    "With eta = 20 your code overflowed, so that case was run at a smaller rate; np.exp, unlike "
    "math.exp, does not stop on a large number.",
    "eta = 20 时你的代码发生了溢出，所以这个用例改用了较小的学习率；np.exp 与 math.exp 不同，"
    "遇到很大的数不会报错。",
)


def check_step(step: Callable[..., Any]) -> Report:
    """Mark ``step(v, gamma, w, theta, x, y, eta)``, one update of standard BP on one example.

    The step gets arrays of shapes (d, q), (q,), (q, l), (l,), (d,) and (l,), and a number. It
    returns the new ``v, gamma, w, theta``, as arrays or lists. It may change its arguments.
    A step that is right with biases, transposed matrices, rows, columns or float32 passes too.

    The report gives pass or fail for each array, and names the mistakes that it recognises.
    It is true only on a pass: ``assert bp.check_step(my_step)``. In its ``score``, an array that is
    wrong only through named mistakes earns half its share.
    """
    if not callable(step):
        raise TypeError("Pass the function itself, without calling it: bp.check_step(my_step).")
    with quietly():
        runs = _run_all(step, Style(), attempt)
        report = _report(Style(), runs)
        if report:
            return report
        if (stub := unfinished(step, [run.outcome for run in runs], NAMES)) is not None:
            return stub
        layout = _layout(step)
        if layout != Style():
            report = max(report, _report(layout, _run_all(step, layout)), key=_merit)
        if "threshold added" in report.mistakes:
            layout = layout._replace(biases=True)
            biased = _report(layout, _run_all(step, layout))
            report = min(report, biased, key=lambda r: len(r.mistakes) + ("unknown" in r.mistakes))
        return report if report else _for_one_output(step, report)


@dataclass(kw_only=True)
class OwnStep(Function):
    """The exercise of writing one step, which ``check_step`` marks."""

    solution: Callable[..., Any] = mistakes.step
    mistakes: Sequence[Mistake] = mistakes.MISTAKES

    def mark(self, answer: Any) -> Report:
        return check_step(answer) if callable(answer) else super().mark(answer)


@cache
def _cases() -> list[Case]:
    rng, cases = np.random.default_rng(0), []
    for (d, q, l), eta, size in _NETWORKS:
        v, gamma, w, theta = (rng.uniform(-1.5, 1.5, s) for s in [(d, q), (q,), (q, l), (l,)])
        x, y = rng.normal(0, size, d), rng.random(l)
        if d > 3:  # exact zeros and ones, as in real data
            x[0], y = 0, y.round()
        cases.append(
            {"v": v / size, "gamma": gamma, "w": w, "theta": theta, "x": x, "y": y, "eta": eta}
        )
    return cases


class _Run(NamedTuple):
    """One call of the step. `trial` is None unless four arrays came back."""

    case: Case
    outcome: Outcome
    trial: Trial | None

    def right(self, name: str, loosen: float = 1) -> bool:
        t = self.trial
        return t is not None and close(t.new[name], t.right[name], t.old[name], loosen)

    def remark(self, what: Words, quoted: str = "") -> Remark:
        (d, q), l = self.case["v"].shape, len(self.case["y"])
        return Remark(_SIZES.fill(d=d, q=q, l=l, what=what), quote=quoted)


def _read(case: Case, outcome: Outcome, style: Style) -> _Run:
    """The step's result, in the book's style."""
    result = parts(outcome.result, NAMES)
    if not isinstance(result, tuple | list) or len(result) != 4:
        return _Run(case, outcome, None)
    new: Arrays = {}
    for name, part in zip(NAMES, result, strict=True):
        if (array := numbers(style.turn(name, part))) is None:
            return _Run(case, outcome, None)
        new[name] = array if (fit := fitted(array, case[name].shape)) is None else fit
    old, right = (
        {name: case[name] for name in NAMES},
        dict(zip(NAMES, mistakes.step(**case), strict=True)),
    )
    return _Run(case, outcome, Trial(old, case["x"], case["y"], case["eta"], right, new))


def _run_all(step: Callable[..., Any], style: Style, call: Any = probe) -> list[_Run]:
    runs = [_read(case, call(step, *style.theirs(case)), style) for case in _cases()]
    # Code that measures the error after so large a step may overflow. Its update is not at fault.
    if isinstance(runs[-1].outcome.error, ArithmeticError | ValueError) and runs[0].trial:
        gentler = runs[-1].case | {"eta": 0.002}
        if (run := _read(gentler, probe(step, *style.theirs(gentler)), style)).trial:
            runs[-1] = run
    return runs


def _layout(step: Callable[..., Any]) -> Style:
    """The first layout in which the step returns arrays of the shapes that it was given."""

    def fits(style: Style, case: Case) -> bool:
        t = _read(case, probe(step, *style.theirs(case)), style).trial
        return t is not None and all(t.new[name].shape == t.old[name].shape for name in NAMES)

    fitting = (style for style in layouts() if all(fits(style, case) for case in _cases()[:2]))
    return next(fitting, Style())


def _merit(report: Report) -> tuple[float, int]:
    return report.score, -len(report.mistakes)


def _report(style: Style, runs: list[_Run]) -> Report:
    passed = {name: all(run.right(name) for run in runs) for name in NAMES}
    notes = _allowed(style) + [Remark(_OVERFLOW)] * (runs[-1].case is not _cases()[-1])
    if all(passed.values()):
        right = Words(
            "your step is right on all {n} test networks.",
            "你的更新在全部 {n} 个测试网络上都正确。",
        )
        return Report("pass", right.fill(n=len(runs)), passed, notes, networks=len(runs))
    error = next((run.outcome.error for run in runs if run.outcome.error), None)
    found = _diagnose([run for run in runs if run.trial])
    advice = [
        mistake.remark(seen_in=names)
        for mistake in mistakes.MISTAKES
        if (names := [name for name in found if mistake.name in found[name]])
    ]
    if not advice and any(word in str(error) for word in ("shape", "dimension", "axis")):
        advice = [_named("shape")]
    # An array that was right wherever the step ran shares in the mistake that stopped it elsewhere.
    named = {name: found.get(name, [k for keys in found.values() for k in keys]) for name in NAMES}
    half = [not passed[n] and bool(named[n]) and not _NO_CREDIT & {*named[n]} for n in NAMES]
    credit = (sum(passed.values()) + sum(half) / 2) / 4
    wrong = Words("your step is not right yet.", "你的更新还不对。")
    return Report("fail", wrong, passed, _symptoms(runs) + advice + notes, error, len(runs), credit)


def _allowed(style: Style) -> list[Remark]:
    fine = Words("This is no mistake.", "这一点不算错。")
    return [remark._replace(words=joined([fine, remark.words])) for remark in style.remarks()]


def _named(name: str) -> Remark:
    return next(mistake for mistake in mistakes.MISTAKES if mistake.name == name).remark()


def _symptoms(runs: list[_Run]) -> list[Remark]:
    """The first of each kind of trouble besides wrong numbers."""
    first: dict[str, Remark] = {}
    for run in runs:
        if run.outcome.error:
            stopped = Words("your step stopped:", "你的函数出错了：")
            first.setdefault("raised", run.remark(stopped, quote(run.outcome.error)))
        elif not run.trial:
            what = Words(
                "Your step returned {what}. It must return four arrays of numbers: "
                "v, gamma, w, theta.",
                "你的函数返回了 {what}。它应返回四个数值数组：v、gamma、w、theta。",
            )
            first.setdefault("returned", Remark(what.fill(what=describe(run.outcome.result))))
        for name, new in run.trial.new.items() if run.trial else ():
            if new.shape != run.case[name].shape:
                what = Words(
                    "your {name} has shape {new}, not {old}.",
                    "你的 {name} 形状是 {new}，应为 {old}。",
                )
                first.setdefault(
                    "shape",
                    run.remark(what.fill(name=name, new=new.shape, old=run.case[name].shape)),
                )
            elif not np.isfinite(new).all():
                what = Words(
                    "your {name} holds NaN or infinity.", "你的 {name} 中有 NaN 或无穷大。"
                )
                first.setdefault("finite", run.remark(what.fill(name=name)))
    return list(first.values())


def _diagnose(runs: list[_Run]) -> dict[str, list[str]]:
    """The names of the mistakes in each array that came back wrong."""
    trials = [run.trial for run in runs if run.trial]
    wrong = [name for name in NAMES if not all(run.right(name) for run in runs)]
    found, misshapen, usable = {}, set(), {}
    for name in wrong:
        misfits = [t for t in trials if t.new[name].shape != t.old[name].shape]
        if any(
            all(close(t.new[other], t.right[name], t.old[name]) for t in trials) for other in NAMES
        ):
            found[name] = ["order"]
        elif any(t.new[name].shape == t.old[name].shape[::-1] for t in misfits):
            found[name] = ["transposed"]
        elif name == "gamma" and any(t.new[name].shape == t.old["w"].shape for t in misfits):
            found[name] = ["no sum"]
        elif all(run.right(name, loosen=100) for run in runs):
            found[name] = ["inexact"]
        else:
            fit = [t for t in trials if t.new[name].shape == t.old[name].shape]
            usable[name] = [t for t in fit if np.isfinite(t.new[name]).all()]
            misshapen |= {name} if misfits else set()
    found |= explain(usable)
    return {name: found[name] or ["shape" if name in misshapen else "unknown"] for name in wrong}


def _for_one_output(step: Callable[..., Any], report: Report) -> Report:
    """`report`, or a kinder one if the step was written for a single output and is right there."""
    if set(report.mistakes) - _NO_CREDIT - {"no sum"} or list(report.mistakes) == ["no sum"]:
        return report
    cases = [case for case in _cases() if len(case["y"]) == 1]
    for layout, biases, flat in product(layouts(), [False, True], [False, True]):
        style = layout._replace(biases=biases)

        def right(case: Case, style: Style = style, flat: bool = flat) -> bool:
            single = {"w": case["w"][:, 0], "theta": case["theta"][0], "y": case["y"][0]}
            run = _read(case, probe(step, *style.theirs(case | single if flat else case)), style)
            return all(map(run.right, NAMES))

        # A step that is also right with two outputs has some other fault.
        if all(map(right, cases)) and not right(_cases()[0], flat=False):
            return replace(report, remarks=[_named("one output"), *_allowed(style)], credit=0.75)
    return report
