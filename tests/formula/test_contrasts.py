"""The `contrasts` argument, stored contrasts and nullable columns, against values from R 4.5."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml._core.r_json import decode_value, encode_value
from pysml.r import e1071, gam, mgcv, stats

SUM_CODING = {"levels": list("abc"), "names": None, "matrix": [[1, 0], [0, 1], [-1, -1]]}


def make_data(stored=None):
    data = pd.DataFrame({"y": [2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1]})
    data["g"] = pd.Categorical(list("abcc") * 2)
    if stored is not None:
        data.attrs["contrasts"] = {"g": stored}
    return data


def build_contrast_columns(specification):
    data = {"g": pd.Categorical(list("abcd"))}
    return stats.model_matrix("~ g", data, contrasts_arg={"g": specification}).iloc[:, 1:]


@pytest.mark.parametrize("coding", ["contr.sum", stats.contr_sum, stats.contr_sum(3)])
@pytest.mark.parametrize("fit", [stats.lm, stats.glm, gam.gam])
def test_contrasts_argument_accepts_a_name_function_or_matrix(fit, coding):
    model = fit("Sepal.Length ~ Species", datasets.load("iris"), contrasts={"Species": coding})
    assert list(model.coefficients.index) == ["(Intercept)", "Species1", "Species2"]
    expected = [5.84333333333, -0.837333333333, 0.0926666666667]
    np.testing.assert_allclose(model.coefficients, expected, rtol=1e-10)
    np.testing.assert_allclose(model.predict({"Species": ["virginica"]}), 6.588)


@pytest.mark.parametrize(
    ("specification", "names", "last_column"),
    [
        ("contr.helmert", "g1 g2 g3", [-1, -1, -1, 3]),
        (stats.contr_SAS, "ga gb gc", [0, 0, 1, 0]),
        (stats.contr_treatment(4, base=2), "g1 g3 g4", [0, 0, 0, 1]),
        (stats.contr_poly, "g.L g.Q g.C", [-0.2236068, 0.6708204, -0.6708204, 0.2236068]),
        (pd.DataFrame({"k": [1, -1, 0, 0]}), "gk", [1, -1, 0, 0]),
        (pd.DataFrame({"k": [1, -1, 0, 0]}, list("dcba")), "gk", [0, 0, -1, 1]),
        (np.array([[1, 1], [-1, 1], [0, -2], [0, 0]]), "g1 g2", [1, 1, -2, 0]),
        ([1, -1, 0, 0], "g1 g2 g3", [-0.3535534, -0.3535534, -0.1464466, 0.8535534]),
    ],
)
def test_contrast_columns_and_names_match_r(specification, names, last_column):
    coding = build_contrast_columns(specification)
    assert list(coding) == names.split()
    np.testing.assert_allclose(coding.iloc[:, -1], last_column, atol=1e-7)


def test_polynomial_contrasts_use_scores():
    linear_column = stats.contr_poly(3, scores=[1, 2, 5])[".L"]
    np.testing.assert_allclose(linear_column, [-0.5661385, -0.2264554, 0.7925939], atol=1e-7)


@pytest.mark.parametrize(
    ("contrasts", "message"),
    [
        ("contr.sum", "must be a dict"),
        ({"h": "contr.sum"}, "not a predictor"),
        ({"x": "contr.sum"}, "numeric and not a factor"),
        ({"g": "contr.summ"}, "Did you mean 'contr.sum'"),
        ({"g": np.eye(4)}, "a row for each of the 3 levels"),
        ({"g": [1, 1, 1]}, "singular"),
    ],
)
def test_invalid_contrasts_are_rejected(contrasts, message):
    with pytest.raises(InputError, match=message):
        stats.lm("y ~ g + x", make_data().assign(x=range(8)), contrasts=contrasts)


@pytest.mark.parametrize("stored", ["contr.sum", SUM_CODING])
def test_stored_contrasts_apply_unless_overridden(stored):
    data = make_data(stored)
    for fit in (stats.lm, gam.gam, mgcv.gam):
        np.testing.assert_allclose(fit("y ~ g", data).coefficients, [8.375, -2.275, -0.325])
    assert stats.lm("y ~ as.factor(g)", data).coefficients.index[1] == "as.factor(g)1"
    assert stats.lm("y ~ factor(g)", data).coefficients.index[1] == "factor(g)b"
    assert stats.lm("y ~ g", data, contrasts={"g": "contr.SAS"}).coefficients.index[1] == "ga"
    svm_model = e1071.svm("y ~ h + g", data.assign(h=list("uv") * 4))
    assert list(svm_model.SV) == ["hu", "hv", "g1", "g2"]
    assert decode_value(encode_value(data)).attrs == data.attrs


def test_dropping_a_level_invalidates_stored_contrasts():
    with pytest.warns(UserWarning, match="default coding is used"):
        model = stats.lm("y ~ g", make_data("contr.sum"), subset="g != 'b'")
    assert list(model.coefficients.index) == ["(Intercept)", "gc"]
    trend = {"levels": list("abc"), "names": ["trend"], "matrix": [[-1], [0], [1]]}
    with pytest.raises(InputError, match="would change the fit"):
        stats.lm("y ~ g", make_data(trend), subset="g != 'b'")


def test_nullable_columns_convert_to_logical_and_integer():
    flag = pd.array([True, False, None, True, False, True, True, False], "boolean")
    data = make_data().assign(x=pd.array(range(1, 9), "Int64"), flag=flag)
    expected = [2.87470823802, 4.41425397154, 7.45501073512, 10.2449892649, 11.8844474006]
    np.testing.assert_allclose(e1071.svm("y ~ x + flag", data).fitted[:5], expected, rtol=1e-8)
    assert decode_value(encode_value(data)).flag.equals(data.flag)
    data.loc[0, "x"] = None
    model = stats.lm("y ~ x + flag", data)
    assert (model.nobs, model.coefficients.index[2]) == (6, "flagTRUE")


def test_polynomial_contrasts_have_the_last_bits_of_r():
    assert stats.contr_poly(3)[".L"].iloc[1] == -7.8504622934188758e-17


@pytest.mark.parametrize("level_count", [2, 5, 15, 16])
def test_polynomial_contrasts_equal_those_for_equally_spaced_scores(level_count):
    expected = stats.contr_poly(level_count, scores=np.arange(level_count))
    np.testing.assert_allclose(stats.contr_poly(level_count), expected, atol=1e-11)
