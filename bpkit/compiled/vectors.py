"""Teach Numba a vector: a few numbers that the processor takes at once. There is no BP here.

A vector does arithmetic entry by entry, as an array does, so the equations work on it unchanged.
Each operation is written for LLVM, Numba's compiler, which picks this processor's instructions.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, pack_array, unpack_tuple
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_cast,
    models,
    register_model,
)

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2]  # Numba's cache goes by these too
LANES = 8 if "+avx512f" in _FEATURES else 4  # numbers in one of the processor's registers
_DOUBLE, INT = ir.DoubleType(), ir.IntType(64)
REGISTER = ir.VectorType(_DOUBLE, LANES)
_intrinsic: Any = intrinsic(prefer_literal=True)


class Vector(types.Type):
    """``registers`` × ``LANES`` numbers."""

    def __init__(self, registers: int) -> None:
        super().__init__(f"Vector({registers})")
        self.registers = registers

    def can_convert_from(self, _: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Number | types.Boolean) else None


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(REGISTER, vector.registers))


def register(builder: Any, numbers: list[Any]) -> Any:
    filled = ir.VectorType(numbers[0].type, LANES)(ir.Undefined)
    for lane, number in enumerate(numbers):
        filled = builder.insert_element(filled, number, INT(lane))
    return filled


@lower_cast(types.Number, Vector)
@lower_cast(types.Boolean, Vector)
def _spread(context: Any, builder: Any, kind: Any, vector: Vector, value: Any) -> Any:
    """Where a vector is wanted, a number stands for a vector full of it."""
    number = context.cast(builder, value, kind, types.float64)
    return pack_array(builder, [register(builder, [number] * LANES)] * vector.registers)


def llvm(name: str, builder: Any, *values: Any) -> Any:
    """One of LLVM's own functions."""
    kind = ir.FunctionType(_DOUBLE if "reduce" in name else REGISTER, [v.type for v in values])
    function = get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
    return builder.call(function, values, fastmath=["reassoc"])


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    # LLVM would unroll our short loops, and they would take longer both to compile and to run.
    builder.function.attributes.add("optsize")
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(array.data, [values[1]])


def _places(context: Any, builder: Any, signature: Any, values: Any, vector: Vector) -> list[Any]:
    start = builder.bitcast(_address(context, builder, signature, values), REGISTER.as_pointer())
    return [builder.gep(start, [INT(n)]) for n in range(vector.registers)]


@_intrinsic
def address(_: Any, array: Any, at: Any) -> Any:
    """Where ``array.ravel()[at]`` lies."""
    return types.CPointer(array.dtype)(array, types.intp), _address


@_intrinsic
def zeros(_: Any, registers: Any) -> Any:
    """A vector of zeros, so many registers long."""
    vector = Vector(registers.literal_value)
    return vector(registers), lambda context, *_: context.get_constant_null(vector)


@_intrinsic
def load(_: Any, array: Any, at: Any, like: Any = None) -> Any:
    """The vector that starts at ``array.ravel()[at]``: one register, or as many as ``like``."""
    vector = like if isinstance(like, Vector) else Vector(1)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = _places(context, builder, signature, values, vector)
        return pack_array(builder, [builder.load(place, align=8) for place in places])

    return vector(array, types.intp, like or types.none), emit


@_intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write a vector from ``array.ravel()[at]`` on. Neither this nor ``load`` checks the bounds."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        for n, place in enumerate(_places(context, builder, signature, values, vector)):
            builder.store(builder.extract_value(values[2], n), place, align=8)

    return types.none(array, types.intp, vector), emit


@_intrinsic
def first(_: Any, vector: Any, count: Any, rest: Any) -> Any:
    """The first ``count`` entries of a vector, with the number ``rest`` in place of the others."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        counts, rests = (register(builder, [value] * LANES) for value in values[1:])
        kept = builder.icmp_signed("<", counts.type(list(range(LANES))), counts)
        return pack_array(builder, [builder.select(kept, *unpack_tuple(builder, values[0]), rests)])

    return Vector(1)(Vector(1), types.intp, types.float64), emit


def _reduction(name: str, *start: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return llvm(f"vector.reduce.{name}", builder, *start, *unpack_tuple(builder, values[0]))

    return _intrinsic(lambda _, vector: (types.float64(Vector(1)), emit))


total, largest = _reduction("fadd", _DOUBLE(-0.0)), _reduction("fmax")  # of the entries
