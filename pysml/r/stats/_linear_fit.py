"""The fitting functions `lm` and `glm`."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._rlang.syntax import quote_name
from ...formula import ModelFrame, NaAction, model_frame
from ...formula.terms import expand_formula
from ...linear.convergence import (
    check_separation,
    report_nonconvergence,
    report_nonconvergence_deviation,
)
from ...linear.families import Family
from ...linear.irls import R_EPSILON, R_MAX_ITERATIONS, compute_rank_tolerance
from .._common.arguments import parse_options, reject_unknown_arguments, validate_argument_names
from .._common.data_arguments import evaluate_row_argument, read_formula_data
from .._common.formatting import format_model_call
from .._common.regression.design import RegressionDesign
from .._common.regression.families import gaussian, resolve_family, resolve_family_and_data
from .._common.regression.response_data import ResponseData
from ._linear_models import GLM, LM

_MAX_ITERATIONS = 200


@reject_unknown_arguments
@limit_blas_threads()
def lm(
    formula: str,
    data: Any,
    subset: Any = None,
    weights: Any = None,
    na_action: Any = NaAction.OMIT,
    contrasts: Any = None,
    tol: float | None = None,
) -> LM:
    """Fit a linear model by weighted least squares.

    A column that is linearly dependent on the preceding columns gets a coefficient of NaN.

    Parameters
    ----------
    formula : str
        An R formula, such as "y ~ x + g". It may contain ``offset()`` terms.
    data : data frame or dict
        The variables of the formula.
    subset : array-like or str, optional
        The rows to fit: a boolean mask, zero-based row indices, or an R condition such as "x > 0".
    weights : array-like or str, optional
        Weights inversely proportional to the error variances: one value per row of `data`, a column
        name or an R expression.
    na_action : NaAction or str, default=na_omit
        The policy for rows with a missing value. `na_omit` drops them. `na_exclude` drops them too,
        but restores them as missing in `fitted`, `residuals` and `predict`. `na_fail` raises.
    contrasts : dict, optional
        The coding of each factor, by column name: a name such as "contr.sum", a function such as
        `contr_sum`, or a matrix with one row per level. It overrides ``data.attrs["contrasts"]``.
    tol : float, optional
        The tolerance of R's test for dependent columns, for which R's default is 1e-7. That test
        drops a predictor that is far from zero relative to its range, such as a timestamp. If `tol`
        is omitted, the test does not depend on a predictor's origin.

    Returns
    -------
    LM
        The fitted model, with the methods `summary` and `predict`, and R's fields `coefficients`,
        `fitted_values`, `residuals`, `rank` and `df_residual`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> model = stats.lm("Hwt ~ Bwt + Sex", datasets.load("cats"))
    >>> model.coefficients.round(3).to_dict()
    {'(Intercept)': -0.415, 'Bwt': 4.076, 'SexM': -0.082}
    >>> round(model.summary().r_squared, 3)
    0.647
    """
    arguments = dict(locals())
    frame, response_data = _read_model_data(formula, data, subset, weights, na_action, gaussian())
    training = RegressionDesign.from_model_frame(frame, response_data, contrasts, tol)
    model = LM(training, format_model_call(lm, arguments))
    model._fit_arguments = arguments | {"data": _copy_columns(frame.table)}
    return model


@reject_unknown_arguments
@limit_blas_threads()
def glm(
    formula: str,
    family: Any = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
    control: dict[str, float] | None = None,
    contrasts: Any = None,
    tol: float | None = None,
    allow_nonconvergence: bool = False,
) -> GLM:
    """Fit a generalized linear model by iteratively reweighted least squares.

    Parameters
    ----------
    formula : str
        An R formula, which may contain ``offset()`` terms. A binomial response is a proportion, a
        factor whose second level is a success, or ``cbind(successes, failures)``.
    family : str, callable or Family, default=gaussian
        The distribution and link: a name, a function such as `poisson`, or its result such as
        ``Gamma("log")``. The families are `gaussian`, `binomial`, `poisson` and `Gamma`.
    data : data frame or dict, optional
        The variables of the formula. It is required, but for a Gaussian model it may be passed as
        the second argument.
    weights : array-like or str, optional
        The prior weights: one value per row of `data`, a column name or an R expression. For a
        binomial proportion, they are the numbers of trials.
    subset : array-like or str, optional
        The rows to fit: a boolean mask, zero-based row indices, or an R condition such as "x > 0".
    na_action : NaAction or str, default=na_omit
        The policy for rows with a missing value. `na_omit` drops them. `na_exclude` drops them too,
        but restores them as missing in `fitted`, `residuals` and `predict`. `na_fail` raises.
    control : dict, optional
        "epsilon" is the tolerance for the relative change in deviance, by default 1e-8. "maxit" is
        the maximum number of iterations, by default 200, or R's 25 with `allow_nonconvergence`. A
        fit that reaches an explicit "maxit" is returned with a warning.
    contrasts : dict, optional
        The coding of each factor, by column name: a name such as "contr.sum", a function such as
        `contr_sum`, or a matrix with one row per level. It overrides ``data.attrs["contrasts"]``.
    tol : float, optional
        The tolerance of R's test for dependent columns, as for `lm`. R's value for a `glm` is
        ``min(1e-7, epsilon / 1000)``.
    allow_nonconvergence : bool, default=False
        Whether to stop where R does and return the last iterate, if the classes are completely
        separated or the iteration does not converge.

    Returns
    -------
    GLM
        The fitted model, with the methods `summary` and `predict`, and R's fields `coefficients`,
        `fitted_values`, `deviance`, `null_deviance`, `aic`, `iter` and `converged`.

    Raises
    ------
    InputError
        If the classes are completely separated or the iteration does not converge, unless
        `allow_nonconvergence` is true.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> model = stats.glm("Sex ~ Bwt", stats.binomial, datasets.load("cats"))
    >>> model.coefficients.round(3).to_dict()
    {'(Intercept)': -8.679, 'Bwt': 3.635}
    >>> round(model.deviance, 2)
    132.26
    """
    family, data = resolve_family_and_data(family, data)
    arguments = dict(locals())
    call = format_model_call(glm, arguments)
    options = parse_options("control", control)
    validate_argument_names("glm.control", options, ["epsilon", "maxit"])
    epsilon = input_validation.validate_float(
        "epsilon", options.get("epsilon", R_EPSILON), exclusive_minimum=0
    )
    is_allowed = input_validation.validate_boolean("allow_nonconvergence", allow_nonconvergence)
    default_limit = R_MAX_ITERATIONS if is_allowed else _MAX_ITERATIONS
    max_iterations = input_validation.validate_integer(
        "maxit", options.get("maxit", default_limit), minimum=1
    )
    frame, response_data = _read_model_data(
        formula, data, subset, weights, na_action, resolve_family(family)
    )
    training = RegressionDesign.from_model_frame(
        frame, response_data, contrasts, tol, compute_rank_tolerance(epsilon)
    )
    try:
        model = GLM(training, call, epsilon, max_iterations)
    except InputError:
        if max_iterations != _MAX_ITERATIONS or "maxit" in options:
            raise
        # If the means diverge only after R's last iteration, the cause to report is nonconvergence.
        model = GLM(training, call, epsilon, R_MAX_ITERATIONS)
    check_separation(
        response_data.family,
        response_data.observations,
        model._eta,
        model._mu,
        lambda: _find_dominant_column(model),
        is_allowed,
    )
    if not model.converged:
        message = f"glm did not converge in {model.iter} iterations."
        report_nonconvergence(message, is_allowed or "maxit" in options)
    elif model.iter > R_MAX_ITERATIONS and "maxit" not in options:
        report_nonconvergence_deviation()
    model._fit_arguments = arguments | {"data": _copy_columns(frame.table)}
    return model


def refit_model(model: LM | GLM, formula: str) -> LM | GLM:
    """Fit `formula` with the other arguments of `model`."""
    arguments = _build_refit_arguments(model, formula)
    return glm(**arguments) if isinstance(model, GLM) else lm(**arguments)


def build_refit_design(model: LM | GLM, formula: str) -> RegressionDesign:
    """Build the design of `formula` with the other arguments of `model`, without conditioning."""
    arguments = _build_refit_arguments(model, formula)
    data_arguments = {name: arguments[name] for name in ("data", "subset", "weights", "na_action")}
    frame, response_data = _read_model_data(formula, family=model.family, **data_arguments)
    tolerance = model._regression_design.tolerance
    return RegressionDesign.from_model_frame(
        frame, response_data, arguments["contrasts"], tolerance
    )


def _build_refit_arguments(model: LM | GLM, formula: str) -> dict[str, Any]:
    if model._fit_arguments is None:
        raise InputError(
            "The model was loaded or unpickled, so it does not have its data. Fit it again."
        )
    labels = expand_formula(formula, ()).variable_labels
    contrasts = {
        name: coding
        for name, coding in (model._fit_arguments["contrasts"] or {}).items()
        if name in labels or quote_name(str(name)) in labels
    }
    return model._fit_arguments | {"formula": formula, "contrasts": contrasts or None}


def _copy_columns(table: Table) -> Any:
    """Return the data of `table` as a shallow copy, to which later columns are not added."""
    if table.matrices:
        return {name: table.get_series(name) for name in table.names} | table.matrices
    return table.frame.copy(deep=False)


def _read_model_data(
    formula: str, data: Any, subset: Any, weights: Any, na_action: Any, family: Family
) -> tuple[ModelFrame, ResponseData]:
    table = read_formula_data(data)
    weights = evaluate_row_argument("weights", weights, table)
    frame = model_frame(formula, table, subset, na_action, drop_unused_levels=True, weights=weights)
    return frame, ResponseData.from_model_frame(frame, table, weights, na_action, family)


def _find_dominant_column(model: GLM) -> str:
    """Return the name of the column whose contribution to the linear predictor varies most."""
    ranges = np.ptp(model._regression_design.working_x, axis=0) * np.abs(model._fit.coef)
    return model._regression_design.design.names[ranges.argmax()]
