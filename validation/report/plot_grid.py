"""The grid of predictor values, on a plane or a line, at which both fits are drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pysml._core.dataframes import Column, Table, is_sparse
from pysml._core.factor import Factor
from pysml._core.types import Floats
from pysml._rlang.parser import parse_expression
from pysml._rlang.syntax import Call, Name, Node, deparse, iterate_names
from pysml.formula import Terms
from pysml.formula.evaluate import evaluate_column
from pysml.formula.terms import expand_formula
from pysml.formula.values import to_numeric

from ..core.case import Case, Variables

_PLANE_SIZE, _LINE_SIZE = 60, 120


@dataclass(frozen=True)
class PlotGrid:
    """The axes are the numeric predictors most correlated with the response. Others are fixed."""

    response: Node | None
    predictors: list[str]
    axes: dict[str, Floats]

    @classmethod
    def from_case(
        cls, case: Case, train: pd.DataFrame, dimension_count: int, size: int = 0
    ) -> "PlotGrid":
        response, predictors = get_response_and_predictors(case, train)
        numeric = [name for name in predictors if train[name].dtype.kind in "iuf"]
        if len(numeric) > dimension_count and response is not None:
            y = evaluate_response(response, train)
            ranks = pd.Series(y.codes if isinstance(y, Factor) else y).rank().to_numpy()
            nonconstant = train[numeric].loc[:, train[numeric].nunique() > 1]
            correlations = nonconstant.rank().corrwith(pd.Series(ranks, train.index)).abs().round(6)
            numeric = list(correlations.sort_values(ascending=False, kind="stable").index)
        size = size or (_PLANE_SIZE if dimension_count == 2 else _LINE_SIZE)
        names = numeric[:dimension_count][::-1] if len(numeric) >= dimension_count else []
        fractions = (
            1.08 * np.arange(size) / (size - 1) - 0.04
        )  # This adds a margin around the data.
        axes = {n: train[n].min() + fractions * (train[n].max() - train[n].min()) for n in names}
        return cls(response, predictors, axes)

    def build_points(self, variables: Variables) -> Any:
        """Return the grid in the form of `new`. Without axes, return the training rows."""
        train = variables["train"]
        frame = train[self.predictors]
        if self.axes:
            mesh = [values.ravel() for values in np.meshgrid(*self.axes.values())]
            constants = {
                name: _repeat_typical_value(train[name], len(mesh[0])) for name in self.predictors
            }
            frame = pd.DataFrame(constants | dict(zip(self.axes, mesh, strict=True)))
        if isinstance(variables["new"], pd.DataFrame):
            return frame
        matrix = frame.to_numpy(float)
        return sparse.csr_array(matrix) if is_sparse(variables["new"]) else matrix


def get_formula_terms(case: Case, train: pd.DataFrame) -> Terms | None:
    """Return the terms of the call's formula, or None if it has none."""
    call = parse_expression(case.call)
    arguments = call.arguments if isinstance(call, Call) else ()
    formulas = [node for node in arguments if isinstance(node, Call) and node.function == "~"]
    return expand_formula(deparse(formulas[0]), list(train.columns)) if formulas else None


def get_response_and_predictors(case: Case, train: pd.DataFrame) -> tuple[Node | None, list[str]]:
    """Return the response, and the names of the columns that prediction needs."""
    terms = get_formula_terms(case, train)
    if terms is None:
        response = case.data.response
        return Name(response) if response else None, [n for n in train.columns if n != response]
    nodes = terms.variables[1:] if terms.response else terms.variables
    names = dict.fromkeys(name for node in nodes for name in iterate_names(node) if name in train)
    return terms.response, list(names)


def evaluate_response(response: Node, frame: pd.DataFrame) -> Column:
    """Return the values of `response` in `frame`."""
    value = evaluate_column(response, Table(frame), {})
    return value if isinstance(value, Factor) else to_numeric(value)


def _repeat_typical_value(column: pd.Series, length: int) -> pd.Series:
    if column.dtype.kind in "iuf":
        return pd.Series(np.full(length, column.median()))
    return pd.Series([column.mode().iloc[0]] * length, dtype=column.dtype)
