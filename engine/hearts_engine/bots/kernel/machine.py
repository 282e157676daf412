"""The few processor instructions that Numba has no words for: bit counts and vector sums.

LLVM turns them into whatever the machine has, with the same results on all.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

LANES = 64
_I32 = ir.IntType(32)
_VECTOR = ir.VectorType(ir.IntType(16), LANES)
_WIDE_VECTOR = ir.VectorType(_I32, LANES)


class _Lanes(types.Type):
    """A row of the policy's weights, or a sum of rows, held in registers."""


_lanes = cast(Any, _Lanes)("Lanes")
_extending: Any = extending
_extending.register_model(_Lanes)(
    lambda manager, kind: _extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], _extending.intrinsic(definition))


@_intrinsic
def count(_: Any, bits: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.int64), lambda _, builder, __, given: builder.ctpop(*given)


@_intrinsic
def lowest(_: Any, bits: Any) -> Any:
    """The place of the lowest bit set; 64 if none is."""

    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        return builder.cttz(*given, ir.IntType(1)(0))

    return types.int64(types.int64), emit


@_intrinsic
def highest(_: Any, bits: Any) -> Any:
    """The place of the highest bit set; -1 if none is."""

    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        return builder.sub(ir.IntType(64)(63), builder.ctlz(*given, ir.IntType(1)(0)))

    return types.int64(types.int64), emit


def _row(builder: Any, weights: Any, row: Any) -> Any:
    rows = builder.bitcast(weights, _VECTOR.as_pointer())
    return builder.load(builder.gep(rows, [row]), align=2)


@_intrinsic
def row_at(_: Any, policy: Any, row: Any) -> Any:
    return _lanes(policy, types.int64), lambda _, builder, __, given: _row(builder, *given)


@_intrinsic
def add_rows(_: Any, total: Any, policy: Any, first: Any, rows: Any) -> Any:
    """The total, plus a tuple of the policy's rows, which count from `first`."""

    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        total, policy, first, numbers = given
        for place in range(len(rows)):
            row = builder.add(first, builder.extract_value(numbers, place))
            total = builder.add(total, _row(builder, policy, row))
        return total

    return _lanes(
        _lanes, policy, types.int64, cast(Any, types.UniTuple)(types.int64, len(rows))
    ), emit


@_intrinsic
def positive_dot(_: Any, hidden: Any, output: Any) -> Any:
    """The sum over the lanes of max(hidden, 0) * output."""

    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        hidden, output = given
        zero = _VECTOR(None)
        active = builder.select(builder.icmp_signed(">", hidden, zero), hidden, zero)
        products = builder.mul(*(builder.sext(each, _WIDE_VECTOR) for each in (active, output)))
        name, kind = f"llvm.vector.reduce.add.v{LANES}i32", ir.FunctionType(_I32, [_WIDE_VECTOR])
        reduce = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
        return builder.sext(builder.call(reduce, [products]), ir.IntType(64))

    return types.int64(_lanes, _lanes), emit
