"""The volume formulas and the simulation of empty neighborhoods."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import plots, smoothers


def test_volumes_match_closed_forms():
    assert_allclose(smoothers.sphere_volume([1, 2, 3], 2), [4, 4 * np.pi, 32 * np.pi / 3])
    assert smoothers.cube_volume(3, 2) == pytest.approx(64)
    log_ratio = np.diff(smoothers.sphere_share([10_000, 10_002], log=True))
    assert_allclose(log_ratio, np.log(np.pi / 4 / 5001))


def test_fraction_of_empty_neighborhoods_increases_with_dimension():
    table = smoothers.emptying_neighbourhoods([1, 20], random_state=1)
    assert list(plots.emptying_plot(table).lines[0].get_ydata()) == [0, 1]
    assert table.neighbours[1] == pytest.approx(1000 * (2 * 0.25 - 0.25**2), rel=0.05)
