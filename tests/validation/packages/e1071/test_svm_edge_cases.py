"""Degenerate SVM problems that random cases have found."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError
from pysml.r import e1071
from pysml_validation.core.verdict import Verdict


@pytest.mark.parametrize("form", ["formula", "matrix"])
def test_inverse_weights_are_confirmed_in_a_fold_without_a_class(
    build_case, evaluator, monkeypatch, form
):
    columns = {"y": pd.Categorical([*"w", *"uuv" * 15])}
    arguments = {"class.weights": '"inverse"', "ranges": "list(cost = c(1, 30))"}
    case = build_case("e1071", "tune", columns=columns, arguments=arguments, form=form)
    assert evaluator.evaluate_case(case).verdict is Verdict.R_DECLINES
    monkeypatch.setattr(e1071._fit, "_resolve_class_weights", lambda *_: np.ones(3))
    assert evaluator.evaluate_case(case).verdict is Verdict.DIFFERS


def test_svm_rejects_scaling_or_calibrating_one_row():
    with pytest.raises(InputError, match="single row"):
        e1071.svm([[1.0]], [2.0])
    with pytest.raises(InputError, match="two rows"):
        e1071.svm([[1.0]], [2.0], scale=False, probability=True)


def test_cancelling_coefficients_give_r_decision_values(build_case, evaluator):
    labels = pd.Categorical([*"uv"] * 23)
    arguments = {"type": '"nu-classification"', "kernel": '"linear"'}
    case = build_case("e1071", "svm", columns={"y": labels}, terms=("a",), arguments=arguments)
    context = evaluator.evaluate_case(case).context
    assert np.abs(context.r["coefs"]).max() > 1e6
    np.testing.assert_allclose(
        context.python["decision_predictions"], context.r["decision_predictions"], rtol=1e-12
    )


def test_probabilities_match_r_for_nearly_equal_decision_values(build_case, evaluator):
    for seed in range(5):
        columns = {"y": pd.Categorical([*"uvvv"] * 11 + [*"uv"]), "a": 1e6 * np.arange(1.0, 47)}
        arguments = {"probability": "TRUE", "kernel": '"sigmoid"', "scale": "FALSE"}
        case = build_case(
            "e1071", "svm", columns=columns, terms=("a",), arguments=arguments, seed=seed
        )
        assert (
            evaluator.evaluate_case(case.select_rows(np.arange(4 + seed))).verdict is Verdict.MATCH
        )


def test_linear_probabilities_match_r_for_nearly_equal_decision_values(build_case, evaluator):
    columns = {"y": pd.Categorical([*"uvu"] * 15 + ["u"]), "a": [2.0, 6.0, 2.0] * 15 + [2.0]}
    arguments = {"probability": "TRUE", "kernel": '"linear"'}
    case = build_case(
        "e1071", "svm", columns=columns, terms=("a",), arguments=arguments, seed=729109
    )
    assert evaluator.evaluate_case(case.select_rows(np.arange(3))).verdict is Verdict.MATCH


def test_linear_regression_with_cancellation_matches_r(build_case, evaluator):
    columns = {"a": 1e4 + 997 * np.sin(np.arange(46.0))}
    arguments = {"kernel": '"linear"', "scale": "FALSE"}
    case = build_case("e1071", "svm", columns=columns, arguments=arguments).select_rows(
        np.arange(6)
    )
    context = evaluator.evaluate_case(case).context
    np.testing.assert_allclose(context.python["fitted"], context.r["fitted"], rtol=1e-12)
