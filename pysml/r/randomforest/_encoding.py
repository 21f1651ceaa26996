"""Encoding of a forest's predictors. New data are matched to the training data by name."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table, is_frame
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Bools, Floats, Ints
from ..._rlang.syntax import Name, iterate_names
from ...ensemble.features import ForestEncoding
from ...formula import Predictors, Terms
from ...formula.evaluate import evaluate_column
from ...formula.terms import split_interactions
from ...formula.values import Value, is_categorical
from ...tree.encoding import FeatureEncoder
from .._common.data_arguments import build_named_table, build_newdata_table, has_column_names

_RECODING_DESCRIPTION = "R codes text and factors in new data by their own levels."


@dataclass(frozen=True)
class PredictorEncoding:
    """The predictors of a forest.

    `names` are their labels in results. `unlabeled_columns` are the text and ordered columns of a
    model that R saved, which does not store their levels.
    """

    encoder: FeatureEncoder
    names: tuple[str, ...]
    unlabeled_columns: tuple[str, ...] = ()

    @classmethod
    def from_predictors(
        cls, predictors: Predictors, has_names: bool = True, unlabeled_columns: tuple[str, ...] = ()
    ) -> "PredictorEncoding":
        """As in R, each variable of a term is one predictor, and text is an ordered factor."""
        terms = split_interactions(predictors.terms)
        templates: dict[int, Value] = {
            index: replace(value, kind="ordered")
            if isinstance(value, Factor) and value.kind == "character"
            else value
            for index, value in predictors.templates.items()
        }
        encoder = FeatureEncoder(replace(predictors, terms=terms, templates=templates))
        names = [
            node.name if isinstance(node := terms.variables[k], Name) else terms.variable_labels[k]
            for (k,) in terms.terms
        ]
        labels = names if has_names else map(str, range(1, len(names) + 1))
        return cls(encoder, tuple(labels), unlabeled_columns)

    @property
    def terms(self) -> Terms:
        return self.encoder.predictors.terms

    @cached_property
    def factors(self) -> list[Factor | None]:
        return self.encoder.factors

    @cached_property
    def level_counts(self) -> Ints:
        return ForestEncoding(self.encoder).level_counts

    def list_dependent_features(self, column: str) -> list[int]:
        """Return the indices of the predictors that are computed from `column`."""
        nodes = (self.terms.variables[index] for (index,) in self.terms.terms)
        return [feature for feature, node in enumerate(nodes) if column in iterate_names(node)]

    def encode_variables(self, variables: dict[int, Value]) -> Floats:
        """Return the predictors as an array of shape (feature_count, row_count)."""
        return ForestEncoding(self.encoder).shift_codes(self.encoder.encode_variables(variables))

    def read_table(self, data: Any, argument_name: str = "newdata") -> Table:
        """Convert `data` to a table. A vector is one row, unless there is only one predictor."""
        if not is_frame(data) and np.ndim(data) == 1 and len(self.names) > 1:
            is_named_row = isinstance(data, pd.Series) and set(self.names) <= set(data.index)
            data = pd.DataFrame([data.to_dict()]) if is_named_row else np.reshape(data, (1, -1))
        if has_column_names(data):
            return Table(data, argument_name)
        return build_newdata_table(data, self.terms)

    def read_test_table(self, xtest: Any, r_encoding: bool) -> Table:
        """Convert `xtest`, whose columns R matches by position."""
        table = self.read_table(xtest, "xtest")
        nodes = [self.terms.variables[index] for (index,) in self.terms.terms]
        names = [node.name for node in nodes if isinstance(node, Name)]
        if not (has_column_names(xtest) and len(table.names) == len(names) == len(nodes)):
            return table
        if r_encoding:
            return build_named_table(xtest, names, "xtest")
        if table.names != names:
            report_deviation("R matches the columns of xtest by position.", r_encoding=True)
        return table

    def encode_table(self, table: Table, r_encoding: bool, is_test: bool = False) -> Floats:
        """Encode new rows, with NaN for missing values. `is_test` says that they are `xtest`."""
        table = self._encode_unlabeled_columns(table, r_encoding)
        predictors = self.encoder.predictors
        x = self.encode_variables(
            predictors.evaluate_variables(table, self.terms.used_indices, allow_new_levels=True)
        )
        input_validation.validate_finite(x.T, self.names, allow_missing=True)
        table = predictors.apply_time_scales(table)
        columns = {
            feature: evaluate_column(self.terms.variables[k], table, predictors.transform_states)
            for feature, (k,) in enumerate(self.terms.terms)
            if self.factors[feature] is not None
        }
        factors = {key: value for key, value in columns.items() if isinstance(value, Factor)}
        is_missing = np.isnan(x)
        for feature, factor in factors.items():
            is_missing[feature] = factor.codes < 0
        is_complete = ~is_missing.any(axis=0)
        for feature, column in columns.items():
            template = self.factors[feature]
            assert template is not None
            if not isinstance(column, Factor):
                Factor.from_values(column).match_levels(template, self.names[feature])
                continue
            codes = _recode_as_r(column, template, is_complete, is_test)
            if codes is not None and r_encoding:
                x[feature, is_complete] = codes
                continue
            if codes is not None and not np.array_equal(codes, x[feature, is_complete]):
                report_deviation(_RECODING_DESCRIPTION, r_encoding=True)
            column[is_complete].match_levels(template, self.names[feature])
        return x

    def _encode_unlabeled_columns(self, table: Table, r_encoding: bool) -> Table:
        codes = {}
        for name in self.unlabeled_columns:
            if not isinstance(column := table[name], Factor):
                continue
            if column.kind == "character" and not r_encoding:
                report_deviation(_RECODING_DESCRIPTION, r_encoding=True)
                raise InputError(
                    f"The R model does not store the levels of {name!r}. Pass it as a categorical "
                    "with the training levels in their order, which for text is the sorted order."
                )
            codes[name] = np.where(column.codes < 0, np.nan, column.codes + 1)
        return Table(table.frame.assign(**codes), table.name) if codes else table


def _recode_as_r(
    column: Factor, template: Factor, is_complete: Bools, is_test: bool
) -> Ints | None:
    """Return R's codes for the complete rows, or None if R matches by name or raises an error."""
    if not is_categorical(column) or (is_test and column.kind != "character"):
        return None
    column = column[is_complete]
    if template.kind == "ordered":
        return (column.drop_unused_levels() if column.kind == "character" else column).codes + 1
    if column.kind != "factor" or sorted(column.levels) != sorted(template.levels):
        return None
    # R applies the inverse of the permutation that maps the new levels to the training levels.
    training_codes = [template.levels.index(level) for level in column.levels]
    return np.argsort(training_codes)[column.codes]
