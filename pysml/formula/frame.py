"""R's model frame: the variables of a formula after `subset` and the removal of missing rows."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.dataframes import Table
from .._core.errors import InputError, quote_names
from .._core.factor import Factor
from .._core.times import DATE, TimeScale, has_times
from .._core.types import Bools, Floats, Ints
from .._rlang.parser import parse_expression
from .._rlang.syntax import Call, Name, deparse, iterate_names
from .evaluate import evaluate_column
from .functions import TransformState
from .terms import Terms, expand_formula
from .values import MatrixValue, Value, find_missing_rows, is_categorical, to_factor, to_numeric


class NaAction(StrEnum):
    """The treatment of training rows that have a missing value."""

    OMIT = "omit"
    EXCLUDE = "exclude"  # omit the rows, and pad fitted values and residuals with NaN
    FAIL = "fail"
    PASS = "pass"

    @classmethod
    def from_argument(cls, value: Any) -> "NaAction":
        """Parse an `na_action` argument such as "omit", "na.omit" or "na_omit"."""
        name = value.removeprefix("na.").removeprefix("na_") if isinstance(value, str) else value
        return cls(
            input_validation.match_option("na_action", name, [action.value for action in cls])
        )

    def compute_row_mask(self, missing: dict[str, Bools], row_count: int) -> Bools:
        """Return a mask of the rows to fit, given each variable's mask of `missing` values."""
        incomplete = {name: mask for name, mask in missing.items() if mask.any()}
        if incomplete and self is NaAction.FAIL:
            raise InputError(
                f"Missing values (NA) in {quote_names(incomplete)}, and na_action is na_fail."
            )
        if not row_count:
            raise InputError("The data are empty: there are no rows to fit.")
        if not incomplete or self is NaAction.PASS:
            return np.ones(row_count, dtype=bool)
        is_complete = ~np.logical_or.reduce(list(incomplete.values()))
        if not is_complete.any():
            raise InputError(
                f"No rows remain: each has a missing value in {quote_names(incomplete)}."
            )
        return is_complete


@dataclass(frozen=True)
class Predictors:
    """The state needed to evaluate the variables of a formula on new data as in training.

    `transform_states` has the state of each stateful call, such as `poly(x, 2)`, by source text.
    `templates` has a zero-row value for each variable index, which records its type and its
    levels or column names. `time_scales` has the scale of each time column, by name.
    `untyped_columns` lists the columns whose type an R file does not record.
    """

    terms: Terms
    transform_states: dict[str, TransformState]
    templates: dict[int, Value]
    time_scales: dict[str, TimeScale] | None = field(default=None, kw_only=True)
    untyped_columns: tuple[str, ...] = field(default=(), kw_only=True)

    def evaluate_variables(
        self, table: Table, indices: Iterable[int] | None = None, allow_new_levels: bool = False
    ) -> dict[int, Value]:
        """Evaluate the variables with the given `indices`, by default all, on `table`.

        With `allow_new_levels`, a level not seen in training becomes missing instead of an error.
        """
        table = self.apply_time_scales(table)
        table.preload_columns(_get_column_names(self.terms))
        return {
            index: _conform_to_template(
                evaluate_column(self.terms.variables[index], table, self.transform_states),
                self.templates[index],
                self.terms.variable_labels[index],
                allow_new_levels,
            )
            for index in (self.templates if indices is None else indices)
        }

    def apply_time_scales(self, table: Table) -> Table:
        """Return a copy of `table` that converts times to the units of the training data."""
        scales = dict(self.time_scales or {})
        for name in self.untyped_columns:
            if name in table and has_times(series := table.get_series(name)):
                if any(type(value) is not datetime.date for value in series.dropna()):
                    raise InputError(
                        f"The R file does not record the unit of {name!r}. For an R Date, pass "
                        "datetime.date values (.dt.date). For a POSIXct, pass seconds since 1970, "
                        "unless a term subtracts two of them: R selects that unit from the data."
                    )
                scales[name] = DATE
        return table.copy_with_time_scales(scales)

    def get_time_scale(self, name: str) -> TimeScale | None:
        """Return the scale of the column `name`, or None if it is not a time column."""
        return (self.time_scales or {}).get(name)

    def get_exponents(self, variable: int) -> list[list[int]] | None:
        """Return the exponents of each column if `variable` is a raw `poly`, otherwise None."""
        node, template = self.terms.variables[variable], self.templates[variable]
        is_poly = isinstance(node, Call) and node.function.rpartition("::")[2] == "poly"
        if (
            not (is_poly and isinstance(template, MatrixValue))
            or self.transform_states[deparse(node)]
        ):
            return None
        return [[int(power) for power in name.split(".")] for name in template.names]

    def sum_offsets(self, variables: dict[int, Value]) -> Floats | None:
        """Return the sum of the offset variables, or None if the formula has no offset."""
        parts = [to_numeric(variables[index]) for index in self.terms.offsets]
        return sum(parts[1:], parts[0]) if parts else None

    @property
    def xlevels(self) -> dict[str, list[str]]:
        return {
            self.terms.variable_labels[index]: list(to_factor(template).levels)
            for index, template in self.templates.items()
            if is_categorical(template)
        }


@dataclass(frozen=True)
class ModelFrame:
    """The evaluated variables of the training rows.

    `subset_indices` has the rows of `table` that `subset` selected. `row_mask` is True for those of
    them that `na_action` retained.
    """

    predictors: Predictors
    variables: dict[int, Value]
    response: Value | None
    subset_indices: Ints
    row_mask: Bools
    table: Table

    @property
    def row_indices(self) -> Ints:
        return self.subset_indices[self.row_mask]

    def get_input_columns(self, table: Table) -> dict[str, Any]:
        """Return the columns of `table` that the predictors reference, for the axes of plots."""
        columns: dict[str, Any] = {}
        for index, value in sorted(self.variables.items()):
            node = self.predictors.terms.variables[index]
            is_column = isinstance(node, Name) and not isinstance(value, MatrixValue)
            for name in iterate_names(node):
                if name in table and name not in columns:
                    columns[name] = value if is_column else table[name][self.row_indices]
        return columns

    def require_response(self) -> Value:
        if self.response is None:
            raise InputError(f"The formula {self.predictors.terms.formula!r} has no response.")
        return self.response


def model_frame(
    formula: str | Terms,
    table: Table,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
    drop_unused_levels: bool = False,
    **extras: Floats | None,
) -> ModelFrame:
    """Evaluate `formula` on `table`, and select the training rows.

    As in R, variables are evaluated on all rows before `subset` and `na_action` are applied. Each
    of `extras`, such as weights, has one value per row, and is subject to `na_action` too.
    """
    action = NaAction.from_argument(na_action)
    if not len(table):
        raise InputError("The data are empty: there are no rows to fit.")
    terms = formula if isinstance(formula, Terms) else expand_formula(formula, table.names)
    subset_indices = select_rows(subset, table)
    required_indices = {*terms.used_indices, *terms.offsets, *([0] if terms.response else [])}
    states: dict[str, TransformState] = {}
    values, missing = {}, {}
    table.preload_columns(_get_column_names(terms))
    for index, node in enumerate(terms.variables):
        label = terms.variable_labels[index]
        if index in required_indices or not isinstance(node, Name):
            values[index] = evaluate_column(node, table, states)[subset_indices]
            missing[label] = find_missing_rows(values[index])
        else:  # a column removed with `-` can have any type, but R still drops its missing rows
            missing[label] = table.get_series(node.name).isna().to_numpy()[subset_indices]
    missing |= {name: np.isnan(v[subset_indices]) for name, v in extras.items() if v is not None}
    row_mask = action.compute_row_mask(missing, len(subset_indices))
    values = {
        k: _finalize_levels(value[row_mask], drop_unused_levels) for k, value in values.items()
    }
    variables = {index: values[index] for index in (*terms.used_indices, *terms.offsets)}
    templates = {index: value[:0] for index, value in variables.items()}
    predictors = Predictors(terms, states, templates, time_scales=dict(table.time_scales))
    response = values[0] if terms.response else None
    return ModelFrame(predictors, variables, response, subset_indices, row_mask, table)


def select_rows(subset: Any, table: Table) -> Ints:
    """Return the row indices for `subset`: a mask, indices or an R condition such as "age < 60"."""
    if subset is None:
        return np.arange(len(table))
    if isinstance(subset, str):
        condition = parse_expression(subset)
        result = evaluate_column(condition, table, {})
        if not (isinstance(result, Factor) and result.kind == "logical"):
            raise InputError(f"subset {deparse(condition)} is not a logical expression.")
        subset = result.codes == 1
    return input_validation.to_row_indices("subset", subset, len(table))


def _get_column_names(terms: Terms) -> set[str]:
    """Return the variables of `terms` that are bare column names."""
    return {node.name for node in terms.variables if isinstance(node, Name)}


def _finalize_levels(value: Value, drop_unused_levels: bool) -> Value:
    """Drop the unused levels of a string variable, and with `drop_unused_levels` of any factor."""
    if is_categorical(value) and (drop_unused_levels or to_factor(value).kind == "character"):
        factor = to_factor(value)
        return replace(factor.drop_unused_levels(), contrasts=factor.contrasts)
    return value


def _conform_to_template(
    value: Value, template: Value, label: str, allow_new_levels: bool
) -> Value:
    """Convert new data to the type and levels of `template`, or raise an InputError."""
    if isinstance(template, Factor):
        if template.kind == "logical" and isinstance(value, np.ndarray):
            raise InputError(f"{label} was True or False in the training data, but is numeric.")
        factor = to_factor(value)
        matched = factor.recode_categories(template.categories)
        # Numbers that match no level indicate a different coding, such as 0 and 1 for No and Yes.
        if allow_new_levels and (isinstance(value, Factor) or (matched.codes >= 0).any()):
            return matched
        return factor.match_levels(template, label)
    if is_categorical(value):
        raise InputError(f"{label} was numeric in the training data, but is a factor or text.")
    column_counts = [len(v.names) if isinstance(v, MatrixValue) else 1 for v in (template, value)]
    if column_counts[0] != column_counts[1]:
        raise InputError(
            f"{label} had {column_counts[0]} columns in the training data, not {column_counts[1]}."
        )
    return to_numeric(value) if isinstance(value, Factor) else value
