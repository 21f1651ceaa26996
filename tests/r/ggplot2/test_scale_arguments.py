"""Single values as the vector arguments of a scale."""

import pandas as pd
import pytest
from plotnine import aes, geom_point, scale_y_continuous

from pysml.r.ggplot2 import ggplot


@pytest.mark.parametrize("position", [2, 2.0])
def test_one_break_with_one_label_gives_one_tick(position):
    plot = ggplot(pd.DataFrame({"x": [1.0, 3.0]}), aes("x", "x")) + geom_point()
    figure = (plot + scale_y_continuous(breaks=position, labels="two")).draw()
    (tick,) = figure.axes[0].get_yticklabels()
    assert (tick.get_position()[1], tick.get_text()) == (2, "two")
