"""Conversion of a saved R lm or glm, with R's coefficients and QR decomposition unchanged."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.types import Floats, Ints
from ...formula import Design
from ...formula.r_calls import format_call
from ...formula.r_terms import ConvertedTerms, convert_terms, have_equal_names
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RObject
from ...linear.families import LINKS
from ...linear.irls import R_EPSILON, R_MAX_ITERATIONS, IRLSResult
from ...linear.least_squares import LeastSquaresResult, multiply_linpack_qr
from .._common.regression.design import RegressionDesign
from .._common.regression.families import gaussian
from .._common.regression.response_data import ResponseData
from .._common.regression.saved_responses import read_family, read_response_data
from .._common.saved_models import (
    MissingField,
    get_call_argument,
    read_optional_numbers,
    verify_values,
)
from ._linear_base import LinearModel
from ._linear_models import GLM, LM


def from_r_object(value: RObject) -> LinearModel:
    """Convert an object of class "lm" or "glm"."""
    is_glm = value.classes[0] == "glm"
    fields = RModelFields(value, f"the R {value.classes[0]}")
    family = read_family(fields) if is_glm else gaussian()
    coefficients = fields.read_numbers("coefficients", require_finite=False)
    names = read_names(fields.require_field("coefficients"))
    converted = convert_terms(
        fields.require_field("terms"),
        fields.get("xlevels"),
        fields.get("model"),
        data=fields.get("data"),
        offset=get_call_argument(fields, "offset"),
        subset=get_call_argument(fields, "subset"),
        coefficient_names=names,
    )
    design = converted.build_design(fields.get("contrasts"))
    if len(design.names) != len(coefficients) or not have_equal_names(design.names, names):
        fields.raise_conversion_error(
            "the names of its coefficients do not match its terms, levels and contrasts"
        )
    response = converted.read_response()
    response_data = read_response_data(fields, design.predictors.terms, family, response)
    solution = _read_solution(fields, coefficients)
    fit = _read_fit(fields, response_data, solution, is_glm)
    x = _read_design_matrix(fields, converted, design, fit)
    _verify_fit(fields, response_data, fit, x)
    training = RegressionDesign(design, x, response_data, converted.inputs)
    call = format_call(fields.get("call"))
    # The constructors of LM and GLM would refit the model.
    model: LinearModel = object.__new__(GLM if is_glm else LM)
    LinearModel.__init__(model, training, fit, call)
    model.coefficients = model.coefficients.set_axis(names)
    if isinstance(model, GLM):
        _restore_glm_fields(model, fields)
    return model


def _read_solution(fields: RModelFields, coefficients: Floats) -> LeastSquaresResult:
    retained = np.flatnonzero(~np.isnan(coefficients))
    rank, column_count = len(retained), len(coefficients)
    if np.isinf(coefficients).any() or fields.read_integer("rank") != rank:
        fields.raise_conversion_error("its coefficients do not match its rank")
    qr = fields.read_list("qr")
    r_factor: Any = MissingField("field 'qr'")
    effects = read_optional_numbers(fields, "effects", None)
    if "qr" in qr:
        packed = qr.read_matrix("qr", (None, column_count), require_finite=False)
        r_factor = np.triu(packed[:rank, :rank])
        is_regular = np.isfinite(r_factor).all() and np.count_nonzero(r_factor.diagonal()) == rank
        if not is_regular or not np.array_equal(_read_pivot(qr, column_count)[:rank], retained):
            fields.raise_conversion_error("its field 'qr' does not match its coefficients")
        effects = effects if "effects" in fields else r_factor @ coefficients[retained]
    if isinstance(effects, np.ndarray):
        effects = effects[np.arange(rank)]
    return LeastSquaresResult(np.nan_to_num(coefficients), retained, r_factor, effects)


def _read_pivot(qr: RModelFields, column_count: int) -> Ints:
    pivot = qr.read_integers("pivot", column_count, 1, column_count) - 1
    if len(set(pivot)) < column_count:
        qr.raise_conversion_error("its field 'pivot' repeats a column")
    return pivot


def _read_fit(
    fields: RModelFields, response_data: ResponseData, solution: LeastSquaresResult, is_glm: bool
) -> IRLSResult:
    row_count = len(response_data.rows.fitted_indices)
    mu = read_optional_numbers(fields, "fitted.values", row_count)
    if not is_glm:
        residuals = read_optional_numbers(fields, "residuals", row_count)
        deviance, weights = residuals, response_data.observations.weights
        if "residuals" in fields:
            deviance = float(weights @ residuals**2)
        return IRLSResult(solution, solution.coef, mu, mu, weights, deviance, 1, True)
    eta = read_optional_numbers(fields, "linear.predictors", row_count)
    weights = read_optional_numbers(fields, "weights", row_count)
    fit = IRLSResult(
        solution, solution.coef, eta, mu, weights, _read_statistic(fields, "deviance"), 0, True
    )
    if "iter" in fields:
        fit = replace(fit, iteration_count=fields.read_integer("iter"))
    return replace(
        fit, converged="converged" not in fields or bool(fields.read_number("converged"))
    )


def _read_statistic(fields: RModelFields, name: str) -> float:
    return fields.read_number(name, require_finite=False) if name in fields else np.nan


def _read_design_matrix(
    fields: RModelFields, converted: ConvertedTerms, design: Design, fit: IRLSResult
) -> Any:
    if converted.frame is not None:
        return design.build_matrix(converted.read_variables(), len(converted.frame.index))
    qr, weights = fields.read_list("qr"), fit.working_weights
    # The decomposition omits the rows of weight 0.
    if "qr" in qr and "qraux" in qr and isinstance(weights, np.ndarray) and (weights > 0).all():
        return _read_weighted_matrix(qr, len(weights), fit.solution) / np.sqrt(weights)[:, None]
    return MissingField("model frame")


def _read_weighted_matrix(qr: RModelFields, row_count: int, solution: LeastSquaresResult) -> Floats:
    """Reconstruct the weighted design matrix from R's QR decomposition."""
    rank, column_count = len(solution.retained_columns), len(solution.coef)
    packed = qr.read_matrix("qr", (row_count, column_count), require_finite=False)
    leading_entries = np.empty(0)
    if reflector_count := min(rank, row_count - 1):
        leading_entries = qr.read_numbers("qraux", column_count, require_finite=False)[
            :reflector_count
        ]
        if not (leading_entries > 0).all():
            qr.raise_conversion_error("its field 'qraux' is not positive")
    product = multiply_linpack_qr(packed, leading_entries, rank)
    return np.ascontiguousarray(product[:, np.argsort(_read_pivot(qr, column_count))])


def _verify_fit(fields: RModelFields, response_data: ResponseData, fit: IRLSResult, x: Any) -> None:
    if not isinstance(fit.eta, np.ndarray):
        return
    if isinstance(fit.mu, np.ndarray):
        means = LINKS[response_data.family.link].inverse_link(fit.eta)
        verify_values(fields, "fitted values", means, fit.mu)
    offset = response_data.observations.offset
    if isinstance(x, np.ndarray) and isinstance(offset, np.ndarray):
        # A row of `x` that was divided by a tiny working weight has few correct digits.
        weights = fit.working_weights if "model" not in fields else 1.0
        roots = np.sqrt(weights / np.max(weights)) if isinstance(weights, np.ndarray) else 1.0
        magnitude = float((np.abs(x) @ np.abs(fit.coef) * roots).max())
        actual = (x @ fit.coef + offset) * roots
        verify_values(fields, "linear predictors", actual, fit.eta * roots, magnitude)


def _restore_glm_fields(model: GLM, fields: RModelFields) -> None:
    control = fields.read_list("control")
    model._control = (
        control.read_number("epsilon") if "epsilon" in control else R_EPSILON,
        control.read_integer("maxit", minimum=1) if "maxit" in control else R_MAX_ITERATIONS,
    )
    model.iter, model.converged = model._fit.iteration_count, model._fit.converged
    model._r_null_deviance = _read_statistic(fields, "null.deviance")
    model._r_aic = _read_statistic(fields, "aic")
