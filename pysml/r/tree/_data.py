"""The encoding of training data and new data for a tree."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.jit.decorators import to_jit_array
from ..._core.number_format import format_number, format_numbers
from ..._core.types import Bools, Floats, Ints
from ..._rlang.syntax import Name, iterate_names
from ...formula import ModelFrame, Predictors
from ...formula.evaluate import evaluate_column
from ...formula.values import MatrixValue, Value, is_categorical, to_factor, to_numeric
from ...tree.deviance.training_data import MAX_LEVELS, TreeData
from ...tree.encoding import FeatureEncoder
from .._common.data_arguments import build_newdata_table

TEXT_DEFECT = (
    "R converts a text predictor to numbers, which makes words missing, so it is never used."
)
TEXT_RESPONSE_DEFECT = (
    "R converts a text response to numbers, and returns a root whose values are missing."
)
LEVEL_DEFECT = (
    "R matches the levels of new data by position, so it mispredicts if a factor has other "
    "levels or another order than in training."
)
OFFSET_DEFECT = "R subtracts an offset in the fit, but ignores it in predictions."
# R formats each value of an `I()` term separately, and makes a longer one unreadable with dots.
_MAX_AS_IS_WIDTH = 12


@dataclass(frozen=True)
class TreeEncoder:
    """Encodes predictors and responses.

    `classes` is the template of a factor response. With `coerces_text`, a text predictor becomes
    numbers, as in R.
    """

    features: FeatureEncoder
    classes: Factor | None
    coerces_text: bool

    @property
    def predictors(self) -> Predictors:
        return self.features.predictors

    @property
    def factors(self) -> list[Factor | None]:
        """The template of each feature that is split by level, and None for each other feature."""
        return [
            None if self.coerces_text and _is_text(factor) else factor
            for factor in self.features.factors
        ]

    @property
    def level_counts(self) -> Ints:
        return np.array([0 if factor is None else len(factor.levels) for factor in self.factors])

    @property
    def class_count(self) -> int:
        return 0 if self.classes is None else len(self.classes.levels)

    def build_data(self, x: Floats, y: Floats, weights: Floats, is_ordered_in_r: Bools) -> TreeData:
        """Combine encoded columns. A row whose response is NaN gets the weight 0."""
        if (is_missing := np.isnan(y)).any():
            y = np.where(is_missing, float(self.classes is None), y)
            weights = np.where(is_missing, 0.0, weights)
        y, weights = (to_jit_array(values, np.float64) for values in (y, weights))
        is_ordered = np.array([_is_ordered(factor) for factor in self.factors])
        return TreeData(
            x, y, weights, self.class_count, self.level_counts, is_ordered, is_ordered_in_r
        )

    def encode_variables(self, variables: dict[int, Value]) -> Floats:
        values = [variables[term[0]] for term in self.predictors.terms.terms]
        if self.coerces_text and any(map(_is_text, values)):
            return np.array([*map(_coerce_through_text, values, self.features.names)])
        return self.features.encode_variables(variables)

    def build_table(self, newdata: Any) -> Table:
        table = build_newdata_table(newdata, self.predictors.terms)
        return self.predictors.apply_time_scales(table)

    def encode_table(self, table: Table, as_in_r: bool) -> Floats:
        """Encode the predictors of new data. A level that training did not have is missing."""
        predictors, terms = self.predictors, self.predictors.terms
        variables = predictors.evaluate_variables(table, terms.used_indices, allow_new_levels=True)
        for (index,), factor in zip(terms.terms, self.features.factors, strict=True):
            if factor is None:
                continue
            original = evaluate_column(terms.variables[index], table, predictors.transform_states)
            if _is_text(factor):
                variables[index] = original if self.coerces_text else variables[index]
            else:
                variables[index] = _select_codes(original, to_factor(variables[index]), as_in_r)
        return self.encode_variables(variables)

    def encode_response(self, table: Table, as_in_r: bool) -> Floats | None:
        """Encode the response of new data minus any offset, or return None if it is absent."""
        terms = self.predictors.terms
        if not all(name in table for name in iterate_names(terms.variables[0])):
            return None
        response = evaluate_column(terms.variables[0], table, self.predictors.transform_states)
        if self.classes is not None:
            matched = to_factor(response).match_levels(self.classes, terms.variable_labels[0])
            codes = _select_codes(response, matched, as_in_r).codes
            return np.where(codes < 0, np.nan, codes)
        if is_categorical(response):
            raise InputError(f"{terms.variable_labels[0]} was numeric, but is a factor or text.")
        return to_numeric(response) - self.compute_offset(table, as_in_r)

    def decode_response(self, values: Any) -> Any:
        """Return class codes as a categorical, and numbers as they are. NaN is missing."""
        if self.classes is None:
            return values
        codes = np.nan_to_num(values, nan=-1).astype(np.int64)
        return replace(self.classes, codes=codes).to_pandas()

    def compute_offset(self, table: Table, as_in_r: bool) -> Floats | float:
        if not self.uses_offset(as_in_r):
            return 0.0
        variables = self.predictors.evaluate_variables(table, self.predictors.terms.offsets)
        return np.asarray(self.predictors.sum_offsets(variables))

    def uses_offset(self, as_in_r: bool) -> bool:
        """Return whether predictions include an offset, and report that as a deviation."""
        if uses_offset := bool(self.predictors.terms.offsets) and not as_in_r:
            report_deviation(OFFSET_DEFECT, as_in_r=True)
        return uses_offset


@dataclass(frozen=True)
class TreeInputs:
    """The rows that a tree describes.

    `response` excludes the `offset` and, unlike `data.y`, is NaN where it is missing. In a model
    from R, an array that the file does not hold is a `MissingField`.
    """

    encoder: TreeEncoder
    data: TreeData
    response: Floats
    offset: Floats | float
    index: pd.Index


def build_inputs(frame: ModelFrame, weights: Floats, as_in_r: bool) -> TreeInputs:
    """Validate and encode the training rows."""
    features, response = FeatureEncoder(frame.predictors), frame.require_response()
    response_label = frame.predictors.terms.variable_labels[0]
    if isinstance(response, MatrixValue) and len(response.names) > 1:
        raise InputError(f"The response {response_label} must be one column, not a matrix.")
    offset, classes = frame.predictors.sum_offsets(frame.variables), None
    if _is_text(response) and not as_in_r:
        report_deviation(TEXT_RESPONSE_DEFECT, as_in_r=True)
    if _is_text(response) and as_in_r:
        y = _coerce_through_text(response, response_label)
    elif is_categorical(response):
        if offset is not None:
            raise InputError("A classification tree has no offset. Remove the offset() term.")
        codes, classes = to_factor(response).codes, to_factor(response)[:0]
        input_validation.validate_class_count(len(classes.levels))
        y = np.where(codes < 0, np.nan, codes)
    else:
        y = to_numeric(response) - (0.0 if offset is None else offset)
        input_validation.validate_magnitudes(y[~np.isnan(y), None], [response_label])
    if not as_in_r and any(map(_is_text, features.factors)):
        report_deviation(TEXT_DEFECT, as_in_r=True)
    encoder = TreeEncoder(features, classes, as_in_r)
    for name, factor in zip(features.names, encoder.factors, strict=True):
        if factor is not None and len(factor.levels) > MAX_LEVELS:
            raise InputError(
                f"{name} has {len(factor.levels):,} levels; the limit is {MAX_LEVELS}."
            )
    x = encoder.encode_variables(frame.variables)
    input_validation.validate_finite(x.T, features.names, allow_missing=True)
    data = encoder.build_data(x, y, weights, _find_r_ordered_features(frame))
    index = frame.table.frame.index.take(frame.row_indices)
    if _is_text(response) and as_in_r:  # unlike a missing value, a word keeps its weight
        data = replace(data, y=y, weights=weights)
    y = data.y if as_in_r and classes is None else y
    return TreeInputs(encoder, data, y, 0.0 if offset is None else offset, index)


def _find_r_ordered_features(frame: ModelFrame) -> Bools:
    """R reads the type of feature k from variable k of the formula, where 0 is the response."""
    terms, flags = frame.predictors.terms, []
    for index, node in enumerate(terms.variables[: len(terms.terms)]):
        if index == 0 or index in frame.variables:
            flags.append(_is_ordered(frame.variables.get(index, frame.response)))
        elif isinstance(node, Name):  # a column removed with `-` can have any type
            flags.append(bool(getattr(frame.table.get_series(node.name).dtype, "ordered", False)))
        else:
            flags.append(_is_ordered(evaluate_column(node, frame.table, {})))
    return np.array(flags)


def _is_ordered(value: Value | None) -> bool:
    return isinstance(value, Factor) and value.kind == "ordered"


def _is_text(value: Value | None) -> bool:
    return isinstance(value, Factor) and value.kind == "character"


def _select_codes(original: Value, matched: Factor, as_in_r: bool) -> Factor:
    """Return `matched`, which is `original` recoded by name, or with `as_in_r` by position."""
    if not isinstance(original, Factor) or original.kind not in ("factor", "ordered"):
        return matched
    codes = np.where(original.codes < len(matched.categories), original.codes, -1)
    if as_in_r:
        return replace(matched, codes=codes)
    if not np.array_equal(codes, matched.codes):
        report_deviation(LEVEL_DEFECT, as_in_r=True)
    return matched


def _coerce_through_text(value: Value, label: str) -> Floats:
    """Return what remains of a column after R has put it in a character matrix and parsed it."""
    if not isinstance(value, Factor):
        texts, codes = format_numbers(to_numeric(value)), np.arange(len(value))
        if label.startswith("I("):
            texts = [format_number(number, 15) for number in to_numeric(value)]
            texts = [text if len(text) <= _MAX_AS_IS_WIDTH else "" for text in texts]
    elif value.kind in ("character", "logical"):
        texts, codes = list(value.levels), value.codes
    else:
        return np.where(value.codes < 0, np.nan, value.codes)
    return np.array([*map(_parse_number, texts), np.nan])[codes]


def _parse_number(text: str) -> float:
    try:
        return float(text) if "_" not in text else np.nan
    except ValueError:
        return np.nan
