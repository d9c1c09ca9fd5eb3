"""Exercises whose answer is a dict of numbers: a calculation, or a design of one's own."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.words import Words
from bpkit.marking.display import listed
from bpkit.marking.exercise import Exercise, Mistake
from bpkit.marking.report import Remark, Report
from bpkit.marking.running import describe, fitted, has_blank, numbers

_NOT_YET = Words("your answer is not right yet.", "答案还不对。")


class _Numbers(Exercise):
    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The names that the student fills in, in order, and the shape of each."""
        return {name: np.shape(value) for name, value in self.right_answer().items()}

    def mark(self, answer: Any) -> Report:
        shapes = self.shapes
        if not isinstance(answer, Mapping):
            if len(shapes) > 1 and answer is not ...:
                ask = Words("give a dict with the keys {keys}.", "请给出一个字典，键为 {keys}。")
                return Report("fail", ask.fill(keys=listed(list(shapes))))
            answer = dict.fromkeys(shapes, answer)
        if strays := [str(name) for name in answer if name not in shapes]:
            ask = Words(
                "this exercise has no {strays}. Its keys are {keys}.",
                "本题没有 {strays} 这一项。各项的名称是 {keys}。",
            )
            return Report("fail", ask.fill(strays=listed(strays), keys=listed(list(shapes))))
        given = {}
        for name, shape in shapes.items():
            value = answer.get(name)
            if value is None or has_blank(value):
                continue
            flat = fitted(value, (math.prod(shape),))  # a matrix may be typed row by row
            array = fitted(value, shape) if flat is None else flat.reshape(shape)
            if array is None or np.isnan(array).any():
                return Report("fail", _misfit(name, value, shape), {name: False})
            given[name] = array
        if not given:
            return Report(
                "untried", Words("replace each ... with your answer.", "请填入你的答案。")
            )
        return self._mark(given, [name for name in shapes if name not in given])

    def _mark(self, given: dict[str, Array], blank: list[str]) -> Report:
        raise NotImplementedError


def _misfit(name: str, value: Any, shape: tuple[int, ...]) -> Words:
    array = numbers(value)
    if array is None or np.isnan(array).any():
        words = Words(
            "{name} must be real numbers; yours is {kind}.", "{name} 应为实数，你给的是 {kind}。"
        )
        return words.fill(name=name, kind=describe(value) if array is None else "NaN")
    if not shape:
        return Words("{name} must be one number.", "{name} 应为一个数。").fill(name=name)
    words = Words(
        "{name} must have shape {shape}, not {yours}.",
        "{name} 的形状应为 {shape}，而不是 {yours}。",
    )
    return words.fill(name=name, shape=shape, yours=array.shape)


def _left(blank: list[str]) -> Words:
    return Words("{names} still to fill in.", "还需填写 {names}。").fill(names=listed(blank))


@dataclass(kw_only=True)
class ByHand(_Numbers):
    """A calculation, marked line by line.

    Each of `lines` is a value, or a function whose arguments are named after earlier lines. A
    line whose name starts with ``_`` is not asked for. A mistake's `wrong` replaces some lines.

    A line of ints must be exact. Any other may be rounded, may follow from the student's own
    rounded lines, and may be out by a further share `tolerance`, for what they rounded on the way.
    """

    lines: dict[str, Any]
    tolerance: float = 0.001

    def right_answer(self) -> dict[str, Any]:
        return self._work({}, {})

    def wrong_answer(self, mistake: Mistake) -> dict[str, Any]:
        return self._work(mistake.wrong, {})

    def _work(self, slips: dict[str, Any], given: dict[str, Array]) -> dict[str, Any]:
        """Each line, worked from the `given` lines above it where there are any."""
        known: dict[str, Any] = {}
        worked = {}
        for name, line in (self.lines | slips).items():
            if callable(line):
                line = line(*(known[earlier] for earlier in inspect.signature(line).parameters))
            worked[name] = np.asarray(line)[()]
            known[name] = given.get(name, worked[name])
        return {name: value for name, value in worked.items() if not name.startswith("_")}

    def _mark(self, given: dict[str, Array], blank: list[str]) -> Report:
        right: dict[str, Array] = {}
        for name, value in given.items():
            if remark := self._fault(name, value, right):
                first = Words(
                    "the first line that goes wrong is {name}.", "第一处出错的是 {name}。"
                )
                passed = dict.fromkeys(right, True) | {name: False}
                summary = first.fill(name=name) if len(self.shapes) > 1 else _NOT_YET
                return Report(
                    "fail", summary, passed, [remark], credit=len(right) / len(self.shapes)
                )
            right[name] = value.astype(self.right_answer()[name].dtype)[()]  # a count stays whole
        passed = dict.fromkeys(right, True)
        if blank:
            so_far = Words("{left} The rest is right.", "{left}已填的都对。")
            return Report(
                "untried",
                so_far.fill(left=_left(blank)),
                passed,
                credit=len(right) / len(self.shapes),
            )
        return Report("pass", Words("your answer is right.", "答案正确。"), passed)

    def _fault(self, name: str, value: Array, above: dict[str, Array]) -> Remark | None:
        """What is wrong with one line, given the student's lines above it, which are right."""
        exact, carried = self.right_answer()[name], self._work({}, above)[name]
        if _equal(value, exact):
            return None
        whole = exact.dtype.kind in "iub"
        half, slack = (0.0, 0.0) if whole else (_half_unit(value), self.tolerance)

        def distance(*ends: Array) -> float:
            """How far the value is from a range: 0 if by rounding alone, inf if out of reach."""
            gap = np.abs(value - np.clip(value, np.min(ends, axis=0), np.max(ends, axis=0)))
            beyond = np.where(value == ends[0], 0, np.maximum(gap - half, 0))
            reach = np.nan_to_num(slack * np.abs(ends[0]), posinf=0) + 1e-12
            return float(beyond.max()) if (beyond <= reach).all() else math.inf

        suspects, doubtful = [(math.inf, Remark(_NOT_YET))], False
        for mistake in self.mistakes:
            wrong = self._work(mistake.wrong, above)[name]
            if np.shape(wrong) == value.shape and not _equal(wrong, carried):
                # The student may have carried more digits than they wrote down.
                full = self.wrong_answer(mistake)[name] if name in mistake.wrong else wrong
                suspects.append(
                    (min(distance(wrong), distance(full)), mistake.remark(self.section))
                )
                doubtful |= _equal(value, np.round(full, 2))  # 0.06 may mean 0.0645, not 0.060
        to_wrong, remark = min(suspects, key=lambda suspect: suspect[0])
        to_right = distance(exact, carried)
        if to_wrong < to_right:
            return remark
        if to_right < to_wrong and not doubtful:
            return None
        if to_right < math.inf:
            more = Words(
                "Give {name} to more digits. As it stands, it could be right or wrong.",
                "请给 {name} 多保留几位数字，现在还分不出对错。",
            )
            return Remark(more.fill(name=name))
        return self.unknown(_clue(value, exact, 0 if whole else 0.05))


def _equal(a: Array, b: Array) -> bool:
    return np.allclose(a, b, rtol=1e-12, atol=1e-15)


def _half_unit(value: Array) -> Array:
    """Half a unit in the last place of each number, which is how far rounding may have moved it.

    Python drops final zeros, so a short number is padded to the coarsest rounding that we accept:
    three significant digits, or two that reach the second decimal place, or four places.
    """

    def places(number: float) -> int:
        written = len(np.format_float_positional(number).partition(".")[2])
        before = math.floor(math.log10(abs(number))) + 1 if 0 < abs(number) < math.inf else -9
        return max(written, min(3 - before, max(2 - before, 2), 4))

    return 0.500001 * 10.0 ** -np.reshape([places(n) for n in value.flat], value.shape)


def _clue(value: Array, exact: Array, near: float) -> Words | None:
    """What can be said of a wrong line that shows none of the likely mistakes."""
    close = np.isclose(value, exact, rtol=near, atol=0)
    if close.all():
        return Words(
            "It is close. Check the arithmetic, and keep four significant digits as you go.",
            "已经很接近了。请检查运算，并保留四位有效数字。",
        )
    if np.allclose(-value, exact, rtol=near, atol=0):
        return Words("Its size is right, but not its sign.", "大小对了，但符号不对。")
    if value.T.shape == value.shape and np.allclose(value.T, exact, rtol=near, atol=0):
        return Words("Its rows and columns are swapped.", "行和列写反了。")
    if close.any():
        at = Words("Look at entry {at}, counting from 1.", "请检查位置 {at} 上的数（从 1 数起）。")
        return at.fill(at=(np.argwhere(~close)[0] + 1).tolist())
    return None


@dataclass(kw_only=True)
class Design(_Numbers):
    """Numbers for the student to choose, where many choices are right.

    `solution` is one right choice, and fixes the names and shapes. `judge` takes the student's
    arrays by name, and says whether they meet the `goal`. A mistake's `wrong` replaces some of
    the solution's entries, and its `when`, called like `judge`, recognises it.
    """

    solution: dict[str, Any]
    judge: Callable[..., Any]
    goal: tuple[str, str]  # what to say to an answer that fails in no known way

    def right_answer(self) -> dict[str, Any]:
        return self.solution

    def wrong_answer(self, mistake: Mistake) -> dict[str, Any]:
        return self.solution | mistake.wrong

    def _mark(self, given: dict[str, Array], blank: list[str]) -> Report:
        if blank:
            return Report("untried", _left(blank))
        if not all(np.isfinite(array).all() for array in given.values()):
            return Report("fail", Words("every number must be finite.", "每个数都必须是有限的。"))
        if self.judge(**given):
            return Report("pass", Words("your numbers do what was asked.", "你给出的数满足要求。"))
        for mistake in self.mistakes:
            if mistake.when(**given) if mistake.when else self._is(mistake, given):
                return Report("fail", _NOT_YET, remarks=[mistake.remark(self.section)])
        return Report("fail", _NOT_YET, remarks=[self.unknown(Words(*self.goal))])

    def _is(self, mistake: Mistake, given: dict[str, Array]) -> bool:
        return all(np.allclose(given[k], v) for k, v in self.wrong_answer(mistake).items())
