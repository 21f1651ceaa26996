"""Helpers for scalar loops: forms that LLVM vectorizes, memory alignment and prefetching.

Without fastmath, LLVM does not vectorize a floating-point maximum, but it does vectorize the
maximum of integer order keys. For loops that it cannot vectorize in any form, see `simd_vector`.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .decorators import jit_helper

_PADDING = 32  # values per iteration of an unrolled loop on the widest registers
MIN_ORDER_KEY = -(2**63)
MAX_ORDER_KEY = 2**63 - 1


@jit_helper
def to_order_key(value: float) -> int:
    """Map `value` to an integer with the same sort order, with -0.0 equal to 0.0."""
    bits = np.float64(value + 0.0).view(np.int64)
    return bits ^ ((bits >> 63) & MAX_ORDER_KEY)  # type: ignore[return-value]


@jit_helper
def from_order_key(key: int) -> float:
    """Invert `to_order_key`. The minimum and maximum keys map to the infinities."""
    if key == MIN_ORDER_KEY:
        return -np.inf
    if key == MAX_ORDER_KEY:
        return np.inf
    return np.int64(key ^ ((key >> 63) & MAX_ORDER_KEY)).view(np.float64)


@jit_helper
def pad_length(length: int) -> int:
    """Round `length` up so that a vectorized loop has no scalar remainder."""
    return -(-length // _PADDING) * _PADDING


def allocate_aligned(
    shape: tuple[int, ...], dtype: type = np.float64, allocate: Any = np.zeros
) -> Any:
    """Allocate an array that starts on a cache line. A load across two lines costs double."""
    byte_count = math.prod(shape) * np.dtype(dtype).itemsize
    if byte_count < 8192:  # for small arrays, aligning costs more than it saves
        return allocate(shape, dtype)
    buffer = allocate(byte_count + 64, np.uint8)
    start = -buffer.__array_interface__["data"][0] % 64
    return buffer[start : start + byte_count].view(dtype).reshape(shape)


@intrinsic
def add_four_values(typing_context: Any, out: Any, index: Any, values: Any) -> Any:
    """Add a tuple of four floats to `out[index : index + 4]` in one vector operation.

    numba vectorizes loops, but not consecutive statements.
    """

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.Constant(ir.VectorType(ir.DoubleType(), 4), ir.Undefined)
        for lane in range(4):
            value = builder.extract_value(arguments[2], lane)
            vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        pointer = builder.bitcast(builder.gep(data, [arguments[1]]), vector.type.as_pointer())
        builder.store(builder.fadd(builder.load(pointer, align=8), vector), pointer, align=8)
        return context.get_dummy_value()

    return types.void(out, types.intp, types.UniTuple(types.float64, 4)), generate_code


@intrinsic
def prefetch_element(typing_context: Any, array: Any, index: Any) -> Any:
    """Prefetch `array[index]`, for irregular access patterns. `index` may be out of bounds."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        pointer = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        int32 = ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [pointer.type, int32, int32, int32])
        llvm_prefetch = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer.type], function_type
        )
        # The constants select read access, the highest locality and the data cache.
        builder.call(llvm_prefetch, [pointer, int32(0), int32(3), int32(1)])
        return context.get_dummy_value()

    return types.void(array, types.intp), generate_code
