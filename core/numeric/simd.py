"""Vectors of 16 floats for the kernels, on any processor.

GP-HSMM's inner loops are a dozen classes or a few dozen offsets long. That is too short for the
compiler's own vectoriser, whose checks and remainders then cost more than the arithmetic. So the
kernels say what is a vector: `load` makes one, `+ - *` work lane by lane, and a plain number stands
for itself in every lane. LLVM maps each to the registers that the processor has.

Numba's cache does not watch this file. So its users hold its checksum, which a test keeps true.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16

# Numba and llvmlite do not describe these to a type checker.
Context: TypeAlias = Any
Builder: TypeAlias = Any
Signature: TypeAlias = Any
Type: TypeAlias = Any
Value: TypeAlias = Any
Intrinsic = tuple[Signature, Callable[..., Value]]
"""What a call's types are, and the function that writes its LLVM code."""

_SINGLES = ir.VectorType(ir.FloatType(), LANES)
_BITS = ir.VectorType(ir.IntType(32), LANES)
_BITS_OF_ROOT_HALF = 0x3F3504F3
_BITS_OF_ROUNDER = 0x4B400000

# Callers leave out an intrinsic's first argument, which numba's own annotations do not know.
intrinsic: Callable[..., Callable[..., Any]] = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: Type) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Type) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _pointer(
    context: Context, builder: Builder, signature: Signature, arguments: Sequence[Value]
) -> Value:
    """Return the address of arguments[0][arguments[1]], as that of a vector."""
    kind, index = signature.args[:2]
    array = context.make_array(kind)(context, builder, arguments[0])
    parts = zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True)
    indices = [context.cast(builder, value, was, types.intp) for value, was in parts]
    pointer = cgutils.get_item_pointer(context, builder, kind, array, indices)
    return builder.bitcast(pointer, context.get_value_type(Lanes(kind.dtype)).as_pointer())


def _spread(context: Context, builder: Builder, value: Value, kind: Type, lanes: Type) -> Value:
    """Return a vector as it is, and a number in every lane."""
    if isinstance(kind, Lanes):
        return value
    vector = context.get_value_type(lanes)
    value = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(vector(ir.Undefined), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))


def _operands(
    context: Context, builder: Builder, signature: Signature, arguments: Sequence[Value]
) -> list[Value]:
    pairs = zip(arguments, signature.args, strict=True)
    return [_spread(context, builder, *pair, signature.return_type) for pair in pairs]


@intrinsic
def load(typing: Context, array: Type, index: Type) -> Intrinsic:
    """Return the vector that starts at array[index] and runs along the last axis."""
    return Lanes(array.dtype)(array, index), lambda context, builder, *call: builder.load(
        _pointer(context, builder, *call), align=1
    )


@intrinsic
def store(typing: Context, array: Type, index: Type, value: Type) -> Intrinsic:
    """Write a vector, or a number in every lane, where `load` would read it."""

    def generate(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        vector = _spread(context, builder, arguments[2], signature.args[2], Lanes(array.dtype))
        builder.store(vector, _pointer(context, builder, signature, arguments), align=1)

    return types.void(array, index, value), generate


@intrinsic
def fill(typing: Context, number: Type) -> Intrinsic:
    """Return a vector with this number, of this type, in every lane."""
    return Lanes(number)(number), lambda *call: _operands(*call)[0]


@intrinsic
def where_above(typing: Context, left: Type, right: Type, yes: Type, no: Type) -> Intrinsic:
    """Return `yes` in the lanes where left > right, and `no` in the others."""

    def generate(context: Context, builder: Builder, *call: Any) -> Value:
        left, right, yes, no = _operands(context, builder, *call)
        return builder.select(builder.fcmp_ordered(">", left, right), yes, no)

    return left(left, right, yes, no), generate


@intrinsic
def highest(typing: Context, lanes: Type) -> Intrinsic:
    """Return the highest lane of a vector."""

    def generate(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        vector = arguments[0].type
        name = f"llvm.vector.reduce.fmax.v{vector.count}f{lanes.dtype.bitwidth}"
        kind = ir.FunctionType(vector.element, [vector])
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, arguments, fastmath=("nnan",))

    return lanes.dtype(lanes), generate


@intrinsic
def exp(typing: Context, lanes: Type) -> Intrinsic:
    """Return e to the power of float32 lanes from -80 to 80, and nonsense in any others."""

    def generate(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        # x = n log(2) + rest. Adding 1.5 * 2^23 rounds to a whole number, held in the lowest bits.
        x = arguments[0]
        rounded = _polynomial(builder, x, [1.5 * 2**23, 1 / math.log(2)])
        n = builder.sub(builder.bitcast(rounded, _BITS), _BITS(_BITS_OF_ROUNDER))
        whole = builder.fmul(builder.sitofp(n, _SINGLES), _SINGLES(math.log(2)))
        rest = builder.fsub(x, whole)
        series = _polynomial(builder, rest, [1 / math.factorial(power) for power in range(7)])
        exponent = builder.shl(n, _BITS(23))
        return builder.bitcast(builder.add(builder.bitcast(series, _BITS), exponent), _SINGLES)

    return lanes(lanes), generate


@intrinsic
def log(typing: Context, lanes: Type) -> Intrinsic:
    """Return the logarithm of float32 lanes above zero, and nonsense in any others."""

    def generate(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[Value]
    ) -> Value:
        # x = 2^n m with m near 1, and log(m) = 2 atanh((m - 1) / (m + 1)).
        bits = builder.bitcast(arguments[0], _BITS)
        n = builder.ashr(builder.sub(bits, _BITS(_BITS_OF_ROOT_HALF)), _BITS(23))
        m = builder.bitcast(builder.sub(bits, builder.shl(n, _BITS(23))), _SINGLES)
        s = builder.fdiv(builder.fsub(m, _SINGLES(1)), builder.fadd(m, _SINGLES(1)))
        series = _polynomial(builder, builder.fmul(s, s), [2, 2 / 3, 2 / 5, 2 / 7])
        whole = builder.fmul(builder.sitofp(n, _SINGLES), _SINGLES(math.log(2)))
        return builder.fadd(whole, builder.fmul(s, series))

    return lanes(lanes), generate


def _polynomial(builder: Builder, x: Value, coefficients: Sequence[float]) -> Value:
    value = _SINGLES(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        value = builder.fadd(builder.fmul(value, x), _SINGLES(coefficient))
    return value


def _define(function: Callable[..., Any], instruction: str) -> None:
    @type_callable(function)
    def result_type(context: Context) -> Callable[[Type, Type], Type]:
        return lambda left, right: next((t for t in (left, right) if isinstance(t, Lanes)), None)

    @lower_builtin(function, Lanes, Lanes)
    @lower_builtin(function, Lanes, types.Number)
    @lower_builtin(function, types.Number, Lanes)
    def generate(context: Context, builder: Builder, *call: Any) -> Value:
        operands = _operands(context, builder, *call)
        return getattr(builder, instruction)(*operands)


for _functions, _instruction in (
    ((operator.add, operator.iadd), "fadd"),
    ((operator.sub, operator.isub), "fsub"),
    ((operator.mul, operator.imul), "fmul"),
):
    for _function in _functions:
        _define(_function, _instruction)
