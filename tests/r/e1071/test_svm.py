"""Fitting, prediction and input validation of `e1071.svm`."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from pysml import InputError
from pysml.r import coef, e1071, fitted, predict, residuals, stats, summary


def test_cats_fit_and_printed_output_match_r(r, cats, capsys):
    model = e1071.svm("Sex ~ .", data=cats)
    assert list(model.nSV) == [39, 45]
    assert model.rho == pytest.approx(0.6149905750, abs=1e-10)
    assert (predict(model, cats) != cats.Sex).sum() == 28
    assert list(cats.iloc[model.index].index) == list(model.SV.index)
    for printable, r_code in ((summary(model), "summary(m)"), (model, "m")):
        print(printable)
        expected = r(
            f"data <- MASS::cats; m <- e1071::svm(Sex ~ ., data); capture.output({r_code})"
        )
        assert capsys.readouterr().out.splitlines() == list(expected)


@pytest.mark.slow
def test_import_does_not_load_scikit_learn_or_rpy2():
    code = "import sys; from pysml.r import e1071; print({'sklearn', 'rpy2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_results_preserve_data_frame_index(cats):
    shuffled = cats.sample(frac=1, random_state=0).set_axis([f"cat {k % 100}" for k in range(144)])
    shuffled.iloc[5, 1] = np.nan
    model = e1071.svm("Hwt ~ Bwt", data=shuffled, na_action=stats.na_exclude)
    assert list(model.na_action) == [5]
    assert len(model.fitted) == 143
    for result in (model.predict(shuffled), model.predict(), fitted(model), residuals(model)):
        assert result.index.equals(shuffled.index)
        assert list(np.flatnonzero(result.isna())) == [5]


def test_decision_values_and_probabilities_align_with_new_rows(iris):
    model = e1071.svm("Species ~ .", data=iris, probability=True)
    new_data = iris.iloc[[140, 3, 74]].assign(**{"Sepal.Width": [3.0, None, 3.0]})
    result = model.predict(new_data, decision_values=True, probability=True)
    assert result.fit.dropna().to_dict() == {140: "virginica", 74: "versicolor"}
    assert result.decision_values.columns[0] == "setosa/versicolor"
    assert result.probabilities.sum(axis=1).tolist() == pytest.approx([1, 0, 1])
    for rows in (new_data.iloc[:0], new_data.iloc[[1]]):
        assert len(model.predict(rows, probability=True).probabilities) == len(rows)


def test_predictions_are_comparable_with_any_response_dtype(cats):
    is_male = cats.Sex == "M"
    for y in (
        cats.Sex.astype(str),
        cats.Sex.cat.as_ordered(),
        is_male,
        is_male * 2 - 1,
        is_male.astype("category"),
    ):
        model = e1071.svm(cats[["Bwt", "Hwt"]], y, type="C")
        assert (model.predict(cats) != y).sum() == 28


def test_fit_neither_modifies_nor_aliases_inputs(cats):
    x, y = cats[["Bwt"]].to_numpy().copy(), cats.Hwt.to_numpy().copy()
    model = e1071.svm(x, y, scale=False)
    assert_array_equal(x[:, 0], cats.Bwt)
    x[:], y[:] = 0, 0
    assert_array_equal(model.residuals, cats.Hwt - model.predict(cats.Bwt.to_numpy()))


def test_sparse_and_dense_new_data_agree(iris):
    x = iris.iloc[:, :4].to_numpy()
    for model in (e1071.svm(x, iris.Species), e1071.svm(sparse.coo_matrix(x), iris.Species)):
        assert model.predict(sparse.csc_array(x)).equals(model.predict(x))
    assert sparse.issparse(model.SV)


def test_constant_column_disables_scaling_only_with_r_scaling(cats):
    data = cats.assign(legs=4)
    assert e1071.svm("Sex ~ .", data=data).scaled.tolist() == [True, True, False]
    with pytest.warns(UserWarning, match="turns off all scaling, because 'legs' is constant"):
        assert not e1071.svm("Sex ~ .", data=data, r_scaling=True).scaled.any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: e1071.svm("Sex ~ .", d[d.Sex == "F"]), "only one class"),
        (lambda d: e1071.svm("Sex ~ .", d.assign(Bwt=np.inf)), r"Inf\) in 'Bwt'"),
        (lambda d: e1071.svm("Hwt ~ Bwt", d.assign(Hwt=np.inf)), r"Inf\) in 'the response'"),
        (lambda d: e1071.svm("Sex ~ .", d).predict(d.assign(Hwt=-np.inf)), r"Inf\) in 'Hwt'"),
        (lambda d: e1071.svm("Sex ~ .", d.iloc[:0]), "empty"),
        (lambda d: e1071.svm("Sex ~ .", pd.DataFrame()), "empty"),
        (lambda d: e1071.svm("Sex ~ .", d.assign(Bwt=np.nan)), "missing value in 'Bwt'"),
        (lambda d: e1071.svm("Sex ~ .", d.assign(Bwt=d.Bwt.shift()), na_action="na.fail"), "'Bwt'"),
        (lambda d: e1071.svm("Sex ~ .", d).predict(d[["Bwt"]]), "no column 'Hwt'"),
        (lambda d: e1071.svm("Hwt ~ .", d).predict(d.assign(Sex="X")), "new level 'X'"),
        (lambda d: e1071.svm("Sex ~ .", d, C=100), "Did you mean 'cost'"),
        (lambda d: e1071.svm("Sex ~ .", d).predict(newx=d), "Did you mean 'newdata'"),
        (lambda d: e1071.tune(e1071.svm, "Sex ~ .", d, ranges={"C": [1]}), "Did you mean 'cost'"),
        (lambda d: e1071.svm("Sex ~ .", d, type="nu-c", nu=0.9), "infeasible"),
        (lambda d: e1071.svm("Sex ~ .", d, kernel="rbf"), "'radial'"),
        (lambda d: e1071.svm("Sex ~ .", d, gamma=[1, 2]), "gamma must be one finite number"),
        (lambda d: e1071.svm("Sex ~ .", d, cross=145), "number of rows"),
        (lambda d: e1071.svm("Sex ~ .", d, type="eps"), "numeric response"),
        (lambda d: e1071.svm("Hwt ~ .", d, type="C"), "factor or integers"),
        (lambda d: e1071.svm("Hwt ~ .", d.assign(Hwt=1.0)), "response is constant"),
        (lambda d: e1071.svm("Sex ~ 1", d), "no predictors"),
        (lambda d: e1071.svm("Sex ~ ."), "needs data"),
        (lambda d: e1071.svm(d, d.Sex), "'Sex' of x is a factor"),
        (lambda d: e1071.svm(d[["Bwt"]], d.Sex[:9]), "144 rows but y has 9"),
        (lambda d: coef(e1071.svm("Sex ~ .", d)), "linear kernel"),
    ],
)
def test_invalid_input_raises_input_error(cats, call, message):
    with pytest.raises(InputError, match=message):
        call(cats)
