"""The term plots of `plot_Gam`, and the rotatable surfaces of additive models."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import plots
from pysml.r import gam, plot, stats
from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import select_cases
from pysml_validation.report.document import build_case_entry, build_document
from pysml_validation.report.write import write_report


def test_panels_show_term_predictions_and_standard_errors(wage):
    model = gam.gam("wage ~ s(year, 4) + s(age, 5) + education", data=wage)
    terms = model.predict(type="terms", se_fit=True)
    _, age_ax, education_ax = plot(model, se=True, col="red", scale=150)
    assert_allclose(age_ax.lines[0].get_ydata(), terms.fit["s(age, 5)"].groupby(wage.age).first())
    band_heights = [band.get_height() for band in education_ax.patches]
    assert_allclose(band_heights, 4 * terms.se_fit.education.groupby(wage.education).first())
    assert np.ptp(age_ax.get_ylim()) == pytest.approx(150)


def test_term_of_two_variables_is_plotted_as_a_surface(wage):
    assert gam.gam("wage ~ lo(year, age)", data=wage).plot()[0].name == "3d"


def test_interaction_is_skipped_with_a_warning(wage):
    model = stats.lm("wage ~ ns(age, 4) + year * education", wage)
    with pytest.warns(UserWarning, match="No plot of 'year:education'"):
        assert gam.plot_Gam(model, se=True)[0].get_xlabel() == "age"


def test_rotatable_plot_escapes_labels():
    figure = plots.rotatable_plot([0, 1], [0, 1, 2], np.eye(2, 3), labels=["<b>", "$x$", "z"])
    assert figure.layout.scene.xaxis.title.text == "&lt;b&gt;"
    assert np.shape(figure.data[0].z) == (3, 2)


@pytest.mark.parametrize(("case_name", "plotly_count"), [("gam/taco", 1), ("gam/one-lo", 0)])
def test_report_embeds_plotly_only_for_rotatable_plots(tmp_path, case_name, plotly_count):
    entries = [
        build_case_entry(evaluate_case(case, read_recording)) for case in select_cases(case_name)
    ] * 2
    page = write_report(build_document(entries, []), tmp_path).read_text("utf-8")
    assert page.count('id="plotly-source"') == plotly_count
    assert page.count('class="rotatable"') == 2 * plotly_count
