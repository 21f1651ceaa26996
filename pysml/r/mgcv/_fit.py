"""The fitting function `gam` and its control parameters."""

from dataclasses import replace
from typing import Any

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ...additive.penalized.design import build_design
from ...additive.penalized.fitting import fit_penalized_model
from ...additive.penalized.settings import PenalizedFitSettings
from ...additive.penalized.specs import reject_small_bases, split_terms
from ...formula import NaAction, model_frame
from ...formula.terms import expand_formula
from .._common.arguments import parse_options, reject_unknown_arguments, validate_argument_names
from .._common.data_arguments import evaluate_row_argument, read_formula_data
from .._common.formatting import format_model_call
from .._common.regression.families import gaussian, resolve_family, resolve_family_and_data
from .._common.regression.response_data import ResponseData
from ._model import GAM


@reject_unknown_arguments
def gam_control(
    maxit: int = 200, mgcv_tol: float = 1e-7, newton: dict[str, float] | None = None
) -> dict[str, Any]:
    """Collect the iteration limit and the tolerances for the `control` argument of `gam`.

    Parameters
    ----------
    maxit : int, default=200
        The maximum number of IRLS iterations for the coefficients at fixed smoothing parameters.
    mgcv_tol : float, default=1e-7
        The convergence tolerance of GCV or UBRE for a gaussian model with the identity link.
    newton : dict, optional
        Options for the smoothness selection of all other fits. Its only key is `"conv_tol"`, the
        relative convergence tolerance, which is 1e-6 by default.

    Returns
    -------
    dict
        The arguments by name. `gam` validates them.
    """
    return {"maxit": maxit, "mgcv_tol": mgcv_tol, "newton": newton}


@reject_unknown_arguments
def gam(
    formula: str,
    family: Any = gaussian,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
    offset: Any = None,
    method: str = "GCV.Cp",
    control: dict[str, Any] | None = None,
    scale: float = 0,
    select: bool = False,
    knots: dict[str, Any] | None = None,
    sp: Any = None,
    gamma: float = 1,
    count_zero_weights: bool = False,
    count_aliased_columns: bool = False,
    allow_nonconvergence: bool = False,
    clip_k: bool = False,
    r_stopping_rule: bool = False,
) -> GAM:
    """Fit a penalized additive model, and estimate its smoothing parameters.

    Each smooth is a linear combination of basis functions. The coefficients minimize the deviance
    plus one roughness penalty per smoothing parameter.

    Parameters
    ----------
    formula : str
        An R formula, which may contain the smooth terms `s()`, `te()` and `ti()`. Their `bs` can
        be "tp", "cr", "cs", "cc", "ps" or "re", and they take `k`, `m`, `fx`, `sp` and `by`.
    family : str, callable or Family, default=stats.gaussian
        The response distribution and its link, such as `"binomial"` or `stats.Gamma("log")`. The
        families are gaussian, binomial, poisson and Gamma.
    data : data frame or dict, optional
        The variables of `formula`. It is required, but may be passed as the second argument.
    weights : array-like or str, optional
        Prior weights, which multiply each row's deviance: values, a column name or an R expression.
    subset : array-like or str, optional
        The rows to fit, as for `stats.glm`. By default all rows.
    na_action : str or NaAction, default=stats.na_omit
        How to treat rows with missing values, as for `stats.glm`. By default they are dropped.
    offset : array-like or str, optional
        A known term of the linear predictor: values, a column name or an R expression. `predict`
        on new data then needs `include_offset`; an `offset()` in the formula does not.
    method : {"GCV.Cp", "REML", "ML"}, default="GCV.Cp"
        The criterion that selects the smoothing parameters. "GCV.Cp" is generalized
        cross-validation if the scale is unknown, and UBRE if it is known. The others are the
        restricted and the ordinary marginal likelihood.
    control : dict, optional
        The result of `gam_control`, or some of its keys. A fit that reaches an explicit `maxit` is
        returned with a warning.
    scale : float, default=0
        A positive value is the known dispersion, and a negative one requests an estimate. 0 means
        1 for binomial and poisson, and an estimate otherwise. REML and ML always use 1 for
        binomial and poisson.
    select : bool, default=False
        Whether to also penalize each smooth's null space, so that a term can shrink to zero.
    knots : dict, optional
        The knots by variable name. By default each basis selects them from the data.
    sp : array-like, optional
        Fixed smoothing parameters, one per penalty. A negative entry is estimated, as all are by
        default. A term's own `sp` takes precedence.
    gamma : float, default=1
        Inflates the degrees of freedom in the criterion. Values above 1 give smoother fits.
    count_zero_weights : bool, default=False
        Whether rows of weight zero count as observations. R counts them, which understates the
        scale and the standard errors.
    count_aliased_columns : bool, default=False
        Whether REML's estimate of the scale counts a degree of freedom for a column that is
        linearly dependent on the others. R counts it, so a constant column changes R's fit.
    allow_nonconvergence : bool, default=False
        By default, complete separation and nonconvergence raise an error. True stops where R
        stops, and returns the last iterate with a warning.
    clip_k : bool, default=False
        Whether a `k` below its basis's minimum is raised to it, as in R. By default it is an error.
    r_stopping_rule : bool, default=False
        Whether to return R's fit where the response's unit makes R stop early. By default, a
        unit-invariant rule replaces R's if that changes a fitted value by more than 0.001 standard
        deviations of the response.

    Returns
    -------
    GAM
        The fitted model, with the methods `summary`, `predict` and `plot`.

    Raises
    ------
    InputError
        If a basis, family, method or argument is unsupported, a variable has fewer than `k`
        distinct values, or the fit does not converge.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import mgcv
    >>> model = mgcv.gam("accel ~ s(times)", data=datasets.load("mcycle"), method="REML")
    >>> model.summary().edf.round(2)
    array([8.62])
    >>> model.predict({"times": [10, 20, 30]}).round(1).tolist()
    [2.0, -115.7, 29.4]
    """
    family, data = resolve_family_and_data(family, data)
    call, table = format_model_call(gam, locals()), read_formula_data(data)
    options = gam_control(**parse_options("control", control))
    validate_argument_names(
        "newton", newton := parse_options("newton", options["newton"]), ["conv_tol"]
    )
    settings = PenalizedFitSettings(
        method=method,
        sp=sp,
        gamma=gamma,
        scale=scale,
        max_iterations=options["maxit"],
        gcv_tolerance=options["mgcv_tol"],
        newton_tolerance=newton.get("conv_tol", PenalizedFitSettings.newton_tolerance),
        count_zero_weights=input_validation.validate_boolean(
            "count_zero_weights", count_zero_weights
        ),
        count_aliased_columns=input_validation.validate_boolean(
            "count_aliased_columns", count_aliased_columns
        ),
        allow_nonconvergence=input_validation.validate_boolean(
            "allow_nonconvergence", allow_nonconvergence
        ),
        has_explicit_iteration_limit="maxit" in parse_options("control", control),
        r_stopping_rule=input_validation.validate_boolean("r_stopping_rule", r_stopping_rule),
    )
    offset_expression = offset if isinstance(offset, str) else None
    terms, specs = split_terms(expand_formula(formula, table.names))
    if not input_validation.validate_boolean("clip_k", clip_k):
        reject_small_bases(specs)
    weights, offset = (
        evaluate_row_argument("weights", weights, table),
        evaluate_row_argument("offset", offset, table),
    )
    frame = model_frame(
        terms, table, subset, na_action, drop_unused_levels=True, weights=weights, offset=offset
    )
    sample = ResponseData.from_model_frame(frame, table, weights, na_action, resolve_family(family))
    if offset is not None:
        total_offset = sample.observations.offset + offset[frame.row_indices]
        input_validation.validate_finite(total_offset[:, None], ["the offset"])
        sample = replace(sample, observations=replace(sample.observations, offset=total_offset))
    if not (settings.count_zero_weights or sample.observations.weights.all()):
        report_deviation("R counts rows of weight zero as observations.", count_zero_weights=True)
    design, working = build_design(frame, specs, knots, select, sample.observations.weights)
    fit = fit_penalized_model(
        design, working, sample.observations, sample.trials, sample.family, settings
    )
    is_affected = fit.method == "REML" and fit.scale_is_estimated and fit.null_space is not None
    if is_affected and not settings.count_aliased_columns:
        report_deviation("R's REML counts aliased columns.", count_aliased_columns=True)
    model = GAM(sample, fit, frame.variables, frame.get_input_columns(table), call)
    model._has_offset_argument = offset is not None and bool(offset[frame.row_indices].any())
    model._offset_expression = offset_expression
    return model
