"""The sort and the compression of ranks, on which the split searches rely."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pysml._core.jit.decorators import jit_entry
from pysml.ensemble.buckets import allocate_bucket_buffers, assign_buckets
from pysml.ensemble.quicksort import STACK_SIZE, sort_with_indices


@jit_entry
def call_assign_buckets(ranks, rank_limit, rows, keys, buckets, bitmap):
    return assign_buckets(ranks, rank_limit, rows, keys, buckets, bitmap)


def sort_keys(keys):
    keys, indices = keys.astype(float), np.arange(len(keys), dtype=np.uint32)
    sort_with_indices(keys, indices, np.zeros(STACK_SIZE, np.int64))
    return keys, indices


@pytest.mark.parametrize("length", [0, 1, 2, 11, 12, 13, 5000])
def test_keys_are_sorted_with_their_indices(length):
    rng, ramp = np.random.default_rng(length), np.arange(length)
    for keys in rng.random(length), rng.integers(3, size=length), ramp, -ramp, 0 * ramp:
        sorted_keys, indices = sort_keys(keys)
        assert_array_equal(sorted_keys, np.sort(keys))
        assert_array_equal(keys[indices], sorted_keys)
        assert_array_equal(np.sort(indices), ramp)


def test_ties_have_the_order_of_r():
    # sort(((1:40)^2) %% 7, method = "quick", index.return = TRUE)$ix
    expected = (
        "35 28 14 7 21 15 13 1 27 20 29 34 8 6 36 22 31 32 25 24 "
        "38 39 18 3 17 4 11 10 23 2 37 5 9 33 30 12 16 26 19 40"
    )
    assert (sort_keys(np.arange(1, 41) ** 2 % 7)[1] + 1).tolist() == [*map(int, expected.split())]


@pytest.mark.parametrize("rank_limit", [3, 70, 3000, 2_000_000])
def test_buckets_have_the_order_and_the_ties_of_the_ranks(rank_limit):
    rng, buffers = np.random.default_rng(0), allocate_bucket_buffers(max(rank_limit, 1000))
    ranks = rng.integers(rank_limit, size=1000, dtype=np.uint32)
    for row_count in (1, 15, 16, 17, 64, 65, 1000):
        rows = rng.integers(1000, size=row_count, dtype=np.uint32)
        bucket_count = call_assign_buckets(ranks, rank_limit, rows, *buffers)
        buckets, keys = buffers[1][:row_count], ranks[rows]
        assert buckets.max() < bucket_count <= row_count
        assert_array_equal(buckets[:, None] < buckets, keys[:, None] < keys)
