"""Run a student's code, whatever it does, and read what it gives back."""

import ast
import inspect
import io
import sys
import sysconfig
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bpkit._support.inputs import Array
from bpkit._support.words import Words
from bpkit.marking.report import Remark, Report

_LIBRARIES = (
    Path(np.__file__).parents[1],
    Path(sysconfig.get_path("stdlib")),
    Path(__file__).parents[1],
)


class Outcome(NamedTuple):
    """What one call returned, or what it raised."""

    result: Any = None
    error: BaseException | None = None


@contextmanager
def quietly() -> Iterator[None]:
    """Let nothing reach stderr: nbgrader gives no marks to a cell that writes there."""
    with warnings.catch_warnings(), np.errstate(all="ignore"), redirect_stderr(sys.stdout):
        warnings.simplefilter("ignore")
        yield


def attempt(function: Callable[..., Any], *arguments: Any) -> Outcome:
    """Call `function` on copies of the arguments. Only the reader's own interrupt gets past."""
    # A notebook's own exit() and quit() would shut its kernel down.
    scope = getattr(function, "__globals__", {})
    exits = {n: scope[n] for n in ("exit", "quit") if "IPython" in type(scope.get(n)).__module__}
    scope.update(dict.fromkeys(exits, sys.exit))
    try:
        return Outcome(function(*deepcopy(arguments)))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Outcome(error=error)
    finally:
        scope.update(exits)


def probe(function: Callable[..., Any], *arguments: Any) -> Outcome:
    """An `attempt` that is one of many, so that what it prints is dropped."""
    with redirect_stdout(io.StringIO()):
        return attempt(function, *arguments)


def quote(error: BaseException) -> str:
    """The exception, under the student's own lines that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not any(map(Path(f.filename).is_relative_to, _LIBRARIES))]
    lines = [f"  line {f.lineno}, in {f.name}: {f.line or ''}" for f in own[-3:]]
    return "\n".join([*lines, f"  {type(error).__name__}: {str(error)[:500]}"])


def numbers(value: Any) -> Array | None:
    """A copy of `value` as an array of floats, or None if it is not real numbers."""
    try:
        array = np.array(value)
        if array.dtype == object:  # fractions, decimals
            return np.array([float(entry + 0) for entry in array.flat]).reshape(array.shape)
        return array.astype(float, casting="same_kind")
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return None


def fitted(value: Any, shape: tuple[int, ...]) -> Array | None:
    """`value` in this shape, if they differ only by axes of length 1, as a row does from a list."""
    array = numbers(value)
    if array is None or array.squeeze().shape != tuple(n for n in shape if n != 1):
        return None
    return array.reshape(shape)


def describe(value: Any) -> str:
    """The type or shape of `value`, briefly."""
    if isinstance(value, tuple):
        return f"({', '.join(map(describe, value[:8]))})"
    if isinstance(value, np.ndarray):
        return f"array{value.shape}"
    return "None" if value is None else type(value).__name__


def has_blank(value: Any) -> bool:
    """Is there a ``...`` anywhere in `value`?"""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.tolist()
    if isinstance(value, dict):
        value = list(value.values())
    return value is ... or (isinstance(value, list | tuple) and any(map(has_blank, value)))


def unfinished(
    function: Callable[..., Any], outcomes: list[Outcome], names: Sequence[str] = ()
) -> Report | None:
    """The report for a function that failed because it is still a stub, if it is one."""
    lines = _blank_lines(function)
    shows = (has_blank(result) or "ellipsis" in str(error).lower() for result, error in outcomes)
    if not lines and not any(shows):
        return None
    left = [Remark(Words("Still to fill in:", "还需填写："), quote="\n".join(lines))]
    todo = Words("replace each ... with your own code.", "请把每个 ... 换成你自己的代码。")
    return Report("untried", todo, dict.fromkeys(names, False), left if lines else [])


def _blank_lines(function: Callable[..., Any]) -> list[str]:
    """The lines of `function` with a ``...`` that is not an index, as in ``x[..., 0]``."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        nodes = list(ast.walk(ast.parse(source)))
    except (OSError, TypeError, SyntaxError):  # Python did not keep the source
        return []
    indices = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    inside = {node for index in indices for node in ast.walk(index)}
    blanks = {
        n.lineno
        for n in nodes
        if isinstance(n, ast.Constant) and n.value is ... and n not in inside
    }
    return [f"  {source.splitlines()[number - 1].strip()}" for number in sorted(blanks)]
