"""The step of ``algorithm.py`` again, as loops that Numba compiles.

Read ``standard.py`` first, and then ``batches.py``. Each trick is named where it is used: padding
and the lone unit in ``layout.py``, delayed updates in ``delayed.py``, skipping zeros in
``sparse.py``, tiny networks in ``sideways.py``, and several sums at once in ``products.py``. None
changes a result but by rounding.

The loops call the same equations. Whenever they could not match those, or Numba is missing or
switched off by ``NUMBA_DISABLE_JIT=1``, ``train`` gets no learner from here and uses NumPy.
"""

import hashlib
import warnings
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bpkit import equations
from bpkit._support.inputs import Array
from bpkit._support.plan import Rule
from bpkit.network import Network

if TYPE_CHECKING:
    from bpkit.compiled.driver import CompiledLearner


def _live_equations() -> list[Any]:
    return [
        (name, id(value), getattr(getattr(value, "__wrapped__", value), "__code__", None))
        for name, value in vars(equations).items()
        if not name.startswith("__")
    ]


# Numba's cache watches one file only, so the loops are filed under a digest of all their sources.
# It is taken on import, and so describes the equations as this process first held them.
_SOURCES = [Path(equations.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:16]
_IMPORTED = _live_equations()
_HELD = list(vars(equations).values())  # so that no new object can take the id of one of these


def learner(net: Network, rule: Rule, X: Array) -> "CompiledLearner | None":
    """A compiled learner, if there can be one that follows the equations as they are now."""
    if _live_equations() != _IMPORTED or not _is_ready(None):
        return None
    from bpkit.compiled.driver import CompiledLearner

    compiled = CompiledLearner(net, rule, X)
    return compiled if _is_ready(compiled.loop) else None


@cache
def _is_ready(loop: str | None) -> bool:
    """Load Numba, or one loop, in another thread. Here it would swallow a signal's exception."""
    if find_spec("numba") is None:
        return False
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    try:
        return (pool.submit(_compile, loop) if loop else pool.submit(_import)).result()
    finally:
        pool.shutdown(wait=False)


def _import() -> bool:
    try:
        import numba

        import bpkit.compiled.driver  # noqa: F401
    except ImportError:
        return False
    return not numba.config.DISABLE_JIT  # type: ignore[attr-defined]


def _compile(loop: str) -> bool:
    from numba import NumbaError

    from bpkit.compiled.driver import prepare

    with suppress(NumbaError):
        if prepare(loop):
            return True
    warnings.warn(
        f"bpkit cannot compile the equations in {equations.__file__}, so training runs in "
        "NumPy, which is much slower. Arithmetic and NumPy's common functions do compile.",
        stacklevel=1,
    )
    return False
