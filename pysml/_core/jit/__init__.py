"""The numba decorators, and SIMD operations for compiled functions."""
