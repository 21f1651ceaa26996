"""The quantities of the margin and kernel estimators, and their independent checks."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit

from pysml import linear, svm

from ...adapters.reference_implementation import ReferenceImplementation
from ...core.case import ComparisonContext, ModelAdapter, Variables
from ...core.comparison import Comparison, check_zero, compare_quantity
from ...core.tolerances import EXACT, LINEAR_ALGEBRA, OPTIMALITY, ROUNDING
from ..e1071.tolerances import SVM
from .tolerances import ITERATIVE

_CV_COSTS = 10 ** np.arange(-0.5, 2.1, 0.25)


def _encode_signs(context: ComparisonContext) -> Any:
    return 2.0 * context.variables["y"].cat.codes.to_numpy() - 1


def _check_separation(context: ComparisonContext) -> list[Comparison]:
    is_separated = (_encode_signs(context) * context.python["fitted"] > 0).all()
    has_converged = context.model.converged_
    return [compare_quantity("converged means separated", is_separated, has_converged, EXACT)]


def _check_duality_gap(context: ComparisonContext) -> list[Comparison]:
    margins = context.model.margins(context.variables["x"])
    is_hard_margin = not hasattr(context.model, "loss")
    tolerance = OPTIMALITY if is_hard_margin else ITERATIVE
    checks = [check_zero("relative duality gap", margins.gap / margins.primal, tolerance)]
    return checks + [check_zero("slack", margins.slacks, OPTIMALITY)] * is_hard_margin


def _check_gradient(context: ComparisonContext) -> list[Comparison]:
    model, signs = context.model, _encode_signs(context)
    compute_derivatives = linear.LOSSES[model.loss].derivatives
    assert compute_derivatives
    derivatives = signs * compute_derivatives(signs * context.python["fitted"])[0]
    if model.dual_coef_ is None:
        terms = derivatives[:, None] * context.variables["x"]
        gradient = terms.sum(axis=0) + 2 * model.alpha * model.coef_[0]
        units = np.linalg.norm(terms, axis=0)
    else:
        gradient = derivatives + 2 * model.alpha * model.dual_coef_[0]
        units = np.full(len(gradient), derivatives.std())
    gradient = np.append(gradient, derivatives.sum())
    units = np.append(units, np.linalg.norm(derivatives))
    return [check_zero("gradient", gradient, OPTIMALITY, units)]


def _check_normal_equations(context: ComparisonContext) -> list[Comparison]:
    y, model = context.variables["y"].to_numpy(), context.model
    excess = y - context.python["fitted"] - model.alpha_ * model.dual_coef_
    return [check_zero("residuals equal alpha * coefs", excess, OPTIMALITY, y.std())]


def _fit_logistic_on_features(feature_map: Any, variables: Variables) -> Any:
    model = linear.PenalizedClassifier(loss="logistic")
    model.fit(feature_map.transform(variables["x"]), variables["y"])
    return lambda x: model.decision_function(feature_map.transform(x))


def _compare_with_kernel_fit(context: ComparisonContext) -> list[Comparison]:
    x, y, new = (context.variables[name] for name in ("x", "y", "new"))
    model = linear.PenalizedClassifier(loss="logistic", kernel="poly", degree=context.model.degree)
    expected, actual = model.fit(x, y).decision_function(new), context.python["predictions"]
    return [compare_quantity("the kernel's fit", expected, actual, LINEAR_ALGEBRA, expected.std())]


def _compute_cv_errors(model: Any, variables: Variables) -> Any:
    folds = PredefinedSplit(np.arange(len(variables["y"])) % model.cv)
    refitted = clone(model).set_params(cv=folds).fit(variables["x"], variables["y"])
    return refitted.cv_errors_[np.searchsorted(refitted.cv_Cs_, _CV_COSTS) - 1]


def _compare_with_svc_pairs(context: ComparisonContext) -> list[Comparison]:
    """Without scaling, which differs by pair, SVC's own one-vs-one scheme is the same model."""
    x, y, new = (context.variables[name] for name in ("x", "y", "new"))
    svc = clone(context.model.estimator).set_params(scale=False, gamma=1 / x.shape[1], tol=1e-6)
    actual = svm.OneVsOneClassifier(svc).fit(x, y).scores(new)
    expected = -svc.set_params(decision_function_shape="ovo").fit(x, y).decision_function(new)
    return [compare_quantity("SVC's own pairs", expected, actual, ITERATIVE, expected.std(axis=0))]


def build_ridge_adapter(selects_alpha: bool) -> ModelAdapter:
    """Return the adapter for `KernelRidge`."""
    names = ("alpha", "dual_coef", *(("loo_errors", "gcv_errors") if selects_alpha else ()))
    return ReferenceImplementation(
        "values", LINEAR_ALGEBRA, dict.fromkeys(names, LINEAR_ALGEBRA)
    ).build_adapter("Kernel ridge", "svm", run_checks=_check_normal_equations)


PERCEPTRON = ReferenceImplementation(
    "scores",
    ROUNDING,
    {"updates": EXACT, "n_iter": EXACT, "intercept": ROUNDING, "coef": ROUNDING},
    {"updates": lambda model, variables: model.trace_["row"].to_numpy()},
).build_adapter("Perceptron", "linear", run_checks=_check_separation)
MAX_MARGIN = ReferenceImplementation(
    "scores",
    LINEAR_ALGEBRA,
    {"support": EXACT} | dict.fromkeys(("dual_coef", "intercept", "margin_width"), LINEAR_ALGEBRA),
).build_adapter("Optimal hyperplane", "svm", "e1071", _check_duality_gap)
HINGE = ReferenceImplementation("scores", ITERATIVE, {"objective": ITERATIVE}).build_adapter(
    "Loss plus penalty: hinge", "linear", "e1071", _check_duality_gap
)
SMOOTH_LOSS = ReferenceImplementation(
    "scores", LINEAR_ALGEBRA, {"objective": LINEAR_ALGEBRA}
).build_adapter("Loss plus penalty: smooth", "linear", run_checks=_check_gradient)
FEATURE_MAP = ReferenceImplementation(
    "scores",
    LINEAR_ALGEBRA,
    {"n_features": EXACT},
    {"n_features": lambda feature_map, variables: len(feature_map.weights_)},
    _fit_logistic_on_features,
).build_adapter("Polynomial features", "svm", run_checks=_compare_with_kernel_fit)
PATH_CV = ReferenceImplementation(
    "scores",
    ITERATIVE,
    {"cv_errors": ROUNDING},
    {"cv_errors": _compute_cv_errors},
    lambda model, variables: lambda x: model.decision_function(x, C=1),
).build_adapter("Cross-validated path", "svm", "e1071")
_SCORE_GETTER = {"scores": lambda model, variables: model.scores(variables["x"])}
ONE_VS_ONE = ReferenceImplementation(
    "labels",
    EXACT,
    {"scores": SVM, "votes": EXACT},
    _SCORE_GETTER | {"votes": lambda model, variables: model.votes(variables["x"])},
).build_adapter("Multiclass", "svm", "e1071", _compare_with_svc_pairs)
ONE_VS_ALL = ReferenceImplementation("labels", EXACT, {"scores": SVM}, _SCORE_GETTER).build_adapter(
    "Multiclass", "svm", "e1071"
)
