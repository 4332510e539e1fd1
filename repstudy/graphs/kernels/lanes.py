"""Rows of 64 floats, one for each of 64 searches, as single values inside kernels.

numba's own vectoriser keeps a running sum of rows in memory. As one LLVM vector it stays in
registers, and LLVM cuts it to whatever width the processor has. A mask has one bit for each lane.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model
from numpy.typing import DTypeLike, NDArray

LANES = 64
CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FLAGS = ir.VectorType(ir.IntType(1), LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class _Row(types.Type):
    pass


@register_model(_Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


ROW, TABLE = _Row("lanes"), types.float32[:, ::1]


def aligned_zeros(rows: int, width: int, kind: DTypeLike) -> NDArray[Any]:
    """A table that starts on a cache line, so that no row straddles one more than it must."""
    size = rows * width * np.dtype(kind).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % CACHE_LINE
    return raw[skip : skip + size].view(kind).reshape(rows, width)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *values)`, which writes LLVM instructions, callable from kernels."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            if signature.args[0] == TABLE:
                values = [context.make_array(TABLE)(context, builder, values[0]).data, *values[1:]]
            return emit(builder, *values)

        typed = signature, generate
        typers = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
        return intrinsic(typers[len(signature.args) - 1])

    return define


def _address(builder: Any, data: Any, row: Any) -> Any:
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(LANES))]), _VECTOR.as_pointer())


@_operation(ROW(TABLE, types.int64))
def load(builder: Any, data: Any, row: Any) -> Any:
    return builder.load(_address(builder, data, row), align=4)


@_operation(types.void(TABLE, types.int64, ROW))
def store(builder: Any, data: Any, row: Any, value: Any) -> None:
    builder.store(value, _address(builder, data, row), align=4)


@_operation(types.void(TABLE, types.int64))
def prefetch(builder: Any, data: Any, row: Any) -> None:
    """Ask memory for a row without waiting for it."""
    number, first = ir.IntType(32), builder.bitcast(_address(builder, data, row), ir.IntType(8).as_pointer())
    kind = ir.FunctionType(ir.VoidType(), [first.type, number, number, number])
    request = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for_reading, into_every_cache, as_data = number(0), number(3), number(1)
    for offset in range(0, LANES * np.float32().itemsize, CACHE_LINE):
        builder.call(request, [builder.gep(first, [number(offset)]), for_reading, into_every_cache, as_data])


@_operation(ROW(types.float32))
def filled(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_ZEROS, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, _ZEROS, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


@_operation(ROW(ROW, ROW))
def add(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right)


@_operation(ROW(ROW, ROW))
def multiply(builder: Any, left: Any, right: Any) -> Any:
    return builder.fmul(left, right)


@_operation(ROW(ROW, ROW))
def divide(builder: Any, left: Any, right: Any) -> Any:
    return builder.fdiv(left, right)


@_operation(ROW(types.uint64, ROW, ROW))
def choose(builder: Any, mask: Any, where_set: Any, elsewhere: Any) -> Any:
    return builder.select(builder.bitcast(mask, _FLAGS), where_set, elsewhere)


@_operation(types.uint64(ROW, ROW))
def above(builder: Any, left: Any, right: Any) -> Any:
    return builder.bitcast(builder.fcmp_ordered(">", left, right), ir.IntType(LANES))


@_operation(types.float32(ROW))
def total(builder: Any, row: Any) -> Any:
    """Summed by halves, which is quick and gives the same bits on every processor."""
    width = LANES
    while width := width // 2:
        positions = ir.VectorType(ir.IntType(32), width)
        halves = [builder.shuffle_vector(row, row, positions(list(range(at, at + width)))) for at in (0, width)]
        row = builder.fadd(*halves)
    return builder.extract_element(row, ir.IntType(32)(0))


@_operation(types.int64(types.uint64))
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, ir.IntType(1)(1))
