"""The design matrix of a regression model, together with its response data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...._core import input_validation
from ...._core.dataframes import Table
from ...._core.deviations import report_deviation
from ...._core.errors import InputError
from ...._core.types import Floats
from ...._rlang.syntax import iterate_names
from ....formula import Design, ModelFrame
from ....formula.values import Value
from ....linear.conditioning import ConditionedBasis, condition_design
from ....linear.least_squares import RANK_TOLERANCE, solve_least_squares
from .response_data import ResponseData

_DROPPED_PREDICTOR_MESSAGE = "R drops a predictor that is far from zero for its range."


@dataclass(frozen=True)
class RegressionDesign:
    """The training data of a linear or additive model.

    Attributes
    ----------
    design : Design
        The coding of the terms as columns.
    x : ndarray
        The design matrix of the fitted rows.
    response_data : ResponseData
        The response, weights and offset of those rows.
    inputs : dict
        The data columns that the terms refer to, by name. Term plots use them as abscissas.
    tolerance : float or None
        The rank tolerance of the test for dependent columns.
    basis : ConditionedBasis or None
        The basis in which the model is fitted, if `x` is ill-conditioned.
    rounding_errors : ndarray or None
        The rounding errors of `x`, if there is a `basis`.
    """

    design: Design
    x: Floats
    response_data: ResponseData
    inputs: dict[str, Value]
    tolerance: float | None = None
    basis: ConditionedBasis | None = None
    rounding_errors: Floats | None = None

    @classmethod
    def from_model_frame(
        cls,
        frame: ModelFrame,
        response_data: ResponseData,
        contrasts: Any,
        tol: float | None,
        default_tolerance: float = RANK_TOLERANCE,
    ) -> "RegressionDesign":
        """Build the design matrix of `frame`, and condition it if necessary.

        An explicit `tol` disables conditioning. That gives R's rank test, whose result depends on
        the origins of the predictors.
        """
        design = Design.from_predictors(frame.predictors, contrasts=contrasts)
        if not design.names:
            raise InputError(f"The formula {response_data.terms.formula!r} has no terms.")
        x = design.build_matrix(frame.variables, len(frame.row_indices))
        input_validation.validate_magnitudes(x, design.names)
        inputs = frame.get_input_columns(frame.table)
        if tol is not None:
            tolerance = input_validation.validate_float("tol", tol, minimum=0, maximum=1)
            return cls(design, x, response_data, inputs, tolerance)
        y, weights = response_data.observations.y, response_data.observations.weights
        try:
            conditioned = condition_design(design, frame, x, weights, default_tolerance)
        except InputError:
            report_deviation(_DROPPED_PREDICTOR_MESSAGE, tol=default_tolerance)
            raise
        if conditioned is not None:
            retained_by_r = solve_least_squares(x, y, weights, default_tolerance).retained_columns
            if not np.array_equal(retained_by_r, np.flatnonzero(~conditioned[0].is_aliased)):
                report_deviation(_DROPPED_PREDICTOR_MESSAGE, tol=default_tolerance)
        return cls(design, x, response_data, inputs, default_tolerance, *(conditioned or ()))

    @cached_property
    def working_x(self) -> Floats:
        """The matrix that is passed to the solver: `x`, expressed in `basis` if there is one."""
        return (
            self.x
            if self.basis is None
            else self.basis.transform_training_rows(self.x, self.rounding_errors)
        )

    def to_original_basis(self, coefficients: Floats) -> Floats:
        """Map `coefficients`, whose first axis runs over `working_x`'s columns, to those of `x`."""
        return coefficients if self.basis is None else self.basis.coefficient_map @ coefficients

    def list_missing_inputs(self, terms: list[int]) -> list[str]:
        """List the data columns of `terms` that are absent from a model loaded from an R file."""
        predictors = self.design.predictors
        nodes = [predictors.terms.variables[v] for t in terms for v in predictors.terms.terms[t]]
        names = dict.fromkeys(name for node in nodes for name in iterate_names(node))
        return [name for name in names if name not in self.inputs | predictors.transform_states]

    def copy_with_inputs(self, data: Any) -> "RegressionDesign":
        """Return a copy with the missing `inputs` taken from `data`, which must reproduce `x`."""
        predictors = self.design.predictors
        table = predictors.apply_time_scales(Table(data))
        index = table.frame.index
        rows = (
            index.get_indexer(self.response_data.rows.labels) if index.is_unique else np.array([-1])
        )
        tolerances = 1e-6 * np.abs(self.x).max(axis=0)
        if (rows < 0).any() or not np.allclose(
            self.design.transform(table)[rows], self.x, 0, tolerances
        ):
            raise InputError("data must hold the model's training rows, under the same row labels.")
        missing = self.list_missing_inputs(list(range(len(predictors.terms.terms))))
        return replace(self, inputs=self.inputs | {name: table[name][rows] for name in missing})

    def list_input_names(self, term: int) -> list[str]:
        """List the names in `inputs` that the term with index `term` refers to."""
        terms = self.response_data.terms
        names = (name for v in terms.terms[term] for name in iterate_names(terms.variables[v]))
        return [name for name in dict.fromkeys(names) if name in self.inputs]
