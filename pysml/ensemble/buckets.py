"""Order-preserving compression of integer keys, which replaces a comparison sort in each node.

Features are ranked once per forest. The ranks in a node are a sparse subset of them, and
compressing that subset to consecutive buckets takes linear time and no data-dependent branches.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.types import Array

_LANE_COUNT = 16
_MAX_PAIRWISE_COUNT = 4 * _LANE_COUNT
_MAX_BITS_PER_KEY = 256  # a sparser bitmap costs more than an additional pass over the keys


def allocate_bucket_buffers(key_limit: int) -> tuple[Array, Array, Array]:
    """Return the `keys`, `buckets` and `bitmap` of `assign_buckets`, for keys below `key_limit`."""
    keys, buckets = np.zeros((2, key_limit + _LANE_COUNT), np.uint32)
    return keys, buckets, np.zeros((2, key_limit // 64 + 2), np.uint64)


@intrinsic
def _count_bits(typing_context: Any, word: Any) -> Any:
    return types.uint64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def _count_smaller_keys(typing_context: Any, keys: Any, count: Any, start: Any, out: Any) -> Any:
    """For `_LANE_COUNT` keys from `start`, store how many of `keys[:count]` are smaller."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), _LANE_COUNT)
        source, target = (
            context.make_array(signature.args[k])(context, builder, arguments[k]).data
            for k in (0, 3)
        )
        source_block, target_block = (
            builder.bitcast(builder.gep(data, [arguments[2]]), vector.as_pointer())
            for data in (source, target)
        )
        block = builder.load(source_block, align=4)
        totals = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, arguments[1]) as loop:
            key = builder.load(builder.gep(source, [loop.index]))
            first_lane = builder.insert_element(vector(None), key, ir.IntType(32)(0))
            broadcast = builder.shuffle_vector(first_lane, first_lane, vector(None))
            is_smaller = builder.sext(builder.icmp_signed("<", broadcast, block), vector)
            builder.store(builder.sub(builder.load(totals), is_smaller), totals)
        builder.store(builder.load(totals), target_block, align=4)
        return context.get_dummy_value()

    return types.void(keys, types.intp, types.intp, out), generate_code


@jit_inline
def _compress_prefixes(
    source: Array, indices: Array, key_limit: int, shift: Any, out: Array, bitmap: Array
) -> int:
    """Fill `out` with `source[indices]`, compressing the bits above `shift`. Return the new limit.

    Each prefix sets a mark, and is replaced by the number of marks below its own.
    """
    marks, offsets = bitmap[0], bitmap[1]  # an offset is the number of marks in all earlier words
    one, total = np.uint64(1), np.uint64(0)
    for i in range(len(indices)):
        key = out[i] = source[indices[i]]
        prefix = np.uint64(key) >> shift
        marks[prefix >> np.uint64(6)] |= one << (prefix & np.uint64(63))
    word_count = (key_limit >> np.int64(shift) >> 6) + 1
    for k in range(word_count):
        offsets[k] = total
        total += _count_bits(marks[k])
    for i in range(len(indices)):
        prefix = np.uint64(out[i]) >> shift
        word, lower_bits = prefix >> np.uint64(6), (one << (prefix & np.uint64(63))) - one
        index = offsets[word] + _count_bits(marks[word] & lower_bits)
        out[i] -= (prefix - index) << shift
    for k in range(word_count):
        marks[k] = 0
    return np.int64(total << shift)  # type: ignore[return-value]


@jit_helper
def assign_buckets(
    ranks: Array, rank_limit: int, rows: Array, keys: Array, buckets: Array, bitmap: Array
) -> int:
    """Fill `buckets` with indices that have the order and the ties of `ranks[rows]`.

    Return an upper limit of the indices, which is at most `len(rows)`. If the ranks are distinct,
    the indices are a permutation. `keys` and `bitmap` are workspace.
    """
    count = len(rows)
    if rank_limit > count and count <= _MAX_PAIRWISE_COUNT:
        for i in range(count):
            keys[i] = ranks[rows[i]]
        for start in range(0, count, _LANE_COUNT):
            _count_smaller_keys(keys, count, start, buckets)
        return count
    if count < rank_limit <= _MAX_BITS_PER_KEY * count:
        return _compress_prefixes(ranks, rows, rank_limit, np.uint64(0), buckets, bitmap)
    for i in range(count):
        buckets[i] = ranks[rows[i]]
    if rank_limit <= count:
        return rank_limit
    shift = 0
    while rank_limit >> shift > _MAX_BITS_PER_KEY * count:
        shift += 6
    for i in range(count):
        keys[i] = i
    while shift >= 0:
        rank_limit = _compress_prefixes(
            buckets, keys[:count], rank_limit, np.uint64(shift), buckets, bitmap
        )
        shift -= 6
    return rank_limit
