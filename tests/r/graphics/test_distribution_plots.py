import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

from pysml.r import graphics, stats


@pytest.mark.parametrize("breaks", ["Sturges", "Scott", "FD", 1, 7, 40])
@pytest.mark.parametrize("right", [True, False])
def test_histograms_match_r(r, cats, breaks, right):
    samples = [cats.Bwt, -cats.Hwt, 1e6 + stats.rnorm(50) / 100, [0, 0, 0, 0, 0, 1], [3, 3], [0, 0]]
    for x in map(np.array, samples):
        actual = graphics.hist(x, breaks, right=right, plot=False)
        for name in ("breaks", "counts", "density", "mids"):
            code = f"hist(x, {breaks!r}, right = {str(right).upper()}, plot = FALSE)${name}"
            assert_allclose(
                getattr(actual, name), r(code, x=x), rtol=1e-6, atol=1e-12, err_msg=code
            )
    assert not pyplot.get_fignums()


def test_histogram_bars_show_counts_or_density(render_last_panel, get_path_bounds):
    graphics.hist([1, 2, 2, 4], breaks=[0, 2, 4])
    assert_allclose(
        get_path_bounds(render_last_panel().collections[0]), [[0, 0, 2, 3], [2, 0, 4, 1]]
    )
    graphics.hist([1, 2, 2, 4], breaks=[0, 2, 4], probability=True)
    assert_allclose(get_path_bounds(render_last_panel().collections[0])[:, 3], [3 / 8, 1 / 8])


def test_boxplot_statistics_match_r(r, cats, render_last_panel, get_texts):
    boxes = graphics.boxplot("Hwt ~ Sex", data=cats)
    call = "boxplot(Hwt ~ Sex, MASS::cats, plot = FALSE)"
    assert_allclose(boxes.stats.ravel("F"), r(f"c({call}$stats)"))
    assert_allclose(boxes.out, r(f"{call}$out"))
    assert get_texts(render_last_panel().get_xticklabels()) == ["F", "M"]


def test_barplot_midpoints_match_r(r, render_last_panel, get_path_bounds):
    for beside in (False, True):
        midpoints = graphics.barplot(np.array([[1, 3, 5], [2, 4, 6]]), beside=beside)
        code = f"c(barplot(matrix(1:6, 2), beside = {str(beside).upper()}, plot = FALSE))"
        assert_allclose(midpoints.ravel("F"), r(code))
    assert_allclose(get_path_bounds(render_last_panel().collections[0])[:, 3], range(1, 7))


def test_qqnorm_quantiles_match_r(r, cats):
    assert_allclose(graphics.qqnorm(cats.Hwt).x, r("qqnorm(MASS::cats$Hwt, plot.it = FALSE)$x"))
