"""`randomForest`."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, ParamSpec

from ..._core.deviations import report_deviation
from ..._core.input_validation import validate_boolean, validate_integer
from ..._core.random.random_state import get_shared_rng
from ...ensemble.fitting import fit_forest
from ...ensemble.parameters import ForestData, ForestParameters
from ...ensemble.results import ForestFit
from ...formula import NaAction
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import format_model_call
from .._common.training_data import resolve_data_arguments
from ._arguments import (
    order_by_level,
    reject_ignored_arguments,
    resolve_candidate_count,
    resolve_sample_size,
)
from ._data import ForestInputs
from ._model import RandomForest
from ._printing import format_trace

_UNSUPERVISED_CLASSES = ("1", "2")
_P = ParamSpec("_P")


def _count_arguments(function: Callable[_P, RandomForest]) -> Callable[_P, RandomForest]:
    """Store how many of R's arguments the call has, which `summary` shows."""

    @functools.wraps(function)
    def call_and_count(*args: _P.args, **kwargs: _P.kwargs) -> RandomForest:
        model = function(*args, **kwargs)
        keywords = [name for name in kwargs if not name.startswith(("r_", "n_jobs"))]
        model._call_length = 1 + len(args) + len(keywords)
        return model

    return call_and_count


@reject_unknown_arguments
@_count_arguments
def randomForest(
    x: Any = None,
    y: Any = None,
    xtest: Any = None,
    ytest: Any = None,
    ntree: int = 500,
    mtry: float | None = None,
    weights: Any = None,
    replace: bool = True,
    classwt: Any = None,
    cutoff: Any = None,
    strata: Any = None,
    sampsize: Any = None,
    nodesize: int | None = None,
    maxnodes: int | None = None,
    importance: bool = False,
    localImp: bool = False,
    nPerm: int = 1,
    proximity: bool | None = None,
    oob_prox: bool = True,
    norm_votes: bool = True,
    do_trace: int = False,
    keep_forest: bool | None = None,
    corr_bias: bool = False,
    keep_inbag: bool = False,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.FAIL,
    n_jobs: int | None = None,
    r_empty_leaves: bool = False,
    r_encoding: bool = False,
    r_local_importance: bool = False,
    r_test_statistics: bool = False,
) -> RandomForest:
    """Fit a random forest, with the trees that R grows from the same seed.

    A categorical or text response gives classification, and a numeric or boolean one regression.
    Without a response, the forest separates the data from synthetic rows with independent columns.
    The arguments that start with `r_` reproduce R where its default result is wrong.

    Parameters
    ----------
    x : array-like, DataFrame or str, optional
        The predictors, or a formula. A factor has at most 53 levels. As in R, a text column is
        split like an ordered factor, in sorted order.
    y : array-like or DataFrame, optional
        The response or, after a formula, the data.
    xtest : array-like or DataFrame, optional
        Predictors of test rows, which are evaluated after every tree. See `test` in the result.
    ytest : array-like, optional
        The response of the test rows.
    ntree : int, default=500
        Number of trees.
    mtry : float, optional
        Number of predictors that each split tries. The default is the square root of their number,
        or a third for regression. All of them give bagging; more are reduced, with a warning.
    weights : array-like or str, optional
        Relative sampling probability of each row of the data, or of each fitted row. A string is
        a column name or an R expression.
    replace : bool, default=True
        Whether each tree's rows are drawn with replacement.
    classwt : array-like or dict, optional
        Prior weight of each class, in the order of the levels or by name.
    cutoff : array-like or dict, optional
        Positive thresholds by class, with a sum of at most 1. The predicted class has the largest
        ratio of its votes to its threshold. By default they are equal.
    strata : array-like or str, optional
        For classification, the stratum of each row, given like `weights`. The default is its class.
    sampsize : int, array-like or dict, optional
        Number of rows per tree or, for classification, a number per stratum. The default is the
        number of rows, or 63.2% of it without replacement.
    nodesize : int, optional
        The size up to which a node is not split. The default is 1, or 5 for regression.
    maxnodes : int, optional
        Maximum number of leaves per tree.
    importance : bool, default=False
        Whether to compute permutation importance. Its random draws change the trees.
    localImp : bool, default=False
        Whether to compute permutation importance for each row too.
    nPerm : int, default=1
        For regression, the number of permutations per tree and predictor.
    proximity : bool, optional
        Whether to compute how often two rows share a leaf. The default is True if unsupervised.
    oob_prox : bool, default=True
        Whether a proximity counts only the trees for which both rows are out of bag.
    norm_votes : bool, default=True
        Whether `votes` has fractions instead of counts.
    do_trace : int, default=False
        If positive, the errors after every `do_trace` trees are printed when the fit ends.
    keep_forest : bool, optional
        Whether to store the trees. As in R, by default they are not stored if there is `xtest` or
        no response.
    corr_bias : bool, default=False
        For regression, whether to correct the predictions with a linear fit to the response.
    keep_inbag : bool, default=False
        Whether to store how often each tree drew each row.
    formula : str, optional
        The model in R's syntax. Each variable in a term is one predictor.
    data : DataFrame, optional
        The variables in `formula`.
    subset : array-like or str, optional
        The training rows, as a mask, zero-based indices or an R condition.
    na_action : callable or str, default=na_fail
        The handling of missing values: `stats.na_omit`, `stats.na_exclude`, `stats.na_fail` or
        `na_roughfix`, which also imputes the response.
    n_jobs : int, optional
        Number of threads, which does not change the result. R has no such argument.
    r_empty_leaves : bool, default=False
        For regression, whether a leaf without rows predicts the response of an unrelated row, as in
        R, instead of its parent's mean.
    r_encoding : bool, default=False
        Whether to match the columns of `xtest` by position and to recode its text, as R does.
    r_local_importance : bool, default=False
        Whether `localImp` counts a change from one wrong class to another as an error, as R does.
    r_test_statistics : bool, default=False
        For regression, whether `test.rsq` and `test.proximity` have R's scaling errors.

    Returns
    -------
    RandomForest
        The fitted model.

    Raises
    ------
    InputError
        If an argument is invalid or has no effect on this type of forest, or the data have missing
        or infinite values.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, randomforest
    >>> base.set_seed(1)
    >>> model = randomforest.randomForest("Species ~ .", datasets.load("iris"), ntree=100)
    >>> model.confusion["class.error"].round(2).tolist()
    [0.0, 0.06, 0.06]
    """
    x, y, data, formula = resolve_data_arguments(x, y, data, formula)
    call = format_model_call(randomForest, {"formula": formula, "data": data} | locals())
    inputs = (
        ForestInputs.from_xy(x, y, subset, na_action)
        if formula is None
        else ForestInputs.from_formula(formula, data, subset, na_action)
    )
    is_unsupervised, classes = inputs.y is None, inputs.classes
    levels = (
        _UNSUPERVISED_CLASSES
        if is_unsupervised
        else classes.levels
        if classes is not None
        else None
    )
    if levels is None:
        ignored = {"classwt": (classwt, None), "cutoff": (cutoff, None), "strata": (strata, None)}
        reject_ignored_arguments("in regression", **ignored)
    else:
        reject_ignored_arguments(
            "in classification", corr_bias=(corr_bias, False), nPerm=(nPerm, 1)
        )
    stratum_factor = inputs.read_strata(strata)
    sample_size = resolve_sample_size(
        sampsize, levels if stratum_factor is None else stratum_factor.levels
    )
    if not isinstance(sample_size, list):
        reject_ignored_arguments("without a sampsize for each stratum", strata=(strata, None))
    has_proximity = validate_boolean(
        "proximity", is_unsupervised if proximity is None else proximity
    )
    proximity_rows: Any = "oob" if validate_boolean("oob_prox", oob_prox) else "all"
    keeps_trees = not is_unsupervised and xtest is None if keep_forest is None else keep_forest
    parameters = ForestParameters(
        tree_count=validate_integer("ntree", ntree, minimum=1),
        candidate_count=resolve_candidate_count(mtry, len(inputs.x)),
        node_size=None if nodesize is None else validate_integer("nodesize", nodesize),
        max_leaf_count=None if maxnodes is None else validate_integer("maxnodes", maxnodes, 1),
        replace=validate_boolean("replace", replace),
        sample_size=sample_size,
        class_weights=order_by_level("classwt", classwt, levels or ()),
        cutoffs=order_by_level("cutoff", cutoff, levels or ()),
        computes_importance=validate_boolean("importance", importance),
        computes_local_importance=validate_boolean("localImp", localImp),
        permutation_count=validate_integer("nPerm", nPerm, minimum=1),
        proximity=proximity_rows if has_proximity else None,
        corrects_bias=validate_boolean("corr_bias", corr_bias),
        keeps_trees=validate_boolean("keep_forest", keeps_trees),
        keeps_in_bag_counts=validate_boolean("keep_inbag", keep_inbag),
        reproduces_empty_leaves=validate_boolean("r_empty_leaves", r_empty_leaves),
        counts_changes_between_wrong_classes=validate_boolean(
            "r_local_importance", r_local_importance
        ),
    )
    test_x, test_y, test_index = inputs.read_test_rows(
        xtest, ytest, validate_boolean("r_encoding", r_encoding)
    )
    forest_data = dataclasses.replace(
        inputs.to_forest_data(weights, stratum_factor), test_x=test_x, test_y=test_y
    )
    has_normalized_votes = validate_boolean("norm_votes", norm_votes)
    has_r_test_statistics = validate_boolean("r_test_statistics", r_test_statistics)
    trace_interval = validate_integer("do_trace", do_trace)
    fit = fit_and_report(forest_data, parameters, n_jobs)
    if levels is None and not has_r_test_statistics:
        has_other_size = test_y is not None and len(test_y) != inputs.x.shape[1]
        if has_other_size or fit.test_proximity is not None:
            report_deviation(
                "R scales test$rsq and test$proximity wrongly.", r_test_statistics=True
            )
    model = RandomForest(fit, forest_data, inputs.encoding, classes, inputs.rows, test_index)
    model.call, model.terms = call, None if formula is None else inputs.encoding.terms
    model._has_normalized_votes = has_normalized_votes
    model._has_r_test_statistics = has_r_test_statistics
    if trace_interval:
        print(format_trace(fit, forest_data, trace_interval), end="")
    return model


def fit_and_report(data: ForestData, parameters: ForestParameters, n_jobs: int | None) -> ForestFit:
    """Fit a forest with the shared generator, and report where R's result differs."""
    fit = fit_forest(data, parameters, get_shared_rng(), n_jobs)
    if fit.empty_leaf_count and not parameters.reproduces_empty_leaves:
        description = "R gives a leaf without rows the response of an unrelated row."
        report_deviation(description, r_empty_leaves=True)
    has_local_importance = parameters.computes_local_importance and data.class_count > 2
    if has_local_importance and not parameters.counts_changes_between_wrong_classes:
        description = "R's local importance counts a change between two wrong classes."
        report_deviation(description, r_local_importance=True)
    return fit
