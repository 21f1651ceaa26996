"""The fields, methods and input validation of `svmpath.svmpath`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pysml import InputError, datasets
from pysml.r import coef, plot, predict, summary, svmpath


@pytest.fixture(scope="module")
def mixture():
    data = datasets.load("ESL.mixture")
    return data.x, 2 * data.y - 1


def test_mixture_breakpoints_match_r(mixture):
    linear = svmpath.svmpath(*mixture)
    assert linear.alpha.shape == (200, 120)
    assert linear.lambda_[[0, -1]] == pytest.approx([421.83804047, 0.2600259951])
    radial = svmpath.svmpath(*mixture, kernel_function=svmpath.radial_kernel)
    assert (len(radial.lambda_), radial.lambda_[0]) == (623, pytest.approx(18.66418430))


def test_nmoves_truncates_fields_and_warns(mixture):
    with pytest.warns(UserWarning, match="first Nmoves = 10 of 120"):
        truncated = svmpath.svmpath(*mixture, Nmoves=10)
    assert truncated.alpha.shape == (200, 10)
    assert truncated.predict(lambda_=1).equals(svmpath.svmpath(*mixture).predict(lambda_=1))


def test_trace_and_summary_use_r_layout(mixture, capsys):
    fit = svmpath.svmpath(*mixture, trace=True)
    assert capsys.readouterr().out == f"{fit}\n"
    first_line = f"1:\tObs {fit.Obs_step[0] + 1}\t ->E  lambda = 421.838040  Sum Eps = "
    assert str(fit).startswith(first_line)
    table = summary(fit)
    assert list(table.index) == [1, 20, 40, 60, 80, 100, 120]
    assert "Number of steps: 120 \nSelected steps:\n" in str(table)


def test_predictions_align_with_row_index_and_column_names(mixture):
    frame = pd.DataFrame(mixture[0], columns=["a", "b"])
    fit = pickle.loads(pickle.dumps(svmpath.svmpath(frame, mixture[1])))
    new_data = pd.DataFrame({"b": [0.5, np.nan], "a": [1.0, 2.0]}, index=["p", "q"])
    values, coefficients = predict(fit, new_data, 2), coef(fit, 2)
    assert values["p"] == pytest.approx(
        coefficients.beta0[0] + coefficients.beta[2.0] @ new_data.loc["p"]
    )
    assert np.isnan(values["q"])
    assert fit.predict(new_data, [1, 2, 3], type="class").shape == (2, 3)
    assert_allclose(fit.predict(lambda_=2, type="margin"), 1 / np.linalg.norm(coefficients.beta))


def test_precomputed_kernel_with_kernel_function_predicts_new_rows(mixture):
    options = {"kernel_function": svmpath.radial_kernel, "param_kernel": 0.5}
    precomputed = svmpath.svmpath(*mixture, K=svmpath.radial_kernel(mixture[0]), **options)
    assert precomputed.predict([[0, 0]], 1).equals(
        svmpath.svmpath(*mixture, **options).predict([[0, 0]], 1)
    )


def test_plot_marks_elbow_points(mixture):
    fit = svmpath.svmpath(*mixture)
    filled_markers = [line for line in plot(fit, 50).lines if line.get_markerfacecolor() != "none"]
    assert_allclose(filled_markers[0].get_xydata(), mixture[0][fit.Elbow[49]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x, y: svmpath.svmpath(x, np.abs(y)), "both -1 and 1"),
        (lambda x, y: svmpath.svmpath(np.where(x > 4, np.nan, x), y), "Missing values"),
        (lambda x, y: svmpath.svmpath(x, y, K=np.eye(3)), "200 by 200"),
        (lambda x, y: svmpath.svmpath(x, y, param_kernel=1.5), "must be an integer"),
        (lambda x, y: svmpath.svmpath(x, y).predict(x, lambda_=0), "positive"),
        (lambda x, y: svmpath.svmpath(x, y).predict(newdata=x), "Did you mean 'newx'"),
        (lambda x, y: svmpath.svmpath(np.tile(x, (101, 1)), np.tile(y, 101)), "limit of 20,000"),
    ],
)
def test_invalid_input_raises_input_error(mixture, call, message):
    with pytest.raises(InputError, match=message):
        call(*mixture)


def test_html_display_shows_steps_and_escapes_kernel_name(mixture):
    def compute_kernel(x, y, param_kernel):
        return x @ y.T

    compute_kernel.__name__ = "<b>&x"
    html = svmpath.svmpath(*mixture, kernel_function=compute_kernel)._repr_html_()
    assert "<th>Steps</th><td>120</td>" in html
    assert "<th>SumEps</th>" in html
    assert "&lt;b&gt;&amp;x" in html
    assert "<b>" not in html
    precomputed = svmpath.svmpath(*mixture, K=svmpath.radial_kernel(mixture[0]))
    assert "<th>Kernel</th><td>precomputed</td>" in precomputed._repr_html_()
