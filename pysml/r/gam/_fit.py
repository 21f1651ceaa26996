"""The fitting function `gam` and its options."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.errors import InputError
from ...additive.backfitting import LocalScoringOptions, fit_local_scoring
from ...additive.terms import round_to_six_digits
from ...formula import NaAction
from ...linear.convergence import (
    check_separation,
    report_nonconvergence,
    report_nonconvergence_deviation,
)
from ...linear.least_squares import RANK_TOLERANCE
from .._common.arguments import parse_options, reject_unknown_arguments
from .._common.data_arguments import evaluate_row_argument, read_formula_data
from .._common.formatting import format_model_call
from .._common.regression.design import RegressionDesign
from .._common.regression.families import gaussian, resolve_family, resolve_family_and_data
from .._common.regression.response_data import ResponseData
from ._formula import build_linearized_frame
from ._model import Gam
from ._smoother_specs import SmootherSpec, SplineSpec

_MAX_ITERATIONS, _R_MAX_ITERATIONS = 200, LocalScoringOptions.maxit


@reject_unknown_arguments
def gam_control(
    epsilon: float = 1e-7, bf_epsilon: float = 1e-7, maxit: int = 30, bf_maxit: int = 30
) -> dict[str, Any]:
    """Validate the convergence options of `gam`.

    Parameters
    ----------
    epsilon : float, default=1e-7
        The tolerance of local scoring, on the relative change of the deviance.
    bf_epsilon : float, default=1e-7
        The tolerance of backfitting, on the relative change of the nonlinear components.
    maxit : int, default=30
        The maximum number of local scoring iterations.
    bf_maxit : int, default=30
        The maximum number of backfitting passes in each local scoring iteration.

    Returns
    -------
    dict
        The four options by name, for the `control` argument of `gam`.

    Examples
    --------
    >>> from pysml.r import gam
    >>> gam.gam_control(maxit=50)
    {'epsilon': 1e-07, 'bf_epsilon': 1e-07, 'maxit': 50, 'bf_maxit': 30}
    """
    options = LocalScoringOptions(
        input_validation.validate_float("epsilon", epsilon, exclusive_minimum=0),
        input_validation.validate_float("bf_epsilon", bf_epsilon, exclusive_minimum=0),
        input_validation.validate_integer("maxit", maxit, minimum=1),
        input_validation.validate_integer("bf_maxit", bf_maxit, minimum=1),
    )
    return asdict(options)


@reject_unknown_arguments
@limit_blas_threads()
def gam(
    formula: str,
    family: Any = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
    control: Mapping[str, Any] | None = None,
    method: str = "glm.fit",
    contrasts: Any = None,
    tol: float | None = None,
    allow_nonconvergence: bool = False,
) -> Gam:
    """Fit a generalized additive model by backfitting, with a fixed smoothness for each term.

    To estimate the smoothness from the data, use `mgcv.gam`.

    Parameters
    ----------
    formula : str
        An R formula. In addition to the terms of `stats.glm`, it may contain smoothing splines,
        `s(x, df = 4)` or `s(x, spar = 1)`, and local regressions on up to eight variables,
        `lo(x, ..., span = 0.5, degree = 1)`. `df` excludes the intercept, so 1 is a straight line.
    family : str, function or Family, default=gaussian
        The response distribution and link: a name, a function such as `stats.binomial`, or a call
        such as `stats.Gamma("log")`. If `data` is omitted, a data frame here is taken as `data`.
    data : data frame or dict, optional
        The variables of the formula.
    weights : array-like or str, optional
        The prior weights: a value per row, a column name or an R expression.
    subset : array-like or str, optional
        The rows to fit: a boolean mask, row indices from 0, or an R condition.
    na_action : NaAction or str, default=na_omit
        How to handle rows with a missing value. `stats.na_exclude` drops them as `stats.na_omit`
        does, but pads residuals and predictions with NaN.
    control : dict, optional
        Any of the options of `gam_control`. Without `maxit` the limit is 200 iterations, or R's 30
        with `allow_nonconvergence`. A fit that reaches an explicit `maxit` is returned with a
        warning.
    method : {"glm.fit"}, default="glm.fit"
        The method for the linear components. No other value is supported.
    contrasts : dict, optional
        The contrasts by factor name, as for `stats.lm`.
    tol : float, optional
        The tolerance of R's test for linearly dependent columns, where R uses 1e-7. By default the
        test does not depend on a predictor's origin.
    allow_nonconvergence : bool, default=False
        Whether to return the last iterate with a warning, as R does, if the classes are completely
        separated or the fit does not converge.

    Returns
    -------
    Gam
        The fitted model, with `summary`, `predict` and `plot`.

    Raises
    ------
    InputError
        If a smoothed variable has too few distinct values, or the formula uses mgcv's syntax.
        Unless `allow_nonconvergence`, also for complete separation and for non-convergence.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import gam
    >>> wage = datasets.load("Wage")
    >>> model = gam.gam("wage ~ s(year, 4) + s(age, 5) + education", data=wage)
    >>> round(model.deviance)
    3689770
    >>> model.nl_df.round(1).to_dict()
    {'s(year, 4)': 3.0, 's(age, 5)': 4.0}
    >>> model.predict(wage[:3]).round(1).tolist()
    [51.8, 99.6, 111.7]
    """
    family, data = resolve_family_and_data(family, data)
    call = format_model_call(gam, locals())
    if method != "glm.fit":
        raise InputError(
            f'method must be "glm.fit", not {method!r}. To estimate the smoothness by GCV or REML, '
            "use pysml.r.mgcv.gam."
        )
    provided_options = parse_options("control", control)
    allow_nonconvergence = input_validation.validate_boolean(
        "allow_nonconvergence", allow_nonconvergence
    )
    default_maxit = _R_MAX_ITERATIONS if allow_nonconvergence else _MAX_ITERATIONS
    options = LocalScoringOptions(**gam_control(**{"maxit": default_maxit} | provided_options))
    table = read_formula_data(data)
    weights = evaluate_row_argument("weights", weights, table)
    frame, specs = build_linearized_frame(formula, table, subset, na_action, weights)
    sample = ResponseData.from_model_frame(frame, table, weights, na_action, resolve_family(family))
    problem = RegressionDesign.from_model_frame(frame, sample, contrasts, tol)
    model = _fit_model(problem, specs, options, RANK_TOLERANCE if tol is None else tol, call)
    _check_fit(model, allow_nonconvergence, "maxit" in provided_options)
    return model


def _fit_model(
    problem: RegressionDesign,
    specs: dict[int, SmootherSpec],
    options: LocalScoringOptions,
    rank_tolerance: float,
    call: str,
) -> Gam:
    """Fit the smoothed terms in R's order, which is every `s` and then every `lo`."""
    sample, x, terms = problem.response_data, problem.x.copy(), {}
    spline_indices = sorted(index for index, spec in specs.items() if isinstance(spec, SplineSpec))
    is_homogeneous = len(spline_indices) in (0, len(specs))
    for index in spline_indices + sorted(specs.keys() - spline_indices):
        label = sample.terms.labels[index]
        columns = np.flatnonzero(problem.design.assign == index + 1)
        terms[index] = specs[index].create_nonlinear_term(label, problem.x, columns, is_homogeneous)
        # R rounds the linear components too, but only if all smoothers are splines.
        if spline_indices and is_homogeneous:
            x[:, columns[0]] = round_to_six_digits(x[:, columns[0]])
    if problem.basis is not None:
        x = problem.basis.transform_training_rows(x, problem.rounding_errors)
    fit = fit_local_scoring(
        x, list(terms.values()), sample.observations, sample.family, options, rank_tolerance
    )
    model = Gam(problem, fit, terms, call)
    # If all smoothers have one type, R reports an aliased coefficient as 0 instead of NA.
    if terms and is_homogeneous:
        model.coefficients = model.coefficients.fillna(0)
    return model


def _check_fit(model: Gam, allow_nonconvergence: bool, has_explicit_maxit: bool) -> None:
    """Report separation, non-convergence, and a model without residual degrees of freedom."""

    def find_dominant_term() -> str:
        labels = model._response_data.terms.labels
        ranges = [
            np.ptp(model._compute_contribution(model._regression_design.x, index))
            for index in range(len(labels))
        ]
        return labels[int(np.argmax(ranges))] if labels else "the intercept"

    data, eta, mu = model._response_data.observations, model._eta, model._mu
    check_separation(model.family, data, eta, mu, find_dominant_term, allow_nonconvergence)
    if not model.converged:
        report_nonconvergence(
            f"gam did not converge in {model.iter} iterations. Increase maxit or bf_maxit in "
            "control, increase the smoothing, or remove one of two nearly collinear terms.",
            allow_nonconvergence or has_explicit_maxit,
        )
    elif model.iter > _R_MAX_ITERATIONS and not has_explicit_maxit:
        report_nonconvergence_deviation()
    if model.df_residual <= 0:
        warnings.warn(
            "The model has no residual degrees of freedom, so the dispersion and the statistics "
            "that depend on it are NaN. Increase the smoothing.",
            stacklevel=4,
        )
