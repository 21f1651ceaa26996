"""`gbm`, `gbm_fit` and `gbm_more`."""

import copy
from dataclasses import replace
from typing import Any

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng, lock_rng
from ...boosting.cross_validation import cross_validate, extract_fold_data
from ...boosting.distributions import Distribution
from ...boosting.gradient_boosting import (
    BoostingParameters,
    BoostingResult,
    describe_divergence,
    fit_ensemble,
    validate_parameters,
)
from ...boosting.losses import BERNOULLI, HUBERIZED, MULTINOMIAL
from ...boosting.training_data import BoostingData
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.formatting import format_model_call
from ._data import ModelInputs, parse_distribution
from ._model import GBM


@reject_unknown_arguments
def gbm(
    formula: str,
    distribution: Any = None,
    data: Any = None,
    weights: Any = None,
    var_monotone: Any = None,
    n_trees: int = 100,
    interaction_depth: int = 1,
    n_minobsinnode: int = 10,
    shrinkage: float = 0.1,
    bag_fraction: float = 0.5,
    train_fraction: float = 1.0,
    cv_folds: int = 0,
    keep_data: bool = True,
    verbose: bool = False,
    class_stratify_cv: bool | None = None,
    n_cores: int | None = None,
    *,
    ties: str = "breslow",
    start: str = "optimal",
    lagged_errors: bool = False,
    allow_divergence: bool = False,
) -> GBM:
    """Fit a gradient boosting model, with the trees that R grows from the same seed.

    From a constant, each iteration draws a bag of training rows, fits a regression tree to the
    negative gradient of the loss on those rows, and adds the shrunken tree to the fit. The four
    keyword-only arguments reproduce R where its default result is wrong.

    Parameters
    ----------
    formula : str
        The model in R's syntax, such as "y ~ x + offset(log(t))". Each term is one column.
        Predictors may have missing values, for which every split has a third branch.
    distribution : str or dict, optional
        The loss: "gaussian", "laplace" or "tdist" for a numeric response; "bernoulli", "adaboost"
        or "huberized" for a response of 0 and 1; "poisson" for counts; "multinomial" for classes;
        or "coxph" for `Surv(time, event)`. A dict sets a parameter, as in
        `{"name": "quantile", "alpha": 0.9}` or `{"name": "tdist", "df": 4}`. By default it is
        inferred from the response, and printed.
    data : DataFrame, optional
        The variables in `formula`. It may also be passed as the second argument.
    weights : array-like or str, optional
        Non-negative weight of each row in the loss: values, a column name or an R expression.
    var_monotone : array-like of int, optional
        For each predictor, 1 for an increasing fit, -1 for a decreasing fit or 0 for no
        constraint. Unordered factors cannot be constrained.
    n_trees : int, default=100
        Number of boosting iterations. Under multinomial, each fits one tree per class.
    interaction_depth : int, default=1
        Maximum number of splits per tree, at most 49, made in order of gain. It limits the order
        of the interactions, and 1 gives an additive model.
    n_minobsinnode : int, default=10
        Minimum number of rows on each side of a split, regardless of their weights.
    shrinkage : float, default=0.1
        The learning rate, which multiplies each tree. Smaller values require more iterations.
    bag_fraction : float, default=0.5
        Fraction of the training rows that each iteration draws without replacement. The bag must
        have more than `2 * n_minobsinnode + 1` rows.
    train_fraction : float, default=1.0
        Fraction of the rows, from the first, that are used for training. The others give
        `valid_error`. The rows are not shuffled.
    cv_folds : int, default=0
        Number of cross-validation folds of the training rows. Values above 1 give `cv_error`.
    keep_data : bool, default=True
        Whether the model stores the data. If not, `predict` and `gbm_more` need them as arguments.
    verbose : bool, default=False
        Whether to print a table of the errors by iteration.
    class_stratify_cv : bool, optional
        Whether to stratify the folds by class. By default only multinomial does.
    n_cores : int, optional
        Number of parallel workers for the folds. With 1 the final fit continues the RNG state of
        the last fold, as in R, so it has different bags. `cv_error` does not depend on it.
    ties : {"breslow", "sequential"}, default="breslow"
        For coxph, whether tied survival times have a common risk set (Breslow's approximation)
        or are ordered by row, as in R.
    start : {"optimal", "odds"}, default="optimal"
        For huberized, whether the initial value minimizes the loss or is the odds, as in R.
    lagged_errors : bool, default=False
        For multinomial, whether to report the error before each iteration, as R does, instead of
        the error after it.
    allow_divergence : bool, default=False
        Whether to return a fit whose training error has diverged, as R does, instead of raising
        an error.

    Returns
    -------
    GBM
        The fitted model.

    Raises
    ------
    InputError
        If an argument is invalid, the response has missing values or does not suit
        `distribution`, the bag is too small, or the fit diverges.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, gbm
    >>> boston = datasets.load("Boston")
    >>> base.set_seed(1)
    >>> model = gbm.gbm("medv ~ .", "gaussian", boston, interaction_depth=4)
    >>> model.predict(boston[:3]).round(1).tolist()
    [26.8, 21.5, 35.4]
    """
    if data is None and hasattr(distribution, "columns"):  # R scripts often pass data second
        data, distribution = distribution, None
    call = format_model_call(gbm, locals())
    inputs = ModelInputs.from_formula(formula, data, weights)
    if distribution is None:
        distribution = inputs.infer_distribution()
        print(f"Distribution not specified, assuming {distribution} ...")
    settings = validate_parameters(
        parse_distribution(distribution),
        inputs.encoder.level_counts,
        var_monotone=var_monotone,
        interaction_depth=interaction_depth,
        n_minobsinnode=n_minobsinnode,
        shrinkage=shrinkage,
        bag_fraction=bag_fraction,
    )
    train_fraction = input_validation.validate_float(
        "train_fraction", train_fraction, exclusive_minimum=0, maximum=1
    )
    training_count = int(train_fraction * len(inputs.index))
    sample, classes = inputs.to_boosting_data(settings.distribution, training_count)
    settings = _apply_r_options(settings, sample, ties, start, lagged_errors)
    iteration_count = input_validation.validate_integer("n_trees", n_trees, minimum=1)
    fold_count = input_validation.validate_integer("cv_folds", cv_folds)
    rng, cv_result = get_shared_rng(), None
    with lock_rng(rng if fold_count > 1 else None):
        if fold_count > 1:
            if n_cores is not None:
                n_cores = input_validation.validate_integer("n_cores", n_cores, minimum=1)
            is_stratified = _resolve_stratification(settings.distribution, class_stratify_cv)
            fold_data = extract_fold_data(sample, inputs.encoder.factors)
            cv_result = cross_validate(
                fold_data, settings, iteration_count, fold_count, is_stratified, rng, n_cores
            )
            if n_cores == 1:  # R then fits the folds in its own process, which advances its RNG
                rng.state[:] = cv_result.last_rng.state
        result = fit_ensemble(sample, settings, iteration_count, rng)
    _reject_divergence(result, allow_divergence)
    model = GBM(result, settings, inputs, sample, classes)
    model.call, model.Terms = call, inputs.encoder.predictors.terms
    model.train_fraction = train_fraction
    if cv_result:
        model._add_cross_validation(cv_result, fold_data)
    return _finalize_model(model, keep_data, verbose)


@reject_unknown_arguments
def gbm_fit(
    x: Any,
    y: Any,
    offset: Any = None,
    distribution: Any = "bernoulli",
    w: Any = None,
    var_monotone: Any = None,
    n_trees: int = 100,
    interaction_depth: int = 1,
    n_minobsinnode: int = 10,
    shrinkage: float = 0.001,
    bag_fraction: float = 0.5,
    nTrain: int | None = None,
    train_fraction: float | None = None,
    keep_data: bool = True,
    verbose: bool = True,
    var_names: list[str] | None = None,
    response_name: str = "y",
    *,
    ties: str = "breslow",
    start: str = "optimal",
    lagged_errors: bool = False,
    allow_divergence: bool = False,
) -> GBM:
    """Fit a gradient boosting model to a matrix or data frame, without a formula.

    The model is that of `gbm`. As in R, the defaults of `distribution`, `shrinkage` and `verbose`
    differ, and there is no cross-validation.

    Parameters
    ----------
    x : array-like or DataFrame of shape (n_samples, n_features)
        The predictors, which may have missing values.
    y : array-like of shape (n_samples,) or (n_samples, 2)
        The response. For coxph, its columns are the time and the event indicator.
    offset : array-like of shape (n_samples,), optional
        A known term that is added to the fit on the link scale.
    distribution : str or dict, default="bernoulli"
        The loss, as in `gbm`.
    w : array-like of shape (n_samples,), optional
        Non-negative weight of each row in the loss.
    var_monotone : array-like of int, optional
        For each predictor, 1 for an increasing fit, -1 for a decreasing fit or 0 for no
        constraint. Unordered factors cannot be constrained.
    n_trees : int, default=100
        Number of boosting iterations. Under multinomial, each fits one tree per class.
    interaction_depth : int, default=1
        Maximum number of splits per tree, at most 49, made in order of gain. It limits the order
        of the interactions, and 1 gives an additive model.
    n_minobsinnode : int, default=10
        Minimum number of rows on each side of a split, regardless of their weights.
    shrinkage : float, default=0.001
        The learning rate, which multiplies each tree. Smaller values require more iterations.
    bag_fraction : float, default=0.5
        Fraction of the training rows that each iteration draws without replacement. The bag must
        have more than `2 * n_minobsinnode + 1` rows.
    nTrain : int, optional
        Number of rows, from the first, that are used for training. The others give `valid_error`.
        By default all rows are training rows.
    train_fraction : float, optional
        An alternative to `nTrain`, as a fraction of the rows.
    keep_data : bool, default=True
        Whether the model stores the data. If not, `predict` needs `newdata`, and `gbm_more`
        cannot continue the fit.
    verbose : bool, default=True
        Whether to print a table of the errors by iteration.
    var_names : list of str, optional
        Names of the columns of `x`.
    response_name : str, default="y"
        Name of the response.
    ties : {"breslow", "sequential"}, default="breslow"
        For coxph, whether tied survival times have a common risk set (Breslow's approximation)
        or are ordered by row, as in R.
    start : {"optimal", "odds"}, default="optimal"
        For huberized, whether the initial value minimizes the loss or is the odds, as in R.
    lagged_errors : bool, default=False
        For multinomial, whether to report the error before each iteration, as R does, instead of
        the error after it.
    allow_divergence : bool, default=False
        Whether to return a fit whose training error has diverged, as R does, instead of raising
        an error.

    Returns
    -------
    GBM
        The fitted model.

    Raises
    ------
    InputError
        If an argument is invalid, the response has missing values or does not suit
        `distribution`, the bag is too small, or the fit diverges.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, gbm
    >>> boston = datasets.load("Boston")
    >>> x, y = boston[["rm", "lstat"]], boston.medv
    >>> base.set_seed(1)
    >>> model = gbm.gbm_fit(x, y, distribution="gaussian", shrinkage=0.1, verbose=False)
    >>> print(model.train_error[-1].round(2))
    16.28
    """
    inputs = ModelInputs.from_xy(x, y, w, offset, var_names, response_name)
    settings = validate_parameters(
        parse_distribution(distribution),
        inputs.encoder.level_counts,
        var_monotone=var_monotone,
        interaction_depth=interaction_depth,
        n_minobsinnode=n_minobsinnode,
        shrinkage=shrinkage,
        bag_fraction=bag_fraction,
    )
    training_count = row_count = len(inputs.index)
    if nTrain is not None and train_fraction is not None:
        raise InputError("Pass nTrain or train_fraction, not both.")
    if nTrain is not None:
        training_count = input_validation.validate_integer(
            "nTrain", nTrain, minimum=1, maximum=row_count
        )
    if train_fraction is not None:
        train_fraction = input_validation.validate_float(
            "train_fraction", train_fraction, exclusive_minimum=0, maximum=1
        )
        training_count = int(row_count * train_fraction)
    sample, classes = inputs.to_boosting_data(settings.distribution, training_count)
    settings = _apply_r_options(settings, sample, ties, start, lagged_errors)
    iteration_count = input_validation.validate_integer("n_trees", n_trees, minimum=1)
    result = fit_ensemble(sample, settings, iteration_count, get_shared_rng())
    _reject_divergence(result, allow_divergence)
    return _finalize_model(GBM(result, settings, inputs, sample, classes), keep_data, verbose)


@reject_unknown_arguments
def gbm_more(
    object: GBM,
    n_new_trees: int = 100,
    data: Any = None,
    weights: Any = None,
    verbose: bool | None = None,
    *,
    allow_divergence: bool = False,
) -> GBM:
    """Continue a fit with additional iterations.

    Parameters
    ----------
    object : GBM
        The fitted model, which is not modified.
    n_new_trees : int, default=100
        Number of iterations to add.
    data : DataFrame, optional
        The training data. Pass it if and only if the model has `keep_data=False`.
    weights : array-like or str, optional
        The training weights, if the model has weights and `keep_data=False`.
    verbose : bool, optional
        Whether to print the errors of the new iterations. The default is the model's `verbose`.
    allow_divergence : bool, default=False
        Whether to return a fit whose training error has diverged, as R does, instead of raising
        an error.

    Returns
    -------
    GBM
        A new model with all iterations. Its `cv_error` and `cv_fitted` are those of `object`.

    Raises
    ------
    InputError
        If `data` and `weights` differ from those of the original fit, or the fit diverges.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import gbm
    >>> model = gbm.gbm("medv ~ .", "gaussian", datasets.load("Boston"), n_trees=50)
    >>> gbm.gbm_more(model, 25).n_trees
    75
    """
    model, sample = copy.copy(validate_model_type("gbm", GBM, object)), object._sample
    if sample is None:
        if object._checksum is None:
            raise InputError("gbm_more requires the R model's data, but it has keep.data = FALSE.")
        if data is None or object.Terms is None:
            raise InputError(
                "The model has keep_data=False, so pass the data that its formula was fitted to."
            )
        inputs = ModelInputs.from_formula(object.Terms.formula, data, weights)
        sample = inputs.to_boosting_data(object._settings.distribution, object.nTrain)[0]
        if object._checksum != sample.compute_checksum():
            raise InputError("data and weights differ from those that the model was fitted to.")
    elif data is not None or weights is not None:
        raise InputError("The model stores its training data, so omit data and weights.")
    iteration_count = input_validation.validate_integer("n_new_trees", n_new_trees, minimum=1)
    model._result = fit_ensemble(
        sample, object._settings, iteration_count, get_shared_rng(), object._result
    )
    _reject_divergence(model._result, allow_divergence)
    if object.verbose if verbose is None else input_validation.validate_boolean("verbose", verbose):
        print(model._format_iteration_log(object.n_trees))
    return model


def _resolve_stratification(distribution: Distribution, class_stratify_cv: bool | None) -> bool:
    if class_stratify_cv is None:
        return distribution.loss_code == MULTINOMIAL
    is_stratified = input_validation.validate_boolean("class_stratify_cv", class_stratify_cv)
    if is_stratified and distribution.loss_code not in (BERNOULLI, MULTINOMIAL):
        description = "R stratifies only under bernoulli and multinomial."
        report_deviation(description, class_stratify_cv=False)
        if not distribution.is_binary:
            raise InputError(
                "class_stratify_cv=True requires a distribution for classes, not "
                f"{distribution.name}."
            )
    return is_stratified


def _apply_r_options(
    settings: BoostingParameters, sample: BoostingData, ties: str, start: str, lagged_errors: bool
) -> BoostingParameters:
    loss_code = settings.distribution.loss_code
    pools_ties = (
        input_validation.match_exact_option("ties", ties, ("breslow", "sequential")) == "breslow"
    )
    starts_from_odds = (
        input_validation.match_exact_option("start", start, ("optimal", "odds")) == "odds"
    )
    has_lagged_errors = (
        input_validation.validate_boolean("lagged_errors", lagged_errors)
        and loss_code == MULTINOMIAL
    )
    if pools_ties and sample.has_tied_events:
        report_deviation("R orders tied survival times by row.", ties="sequential")
    if loss_code == HUBERIZED and not starts_from_odds:
        report_deviation("R starts the huberized loss from the odds.", start="odds")
    if loss_code == MULTINOMIAL and not has_lagged_errors:
        report_deviation("R reports multinomial errors one iteration late.", lagged_errors=True)
    return replace(
        settings,
        pools_ties=pools_ties,
        starts_from_odds=starts_from_odds,
        has_lagged_errors=has_lagged_errors,
    )


def _reject_divergence(result: BoostingResult, allow_divergence: bool) -> None:
    if input_validation.validate_boolean("allow_divergence", allow_divergence):
        return
    if message := describe_divergence(result):
        report_deviation("R returns the fit although it has diverged.", allow_divergence=True)
        raise InputError(f"{message} To inspect the fit, pass allow_divergence=True.")


def _finalize_model(model: GBM, keep_data: bool, verbose: bool) -> GBM:
    if not input_validation.validate_boolean("keep_data", keep_data):
        model._discard_data()
    model.verbose = input_validation.validate_boolean("verbose", verbose)
    if model.verbose:
        print(model._format_iteration_log(0))
    return model
