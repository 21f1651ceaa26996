"""The fits of a GLM without each fold, which share one design matrix where that changes nothing."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.types import Floats, Ints
from ..._rlang.syntax import Call, Node
from ...formula.functions import STATEFUL_FUNCTIONS
from ...formula.terms import Terms
from ...linear.cross_validation import downdate_least_squares, refit_without_folds
from ...linear.families import LINKS
from ...linear.irls import R_MAX_ITERATIONS
from ...linear.least_squares import compute_fast_r_factor
from ..stats._linear_fit import glm
from ..stats._linear_models import GLM

# The codes of their results depend on the levels that occur.
_FACTOR_FUNCTIONS = ("factor", "ordered", "as.factor", "as.ordered")


def _iterate_functions(node: Node) -> Iterator[str]:
    if isinstance(node, Call):
        yield node.function.rpartition("::")[2]
        for argument in node.arguments:
            yield from _iterate_functions(argument)


def has_fixed_column_space(terms: Terms) -> bool:
    """Return whether the design of any subset of the rows spans the same functions.

    The knots of `bs` and `ns` and the breaks of `cut` depend on the rows. So does the basis of
    `poly`, but not its span, if it is only a main effect beside the intercept.
    """
    for index, node in enumerate(terms.variables):
        outer, *inner = [*_iterate_functions(node)] or [""]
        if any(name in STATEFUL_FUNCTIONS or name in _FACTOR_FUNCTIONS for name in inner):
            return False
        is_main_effect = [tuple(term) for term in terms.terms if index in term] == [(index,)]
        is_polynomial = outer == "poly" and terms.intercept and is_main_effect
        if outer in STATEFUL_FUNCTIONS and not is_polynomial:
            return False
    return True


class FoldFits:
    """The fits of `model` to `table` without each of `folds`."""

    def __init__(
        self, model: GLM, table: Table, folds: list[Ints], allow_nonconvergence: bool
    ) -> None:
        if model._fit_arguments is None:
            raise InputError("glmfit was loaded or unpickled, so it lacks its call. Fit it again.")
        self._table, self._folds = table, folds
        self._arguments: dict[str, Any] = dict(model._fit_arguments, subset=None)
        self._arguments["allow_nonconvergence"] |= allow_nonconvergence
        # `table` may have other values than the model's own data.
        self._model = self._fit_rows(np.arange(len(table)), allow_nonconvergence=True)
        self._x = self._model._regression_design.working_x
        self._observations = self._model._response_data.observations
        self._is_linear = (model.family.family, model.family.link) == ("gaussian", "identity")
        self._coefficients = self._fit_shared_design()

    def _fit_rows(self, rows: Ints, **overrides: Any) -> GLM:
        arguments = self._arguments | overrides | {"data": self._select_rows(rows)}
        if not isinstance(arguments["weights"], str | None):
            arguments["weights"] = np.asarray(arguments["weights"])[rows]
        return glm(**arguments)

    def _select_rows(self, rows: Ints) -> Any:
        table = self._table
        if not table.matrices:
            return table.frame if len(rows) == len(table) else table.frame.iloc[rows]
        columns = {name: table.get_series(name).array[rows] for name in table.names}
        return columns | {name: matrix[rows] for name, matrix in table.matrices.items()}

    def _fit_shared_design(self) -> Floats:
        """Return a row of coefficients per fold, which is NaN if the fold needs its own design."""
        model, x, observations = self._model, self._x, self._observations
        if len(x) != len(self._table):
            raise InputError("data has missing values in the model's variables. Remove those rows.")
        is_fixed = has_fixed_column_space(model._response_data.terms)
        if not is_fixed or model.rank < x.shape[1]:
            return np.full((len(self._folds), x.shape[1]), np.nan)
        if self._is_linear:
            return downdate_least_squares(x, observations, self._folds)
        epsilon, max_iterations = model._control
        max_iterations = min(max_iterations, R_MAX_ITERATIONS)
        return refit_without_folds(
            x, observations, model.family, self._folds, epsilon, max_iterations
        )

    def predict_means(self, index: int) -> Floats:
        """Predict every row from the fit without the fold with that `index`."""
        coefficients = self._coefficients[index]
        if not np.isnan(coefficients).any():
            eta = self._x @ coefficients + self._observations.offset
            return LINKS[self._model.family.link].inverse_link(eta)
        rows = np.arange(len(self._x))
        model = self._fit_rows(np.delete(rows, self._folds[index]))
        return model.predict(self._select_rows(rows), type="response").to_numpy()

    def compute_squared_errors(self, y: Floats) -> Floats:
        """Return each fit's mean squared error on its fold and on all rows, in linear time.

        The row of a fit is NaN if it has no such closed form.
        """
        if not self._is_linear:
            return np.full((len(self._folds), 2), np.nan)
        x, residuals = self._x, y - self._model._eta
        changes = self._model._fit.coef - self._coefficients
        # The R factor of [x, residuals] has the cross-products that a sum over all rows needs.
        r_factor = compute_fast_r_factor(x, residuals, np.ones(len(x)))
        totals = ((changes @ r_factor[:, :-1].T + r_factor[:, -1]) ** 2).sum(axis=1)
        if len(self._folds) == len(x):
            rows = np.concatenate(self._folds)
            fold_errors = (residuals[rows] + np.einsum("ij,ij->i", x[rows], changes)) ** 2
        else:
            pairs = zip(self._folds, changes, strict=True)
            fold_errors = [np.mean((residuals[rows] + x[rows] @ c) ** 2) for rows, c in pairs]
        return np.column_stack([fold_errors, totals / len(y)])
