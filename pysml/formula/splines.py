"""R's `bs`, `ns` and `cut`: piecewise terms whose knots are computed from the training data."""

import itertools
import warnings
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.factor import Factor
from .._core.types import Floats
from .values import FALSE, TRUE, Value, to_factor, to_numeric, to_scalar, wrap_matrix

_MAX_COLUMNS = 1000


def build_bspline_basis(
    state: dict[str, Any],
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    degree: Value | None = None,
    intercept: Value = FALSE,
    Boundary_knots: Value | None = None,
) -> Value:
    """Build the B-spline basis of R's `bs`, extrapolating the outer polynomial pieces."""
    spline_degree = input_validation.validate_integer(
        "degree", 3 if degree is None else to_scalar(degree), 1, 20
    )
    first_column = int(not to_scalar(intercept))
    values = to_numeric(x)
    if not state:
        min_df = spline_degree + 1 - first_column
        state["knots"] = _build_knot_sequence(
            values, df, knots, Boundary_knots, spline_degree, min_df
        )
    knot_sequence = state["knots"]
    if ((values < knot_sequence[0]) | (values > knot_sequence[-1])).any():
        warnings.warn("Some values lie beyond the boundary knots of bs().", stacklevel=2)
    return wrap_matrix(_evaluate_bsplines(knot_sequence, spline_degree, values)[:, first_column:])


def build_natural_spline_basis(
    state: dict[str, Any],
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    intercept: Value = FALSE,
    Boundary_knots: Value | None = None,
) -> Value:
    """Build the natural cubic spline basis of R's `ns`, linear beyond the boundary knots."""
    values, first_column = to_numeric(x), int(not to_scalar(intercept))
    if not state:
        min_df = 2 - first_column
        state["knots"] = _build_knot_sequence(values, df, knots, Boundary_knots, 3, min_df)
    knot_sequence = state["knots"]
    clipped = np.clip(values, knot_sequence[0], knot_sequence[-1])
    is_outside = np.abs(values - clipped) > 0
    basis = _evaluate_bsplines(knot_sequence, 3, clipped)
    first_derivatives = _evaluate_bsplines(knot_sequence, 3, clipped[is_outside], 1)
    basis[is_outside] += (values - clipped)[is_outside, None] * first_derivatives
    # The constraint is that the second derivative is zero at both boundary knots.
    second_derivatives = _evaluate_bsplines(knot_sequence, 3, knot_sequence[[0, -1]], 2)
    null_space = np.linalg.qr(second_derivatives[:, first_column:].T, "complete")[0][:, 2:]
    return wrap_matrix(basis[:, first_column:] @ null_space)


def _evaluate_bsplines(knots: Floats, degree: int, x: Floats, derivative: int = 0) -> Floats:
    from scipy.interpolate import BSpline

    return BSpline(knots, np.eye(len(knots) - degree - 1), degree)(x, derivative)


def _drop_missing(x: Floats) -> Floats:
    observed = x[~np.isnan(x)]
    if not len(observed) or np.isinf(observed).any():
        raise InputError("it needs finite values")
    return observed


def _build_knot_sequence(
    x: Floats,
    df: Value | None,
    knots: Value | None,
    boundary: Value | None,
    degree: int,
    min_df: int,
) -> Floats:
    """Build the full knot sequence. `min_df` is the number of columns without interior knots."""
    observed = _drop_missing(x)
    input_validation.validate_magnitudes(observed[:, None], ["its variable"])
    bounds = (
        np.array([observed.min(), observed.max()]) if boundary is None else to_numeric(boundary)
    )
    bounds = np.sort(bounds)
    if len(bounds) != 2 or not bounds[0] < bounds[1]:
        raise InputError("it needs a variable that is not constant, and two boundary knots")
    lower, upper = bounds
    if knots is not None:
        interior = np.sort(to_numeric(knots))
        if not ((interior > lower) & (interior < upper)).all():
            raise InputError(f"its knots must lie between {lower:g} and {upper:g}")
    else:
        requested_df = min_df if df is None else to_scalar(df)
        column_count = input_validation.validate_integer("df", requested_df, min_df, _MAX_COLUMNS)
        in_range = _drop_missing(observed[(observed >= lower) & (observed <= upper)])
        interior = np.quantile(in_range, np.linspace(0, 1, column_count - min_df + 2)[1:-1])
        for bound in bounds[np.isin(bounds, interior)]:
            if (interior == bound).all():
                raise InputError(f"all of its knots fall on the boundary, {bound:g}")
            others = interior[interior != bound]
            interior[interior == bound] += (others[np.abs(others - bound).argmin()] - bound) / 8
            warnings.warn("Knots on the boundary were moved inside.", stacklevel=3)
    return np.concatenate([np.full(degree + 1, lower), interior, np.full(degree + 1, upper)])


def cut_into_intervals(
    state: dict[str, Any],
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value = FALSE,
    right: Value = TRUE,
    dig_lab: Value | None = None,
    ordered_result: Value = FALSE,
) -> Value:
    """Bin `x` as R's `cut` does. A value outside `breaks` becomes missing."""
    values = to_numeric(x)
    is_right_closed, includes_endpoints = bool(to_scalar(right)), bool(to_scalar(include_lowest))
    if not state:
        state["breaks"] = _compute_breaks(values, breaks)
    edges = state["breaks"]
    codes = np.searchsorted(edges, values, "left" if is_right_closed else "right") - 1
    if includes_endpoints:
        codes[values == edges[0]], codes[values == edges[-1]] = 0, len(edges) - 2
    codes[codes > len(edges) - 2] = -1
    if labels is None:
        digits = input_validation.validate_integer(
            "dig.lab", 3 if dig_lab is None else to_scalar(dig_lab), 1, 17
        )
        names = _format_intervals(edges, digits, is_right_closed, includes_endpoints)
    elif isinstance(labels, Factor) and labels.kind == "logical" and not to_scalar(labels):
        return np.where(codes < 0, np.nan, codes + 1.0)
    else:
        names = [to_factor(labels).levels[code] for code in to_factor(labels).codes]
        if len(names) != len(edges) - 1 or len(set(names)) < len(names):
            raise InputError(f"it needs {len(edges) - 1} distinct labels")
    return Factor(codes, tuple(names), "ordered" if to_scalar(ordered_result) else "factor")


def _compute_breaks(x: Floats, breaks: Value) -> Floats:
    if len(breaks) != 1:
        edges = np.sort(to_numeric(breaks))
    else:
        interval_count = input_validation.validate_integer(
            "breaks", to_scalar(breaks), 2, _MAX_COLUMNS
        )
        observed = _drop_missing(x)
        edges = np.linspace(observed.min(), observed.max(), interval_count + 1)
        edges[[0, -1]] += np.ptp(observed) * np.array([-1, 1]) / 1000
    if len(edges) < 2 or not (np.diff(edges) > 0).all():
        raise InputError("it needs distinct breaks, and a variable that is not constant")
    return edges


def _format_intervals(
    edges: Floats, digits: int, is_right_closed: bool, includes_endpoints: bool
) -> list[str]:
    """Format the interval labels, increasing `digits` until all `edges` are distinct."""
    candidates = (
        [f"{edge + 0:.{d}g}".replace("inf", "Inf") for edge in edges] for d in range(digits, 18)
    )
    texts = next(texts for texts in candidates if len(set(texts)) == len(texts))
    left_brackets = ["(" if is_right_closed else "["] * (len(edges) - 1)
    right_brackets = ["]" if is_right_closed else ")"] * (len(edges) - 1)
    if includes_endpoints:
        left_brackets[0], right_brackets[-1] = "[", "]"
    return [
        f"{left_brackets[k]}{a},{b}{right_brackets[k]}"
        for k, (a, b) in enumerate(itertools.pairwise(texts))
    ]
