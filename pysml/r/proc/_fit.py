"""`roc`, and the functions that take either its result or its arguments."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ...metrics.auc_inference import compute_delong_variance, compute_placements
from .._common.arguments import validate_argument_names, validate_model_type
from .._common.formatting import format_model_call
from ._area import AreaSpec, Auc, build_auc
from ._curve import Roc
from ._data import (
    describe_response,
    evaluate_formula,
    read_predictor,
    select_classes,
    select_direction,
)
from ._interval import AucInterval, AucPercentiles, compute_interval, wrap_interval

# These select among R's implementations and its progress bars, and change no result.
_IGNORED_NAMES = ("algorithm", "progress", "parallel")


def _pop_options(options: dict[str, Any], function: Callable[..., Any]) -> dict[str, Any]:
    """Remove and return those `options` that are optional parameters of `function`."""
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.default is not p.empty]
    return {name: options.pop(name) for name in names if name in options}


def roc(
    response: Any = None,
    predictor: Any = None,
    controls: Any = None,
    cases: Any = None,
    *,
    data: Any = None,
    subset: Any = None,
    levels: Any = None,
    percent: bool = False,
    direction: str = "auto",
    quiet: bool = False,
    auc: bool = True,
    ci: bool = False,
    plot: bool = False,
    ci_method: str | None = None,
    drop_other_levels: bool = False,
    **options: Any,
) -> Roc:
    """Compute an empirical ROC curve. Rows with a missing value are dropped.

    Parameters
    ----------
    response : array-like or str, optional
        The true classes, or a formula such as "y ~ score".
    predictor : array-like, optional
        The scores: numbers or an ordered factor. After a formula, the data.
    controls, cases : array-like, optional
        The scores of each class, instead of `response` and `predictor`.
    data : data frame or dict, optional
        The variables of the formula.
    subset : array-like or str, optional
        The rows of `data` to use: a boolean mask, zero-based indices or an R condition.
    levels : array-like of length 2, optional
        The classes of the controls and of the cases. The default is the levels of `response`.
    percent : bool, default=False
        Whether rates and areas are percentages.
    direction : {"auto", "<", ">"}, default="auto"
        Whether the controls have lower or higher scores than the cases. "auto" compares the
        medians, which biases the area upward. Set it when you evaluate a classifier.
    quiet : bool, default=False
        Whether to omit the messages on standard error about the selected levels and direction.
    auc : bool, default=True
        Whether the result has the area.
    ci : bool, default=False
        Whether the result has the confidence interval of the area.
    plot : bool, default=False
        Whether to plot the curve.
    ci_method : {"delong", "bootstrap"}, optional
        The `method` of `ci_auc`.
    drop_other_levels : bool, default=False
        Whether to use the first two of more classes, as R does. By default they need `levels`.
    **options
        The arguments of `auc`, `ci_auc` and, with `plot`, `Roc.plot`.

    Returns
    -------
    Roc
        The curve, with the fields `thresholds`, `sensitivities`, `specificities` and `auc`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import proc
    >>> proc.roc("Sex ~ Bwt", datasets.load("cats"), quiet=True).auc
    Area under the curve: 0.8338
    """
    call = format_model_call(roc, locals())
    percent = input_validation.validate_boolean("percent", percent)
    names: tuple[str, ...] = (_get_name(response, "response"), _get_name(predictor, "predictor"))
    is_formula = isinstance(response, str)
    if is_formula:
        table = predictor if data is None else data
        response, predictor, names = evaluate_formula(response, table, subset)
    if response is not None and predictor is not None:
        classes = select_classes(response, levels, drop_other_levels, quiet)
        values = read_predictor("predictor", predictor)
    elif controls is not None and cases is not None:
        groups, names = [read_predictor("controls", controls), read_predictor("cases", cases)], ()
        classes = Factor(np.repeat([0, 1], list(map(len, groups))), ("0", "1"))
        values = np.concatenate(groups)
    else:
        raise InputError("Pass response and predictor, a formula and data, or controls and cases.")
    if len(classes) != len(values):
        raise InputError(f"response has {len(classes)} values, but predictor has {len(values)}.")
    direction = select_direction(direction, classes, values, quiet)
    result = Roc(classes, values, direction, percent, call, names)
    result._response_form = describe_response(response, is_formula)
    options = {name: value for name, value in options.items() if name not in _IGNORED_NAMES}
    spec = AreaSpec.from_arguments(percent, **_pop_options(options, AreaSpec.from_arguments))
    interval_options = _pop_options(options, compute_interval)
    interval_options.setdefault("method", ci_method)
    result._area_spec = spec if auc else None
    if ci:
        result._interval = compute_interval(result, spec, **interval_options)
    if plot:
        result.plot(**options)
    else:
        validate_argument_names("roc", options, list(inspect.signature(roc).parameters)[:-1])
    return result


def _get_name(values: Any, default: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) else default


def _resolve_curve(x: Any, predictor: Any, options: dict[str, Any]) -> Roc:
    """Return the curve `x`, or compute it. The arguments of `roc` are removed from `options`."""
    if isinstance(x, Roc | Auc):
        return x if isinstance(x, Roc) else x.roc
    return roc(x, predictor, **_pop_options(options, roc))


def _reject_options(function_name: str, options: dict[str, Any]) -> None:
    validate_argument_names(function_name, options, list(_IGNORED_NAMES))


def auc(
    response: Any = None,
    predictor: Any = None,
    *,
    partial_auc: Any = False,
    partial_auc_focus: str = "specificity",
    partial_auc_correct: bool = False,
    allow_invalid_partial_auc_correct: bool = False,
    **options: Any,
) -> Auc:
    """Compute the full or partial area under a ROC curve, by the trapezoidal rule.

    Parameters
    ----------
    response : Roc, array-like or str, optional
        A curve, or the first argument of `roc`.
    predictor : array-like, optional
        The second argument of `roc`.
    partial_auc : array-like of length 2 or False, default=False
        The bounds of a partial area, as percentages if the curve has those.
    partial_auc_focus : {"specificity", "sensitivity"}, default="specificity"
        The rate that `partial_auc` bounds.
    partial_auc_correct : bool, default=False
        Whether to rescale a partial area so that the diagonal gives 0.5 and a perfect curve 1.
    allow_invalid_partial_auc_correct : bool, default=False
        Whether a corrected area below 0.5 is returned, instead of NaN.
    **options
        Further arguments of `roc`.

    Returns
    -------
    Auc
        The area, as a float that prints as in R.

    Examples
    --------
    >>> from pysml.r import proc
    >>> float(proc.auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], quiet=True))
    0.75
    """
    curve = _resolve_curve(response, predictor, options)
    _reject_options("auc", options)
    correction = partial_auc_correct, allow_invalid_partial_auc_correct
    spec = AreaSpec.from_arguments(curve.percent, partial_auc, partial_auc_focus, *correction)
    return build_auc(curve, spec)


def ci_auc(
    response: Any = None,
    predictor: Any = None,
    *,
    conf_level: float = 0.95,
    method: str | None = None,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    **options: Any,
) -> AucInterval | AucPercentiles:
    """Compute a confidence interval for the area under a ROC curve. `ci` is another name for it.

    Parameters
    ----------
    response : Roc, Auc, array-like or str, optional
        A curve, an area, or the first argument of `roc`.
    predictor : array-like, optional
        The second argument of `roc`. After a curve, as in R, `conf_level`.
    conf_level : float, default=0.95
        The confidence level.
    method : {"delong", "bootstrap"}, optional
        DeLong's normal approximation, or percentiles of replicates from R's random stream. The
        default is "delong" for the full area and "bootstrap" for a partial one.
    boot_n : int, default=2000
        The number of replicates.
    boot_stratified : bool, default=True
        Whether to resample the controls and the cases separately.
    **options
        Further arguments of `roc` and `auc`.

    Returns
    -------
    AucInterval or AucPercentiles
        The lower limit, the area or for the bootstrap the median, and the upper limit.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import proc
    >>> proc.ci_auc(proc.roc("Sex ~ Bwt", datasets.load("cats"), quiet=True))
    95% CI: 0.7677-0.9 (DeLong)
    """
    curve = _resolve_curve(response, predictor, options)
    if isinstance(response, Auc):
        spec = response._spec
    elif isinstance(response, Roc) and curve._area_spec:
        spec = curve._area_spec
    else:
        area_options = _pop_options(options, AreaSpec.from_arguments)
        spec = AreaSpec.from_arguments(curve.percent, **area_options)
    if isinstance(response, Roc | Auc) and predictor is not None:
        conf_level = predictor
    _reject_options("ci_auc", options)
    return wrap_interval(
        *compute_interval(curve, spec, conf_level, method, boot_n, boot_stratified)
    )


ci = ci_auc


def var(roc: Roc) -> float:
    """Estimate the variance of the full area under a ROC curve, by DeLong's method.

    Parameters
    ----------
    roc : Roc
        The curve.

    Returns
    -------
    float
        The variance, in squared percentage points if the curve has percentages.
    """
    curve = validate_model_type("roc", Roc, roc)
    if curve._area_spec and curve._area_spec.bounds:
        raise InputError("DeLong's method needs the full area, but the curve has a partial one.")
    placements = compute_placements(curve._scores, curve._is_case)
    return curve._scale**2 * compute_delong_variance(placements)
