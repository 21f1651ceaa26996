"""Limits on an axis with levels, and a smooth without residual degrees of freedom."""

import numpy as np
import pandas as pd
import pytest
from plotnine import aes, coord_cartesian, coord_flip, geom_boxplot, geom_smooth

from pysml import InputError
from pysml.r.ggplot2 import get_palette, ggplot

DATA = pd.DataFrame({"x": np.log2([2.62, 2.875, 2.14, 3.17, 2.77, 3.57]), "y": [3, 3, 4, 2, 3, 1]})


@pytest.mark.parametrize(
    ("coord", "getter", "expected"),
    [
        (coord_cartesian(xlim=(0, 2)), "get_xlim", (-0.6, 2.6)),
        (coord_cartesian(xlim=(0, 2), expand=False), "get_xlim", (0, 2)),
        (coord_flip(xlim=(-1, 3)), "get_ylim", (-1.6, 3.6)),
    ],
)
def test_numeric_limits_apply_to_the_positions_of_levels(coord, getter, expected):
    ax = (ggplot(DATA.assign(g="a"), aes("g", "y")) + geom_boxplot() + coord).draw().axes[0]
    assert getattr(ax, getter)() == pytest.approx(expected)


def test_an_interpolating_smooth_is_drawn():
    (line,) = (ggplot(DATA, aes("x", "y")) + geom_smooth()).draw().axes[0].lines
    assert np.isfinite(line.get_ydata()).all()


def test_an_unknown_palette_is_rejected():
    with pytest.raises(InputError, match="not 'Tableau'"):
        get_palette("Tableau")
