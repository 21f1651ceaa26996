"""The plots, the displays and the result types of ROCR, pROC and mlbench."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError, datasets
from pysml.r import base, graphics, mlbench, proc, rocr

CATS = datasets.load("cats")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    graphics.graphics_off()
    pyplot.close("all")


def compute_curves(*columns):
    scores = rocr.prediction(CATS[list(columns)], [CATS.Sex] * len(columns))
    return rocr.performance(scores, "tpr", "fpr")


def test_added_curves_share_the_panel():
    performance, curve = compute_curves("Bwt"), proc.roc("Sex ~ Hwt", CATS, quiet=True)
    ax = performance.plot()
    graphics.plot(performance, add=True, col="red")
    graphics.lines(curve)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("False positive rate", "True positive rate")
    assert_array_equal(ax.lines[1].get_data(), [*performance.x_values, *performance.y_values])
    assert_array_equal(ax.lines[2].get_data(), [curve.specificities, curve.sensitivities])


@pytest.mark.parametrize("avg", ["vertical", "horizontal", "threshold"])
def test_averaged_curve_is_the_one_that_r_draws(r, avg):
    expected = r(
        """scores <- ROCR::prediction(d[-1], list(d$Sex, d$Sex))
        drawn <- new.env()
        record <- bquote(assign("xy", xy, .(drawn)))
        suppressMessages(trace(graphics::plot.xy, record, print = FALSE))
        grDevices::pdf(NULL)
        ROCR::plot(ROCR::performance(scores, "tpr", "fpr"), avg = avg)
        grDevices::dev.off()
        suppressMessages(untrace(graphics::plot.xy))
        cbind(drawn$xy$x, drawn$xy$y)""",
        d=CATS,
        avg=avg,
    )
    points = compute_curves("Bwt", "Hwt").plot(avg=avg).lines[0].get_xydata()
    assert_allclose(points[::-1] if avg == "threshold" else points, expected, atol=1e-12)


def test_cutoffs_are_colored_and_marked():
    ax = compute_curves("Bwt").plot(colorize=True, print_cutoffs_at=[2.5, 3])
    colors = ax.collections[0].get_colors()
    assert colors[0, 0] == colors[-1, 2] == 1  # from red to blue
    assert [text.get_text() for text in ax.texts] == ["2.5", "3"]
    assert ax.texts[1].xy[1] == pytest.approx((CATS.Bwt[CATS.Sex == "M"] >= 3).mean())


def test_a_summary_has_no_plot():
    with pytest.raises(InputError, match="has no curve"):
        rocr.performance(rocr.prediction(CATS.Bwt, CATS.Sex), "auc").plot()


def test_curve_is_annotated_on_a_reversed_axis():
    ax = proc.roc("Sex ~ Bwt", CATS, quiet=True).plot(print_thres="best", print_auc=True)
    assert ax.xaxis_inverted()
    assert [text.get_text() for text in ax.texts] == ["2.450 (0.723, 0.825)", "AUC: 0.834"]


def test_ggroc_has_a_path_for_each_curve():
    curves = {name: proc.roc(CATS.Sex, CATS[name], quiet=True) for name in ("Hwt", "Bwt")}
    lines = proc.ggroc(curves, legacy_axes=True).draw().axes[0].lines
    for line, curve in zip(lines, curves.values(), strict=True):
        assert_allclose(line.get_xydata()[::-1].T, [1 - curve.specificities, curve.sensitivities])


def test_areas_print_as_in_r_and_compute_as_numbers():
    area = proc.auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], quiet=True)
    assert (str(area), f"{area}", repr(1 - area)) == ("Area under the curve: 0.75", "0.75", "0.25")
    interval = proc.ci_auc(area)
    assert str(interval).endswith("-1 (DeLong)")
    assert str(interval[1:]) == "[0.75 1.  ]"


def test_thresholds_separate_adjacent_floats():
    values = np.array([1, np.nextafter(1, 2)])
    curve = proc.roc([0, 1], values, quiet=True)
    assert (values >= curve.thresholds[1]).tolist() == [False, True]


def test_a_curve_does_not_follow_changes_to_its_input():
    scores = np.array([0.1, 0.4, 0.35, 0.8])
    curve, counts = (
        proc.roc([0, 0, 1, 1], scores, quiet=True),
        rocr.prediction(scores, [0, 0, 1, 1]),
    )
    scores[:] = 0
    assert curve.cases[1] == counts.predictions[0][3] == 0.8


def test_html_escapes_the_names_of_columns_and_classes():
    labels = pd.Series(["<a>", "<b>"] * 2, name="<y>")
    for result in (proc.roc(labels, range(4), quiet=True), rocr.prediction(range(4), labels)):
        assert "&lt;b&gt;" in result._repr_html_()
    assert "True positive rate" in compute_curves("Bwt", "Hwt")._repr_html_()


def test_a_problem_is_drawn_in_the_colors_of_its_classes():
    base.set_seed(1)
    problem = mlbench.mlbench_smiley(60)
    (points,) = problem.plot().collections
    assert_array_equal(points.get_offsets(), problem.x)
    assert len(np.unique(points.get_edgecolors(), axis=0)) == 4
