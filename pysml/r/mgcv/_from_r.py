"""Conversion of a `gam` or `bam` that R saved to a `GAM` with R's estimates."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.factor import Factor
from ..._core.types import Floats
from ...additive.penalized.bases.validation import reject_r_feature
from ...additive.penalized.design import SmoothDesign
from ...additive.penalized.families import get_family_type
from ...additive.penalized.imported import ImportedFit, compute_penalty_root, find_null_space
from ...additive.penalized.posterior import Convergence, compute_covariance_root
from ...additive.penalized.smoothing_optimizer import CONVERGED, STEP_FAILED
from ...additive.penalized.smooths import Variables
from ...formula.r_calls import format_call
from ...formula.r_frames import StoredFrame, convert_column
from ...formula.r_recovery import warn_recomputed_term
from ...formula.r_terms import ConvertedTerms, convert_terms, have_equal_names, select_terms
from ...formula.r_variables import get_base_name
from ...formula.values import Value, to_numeric
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RCall, RList, RObject, RSymbol, RValue, RVector
from ...linear.families import LINKS, Family
from .._common.regression.response_data import ResponseData
from .._common.regression.saved_responses import read_family, read_response_data
from .._common.saved_models import (
    MAXIMUM_ROW_COUNT,
    MissingField,
    get_call_argument,
    read_optional_numbers,
    read_row_selection,
    verify_values,
)
from ._model import GAM
from ._r_smooths import SmoothConverter, list_elements

_METHODS = ("GCV", "UBRE", "REML", "ML", "fREML")
# By field of the R object, the feature that its presence indicates.
_UNSUPPORTED_FIELDS = {
    "paraPen": "argument paraPen",
    "dinfo": "bam(discrete = TRUE)",
    "Xcentre": "centered model matrix",
}
_MAX_VERIFIED_ROWS = 5000
# The verification's tolerance includes this fraction of the summands' magnitude, for rounding.
_SUMMAND_WEIGHT = 1e-5


def from_r_object(model: RObject) -> GAM:
    """Convert an R object of class "gam" or "bam". Nothing is refitted."""
    fields = RModelFields(model, f"the R {model.classes[0]}")
    family = read_family(fields)
    _reject_unsupported_features(fields)
    terms = _convert_terms(fields)
    column_types = fields.require_field("terms").attributes.get("dataClasses")
    has_offset_argument = column_types is not None and "(offset)" in read_names(column_types)
    if has_offset_argument and "bam" in model.classes:
        fields.raise_conversion_error(
            "R omits the argument offset from its fitted values. Use an offset() term"
        )
    indices = {name: index for index, name in enumerate(terms.column_names)}
    converter = SmoothConverter(indices, terms.predictors.templates)
    smooths = [converter.convert_smooth(value) for value in list_elements(fields, "smooth")]
    design = SmoothDesign(terms.build_design(fields.get("contrasts")), smooths)
    if not have_equal_names(design.names, read_names(fields.require_field("coefficients"))):
        cause = "" if terms.frame else ", and the model frame with their levels was not saved"
        fields.raise_conversion_error(f"its coefficients do not match its terms{cause}")
    _warn_of_recomputed_variables(design)
    fit = _read_fit(fields, design, family)
    sample = _read_sample(fields, terms, family, fit)
    variables: Any = terms.read_variables() if terms.frame else MissingField("model frame")
    if terms.frame and not isinstance(fit.eta, MissingField):
        _verify_linear_predictor(fields, fit, terms, variables)
    summaries = _read_variable_summaries(fields, terms)
    absent: dict[str, Any] = {name: MissingField(f"training column {name!r}") for name in summaries}
    call, deviance = format_call(fields.get("call")), fields.read_number("deviance")
    result = GAM(sample, fit, variables, absent | terms.inputs, call, deviance)
    result._variable_summaries = {
        name: value for name, value in summaries.items() if name not in terms.inputs
    }
    has_different_aic = "bam" in model.classes and get_family_type(family).is_bam_aic_different
    needs_aic = not result._has_responses or has_different_aic
    result._r_fields = {
        "aic": fields.read_number("aic", require_finite=False) if needs_aic else None,
        "formula": format_call(fields.require_field("formula"), math.inf),
        "printed_formula": format_call(fields.require_field("formula")),
        "null_deviance": fields.read_number("null.deviance", require_finite=False),
        "column_means": read_optional_numbers(fields, "cmX", design.column_count),
    }
    if has_offset_argument:
        offset = get_call_argument(fields, "offset")
        result._has_offset_argument = True
        if isinstance(offset, RCall | RSymbol):
            result._offset_expression = format_call(offset, math.inf)
    return result


def _reject_unsupported_features(fields: RModelFields) -> None:
    if (method := fields.read_strings("method")[0]) not in _METHODS:
        fields.raise_conversion_error(f"pysml does not support the method {method!r}")
    for name, feature in _UNSUPPORTED_FIELDS.items():
        if name in fields:
            reject_r_feature(fields, feature)
    if "AR1.rho" in fields and fields.read_number("AR1.rho"):
        reject_r_feature(fields, "autocorrelated errors, the argument rho")


def _convert_terms(fields: RModelFields) -> ConvertedTerms:
    """Convert the field `terms`, which has all variables, and select the parametric `pterms`."""
    levels = _get_named_elements(fields, "xlevels")
    if (
        StoredFrame.from_r_value(fields.get("model")) is None
    ):  # `xlevels` omits the factors of smooths
        summaries = _get_named_elements(fields, "var.summary")
        factors = {
            name: value
            for name, value in summaries.items()
            if value is not None and "factor" in value.classes
        }
        levels = {name: value.attributes["levels"] for name, value in factors.items()} | levels
    terms = convert_terms(
        fields.get("terms"),
        RList.from_mapping(levels),
        fields.get("model"),
        coefficient_names=read_names(fields.require_field("coefficients")),
        requires_offset=False,
    )
    return select_terms(terms, fields.require_field("pterms"))


def _warn_of_recomputed_variables(design: SmoothDesign) -> None:
    terms = design.parametric.predictors.terms
    indices = {
        index for smooth in design.smooths for index in (*smooth.spec.variables, smooth.spec.by)
    }
    for index in sorted(index for index in indices if index is not None):
        if get_base_name(terms.variables[index]) in ("scale", "poly", "ns", "bs"):
            warn_recomputed_term(terms.variable_labels[index])


def _get_named_elements(fields: RModelFields, name: str) -> dict[str, RValue]:
    values = list_elements(fields, name)
    return dict(zip(read_names(fields.require_field(name)), values, strict=True)) if values else {}


def _read_variable_summaries(fields: RModelFields, terms: ConvertedTerms) -> dict[str, Value]:
    """Read, for each column of the data, a few values with its range and its typical value."""
    summaries, templates = {}, terms.predictors.templates.items()
    kinds = {
        terms.column_names[index]: value.kind
        for index, value in templates
        if isinstance(value, Factor)
    }
    for name, stored in _get_named_elements(fields, "var.summary").items():
        if isinstance(stored, RVector):
            value = convert_column(stored)
            if isinstance(value, Factor):  # only the most frequent level is stored
                value = replace(value, codes=np.append(np.arange(len(value.levels)), value.codes))
            elif kinds.get(name) == "logical":  # stored as the quantiles of 0 and 1
                value = Factor.from_booleans(to_numeric(value) != 0)
            summaries[name] = value
    return summaries


def _read_fit(fields: RModelFields, design: SmoothDesign, family: Family) -> ImportedFit:
    coef_count, scale = design.column_count, fields.read_number("sig2")
    shape = coef_count, coef_count
    if scale <= 0:
        fields.raise_conversion_error("its field 'sig2' is not positive")

    def read_square_matrix(name: str) -> Any:
        return fields.read_matrix(name, shape) if name in fields else MissingField(f"{name!r}")

    covariance, r_factor = fields.read_matrix("Vp", shape), read_square_matrix("R")
    edf, rank = fields.read_numbers("edf", coef_count), fields.read_integer("rank", 1, coef_count)
    row_count = round(fields.read_number("df.residual") + edf.sum())
    if not 0 < row_count <= MAXIMUM_ROW_COUNT:
        fields.raise_conversion_error(f"its degrees of freedom sum to {row_count} rows")
    sp, is_free = _read_smoothing_parameters(fields, design)
    method, is_estimated = fields.read_strings("method")[0], fields.read_integer("scale.estimated")
    has_likelihood_scale = is_estimated and method in ("REML", "ML") and "reml.scale" in fields
    return ImportedFit(
        design=design,
        coef=fields.read_numbers("coefficients", coef_count),
        eta=_read_linear_predictor(fields, family),
        sp=sp,
        is_free=is_free,
        method=method,
        score=fields.read_number("gcv.ubre", require_finite=False),
        scale=scale,
        scale_is_estimated=bool(is_estimated),
        likelihood_scale=fields.read_number("reml.scale") if has_likelihood_scale else None,
        r_factor=r_factor,
        penalty_root=compute_penalty_root(design, sp),
        inverse_root=compute_covariance_root(covariance / scale),
        coef_derivatives=np.zeros((0, coef_count)),
        convergence=_read_convergence(fields),
        row_count=row_count,
        null_space=find_null_space(design, r_factor, rank) if "R" in fields else None,
        estimates={
            "rank": rank,
            "covariance": covariance,
            "frequentist_covariance": read_square_matrix("Ve"),
            "corrected_covariance": read_square_matrix("Vc") if "Vc" in fields else None,
            "edf": edf,
            "reference_df": read_optional_numbers(fields, "edf1", coef_count),
            "corrected_edf": fields.read_numbers("edf2", coef_count) if "edf2" in fields else None,
        },
    )


def _read_linear_predictor(fields: RModelFields, family: Family) -> Any:
    if "linear.predictors" not in fields and "fitted.values" in fields:
        return LINKS[family.link].link(fields.read_numbers("fitted.values"))
    return read_optional_numbers(fields, "linear.predictors", None)


def _read_smoothing_parameters(fields: RModelFields, design: SmoothDesign) -> tuple[Floats, Any]:
    """Read all smoothing parameters from `full.sp`, and flag those in `sp` as estimated."""
    names = design.penalty_names
    if not names:
        return np.zeros(0), np.zeros(0, bool)
    values = fields.read_numbers("full.sp" if "full.sp" in fields else "sp", len(names))
    if (values < 0).any():
        fields.raise_conversion_error("it has a negative smoothing parameter")
    return values, np.isin(names, read_names(fields.require_field("sp")) if "sp" in fields else [])


def _read_convergence(fields: RModelFields) -> Convergence:
    """Read the final state. R stores no derivatives for its least-squares optimizer."""
    outer, has_converged = fields.read_list("outer.info"), fields.read_integer("converged") > 0
    is_least_squares = isinstance(fields.get("mgcv.conv"), RList)
    optimizer = fields.read_list("mgcv.conv") if is_least_squares else outer
    status, gradient, hessian = CONVERGED, np.zeros(0), np.zeros((0, 0))
    if "grad" in outer and "hess" in outer:
        gradient = outer.read_numbers("grad")
        hessian = outer.read_matrix("hess", (len(gradient), len(gradient)))
    if "conv" in outer:
        status = outer.read_strings("conv")[0]
    elif "fully.converged" in optimizer and not optimizer.read_integer("fully.converged"):
        status = STEP_FAILED
    iterations = optimizer.read_integer("iter") if "iter" in optimizer else 0
    return Convergence(status, iterations, gradient, hessian, has_converged)


def _read_sample(
    fields: RModelFields, terms: ConvertedTerms, family: Family, fit: ImportedFit
) -> ResponseData:
    response = terms.read_response()
    sample = read_response_data(fields, terms.predictors.terms, family, response, fit.row_count)
    arrays = (fit.eta, sample.rows.fitted_indices, terms.frame.index if terms.frame else fit.eta)
    if any(not isinstance(array, MissingField) and len(array) != fit.row_count for array in arrays):
        fields.raise_conversion_error(f"its fields do not all have {fit.row_count} rows")
    if terms.frame is None:
        return sample
    # Only the model frame has the row names. R's automatic row names are one-based.
    labels = [str(label + 1 if isinstance(label, int) else label) for label in terms.frame.index]
    return replace(sample, rows=read_row_selection(fields, labels, len(labels)))


def _verify_linear_predictor(
    fields: RModelFields, fit: ImportedFit, terms: ConvertedTerms, variables: Variables
) -> None:
    """Reject the model if its converted terms do not reproduce R's stored linear predictor."""
    assert terms.frame is not None
    rows = np.arange(0, len(fit.eta), math.ceil(len(fit.eta) / _MAX_VERIFIED_ROWS))
    subset = {index: value[rows] for index, value in variables.items()}
    offset = terms.predictors.sum_offsets(subset)
    expected = fit.eta[rows] - (0 if offset is None else offset)
    if "(offset)" in terms.frame:
        expected = expected - to_numeric(terms.frame["(offset)"])[rows]
    with np.errstate(all="ignore"):
        x = fit.design.build_matrix(subset, len(rows))
        actual, center = x @ fit.coef, expected.mean()
        magnitude = (np.abs(x) @ np.abs(fit.coef)).max() + np.abs(fit.eta).max()
    # Centering keeps a large intercept from hiding an error in the other terms.
    rounding = _SUMMAND_WEIGHT * magnitude if np.isfinite(magnitude) else 0.0
    verify_values(fields, "linear predictor", actual - center, expected - center, rounding)
