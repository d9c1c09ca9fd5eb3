"""Teach Numba to work out ``+``, ``>``, ``np.where`` and so on for vectors, entry by entry.

An equation that uses anything else does not compile, and training then runs in NumPy.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import pack_array, unpack_tuple
from numba.extending import lower_builtin, type_callable

from bpkit.compiled.vectors import INT, LANES, REGISTER, Vector, llvm, register


def teach(function: Any, arguments: int, emit: Callable[..., Any] | None = None) -> None:
    """``emit`` writes the instructions for one register. Without it, we go lane by lane."""

    def signature(*kinds: Any) -> Any:
        vector = next((kind for kind in kinds if isinstance(kind, Vector)), None)
        if vector and all(kind == vector or vector.can_convert_from(None, kind) for kind in kinds):
            return vector(*[vector] * arguments)
        return None

    def lower(context: Any, builder: Any, _: Any, vectors: Any) -> Any:
        def by_lane(_: Any, *operands: Any) -> Any:
            single = context.get_function(function, types.float64(*[types.float64] * arguments))
            lanes = ([builder.extract_element(r, INT(n)) for r in operands] for n in range(LANES))
            return register(builder, [single(builder, lane) for lane in lanes])

        operands = zip(*(unpack_tuple(builder, vector) for vector in vectors), strict=True)
        return pack_array(builder, [(emit or by_lane)(builder, *each) for each in operands])

    # Numba reads the number of arguments from the function that it is given.
    typers = (
        lambda a: signature(a),
        lambda a, b: signature(a, b),
        lambda a, b, c: signature(a, b, c),
    )
    type_callable(function)(lambda _: typers[arguments - 1])
    lower_builtin(function, *[Vector] * arguments)(lower)


def _compare(sign: str, builder: Any, a: Any, b: Any) -> Any:
    """True is 1.0 and False is 0.0."""
    holds = (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, a, b)
    return builder.select(holds, REGISTER([1.0] * LANES), REGISTER(None))


def _where(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_unordered("!=", condition, REGISTER(None)), yes, no)


def _extreme(sign: str, builder: Any, a: Any, b: Any) -> Any:
    """The larger or the smaller. As in NumPy, a NaN wins."""
    wins = builder.or_(builder.fcmp_ordered(sign, b, a), builder.fcmp_unordered("!=", b, b))
    return builder.select(wins, b, a)


def _shift(builder: Any, a: Any, places: Any) -> Any:
    """``<<`` moves a float's own bits, which exp needs."""
    whole = ir.VectorType(INT, LANES)
    bits = builder.shl(builder.bitcast(a, whole), builder.fptosi(places, whole))
    return builder.bitcast(bits, REGISTER)


_maximum, _minimum = partial(_extreme, ">"), partial(_extreme, "<")
for _name, _sign in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    teach(getattr(operator, _name), 2, partial(_compare, _sign))
for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in _name, f"i{_name}":  # + and +=
        teach(getattr(operator, _operator), 2, getattr(ir.IRBuilder, _instruction))
teach(operator.pow, 2, partial(llvm, "pow"))
teach(operator.neg, 1, ir.IRBuilder.fneg)
teach(operator.and_, 2, _minimum)
teach(operator.or_, 2, _maximum)
teach(operator.lshift, 2, _shift)
teach(abs, 1, partial(llvm, "fabs"))
teach(np.abs, 1, partial(llvm, "fabs"))
teach(np.sqrt, 1, partial(llvm, "sqrt"))
teach(np.maximum, 2, _maximum)
teach(np.minimum, 2, _minimum)
teach(np.where, 3, _where)
teach(np.clip, 3, lambda builder, z, low, high: _minimum(builder, _maximum(builder, z, low), high))
_BY_LANE = "log log1p log2 log10 expm1 sign square floor sin cos arctan sinh cosh power logaddexp"
for _ufunc in map(vars(np).__getitem__, _BY_LANE.split()):
    teach(_ufunc, _ufunc.nin)
