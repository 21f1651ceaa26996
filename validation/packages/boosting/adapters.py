"""The quantities of residual boosting, AdaBoost and bagging, and their independent checks."""

import numpy as np
from sklearn.base import clone

from pysml.boosting import GBMRegressor

from ...adapters.reference_implementation import ReferenceImplementation
from ...core.case import ComparisonContext, ModelAdapter
from ...core.comparison import Comparison, compare_quantity
from ...core.tolerances import EXACT
from ..gbm.tolerances import TREES


def _compare_with_gbm(context: ComparisonContext) -> list[Comparison]:
    """With a constant learning rate and a centered response, it equals gbm without subsampling."""
    model, (x, y, new) = context.model, (context.variables[name] for name in ("x", "y", "new"))
    centered = clone(model).set_params(decay=None, cv=None).fit(x, y - y.mean())
    names = ("n_estimators", "learning_rate", "max_leaf_nodes", "min_samples_leaf")
    gbm = GBMRegressor(subsample=1, random_state=1, **{n: getattr(model, n) for n in names})
    expected, actual = gbm.fit(x, y).predict(new), centered.predict(new) + y.mean()
    return [compare_quantity("gbm's fit", expected, actual, TREES, y.std())]


def _check_reweighted_errors(context: ComparisonContext) -> list[Comparison]:
    """Under the next iteration's weights, each tree's error is exactly one half."""
    model, x, y = context.model, context.variables["x"], context.variables["y"]
    votes = np.diff([np.zeros(len(y)), *model.staged_decision_function(x)], axis=0) > 0
    errors = np.sum(model.sample_weights_[1:] * (votes != y.cat.codes.to_numpy())[:-1], axis=1)
    expected = np.full(len(errors), 0.5)
    return [compare_quantity("error under the next weights", expected, errors, TREES)]


def build_boosting_adapter(is_cross_validated: bool) -> ModelAdapter:
    """Return the adapter for `BoostingRegressor`."""
    fields = {"n_estimators": EXACT, "train_score": TREES}
    fields |= {"cv_error": TREES} if is_cross_validated else {}
    return ReferenceImplementation("values", TREES, fields).build_adapter(
        "Residual boosting", "boosting", run_checks=_compare_with_gbm
    )


ADABOOST = ReferenceImplementation(
    "scores", TREES, {"estimator_weights": TREES, "sample_weights": TREES}
).build_adapter("AdaBoost", "boosting", run_checks=_check_reweighted_errors)
BAGGED_VALUES = ReferenceImplementation("values", TREES, {"oob_error": TREES}).build_adapter(
    "Bagging", "boosting", "gbm"
)
BAGGED_VOTES = ReferenceImplementation("labels", EXACT, {"oob_error": TREES}).build_adapter(
    "Bagging", "boosting", "gbm"
)
