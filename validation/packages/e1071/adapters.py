"""The quantities of `svm` and `tune`, and their tolerances."""

from typing import Any

import numpy as np

from pysml._core.factor import Factor
from pysml.svm.dual_problem import SVMType

from ...adapters.values import to_array
from ...core.call_translation import parse_constant_argument
from ...core.case import Case, ModelAdapter, Tolerances, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from ...report.plot_grid import PlotGrid, evaluate_response, get_response_and_predictors
from .report import build_svm_report, build_tuning_report
from .tolerances import SVM

_TYPE_PREFIXES = ("C", "nu-c", "one", "eps", "nu-r")
_FIELDS = (
    *("index", "coefs", "rho", "nSV", "labels", "fitted", "probA", "probB", "sigma"),
    *("accuracies", "tot_accuracy", "MSE", "tot_MSE"),
)
_DETAILED_FIELDS = ("gamma", "scaled", "residuals", "decision_values", "scorrcoeff")
UNREPORTED_QUANTITIES = ("grid", "SV", "decision_values", "residuals", "train_ind")


def extract_svm(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted SVM."""
    quantities = {name: to_array(getattr(m, name)) for name in _FIELDS}
    if "new" in variables:
        test = m.predict(variables["new"], decision_values=True)
        quantities["predictions"] = to_array(test.fit)
        quantities["decision_predictions"] = to_array(test.decision_values)
        if m.compprob and m.levels:
            test = m.predict(variables["new"], probability=True)
            quantities["probabilities"] = to_array(test.probabilities)
            quantities["most_probable"] = to_array(test.fit)
    if not is_detailed:
        return quantities
    summary = str(m.summary())
    quantities |= {name: to_array(getattr(m, name)) for name in _DETAILED_FIELDS} | {
        "SV": m.SV.toarray() if m.sparse else to_array(m.SV),
        "pairs": list(m.decision_values.columns),
        "summary": summary[summary.index("\nParameters:") + 1 :],
        "grid": to_array(m.predict(variables["grid"])),
    }
    if m.kernel == 0 and m.nclasses == 2:
        quantities["coef"] = to_array(m.coef())
    return quantities


def extract_tune(tuning: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a tuning result and of its best model."""
    table, model = tuning.performances, tuning.best_model
    quantities = ({} if model is None else extract_svm(model, variables, is_detailed)) | {
        "errors": None if table is None else to_array(table["error"]),
        "dispersions": None if table is None else to_array(table["dispersion"]),
        "best_performance": tuning.best_performance,
        "best_row": tuning.best_parameters.index.to_numpy(),
    }
    if is_detailed:
        quantities["train_ind"] = np.concatenate(tuning.train_ind)
        quantities["tuning_summary"] = str(tuning.summary())
    return quantities


def _infer_svm_type(case: Case, variables: Variables) -> SVMType:
    if name := parse_constant_argument(case.call, "type"):
        return SVMType(
            next(k for k, prefix in enumerate(_TYPE_PREFIXES) if name.startswith(prefix))
        )
    response, _ = get_response_and_predictors(case, variables["train"])
    if response is None:
        return SVMType.ONE_CLASS
    is_factor = isinstance(evaluate_response(response, variables["train"]), Factor)
    return SVMType.C_CLASSIFICATION if is_factor else SVMType.EPS_REGRESSION


def _count_classes(case: Case, variables: Variables) -> int:
    response, _ = get_response_and_predictors(case, variables["train"])
    if response is None or not _infer_svm_type(case, variables).is_classification:
        return 0
    y = evaluate_response(response, variables["train"])
    return len(set(y.codes[y.codes >= 0] if isinstance(y, Factor) else y))


def _get_svm_tolerances(case: Case, variables: Variables) -> Tolerances:
    is_regression = _infer_svm_type(case, variables).is_regression
    exact = ["index", "nSV", "labels", "pairs", "scaled", "summary"]
    numeric = ["gamma", "SV", "coefs", "rho", "decision_values", "decision_predictions"]
    (numeric if is_regression else exact).extend(["fitted", "predictions", "grid"])
    if is_regression:
        numeric.append("residuals")
    is_linear = parse_constant_argument(case.call, "kernel") == "linear"
    if is_linear and _count_classes(case, variables) <= 2:
        numeric.append("coef")
    if parse_constant_argument(case.call, "probability"):
        numeric += ["sigma", "probA", "probB"] + ([] if is_regression else ["probabilities"])
        exact += [] if is_regression else ["most_probable"]
    if parse_constant_argument(case.call, "cross"):
        numeric += ["MSE", "tot_MSE", "scorrcoeff"] * is_regression or [
            "accuracies",
            "tot_accuracy",
        ]
    return dict.fromkeys(exact, EXACT) | dict.fromkeys(numeric, SVM)


def _get_tuning_tolerances(case: Case, variables: Variables) -> Tolerances:
    return (
        dict.fromkeys(("train_ind", "best_row", "tuning_summary"), EXACT)
        | dict.fromkeys(("errors", "dispersions", "best_performance"), SVM)
        | _get_svm_tolerances(case, variables)
    )


def _build_grid(case: Case, variables: Variables) -> Variables:
    dimension_count = 1 if _infer_svm_type(case, variables).is_regression else 2
    grid = PlotGrid.from_case(case, variables["train"], dimension_count)
    return {"grid": grid.build_points(variables)}


def build_svm_adapter(title: str) -> ModelAdapter:
    """Return the adapter for `svm`, for the group of cases `title`."""
    return ModelAdapter(
        title,
        "e1071",
        "svm",
        extract_svm,
        _get_svm_tolerances,
        build_svm_report,
        _build_grid,
        default_tolerance=SVM,
        unreported_quantities=UNREPORTED_QUANTITIES,
    )


TUNE = ModelAdapter(
    "tune",
    "e1071",
    "tune",
    extract_tune,
    _get_tuning_tolerances,
    build_tuning_report,
    _build_grid,
    default_tolerance=SVM,
    unreported_quantities=UNREPORTED_QUANTITIES,
)
