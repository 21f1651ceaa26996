"""A stable partition that moves 8 row numbers per store, on processors with AVX2.

LLVM has no portable shuffle by a variable order. On other processors the partition handles no
rows, and leaves them all to the scalar loop of its caller.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LANE_COUNT = 8
_IR_LONG, _IR_INDEX, _IR_BYTE = ir.IntType(64), ir.IntType(32), ir.IntType(8)
_IR_ROWS, _IR_BYTES = ir.VectorType(_IR_INDEX, _LANE_COUNT), ir.VectorType(_IR_BYTE, _LANE_COUNT)
_IS_UNSELECTED = (np.arange(2**_LANE_COUNT)[:, None] >> np.arange(_LANE_COUNT)) & 1 == 0
# For each bit mask, the selected lanes and then the others.
_LANE_ORDERS = _IS_UNSELECTED.argsort(axis=1, kind="stable").astype(np.uint8).tobytes()


def _emit_load(builder: Any, data: Any, index: Any, vector_type: Any) -> Any:
    pointer = builder.bitcast(builder.gep(data, [index]), vector_type.as_pointer())
    return builder.load(pointer, align=1)


def _emit_signs(builder: Any, rows: Any, first: Any, signs: Any) -> Any:
    """Emit the vector of the `signs` of the `rows` from index `first`."""
    vector = _IR_BYTES(None)
    for lane in range(_LANE_COUNT):
        row = builder.load(builder.gep(rows, [builder.add(first, _IR_LONG(lane))]))
        sign = builder.load(builder.gep(signs, [builder.zext(row, _IR_LONG)]))
        vector = builder.insert_element(vector, sign, _IR_INDEX(lane))
    return vector


def _emit_compression(context: Any, builder: Any, vector: Any, is_selected: Any, out: Any) -> Any:
    """Store `vector` at the pointer `out`, selected lanes first, and return their count."""
    mask = builder.zext(builder.bitcast(is_selected, _IR_BYTE), _IR_LONG)
    table = context.insert_const_bytes(builder.module, _LANE_ORDERS, "lane_orders")
    table = builder.bitcast(table, _IR_BYTE.as_pointer())
    order = _emit_load(builder, table, builder.mul(mask, _IR_LONG(_LANE_COUNT)), _IR_BYTES)
    function_type = ir.FunctionType(_IR_ROWS, [_IR_ROWS, _IR_ROWS])
    permute = cgutils.get_or_insert_function(builder.module, function_type, "llvm.x86.avx2.permd")
    compressed = builder.call(permute, [vector, builder.zext(order, _IR_ROWS)])
    builder.store(compressed, builder.bitcast(out, _IR_ROWS.as_pointer()), align=1)
    return builder.ctpop(mask)


@intrinsic
def partition_prefix(typing_context: Any, rows: Any, signs: Any, buffer: Any) -> Any:
    """Partition a prefix of the uint32 `rows` by their int8 `signs[row]`.

    The negative ones move to the start of `rows`, and the positive ones to `buffer`, which must be
    as long. Returns their two counts and the length of the prefix. Later rows are unchanged.
    """
    arrays = ((rows, types.uint32), (signs, types.int8), (buffer, types.uint32))
    if not all(array.is_contig and array.dtype == dtype for array, dtype in arrays):
        return None

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if "+avx2" not in context.codegen().magic_tuple()[2].split(","):
            return context.make_tuple(builder, signature.return_type, [_IR_LONG(0)] * 3)
        row_array, sign_array, buffer_array = (
            context.make_array(array_type)(context, builder, value)
            for array_type, value in zip(signature.args, arguments, strict=True)
        )
        length = builder.and_(row_array.nitems, _IR_LONG(-_LANE_COUNT))
        counters = [cgutils.alloca_once_value(builder, _IR_LONG(0)) for _ in range(2)]
        sides = (("<", row_array.data, counters[0]), (">", buffer_array.data, counters[1]))
        step = _IR_LONG(_LANE_COUNT)
        with cgutils.for_range_slice(builder, _IR_LONG(0), length, step) as (first, _):
            vector = _emit_load(builder, row_array.data, first, _IR_ROWS)
            keys = _emit_signs(builder, row_array.data, first, sign_array.data)
            for comparison, data, counter in sides:
                is_selected = builder.icmp_signed(comparison, keys, _IR_BYTES(None))
                out = builder.gep(data, [count := builder.load(counter)])
                added_count = _emit_compression(context, builder, vector, is_selected, out)
                builder.store(builder.add(count, added_count), counter)
        results = [*map(builder.load, counters), length]
        return context.make_tuple(builder, signature.return_type, results)

    return types.UniTuple(types.int64, 3)(rows, signs, buffer), generate_code
