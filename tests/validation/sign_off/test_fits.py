import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from pysml import InputError, datasets
from pysml.r import e1071, gbm, mgcv, stats
from pysml_validation.core.package_spec import list_optional_packages, list_specs
from pysml_validation.core.versions import get_r_versions

pytestmark = pytest.mark.needs_r

TRAIN, COMPLETE, NEW = ("--data", "train.csv"), ("--data", "complete.csv"), ("--newdata", "new.csv")
CALLS = {
    "e1071::svm": "svm(churn ~ `Monthly Spend` + age + region, probability = TRUE)",
    "e1071::tune": "tune(svm, y ~ age, ranges = list(cost = 1:2))",
    "e1071::tune.svm": "tune.svm(as.matrix(train[, 1:2]), region, cost = 1:2)",
    "e1071::best.svm": "best.svm(churn ~ age, cost = 1:2)",
    "e1071::best.tune": "best.tune(svm, churn ~ age, ranges = list(cost = 1:2))",
    "kernlab::ksvm": "ksvm(churn ~ `Monthly Spend` + age + region, prob.model = TRUE)",
    "svmpath::svmpath": 'svmpath(cbind(y, w), ifelse(churn == "yes", 1, -1))',
    "gbm::gbm": "gbm(b ~ Monthly.Spend + age + region, n.trees = 5, weights = runif(90))",
    "gbm::gbm.fit": 'gbm.fit(train[c("age", "region")], y, distribution = "gaussian", n.trees = 5)',
    "rpart::rpart": "rpart(churn ~ `Monthly Spend` + age + region, minsplit = 8)",
    "tree::tree": "tree(churn ~ Monthly.Spend + age + region, mindev = 0.02)",
    "randomForest::randomForest": "randomForest(churn ~ age + region + w, ntree = 6)",
    "MASS::lda": "lda(churn ~ `Monthly Spend` + age + region)",
    "MASS::qda": 'qda(train[c("age", "w")], churn)',
    "class::knn": "knn(cbind(age, w), cbind(age + 1, w), churn, k = 4, prob = TRUE)",
    "class::knn.cv": "knn.cv(cbind(age, w), churn, k = 3)",
    "class::knn1": "knn1(cbind(age, w), cbind(age + 1, w), churn)",
    "caret::train": 'train(churn ~ age + region, method = "knn", tuneLength = 2)',
    "stats::lm": "lm(y ~ tanh(w) + region, data = train[train$age > 25, ])",
    "stats::glm": "glm(b ~ age + region, poisson, offset = log(Monthly.Spend))",
    "stats::loess": "loess(y ~ age)",
    "stats::smooth.spline": "smooth.spline(age, y, df = 5)",
    "stats::ksmooth": 'ksmooth(age, y, "normal", 5, range.x = c(30, 60))',
    "gam::gam": "gam(y ~ s(age, 4) + region)",
    "mgcv::gam": "gam(churn ~ s(`Monthly Spend`, k = 4) + age, family = binomial)",
}


def test_every_fitting_function_has_a_call():
    names = {f"{spec.name}::{name}" for spec in list_specs() for name in spec.fit_functions}
    assert names - {"gbm::gbm.more"} == set(CALLS)


@pytest.mark.slow
@pytest.mark.parametrize("function", CALLS)
def test_pasted_code_gives_the_verified_predictions(sign_off, r_session, function):
    outcome = sign_off(CALLS[function], *COMPLETE, *NEW, "--seed", "7")
    package = function.split("::")[0]
    if package in list_optional_packages() and package not in get_r_versions(r_session, [package]):
        assert outcome.exit_code == 1
        assert f'install.packages("{package}")' in outcome.output
        return
    assert outcome.exit_code == 0, outcome.output
    assert "Only the quantities" not in outcome.output
    values = outcome.case["values"]["new_predictions"]
    expected, actual = (
        values.get("reference", values["r"]),
        outcome.run_pasted_code()["predictions"],
    )
    if isinstance(expected[0], str):
        assert list(actual) == expected
    else:
        np.testing.assert_allclose(actual, np.array(expected, float), atol=1e-3)
    assert {row[0] for row in outcome.get_rows("Error metrics")} == {"training", "held-out"}


@pytest.mark.parametrize(
    "call",
    [
        'ksvm(cbind(age, w), y, kernel = laplacedot(0.3), cross = 3, type = "nu-svr")',
        "ksvm(interaction(churn, age > 40) ~ w + y, train, prob.model = TRUE)",
        "ksvm(~ age + w, kernel = polydot, kpar = list(degree = 2))",
        "ksvm(cbind(age, w), y, subset = w > 1)",
    ],
)
def test_each_form_of_ksvm_is_compared(sign_off, call):
    outcome = sign_off(call, *TRAIN, *NEW)
    assert outcome.exit_code == 0, outcome.output
    assert {"dual_coefficients", "new_predictions"} <= outcome.case["values"].keys()


def test_report_accounts_for_every_row(sign_off, run_r):
    call = "lm(y ~ Monthly.Spend + age + region, weights = w, subset = Monthly.Spend < 150)"
    outcome = sign_off(call, *TRAIN, *NEW)
    train = pd.read_csv("train.csv")
    excluded = np.flatnonzero(train["Monthly Spend"] >= 150) + 1
    assert outcome.exit_code == 0
    assert sorted(outcome.get_rows("Dropped rows")) == [
        ["new.csv", "NA in age", 1, "3"],
        ["new.csv", 'level "west" of region is not in the training rows', 2, "4, 7"],
        ["train.csv", "NA in age", 2, "5, 9"],
        ["train.csv", "not in subset", len(excluded), ", ".join(map(str, excluded))],
        ["train.csv", "zero weight", 1, "1"],
    ]
    sha256 = hashlib.sha256(Path("new.csv").read_bytes()).hexdigest()
    assert outcome.get_rows("Files")[1] == ["--newdata", "new.csv", 30, 27, 3, sha256]
    expected = run_r(
        f"""{outcome.case["r_code"]}
        new <- new[new$region != "west", ]
        c(sqrt(mean((new$y - predict(m, new))^2, na.rm = TRUE)), coef(m))"""
    )
    assert outcome.get_rows("Error metrics")[1] == pytest.approx(
        ["held-out", 26, "RMSE", expected[0], expected[0]]
    )
    assert [row[1] for row in outcome.get_rows("Coefficients")] == pytest.approx(expected[1:])


@pytest.mark.parametrize("call", ["svm(churn ~ age + w)", "glm(churn ~ age + w, binomial)"])
def test_classifier_metrics_equal_those_of_scikit_learn(sign_off, call):
    outcome = sign_off(call, *TRAIN, *NEW)
    scope = outcome.run_pasted_code()
    is_positive, predictions = scope["new"]["churn"] == "yes", scope["predictions"]
    if "decision_values" in scope:
        ((pair, scores),) = scope["decision_values"].items()
        scores, is_predicted = scores * (1 if pair == "yes/no" else -1), predictions == "yes"
    else:
        scores, is_predicted = predictions, predictions > 0.5
    accuracy, auc = (is_predicted == is_positive).mean(), roc_auc_score(is_positive, scores)
    assert outcome.get_rows("Error metrics")[2:] == [
        pytest.approx(["held-out", 29, "accuracy", accuracy, accuracy]),
        pytest.approx(["held-out", 29, "AUC", auc, auc]),
    ]


def test_auc_of_predicted_labels_uses_their_probabilities(sign_off):
    outcome = sign_off("lda(churn ~ age + w)", *COMPLETE, *NEW)
    scope = outcome.run_pasted_code()
    auc = roc_auc_score(scope["new"]["churn"] == "yes", scope["probabilities"]["yes"])
    assert outcome.get_rows("Error metrics")[-1][2:] == pytest.approx(["AUC", auc, auc])


def test_newdata_needs_no_response_and_may_have_other_names(sign_off):
    new = pd.read_csv("new.csv")[["age", "Monthly Spend"]]
    new.set_axis(["age", "Monthly.Spend"], axis=1).to_csv("x.csv", index=False)
    outcome = sign_off("lm(y ~ `Monthly Spend` + age)", *TRAIN, "--newdata", "x.csv")
    assert outcome.exit_code == 0
    assert len(outcome.run_pasted_code()["predictions"]) == 29
    assert [row[0] for row in outcome.get_rows("Error metrics")] == ["training"]


@pytest.mark.parametrize(
    ("header", "formula", "used_names"),
    [("y,a b,a.b,1st", "y ~ a.b.1 + X1st", ["a b", "1st"]), ("y,x,x,z", "y ~ x.1", ["x.1"])],
)
def test_call_takes_the_names_of_read_csv(sign_off, header, formula, used_names):
    pd.read_csv("complete.csv").select_dtypes(float).to_csv("d.csv", header=header.split(","))
    table = pd.read_csv("d.csv", index_col=0)
    expected = np.linalg.lstsq(np.c_[np.ones(90), table[used_names]], table["y"])[0]
    outcome = sign_off(f"lm({formula})", "--data", "d.csv")
    assert outcome.exit_code == 0, outcome.output
    np.testing.assert_allclose(outcome.run_pasted_code()["m"].coefficients, expected)


def shift_prediction(monkeypatch, model, label):
    """Add 0.01 to the numeric predictions of the held-out row `label`."""
    predict = type(model).predict

    def predict_wrongly(self, newdata=None, *arguments, **options):
        values = predict(self, newdata, *arguments, **options)
        if isinstance(values, pd.Series) and newdata is not None and len(newdata) <= 30:
            return values + 0.01 * (values.index == label)
        return values

    monkeypatch.setattr(type(model), "predict", predict_wrongly)


@pytest.mark.parametrize(
    ("fit_model", "call"),
    [
        (stats.lm, "lm(y ~ age + w)"),
        (e1071.svm, "svm(y ~ age + w)"),
        (mgcv.gam, "gam(y ~ s(age, k = 4))"),
        (gbm.gbm, "gbm(y ~ age + w, n.trees = 5)"),
    ],
)
def test_one_wrong_held_out_prediction_fails(sign_off, monkeypatch, cats, fit_model, call):
    shift_prediction(monkeypatch, fit_model("Hwt ~ Bwt", data=cats), 21)
    outcome = sign_off(call, *TRAIN, *NEW)
    assert outcome.exit_code == 1
    assert outcome.output.startswith("differs")
    assert "new_predictions differs by" in outcome.output
    assert not outcome.document["passed"]
    file, row_number, *_, difference = outcome.get_rows("Rows that differ most")[0]
    assert (file, row_number, difference) == ("new.csv", 22, pytest.approx(0.01, rel=1e-3))


@pytest.mark.parametrize(
    "call",
    [
        "gam::gam(y ~ s(age, 4), na.action = na.omit)",
        "gbm(y ~ age, n.trees = 6)",
        "gbm(y ~ age + w, n.trees = 2)",
    ],
)
def test_detailed_quantities_are_compared_for_unusual_calls(sign_off, call):
    outcome = sign_off(call, *TRAIN, *NEW)
    assert outcome.exit_code == 0, outcome.output
    assert "Only the quantities" not in outcome.output


def test_an_error_in_a_detailed_quantity_fails(sign_off, monkeypatch, cats):
    def raise_error(self):
        raise InputError("The summary is unavailable.")

    monkeypatch.setattr(type(stats.lm("Hwt ~ Bwt", data=cats)), "summary", raise_error)
    outcome = sign_off("lm(y ~ w)", *TRAIN)
    assert (outcome.exit_code, "The summary is unavailable." in outcome.output) == (1, True)


def test_wrong_p_value_fails(sign_off, monkeypatch, cats):
    model_type = type(stats.lm("Hwt ~ Bwt", data=cats))
    summarize = model_type.summary

    def summarize_wrongly(self):
        summary = summarize(self)
        summary.coefficients.iloc[:, 3] *= 1.001
        return summary

    monkeypatch.setattr(model_type, "summary", summarize_wrongly)
    assert sign_off("lm(y ~ w)", *TRAIN).list_failed_quantities() == ["log_p"]


@pytest.mark.parametrize(
    ("misread", "difference"),
    [
        (lambda d: d.assign(age=d.age + 1e-9), "the values of 'age'"),
        (lambda d: d.assign(age=d.age.fillna(0)), "the values of 'age'"),
        (lambda d: d.assign(region=d.region[::-1].array), "the values of 'region'"),
        (lambda d: d.iloc[:-1], "the number of rows"),
    ],
)
def test_misread_text_file_fails(sign_off, monkeypatch, misread, difference):
    read = datasets.read
    monkeypatch.setattr(datasets, "read", lambda *a, **k: misread(read(*a, **k)))
    outcome = sign_off("lm(y ~ age)", *TRAIN)
    assert outcome.exit_code == 1
    assert f"differs: lm(y ~ age)\nR and pysml read train.csv differently: {difference}" in (
        outcome.output
    )


def test_both_sides_warnings_are_reported(sign_off):
    outcome = sign_off("glm(y + 5 ~ age, poisson, weights = w)", *TRAIN)
    assert "R warns: non-integer x" in outcome.output
    outcome = sign_off("gam(b ~ age, family = poisson, offset = w)", *TRAIN, *NEW)
    (r_warning, python_warning) = outcome.get_rows("Warnings")
    assert r_warning == ["R", "none"]
    assert python_warning[0] == "pysml"
    assert "include_offset=False" in python_warning[1]


def test_call_that_only_r_fits_is_refused(sign_off):
    outcome = sign_off("gam(y ~ s(age, k = 4), family = scat())", *TRAIN)
    assert outcome.exit_code == 1
    assert "R fits this call, but pysml refuses it" in outcome.output
    assert outcome.case["r_stopped"] is None
    assert not outcome.document["passed"]


@pytest.mark.parametrize(
    ("call", "data", "verdict", "exit_code", "message"),
    [
        ("smooth.spline(age, y, spar = 1.6)", COMPLETE, "R is off", 0, "independent reference"),
        ("svm(~ age + w)", TRAIN, "R declines", 0, "R raises an error"),
        ("lm(y ~ poly(age, 11, raw = TRUE))", COMPLETE, "ill-conditioned", 0, "quantities with R"),
        ("svm(churn ~ age, cost = -1)", TRAIN, "refused", 2, "pysml refuses it too"),
    ],
)
def test_summary_explains_the_verdict(sign_off, run_r, call, data, verdict, exit_code, message):
    outcome = sign_off(call, *data, *NEW)
    assert outcome.output.startswith(f"{verdict}: {call}")
    assert outcome.exit_code == exit_code
    assert message in outcome.output
    if code := outcome.case["workaround_code"]:
        run_r(f"{code}\nNULL")


def test_failure_of_pysml_is_an_error(sign_off, monkeypatch, cats):
    monkeypatch.setattr(type(stats.lm("Hwt ~ Bwt", data=cats)), "predict", lambda *a, **k: 1 / 0)
    outcome = sign_off("lm(y ~ age)", *TRAIN)
    assert outcome.exit_code == 1
    assert outcome.output.startswith("error: lm(y ~ age)\npysml raised ZeroDivisionError")


@pytest.mark.parametrize(
    ("call", "new_text", "message"),
    [
        ("lm(y ~ age + w)", "age,y\n30,1\n40,2\n", "has no column 'w'"),
        ("lm(y ~ region)", "region,y\nwest,1\nwest,2\n", "none of its rows can be predicted"),
        ("lm(y ~ age)", "age,y\nold,1\nyoung,2\n", "'age' holds labels"),
        ("lm(y ~ age)", "age,y\n1,1\n?,2\n3,3\n", "--newdata x.csv"),
        ("svm(scale(cbind(age, w)), y)", "age,w\n30,1\n40,2\n", "function of each row"),
    ],
)
def test_unusable_newdata_is_bad_input(sign_off, call, new_text, message):
    Path("x.csv").write_text(new_text)
    outcome = sign_off(call, *COMPLETE, "--newdata", "x.csv")
    assert outcome.exit_code == 2
    assert message in outcome.output


def test_labels_that_differ_only_in_case_are_pointed_out(sign_off):
    Path("d.csv").write_text(Path("train.csv").read_text().replace("east", "East", 1))
    assert "'east', 'East' in region" in sign_off("lm(y ~ region)", "--data", "d.csv").output


@pytest.mark.parametrize(
    ("call", "data"),
    [
        ("lm(train$y ~ train$age)", "train.csv"),
        ("lm(y ~ I(w - mean(w)) + age)", "train.csv"),
        ("lm(y ~ cut(w, 3), subset = w < 1.8)", "train.csv"),
        ("svm(churn ~ age, fitted = FALSE)", "train.csv"),
        ("lm(Ozone ~ Solar.R)", "airquality"),
    ],
)
def test_correct_fit_matches_without_newdata(sign_off, call, data):
    outcome = sign_off(call, "--data", data)
    assert outcome.output.startswith("match"), outcome.output
