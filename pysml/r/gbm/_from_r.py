"""Conversion of a gbm object that R saved to a `GBM`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.factor import Factor
from ..._core.types import Floats, Ints
from ...boosting.boosting_loop import OUT_OF_BAG, TRAINING, VALIDATION
from ...boosting.distributions import Distribution
from ...boosting.gradient_boosting import MAX_SPLITS, BoostingParameters, BoostingResult
from ...boosting.losses import COXPH, MULTINOMIAL
from ...boosting.training_data import BoostingData
from ...formula import Predictors
from ...formula.r_calls import format_call
from ...formula.r_frames import convert_column, convert_row_labels
from ...formula.r_recovery import warn_recomputed_term
from ...formula.r_terms import convert_terms
from ...formula.r_variables import get_base_name
from ...formula.terms import expand_formula
from ...formula.values import Value, to_numeric
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RList, RObject, RVector
from ...io.r_vectors import decode_strings
from ...tree.encoding import FeatureEncoder
from .._common.saved_models import MissingField, verify_values
from ._data import ModelInputs
from ._model import GBM
from ._r_trees import read_ensemble

_CURVE_COLUMNS = {"train.error": TRAINING, "valid.error": VALIDATION, "oobag.improve": OUT_OF_BAG}
_VERIFIED_ROW_COUNT = 500


def from_r_object(value: RObject) -> GBM:
    """Convert an object of class "gbm"."""
    fields = RModelFields(value, "the R gbm")
    var_levels = _read_variable_levels(fields)
    encoder = _build_encoder(fields, var_levels)
    settings = _read_settings(fields, len(var_levels))
    classes = None
    if settings.distribution.loss_code == MULTINOMIAL:
        classes = Factor(np.empty(0, np.int64), tuple(fields.read_strings("classes")))
    output_count = 1 if classes is None else len(classes.levels)
    ensemble = read_ensemble(fields, encoder.level_counts, output_count)
    sample, index = _read_sample(fields, settings.distribution, encoder.level_counts, output_count)
    fit = _read_fit(fields, settings, sample)
    initial_value = fields.read_number("initF")
    result = BoostingResult(initial_value, ensemble, _read_curves(fields, len(ensemble)), fit)
    has_data = "data" in fields
    if has_data and isinstance(fit, np.ndarray):
        step = len(index) // _VERIFIED_ROW_COUNT + 1
        actual = ensemble.predict(sample.x[:, ::step], initial_value)
        verify_values(fields, "fitted values", actual, fit[:, ::step])
    terms = encoder.predictors.terms
    name = terms.variable_labels[0] if terms.response else fields.read_strings("response.name")[0]
    offset = sample.offset if has_data and sample.offset.any() else None
    inputs = ModelInputs(encoder, sample.x, sample.y, sample.weights, offset, index, name)
    model = GBM(result, settings, inputs, sample, classes)
    model._var_levels, model._sample = var_levels, sample if has_data else None
    model._checksum, model.Terms = None, terms if "Terms" in fields else None
    model.call = format_call(fields.get("call")) if "call" in fields else None
    if "train.fraction" in fields:
        model.train_fraction = fields.read_number("train.fraction")
    model.verbose = "verbose" in fields and bool(fields.read_number("verbose"))
    _restore_cross_validation(model, fields)
    return model


def _read_variable_levels(fields: RModelFields) -> list[Any]:
    stored_levels = fields.require_field("var.levels")
    if not isinstance(stored_levels, RList):
        fields.raise_conversion_error("its field 'var.levels' is not a list")
    return [
        decode_strings(item.values, None).tolist()
        if isinstance(item, RVector) and item.type == "character"
        else to_numeric(convert_column(item))
        for item in stored_levels.values
    ]


def _build_encoder(fields: RModelFields, var_levels: list[Any]) -> FeatureEncoder:
    level_counts = fields.read_integers("var.type", len(var_levels))
    templates: list[Value] = [
        Factor(np.empty(0, np.int64), tuple(levels), "factor" if level_count else "ordered")
        if isinstance(levels, list)
        else np.empty(0)
        for levels, level_count in zip(var_levels, level_counts, strict=True)
    ]
    if "Terms" in fields:
        predictors = convert_terms(fields.get("Terms"), None, term_templates=templates).predictors
        _report_recomputed_terms(predictors)
    else:
        names = [f"X{index + 1}" for index in range(len(templates))]
        names = fields.read_strings("var.names") if "var.names" in fields else names
        terms = expand_formula("~ .", names)
        if len(terms.terms) != len(templates):
            fields.raise_conversion_error(
                "its field 'var.names' does not have a distinct name for each variable"
            )
        predictors = Predictors(terms, {}, dict(enumerate(templates)), untyped_columns=tuple(names))
    encoder = FeatureEncoder(predictors)
    if not np.array_equal(encoder.level_counts, level_counts):
        fields.raise_conversion_error("its field 'var.type' does not match its field 'var.levels'")
    return encoder


def _report_recomputed_terms(predictors: Predictors) -> None:
    """Warn of data-dependent terms, because R's predict.gbm ignores the stored `predvars`."""
    terms = predictors.terms
    for index in terms.used_indices:
        if get_base_name(terms.variables[index]) in ("scale", "poly", "ns", "bs"):
            warn_recomputed_term(terms.variable_labels[index])


def _read_settings(fields: RModelFields, variable_count: int) -> BoostingParameters:
    fields.require_field("distribution")
    options = fields.read_list("distribution")
    parameters = (options.read_number(key) if key in options else None for key in ("alpha", "df"))
    return BoostingParameters(
        Distribution.from_name(options.read_strings("name")[0], *parameters),
        fields.read_integer("interaction.depth", 1, MAX_SPLITS),
        fields.read_integer("n.minobsinnode"),
        fields.read_number("shrinkage"),
        fields.read_number("bag.fraction", minimum=0, maximum=1),
        fields.read_integers("var.monotone", variable_count, -1, 1),
        pools_ties=False,
        starts_from_odds=True,
    )


def _read_curves(fields: RModelFields, iteration_count: int) -> Floats:
    """Read the error curves. Their first row is NaN, as R omits the initial value's errors."""
    curves = np.full((iteration_count + 1, len(_CURVE_COLUMNS)), np.nan)
    for name, column in _CURVE_COLUMNS.items():
        if name in fields:
            curves[1:, column] = fields.read_numbers(name, iteration_count, require_finite=False)
    return curves


def _read_sample(
    fields: RModelFields, distribution: Distribution, level_counts: Ints, output_count: int
) -> tuple[BoostingData, pd.Index]:
    """Read the training data in their original order, with their row labels."""
    training_count, data = fields.read_integer("nTrain", minimum=1), fields.read_list("data")
    if "data" not in fields:
        row_count = _count_rows(fields, training_count, output_count)
        placeholder: Any = MissingField("field 'data'")
        y = np.broadcast_to(np.nan, row_count)
        sample = BoostingData(
            placeholder, level_counts, y, placeholder, placeholder, training_count, output_count
        )
        return sample, pd.RangeIndex(row_count)
    weights = data.read_numbers("w")
    row_count = len(weights)
    x = data.read_numbers("x", row_count * len(level_counts), require_finite=False).reshape(
        -1, row_count
    )
    for codes, level_count in zip(x[level_counts > 0], level_counts[level_counts > 0], strict=True):
        if not np.isin(codes[~np.isnan(codes)], np.arange(level_count)).all():
            data.raise_conversion_error("a factor has codes outside its levels")
    if training_count > row_count or (weights < 0).any():
        fields.raise_conversion_error("its field 'nTrain' or its weights do not match its data")
    y, times = data.read_numbers("y", row_count * output_count), None
    offset = (
        data.read_numbers("offset", require_finite=False)
        if "offset" in data
        else np.array([np.nan])
    )
    has_offset = not np.isnan(offset).all()
    offset = data.read_numbers("offset", row_count) if has_offset else np.zeros(row_count)
    order = np.arange(row_count)
    if distribution.loss_code == MULTINOMIAL:
        y = y.reshape(output_count, row_count).argmax(axis=0).astype(np.float64)
    elif distribution.loss_code == COXPH:
        times, y = y, data.read_numbers("Misc", row_count)
        order = np.argsort(data.read_integers("i.timeorder", row_count))
    labels = read_names(data.require_field("y"))
    index = convert_row_labels(labels).take(order) if len(labels) == row_count else None
    sample = BoostingData(x, level_counts, y, weights, offset, training_count, output_count, times)
    return sample.select_rows(order, training_count), pd.RangeIndex(
        row_count
    ) if index is None else index


def _count_rows(fields: RModelFields, training_count: int, output_count: int) -> int:
    if "fit" in fields:
        return len(fields.read_numbers("fit", require_finite=False)) // output_count
    fraction = fields.read_number("train.fraction", minimum=1e-6, maximum=1)
    return max(round(training_count / fraction), training_count + (fraction < 1))


def _read_fit(fields: RModelFields, settings: BoostingParameters, sample: BoostingData) -> Any:
    if "fit" not in fields:
        return MissingField("field 'fit'")
    fit = fields.read_numbers("fit", sample.output_count * len(sample.y), require_finite=False)
    fit = fit.reshape(sample.output_count, -1)
    if settings.distribution.loss_code != MULTINOMIAL:
        return fit
    # R stores the multinomial fit in its working order, which depends on the response.
    if "data" not in fields:
        return MissingField("field 'data'")
    return fit[:, np.argsort(settings.arrange_rows(sample)[1])]


def _restore_cross_validation(model: GBM, fields: RModelFields) -> None:
    if "cv.folds" in fields:
        model.cv_folds = fields.read_integer("cv.folds")
    if "cv.error" in fields:
        model.cv_error = fields.read_numbers("cv.error", require_finite=False)
        if np.isnan(model.cv_error).all():
            fields.raise_conversion_error("its field 'cv.error' has only missing values")
    if "cv.fitted" in fields:
        fit = fields.read_numbers(
            "cv.fitted", model.nTrain * model.num_classes, require_finite=False
        )
        model.cv_fitted = model._label_predictions(
            fit.reshape(-1, model.nTrain), model._index[: model.nTrain]
        )
