"""Exercises whose answer is a function, tried on seeded cases of several shapes."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np

from bpkit._support.words import Words
from bpkit.equations import sigmoid
from bpkit.marking.exercise import Exercise, Mistake
from bpkit.marking.report import Remark, Report
from bpkit.marking.running import (
    Outcome,
    attempt,
    describe,
    fitted,
    numbers,
    probe,
    quote,
    unfinished,
)
from bpkit.marking.styles import Style, layouts
from bpkit.network import Network

Case = dict[str, Any]  # arguments by name

# Unequal sizes expose a transpose, and sizes of 1 a broadcast. Equal sizes let a transposed
# function run far enough to be recognised.
_SIZES = [(3, 4, 2), (2, 3, 5), (4, 2, 1), (1, 3, 2), (3, 1, 2), (2, 2, 2), (3, 3, 3)]


def networks(rng: np.random.Generator) -> list[Case]:
    """Seven small networks with one example, a training set, a rate, and what BP makes of them."""
    cases = []
    for m, (d, q, l) in enumerate(_SIZES, start=5):
        v, gamma, w, theta = (rng.uniform(-1.5, 1.5, s) for s in [(d, q), (q,), (q, l), (l,)])
        X, Y = rng.normal(size=(m, d)), rng.random((m, l))
        x, y = X[0].copy(), Y[0].copy()
        b = sigmoid(x @ v - gamma)
        y_hat = sigmoid(b @ w - theta)
        g = y_hat * (1 - y_hat) * (y - y_hat)
        case = {"v": v, "gamma": gamma, "w": w, "theta": theta, "d": d, "q": q, "l": l}
        case |= {"x": x, "y": y, "X": X, "Y": Y, "eta": round(rng.uniform(0.3, 1.9), 2)}
        cases.append(case | {"b": b, "y_hat": y_hat, "g": g, "e": b * (1 - b) * (w @ g)})
    return cases


def edited(function: Callable[..., Any], edits: dict[str, str]) -> Callable[..., Any]:
    """`function`, with pieces of its source replaced. Each must occur there exactly once."""
    source = textwrap.dedent(inspect.getsource(function))
    for old, new in edits.items():
        if source.count(old) != 1:
            raise ValueError(f"{old!r} occurs {source.count(old)} times in {function.__name__}.")
        source = source.replace(old, new)
    scope = dict(function.__globals__)
    exec(source, scope)
    return scope[function.__name__]


def parts(result: Any, names: Sequence[str]) -> Any:
    """The named parts of a result as a tuple, if they came in a network, a dict or a generator."""
    if isinstance(result, Network):
        return tuple(result.parameters)
    if isinstance(result, Mapping) and names and set(names) <= set(result):
        return tuple(result[name] for name in names)
    if isinstance(result, Iterator):
        return attempt(lambda: tuple(islice(result, 10_000))).result
    return result


@dataclass(kw_only=True)
class Function(Exercise):
    """A function, compared with `solution` or, where many results are right, put to `judge`.

    `cases` makes dicts, from which the arguments are taken by the names in the solution's
    signature. `returns` names the parts of a result that is a tuple. ``judge(result, *arguments)``
    says whether a result meets the `goal`; the result has the form and shapes of the solution's.

    A mistake's `wrong` is a function, or ``{"old text": "new text"}`` to edit the solution. It is
    recognised by giving the same results, or by a `when` that is called like `judge`.
    """

    solution: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[Case]] = networks
    returns: tuple[str, ...] = ()
    judge: Callable[..., Any] | None = None
    goal: tuple[str, str] | None = None
    tolerance: float = 1e-5  # a share of an array's largest entry; float32 is within it

    def right_answer(self) -> Callable[..., Any]:
        return self.solution

    def wrong_answer(self, mistake: Mistake) -> Callable[..., Any]:
        return mistake.wrong if callable(mistake.wrong) else edited(self.solution, mistake.wrong)

    def mark(self, answer: Any) -> Report:
        if not callable(answer):
            ask = Words(
                "pass the function itself, without calling it.", "请传入函数本身，不要调用它。"
            )
            return Report("untried" if answer is ... else "fail", ask)
        names = list(inspect.signature(self.solution).parameters)
        cases = [{n: case[n] for n in names} for case in self.cases(np.random.default_rng(0))]
        wanted, got = self._run(self.solution, cases), self._run(answer, cases)
        for _, error in wanted:
            if error:
                raise error
        trials = list(zip(cases, got, wanted, strict=True))
        failed = [trial for trial in trials if not self._right(*trial)]
        passed = {} if self.judge else self._marks(got, wanted)
        right = Words(
            "your function is right on all {n} test cases.", "你的函数通过了全部 {n} 个测试用例。"
        ).fill(n=len(cases))
        if not failed:
            return Report("pass", right, passed, networks=len(cases))
        if (stub := unfinished(answer, got)) is not None:
            return stub
        error = next((error for _, error in got if error), None)
        remarks = [m.remark(self.section) for m in self.mistakes if self._made(m, trials)][:1]
        if not remarks and (style := self._style(answer, cases, wanted)):
            if not (style.biases or style.transposed):
                return Report(
                    "pass", right, dict.fromkeys(passed, True), style.remarks(), networks=len(cases)
                )
            nearly = Words(
                "your arithmetic is right, but not in the book's notation.",
                "计算是对的，但记法与本书不同。",
            )
            return Report("fail", nearly, {}, style.remarks(), error, len(cases), credit=0.75)
        if error or not remarks:
            shown = next(trial for trial in failed if trial[1].error is error)
            remarks = [self._symptom(*shown), *(remarks or [self.unknown()])]
        wrong = Words(
            "your function is right on {k} of {n} test cases.",
            "{n} 个测试用例中，你的函数通过了 {k} 个。",
        )
        credit = sum(passed.values()) / (len(passed) or 1)
        summary = wrong.fill(k=len(cases) - len(failed), n=len(cases))
        return Report("fail", summary, passed, remarks, error, len(cases), credit)

    def _run(
        self, function: Callable[..., Any], cases: list[Case], style: Style | None = None
    ) -> list[Outcome]:
        """The results of `function`. With a `style`, it is called and read in that style."""
        outcomes = []
        for case in cases:
            result, error = (
                probe(function, *style.theirs(case)) if style else attempt(function, *case.values())
            )
            result = parts(result, self.returns)
            if style and isinstance(result, tuple | list) and len(result) == len(self.returns) > 1:
                result = tuple(map(style.turn, self.returns, result))
            outcomes.append(Outcome(result, error))
        return outcomes

    def _style(
        self, answer: Callable[..., Any], cases: list[Case], wanted: list[Outcome]
    ) -> Style | None:
        """A style, not the book's, in which the function is right."""
        if not {"v", "gamma", "w", "theta"} & set(cases[0]):
            return None
        for layout, biases in list(product(layouts(), [False, True]))[1:]:
            style = layout._replace(biases=biases)
            pairs = zip(cases, wanted, strict=True)
            if all(self._right(c, self._run(answer, [c], style)[0], ours) for c, ours in pairs):
                return style
        return None

    def _same(self, got: Any, wanted: Any) -> bool:
        return _close(_like(got, wanted), wanted, self.tolerance)

    def _right(self, case: Case, got: Outcome, wanted: Outcome) -> bool:
        if self.judge:
            return _holds(self.judge, case, got, wanted)
        return not got.error and self._same(got.result, wanted.result)

    def _marks(self, got: list[Outcome], wanted: list[Outcome]) -> dict[str, bool]:
        def right(k: int, ours: Any, theirs: Any) -> bool:
            whole = isinstance(theirs, tuple | list) and len(theirs) == len(self.returns)
            return whole and self._same(theirs[k], ours[k])

        pairs = [(ours.result, theirs.result) for ours, theirs in zip(wanted, got, strict=True)]
        names = self.returns if len(self.returns) > 1 else ()
        return {name: all(right(k, *pair) for pair in pairs) for k, name in enumerate(names)}

    def _made(self, mistake: Mistake, trials: list[tuple[Case, Outcome, Outcome]]) -> bool:
        """Does the student's function go wrong just as this mistake does?"""
        if mistake.when:
            return any(_holds(mistake.when, *trial) for trial in trials if not self._right(*trial))
        replayed = self._run(self.wrong_answer(mistake), [case for case, _, _ in trials])
        telling = False
        for (case, got, wanted), ours in zip(trials, replayed, strict=True):
            if got.error or ours.error:
                if got.error and not ours.error:
                    return False
            elif self._same(got.result, ours.result):
                telling |= not self._right(case, got, wanted)
            else:
                return False
        return telling

    def _symptom(self, case: Case, got: Outcome, wanted: Outcome) -> Remark:
        """What went wrong in one case."""
        call = "  " + ", ".join(f"{name}={_brief(value)}" for name, value in case.items())
        if got.error:
            words = Words("Your function stopped on this case:", "你的函数在这个用例上出错了：")
            return Remark(words, quote=f"{call}\n{quote(got.error)}")
        if _like(got.result, wanted.result) is _MISFIT:
            words = Words(
                "It returned {got}, where {wanted} is needed, on this case:",
                "在下面的用例上，函数应返回 {wanted}，却返回了 {got}：",
            )
            return Remark(
                words.fill(got=describe(got.result), wanted=describe(wanted.result)), quote=call
            )
        if self.goal:
            return Remark(Words(*self.goal), quote=call)
        words = Words(
            "It returned {got}, where {wanted} is right, on this case:",
            "在下面的用例上，正确结果是 {wanted}，函数却返回了 {got}：",
        )
        theirs, ours = _first_difference(
            _like(got.result, wanted.result), wanted.result, self.tolerance
        )
        return Remark(words.fill(got=theirs, wanted=ours), quote=call)


_MISFIT: Any = object()


def _is_nested(value: Any) -> bool:
    return isinstance(value, tuple) or (
        isinstance(value, list) and any(not np.isscalar(v) for v in value)
    )


def _like(got: Any, wanted: Any) -> Any:
    """`got` in the form and shapes of `wanted`, or _MISFIT. Lists, rows and columns all serve."""
    if wanted is None or isinstance(wanted, str):
        return got if isinstance(got, type(wanted)) else _MISFIT
    if not _is_nested(wanted):
        array = fitted(got, np.shape(wanted))
        return _MISFIT if array is None else array[()]
    sequence = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim)
    if not sequence or len(got) != len(wanted):
        return _MISFIT
    parts = tuple(map(_like, got, wanted))
    return _MISFIT if any(part is _MISFIT for part in parts) else parts


def _close(got: Any, wanted: Any, tolerance: float) -> bool:
    if got is _MISFIT:
        return False
    if _is_nested(wanted):
        return all(_close(*pair, tolerance) for pair in zip(got, wanted, strict=True))
    if wanted is None or isinstance(wanted, str):
        return got == wanted
    wanted = np.asarray(wanted)
    size = np.abs(wanted[np.isfinite(wanted)]).max(initial=0) if wanted.dtype.kind == "f" else 0
    return np.allclose(got, wanted, rtol=0, atol=tolerance * size + 1e-12, equal_nan=True)


def _first_difference(got: Any, wanted: Any, tolerance: float) -> tuple[str, str]:
    while _is_nested(wanted):
        pairs = zip(got, wanted, strict=True)
        got, wanted = next(pair for pair in pairs if not _close(*pair, tolerance))
    return _brief(got, 6), _brief(wanted, 6)


def _holds(test: Callable[..., Any], case: Case, got: Outcome, wanted: Outcome) -> bool:
    result = _MISFIT if got.error else _like(got.result, wanted.result)
    return result is not _MISFIT and bool(attempt(test, result, *case.values()).result)


def _brief(value: Any, digits: int = 3) -> str:
    array = numbers(value)
    if array is None or array.size > 12:
        return describe(value if array is None else array)
    formats: Any = {"float": lambda number: f"{number:.{digits}g}"}
    return " ".join(np.array2string(array, separator=", ", formatter=formats).split())
