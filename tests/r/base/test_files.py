"""The file readers of `pysml.r.base`."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pysml.r import base


@pytest.mark.filterwarnings("error")
def test_read_table_parses_floats_exactly_and_without_warnings(tmp_path):
    rng = np.random.default_rng(0)
    expected = rng.normal(size=1000) * 10.0 ** rng.integers(-300, 300, 1000)
    path = tmp_path / "values.txt"
    path.write_text("".join(f"{value!r}\n" for value in expected.tolist()))
    assert_array_equal(base.read_table(path).V1, expected)
