"""Number formatting, against R."""

import numpy as np

from pysml._core.number_format import format_number, format_numbers


def test_formatted_numbers_match_r(r):
    rng = np.random.default_rng(0)
    values = np.round(rng.normal(size=300), 3) * 10.0 ** rng.integers(-9, 12, 300)
    values = np.concatenate([values, [0, 1e5, 100001, 1e-4, 1 / 3, 99999.95, 1e15, 1e-300]])
    assert [format_number(value) for value in values] == list(r("sapply(x, format)", x=values))
    for group in values.reshape(-1, 4):
        assert format_numbers(group) == list(r("format(x, trim = TRUE)", x=group))
