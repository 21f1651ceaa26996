"""The quantities of `ksmooth`, `smooth.spline` and `loess`, and their tolerances."""

from typing import Any

import numpy as np

from pysml.r import fitted

from ...adapters.values import to_array
from ...core.case import ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from .perturbations import SPLINE_PERTURBATIONS
from .report import build_ksmooth_report, build_loess_report, build_spline_report
from .spline_reference import DERIVATIVE_NAMES, check_exact_curve, compute_spline_reference
from .tolerances import SMOOTHERS, SPLINE

_MAX_ROWS_FOR_STANDARD_ERRORS = 10_000
_MIN_RESIDUAL_DF = 1e-8  # Below this a loess interpolates, and its residual scale is 0 / 0.


def extract_ksmooth(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the points of a kernel smooth."""
    return {"x": m.x, "fitted": m.y}


def extract_spline(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a smoothing spline."""
    quantities = {"fitted": m.y, "df": m.df, "score": m.cv_crit}
    if "new" in variables:
        for order, name in enumerate(DERIVATIVE_NAMES[: 3 if is_detailed else 1]):
            quantities[name] = m.predict(variables["new"], order).y
    if not is_detailed:
        return quantities
    return quantities | {
        "row_fitted": to_array(fitted(m)),
        "leverages": m.lev,
        "spar": m.spar,
        "log_lambda": np.log(m.lambda_),
    }


def extract_loess(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a loess fit."""
    quantities = {"fitted": to_array(m.fitted), "enp": m.enp, "trace": m.trace_hat}
    if "new" in variables:
        quantities["predictions"] = to_array(m.predict(variables["new"]))
    if m.one_delta <= _MIN_RESIDUAL_DF:
        return quantities
    quantities["scale"] = m.s
    if not is_detailed:
        return quantities
    if "new" in variables and m.n <= _MAX_ROWS_FOR_STANDARD_ERRORS:
        quantities["se"] = to_array(m.predict(variables["new"], se=True).se_fit)
    return quantities | {"df": m.one_delta**2 / m.two_delta}


def _extract_printed_loess(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    text = str(m)
    printed = text[text.index("Number of Obs") :].rstrip("\n")
    return extract_loess(m, variables, is_detailed) | {"printed": printed}


_SPLINE_QUANTITIES = (
    *("predictions", "fitted", "row_fitted", "slope", "curvature"),
    *("leverages", "df", "score", "spar", "log_lambda"),
)
_LOESS_QUANTITIES = ("predictions", "se", "fitted", "df", "enp", "scale", "trace")
KSMOOTH = ModelAdapter(
    "ksmooth",
    "stats",
    "ksmooth",
    extract_ksmooth,
    lambda case, variables: dict.fromkeys(("x", "fitted"), SMOOTHERS),
    build_ksmooth_report,
)
SMOOTH_SPLINE = ModelAdapter(
    "smooth.spline",
    "stats",
    "smooth.spline",
    extract_spline,
    lambda case, variables: dict.fromkeys(_SPLINE_QUANTITIES, SPLINE),
    build_spline_report,
    run_checks=check_exact_curve,
    compute_reference=compute_spline_reference,
    perturbations=SPLINE_PERTURBATIONS,
)
LOESS = ModelAdapter(
    "loess",
    "stats",
    "printed_loess",
    _extract_printed_loess,
    lambda case, variables: dict.fromkeys(_LOESS_QUANTITIES, SMOOTHERS) | {"printed": EXACT},
    build_loess_report,
)
