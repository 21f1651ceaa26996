"""The fits that each defect of gbm can affect. The reference is used for no other fit."""

import numpy as np

from pysml._core.types import Floats

from ...core.case import ComparisonContext
from ...core.comparison import compare_quantity
from ...core.fit_call import FitCall
from .rewrites import convert_predictors
from .tolerances import TREES

_ERROR_CURVES = ("train_error", "valid_error", "cv_error", "oobag_improve")
_MAX_SAFE_EXPONENT = 700


def has_distribution(context: ComparisonContext, *names: str) -> bool:
    """Return whether the model's distribution is among `names`."""
    return context.model.distribution.name in names


def _get_weights(context: ComparisonContext) -> Floats:
    return np.asarray(context.variables.get("weights", context.variables.get("w", 1.0)))


def _has_offset(context: ComparisonContext) -> bool:
    return "offset" in context.variables or "offset(" in context.case.call


def has_constraints(context: ComparisonContext) -> bool:
    """Return whether `var.monotone` constrains any predictor."""
    return bool(context.model.var_monotone.any())


def has_reversed_constraints(context: ComparisonContext) -> bool:
    """Return whether R applies the constraints in the opposite direction."""
    return has_constraints(context) and has_distribution(context, "adaboost", "huberized")


def has_weighted_folds(context: ComparisonContext) -> bool:
    """Return whether the fit has cross-validation and weights."""
    return context.model.cv_folds > 1 and _get_weights(context).size > 1


def has_computed_term_folds(context: ComparisonContext) -> bool:
    """Return whether the fit has cross-validation and a term whose label is not a column name."""
    names = {label.strip("`") for label in context.model.var_names}
    return context.model.cv_folds > 1 and not names <= {*context.variables["train"]}


def has_single_tree_folds(context: ComparisonContext) -> bool:
    """Return whether the fit has cross-validation and one iteration."""
    return context.model.cv_folds > 1 and context.model.n_trees == 1


def has_quantile_weights(context: ComparisonContext) -> bool:
    """Return whether a quantile fit has unequal weights."""
    return has_distribution(context, "quantile") and bool(np.ptp(_get_weights(context)))


def has_cox_offset(context: ComparisonContext) -> bool:
    """Return whether a coxph fit has an offset."""
    return has_distribution(context, "coxph") and _has_offset(context)


def has_huberized_offset(context: ComparisonContext) -> bool:
    """Return whether a huberized fit has an offset."""
    return has_distribution(context, "huberized") and _has_offset(context)


def has_zero_weights(context: ComparisonContext, *distributions: str) -> bool:
    """Return whether a fit with one of `distributions` has a weight of zero."""
    return has_distribution(context, *distributions) and not _get_weights(context).all()


def has_one_multinomial_predictor(context: ComparisonContext) -> bool:
    """Return whether a multinomial fit has a single predictor."""
    return has_distribution(context, "multinomial") and len(context.model.var_names) == 1


def has_unsplit_tree(context: ComparisonContext) -> bool:
    """Return whether a tree is a single leaf, as is the first one that differs from R's."""
    sizes, values = context.python["sizes"], context.python["values"]
    if 1 not in sizes or has_distribution(context, "gaussian"):  # Its step is the mean gradient.
        return False
    pairs = zip(context.r.get("values", ()), values, np.repeat(sizes, sizes), strict=False)
    return next((size for expected, actual, size in pairs if expected != actual), 1) == 1


def has_overflow(context: ComparisonContext) -> bool:
    """Return whether R has fewer finite errors than pysml or, without R's fit, a link is huge."""
    if not context.r:
        return bool(np.abs(context.python["fitted"]).max() > _MAX_SAFE_EXPONENT)
    return any(
        np.isfinite(context.r[name]).sum() < np.isfinite(context.python[name]).sum()
        for name in _ERROR_CURVES
        if name in context.r
    )


def differs_only_in_folds(context: ComparisonContext) -> bool:
    """Return whether a cross-validated fit has R's final trees, or R rejects its column types."""
    if context.model.cv_folds < 2:
        return False
    if not context.r:
        return (
            convert_predictors(FitCall.from_code(context.case.call, context.variables)) is not None
        )
    return compare_quantity("", context.r["values"], context.python["values"], TREES).passed
