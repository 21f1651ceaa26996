"""The peak memory of fitting and prediction on large inputs."""

import tracemalloc

import numpy as np
import pytest

from pysml import svm


def measure_peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def generate_shifted_classes(row_count):
    y = np.arange(row_count) % 2
    return np.random.default_rng(0).normal(size=(row_count, 20)) + y[:, None], y


@pytest.mark.slow
def test_fit_memory_is_bounded_by_cache_and_data_size():
    x, y = generate_shifted_classes(50_000)
    model = svm.SVC(cache_size=10).fit(x[:50], y[:50])
    assert measure_peak_bytes(lambda: model.fit(x, y)) < 10 * 2**20 + 6 * x.nbytes


@pytest.mark.slow
def test_prediction_does_not_allocate_kernel_matrix():
    x, y = generate_shifted_classes(100_000)
    model = svm.SVC(gamma=1).fit(x[:500], y[:500])
    assert len(model.support_) > 400
    model.predict(x[:5])
    assert measure_peak_bytes(lambda: model.predict(x)) < 2 * x.nbytes
