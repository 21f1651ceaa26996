"""The integer order keys of floats."""

import numpy as np

from pysml._core.jit import simd_scalar


def test_order_keys_preserve_float_order_and_round_trip():
    rng = np.random.default_rng(0)
    values = np.sort([*(rng.normal(size=200) * 10.0 ** rng.integers(-300, 300, 200)), 0.0])
    keys = [simd_scalar.to_order_key(value) for value in values]
    assert keys == sorted(keys)
    assert [simd_scalar.from_order_key(key) for key in keys] == list(values)
    assert simd_scalar.to_order_key(-0.0) == simd_scalar.to_order_key(0.0)
