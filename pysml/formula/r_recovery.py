"""Evaluation of an R model's variables on the training data that its file contains."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.errors import InputError, quote_names
from .._rlang.syntax import Call, Node, deparse, iterate_names
from .evaluate import evaluate_column
from .frame import Predictors
from .r_frames import StoredFrame, restore_numeric_levels
from .r_variables import VariableConverter
from .terms import Terms
from .values import MatrixValue, Value, is_categorical, to_factor, to_numeric


@dataclass(frozen=True)
class TrainingColumns:
    """The training data in an R file.

    `frame` is the model frame. `data` is the original data frame, which only a glm stores.
    """

    converter: VariableConverter
    frame: StoredFrame | None
    data: StoredFrame | None
    has_subset: bool

    def _list_sources(self) -> list[tuple[StoredFrame, Any]]:
        """List each source of columns with the indices of its fitted rows."""
        if self.frame is None:
            return []
        rows = self.data.find_rows(self.frame) if self.data else None
        from_data = [(self.data, rows)] if self.data and rows is not None else []
        return [*from_data, (self.frame, slice(None))]

    def _evaluate_node(self, node: Node, needs_all_rows: bool) -> Value | None:
        """Evaluate `node` for the fitted rows, or return None if its columns were not saved."""
        names, states = set(iterate_names(node)), self.converter.transform_states
        for source, rows in self._list_sources():
            # A name absent from the model frame may have been a column, and not a constant.
            constants = states if source is self.data else {}
            is_partial = source is self.frame and (self.has_subset or source.has_omitted_rows)
            has_columns = all(name in source or name in constants for name in names)
            if has_columns and not (needs_all_rows and is_partial):
                with warnings.catch_warnings(action="ignore"):
                    return evaluate_column(node, source.to_table(names), states)[rows]
        return None

    def verify_variable(self, node: Node, column_name: str, label: str) -> None:
        """Check `node` against its stored values. Evaluating it also restores its state."""
        unresolved_call = self.converter.find_unknown_state(node)
        needs_all_rows = unresolved_call is not None
        value = self._evaluate_node(node, needs_all_rows) if isinstance(node, Call) else None
        frame = self.frame
        if value is not None and frame and not _are_values_equal(value, frame[column_name]):
            raise InputError("the stored data do not reproduce its stored values")
        self.converter.forbid_factor_codes(node)
        if unresolved_call is None:
            return
        if value is None:
            column_names = dict.fromkeys(iterate_names(unresolved_call))
            raise InputError(
                f"{deparse(unresolved_call)} depends on all training values of "
                f"{quote_names(column_names)}, which the file does not hold"
            )
        warn_recomputed_term(label)

    def read_inputs(self, names: list[str]) -> dict[str, Value]:
        """Read the fitted rows of the columns among `names` that the file contains."""
        return {
            name: source[name][rows]
            for source, rows in self._list_sources()
            for name in names
            if name in source
        }

    def build_predictors(
        self, terms: Terms, templates: dict[int, Value], names: list[str]
    ) -> Predictors:
        """Build the predictors, with the types that the file records for the columns `names`."""
        sources = [source for source in (self.data, self.frame) if source is not None]
        scales = {k: v for source in sources for k, v in source.read_time_scales(names).items()}
        untyped = tuple(name for name in names if not any(name in source for source in sources))
        states = self.converter.transform_states
        return Predictors(terms, states, templates, time_scales=scales, untyped_columns=untyped)


def warn_recomputed_term(label: str) -> None:
    """Warn that R's predictions for the term `label` depend on the other rows of new data."""
    warnings.warn(
        f"R's predict recomputes {label} from all rows of the new data. pysml keeps the state of "
        "the training data, so its predictions can differ.",
        stacklevel=2,
    )


def _are_values_equal(value: Value, stored: Value) -> bool:
    if is_categorical(value) or is_categorical(stored):
        actual, expected = (restore_numeric_levels(to_factor(v)) for v in (value, stored))
        return np.array_equal(actual.recode_categories(expected.categories).codes, expected.codes)
    matrix, target = (
        v.values if isinstance(v, MatrixValue) else to_numeric(v)[:, None] for v in (value, stored)
    )
    tolerance = 1e-7 * np.abs(target[np.isfinite(target)]).max(initial=0)
    return matrix.shape == target.shape and np.allclose(matrix, target, 0, tolerance, True)
