"""The behavior of `pysml.r.ggplot2` that the comparison of layers with R's does not show."""

import sys
from importlib import import_module

import pandas as pd
import pytest
from matplotlib.text import Text
from plotnine import aes, geom_histogram, geom_point, ggtitle

from pysml import InputError
from pysml.r import graphics, gridextra
from pysml.r.ggplot2 import ggplot, to_color
from pysml.r.ggplot2._colors import Gradient

DATA = pd.DataFrame({"x": [1, 2, 3], "g": ["b", None, "A"]})


def test_text_is_literal_and_levels_have_the_order_of_r():
    plot = ggplot(DATA, aes("x", "x", color="g")) + geom_point() + ggtitle(r"$\unknown$")
    figure = plot.draw()
    figure.draw_without_rendering()
    texts = [text.get_text() for text in figure.findobj(Text)]
    assert [text for text in texts if text in ("A", "b", "NA")] == ["A", "b", "NA"]


def test_file_device_receives_each_page(tmp_path):
    plot = ggplot(DATA, aes("x", "x")) + geom_point()
    graphics.png(str(tmp_path / "page%d.png"), width=300, height=200)
    plot.show()
    gridextra.grid_arrange(plot, plot, plot, nrow=2)
    graphics.dev_off()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page1.png", "page2.png"]


def test_colors_equal_those_of_r(r):
    assert to_color(["green", "grey30", 2, None]) == ["#00FF00", "#4D4D4D", "#DF536B", "#FFFFFF00"]
    expected = r('scales::pal_gradient_n(c("blue", "gold", "red"))(c(0.1, 0.5, 0.8))')
    actual = Gradient(["#0000FF", "#FFD700", "#FF0000"])([0.1, 0.5, 0.8])
    assert abs(graphics.col2rgb(actual) - graphics.col2rgb(expected)).max(axis=None) <= 1


@pytest.mark.parametrize(
    ("mapping", "layer", "message"),
    [
        (aes("x", "z"), geom_point(), "y='z' is neither a column"),
        (aes("x", [1, 2]), geom_point(), "'y' has 2 values, but the data have 3 rows"),
        (aes("x"), geom_point(), r"needs the aesthetics \['y'\]"),
        (aes("g"), geom_histogram(), "needs a continuous variable"),
        (aes("x"), geom_histogram(binwidth=1e-9), "binwidth=1e-09 must give"),
    ],
)
def test_invalid_plot_names_the_cause(mapping, layer, message):
    with pytest.raises(InputError, match=message):
        (ggplot(DATA, mapping) + layer).draw()


def test_arrangement_needs_enough_cells():
    with pytest.raises(InputError, match="too few cells for 2 plots"):
        gridextra.grid_arrange(ggplot(), ggplot(), nrow=1, ncol=1)


def test_missing_plotnine_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "plotnine", None)
    monkeypatch.delitem(sys.modules, "pysml.r.ggplot2._plotnine")
    with pytest.raises(ModuleNotFoundError, match=r"pysml-r\[ggplot\]"):
        import_module("pysml.r.ggplot2._plotnine")
